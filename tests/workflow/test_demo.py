import re

import numpy as np
import pandas as pd
import pytest

from leukoflow.config.locations import WORKFLOW
from leukoflow.kmers.codes import decode, encode
from leukoflow.prediction.files import predict


@pytest.fixture(scope="module")
def demo(make_workdir):
    workdir = make_workdir(with_study=False)
    workdir.output = workdir.run()
    return workdir


def test_every_method_beats_chance_and_its_calls_carry_to_the_test_cohort(demo):
    for name in ("roc_auc", "balanced_accuracy"):
        assert len(demo.metric(name)) == 5 * 2
        assert (demo.metric(name)["ci_low"] > 0.55).all()


def test_ccars_finds_the_planted_features(demo):
    planted = pd.read_csv(demo.path / "results/simulated/truth.tsv", sep="\t")["feature"]
    features = demo.table("features").query("method == 'ccars+svm' and layer != 'cnv'")
    assert features["feature"][:20].isin(planted).mean() > 0.5  # by chance, 0.02


def test_the_planted_markers_are_found_in_the_reads(demo):
    planted = pd.read_csv(demo.path / "results/simulated/reads_truth.tsv", sep="\t")
    kmers = demo.table("kmers", "risk_from_reads")
    chosen = dict(zip(kmers["kmer"], kmers["class"], strict=True))
    for name, sequence in planted.itertuples(index=False):
        own = decode(encode([sequence[i : i + 31] for i in range(len(sequence) - 30)], 31), 31)
        assert np.mean([chosen.get(kmer) == name.lower() for kmer in own]) > 0.8
    assert demo.metric("roc_auc", "risk_from_reads")["value"].item() > 0.9


def test_result_files_keep_their_fixed_columns(demo):
    fixed = {
        "metrics": "group method evaluation metric value sd ci_low ci_high n",
        "predictions": "group method evaluation repeat fold sample truth predicted p_other",
        "features": "group method layer feature frequency importance",
        "folds": "sample repeat1",
    }
    for name, columns in fixed.items():
        assert list(demo.table(name))[: len(columns.split())] == columns.split()


def test_predict_gives_what_the_workflow_gave_for_the_test_cohort(demo):
    files = demo.path / "results/simulated"
    layers = {name: files / f"test_{name}.tsv" for name in ("rna", "methylation", "cnv")}
    model = demo.path / "results/analyses/risk/models/all/ccars+svm"
    found = predict(model, layers, str(files / "test_samples.tsv"))
    expected = demo.table("predictions").query("method == 'ccars+svm' and evaluation != 'cv'")
    pd.testing.assert_frame_equal(
        found, expected[found.columns].reset_index(drop=True), check_dtype=False
    )


def test_it_is_small_says_that_it_is_simulated_and_writes_every_log(demo):
    n_jobs = int(re.findall(r"of (\d+) steps \(100%\)", demo.output)[-1])
    assert n_jobs <= 60
    logs = list((demo.path / "results/logs").rglob("*.log"))
    assert len(logs) == n_jobs - 1
    assert all("Done in" in log.read_text() for log in logs)
    assert '"simulated": true' in (demo.path / "results/analyses/risk/analysis.json").read_text()
    assert "simulated" in (demo.path / "results/report.html").read_text(encoding="utf-8")
    assert "Nothing to be done" in demo.run("-n")


def test_every_working_rule_has_a_log_threads_resources_and_an_env():
    text = "".join(file.read_text() for file in (WORKFLOW / "rules").glob("*.smk"))
    rules = re.split(r"^ *rule \w+:", text, flags=re.MULTILINE)[1:]
    assert len(rules) >= 10
    for rule in rules:
        assert all(
            f"{key}" in rule for key in ("log:", "threads:", "mem_mb=", "runtime=", "conda:")
        )
