"""From the config that Snakemake merged to one that is checked and complete."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from leukoflow.config.kmer_settings import add_reads_layer, find_kmer_layer
from leukoflow.config.registry import resolve_method
from leukoflow.config.schema import as_list, conform, load_schema, suggest
from leukoflow.errors import InputError, listing

LAYER_FILES = ("path", "gene_map", "depth", "sample_names")
_RESERVED_COHORTS = ("cv", "pooled")  # values of the results' `evaluation` column


def load_config(raw: dict[str, Any], source: str = "the config") -> dict[str, Any]:
    """Check all that can be checked without reading data, and resolve every default."""
    try:
        config = conform(raw, load_schema("config.yaml"))
        for name, cohort in config["cohorts"].items():
            _resolve_cohort(cohort, config, f"cohorts.{name}")
        for name, analysis in config["analyses"].items():
            _resolve_analysis(analysis, config["cohorts"], f"analyses.{name}")
            _check_not_own_folds(analysis["cv"]["folds"], Path(config["results"], "analyses", name))
    except InputError as error:
        raise InputError(f"Mend {source}:\n{error}") from None
    return config


def is_simulated(path: str, config: dict[str, Any]) -> bool:
    return bool(config["simulate"]) and Path(path).is_relative_to(config["simulate"]["directory"])


def check_demo_spares_results(config: dict[str, Any]) -> None:
    """Forgetting `--configfile` must not replace a real report and its models with the demo's."""
    found = {path.name for path in Path(config["results"]).glob("cohorts/*")}
    if others := sorted(found - set(config["cohorts"])):
        raise InputError(
            f"No config was given, so the demo would replace the results of {listing(others)} in "
            f"{config['results']}. Add --configfile YOUR.yaml, or run the demo elsewhere with -d."
        )


def _resolve_cohort(cohort: dict[str, Any], config: dict[str, Any], where: str) -> None:
    add_reads_layer(cohort, where)
    cohort["simulated"] = cohort["simulated"] or is_simulated(cohort["samples"], config)
    holders = [(cohort, "samples", where)] + [
        (layer, key, f"{where}.layers.{name}")
        for name, layer in cohort["layers"].items()
        for key in LAYER_FILES
    ]
    for holder, key, place in holders:
        if holder.get(key) and not is_simulated(holder[key], config):
            holder[key] = _existing(holder[key], f"{place}.{key}")


def _existing(path: str, where: str) -> str:
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f"{where}: there is no file '{path}'. Paths start from {Path.cwd()}.")
    return str(file)


def _resolve_analysis(analysis: dict[str, Any], cohorts: dict[str, Any], where: str) -> None:
    for role in ("train", "test"):
        names = analysis[role] = as_list(analysis[role])
        if unknown := [name for name in names if name not in cohorts]:
            raise InputError(
                f"{where}.{role}: there is no cohort '{unknown[0]}'. "
                + suggest(unknown[0], list(cohorts))
            )
    if both := set(analysis["train"]) & set(analysis["test"]):
        raise InputError(f"{where}: {listing(both)} is under both train and test. Remove one.")
    if reserved := set(analysis["test"]) & set(_RESERVED_COHORTS):
        raise InputError(
            f"{where}.test: results use the name {listing(reserved)}. Rename the cohort."
        )

    layers = analysis["layers"] = _training_layers(analysis, cohorts, where)
    analysis["methods"] = [
        resolve_method(entry, layers, f"{where}.methods.{index}")
        for index, entry in enumerate(analysis["methods"])
    ]
    _check_methods(analysis, cohorts, where)
    analysis["kmer_layer"] = find_kmer_layer(analysis, cohorts, where)
    limits = analysis["preprocess"]["max_features"]
    if isinstance(limits, dict) and (unknown := sorted(set(limits) - set(layers))):
        raise InputError(
            f"{where}.preprocess.max_features: there is no layer '{unknown[0]}'. "
            + suggest(unknown[0], layers)
        )
    if analysis["classes"]:  # a list of pairs, since order matters and params sort their keys
        analysis["classes"] = [
            [name, as_list(values)] for name, values in analysis["classes"].items()
        ]
    if analysis["features"] == "shared" and not analysis["test"]:
        raise InputError(f"{where}.features: 'shared' needs a test cohort. Add one under test.")
    if analysis["features"] not in ("all", "shared"):
        analysis["features"] = _existing(analysis["features"], f"{where}.features")
    _resolve_repeats(analysis["cv"], f"{where}.cv")


def _training_layers(analysis: dict[str, Any], cohorts: dict[str, Any], where: str) -> list[str]:
    shared = sorted(set.intersection(*(set(cohorts[name]["layers"]) for name in analysis["train"])))
    if not shared:
        raise InputError(f"{where}.train: the cohorts share no layer. Give like layers one name.")
    layers = sorted(analysis["layers"] or shared)
    if unknown := [layer for layer in layers if layer not in shared]:
        raise InputError(
            f"{where}.layers: not every training cohort has '{unknown[0]}'. "
            + suggest(unknown[0], shared)
        )
    return layers


def _check_methods(analysis: dict[str, Any], cohorts: dict[str, Any], where: str) -> None:
    names = Counter(method["name"].lower() for method in analysis["methods"])
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError(f"{where}.methods: {listing(repeated)} is there twice. Give each a name.")
    for method in analysis["methods"]:
        for test in analysis["test"]:
            if absent := sorted(set(method["layers"]) - set(cohorts[test]["layers"])):
                raise InputError(
                    f"{where}: '{method['name']}' uses {listing(absent)}, which the test cohort "
                    f"'{test}' lacks. Set `layers` to those that it has, named as in training."
                )


def _resolve_repeats(cv: dict[str, Any], where: str) -> None:
    """Each repeat is a job, so their number must be known before any job reads the folds."""
    cv["use_all_folds"] = bool(cv["folds"]) and cv["repeats"] is None
    if cv["folds"]:
        cv["folds"] = _existing(cv["folds"], f"{where}.folds")
    if cv["use_all_folds"]:
        with Path(cv["folds"]).open(encoding="utf-8", errors="replace") as file:
            cv["repeats"] = len(re.findall(r"[\t,;]\s*[^\s,;]", file.readline()))
    cv["repeats"] = cv["repeats"] or 1


def _check_not_own_folds(folds: str | None, results: Path) -> None:
    if folds and Path(folds).resolve() == (results / "folds.tsv").resolve():
        raise InputError(f"The analysis rewrites {folds}. Copy it, and give the copy as cv.folds.")
