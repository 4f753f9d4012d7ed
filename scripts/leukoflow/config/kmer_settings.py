"""The config's rules for k-mers."""

from typing import Any

from leukoflow.errors import InputError, listing

READ_ROLES = ("fq1", "fq2", "bam")


def add_reads_layer(cohort: dict[str, Any], where: str) -> None:
    """Reads give a cohort the layer `kmers`."""
    layers = cohort["layers"]
    cohort["has_reads"] = any(role in cohort["columns"] for role in READ_ROLES)
    if cohort["has_reads"]:
        if "kmers" in layers:
            raise InputError(
                f"{where}: the reads are the layer 'kmers'. Rename or remove the other."
            )
        layers["kmers"] = {"kind": "kmers", "path": None}
    if not layers:
        raise InputError(f"{where}: add `layers`, or name reads under `columns` as fq1 or bam.")
    if len(found := _kmer_layers(cohort)) > 1:
        raise InputError(f"{where}: {listing(found)} are both k-mers. Put each in its own cohort.")


def find_kmer_layer(analysis: dict[str, Any], cohorts: dict[str, Any], where: str) -> str | None:
    """The name of the layer of k-mers, if a method uses one."""
    used = {layer for method in analysis["methods"] for layer in method["layers"]}
    train = [cohorts[name] for name in analysis["train"]]
    layer = next((name for name in _kmer_layers(train[0]) if name in used), None)
    if layer and len(train) > 1 and not all(cohort["has_reads"] for cohort in train):
        raise InputError(
            f"{where}.train: k-mers can be pooled only from reads. Make one matrix of all samples."
        )
    return layer


def _kmer_layers(cohort: dict[str, Any]) -> list[str]:
    return [name for name, layer in cohort["layers"].items() if layer["kind"] == "kmers"]
