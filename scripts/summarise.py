"""Write an analysis' result tables."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.evaluation.description import describe, review_results
from leukoflow.evaluation.plan import load_plan
from leukoflow.evaluation.results import load_jobs, result_tables
from leukoflow.jobs import logged
from leukoflow.notes import Notes
from leukoflow.tsv import write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    plan, training = load_plan(snakemake.input.training)
    tables = result_tables(load_jobs(snakemake.input.jobs), plan.task.classes, settings)
    for name, table in tables.items():
        write_tsv(table, snakemake.output[name])
    notes = Notes.load(snakemake.input.summaries, snakemake.input.notes)
    review_results(settings["methods"], tables["predictions"], notes)
    notes.save(snakemake.output.summary, snakemake.output.notes)
    description = json.dumps(describe(settings, plan, training), indent=1)
    Path(snakemake.output.description).write_text(description, encoding="utf-8")
