# Cytogenetic risk in TCGA-LAML, on fixed folds. It expects the files in tcga_laml/.
cohorts:
  tcga:
    samples: tcga_laml/data_clinical_patient.txt.gz
    columns: {sample: PATIENT_ID, label: RISK_CYTO, fab: FAB, age: AGE, time: OS_MONTHS, event: OS_STATUS}
    time_unit: months
    recode: {label: {Good: Favorable, Poor: Adverse}}
    layers:
      rna:
        path: tcga_laml/rnaseq_htseq_counts.tsv.gz
        kind: counts
        gene_map: tcga_laml/gencode.v22.annotation.gene.probeMap.gz
      methylation: {path: tcga_laml/methylation_hm450_random1200.tsv.gz, kind: beta}
      cnv: {path: tcga_laml/data_cna_hg19.seg.gz, kind: segments}

analyses:
  risk:
    train: tcga
    classes: {other: [Favorable, Intermediate], adverse: [Adverse]}
    methods: [ccars+svm, cca+svm, rfe+svm, pca+svm, lasso+svm]
    cv: {folds: tcga_laml/folds.tsv}
  three_classes:
    train: tcga
    methods: [ccars+svm]
    cv: {folds: tcga_laml/folds.tsv}
