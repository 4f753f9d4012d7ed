"""Merge a cohort's counts, and tabulate each sample's totals."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from leukoflow.jobs import logged
from leukoflow.kmers.cohort_counts import CohortCounts
from leukoflow.kmers.merge import merge_samples
from leukoflow.kmers.selection import least_samples
from leukoflow.tsv import write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    paths = list(snakemake.input.counts)
    samples = CohortCounts(paths, settings["k"], settings["min_abundance"]).samples
    recurrence = least_samples(settings["min_recurrence"], len(paths))
    merge_samples(paths, Path(snakemake.output.merged), recurrence, snakemake.threads)
    reads = json.loads(Path(snakemake.input.reads).read_text())
    totals = [
        (reads[Path(path).stem]["sample"], own.reads, own.bases, own.depth, own.solid)
        for path, own in zip(paths, samples, strict=True)
    ]
    columns = ["sample", "reads", "bases", "depth", "solid"]
    write_tsv(pd.DataFrame(totals, columns=columns), snakemake.output.samples)
