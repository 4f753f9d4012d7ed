rule write_report:
    """One self-contained page for the whole run."""
    input:
        expand([rules.join_cohort.output.summary, rules.join_cohort.output.notes], cohort=COHORTS),
        expand(rules.summarise.output, analysis=ANALYSES),
        expand(rules.select_kmers.output.contigs, analysis=KMER_ANALYSES),
    output:
        page=RESULTS / "report.html",
    log:
        LOGS / "report.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(2000),
        runtime=per_attempt(10),
    params:
        settings=STAGES.report(),
    script:
        "../scripts/report.py"
