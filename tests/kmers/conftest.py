import gzip
import re
import shutil
from collections import Counter
from itertools import count

import numpy as np
import pytest

from leukoflow.kmers import count as builtin
from leukoflow.kmers import kmtricks
from leukoflow.kmers.codes import decode
from leukoflow.kmers.merge import stream_rows
from leukoflow.kmers.store import SampleCounts

COMPLEMENT = str.maketrans("ACGT", "TGCA")
NEEDS_KMTRICKS = pytest.mark.skipif(
    not shutil.which("kmtricks"), reason="the real kmtricks is not on PATH"
)


@pytest.fixture(params=["builtin", pytest.param("kmtricks", marks=NEEDS_KMTRICKS)])
def engine(request):
    return {"builtin": builtin, "kmtricks": kmtricks}[request.param]


@pytest.fixture(scope="session")
def naive_counts():
    """Count canonical k-mers with strings and a dictionary."""

    def run(reads, k, floor=1):
        counts = Counter()
        for stretch in re.findall("[ACGT]+", "\n".join(reads).upper()):
            other, size = stretch.translate(COMPLEMENT)[::-1], len(stretch)
            for i in range(size - k + 1):
                counts[min(stretch[i : i + k], other[size - k - i : size - i])] += 1
        return {kmer: n for kmer, n in counts.items() if n >= floor}

    return run


@pytest.fixture(scope="session")
def awkward_reads():
    """Simulated overlapping reads of any length, with repeats, both cases and other letters."""

    def make(seed, n=300):
        rng = np.random.default_rng(seed)
        genome = "".join(np.random.default_rng(0).choice(list("ACGT"), 3000))
        genome += "A" * 150 + "ACGT" * 30 + "CAG" * 40 + "G" * 90
        reads = [genome]
        for start in rng.integers(len(genome), size=n - 1):
            read = np.array(list(genome[start : start + rng.integers(160)]), "U1")
            wrong = rng.random(len(read)) < 0.01
            read[wrong] = rng.choice(list("ACGTNRU."), wrong.sum())
            text = "".join(read)
            text = text.translate(COMPLEMENT)[::-1] if rng.random() < 0.5 else text
            reads.append(text.lower() if rng.random() < 0.1 else text)
        return reads

    return make


@pytest.fixture(scope="session")
def fastq_text():
    def make(reads):
        return "".join(f"@r{i}\n{read}\n+\n{'@' * len(read)}\n" for i, read in enumerate(reads))

    return make


@pytest.fixture
def fastq_file(tmp_path, fastq_text):
    numbers = count()

    def write(reads):
        path = tmp_path / f"reads{next(numbers)}.fq.gz"
        path.write_bytes(gzip.compress(fastq_text(reads).encode(), 1))
        return path

    return write


@pytest.fixture
def count_files(tmp_path):
    """Count files as one sample, and return the path of its counts."""
    numbers = count()

    def run(*files, engine=builtin, **changes):
        out = tmp_path / f"sample{next(numbers)}.counts"
        settings = {"k": 31, "min_abundance": 1, "threads": 2, "mem_mb": 1000, "scratch": None}
        engine.count_sample(list(map(str, files)), out, **settings | changes)
        return out

    return run


@pytest.fixture(scope="session")
def matrix_rows():
    """The merged rows of counts files, by k-mer."""

    def read(paths, min_recurrence=1, share=(0, 1)):
        k = SampleCounts(paths[0]).k
        pairs = [
            pair
            for codes, block in stream_rows(paths, min_recurrence, share)
            for pair in zip(decode(codes, k).tolist(), block.tolist(), strict=True)
        ]
        assert len(dict(pairs)) == len(pairs)
        return dict(pairs)

    return read


@pytest.fixture(scope="session")
def stored_counts(matrix_rows):
    return lambda path: {kmer: row[0] for kmer, row in matrix_rows([path]).items()}
