"""Cohorts from a sample table and parsed layers, and new samples from layers alone."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.axes import Axes, axes_by_features, axes_by_samples
from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.features import feature_key
from leukoflow.cohorts.ids import is_normal, match_ids, preference
from leukoflow.cohorts.join import join_layer
from leukoflow.cohorts.kmer_samples import join_kmers
from leukoflow.cohorts.layers import Layer, Layers
from leukoflow.cohorts.parse import Parsed
from leukoflow.cohorts.samples import Samples, read_samples
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes

Settings = dict[str, Any]

# A sheet of new samples is taken as it is.
_UNCURATED: Settings = {
    **{key: {} for key in ("columns", "where", "exclude", "recode")},
    **dict.fromkeys(("sheet", "id_pattern")),
}


def build_cohort(settings: Settings, parsed: dict[str, Path], notes: Notes) -> Cohort:
    """Curate the sample table and join the layers that `parse_layer` left in `parsed`."""
    samples = read_samples(settings, notes)
    layers = {}
    for name, layer in settings["layers"].items():
        if layer["kind"] == "kmers":
            layers[name] = join_kmers(name, layer, parsed.get(name), samples, notes)
        else:
            file = Parsed.load(Path(parsed[name]))
            layers[name] = join_layer(
                name, layer, file, _by_samples(file, layer, samples), samples, notes
            )
    return _assemble(samples, layers, settings["one_per_patient"], notes)


def read_unlabelled(
    layers: dict[str, Settings],
    sheet: str | None,
    known_features: dict[str, Sequence[str]],
    notes: Notes,
) -> Layers:
    """Read samples to score. `known_features` has the model's ids and symbols for each layer."""
    files = {name: Parsed.read(layer) for name, layer in layers.items()}
    # Whatever the model was trained on is a feature, even with the name of a clinical fact.
    layers = {
        name: {**layer, "keep": [*layer["keep"], *known_features.get(name, ())]}
        for name, layer in layers.items()
    }
    if sheet is None:
        axes = {name: _by_features(files[name], layers[name]) for name in layers}
        samples = _samples_in(list(axes.values()), notes)
    else:
        settings = {**_UNCURATED, "samples": str(sheet), "layers": layers}
        samples = read_samples(settings, notes, roles=("sample", "patient", "batch"))
        if len(samples.ids) == 1:
            for file in files.values():
                file.grid.rename_lone_sample(samples.ids[0])
        axes = {name: _by_samples(files[name], layers[name], samples) for name in layers}
    joined = {
        name: join_layer(name, layer, files[name], axes[name], samples, notes)
        for name, layer in layers.items()
    }
    return _assemble(samples, joined, False, notes).data


def _by_samples(file: Parsed, settings: Settings, samples: Samples) -> Axes:
    def known(ids: Sequence[str]) -> int:
        return sum(map(bool, samples.match(ids)))

    return axes_by_samples(file.grid, settings, known, samples.describe())


def _by_features(file: Parsed, settings: Settings) -> Axes:
    keys = pd.Index(feature_key(np.array(settings["keep"], dtype=str))).drop("", errors="ignore")
    if file.gene_map is not None:
        mapped = pd.Index(feature_key(file.gene_map.to_numpy())).isin(keys)
        keys = keys.append(file.gene_map.index[mapped])

    def known(ids: Sequence[str]) -> int:
        return int(pd.Index(feature_key(np.array(ids, dtype=str))).isin(keys).sum())

    model = f"the model's features, such as {listing(settings['keep'][:3])}"
    return axes_by_features(file.grid, settings, known, model)


def _samples_in(layers: list[Axes], notes: Notes) -> Samples:
    """The samples of all layers, each under the id that the first layer to have it gives it."""
    layers = sorted(layers, key=lambda axes: axes.grid.named_after_file)
    ids: list[str] = []
    for axes in layers:
        places = axes.likely_samples()
        if axes.grid.named_after_file and len(ids) == len(places) == 1:
            notes.info(f"{axes.grid.path} names no sample, so it is taken to be of '{ids[0]}'.")
            axes.samples[places] = ids[0]
        own = [sample for sample in axes.samples[places] if not is_normal(sample)]
        if not own:
            raise InputError(
                f"{axes.grid.path} has no tumour sample with numbers, only "
                f"{listing(axes.samples[axes.samples != ''])}. Check the file."
            )
        matched = {j for found in match_ids(ids, own, None) for j in found}
        ids += sorted({sample for j, sample in enumerate(own) if j not in matched})
    return Samples.of(ids)


def _assemble(
    samples: Samples, layers: dict[str, Layer], one_per_patient: bool, notes: Notes
) -> Cohort:
    ids = samples.ids
    n_layers = np.sum([layer.present for layer in layers.values()], axis=0)
    rows = np.flatnonzero(n_layers)
    notes.count("samples with a layer", len(rows), list(ids[n_layers == 0]), "in no layer")
    if one_per_patient:
        ranked = np.array(sorted(rows, key=lambda row: (-n_layers[row], preference(ids[row]))))
        spare = samples.table["patient"].iloc[ranked].duplicated().to_numpy()
        rows = np.sort(ranked[~spare])
        reason = "the patient has a sample with more layers, or as many and an earlier id"
        notes.count("one per patient", len(rows), sorted(ids[ranked[spare]]), reason)
    if len(rows) < len(ids):
        layers = {name: layer.take(rows) for name, layer in layers.items()}
    return Cohort(samples.table.iloc[rows].reset_index(drop=True), layers)
