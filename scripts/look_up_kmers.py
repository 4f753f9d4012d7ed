"""Count an analysis' final k-mers in one test sample's reads."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from leukoflow.jobs import logged
from leukoflow.kmers.lookup import look_up

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    final = np.load(Path(snakemake.input.selection, "final.npz"))
    files = json.loads(snakemake.params.settings)["reads"]
    counts, stats = look_up(files, final["codes"], k=int(final["k"]), threads=snakemake.threads)
    np.savez(snakemake.output.counts, codes=final["codes"], counts=counts, depth=stats.depth)
