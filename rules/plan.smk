rule plan:
    """Choose the training samples, and fix every split before anything is fitted."""
    input:
        cohorts=lambda w: cohort_data(STAGES.plan_cohorts(w.analysis)),
        files=lambda w: declarable(STAGES.plan_files(w.analysis)),
    output:
        training=directory(ANALYSIS / "work/training"),
        summary=ANALYSIS / "work/training_summary.tsv",
        notes=ANALYSIS / "work/training_notes.tsv",
        folds=ANALYSIS / "folds.tsv",
    log:
        LOGS / "plan/{analysis}.log",
    priority: CHECK_PRIORITY
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(4000),
        runtime=per_attempt(10),
    params:
        settings=lambda w: STAGES.plan(w.analysis),
    script:
        "../scripts/plan.py"


rule check_tests:
    """Check that the test cohorts can be scored, and leave out patients who are in training."""
    input:
        training=rules.plan.output.training,
        cohorts=lambda w: cohort_data(ANALYSES[w.analysis]["train"] + ANALYSES[w.analysis]["test"]),
    output:
        cohorts=directory(ANALYSIS / "work/tests"),
        summary=ANALYSIS / "work/tests_summary.tsv",
        notes=ANALYSIS / "work/tests_notes.tsv",
    log:
        LOGS / "check_tests/{analysis}.log",
    priority: CHECK_PRIORITY
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(4000),
        runtime=per_attempt(10),
    params:
        settings=lambda w: STAGES.check_tests(w.analysis),
    script:
        "../scripts/check_tests.py"
