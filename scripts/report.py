"""Write the report."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.jobs import logged
from leukoflow.report.page import write_report

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    write_report(settings, Path(snakemake.output.page))
