"""Write the simulated study."""

import json
from typing import TYPE_CHECKING

from leukoflow.jobs import logged
from leukoflow.simulate.reads_study import write_reads_study
from leukoflow.simulate.study import write_study

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    write_study(settings["directory"], settings["patients"], settings["seed"])
    write_reads_study(settings["directory"], settings["read_samples"], settings["seed"])
