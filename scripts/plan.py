"""Choose an analysis' training samples, and split them."""

import json
from typing import TYPE_CHECKING

from leukoflow.evaluation.identity import load_sources
from leukoflow.evaluation.plan import Plan, save_plan
from leukoflow.evaluation.training_set import build_training_set
from leukoflow.jobs import logged
from leukoflow.notes import Notes
from leukoflow.tsv import write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    train, tests = load_sources(settings, snakemake.input.cohorts)
    notes = Notes()
    training, task = build_training_set(settings, train, tests, notes)
    where = f"analyses.{settings['name']} ({', '.join(source.table_path for source in train)})"
    plan = Plan.make(training.table, task, settings["cv"], settings["seed"], where)
    save_plan(plan, training, snakemake.output.training)
    write_tsv(plan.folds_table(training.table["sample"]), snakemake.output.folds)
    notes.save(snakemake.output.summary, snakemake.output.notes)
