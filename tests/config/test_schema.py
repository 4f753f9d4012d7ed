import runpy

import pytest

from leukoflow.config.loading import load_config
from leukoflow.config.locations import WORKFLOW
from leukoflow.config.schema import load_schema
from leukoflow.errors import InputError


def objects(schema):
    if isinstance(schema, dict):
        if "properties" in schema:
            yield schema
        for child in [
            *schema.get("properties", {}).values(),
            schema.get("items"),
            schema.get("additionalProperties"),
        ]:
            yield from objects(child)


def test_the_schema_is_closed_and_each_key_is_described_and_has_a_default():
    found = list(objects(load_schema("config.yaml")))
    assert len(found) >= 9
    for schema in found:
        assert schema["additionalProperties"] is False
        for key, child in schema["properties"].items():
            assert child["description"]
            assert ("default" in child) != (key in schema.get("required", [])), key


def test_the_docs_list_every_key():
    maker = runpy.run_path(str(WORKFLOW / "docs" / "make_config.py"))
    assert maker["PAGE"].read_text(encoding="utf-8") == maker["page"](), "run docs/make_config.py"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f.tsv").write_text("sample\tr1\tr2\t\n")

    def cohort(*layers):
        return {
            "samples": "f.tsv",
            "layers": {n: {"path": "f.tsv", "kind": "values"} for n in layers},
        }

    def load(top=None, **analysis):
        cohorts = {"two": cohort("rna", "cnv"), "one": cohort("rna")}
        config = {"cohorts": cohorts, "analyses": {"risk": {"train": "two"} | analysis}}
        return load_config(config | (top or {}), "my.yaml")["analyses"]["risk"]

    return load


def test_defaults(load):
    analysis = load(cv=None)
    assert analysis["layers"] == ["cnv", "rna"]
    assert [analysis["cv"][key] for key in ("outer", "inner", "repeats")] == [5, 5, 1]
    assert [step["name"] for step in analysis["methods"][0]["steps"]] == ["cca", "rfe", "svm"]
    assert load(cv={"folds": "f.tsv"})["cv"]["repeats"] == 2


def test_numbers_that_yaml_leaves_as_text(load):
    analysis = load(cv={"outer": "3"}, methods=[{"grid": {"C": ["1e-3", 2], "gamma": "1e1"}}])
    assert analysis["cv"]["outer"] == 3
    grid = analysis["methods"][0]["steps"][0]["grid"]
    assert [grid["C"]["values"], grid["gamma"]["values"]] == [[0.001, 2], [10]]


def test_class_order_is_kept_and_shrinkage_follows_the_layers(load):
    method = {"selector": "cca", "grid": {"shrinkage": {"rna": 0.1, "cnv": 0.9}}}
    analysis = load(classes={"z": "Good", "a": ["Poor"]}, methods=[method])
    assert analysis["classes"] == [["z", ["Good"]], ["a", ["Poor"]]]
    assert analysis["methods"][0]["steps"][0]["grid"]["shrinkage"]["values"] == [[0.9, 0.1]]


def test_ccars_on_one_layer_is_the_elimination_alone(load):
    (method,) = load(train="one")["methods"]
    assert ([step["name"] for step in method["steps"]], method["skipped"]) == (
        ["rfe", "svm"],
        ["cca"],
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"top": {"sead": 1}}, "top level: unknown key 'sead'. Did you mean 'seed'?"),
        ({"cv": {"outter": 3}}, "analyses.risk.cv: unknown key 'outter'. Did you mean 'outer'?"),
        ({"cv": {"outer": "many"}}, "cv.outer: found 'many'. Give a whole number."),
        ({"cv": {"outer": 1}}, "less than the minimum of 2"),
        ({"cv": {"folds": "no.tsv"}}, "cv.folds: there is no file 'no.tsv'"),
        ({"top": {"cohorts": {"two": {"samples": "f.tsv"}}}}, "add `layers`, or name reads"),
        ({"top": {"analyses": {"../up": {"train": "two"}}}}, "it becomes a file name"),
        ({"train": "tow"}, "no cohort 'tow'. Did you mean 'two'?"),
        ({"test": ["two"]}, "under both train and test"),
        ({"test": "one"}, "uses 'cnv', which the test cohort 'one' lacks"),
        ({"layers": ["rnaa"]}, "Did you mean 'rna'?"),
        ({"features": "shared"}, "needs a test cohort"),
        ({"classes": {True: "a", False: "b"}}, "Quote it"),
        ({"methods": ["cars+svm"]}, "unknown selector 'cars'. Did you mean 'ccars'?"),
        ({"methods": ["pca+svm", {"selector": "pca"}]}, "is there twice"),
        ({"methods": [{"grid": {"n_features": [5]}}]}, "grid: unknown key 'n_features'"),
        ({"methods": [{"grid": {"C": [0]}}]}, "methods.0.grid.C.0"),
        ({"methods": [{"selector": "cca", "layers": ["rna"]}]}, "use the selector 'rfe'"),
        ({"methods": [{"selector": "cca", "grid": {"shrinkage": {"rna": 1}}}]}, "for each of"),
        ({"preprocess": {"scaling": "z-score"}}, "Did you mean 'zscore'?"),
    ],
)
def test_faults_name_the_file_the_key_and_the_remedy(load, settings, message):
    with pytest.raises(InputError, match=r"Mend my\.yaml") as error:
        load(**settings)
    assert message in str(error.value)
