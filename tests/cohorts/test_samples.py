import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from leukoflow.errors import InputError

TABLE = """\
    Sample,Subject,Risk,De novo,FAB
    D,p3,poor,true,NA
    A,P1, Good ,yes,3.0
    B,p1,Poor,No,1
    C,p2,Poor,yes,Unknown
    """


def test_roles_are_sorted_and_spelled_one_way(table_of):
    table = table_of(TABLE, columns={"patient": "subject", "label": "Risk", "fab": "FAB"})
    assert table.to_dict("list") == {
        "sample": ["A", "B", "C", "D"],
        "patient": ["P1", "P1", "p2", "p3"],
        "label": ["Good", "Poor", "Poor", "Poor"],
        "fab": ["3.0", "1", "", ""],
    }


def test_an_unmapped_patient_column_is_adopted(table_of, said):
    assert list(table_of(TABLE)["patient"]) == ["P1", "P1", "p2", "p3"]
    assert "'Subject' is taken for patient ids" in said("warning")


def test_samples_without_a_patient_are_not_one_patient(table_of, said):
    assert list(table_of("sample,patient\nA,\nB,NA\nC,p\n")["patient"]) == ["A", "B", "p"]
    assert "have no patient" in said("warning")


def test_short_rows_are_padded_with_a_warning(table_of, said):
    assert list(table_of("sample,label,age\nA,x,1\nB,y\nC,z,3\n")["label"]) == list("xyz")
    assert "line 3" in said("warning")


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({"where": {"de novo": [True]}}, "ACD"),
        ({"where": {"Risk": "POOR", "De novo": [False]}}, "B"),
        ({"exclude": {"FAB": [3]}}, "BCD"),
        ({"exclude": {"FAB": ["Unknown"]}}, "ABD"),
        ({"exclude": {"FAB": [None]}}, "AB"),
    ],
)
def test_where_and_exclude(table_of, lost, settings, kept):
    assert "".join(table_of(TABLE, **settings)["sample"]) == kept
    steps = lost()
    assert steps.pop("x file: after curation") == sum(steps.values()) == 4 - len(kept)


def test_recode_swaps_blanks_and_rescues(table_of, said):
    recode = {"label": {"good": "Poor", "poor": "Good", "odd": "x"}, "fab": {1: None, "unknown": 9}}
    table = table_of(TABLE, columns={"label": "Risk", "fab": "FAB"}, recode=recode)
    assert list(table["label"]) == ["Poor", "Good", "Good", "Good"]
    assert list(table["fab"]) == ["3.0", "", "9", ""]
    assert "lists 'odd'" in said("warning")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"columns": {"label": "Risc"}}, "no column 'Risc'.*Did you mean 'Risk'"),
        ({"where": {"stage": ["x"]}}, r"no column 'stage' \(`where`\)"),
        ({"exclude": {"Risk": ["Pour"]}}, "`exclude` lists 'Pour', but column 'Risk' has only"),
        ({"exclude": {"Risk": ["Good", "Poor"]}}, "no sample is left"),
        ({"recode": {"Risk": {"Good": "x"}}}, "`recode` cannot change 'Risk'"),
        ({"columns": {"sample": "Risk"}}, r"duplicate sample ids: 'Poor' .*lines 4, 5"),
        ({"id_pattern": "(x"}, "no regular expression"),
        ({"id_pattern": r"\d+"}, "no sample is left.*id_pattern"),
        ({"ids": "A", "where": {"Risk": ["Poor"]}}, "none of the samples that remain"),
    ],
)
def test_bad_settings(table_of, settings, message):
    with pytest.raises(InputError, match=message):
        table_of(TABLE, **settings)


def test_outcomes(table_of, said):
    text = """\
        sample;age;OS_MONTHS;event
        A;61,5;12;1:DECEASED
        B;NA;0,5;Alive
        C;>89;-1;TRUE
        D;0;;unknown
        """
    table = table_of(text, columns={"time": "OS_MONTHS"}, recode={"age": {">89": 90}})
    assert_array_equal(table["age"], [61.5, np.nan, 90, 0])
    assert_allclose(table["time"], [365.25, 15.21875, np.nan, np.nan])
    assert_array_equal(table["event"], [1, 0, 1, np.nan])
    assert "negative times" in said("warning")


def test_recoded_fractions_suit_a_table_with_decimal_commas(table_of):
    table = table_of("sample;age\nA;61,5\nB;<1\nC;7,5\n", recode={"age": {"<1": 0.5}})
    assert list(table["age"]) == [61.5, 0.5, 7.5]


def test_units(table_of, said):
    table = table_of(
        "sample,age,os_days\nA,7305,2\n",
        columns={"time": "os_days"},
        age_unit="days",
        time_unit="weeks",
    )
    assert_allclose(table.loc[0, ["age", "time"]].astype(float), [20, 14])
    assert "its name says days" in said("warning")


def test_a_censoring_column_is_queried(table_of, said):
    table_of("sample,censored\nA,1\nB,0\n", columns={"event": "censored"})
    assert "If it means censored" in said("warning")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,age\nA,61\nB,old\n", "line 3, column 'age': 'old' is not a number"),
        ("sample,age\nA,22584\n", "line 2, column 'age': 22584 years is no age.*age_unit"),
        ("sample,event\nA,1\nB,2\n", "line 3, column 'event': '2' is neither dead nor alive"),
        ("sample,label,label\nA,x,y\n", "2 columns named 'label'"),
        ("id,label\nA,x\n", r"no column 'sample' \(`columns.sample`\)"),
    ],
)
def test_bad_tables(table_of, text, message):
    with pytest.raises(InputError, match=message):
        table_of(text)


def test_time_without_an_event_is_not_taken_for_survival(table_of):
    assert "time" not in table_of("sample,time\nA,1h\nB,6h\n")
