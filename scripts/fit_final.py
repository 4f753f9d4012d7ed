"""Fit one method on all training samples, and save it."""

import json
from typing import TYPE_CHECKING

from leukoflow.evaluation.crossval import fit_final
from leukoflow.evaluation.kmer_store import with_selected_kmers
from leukoflow.evaluation.plan import load_plan
from leukoflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    plan, training = load_plan(snakemake.input.training)
    training = with_selected_kmers(training, *snakemake.input.kmers)
    fit_final(settings, plan, training, snakemake.threads).save(snakemake.output.model)
