"""Marks of a job's code and input files.

Snakemake itself overlooks edits to imported modules, and a file replaced by one with an older date.
"""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from leukoflow.config.locations import PACKAGE

_SMALL_FILE = 1_000_000


def file_marks(paths: Iterable[str]) -> list[str]:
    """A small file's hash, and a large one's size and date."""
    marks = []
    for file in map(Path, paths):
        facts = file.stat()
        if facts.st_size <= _SMALL_FILE:
            marks.append(hashlib.sha256(file.read_bytes()).hexdigest()[:16])
        else:
            marks.append(f"{facts.st_size} {int(facts.st_mtime)}")
    return marks


def code_hash(script: Path, modules: Iterable[str] = (), assets: Iterable[Path] = ()) -> str:
    """Hash `script`, the `modules` that it loads by name, their imports of ours, and `assets`."""
    pending, digests = [script, *filter(None, map(_source, modules))], {}
    while pending:
        if (file := pending.pop()) not in digests:
            digests[file], imported = _read(file)
            pending += imported
    digests |= {file: hashlib.sha256(file.read_bytes()).hexdigest() for file in assets}
    return hashlib.sha256("".join(sorted(digests.values())).encode()).hexdigest()[:16]


def _source(module: str) -> Path | None:
    package, *parts = module.split(".")
    file = PACKAGE.joinpath(*parts).with_suffix(".py")
    return file if package == PACKAGE.name and file.is_file() else None


@cache
def _read(file: Path) -> tuple[str, list[Path]]:
    """A file's digest, which ignores comments, docstrings and layout, and what it imports."""
    tree = ast.parse(file.read_bytes())
    modules: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    digest = hashlib.sha256(ast.dump(tree).encode()).hexdigest()
    return digest, list(filter(None, map(_source, modules)))
