"""Select k-mers for every training set of an analysis."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.evaluation.kmer_layers import open_counts, review_depths, select_for_plan
from leukoflow.evaluation.plan import load_plan
from leukoflow.jobs import logged
from leukoflow.notes import Notes
from leukoflow.tsv import write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    plan, training = load_plan(snakemake.input.training)
    counts = open_counts(training, snakemake.input.counts, settings["k"], settings["min_abundance"])
    notes = Notes()
    review_depths(training, counts.depths, settings["rule"], notes)
    out = Path(snakemake.output.selection)
    tables = select_for_plan(settings, plan, training, counts, out, snakemake.threads)
    for name, table in tables.items():
        write_tsv(table, snakemake.output[name])
    notes.save(snakemake.output.summary, snakemake.output.notes)
