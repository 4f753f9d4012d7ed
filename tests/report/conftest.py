"""Small simulated results, written by the code that writes the real ones."""

import json
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from leukoflow.config.registry import resolve_method
from leukoflow.config.schema import conform, load_schema
from leukoflow.evaluation.description import describe
from leukoflow.evaluation.results import result_tables
from leukoflow.notes import Notes
from leukoflow.report.page import write_report
from leukoflow.tsv import read_tsv, write_tsv

LAYERS = ["cnv", "rna"]
FOLDS = 3
SAMPLES = 60


class Page(HTMLParser):
    """A report's tags, and its text and table rows under each id."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self._open, self._text, self._rows = html, [], [], {}, {}
        self.feed(html)

    def text(self, id):
        return " ".join("".join(self._text[id]).split())

    def rows(self, id):
        return [" ".join("".join(row).split()) for row in self._rows[id]]

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        sink = []
        if "id" in attributes or tag in ("h1", "title"):
            self._text[attributes.get("id", tag)] = sink
        if tag == "tr":
            for _, id, _ in self._open:
                self._rows.setdefault(id, []).append(sink)
        if tag != "meta":
            self._open.append((tag, attributes.get("id"), sink))

    def handle_endtag(self, tag):
        if tag in ("td", "th", "li", "small"):
            self.handle_data(" ")
        assert self._open.pop()[0] == tag

    def handle_data(self, data):
        for *_, sink in self._open:
            sink.append(data)


def predict(truth, classes, signal, rng, prefix):
    """Calls for samples of the classes `truth`; "" is unlabelled."""
    members = np.array(truth)[:, None] == np.array(classes)
    probabilities = softmax(signal * members + rng.normal(size=members.shape), axis=1)
    ids = [f"{prefix}{number}" for number in range(len(truth))]
    table = pd.DataFrame(probabilities, columns=[f"p_{name}" for name in classes])
    called = np.array(classes)[probabilities.argmax(axis=1)]
    return table.assign(
        sample=ids, patient=ids, truth=truth, predicted=called, coverage=1.0, flags=""
    )


def method_jobs(method, signal, classes, tests, repeats, feature):
    """What a method's jobs would save, as pairs of a table's name and a part of it."""
    rng = np.random.default_rng(0)
    truth = np.repeat(classes, SAMPLES // len(classes))
    grid = {key: entry["values"] for step in method["steps"] for key, entry in step["grid"].items()}
    for repeat in range(1, repeats + 1):
        scored = predict(truth, classes, signal, rng, "s")
        scored = scored.assign(evaluation="cv", repeat=repeat, fold=scored.index % FOLDS + 1)
        yield "predictions", scored
        for count in grid.get("n_features", [])[:2]:
            yield "by_count", scored.assign(n_features=count, n_used=count - 1, seconds=count / 100)
        for fold in range(1, FOLDS + 1):
            place = {"repeat": repeat, "fold": fold}
            chosen = [json.dumps(values[0 if fold > 1 else -1]) for values in grid.values()]
            yield "tuning", pd.DataFrame({"setting": list(grid), "value": chosen} | place)
            selected = {"feature": [feature, f"rare{fold}"], "gene": ["HOXA9", ""]}
            yield (
                "features",
                pd.DataFrame(selected | place).assign(layer="rna", importance=[0.75, 0.25]),
            )
    for name, labels in tests.items():
        yield "predictions", predict(labels, classes, signal, rng, name).assign(evaluation=name)


def write_analysis(
    directory,
    methods=None,
    classes=("other", "adverse"),
    tests=None,
    repeats=1,
    feature="ENSG1",
    **config,
):
    """`methods` maps each to its signal, and `tests` each test cohort to its labels."""
    methods, tests, classes = methods or {"rfe+svm": 2}, tests or {}, list(classes)
    given = {"train": ["train"], "test": list(tests), "bootstrap": 200} | config
    settings = conform(given, load_schema("analysis.yaml"), "analysis") | {
        "methods": [resolve_method(name, LAYERS) for name in methods],
        "seed": 1,
        "simulated": False,
    }
    parts = {}
    for method, signal in zip(settings["methods"], methods.values(), strict=True):
        for name, part in method_jobs(method, signal, classes, tests, repeats, feature):
            parts.setdefault(name, []).append(part.assign(group="all", method=method["name"]))
    jobs = {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}
    for name, table in result_tables(jobs, classes, settings).items():
        write_tsv(table, directory / f"{name}.tsv")

    plan = SimpleNamespace(
        task=SimpleNamespace(classes=classes),
        outer=range(repeats),
        inner=[range(FOLDS)],
        final_splits=lambda: range(4),
    )
    layer = SimpleNamespace(kind="counts", features=range(1200))
    training = SimpleNamespace(
        table=jobs["predictions"][:SAMPLES], layers=dict.fromkeys(LAYERS, layer)
    )
    return describe(settings, plan, training)


def write_notes(directory, warning):
    directory.mkdir(parents=True)
    notes = Notes()
    notes.count("in the table", SAMPLES + 2)
    notes.count("has a label", SAMPLES, ["007", "<b>x</b>"], "the label is missing")
    notes.info("Expression was logged.")
    notes.warn(warning)
    notes.save(directory / "summary.tsv", directory / "notes.tsv")


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    """Simulate results with the arguments of `write_analysis`, and give their `Page`."""

    def build(title="A report", simulated=(), analyses=("risk",), top_features=3, **analysis):
        results = tmp_path_factory.mktemp("results")
        for name in ("train", "unused"):
            write_notes(results / "cohorts" / name, f"Mind {name}.")
        for name in analyses:
            directory = results / "analyses" / name
            write_notes(directory, "Batch and label are confounded.")
            description = write_analysis(directory, **analysis) | {"simulated": bool(simulated)}
            (directory / "analysis.json").write_text(json.dumps(description))
        settings = {
            "title": title,
            "top_features": top_features,
            "results": str(results),
            "cohorts": ["train", "unused"],
            "simulated": list(simulated),
            "analyses": list(analyses),
        }
        write_report(settings, results / "report.html")
        page = Page((results / "report.html").read_text(encoding="utf-8"))
        page.table = lambda name: read_tsv(results / "analyses" / analyses[0] / f"{name}.tsv")
        return page

    return build


@pytest.fixture(scope="session")
def page(report):
    """Two classes, two repeats, a test cohort, and a first method that is not the best."""
    tests = {"external": ["other"] * 25 + ["adverse"] * 15}
    return report(methods={"rfe+svm": 1.2, "pca+svm": 30}, tests=tests, repeats=2)
