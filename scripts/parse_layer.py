"""Parse one layer's file."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.cohorts.parse import parse_layer
from leukoflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    parse_layer(settings, Path(snakemake.output.parsed))
