"""Bad input stops `check` with the file, the place and the remedy, and no traceback."""

import subprocess
import sys

import pandas as pd
import pytest


def edit(workdir, name, change):
    table = pd.read_csv(workdir.path / name, sep="\t", dtype=str)
    change(table).to_csv(workdir.path / name, sep="\t", index=False)


def text_in_a_cell(table):
    table.loc[3, "SIM-0007"] = "high"
    return table


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("train_samples.tsv", lambda t: t.iloc[[*range(50), 4]], ["SIM-0005", "52"]),
        (
            "train_samples.tsv",
            lambda t: t.assign(sample="P" + t["sample"]),
            ["PSIM-0001", "id_pattern"],
        ),
        ("train_rna.tsv", text_in_a_cell, ["line 5", "SIM-0007", "'high'"]),
        (
            "train_samples.tsv",
            lambda t: t.assign(risk=["Rare", *t["risk"][1:]]),
            ["'Rare' has 1 patient", "fewer folds"],
        ),
    ],
)
def test_bad_files(make_workdir, make_config, name, change, expected):
    workdir, config = make_workdir(), make_config()
    del config["cohorts"]["new"], config["cohorts"]["mine"]["layers"]["methylation"]
    edit(workdir, name, change)
    output = workdir.run("check", config=config, fails=True)
    message = next(line for line in output.splitlines() if line.startswith("ERROR"))
    assert all(part in message for part in [name, *expected]), message
    assert "Traceback" not in output


def test_an_unknown_key(make_workdir, make_config):
    output = make_workdir().run("check", config=make_config() | {"sead": 2}, fails=True)
    assert "my.yaml" in output
    assert "unknown key 'sead'. Did you mean 'seed'?" in output
    assert "Traceback" not in output


def test_init_gives_a_config_that_runs_once_it_is_filled_in(make_workdir):
    directory = make_workdir().path

    def leukoflow(*arguments):
        command = [sys.executable, "-c", "from leukoflow.cli import main; main()", *arguments]
        return subprocess.run(command, cwd=directory, capture_output=True, text=True)

    assert leukoflow("init", ".").returncode == 0
    assert "config.yaml exists" in leukoflow("init", ".").stderr
    table = pd.read_csv(directory / "train_samples.tsv", sep="\t")
    rows = table[["sample", "sample", "risk", "batch"]]
    rows.to_csv(directory / "samples.tsv", sep="\t", index=False, header=False, mode="a")
    counts = pd.read_csv(directory / "train_rna.tsv", sep="\t")
    counts.to_csv(directory / "counts.tsv.gz", sep="\t", index=False)
    done = leukoflow("run", "check", "--configfile", "config.yaml", "--cores", "1")
    assert done.returncode == 0, done.stderr
    assert len(pd.read_csv(directory / "results/analyses/risk/folds.tsv", sep="\t")) == 50
