"""List the files of reads of each of a cohort's samples."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.kmer_samples import list_reads
from leukoflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    reads = list_reads(Cohort.load(snakemake.input.data))
    Path(snakemake.output.reads).write_text(json.dumps(reads, indent=1))
