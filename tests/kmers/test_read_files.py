import gzip
import io

import pysam
import pytest

from leukoflow.errors import InputError
from leukoflow.kmers.fastq import CHUNK, read_fastq

READ = "ACGGTCATTGCAGGATCCATTGACCAGTAGGACATTTACG"
RECORD = f"@r\n{READ}\n+\n{'I' * len(READ)}\n".encode()
GZIPPED = gzip.compress(RECORD * 50, 0)

SPELLINGS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "trailing spaces": lambda text: text.replace(b"\n", b" \t\n") + b" \n",
    "lower case": bytes.lower,
    "no last newline": lambda text: text[:-1],
    "blank lines": lambda text: b"\n" + text + b"\r\n\n",
    "named separator": lambda text: text.replace(b"\n+\n", b"\n+name\n"),
    "gzip": gzip.compress,
    "members": lambda text: b"".join(map(gzip.compress, [text[:777], b"", text[777:]])),
}
FAULTS = {
    "empty": (b"", "holds no reads"),
    "empty gzip": (gzip.compress(b""), "holds no reads"),
    "cut gzip": (GZIPPED[: len(GZIPPED) // 2], "truncated or corrupt"),
    "cut gzip trailer": (GZIPPED[:-4], "truncated or corrupt"),
    "bad checksum": (GZIPPED[:-8] + bytes(4) + GZIPPED[-4:], "truncated or corrupt"),
    "bad deflate": (GZIPPED[:10] + b"\xff" * 20 + GZIPPED[30:], "truncated or corrupt"),
    "fasta": (f">r\n{READ}\n".encode(), r"record 1 \(line 1\) does not start with '@'"),
    "no plus": (RECORD + RECORD.replace(b"+", b"-"), r"record 2 \(line 5\) has no '\+'"),
    "short quality": (RECORD.replace(b"II", b"I") + RECORD, "record 1 .* different lengths"),
    "cut in quality": (RECORD * 2 + RECORD[:-9], r"record 3 \(line 9\) .* different lengths"),
    "cut in sequence": (RECORD + RECORD[:20], "record 2 .* cut short"),
    "cut after plus": (RECORD + RECORD[:46], "record 2 .* different lengths"),
    "late fault": (RECORD * 30_000 + b"x\n", r"record 30001 \(line 120001\)"),
    "endless line": (b"@" + b"A" * CHUNK, "record 1 .* does not end"),
}


def write_bam(path, alignments):
    with pysam.AlignmentFile(path, "wb", header={"SQ": [{"SN": "1", "LN": 10**6}]}) as bam:
        for flag, sequence in alignments:
            alignment = pysam.AlignedSegment(bam.header)
            alignment.query_name, alignment.flag, alignment.query_sequence = "r", flag, sequence
            if not alignment.is_unmapped:
                alignment.reference_id, alignment.reference_start = 0, 1
                alignment.cigarstring = f"{len(sequence)}M"
            bam.write(alignment)
    return path


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_counts(
    spelling, tmp_path, awkward_reads, fastq_text, fastq_file, count_files
):
    sample, path = [*awkward_reads(seed=0, n=50), "", READ], tmp_path / "reads"
    path.write_bytes(SPELLINGS[spelling](fastq_text(sample).encode()))
    assert count_files(path).read_bytes() == count_files(fastq_file(sample)).read_bytes()


def test_a_chunk_may_end_anywhere_in_a_record(monkeypatch):
    text = (RECORD + b"\n").replace(b"\n", b"\r\n") * 5
    for size in range(100, 200):
        monkeypatch.setattr("leukoflow.kmers.fastq.CHUNK", size)
        chunks = [letters.tobytes() for letters, _ in read_fastq(io.BytesIO(text), "reads.fq")]
        assert b"".join(chunks).decode() == f"{READ}\n" * 5


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_file_beside_a_good_one_is_named(fault, engine, tmp_path, fastq_file, count_files):
    content, message = FAULTS[fault]
    (path := tmp_path / "bad.fq").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.fq.*{message}"):
        count_files(fastq_file([READ]), path, engine=engine)
    assert not list(tmp_path.glob("*.counts*"))


def test_a_missing_file_is_named(tmp_path, count_files):
    with pytest.raises(InputError, match=r"absent\.fq cannot be opened"):
        count_files(tmp_path / "absent.fq")


def test_a_sample_without_any_kmer_is_refused(engine, fastq_file, count_files):
    with pytest.raises(InputError, match=r"reads0\.fq\.gz.*none of the 2 reads has 31 bases"):
        count_files(fastq_file([READ[:30], READ[:20] + "N" + READ[:20]]), engine=engine)


def test_a_bam_counts_each_read_once(engine, tmp_path, fastq_file, count_files):
    primary = [(0, READ), (16, READ[::-1]), (4, "N" + READ), (1024, READ), (4, "")] * 4000
    path = write_bam(tmp_path / "aligned", [(256, "A" * 40), *primary, (2048, "C" * 40)])
    expected = count_files(fastq_file([read for _, read in primary]))
    assert count_files(path, engine=engine).read_bytes() == expected.read_bytes()


@pytest.mark.parametrize("damage", ["half", "end marker", "middle"])
def test_a_damaged_bam_is_named(damage, tmp_path, awkward_reads, count_files):
    path = write_bam(tmp_path / "cut.bam", [(4, read) for read in awkward_reads(0, 2000)])
    data = path.read_bytes()
    half = len(data) // 2
    damaged = {"half": data[:half], "end marker": data[:-28], "middle": data[:half] + data[-99:]}
    path.write_bytes(damaged[damage])
    with pytest.raises(InputError, match=r"cut\.bam is truncated or corrupt"):
        count_files(path)
