import gzip
from textwrap import dedent

import pytest

from leukoflow.cohorts.build import build_cohort, read_unlabelled
from leukoflow.cohorts.parse import parse_layer
from leukoflow.config.schema import cohort_defaults
from leukoflow.notes import Notes


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def said(notes):
    """The messages so far, as one text."""
    return lambda level=None: "\n".join(m for kind, m in notes.messages if level in (None, kind))


@pytest.fixture
def lost(notes):
    """How many samples each step has lost so far."""
    return lambda: {step: n for step, _, n, _, _ in notes.flow if n}


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        data = dedent(text).encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return str(tmp_path / name)

    return write


@pytest.fixture
def build(tmp_path, notes):
    """Both steps, from the paths of a sample table and of layers."""

    def build(samples, layers, **settings):
        layers = {name: {**layer, "path": str(layer["path"])} for name, layer in layers.items()}
        settings = cohort_defaults({"samples": str(samples), "layers": layers, **settings})
        parsed = {name: tmp_path / "parsed" / name for name in layers}
        for name, layer in settings["layers"].items():
            parse_layer({key: layer[key] for key in layer if key != "batch"}, parsed[name])
        return build_cohort(settings, parsed, notes)

    return build


@pytest.fixture
def layer_of(build, write):
    """The layer that a matrix's text gives."""

    def layer_of(matrix, samples="sample\nA\nB\n", kind="values", **layer):
        layer = {"path": write("matrix.txt", matrix), "kind": kind, **layer}
        return build(write("samples.csv", samples), {"x": layer}).layers["x"]

    return layer_of


@pytest.fixture
def table_of(build, write):
    """The cohort table that a sample table's text gives, with a layer that has `ids`."""

    def table_of(samples, ids="ABCD", **settings):
        matrix = f"gene,{','.join(ids)}\ng1{',1' * len(ids)}\n"
        layers = {"x": {"path": write("matrix.csv", matrix), "kind": "values"}}
        return build(write("samples.csv", samples), layers, **settings).table

    return table_of


@pytest.fixture
def unlabelled(notes):
    """New samples, from layers given as `name=(path, kind, the model's features)`."""

    def unlabelled(sheet=None, gene_map=None, **given):
        layers = {
            name: {"path": str(path), "kind": kind, "gene_map": gene_map}
            for name, (path, kind, _) in given.items()
        }
        layers = cohort_defaults({"samples": "", "layers": layers})["layers"]
        return read_unlabelled(layers, sheet, {name: given[name][2] for name in given}, notes)

    return unlabelled
