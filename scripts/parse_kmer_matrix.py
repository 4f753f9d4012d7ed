"""Parse a ready-made k-mer matrix."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.jobs import logged
from leukoflow.kmers.matrix_file import parse_matrix

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    parse_matrix(settings, Path(snakemake.output.parsed))
