"""No fact about the samples becomes a feature, and no gene is taken for one."""

import numpy as np
import pandas as pd
import pytest

from leukoflow.errors import InputError

N = 24
GENES = ["NPM1", "ELN", "EFS", "OS9", "HALLMARK_P53_RESPONSE", *(f"G{i}" for i in range(25))]


@pytest.fixture
def clinical():
    rng = np.random.default_rng(0)
    facts = {
        "label": ["good", "poor", "poor"] * (N // 3),
        "age": rng.permutation(N) * 2 + 20,
        "NPM1": rng.integers(2, size=N),
        "LDH": rng.integers(100, 900, size=N),
    }
    return pd.DataFrame(facts, index=pd.Index([f"S{i:02}" for i in range(N)], name="sample"))


@pytest.fixture
def genes(clinical):
    return pd.DataFrame(np.random.default_rng(1).random((N, len(GENES))), clinical.index, GENES)


@pytest.fixture(params=["rows", "columns"])
def features(request, build, write, clinical):
    def features(matrix, **layer):
        path = write("matrix.csv", (matrix if request.param == "rows" else matrix.T).to_csv())
        layers = {"x": {"path": path, "kind": "values", **layer}}
        return list(build(write("s.csv", clinical.to_csv()), layers).layers["x"].features)

    return features


def test_genes_with_clinical_names_stay(features, genes, said):
    assert features(genes) == GENES
    assert "not used" not in said()


@pytest.mark.parametrize(
    "name", ["Class", "OS.time", "days_to_death", "ageAtDiagnosis", "ELN2017", "EFS_months", "y"]
)
def test_usual_names_of_facts(features, genes, said, name):
    assert features(genes.assign(**{name: np.arange(N) % 5})) == GENES
    assert f"describe the samples: '{name}'" in said()


def test_text_and_dates(features, genes):
    assert features(genes.assign(morphology="M1", drawn="2020-03-14")) == GENES


def test_copies_of_the_sample_table(features, genes, clinical):
    assert features(genes.assign(LDH=clinical["LDH"], NPM1=clinical["NPM1"])) == GENES[1:]


def test_roles_under_other_names_and_codes(features, genes, clinical, said):
    matrix = genes.assign(v1=(clinical["label"] == "poor") + 1, v2=clinical["age"] * 365 + 100)
    assert features(matrix) == GENES
    assert "restate `label`" in said("warning")
    assert "restate `age`" in said("warning")
    assert features(matrix, keep=["v1"]) == [*GENES, "v1"]


def test_a_count_that_fits_a_rare_class_by_chance_stays(features, clinical):
    clinical["label"] = ["rare"] + ["common"] * (N - 1)
    matrix = pd.DataFrame(np.eye(N), clinical.index, GENES[5 : 5 + N])
    assert features(matrix) == list(matrix)


def test_an_unknown_name_among_facts(features, genes, said):
    facts = pd.DataFrame({"sex": "F", "hb": np.arange(N), "FAB": "M1"}, genes.index)
    assert features(facts.join(genes)) == GENES
    assert "'hb'" in said("warning")


def test_listed_annotations(features, genes):
    assert features(genes, annotations=["G24"]) == GENES[:-1]
    with pytest.raises(InputError, match="has no 'G99'"):
        features(genes, annotations=["G99"])


def test_one_wide_file_as_sample_table_and_layer(build, write):
    table = pd.DataFrame(np.random.default_rng(0).random((4, 600))).add_prefix("G")
    table = table.assign(q1=[0, 1, 1, 0], q2=[1, 1, 1, 2]).set_axis(["007", "1", "2", "3"])
    path = write("both.csv", table.to_csv(index_label="samples"))
    layers = {"x": {"path": path, "kind": "values"}}
    cohort = build(path, layers, columns={"label": "Q1"}, where={"q2": [1]})
    assert cohort.table[["sample", "label"]].values.tolist() == [
        ["007", "0"],
        ["1", "1"],
        ["2", "1"],
    ]
    assert list(cohort.layers["x"].features) == list(table)[:600]
