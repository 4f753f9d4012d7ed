rule cross_validate:
    """One repeat of a method's nested cross-validation; threads span its outer folds."""
    input:
        training=rules.plan.output.training,
        kmers=method_selection,
    output:
        tables=directory(METHOD_WORK / "repeat{repeat}"),
    log:
        LOGS / "cross_validate/{analysis}/{group}/{method}/repeat{repeat}.log",
    conda:
        ENV
    threads: SETTINGS["threads"]
    resources:
        mem_mb=per_attempt(8000),
        runtime=per_attempt(120),
    params:
        settings=lambda w: STAGES.cross_validate(w.analysis, w.method),
    script:
        "../scripts/cross_validate.py"


rule fit_final:
    """Run the validated procedure on all training samples, and save the model."""
    input:
        training=rules.plan.output.training,
        kmers=method_selection,
    output:
        model=directory(MODEL),
    log:
        LOGS / "fit_final/{analysis}/{group}/{method}.log",
    conda:
        ENV
    threads: SETTINGS["threads"]
    resources:
        mem_mb=per_attempt(8000),
        runtime=per_attempt(60),
    params:
        settings=lambda w: STAGES.fit_final(w.analysis, w.method),
    script:
        "../scripts/fit_final.py"


rule score_tests:
    """Load the saved model, and score the test cohorts with it."""
    input:
        model=rules.fit_final.output.model,
        cohorts=rules.check_tests.output.cohorts,
        with_kmers=method_test_kmers,
    output:
        tables=directory(METHOD_WORK / "tests"),
    log:
        LOGS / "score_tests/{analysis}/{group}/{method}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(2000),
        runtime=per_attempt(10),
    params:
        settings=lambda w: STAGES.score_tests(w.analysis, w.method),
    script:
        "../scripts/score_tests.py"


rule summarise:
    """Metrics, comparisons and feature tables, from all methods' predictions."""
    input:
        training=rules.plan.output.training,
        jobs=validation_jobs,
        summaries=check_records("summary"),
        notes=check_records("notes"),
    output:
        metrics=ANALYSIS / "metrics.tsv",
        predictions=ANALYSIS / "predictions.tsv",
        features=ANALYSIS / "features.tsv",
        fold_metrics=ANALYSIS / "fold_metrics.tsv",
        comparisons=ANALYSIS / "comparisons.tsv",
        layers=ANALYSIS / "layers.tsv",
        feature_counts=ANALYSIS / "feature_counts.tsv",
        tuning=ANALYSIS / "tuning.tsv",
        summary=ANALYSIS / "summary.tsv",
        notes=ANALYSIS / "notes.tsv",
        description=ANALYSIS / "analysis.json",
    log:
        LOGS / "summarise/{analysis}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(2000),
        runtime=per_attempt(10),
    params:
        settings=lambda w: STAGES.summarise(w.analysis),
    script:
        "../scripts/summarise.py"
