"""A simulated cohort of RNA-seq reads, with marker transcripts planted in its two classes."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from leukoflow.simulate.reads import random_transcripts, write_reads

_N_TRANSCRIPTS, _READ_LENGTH = 40, 75


def write_reads_study(
    directory: str | PathLike[str], n_samples: int, seed: int, n_reads: int = 8000
) -> None:
    """Write reads_samples.tsv, the FASTQ files that it names, and the markers in reads_truth.tsv.

    Favorable samples express a transcript of their own. Adverse ones have a tandem duplication in
    one of the common transcripts, as in FLT3-ITD, and another transcript of their own.
    """
    rng = np.random.default_rng(seed)
    *common, favorable, adverse = random_transcripts(_N_TRANSCRIPTS + 2, rng, 300)
    duplicated = common[0][:150] + common[0][90:]
    markers = {"Favorable": [favorable], "Adverse": [adverse, duplicated]}
    levels = np.r_[2.0, rng.lognormal(0, 0.7, _N_TRANSCRIPTS - 1)]

    (Path(directory) / "reads").mkdir(parents=True, exist_ok=True)
    rows = []
    for number in range(1, n_samples + 1):
        label, file = list(markers)[number % 2], f"reads/SIM-R{number:02d}.fastq.gz"
        abundances = np.r_[levels, [2.0] * len(markers[label])]
        abundances *= rng.lognormal(0, 0.3, len(abundances))
        depth = int(n_reads * rng.uniform(1, 1.5))
        write_reads(
            Path(directory, file),
            common + markers[label],
            abundances,
            depth,
            _READ_LENGTH,
            0.003,
            rng,
        )
        rows.append((f"SIM-R{number:02d}", label, file))
    truth = [("Favorable", favorable), ("Adverse", adverse), ("Adverse", duplicated[120:180])]
    for name, table in {
        "samples": pd.DataFrame(rows, columns=["sample", "risk", "fastq"]),
        "truth": pd.DataFrame(truth, columns=["class", "sequence"]),
    }.items():
        table.to_csv(Path(directory, f"reads_{name}.tsv"), sep="\t", index=False)
