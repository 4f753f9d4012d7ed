"""Count one sample's k-mers with the chosen engine."""

import json
import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING

from leukoflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = json.loads(snakemake.params.settings)
    out = Path(snakemake.output.counts)
    # The system's temporary folder is often small, or held in memory.
    scratch = Path(snakemake.resources.scratch or out.parent)
    scratch.mkdir(parents=True, exist_ok=True)
    pkgutil.resolve_name(settings["engine"])(
        settings["reads"],
        out,
        k=settings["k"],
        min_abundance=settings["min_abundance"],
        threads=snakemake.threads,
        mem_mb=snakemake.resources.mem_mb,
        scratch=str(scratch),
    )
