"""Whole runs on public data, read from the files as they are."""

import yaml

from leukoflow.config.locations import WORKFLOW
from leukoflow.tsv import read_tsv


def test_tcga_cytogenetic_risk(make_workdir, shared_data):
    workdir = make_workdir(with_study=False)
    (workdir.path / "tcga_laml").symlink_to(shared_data / "tcga_laml")
    config = yaml.safe_load((WORKFLOW / "tests/benchmarks/tcga_laml.yaml").read_text())
    config["analyses"] = {"risk": config["analyses"]["risk"] | {"methods": ["ccars+svm"]}}
    workdir.run("report", config=config)

    assert workdir.table("folds").equals(read_tsv(shared_data / "tcga_laml/folds.tsv"))
    auc = workdir.metric("roc_auc").loc["ccars+svm", "cv"]
    assert (auc["n"], auc["positive"]) == (138, "adverse")
    assert auc["value"] >= 0.90


def test_golub_s_own_test_set(make_workdir, shared_data):
    def cohort(part):
        matrix = shared_data / f"subtypes/golub_data_set_ALL_AML_{part}.csv.gz"
        return {
            "samples": str(shared_data / "subtypes/golub_actual.csv.gz"),
            "columns": {"sample": "patient", "label": "cancer"},
            "layers": {"rna": {"path": str(matrix), "kind": "expression"}},
        }

    workdir = make_workdir(with_study=False)
    cohorts = {part: cohort(part) for part in ("train", "independent")}
    analysis = {"train": "train", "test": "independent"}
    workdir.run("classify", config={"cohorts": cohorts, "analyses": {"risk": analysis}})
    auc = workdir.metric("roc_auc").loc["ccars+svm"]
    assert auc["n"].to_dict() == {"cv": 38, "independent": 34}
    assert auc["value"].min() > 0.95


def test_three_cell_lines_from_their_reads(make_workdir, shared_data):
    workdir = make_workdir(with_study=False)
    cohort = {
        "samples": str(shared_data / "reads/celllines/samples.tsv"),
        "columns": {"label": "cell_line", "fq1": "fastq"},
    }
    workdir.run(
        "report", config={"cohorts": {"lines": cohort}, "analyses": {"risk": {"train": "lines"}}}
    )
    accuracy = workdir.metric("accuracy").iloc[0]
    assert accuracy["n"] == 36
    assert accuracy["value"] >= 0.94
