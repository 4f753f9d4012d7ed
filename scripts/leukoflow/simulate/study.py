"""The simulated study of the demo, written as the files that a lab would have."""

from itertools import pairwise
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from leukoflow.simulate.omics import N_PLANTED, Patients, signal

_N_GENES, _N_PROBES = 2000, 1500
# The chromosomes with segments, as Mb: where the long arm starts, and an end within any build.
_CHROMOSOMES = {5: (49, 180), 7: (60, 159), 8: (45, 145), 17: (25, 81)}
_PLANTED_ARMS = {7: -0.6, 8: 0.45}  # a loss and a gain, likelier at high risk


def write_study(directory: str | PathLike[str], n_training: int, seed: int) -> None:
    """Write `train_*.tsv` and `test_*.tsv` for samples, rna, methylation and cnv, and truth.tsv."""
    rng = np.random.default_rng(seed)
    n = n_training + n_training // 2
    patients = Patients.draw(n, rng)
    ids = pd.Index([f"SIM-{number:04d}" for number in range(1, n + 1)], name="sample")
    matrices = {"rna": _counts(patients, ids, rng), "methylation": _betas(patients, ids, rng)}
    tables = {"samples": _clinical(patients, ids, rng), "cnv": _segments(patients, ids, rng)}

    directory = Path(directory)
    directory.mkdir(parents=True, exist_ok=True)
    for cohort, own in {"train": ids[:n_training], "test": ids[n_training:]}.items():
        parts = {name: matrix[own].sort_index() for name, matrix in matrices.items()}
        for name, part in (
            parts | {name: table.loc[own] for name, table in tables.items()}
        ).items():
            part.to_csv(
                directory / f"{cohort}_{name}.tsv", sep="\t", float_format="%.4g", na_rep="NA"
            )
    planted = [(name, id_) for name, matrix in matrices.items() for id_ in matrix.index[:N_PLANTED]]
    planted += [("cnv", f"chr{chromosome}q") for chromosome in _PLANTED_ARMS]
    truth = pd.DataFrame(planted, columns=["layer", "feature"])
    truth.to_csv(directory / "truth.tsv", sep="\t", index=False)


def _names(prefix: str, n: int, rng: np.random.Generator) -> pd.Index:
    """In random order, so that once sorted the planted features are scattered."""
    return pd.Index([f"{prefix}{number:04d}" for number in rng.permutation(n) + 1], name="feature")


def _counts(patients: Patients, ids: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
    log2_means = rng.normal(7, 1.5, _N_GENES) + 0.6 * signal(patients, _N_GENES, rng)
    depths = rng.uniform(0.5, 2, (len(ids), 1))
    counts = rng.poisson(depths * 2**log2_means)
    return pd.DataFrame(counts.T, _names("SIMGENE", _N_GENES, rng), ids)


def _betas(patients: Patients, ids: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
    logits = rng.normal(0, 1.2, _N_PROBES) + 0.6 * signal(patients, _N_PROBES, rng)
    betas = 1 / (1 + np.exp(-logits))
    failure_rates = np.where(rng.random(_N_PROBES) < 0.03, 0.4, 0.01)
    betas[rng.random(betas.shape) < failure_rates] = np.nan
    return pd.DataFrame(betas.T, _names("simcg", _N_PROBES, rng), ids)


def _segments(patients: Patients, ids: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
    rows = []
    for sample, risk in zip(ids, patients.risk, strict=True):
        for chromosome, (centre, end) in _CHROMOSOMES.items():
            altered = rng.random() < 0.6 / (1 + np.exp(-3 * (risk - 0.7)))
            cuts = sorted({0, centre, end, *rng.integers(1, end, 6).tolist()})
            for start, stop in pairwise(cuts):
                shift = _PLANTED_ARMS.get(chromosome, 0) if altered and start >= centre else 0
                rows.append(
                    (sample, chromosome, start * 10**6 + 1, stop * 10**6, rng.normal(shift, 0.06))
                )
    return pd.DataFrame(
        rows, columns=["ID", "chrom", "loc.start", "loc.end", "seg.mean"]
    ).set_index("ID")


def _clinical(patients: Patients, ids: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
    ages = np.clip(rng.normal(58, 14, len(ids)), 18, 90).round()
    deaths = rng.exponential(30 * np.exp(-0.8 * patients.risk - 0.03 * (ages - 58)))
    follow_ups = rng.uniform(12, 72, len(ids))
    columns = {
        "risk": np.array(["Favorable", "Intermediate", "Adverse"])[patients.label],
        "age": ages,
        "batch": np.array(["run1", "run2"])[patients.batch],
        "os_months": np.minimum(deaths, follow_ups).round(1) + 0.1,
        "os_status": np.where(deaths <= follow_ups, "dead", "alive"),
    }
    return pd.DataFrame(columns, ids)
