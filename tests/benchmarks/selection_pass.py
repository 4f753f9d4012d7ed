"""Time k-mer selection for all 36 training sets of a 5 x 5 plan, beside SciPy's rank test per set.

The counts are simulated, for 100 samples whose depths span a factor of 3. Times are CPU time.
"""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from leukoflow.config.schema import conform, load_schema
from leukoflow.evaluation.plan import Plan
from leukoflow.evaluation.task import Classification
from leukoflow.kmers.selection import select_kmers

N_SAMPLES, N_BLOCKS, BLOCK, PAPER_ROWS = 100, 20, 50_000, 400e6


@dataclass
class Simulated:
    block: np.ndarray
    depths: np.ndarray
    n_blocks: int
    min_abundance: int = 4

    def rows(self, min_recurrence, share):
        for number in range(self.n_blocks):
            codes = np.arange(len(self.block), dtype=np.uint64) + np.uint64(number * BLOCK)
            yield codes, np.roll(self.block, number, axis=1)


def main():
    rng = np.random.default_rng(1)
    depths, labels = rng.uniform(1, 3, N_SAMPLES), np.arange(N_SAMPLES) % 2
    means = rng.lognormal(-1, 1.5, (4 * BLOCK, 1)) * rng.lognormal(0, 0.5, (4 * BLOCK, N_SAMPLES))
    counts = rng.poisson(means * depths).astype(np.uint32)
    counts[counts < 4] = 0
    block = counts[(counts > 0).sum(axis=1) >= 5][:BLOCK]
    table = pd.DataFrame({"patient": np.arange(N_SAMPLES), "truth": labels.astype(str)})
    cv = {"outer": 5, "inner": 5, "repeats": 1, "folds": None}
    sets = Plan.make(table, Classification(["0", "1"], {}), cv, 1, "").training_sets()
    seeds = rng.integers(2**63, size=N_SAMPLES, dtype=np.uint64)
    defaults = conform({}, load_schema("analysis.yaml")["properties"]["kmer_selection"])
    print(f"{(block > 0).mean():.0%} of the counts are not 0")

    def report(name, seconds, n_rows):
        each = seconds / n_rows
        hours = each * PAPER_ROWS / 3600
        print(f"{name}: {each * 1e6:.1f} us a k-mer, {hours:.1f} hours for 400 million")

    for rule in ("rank", "paper"):
        settings = defaults | {"rule": rule, "min_recurrence": 0.05, "min_variation": 0.1}
        for n_blocks in (1, N_BLOCKS):  # the first compiles
            start = time.process_time()
            select_kmers(Simulated(block, depths, n_blocks), labels, seeds, sets, settings)
        report(rule, time.process_time() - start, N_BLOCKS * len(block))

    start = time.process_time()
    for rows in sets:
        values, own = block[:10_000, rows] / depths[rows], labels[rows] == 1
        mannwhitneyu(values[:, own], values[:, ~own], axis=1, method="asymptotic")
    report("SciPy", time.process_time() - start, 10_000)


if __name__ == "__main__":
    main()
