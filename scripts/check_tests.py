"""Choose the samples of an analysis' test cohorts."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.evaluation.external import build_test_sets
from leukoflow.evaluation.identity import load_sources
from leukoflow.evaluation.plan import load_plan
from leukoflow.jobs import logged
from leukoflow.notes import Notes

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    train, tests = load_sources(settings, snakemake.input.cohorts)
    plan, training = load_plan(snakemake.input.training)
    notes = Notes()
    test_sets = build_test_sets(train, tests, training, plan.task, settings["label"], notes)
    for name, cohort in test_sets.items():
        cohort.save(Path(snakemake.output.cohorts, name))
    notes.save(snakemake.output.summary, snakemake.output.notes)
