import gzip

import numpy as np
import pytest

from leukoflow.simulate.reads import random_transcripts, write_reads


def simulate(path, error_rate, seed=0):
    rng = np.random.default_rng(seed)
    transcripts = random_transcripts(3, rng)
    write_reads(path, transcripts, [1, 3, 0], 4000, 50, error_rate, rng)
    return transcripts, gzip.decompress(path.read_bytes()).decode().splitlines()[1::4]


def test_reads_follow_the_abundances_on_both_strands(tmp_path):
    transcripts, reads = simulate(tmp_path / "reads.fq.gz", 0)
    others = [text.translate(str.maketrans("ACGT", "TGCA"))[::-1] for text in transcripts]
    found = [[sum(read in text for read in reads) for text in s] for s in (transcripts, others)]
    weights = np.array([len(text) - 49 for text in transcripts]) * [1, 3, 0]
    assert np.sum(found) == 4000
    assert np.array(found) == pytest.approx(np.tile(2000 * weights / weights.sum(), (2, 1)), 0.15)


def test_errors_come_at_their_rate(tmp_path):
    _, clean = simulate(tmp_path / "clean.fq.gz", 0)
    _, noisy = simulate(tmp_path / "noisy.fq.gz", 0.01)
    wrong = [a != b for a, b in zip("".join(clean), "".join(noisy), strict=True)]
    assert np.mean(wrong) == pytest.approx(0.01, rel=0.1)


def test_a_seed_gives_the_same_bytes(tmp_path):
    for name, seed in zip("abc", (1, 1, 2), strict=True):
        simulate(tmp_path / name, 0.01, seed)
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c
