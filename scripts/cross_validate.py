"""Run one repeat of one method's nested cross-validation."""

import json
from typing import TYPE_CHECKING

from leukoflow.evaluation.crossval import cross_validate, save_tables
from leukoflow.evaluation.kmer_store import with_selected_kmers
from leukoflow.evaluation.plan import load_plan
from leukoflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    plan, training = load_plan(snakemake.input.training)
    training = with_selected_kmers(training, *snakemake.input.kmers)
    repeat = int(snakemake.wildcards.repeat)
    tables = cross_validate(settings, plan, training, repeat, snakemake.threads)
    save_tables(tables, snakemake.output.tables)
