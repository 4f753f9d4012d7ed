"""The kmtricks engine: the real program counts one sample, and its counts become our file.

kmtricks takes a cut gzip for a whole one, crashes on an empty file and misreads many paths. So it
never sees the user's files: our reader checks them and writes their sequences under a plain name.
"""

import logging
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Lock

import numpy as np
from isal import igzip

from leukoflow.errors import InputError, listing
from leukoflow.kmers.blockfile import Packed
from leukoflow.kmers.codes import canonical, is_base
from leukoflow.kmers.count import Budget, spilling
from leukoflow.kmers.keys import keys_of
from leukoflow.kmers.native import kernel
from leukoflow.kmers.reads import ReadStats, consume_reads
from leukoflow.kmers.spill import Spill
from leukoflow.kmers.store import write_counts
from leukoflow.kmers.superkmers import GROUPS, PARTITION_SHIFT, PARTITIONS, records_of

logger = logging.getLogger(__name__)

_MIN_K = 8
_HEADER_BYTES = 41
_ENTRY = np.dtype([("code", "<u8"), ("count", "<u4")])
_BATCH = 1 << 18
_MARK, _NAME, _LF = b">r\n"


def count_sample(
    files: Sequence[str],
    out: Path,
    *,
    k: int,
    min_abundance: int,
    threads: int,
    mem_mb: int,
    scratch: str | None,
) -> None:
    """As `count.count_sample`, and with the same bytes in `out`."""
    if (program := shutil.which("kmtricks")) is None:
        raise InputError(
            "kmtricks is not on PATH. Run with `--software-deployment-method conda`, install it "
            "from Bioconda, or set `engine: builtin`, which gives the same counts."
        )
    if k < _MIN_K:
        raise InputError(f"kmtricks needs a k of at least {_MIN_K}. Set `engine: builtin`.")
    budget = Budget.of(files, min_abundance, threads, mem_mb)
    with (
        spilling(budget, out, scratch) as spill,
        tempfile.TemporaryDirectory(dir=scratch, prefix="kmtricks-") as name,
    ):
        folder = Path(name)
        stats = _write_fasta(files, k, budget.threads, folder / "reads.fa.gz")
        (folder / "samples.fof").write_text("sample : reads.fa.gz\n", encoding="utf-8")
        options = {
            "--file": "samples.fof",
            "--run-dir": "run",
            "--kmer-size": k,
            "--minimizer-size": min(10, k - 1),
            "--hard-min": min_abundance,
            "--until": "count",
            "--nb-partitions": _partitions(stats.depth, threads, mem_mb),
            "--threads": threads,
        }
        _run([str(Path(program).absolute()), "pipeline"], options, folder, files)
        writer = spill.writer()
        for records in _read_counts(folder / "run" / "counts", k):
            writer.add(records)
        groups = (_sort_group(spill, group) for group in range(GROUPS))
        write_counts(out, groups, k=k, min_abundance=min_abundance, **vars(stats))


def _write_fasta(files: Sequence[str], k: int, threads: int, path: Path) -> ReadStats:
    """Write each run of at least k bases as a record, so no other letter reaches kmtricks."""
    lock = Lock()

    def write(letters: np.ndarray) -> int:
        text, depth = _as_fasta(letters, k)
        if depth:
            member = igzip.compress(text.data, 1)
            with lock:
                file.write(member)
        return depth

    with path.open("wb") as file:
        return consume_reads(files, k, [write] * threads)


@kernel
def _as_fasta(letters: np.ndarray, k: int) -> tuple[np.ndarray, int]:
    text = np.empty(2 * len(letters), np.uint8)
    at = start = depth = 0
    for end in range(len(letters)):
        if not is_base(letters[end]):
            if end - start >= k:
                text[at], text[at + 1], text[at + 2] = _MARK, _NAME, _LF
                for i in range(end - start):
                    text[at + 3 + i] = letters[start + i]
                at, depth = at + end - start + 4, depth + end - start - k + 1
                text[at - 1] = _LF
            start = end + 1
    return text[:at], depth


def _partitions(depth: int, threads: int, mem_mb: int) -> int:
    """kmtricks has no memory option: a thread sorts a partition, at 8 bytes a k-mer, and the
    largest is several times the mean. Each partition is an open file.
    """
    wanted = 8 * 4 * depth * threads // (mem_mb * 10**6)
    open_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return max(4, min(wanted, open_files // 2 if open_files > 0 else wanted))


def _run(
    command: list[str], options: dict[str, object], folder: Path, files: Sequence[str]
) -> None:
    command = command + [str(word) for option in options.items() for word in option]
    logger.info("Running %s", " ".join(command))
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    )
    if done.returncode or not (folder / "run" / "run_infos.txt").exists():
        raise InputError(
            f"kmtricks failed on {listing(files)} with exit code {done.returncode}. Check the "
            f"free space in {folder.parent}, or set `engine: builtin`. It ended with:\n"
            f"{done.stdout[-2000:]}"
        )


def _read_counts(folder: Path, k: int) -> Iterator[np.ndarray]:
    """Records of a key, and of its partition and count."""
    for path in sorted(folder.glob("partition_*/sample.kmer")):
        if (path.stat().st_size - _HEADER_BYTES) % _ENTRY.itemsize:
            raise InputError(f"kmtricks left {path} incomplete. Check the free space there.")
        with path.open("rb") as file:
            file.seek(_HEADER_BYTES)
            while len(entries := np.fromfile(file, _ENTRY, _BATCH)):
                # kmtricks has T=2 and G=3, and so another strand is often its smaller.
                theirs = entries["code"]
                codes = canonical(theirs ^ ((theirs >> 1) & 0x5555555555555555), k)
                labels = records_of(codes, k)[:, 1] >> PARTITION_SHIFT << PARTITION_SHIFT
                yield np.column_stack([keys_of(codes, k), labels | entries["count"]])


def _sort_group(spill: Spill, group: int) -> Packed:
    (records,) = spill.read(group, spill.size(group))
    per_group = PARTITIONS // GROUPS
    partitions = (records[:, 1] >> PARTITION_SHIFT).astype(np.uint16) % per_group
    keys, labels = records[np.lexsort((records[:, 0], partitions))].T
    ends = np.cumsum(np.bincount(partitions, minlength=per_group))
    return Packed.of(keys.copy(), labels.astype(np.uint32), ends)
