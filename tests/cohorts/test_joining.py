import numpy as np
import pytest
from numpy.testing import assert_array_equal

from leukoflow.cohorts.cohort import Cohort
from leukoflow.errors import InputError


@pytest.fixture
def joined(build, write):
    """Which of a layer's ids each row of the sample table is joined to."""

    def joined(rows, ids, **settings):
        matrix = f"gene,{','.join(ids)}\ng1,{','.join(map(str, range(len(ids))))}\n"
        layers = {"x": {"path": write("matrix.csv", matrix), "kind": "values"}}
        cohort = build(write("s.csv", "\n".join(["sample", *rows])), layers, **settings)
        places = cohort.layers["x"].values[:, 0].astype(int)
        return {row: ids[j] for row, j in zip(cohort.table["sample"], places, strict=True)}

    return joined


def test_ids_mangled_by_r(joined):
    rows, ids = (
        ["007", "7", "AML 1-b", "TCGA-AB-2803"],
        ["X007", "X7", "AML.1.b", "TCGA.AB.2803.03A"],
    )
    assert joined(rows, ids) == dict(zip(rows, ids, strict=True))


def test_exact_ids_come_first_and_loose_ones_must_be_unique(joined):
    assert joined(["a", "A", "b-1", "b 1"], ["A", "b.1"]) == {"A": "A"}


def test_ids_with_spaces_in_a_table_of_one_column(joined):
    assert joined(["AML 1", "AML 2"], ["AML 2", "AML 1"]) == {"AML 1": "AML 1", "AML 2": "AML 2"}


def test_id_pattern(joined, lost):
    found = joined(["BA1R", "BA2R", "other"], ["BA1", "BA2_S7"], id_pattern=r"^(BA\d+)")
    assert found == {"BA1": "BA1", "BA2": "BA2_S7"}
    assert lost() == {"id_pattern": 1}
    with pytest.raises(InputError, match="sample 'BA1' more than once: 'BA1a', 'BA1b'"):
        joined(["BA1R"], ["BA1a", "BA1b"], id_pattern=r"^(BA\d+)")


@pytest.mark.parametrize("pattern", [None, "^(.{12})"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_patient_gets_the_first_primary_tumour_and_never_a_normal(joined, lost, pattern, step):
    ids = [f"TCGA-AB-0001-{end}" for end in ("11A", "02A", "03B", "03A-01D")] + ["TCGA-AB-0002-10A"]
    found = joined(["TCGA-AB-0001", "TCGA-AB-0002"], ids[::step], id_pattern=pattern)
    assert found == {"TCGA-AB-0001": "TCGA-AB-0001-03A-01D"}
    assert (lost()["x file: tumours"], lost()["x file: one aliquot each"]) == (2, 2)


def test_a_patients_column_goes_to_one_tumour_row(joined, lost):
    rows = [f"TCGA-AB-0001-{end}" for end in ("11A", "03B", "03A", "02A")]
    assert joined(rows, ["TCGA-AB-0001"]) == {"TCGA-AB-0001-03A": "TCGA-AB-0001"}
    assert lost()["tumours"] == 1


def test_another_aliquot_of_the_sample_joins_if_its_own_is_absent(joined):
    rows = [f"TCGA-AB-0001-{end}" for end in ("03A-01T", "03B")]
    ids = [f"TCGA-AB-0001-{end}" for end in ("03B-01D", "03C-01D")]
    assert joined(rows, ids) == {rows[0]: ids[1], rows[1]: ids[0]}


def test_a_relapse_is_not_joined_to_the_primary_tumours_row(joined):
    rows = ["TARGET-20-PAAAAA-09", "TARGET-20-PABBBB-09"]
    ids = ["TARGET-20-PAAAAA-04A", "TARGET-20-PABBBB-09A"]
    assert joined(rows, ids) == {rows[1]: ids[1]}


@pytest.fixture
def two_layers(build, write):
    samples = write("s.csv", "sample,patient,batch,chip\nD,q,1,\nC,q,1,c\nB,p,2.0,C\nA,p,2,k\n")
    layers = {
        "rna": {"path": write("rna.csv", "gene,Z,A,B,Length\ng,0,1,2,9\n"), "kind": "counts"},
        "me": {"path": write("me.csv", "id,cg\nC,1\nB,0\n"), "kind": "beta", "batch": "chip"},
    }
    return lambda **settings: build(samples, layers, **settings)


def test_samples_need_one_layer(two_layers, notes, tmp_path):
    two_layers().save(tmp_path / "cohort")
    cohort = Cohort.load(tmp_path / "cohort")
    rna, me = cohort.layers.values()
    assert list(cohort.table["sample"]) == ["A", "B", "C"]
    assert_array_equal(rna.values[:, 0], [1, 2, np.nan])
    assert (list(rna.present), list(me.present)) == ([True, True, False], [False, True, True])
    assert (list(rna.batch), list(me.batch)) == (["2", "2", "1"], ["k", "C", "C"])
    assert [(step, kept, examples) for step, kept, _, _, examples in notes.flow] == [
        ("sample table", 4, ""),
        ("rna file: in the sample table", 2, "'Z'"),
        ("rna: joined to the sample table", 2, "'C', 'D'"),
        ("me: joined to the sample table", 2, "'A', 'D'"),
        ("samples with a layer", 3, "'D'"),
    ]


def test_one_per_patient_prefers_more_layers(two_layers, lost):
    assert list(two_layers(one_per_patient=True).table["sample"]) == ["B", "C"]
    assert lost()["one per patient"] == 1
