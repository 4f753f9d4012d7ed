from dataclasses import replace

import numpy as np
import pytest

from leukoflow.errors import InputError
from leukoflow.evaluation.external import build_test_sets


def warnings(notes):
    return "\n".join(message for level, message in notes.messages if level == "warning")


def edit_layer(source, name, **changes):
    source.cohort.layers[name] = replace(source.cohort.layers[name], **changes)
    return source


def test_losses_are_counted_with_their_reasons(make_source, make_plan):
    source = make_source(label=["", "APL", "APL", "poor"] + ["Good", "Poor"] * 28)
    edit_layer(source, "b", present=np.arange(60) != 10)
    _, training, notes = make_plan(source)
    assert [row[1:4] for row in notes.flow if row[2]] == [
        (59, 1, "no label"),
        (57, 2, "labelled 'APL'"),
        (56, 1, "no b data"),
    ]
    assert training.table["truth"].iloc[0] == "poor"
    assert "No training sample has the label 'Mid'" in warnings(notes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"classes": [["a", ["Goood"]], ["b", ["Poor"]]]}, "Did you mean 'Good'"),
        ({"classes": [["a", ["Good", "poor"]], ["b", ["Poor"]]]}, "'Poor' is in two classes"),
        ({"label": "fab"}, "no role 'fab'. Name its column of cohort.tsv"),
    ],
)
def test_bad_classes_are_named(make_source, make_plan, changes, message):
    with pytest.raises(InputError, match=message):
        make_plan(make_source(), **changes)


def test_batch_problems_are_named(make_source, make_plan):
    source = make_source()
    assert not warnings(make_plan(source)[2])
    batch = np.where(source.cohort.table["label"] == "Poor", "late", "early")
    batch[:2] = "alone", ""
    found = warnings(make_plan(edit_layer(source, "b", batch=batch))[2])
    assert "confounded in 'b': the batch alone gives a balanced accuracy of 1.00" in found
    assert "leaves uncorrected: 'alone'" in found
    assert "'cohort-1' have no batch" in found


def test_a_copied_profile_counts_as_the_same_patient(make_source, make_plan):
    source = make_source()
    source.cohort.layers["a"].values[7] = source.cohort.layers["a"].values[3]
    _, training, notes = make_plan(source)
    assert training.table["patient"].nunique() == 59
    assert "cohort-3 = cohort-7" in warnings(notes)


def test_pooled_cohorts_share_features_but_not_batches(make_source, make_plan):
    first, second = (
        make_source("x", sample=list(map(str, range(60)))),
        make_source("y", seed=1, sample=list(map(str, range(60)))),
    )
    columns = np.arange(119, 19, -1)
    original = second.cohort.layers["a"]
    second.cohort.layers["a"] = original.keep_features(columns)
    edit_layer(first, "b", batch=np.full(60, ""))
    first.cohort.table["patient"] = [f"x{number}" for number in range(60)]
    _, training, _ = make_plan(first, second)
    assert np.array_equal(training.layers["a"].values[60:], original.values[:, 20:])
    assert set(training.layers["a"].batch) == {"a", "b", "y:a", "y:b"}
    assert set(training.layers["b"].batch) == {"x", "y:a", "y:b"}
    assert training.table["sample"].is_unique


def test_features_from_a_file_or_shared_with_the_test(make_source, make_plan, tmp_path):
    (tmp_path / "names.txt").write_text("3\n100\n")
    _, training, _ = make_plan(make_source(), features=str(tmp_path / "names.txt"))
    assert [layer.features.tolist() for layer in training.layers.values()] == [["3", "100"], ["3"]]
    test = make_source("test", seed=1)
    test.cohort.layers["a"] = test.cohort.layers["a"].keep_features(np.array([9, 4]))
    _, training, _ = make_plan(make_source(), tests=[test], features="shared")
    assert training.layers["a"].features.tolist() == ["4", "9"]


@pytest.fixture
def choose_tests(make_plan):
    def choose(train, test):
        plan, training, notes = make_plan(train)
        return build_test_sets([train], [test], training, plan.task, "label", notes)["test"], notes

    return choose


def test_a_training_patient_is_left_out_of_the_test(make_source, choose_tests):
    train, test = make_source("train"), make_source("test", seed=1)
    test.cohort.table.loc[0, "patient"] = "TRAIN-5"
    test.cohort.table.loc[1, "sample"] = "train-6"
    test.cohort.layers["b"].values[2] = train.cohort.layers["b"].values[7]
    test.cohort.layers["b"] = test.cohort.layers["b"].keep_features(np.arange(79, 0, -1))
    chosen, notes = choose_tests(train, test)
    assert chosen.table["sample"].tolist() == [f"test-{number}" for number in range(3, 60)]
    assert "'test-0', 'train-6', 'test-2' of the test cohort 'test' come from" in warnings(notes)


@pytest.mark.parametrize(
    ("prefix", "first_test_id", "studies", "kept"),
    [
        ("", 1, (None, None), 70),  # two unrelated numberings
        ("", 1, ("one", "one"), 10),
        ("", 51, (None, None), 60),  # one numbering, split over two files
        ("S", 1, (None, None), 10),
        ("S", 1, ("one", "two"), 70),
        ("S", 1, ("one", None), 10),
        ("TCGA-AB-", 1000, ("one", "two"), 10),
    ],
)
def test_when_equal_ids_are_one_patient(
    make_source, choose_tests, prefix, first_test_id, studies, kept
):
    def cohort(name, first, n, seed):
        ids = [f"{prefix}{first + number}" for number in range(n)]
        return make_source(name, n, seed, studies[seed], sample=ids, patient=ids)

    chosen, _ = choose_tests(
        cohort("train", 1000 if "TCGA" in prefix else 1, 60, 0),
        cohort("test", first_test_id, 70, 1),
    )
    assert len(chosen.table) == kept


def test_batch_names_carry_over_within_a_study_only(make_source, choose_tests):
    for study, batches in (("one", {"a", "b"}), ("two", {"test:a", "test:b"})):
        chosen, _ = choose_tests(make_source(study="one"), make_source("test", seed=1, study=study))
        assert set(chosen.layers["a"].batch) == batches


def test_unusable_test_cohorts_are_named(make_source, choose_tests):
    with pytest.raises(InputError, match=r"'Adverse'.* Map them with `recode`"):
        choose_tests(make_source(), make_source("test", seed=1, label="Adverse"))
    with pytest.raises(InputError, match="Every patient of the test cohort"):
        choose_tests(make_source(), make_source("test"))
    with pytest.raises(InputError, match="is of kind 'beta'"):
        choose_tests(make_source(), edit_layer(make_source("test", seed=1), "a", kind="beta"))
    renamed = edit_layer(make_source("test", seed=1), "a", features=np.arange(60, 180).astype(str))
    with pytest.raises(InputError, match=r"60 of 120 features.*`features: shared`"):
        choose_tests(make_source(), renamed)
    assert len(choose_tests(make_source(), make_source("test", seed=1, label=""))[0].table) == 60


def test_a_code_that_settles_the_class_is_named(make_source, make_plan):
    source = make_source()
    values = source.cohort.layers["a"].values
    values[:, 3] = source.cohort.table["label"].map({"Good": 1, "Mid": 2, "Poor": 3})
    values[:, 4] = source.cohort.table["label"] == "Good"
    values[0, 3] = np.nan
    assert "In 'a', '3' alone give every sample's class" in warnings(make_plan(source)[2])
