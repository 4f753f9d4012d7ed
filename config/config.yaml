# The demo. All of its data is SIMULATED, and its results say nothing about leukemia.
# It runs when no --configfile is given; your own config inherits nothing from it.

threads: 1  # its jobs are small, so running them side by side is quicker than splitting each

simulate:
  directory: results/simulated  # truth.tsv and reads_truth.tsv there list what is planted

cohorts:
  simulated:
    samples: results/simulated/train_samples.tsv
    columns: &columns
      {sample: sample, label: risk, age: age, batch: batch, time: os_months, event: os_status}
    time_unit: months
    study: demo  # both cohorts were run in the same two batches
    layers:
      rna: {path: results/simulated/train_rna.tsv, kind: counts}
      methylation: {path: results/simulated/train_methylation.tsv, kind: beta}
      cnv: {path: results/simulated/train_cnv.tsv, kind: segments}
  simulated_test:
    samples: results/simulated/test_samples.tsv
    columns: *columns
    time_unit: months
    study: demo
    layers:
      rna: {path: results/simulated/test_rna.tsv, kind: counts}
      methylation: {path: results/simulated/test_methylation.tsv, kind: beta}
      cnv: {path: results/simulated/test_cnv.tsv, kind: segments}
  simulated_reads:
    samples: results/simulated/reads_samples.tsv
    columns: {sample: sample, label: risk, fq1: fastq}

analyses:
  risk:
    train: simulated
    test: [simulated_test]
    classes: {other: [Favorable, Intermediate], adverse: [Adverse]}
    methods:
      - {selector: ccars, grid: {shrinkage: [0.5], top_loadings: [1500], rfe_step: [0.3]}}
      - {selector: cca, grid: {shrinkage: [0.5]}}
      - {selector: rfe, grid: {rfe_step: [0.3]}}
      - pca+svm
      - lasso+svm
  risk_from_reads:
    train: simulated_reads
    classes: {favorable: [Favorable], adverse: [Adverse]}
    kmer_selection: {max_kmers: 1000}
    methods: [svm]
    cv: {outer: 3, inner: 2}

report:
  title: leukoflow demo (simulated data)
