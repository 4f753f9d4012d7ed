# Check:  leukoflow run check --configfile config.yaml --cores 4
# Run:    leukoflow run --configfile config.yaml --cores 4
# Paths start from the directory that you run in. docs/config.md lists every key.

cohorts:
  mine:
    samples: samples.tsv  # one row per sample: TSV, CSV, xlsx or parquet
    # role: your column. Samples of one patient are never split between training and testing.
    # Remove `patient` if each patient has one sample, and `batch` if there is one batch.
    columns: {sample: sample, patient: patient, label: label, batch: batch}
    # For RNA-seq reads, add columns of file paths, as in `fq1: R1, fq2: R2`; `layers` may then go.
    # where: {stage: [Diagnosis]}      # keep only these rows
    # exclude: {FAB: [M3]}             # leave these out
    layers:  # kind: counts, expression, beta, segments, copy_number or values
      rna: {path: counts.tsv.gz, kind: counts}
      # methylation: {path: betas.tsv.gz, kind: beta}
      # cnv: {path: segments.seg, kind: segments}

analyses:
  risk:
    train: mine
    # test: [other_cohort]
    # Without `classes`, each label is a class. Of two classes the last is positive.
    # classes: {other: [Favorable, Intermediate], adverse: [Adverse]}
    methods: [ccars+svm, lasso+svm]  # the report leads with the first
    cv: {outer: 5, inner: 5, repeats: 1}
