"""The selected k-mers of an analysis on disk. Fitting jobs load them without Numba."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.layers import KmerLists, Layer, sample_seeds

FINAL = "final.npz"  # the list of the fit on all samples, which test cohorts look up


def kmer_layer(cohort: Cohort) -> Layer:
    return next(layer for layer in cohort.layers.values() if layer.kind == "kmers")


def with_counts(
    cohort: Cohort,
    counts: np.ndarray,
    kmers: np.ndarray,
    depths: np.ndarray,
    lists: KmerLists | None = None,
) -> Cohort:
    """The cohort, with its layer of k-mers filled in."""
    empty = kmer_layer(cohort)
    filled = Layer.of(counts, "kmers", features=kmers, depth=depths, batch=empty.batch)
    filled = replace(filled, seeds=sample_seeds(cohort.table["sample"]), lists=lists)
    layers = {name: filled if layer is empty else layer for name, layer in cohort.layers.items()}
    return replace(cohort, layers=layers)


def save_kmers(
    counts: np.ndarray, kmers: np.ndarray, depths: np.ndarray, lists: KmerLists, directory: Path
) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    np.savez(directory / "lists.npz", allow_pickle=False, **lists.columns)
    np.savez(
        directory / "counts.npz",
        counts=counts,
        kmers=kmers,
        depths=depths,
        min_abundance=lists.min_abundance,
        normalised=lists.normalised,
    )


def with_selected_kmers(training: Cohort, directory: str | None = None) -> Cohort:
    """The training set with what `save_kmers` left in `directory`, if the method uses k-mers."""
    if not directory:
        return training
    with (
        np.load(Path(directory, "counts.npz")) as saved,
        np.load(Path(directory, "lists.npz")) as columns,
    ):
        lists = KmerLists(dict(columns), int(saved["min_abundance"]), bool(saved["normalised"]))
        return with_counts(training, saved["counts"], saved["kmers"], saved["depths"], lists)
