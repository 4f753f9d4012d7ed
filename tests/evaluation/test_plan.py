import numpy as np
import pytest

from leukoflow.errors import InputError
from leukoflow.evaluation.plan import load_plan, save_plan
from leukoflow.tsv import write_tsv


@pytest.mark.parametrize("seed", range(10))
def test_every_split_keeps_patients_whole_and_holds_every_class(seed, make_source, make_plan):
    patients = np.random.default_rng(seed).integers(70, size=120).astype(str)
    source = make_source(n=120, seed=seed, patient=patients)
    plan, training, _ = make_plan(source, classes=None, cv={"outer": 5, "inner": 5, "repeats": 2})
    y, everyone = plan.task.outcome(training.table), np.arange(120)
    splits = [(everyone, *split) for split in plan.final_splits()]
    for repeat in (1, 2):
        for _, (train, test), inner in plan.outer_splits(repeat):
            splits += [(everyone, train, test), *((train, train[a], train[b]) for a, b in inner)]
    assert len(splits) == 5 + 2 * 5 * 6
    for whole, train, test in splits:
        assert sorted([*train, *test]) == whole.tolist()
        assert not set(patients[train]) & set(patients[test])
        assert set(y[train]) == set(y[test]) == {0, 1, 2}


def test_folds_follow_the_seed_and_an_added_repeat_keeps_the_first(make_source, make_plan):
    source = make_source()
    one, two = (make_plan(source, cv={"repeats": n})[0] for n in (1, 2))
    assert two.outer[0] == one.outer[0] != two.outer[1]
    assert make_plan(source, seed=2)[0].outer != one.outer


def test_the_smallest_class_that_fits_the_folds(make_source, make_plan):
    def plan(n_poor):
        labels = ["Poor"] * n_poor + ["Good", "Mid"] * 30
        return make_plan(make_source(label=labels[:60]), cv={"outer": 5, "inner": 5})[0]

    assert len(plan(7).inner[0]) == 5
    with pytest.raises(
        InputError, match=r"class 'poor' has 6 patients .* needs 7. Use fewer folds"
    ):
        plan(6)


def test_a_plan_is_saved_whole(make_source, make_plan, tmp_path):
    plan, training, _ = make_plan(make_source())
    save_plan(plan, training, tmp_path)
    assert load_plan(tmp_path)[0] == plan


@pytest.fixture
def with_folds(make_source, make_plan, tmp_path):
    """Write a plan's folds, edit them, and plan again from the file."""
    source = make_source(
        sample=["=1+1", *(f"{n:03d}" for n in range(59))],
        patient=list("pp") + [f"p{n}" for n in range(58)],
    )
    plan, training, _ = make_plan(source, cv={"repeats": 2})

    def replan(edit=lambda table: table):
        write_tsv(edit(plan.folds_table(training.table["sample"])), tmp_path / "folds.tsv")
        return plan, make_plan(source, cv={"folds": str(tmp_path / "folds.tsv"), "repeats": 2})[0]

    return replan


def test_written_folds_are_accepted_back_in_any_row_order(with_folds):
    first, second = with_folds(lambda table: table[::-1])
    assert first == second


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda t: t.drop(8), "no row for '007'"),
        (lambda t: t.iloc[[*range(60), 8]], "line 62: '007' is there twice"),
        (
            lambda t: t.assign(repeat2=["x", *t["repeat2"][1:]]),
            "line 2, column 'repeat2': found 'x'",
        ),
        (lambda t: t.assign(repeat1=np.arange(60) % 3), "samples of 'p' are in different folds"),
        (lambda t: t.assign(repeat1=1), "there is one fold"),
        (
            lambda t: t.assign(repeat1=[*t["repeat1"][:59], 9]),
            "has 0 patients in fold 9 of repeat 1 in",
        ),
        (lambda t: t.drop(columns="repeat2"), "1 columns of folds, and 2 were expected"),
        (lambda t: t.rename(columns={"sample": "id"}), "no column 'sample'"),
    ],
)
def test_bad_folds_are_named(with_folds, edit, message):
    with pytest.raises(InputError, match=message):
        with_folds(edit)


def test_a_paired_design_splits_by_patient(make_source, make_plan):
    source = make_source(
        n=40, label=["Good", "Poor"] * 20, patient=(np.arange(40) // 2).astype(str)
    )
    folds = make_plan(source, cv={"outer": 5})[0].outer[0]
    assert folds[::2] == folds[1::2]
    assert np.bincount(folds).tolist() == [0, 8, 8, 8, 8, 8]
