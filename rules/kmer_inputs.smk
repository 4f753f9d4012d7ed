# The files of the k-mer rules. Some are known only once a sample table has been read.

import json
from functools import cache

READS = COHORT / "kmers/reads.json"
COUNTS = COHORT / "kmers/counts/{sample}.counts"
SELECTION = ANALYSIS / "work/kmers"
LOOKUP = ANALYSIS / "work/lookups/{cohort}/{sample}.npz"
TEST_KMERS = ANALYSIS / "work/test_kmers/{cohort}"

KMTRICKS_ENV = str(Path(workflow.basedir, "envs/kmtricks.yaml"))
COUNTING_ENV = KMTRICKS_ENV if SETTINGS["kmers"]["engine"] == "kmtricks" else ENV

KMER_ANALYSES = [name for name in ANALYSES if ANALYSES[name]["kmer_layer"]]


@cache
def parsed_json(text):
    return json.loads(text)


def listed_reads(cohort):
    return parsed_json(Path(str(READS).format(cohort=cohort)).read_text())


def read_files(wildcards):
    return listed_reads(wildcards.cohort)[wildcards.sample]["files"]


def for_each_sample(pattern, cohort, **more):
    checkpoints.list_reads.get(cohort=cohort)
    return expand(pattern, cohort=cohort, sample=listed_reads(cohort), **more)


def parsed_layers(cohort, kmers_only=False):
    paths = []
    for name, layer in sorted(COHORTS[cohort]["layers"].items()):
        is_kmers = layer["kind"] == "kmers"
        if layer["path"] and (is_kmers or not kmers_only):
            pattern = COHORT / ("kmers/parsed/{layer}" if is_kmers else "parsed/{layer}")
            paths += expand(pattern, cohort=cohort, layer=name)
    return paths


def cohort_counts(cohort, pattern, **more):
    """A cohort's parsed matrix, or else `pattern` for each of its samples."""
    return parsed_layers(cohort, kmers_only=True) or for_each_sample(pattern, cohort, **more)


def training_counts(wildcards):
    cohorts = ANALYSES[wildcards.analysis]["train"]
    return [path for cohort in cohorts for path in cohort_counts(cohort, COUNTS)]


def method_selection(wildcards):
    uses_kmers = STAGES.uses_kmers(wildcards.analysis, wildcards.method)
    return expand(SELECTION, analysis=wildcards.analysis) if uses_kmers else []


def method_test_kmers(wildcards):
    uses_kmers = STAGES.uses_kmers(wildcards.analysis, wildcards.method)
    tests = ANALYSES[wildcards.analysis]["test"] if uses_kmers else []
    return expand(TEST_KMERS, analysis=wildcards.analysis, cohort=tests)


def cohorts_to_merge():
    """Those with reads, except cohorts that are only tested on: they are never counted in full."""
    roles = {
        role: {name for analysis in ANALYSES.values() for name in analysis[role]}
        for role in ("train", "test")
    }
    only_tested = roles["test"] - roles["train"]
    return [name for name in COHORTS if COHORTS[name]["has_reads"] and name not in only_tested]
