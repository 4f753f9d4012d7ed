"""From reads to a classifier and its test cohort, and what reruns afterwards."""

import gzip
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from leukoflow.simulate.reads_study import write_reads_study

ODD_NAME = "reads/it's {a} $b é.fastq.gz"


def make_config():
    def cohort(*parts):
        columns = {"label": "risk", "fq1": "fastq"}
        return {
            "samples": "data/reads_samples.tsv",
            "columns": columns,
            "where": {"part": [*parts]},
        }

    analysis = {"train": "mine", "test": "new", "methods": ["svm"], "cv": {"outer": 2, "inner": 2}}
    analysis["kmer_selection"] = {"max_kmers": 600}
    return {
        "cohorts": {"mine": cohort("train"), "new": cohort("test")},
        "analyses": {"risk": analysis},
    }


@pytest.fixture(scope="module")
def finished(make_workdir):
    workdir = make_workdir(with_study=False)
    data = workdir.path / "data"
    write_reads_study(data, 11, seed=3)
    sheet = pd.read_csv(data / "reads_samples.tsv", sep="\t")
    (data / sheet.loc[0, "fastq"]).rename(data / ODD_NAME)
    sheet.loc[0, ["sample", "fastq"]] = "../a b/{c}", ODD_NAME
    sheet["part"] = ["train"] * 8 + ["test"] * 2 + ["later"]
    shutil.copy(data / sheet.loc[2, "fastq"], data / "copy.fastq.gz")
    sheet.loc[11] = "COPY", sheet.loc[2, "risk"], "copy.fastq.gz", "test"
    sheet.to_csv(data / "reads_samples.tsv", sep="\t", index=False)
    workdir.run("all", "kmers", "results/cohorts/mine/kmers/matrix.tsv.gz", config=make_config())
    return workdir


def test_the_test_cohort_is_looked_up_and_never_counted(finished):
    predictions = finished.table("predictions")
    assert predictions["evaluation"].value_counts().to_dict() == {"cv": 8, "new": 2}
    assert (predictions["truth"] == predictions["predicted"]).all()
    assert "SIM-R03 = COPY" in " ".join(finished.table("notes")["message"])
    assert "../a b/{c}" in set(predictions["sample"])
    assert not (finished.path / "results/cohorts/new/kmers/counts").exists()
    assert finished.table("contigs")["sequence"][0][:50] in (
        finished.path / "results/report.html"
    ).read_text("utf-8")


def test_the_written_matrix_serves_as_a_ready_made_one(finished, make_workdir):
    kmers = finished.path / "results/cohorts/mine/kmers"
    with gzip.open(kmers / "matrix.tsv.gz", "rt") as file:
        assert file.readline().split("\t")[:3] == ["kmer", "../a b/{c}", "SIM-R02"]
    workdir, config = make_workdir(with_study=False), make_config()
    totals = pd.read_csv(kmers / "samples.tsv", sep="\t")
    totals[["sample", "depth"]].to_csv(workdir.path / "depth.tsv", sep="\t", index=False)
    (workdir.path / "data").symlink_to(finished.path / "data")
    layer = {"path": str(kmers / "matrix.tsv.gz"), "kind": "kmers", "depth": "depth.tsv"}
    config["cohorts"]["mine"] |= {"columns": {"label": "risk"}, "layers": {"kmers": layer}}
    workdir.run("classify", config=config)
    pd.testing.assert_frame_equal(workdir.table("kmers"), finished.table("kmers"))
    # A matrix cannot show that COPY has the reads of one of its columns.
    predictions = workdir.table("predictions").query("sample != 'COPY'").reset_index(drop=True)
    pd.testing.assert_frame_equal(predictions, finished.table("predictions"))


def test_selection_settings_recount_nothing(finished):
    config = make_config()
    config["analyses"]["risk"]["kmer_selection"]["rule"] = "paper"
    config["kmers"] = {"min_recurrence": 2, "mem_mb": 900, "scratch": "elsewhere"}
    pending = finished.pending(config)
    assert (pending["select_kmers"], pending["count_kmers"], pending["plan"]) == (1, 0, 0)
    assert finished.pending(make_config() | {"kmers": {"k": 25}})["count_kmers"] == 8


def test_a_new_sample_and_a_renamed_label_count_only_that_sample(finished):
    config = make_config()
    config["cohorts"]["mine"] |= {
        "where": {"part": ["train", "later"]},
        "recode": {"label": {"Adverse": "Poor"}},
    }
    counts = finished.path / "results/cohorts/mine/kmers/counts"
    before = {file: file.stat().st_ino for file in counts.iterdir()}
    output = finished.run("kmers", config=config)
    assert (
        re.findall(r"Finished jobid: \d+ \(Rule: (\w+_kmers)\)", output).count("count_kmers") == 1
    )
    assert before.items() < {file: file.stat().st_ino for file in counts.iterdir()}.items()
    assert len(pd.read_csv(counts.parent / "samples.tsv", sep="\t")) == 9
    assert np.unique(finished.table("kmers")["class"]).tolist() == ["Favorable", "Poor"]


def test_counts_that_cannot_follow_an_edit_are_refused(make_workdir):
    workdir = make_workdir(with_study=False)
    write_reads_study(workdir.path, 2, seed=1, n_reads=500)
    config = {"cohorts": {"mine": {"samples": "reads_samples.tsv", "columns": {"fq1": "fastq"}}}}
    workdir.run("kmers", config=config)
    (workdir.path / "reads/SIM-R02.fastq.gz").unlink()
    output = workdir.run("kmers", config=config | {"kmers": {"min_abundance": 2}}, fails=True)
    assert re.search(r"SIM_R02.* its reads are gone", output)


def test_a_cut_file_stops_its_job_and_is_named(make_workdir):
    workdir = make_workdir(with_study=False)
    write_reads_study(workdir.path, 2, seed=1, n_reads=500)
    file = workdir.path / "reads/SIM-R02.fastq.gz"
    file.write_bytes(file.read_bytes()[:-500])
    config = {"cohorts": {"mine": {"samples": "reads_samples.tsv", "columns": {"fq1": "fastq"}}}}
    output = workdir.run("kmers", config=config, fails=True)
    assert re.search(r"^ERROR: .*SIM-R02\.fastq\.gz", output, re.MULTILINE)
    assert "Traceback" not in output
