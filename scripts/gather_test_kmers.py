"""Fill in one test cohort's layer of k-mers."""

from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.cohorts.cohort import Cohort
from leukoflow.evaluation.kmer_layers import with_test_counts
from leukoflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    cohort = Cohort.load(Path(snakemake.input.cohorts, snakemake.wildcards.cohort))
    cohort = with_test_counts(cohort, Path(snakemake.input.selection), snakemake.input.counts)
    cohort.save(snakemake.output.cohort)
