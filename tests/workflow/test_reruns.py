import os

import numpy as np
import pandas as pd
import pytest

from leukoflow.tsv import read_tsv

SUMMARY = {"summarise": 1, "write_report": 1}


def fits(n):
    return {"cross_validate": n, "fit_final": n} | SUMMARY


@pytest.fixture(scope="module")
def finished(make_workdir, make_config):
    workdir = make_workdir()
    workdir.run(config=make_config(), cores=2)
    return workdir


def test_one_core_and_two_give_the_same_results(finished, make_workdir, make_config):
    alone = make_workdir()
    alone.run("classify", config=make_config(), cores=1)
    directory = "results/analyses/risk"
    files = [file for file in (finished.path / directory).rglob("*.*") if file.is_file()]
    files = [file for file in files if "work" not in file.relative_to(finished.path).parts]
    files = [file for file in files if not file.name.startswith(".snakemake")]
    assert len(files) == 12 + 2 * 3
    for file in files:
        other = alone.path / file.relative_to(finished.path)
        if file.name == "feature_counts.tsv":  # which has timings too
            one, two = (read_tsv(path).query("metric != 'seconds'") for path in (file, other))
            pd.testing.assert_frame_equal(one, two, check_exact=True)
        else:
            assert file.read_bytes() == other.read_bytes(), file


def test_a_user_s_config_inherits_nothing_from_the_demo(finished):
    assert sorted(path.name for path in (finished.path / "results/cohorts").iterdir()) == [
        "mine",
        "new",
    ]
    assert not (finished.path / "results/simulated").exists()
    assert np.unique(finished.table("predictions")["truth"]).size == 3


def analysis(config):
    return config["analyses"]["risk"]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda c: c.update(threads=1), {}),
        (
            lambda c: analysis(c).update(
                cv={"inner": 2, "outer": 3}, layers=["rna", "methylation"]
            ),
            {},
        ),
        (lambda c: c.update(report={"title": "Mine"}), {"write_report": 1}),
        (lambda c: analysis(c).update(bootstrap=200), SUMMARY),
        (lambda c: analysis(c)["methods"].pop(), SUMMARY),
        (lambda c: analysis(c)["methods"].append("pca+svm"), fits(1)),
        (lambda c: analysis(c)["methods"][1]["grid"].update(C=[1]), fits(1)),
        (lambda c: analysis(c).update(preprocess={"scaling": "zscore"}), fits(2)),
        (lambda c: analysis(c).update(cv={"outer": 2, "inner": 3}), fits(2) | {"plan": 1}),
        (lambda c: analysis(c).update(test="new"), SUMMARY | {"check_tests": 1, "score_tests": 2}),
        (
            lambda c: c["cohorts"]["mine"].update(recode={"label": {"Adverse": "Poor"}}),
            fits(2) | {"join_cohort": 1, "plan": 1},
        ),
    ],
)
def test_an_edit_reruns_just_what_depends_on_it(finished, make_config, edit, expected):
    config = make_config()
    edit(config)
    assert finished.pending(config) == expected


def test_forgetting_the_config_does_not_run_the_demo_over_real_results(finished):
    assert "Add --configfile" in finished.run("-n", fails=True)


def test_a_file_replaced_by_one_with_an_older_date_is_noticed(finished, make_config):
    sheet = finished.path / "train_samples.tsv"
    original = sheet.read_text()
    try:
        sheet.write_text(original.replace("Adverse", "Favorable", 1))
        os.utime(sheet, (0, 0))
        assert finished.pending(make_config()) == fits(2) | {"join_cohort": 1, "plan": 1}
    finally:
        sheet.write_text(original)
