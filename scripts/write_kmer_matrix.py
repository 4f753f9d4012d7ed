"""Write a cohort's merged counts as text."""

from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.jobs import logged
from leukoflow.kmers.merge import write_matrix
from leukoflow.tsv import protect, read_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    samples = [str(protect(sample)) for sample in read_tsv(snakemake.input.samples)["sample"]]
    write_matrix(Path(snakemake.input.merged), samples, Path(snakemake.output.matrix))
