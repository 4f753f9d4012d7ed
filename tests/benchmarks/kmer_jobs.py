"""What the k-mer benchmarks share: simulated samples, and jobs measured as whole processes."""

import compileall
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import leukoflow
from leukoflow.simulate.reads import random_transcripts, write_reads

K, MIN_ABUNDANCE, MIN_RECURRENCE = 31, 4, 2
READS, READ_LENGTH, ERROR_RATE, TRANSCRIPTS = 2_000_000, 100, 0.003, 20_000


@dataclass
class Cost:
    cpu: float
    wall: float
    mb: int

    def __add__(self, other):
        return Cost(self.cpu + other.cpu, self.wall + other.wall, max(self.mb, other.mb))

    def __str__(self):
        return f"{self.cpu:7.2f} s CPU {self.wall:7.2f} s wall {self.mb:5} MB"


def simulate(folder, n_samples, seed):
    """Samples with log-normal expression, kept in `folder` for the next run."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(seed)
    transcripts = random_transcripts(TRANSCRIPTS, rng)
    typical = rng.lognormal(0, 1.5, TRANSCRIPTS)
    paths = [folder / f"seed{seed}_{number}.fq.gz" for number in range(n_samples)]
    for path, own in zip(paths, rng.spawn(n_samples), strict=True):
        if not path.exists():
            levels, partial = typical * own.lognormal(0, 0.5, TRANSCRIPTS), folder / "partial"
            write_reads(partial, transcripts, levels, READS, READ_LENGTH, ERROR_RATE, own)
            partial.rename(path)
    return paths


def measure(commands, threads, at_once=1):
    """Run the commands with GNU time, whose own small process keeps ours out of their peak."""

    def run(command):
        # As Snakemake sets it for a job. Idle BLAS threads would spin.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": str(threads)}
        timed = ["/usr/bin/time", "-f", "%U %S %M", *map(str, command)]
        done = subprocess.run(timed, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        user, system, kilobytes = map(float, done.stderr.split()[-3:])
        return user + system, round(kilobytes * 1.024 / 1000)

    start = time.perf_counter()
    with ThreadPoolExecutor(at_once) as pool:
        cpu, mb = zip(*pool.map(run, commands), strict=True)
    return Cost(sum(cpu), time.perf_counter() - start, max(mb))


def python(code):
    return [sys.executable, "-c", code]


def count_job(files, out, threads, mem_mb=2000):
    return python(
        "from leukoflow.kmers.count import count_sample\n"
        f"count_sample({list(map(str, files))}, {str(out)!r}, k={K}, threads={threads}, "
        f"min_abundance={MIN_ABUNDANCE}, mem_mb={mem_mb}, scratch={str(out.parent)!r})"
    )


def merge_job(paths, out, threads):
    return python(
        "from leukoflow.kmers.merge import merge_samples\n"
        f"merge_samples({list(map(str, paths))}, {str(out)!r}, {MIN_RECURRENCE}, {threads})"
    )


def warm_up(folder, sample):
    """Compile bytecode and kernels, which happens once per installation."""
    compileall.compile_dir(Path(leukoflow.__file__).parent, quiet=1)
    counts, merged = folder / "warm.counts", folder / "warm.merged"
    measure([count_job([sample], counts, 2), merge_job([counts], merged, 2)], 2)
    print(f"Load average before the runs: {os.getloadavg()[0]:.2f}")


def verdict(checks):
    """Print each target, and exit 1 if one is missed."""
    for text, met in checks.items():
        print("met   " if met else "MISSED", text)
    sys.exit(0 if all(checks.values()) else 1)
