"""Join a cohort's sample table and layers."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.cohorts.build import build_cohort
from leukoflow.jobs import logged
from leukoflow.notes import Notes

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    parsed = {Path(directory).name: Path(directory) for directory in snakemake.input.parsed}
    notes = Notes()
    build_cohort(settings, parsed, notes).save(snakemake.output.data)
    notes.save(snakemake.output.summary, snakemake.output.notes)
