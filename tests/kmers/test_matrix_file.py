import gzip
import json

import numpy as np
import pytest

from leukoflow.errors import InputError
from leukoflow.kmers.codes import encode
from leukoflow.kmers.matrix_file import MatrixCounts, parse_matrix

ROWS = "AAAC 5 0 7\nTTTG 0 6 2\nACGA 9 9 9\n"


@pytest.fixture
def parse(tmp_path):
    def run(text, name="matrix.txt", names=None):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        if names:
            (tmp_path / "names.txt").write_text("\n".join(names))
        settings = {
            "path": str(tmp_path / name),
            "sample_names": names and str(tmp_path / "names.txt"),
        }
        parse_matrix(settings, tmp_path / "out")
        return json.loads((tmp_path / "out/matrix.json").read_text())

    return run


@pytest.mark.parametrize(
    ("text", "more"),
    [
        (ROWS, {"names": ["a", "b", "007"]}),
        ("kmer\ta\tb\t007\n" + ROWS.replace(" ", "\t"), {}),
        ("kmer,a,b,007,\n-,n,n,n,\n " + ROWS.replace(" ", " ,").replace("\n", ",\n"), {}),
        ("kmer a b 007\n" + ROWS.replace("\n", " \n"), {}),
        ("a b 007\n" + ROWS.lower(), {}),
        (
            "\ufeffA title\r\n\r\n,a,b,007\r\n"
            + ROWS.replace(" ", ",").replace("\n", ".0\r\n")
            + ",,,\r\n",
            {},
        ),
        (
            gzip.compress(("kmer;a;b;007\n" + ROWS.replace(" ", ";")).encode(), mtime=0),
            {"name": "m.csv.gz"},
        ),
    ],
)
def test_layouts_give_the_same_counts(parse, tmp_path, text, more):
    facts = parse(text, **more)
    assert len(set(facts.pop("digests"))) == 3
    del facts["path"]
    assert facts == {"k": 4, "samples": ["a", "b", "007"], "totals": [14, 15, 18], "least_count": 2}
    counts = MatrixCounts(tmp_path / "out", [2, 1], np.ones(2), min_abundance=4)
    assert counts.fetch(encode(["CAAA", "GGGG", "GTTT"], 4)).tolist() == [[0, 0, 7], [6, 0, 0]]
    ((codes, block),) = counts.rows(2)
    assert (codes.tolist(), block.tolist()) == (encode(["ACGA"], 4).tolist(), [[9, 9]])


def test_a_higher_floor_in_the_file_is_adopted(parse, tmp_path):
    parse("k a b\nAAAC 10 0\n")
    assert MatrixCounts(tmp_path / "out", [0, 1], np.ones(2), min_abundance=4).min_abundance == 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS, "3 counts, but the header names 0 samples.*`sample_names`"),
        ("kmer a b\n" + ROWS, "3 counts, but the header names 0"),
        ("k a b c\n" + ROWS + "ACNA 1 1 1\n", "'ACNA'"),
        ("k a b c\n" + ROWS + "ACAA 1 0.5 1\n", "row ACAA, sample 'b': 0.5 is not a count"),
        ("k a b c\n" + ROWS + "ACAA 1 high 1\n", "Row #5.*'high'"),
        ("k a b c\n" + ROWS + "ACAA 1\n", "Row #5.*Expected 4 columns"),
        ("contig a b\nIDH1_1 4 5\n", "set `kind: counts`"),
    ],
)
def test_faults_are_named(parse, text, message):
    with pytest.raises(InputError, match=rf"matrix\.txt.*{message}"):
        parse(text)


def test_a_cut_gzip_is_refused(parse):
    whole = gzip.compress(("k a b c\n" + ROWS * 50_000).encode())
    with pytest.raises(InputError, match="must be whole"):
        parse(whole[: len(whole) // 2], "matrix.txt.gz")


def test_equal_columns_share_a_digest_and_repeated_k_mers_are_refused(parse, tmp_path):
    facts = parse("tag 1 2 3\nAAAC 5 6 5\nGTTT 6 5 6\nACGA 0 4 0\n")
    assert facts["samples"] == ["1", "2", "3"]
    assert facts["digests"][0] == facts["digests"][2] != facts["digests"][1]
    with pytest.raises(InputError, match="several rows for 'AAAC'"):
        MatrixCounts(tmp_path / "out", [0], np.ones(1), 4).fetch(encode(["AAAC"], 4))
