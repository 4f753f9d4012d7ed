"""Check that counting takes linear time and bounded memory, and that a large cohort merges.

Counts up to 20M simulated reads as one sample, then a sample that is half poly-A in the least
memory allowed. Merges 200 samples (ten, each given 20 times) under a limit of 1,024 open files.
Exits 1 if a target is missed.
"""

import argparse
import resource
from pathlib import Path

import kmer_jobs as jobs
import numpy as np
from kmer_jobs import READ_LENGTH, READS, measure

from leukoflow.kmers.store import SampleCounts
from leukoflow.simulate.reads import write_reads

THREADS, MEM_MB, LEAST_MB, MOST_SLOWDOWN = 2, 2000, 400, 1.25


def count(name, files, out, mem_mb):
    cost = measure([jobs.count_job(files, out, THREADS, mem_mb)], THREADS)
    solid, size = SampleCounts(out).solid, out.stat().st_size
    print(f"{name:24} {cost}; {solid:,} k-mers at {size / solid:.1f} bytes")
    return cost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the simulated reads and results: 9 GB")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
    samples, out = jobs.simulate(folder, 10, arguments.seed), folder / "large.counts"
    jobs.warm_up(folder, samples[0])

    costs = {n: count(f"{2 * n}M reads", samples[:n], out, MEM_MB) for n in (1, 2, 5, 10)}
    slowdown = costs[10].cpu / costs[2].cpu / 5
    tight = count(f"20M reads in {LEAST_MB} MB", samples, out, LEAST_MB)
    poly_a, rng = folder / "poly_a.fq.gz", np.random.default_rng(arguments.seed)
    write_reads(poly_a, ["A" * 200], [1], READS, READ_LENGTH, jobs.ERROR_RATE, rng)
    skewed = count(f"half poly-A in {LEAST_MB} MB", [samples[0], poly_a], out, LEAST_MB)

    counts = [path.with_suffix(".counts") for path in samples]
    measure([jobs.count_job([a], b, 1) for a, b in zip(samples, counts, strict=True)], 1, THREADS)
    merging = measure([jobs.merge_job(counts * 20, folder / "merged", THREADS)], THREADS)
    entries = 20 * sum(SampleCounts(path).solid for path in counts)
    size = (folder / "merged").stat().st_size
    print(f"{'merging 200 samples':24} {merging}; {entries:,} counts, {size / 1e9:.1f} GB")
    jobs.verdict(
        {
            f"20M reads fit {MEM_MB} MB": costs[10].mb <= MEM_MB,
            f"a read costs {slowdown:.2f}x as much at 20M as at 4M": slowdown <= MOST_SLOWDOWN,
            f"deep and skewed samples fit {LEAST_MB} MB": (tight + skewed).mb <= LEAST_MB,
            f"200 samples merge in {MEM_MB} MB": merging.mb <= MEM_MB,
        }
    )


if __name__ == "__main__":
    main()
