# Load the config, and name the files that rules share.

import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

# Last on the path, as it is for scripts, so that jobs run the code that is hashed here.
sys.path.append(str(Path(workflow.basedir, "scripts")))

from leukoflow.config.loading import check_demo_spares_results, load_config
from leukoflow.config.schema import NAME
from leukoflow.config.stages import SIMULATED_FILES, Stages
from leukoflow.errors import InputError

CONFIG_FILES = [str(path) for path in workflow.overwrite_configfiles]
IS_DEMO = not CONFIG_FILES and "cohorts" not in config

# Snakemake merges configs, so the demo's is read only when the user gives none.
if IS_DEMO:

    configfile: workflow.source_path("../config/config.yaml")


try:
    SETTINGS = load_config(config, " and ".join(CONFIG_FILES) or "the config")
    if IS_DEMO:
        check_demo_spares_results(SETTINGS)
except InputError as error:
    raise WorkflowError(str(error)) from None

STAGES = Stages(SETTINGS)
RESULTS = Path(SETTINGS["results"])
COHORTS = SETTINGS["cohorts"]
ANALYSES = SETTINGS["analyses"]
TESTED_ANALYSES = [name for name in ANALYSES if ANALYSES[name]["test"]]
GROUPS = ["all"]

COHORT = RESULTS / "cohorts/{cohort}"
ANALYSIS = RESULTS / "analyses/{analysis}"
METHOD_WORK = ANALYSIS / "work/{group}/{method}"
MODEL = ANALYSIS / "models/{group}/{method}"
LOGS = RESULTS / "logs"
ENV = str(Path(workflow.basedir, "envs/python.yaml"))

# Checks go first, so that bad input stops a run before anything is fitted.
CHECK_PRIORITY = 10


wildcard_constraints:
    cohort=NAME,
    layer=NAME,
    analysis=NAME,
    group=NAME,
    method=NAME,
    sample=NAME,
    repeat=r"\d+",


def per_attempt(amount):
    """A resource that grows with each retry."""
    return lambda wildcards, attempt: amount * attempt


def declarable(paths):
    """Snakemake takes braces for wildcards. A job's param keeps track of such a file instead."""
    return [path for path in paths if "{" not in path]


def cohort_data(names):
    return expand(COHORT / "data", cohort=names)


def for_each_method(pattern, analysis, **more):
    methods = [method["name"] for method in ANALYSES[analysis]["methods"]]
    return expand(pattern, analysis=analysis, group=GROUPS, method=methods, **more)


def saved_models():
    return [path for analysis in ANALYSES for path in for_each_method(MODEL, analysis)]


def validation_jobs(wildcards):
    analysis = ANALYSES[wildcards.analysis]
    jobs = [f"repeat{number + 1}" for number in range(analysis["cv"]["repeats"])]
    jobs += ["tests"] if analysis["test"] else []
    return for_each_method(METHOD_WORK / "{job}", wildcards.analysis, job=jobs)


def check_records(name):
    """An input function for the records of this name that an analysis' checks leave."""

    def paths(wildcards):
        stages = ["training", "tests"] if wildcards.analysis in TESTED_ANALYSES else ["training"]
        stages += ["kmers"] if ANALYSES[wildcards.analysis]["kmer_layer"] else []
        return expand(ANALYSIS / "work/{stage}_{name}.tsv", stage=stages, name=name, **wildcards)

    return paths
