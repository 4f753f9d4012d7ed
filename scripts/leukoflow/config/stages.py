"""Each rule's own settings, as its one param. A job reruns just when that text changes.

It is JSON with sorted keys, because Snakemake compares params by position and maps by order.
"""

import json
from pathlib import Path
from typing import Any

from leukoflow.config.fingerprint import code_hash, file_marks
from leukoflow.config.loading import LAYER_FILES, is_simulated
from leukoflow.config.locations import PACKAGE, WORKFLOW

SIMULATED_FILES = [
    *(
        f"{cohort}_{part}.tsv"
        for cohort in ("train", "test")
        for part in ("samples", "rna", "methylation", "cnv")
    ),
    "truth.tsv",
    "reads_samples.tsv",
    "reads_truth.tsv",
]
_ENGINES = {"builtin": "leukoflow.kmers.count", "kmtricks": "leukoflow.kmers.kmtricks"}


class Stages:
    """One method per script. Each gives what that script reads from the config, and no more."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.cohorts: dict[str, Any] = config["cohorts"]
        self.analyses: dict[str, Any] = config["analyses"]

    def simulate(self) -> str:
        return _param("simulate", self.config["simulate"] | {"seed": self.config["seed"]})

    def parse_layer(self, cohort: str, layer: str) -> str:
        settings = self.cohorts[cohort]["layers"][layer]
        own = {key: settings[key] for key in settings if key != "batch"}
        return _param("parse_layer", own | self._marks(self.layer_files(cohort, layer)))

    def layer_files(self, cohort: str, layer: str) -> list[str]:
        settings = self.cohorts[cohort]["layers"][layer]
        return [settings[key] for key in LAYER_FILES if settings.get(key)]

    def join_cohort(self, cohort: str) -> str:
        settings = self.cohorts[cohort]
        unused = ("study", "simulated")
        own = {key: settings[key] for key in settings if key not in unused}
        return _param("join_cohort", own | self._marks([settings["samples"]]))

    def plan(self, name: str) -> str:
        keys = ("train", "layers", "label", "classes", "features", "cv")
        return _param(
            "plan",
            self._own(name, keys)
            | {"seed": self.config["seed"]}
            | self._marks(self.plan_files(name))
            | self._origins(self.plan_cohorts(name)),
        )

    def plan_cohorts(self, name: str) -> list[str]:
        """Test cohorts shape the training set only where features must be shared with them."""
        analysis = self.analyses[name]
        return analysis["train"] + (analysis["test"] if analysis["features"] == "shared" else [])

    def plan_files(self, name: str) -> list[str]:
        analysis = self.analyses[name]
        return [
            f
            for f in (analysis["cv"]["folds"], analysis["features"])
            if f not in (None, "all", "shared")
        ]

    def parse_kmer_matrix(self, cohort: str, layer: str) -> str:
        settings = self.cohorts[cohort]["layers"][layer]
        own = {key: settings[key] for key in ("path", "sample_names")}
        return _param("parse_kmer_matrix", own | self._marks(self.layer_files(cohort, layer)))

    def count_kmers(self, reads: list[str]) -> str:
        settings = {key: self.config["kmers"][key] for key in ("k", "min_abundance")}
        settings |= {"reads": reads} | self._marks(reads)
        module = _ENGINES[self.config["kmers"]["engine"]]
        return _param("count_kmers", settings | {"engine": f"{module}:count_sample"}, [module])

    def merge_kmers(self) -> str:
        return _param("merge_kmers", self._kmer_filters())

    def select_kmers(self, name: str) -> str:
        return _param("select_kmers", self.analyses[name]["kmer_selection"] | self._kmer_filters())

    def look_up_kmers(self, reads: list[str]) -> str:
        return _param("look_up_kmers", {"reads": reads} | self._marks(reads))

    def code_only(self, script: str) -> str:
        """For a script that has no settings."""
        return _param(script, {})

    def uses_kmers(self, name: str, method: str) -> bool:
        return self.analyses[name]["kmer_layer"] in self._method(name, method)["layers"]

    def check_tests(self, name: str) -> str:
        settings = self._own(name, ("train", "test", "label"))
        return _param("check_tests", settings | self._origins(settings["train"] + settings["test"]))

    def cross_validate(self, name: str, method: str) -> str:
        return self._for_method("cross_validate", name, method, {})

    def fit_final(self, name: str, method: str) -> str:
        simulated = self._any_simulated(self.analyses[name]["train"])
        return self._for_method("fit_final", name, method, {"simulated": simulated})

    def score_tests(self, name: str, method: str) -> str:
        return self._for_method("score_tests", name, method, self._own(name, ("test",)))

    def summarise(self, name: str) -> str:
        settings = self._own(name, ("train", "test", "methods", "cv", "preprocess", "bootstrap"))
        simulated = self._any_simulated(settings["train"] + settings["test"])
        if self.analyses[name]["kmer_layer"]:
            settings["kmers"] = self._kmer_filters() | self.analyses[name]["kmer_selection"]
        return _param("summarise", settings | {"seed": self.config["seed"], "simulated": simulated})

    def report(self) -> str:
        settings = self.config["report"] | {
            "results": self.config["results"],
            "cohorts": list(self.cohorts),
            "simulated": [name for name in self.cohorts if self._any_simulated([name])],
            "analyses": list(self.analyses),
        }
        assets = [
            file
            for file in (PACKAGE / "report").rglob("*")
            if file.suffix in (".j2", ".css", ".js")
        ]
        return _param("report", settings, assets=assets)

    def _kmer_filters(self) -> dict[str, Any]:
        return {key: self.config["kmers"][key] for key in ("k", "min_abundance", "min_recurrence")}

    def _marks(self, paths: list[str]) -> dict[str, Any]:
        """Of the user's files. Snakemake keeps track of those that it simulates."""
        return {"files": file_marks(path for path in paths if not is_simulated(path, self.config))}

    def _own(self, name: str, keys: tuple[str, ...]) -> dict[str, Any]:
        return {"name": name} | {key: self.analyses[name][key] for key in keys}

    def _origins(self, cohorts: list[str]) -> dict[str, Any]:
        keys = ("samples", "study")
        return {
            "origins": [[name, {key: self.cohorts[name][key] for key in keys}] for name in cohorts]
        }

    def _any_simulated(self, cohorts: list[str]) -> bool:
        return any(self.cohorts[name]["simulated"] for name in cohorts)

    def _method(self, name: str, method: str) -> dict[str, Any]:
        return next(entry for entry in self.analyses[name]["methods"] if entry["name"] == method)

    def _for_method(self, script: str, name: str, method: str, more: dict[str, Any]) -> str:
        analysis, spec = self.analyses[name], self._method(name, method)
        modules = [step["estimator"].partition(":")[0] for step in spec["steps"]]
        return _param(
            script, {"method": spec, "preprocess": analysis["preprocess"]} | more, modules
        )


def _param(
    script: str,
    settings: dict[str, Any],
    modules: list[str] | None = None,
    assets: list[Path] | None = None,
) -> str:
    code = code_hash(WORKFLOW / "scripts" / f"{script}.py", modules or [], assets or [])
    return json.dumps(settings | {"code": code}, sort_keys=True, default=str)
