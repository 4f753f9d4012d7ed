"""Making k-mers a layer: a list for every training set of the plan, and their counts."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import kruskal

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.kmer_samples import file_key, origins
from leukoflow.cohorts.layers import KmerLists, sample_seeds, training_set_key
from leukoflow.errors import InputError, listing
from leukoflow.evaluation.kmer_store import FINAL, kmer_layer, save_kmers, with_counts
from leukoflow.evaluation.plan import Plan
from leukoflow.kmers.codes import decode
from leukoflow.kmers.cohort_counts import CohortCounts
from leukoflow.kmers.contigs import build_contigs
from leukoflow.kmers.matrix_file import MatrixCounts
from leukoflow.kmers.selection import Counts, KmerList, select_kmers
from leukoflow.notes import Notes


def open_counts(training: Cohort, paths: list[str], k: int, min_abundance: int) -> Counts:
    """`paths` are a parsed matrix, or files named cohorts/COHORT/kmers/counts/KEY.counts."""
    table = training.table
    if "column" in origins(table)[0]:
        return _matrix(training, paths[0], min_abundance)
    stored = {(path.parts[-4], path.stem): path for path in map(Path, paths)}
    keys = zip(table["cohort"], map(file_key, table["source_sample"]), strict=True)
    counts = CohortCounts([stored[key] for key in keys], k, min_abundance)
    for pair in counts.copies():
        if table["patient"].iloc[list(pair)].nunique() > 1:
            raise InputError(
                f"The samples {listing(table['sample'].iloc[list(pair)])} have identical reads, "
                "but are two patients, which would leak. Leave one out with `exclude`."
            )
    return counts


def select_for_plan(
    settings: dict[str, Any], plan: Plan, training: Cohort, counts: Counts, out: Path, threads: int
) -> dict[str, pd.DataFrame]:
    """Save the layer in `out`, and return the final list's `kmers` and `contigs` tables."""
    sets = plan.training_sets()
    samples, labels = training.data.samples, plan.task.outcome(training.table)
    lists = select_kmers(counts, labels, sample_seeds(samples), sets, settings, threads)
    codes = np.unique(np.concatenate([own.codes for own in lists]))
    columns = {
        training_set_key(samples[rows]): np.searchsorted(codes, np.sort(own.codes))
        for rows, own in zip(sets, lists, strict=True)
    }
    chosen = KmerLists(columns, counts.min_abundance, settings["rule"] == "rank")
    save_kmers(counts.fetch(codes), decode(codes, counts.k), counts.depths, chosen, out)
    np.savez(out / FINAL, codes=lists[-1].codes, k=counts.k)
    return _tables(lists[-1], counts.k, plan.task.classes)


def review_depths(training: Cohort, depths: np.ndarray, rule: str, notes: Notes) -> None:
    by_class = pd.Series(depths).groupby(training.table["truth"].to_numpy())
    if np.ptp(depths) and (p := kruskal(*(own for _, own in by_class)).pvalue) < 0.05:
        medians = ", ".join(f"{name} {depth:.3g}" for name, depth in by_class.median().items())
        finding = f"Sequencing depth differs by class (median k-mers: {medians}; p = {p:.1g})."
        if rule == "paper":
            notes.warn(
                f"{finding} The `paper` rule uses raw counts, so its scores may reflect depth "
                "alone. Use `rule: rank`."
            )
        elif origins(training.table)[0].get("summed"):
            raise InputError(
                f"{finding} The column sums of a filtered matrix cannot correct that, so depth "
                "alone could give a high score. Give each sample's total as the layer's `depth`."
            )
    if rule == "rank" and (shallow := depths < np.median(depths) / 5).any():
        notes.warn(
            f"{listing(training.table['sample'][shallow])} have under a fifth of the median "
            "depth. All samples are thinned to the shallowest, so consider leaving them out."
        )


def with_test_counts(cohort: Cohort, selection: Path, paths: list[str]) -> Cohort:
    """A test cohort with the final k-mers' counts, from its parsed matrix or lookups KEY.npz."""
    with np.load(selection / FINAL) as final:
        codes, k = final["codes"], int(final["k"])
    if "column" in origins(cohort.table)[0]:
        matrix = _matrix(cohort, paths[0], min_abundance=1)
        if matrix.k != k:
            raise InputError(
                f"The test cohort '{cohort.table['cohort'].iloc[0]}' has {matrix.k}-mers, but "
                f"training has {k}-mers. Count both with one k."
            )
        counts = matrix.fetch(codes)
        if matrix.n_found < len(codes) / 10:
            raise InputError(
                f"{matrix.source} has rows for only {matrix.n_found} of the {len(codes)} selected "
                "k-mers. Give a matrix that was not filtered, or the cohort's reads."
            )
        return with_counts(cohort, counts, decode(codes, k), matrix.depths)
    stored = {path.stem: path for path in map(Path, paths)}
    found = [dict(np.load(stored[file_key(sample)])) for sample in cohort.table["sample"]]
    # Snakemake keeps an old output whose input has gone.
    stale = cohort.table["sample"][[not np.array_equal(own["codes"], codes) for own in found]]
    if len(stale):
        raise InputError(
            f"The selected k-mers have changed, but the reads of {listing(stale)} are gone and "
            "cannot be searched again. Restore them, or leave the samples out."
        )
    counts, depths = (np.array([own[key] for own in found]) for key in ("counts", "depth"))
    return with_counts(cohort, counts, decode(codes, k), depths)


def _matrix(cohort: Cohort, directory: str, min_abundance: int) -> MatrixCounts:
    columns = [origin["column"] for origin in origins(cohort.table)]
    return MatrixCounts(Path(directory), columns, kmer_layer(cohort).depth, min_abundance)


def _tables(final: KmerList, k: int, classes: list[str]) -> dict[str, pd.DataFrame]:
    kmers = pd.DataFrame(
        {
            "kmer": decode(final.codes, k),
            "class": np.array(classes)[final.classes],
            "score": final.scores,
        }
    )
    rows: list[tuple[Any, ...]] = []
    numbers = np.zeros(len(kmers), dtype=int)
    for _, own in kmers.groupby("class", sort=False):
        for contig in build_contigs(own["kmer"].tolist()):
            best = own.iloc[min(contig.members)]
            numbers[own.index[contig.members]] = len(rows)
            rows.append(
                (best["class"], best["score"], len(contig.members), contig.cyclic, contig.sequence)
            )
    contigs = pd.DataFrame(rows, columns=["class", "score", "n_kmers", "cyclic", "sequence"])
    contigs = contigs.sort_values("score", ascending=False, kind="stable")
    contigs.insert(0, "contig", np.arange(1, len(contigs) + 1))
    kmers["contig"] = contigs["contig"][numbers].to_numpy()
    return {"kmers": kmers.assign(group="all"), "contigs": contigs.assign(group="all")}
