"""Score the test cohorts with one saved model."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.cohorts.cohort import Cohort
from leukoflow.evaluation.crossval import save_tables, score_test_sets
from leukoflow.jobs import logged
from leukoflow.prediction.store import SavedModel

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    plain = [Path(snakemake.input.cohorts, name) for name in settings["test"]]
    directories = map(Path, snakemake.input.with_kmers or plain)
    test_sets = {directory.name: Cohort.load(directory) for directory in directories}
    tables = score_test_sets(SavedModel.load(snakemake.input.model), test_sets)
    save_tables(tables, snakemake.output.tables)
