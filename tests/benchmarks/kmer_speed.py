"""Time FASTQ.gz to merged counts beside kmtricks and KMC 3, and lookup beside decompression.

Eight simulated samples of 2M x 100 bp, on two threads, start-up included. KMC only counts, since it
has no merge. A peer that is not on PATH is left out. Exits 1 if a target is missed.
"""

import argparse
import shutil
from pathlib import Path

import kmer_jobs as jobs
import numpy as np
from kmer_jobs import MIN_ABUNDANCE, MIN_RECURRENCE, K, measure

from leukoflow.kmers.merge import stream_rows

SAMPLES, THREADS, LOOKED_UP = 8, 2, 100_000
LEAST_RATIO, MOST_LOOKUP_RATIO = {"kmtricks": 6, "kmc": 3}, 2.5


def builtin(samples, counts, folder, at_once):
    threads = THREADS // at_once
    commands = [jobs.count_job([a], b, threads) for a, b in zip(samples, counts, strict=True)]
    counting = measure(commands, threads, at_once)
    merging = measure([jobs.merge_job(counts, folder / "merged", THREADS)], THREADS)
    print(f"{at_once} job(s) at once: counting {counting}; merging {merging}")
    return counting + merging


def kmtricks(samples, folder, rows):
    run, fof = folder / "kmtricks", folder / "samples.fof"
    shutil.rmtree(run, ignore_errors=True)
    fof.write_text("".join(f"s{i} : {path}\n" for i, path in enumerate(samples)))
    # Uncompressed with 32 partitions is faster than its defaults.
    options = f"--kmer-size {K} --hard-min {MIN_ABUNDANCE} --recurrence-min {MIN_RECURRENCE} "
    options += f"--mode kmer:count:bin --nb-partitions 32 -t {THREADS}"
    command = ["kmtricks", "pipeline", "--file", fof, "--run-dir", run, *options.split()]
    cost = measure([command], THREADS)
    body = sum(path.stat().st_size - 45 for path in (run / "matrices").iterdir())
    assert body == rows * (8 + 4 * len(samples)), "kmtricks found another number of rows"
    shutil.rmtree(run)
    return cost


def kmc(samples, folder, rows):
    options = f"-k{K} -ci{MIN_ABUNDANCE} -cs4294967295 -m4 -t{THREADS} -hp".split()
    return measure([["kmc", *options, path, folder / "kmc", folder] for path in samples], THREADS)


def lookup_ratio(samples, codes, folder):
    np.save(folder / "codes.npy", np.random.default_rng(0).choice(codes, LOOKED_UP, replace=False))
    look_up = (
        "import numpy\nfrom leukoflow.kmers.lookup import look_up\n"
        f"look_up([{{!r}}], numpy.load({str(folder / 'codes.npy')!r}), k={K}, threads=1)"
    )
    inflate = "from isal import igzip\nfile = igzip.open({!r})\nwhile file.read(1 << 20): pass"
    measure([jobs.python(look_up.format(str(samples[0])))], 1)  # compiles
    ours, plain = (
        measure([jobs.python(code.format(str(path))) for path in samples], 1)
        for code in (look_up, inflate)
    )
    print(f"lookup        {ours}\ndecompression {plain}")
    return ours.cpu / plain.cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the simulated reads and results: 4 GB")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-peers", action="store_true", help="time leukoflow alone")
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    samples = jobs.simulate(folder, SAMPLES, arguments.seed)
    counts = [path.with_suffix(".counts") for path in samples]
    jobs.warm_up(folder, samples[0])

    ours = {at_once: builtin(samples, counts, folder, at_once) for at_once in (1, 2)}
    codes = np.concatenate([codes for codes, _ in stream_rows(counts, MIN_RECURRENCE)])
    print(f"{len(codes):,} rows")
    ratio = lookup_ratio(samples, codes, folder)
    checks = {f"lookup takes {ratio:.2f}x the CPU of decompression": ratio <= MOST_LOOKUP_RATIO}
    for peer in () if arguments.no_peers else (kmtricks, kmc):
        name = peer.__name__
        if not shutil.which(name):
            print(f"{name} is not on PATH")
            continue
        print(f"{name:13}", theirs := peer(samples, folder, len(codes)))
        for at_once, cost in ours.items():
            cpu, wall = theirs.cpu / cost.cpu, theirs.wall / cost.wall
            text = f"{at_once} job(s) at once: {cpu:.1f}x {name} in CPU, {wall:.1f}x in wall time"
            checks[text] = min(cpu, wall) >= LEAST_RATIO[name]
    jobs.verdict(checks)


if __name__ == "__main__":
    main()
