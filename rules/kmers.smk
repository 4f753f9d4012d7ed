rule parse_kmer_matrix:
    """Parse a ready-made k-mer matrix into compressed blocks."""
    input:
        lambda w: declarable(STAGES.layer_files(w.cohort, w.layer)),
    output:
        parsed=directory(COHORT / "kmers/parsed/{layer}"),
    log:
        LOGS / "parse_kmer_matrix/{cohort}/{layer}.log",
    priority: CHECK_PRIORITY
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(2000),
        runtime=per_attempt(600),
    params:
        settings=lambda w: STAGES.parse_kmer_matrix(w.cohort, w.layer),
    script:
        "../scripts/parse_kmer_matrix.py"


checkpoint list_reads:
    """Name each sample's files. The jobs per sample do not take the list as input, so an edit to the
    sample table recounts nothing.
    """
    input:
        data=rules.join_cohort.output.data,
    output:
        reads=READS,
    log:
        LOGS / "list_reads/{cohort}.log",
    priority: CHECK_PRIORITY
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(5),
    params:
        settings=STAGES.code_only("list_reads"),
    script:
        "../scripts/list_reads.py"


rule count_kmers:
    """Count one sample's k-mers."""
    input:
        reads=lambda w: declarable(read_files(w)),
    output:
        counts=COUNTS,
    log:
        LOGS / "count_kmers/{cohort}/{sample}.log",
    conda:
        COUNTING_ENV
    threads: SETTINGS["kmers"]["threads"]
    resources:
        mem_mb=per_attempt(SETTINGS["kmers"]["mem_mb"]),
        runtime=per_attempt(120),
        scratch=SETTINGS["kmers"]["scratch"] or "",
    params:
        settings=lambda w: STAGES.count_kmers(read_files(w)),
    script:
        "../scripts/count_kmers.py"


rule merge_kmers:
    """Merge a cohort's counts, a partition at a time."""
    input:
        reads=READS,
        counts=lambda w: for_each_sample(COUNTS, w.cohort),
    output:
        merged=COHORT / "kmers/merged.counts",
        samples=COHORT / "kmers/samples.tsv",
    log:
        LOGS / "merge_kmers/{cohort}.log",
    conda:
        ENV
    threads: SETTINGS["threads"]
    resources:
        mem_mb=per_attempt(4000),
        runtime=per_attempt(240),
    params:
        settings=STAGES.merge_kmers(),
    script:
        "../scripts/merge_kmers.py"


rule write_kmer_matrix:
    """Write the merged counts as text. No target asks for this; name the file to get it."""
    input:
        merged=rules.merge_kmers.output.merged,
        samples=rules.merge_kmers.output.samples,
    output:
        matrix=COHORT / "kmers/matrix.tsv.gz",
    log:
        LOGS / "write_kmer_matrix/{cohort}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(2000),
        runtime=per_attempt(600),
    params:
        settings=STAGES.code_only("write_kmer_matrix"),
    script:
        "../scripts/write_kmer_matrix.py"


rule select_kmers:
    """Give every training set of the plan its own k-mers, in one pass over the counts."""
    input:
        training=rules.plan.output.training,
        counts=training_counts,
    output:
        selection=directory(SELECTION),
        kmers=ANALYSIS / "kmers.tsv",
        contigs=ANALYSIS / "contigs.tsv",
        summary=ANALYSIS / "work/kmers_summary.tsv",
        notes=ANALYSIS / "work/kmers_notes.tsv",
    log:
        LOGS / "select_kmers/{analysis}.log",
    conda:
        ENV
    threads: SETTINGS["threads"]
    resources:
        mem_mb=per_attempt(8000),
        runtime=per_attempt(600),
    params:
        settings=lambda w: STAGES.select_kmers(w.analysis),
    script:
        "../scripts/select_kmers.py"


rule look_up_kmers:
    """Count only the final k-mers in one test sample's reads."""
    input:
        selection=SELECTION,
        reads=lambda w: declarable(read_files(w)),
    output:
        counts=LOOKUP,
    log:
        LOGS / "look_up_kmers/{analysis}/{cohort}/{sample}.log",
    conda:
        ENV
    threads: SETTINGS["kmers"]["threads"]
    resources:
        mem_mb=per_attempt(1000),
        runtime=per_attempt(60),
    params:
        settings=lambda w: STAGES.look_up_kmers(read_files(w)),
    script:
        "../scripts/look_up_kmers.py"


rule gather_test_kmers:
    """Fill in a test cohort's layer of k-mers."""
    input:
        cohorts=rules.check_tests.output.cohorts,
        selection=SELECTION,
        counts=lambda w: cohort_counts(w.cohort, LOOKUP, analysis=w.analysis),
    output:
        cohort=directory(TEST_KMERS),
    log:
        LOGS / "gather_test_kmers/{analysis}/{cohort}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=per_attempt(2000),
        runtime=per_attempt(240),
    params:
        settings=STAGES.code_only("gather_test_kmers"),
    script:
        "../scripts/gather_test_kmers.py"
