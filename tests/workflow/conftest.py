import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from leukoflow.config.locations import WORKFLOW
from leukoflow.simulate.study import write_study
from leukoflow.tsv import read_tsv


@dataclass
class Workdir:
    """Runs the workflow as a user does."""

    path: Path

    def run(self, *arguments, config=None, cores=2, fails=False):
        command = [
            sys.executable,
            "-m",
            "snakemake",
            *arguments,
            "-d",
            self.path,
            "--cores",
            str(cores),
        ]
        if config is not None:
            (self.path / "my.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
            command += ["--configfile", self.path / "my.yaml"]
        done = subprocess.run(command, cwd=WORKFLOW, capture_output=True, text=True)
        output = done.stdout + done.stderr
        assert bool(done.returncode) == fails, output
        return output

    def pending(self, config):
        """How many jobs of each rule would run."""
        rules = re.findall(r"^(?:local)?rule (\w+):", self.run("-n", config=config), re.MULTILINE)
        return Counter(rule for rule in rules if rule != "all")

    def table(self, name, analysis="risk"):
        return read_tsv(self.path / "results" / "analyses" / analysis / f"{name}.tsv")

    def metric(self, name, analysis="risk"):
        table = self.table("metrics", analysis)
        return table[table["metric"] == name].set_index(["method", "evaluation"])


@pytest.fixture(scope="session")
def make_workdir(tmp_path_factory):
    def make(with_study=True):
        path = tmp_path_factory.mktemp("work dir")
        if with_study:
            write_study(path, 50, seed=2)
        return Workdir(path)

    return make


@pytest.fixture(scope="session")
def make_config():
    """A small config for the simulated files of `make_workdir`."""

    def cohort(name):
        kinds = {"rna": "counts", "methylation": "beta"}
        layers = {
            layer: {"path": f"{name}_{layer}.tsv", "kind": kind} for layer, kind in kinds.items()
        }
        return {"samples": f"{name}_samples.tsv", "columns": {"label": "risk"}, "layers": layers}

    def make():
        grid = {
            "shrinkage": [0.5],
            "n_components": [2, 5],
            "top_loadings": [300],
            "n_features": [20, 50],
        }
        analysis = {
            "train": "mine",
            "methods": [{"selector": "ccars", "grid": grid}, {"selector": "lasso", "grid": {}}],
            "cv": {"outer": 3, "inner": 2},
        }
        return {
            "cohorts": {"mine": cohort("train"), "new": cohort("test")},
            "analyses": {"risk": analysis},
        }

    return make
