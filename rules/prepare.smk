rule parse_layer:
    """Parse a layer's file into binary form, whatever the sample table says."""
    input:
        lambda w: declarable(STAGES.layer_files(w.cohort, w.layer)),
    output:
        parsed=directory(COHORT / "parsed/{layer}"),
    log:
        LOGS / "parse_layer/{cohort}/{layer}.log",
    priority: CHECK_PRIORITY
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(4000),
        runtime=per_attempt(20),
    params:
        settings=lambda w: STAGES.parse_layer(w.cohort, w.layer),
    script:
        "../scripts/parse_layer.py"


rule join_cohort:
    """Curate the sample table, and join the layers to it."""
    input:
        samples=lambda w: declarable([COHORTS[w.cohort]["samples"]]),
        parsed=lambda w: parsed_layers(w.cohort),
    output:
        data=directory(COHORT / "data"),
        summary=COHORT / "summary.tsv",
        notes=COHORT / "notes.tsv",
    log:
        LOGS / "join_cohort/{cohort}.log",
    priority: CHECK_PRIORITY
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(4000),
        runtime=per_attempt(10),
    params:
        settings=lambda w: STAGES.join_cohort(w.cohort),
    script:
        "../scripts/join_cohort.py"
