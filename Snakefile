# leukoflow: from omics tables or reads to a validated leukemia classifier and its report.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/kmer_inputs.smk"
include: "rules/simulate.smk"
include: "rules/prepare.smk"
include: "rules/plan.smk"
include: "rules/kmers.smk"
include: "rules/classify.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.write_report.output,
        saved_models(),


rule prepare:
    input:
        cohort_data(COHORTS),


rule check:
    input:
        rules.prepare.input,
        expand(rules.plan.output.training, analysis=ANALYSES),
        expand(rules.check_tests.output.cohorts, analysis=TESTED_ANALYSES),


rule kmers:
    input:
        expand(rules.merge_kmers.output.merged, cohort=cohorts_to_merge()),
        expand(SELECTION, analysis=KMER_ANALYSES),


rule classify:
    input:
        expand(rules.summarise.output.metrics, analysis=ANALYSES),
        saved_models(),


rule report:
    input:
        rules.write_report.output,
