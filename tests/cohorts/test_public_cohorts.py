"""Public cohorts load from their files as they were published."""

import numpy as np
import pytest


@pytest.fixture
def tcga(shared_data):
    return shared_data / "tcga_laml"


def value(cohort, name, sample, feature):
    layer = cohort.layers[name]
    return layer.values[cohort.table["sample"] == sample, layer.features == feature].item()


def test_tcga_has_138_labelled_patients_with_three_layers(build, tcga):
    gene_map = str(tcga / "gencode.v22.annotation.gene.probeMap.gz")
    layers = {
        "rna": {
            "path": tcga / "rnaseq_htseq_counts.tsv.gz",
            "kind": "counts",
            "gene_map": gene_map,
        },
        "methylation": {"path": tcga / "methylation_hm450_random1200.tsv.gz", "kind": "beta"},
        "cnv": {"path": tcga / "data_cna_hg19.seg.gz", "kind": "segments"},
    }
    columns = {
        "sample": "PATIENT_ID",
        "label": "RISK_CYTO",
        "time": "OS_MONTHS",
        "event": "OS_STATUS",
    }
    cohort = build(tcga / "data_clinical_patient.txt.gz", layers, columns=columns)

    complete = np.all([layer.present for layer in cohort.layers.values()], axis=0)
    labels = cohort.table["label"][complete & (cohort.table["label"] != "")]
    assert labels.value_counts().to_dict() == {"Intermediate": 75, "Poor": 33, "Good": 30}
    rna = cohort.layers["rna"]
    assert (rna.present.sum(), len(rna.features), rna.genes[0]) == (151, 60483, "TSPAN6")
    assert value(cohort, "rna", "TCGA-AB-2806", "ENSG00000000419.11") == 1026
    assert value(cohort, "cnv", "TCGA-AB-2803", "chr1:10-11Mb") == pytest.approx(0.0039)
    assert len(cohort.layers["methylation"].features) == 1200
    patient = cohort.table.set_index("sample").loc["TCGA-AB-2803"]
    assert list(patient[["age", "time", "event"]]) == pytest.approx([61, 782.2, 1], abs=0.1)


def test_normals_among_segments_are_not_taken_for_tumours(build, tcga, lost):
    layers = {"cnv": {"path": tcga / "laml_tcga_data_cna_hg19.seg.gz", "kind": "segments"}}
    cohort = build(tcga / "data_clinical_patient.txt.gz", layers, columns={"sample": "PATIENT_ID"})
    assert len(cohort.table) == 191
    assert lost()["cnv file: tumours"] > 150
    assert value(cohort, "cnv", "TCGA-AB-2803", "chr1:10-11Mb") == pytest.approx(0.0039)


@pytest.mark.parametrize(
    ("file", "columns"),
    [
        ("LAML_clinicalMatrix.gz", {"sample": "sampleID", "time": "OS.time", "event": "OS"}),
        ("TCGA-LAML.survival.tsv.gz", {"time": "OS.time", "event": "OS"}),
        (
            "nationwidechildrens.org_clinical_patient_laml.txt.gz",
            {"sample": "bcr_patient_barcode", "time": "death_days_to", "event": "vital_status"},
        ),
    ],
)
def test_xena_and_biotab_tables_join_hm27(build, tcga, file, columns, said):
    layers = {"hm27": {"path": tcga / "data_methylation_hm27.txt.gz", "kind": "beta"}}
    cohort = build(tcga / file, layers, columns=columns)

    table, layer = cohort.table, cohort.layers["hm27"]
    assert table["patient"].is_unique
    assert len(table) >= 169
    assert not table["sample"].str.contains(r"-1\d[A-Z]?$").any()
    row = table.index[table["patient"] == "TCGA-AB-2803"].item()
    assert list(table.loc[row, ["time", "event"]]) == [792, 1]
    assert (layer.features[0], layer.genes[0]) == ("NOXO1", "NOXO1")
    assert layer.values[row, 0] == pytest.approx(0.144053763)
    assert not said("warning")


def test_beat_aml_with_expression_and_contig_counts(build, shared_data):
    folder = shared_data / "beat_aml"
    depth = str(folder / "kmer_totals_per_sample.csv.gz")
    cohort = build(
        folder / "beataml_wv1to4_clinical.xlsx",
        {
            "rna": {"path": folder / "expression_26genes.csv.gz", "kind": "expression"},
            "contigs": {
                "path": folder / "kmer_contig_counts.tsv.gz",
                "kind": "counts",
                "depth": depth,
            },
        },
        columns={
            "sample": "dbgap_rnaseq_sample",
            "patient": "dbgap_subject_id",
            "label": "ELN2017",
            "age": "ageAtDiagnosis",
            "time": "overallSurvival",
            "event": "vitalStatus",
        },
        id_pattern=r"^(BA\d+)",
        where={"diseaseStageAtSpecimenCollection": ["Initial Diagnosis"]},
        one_per_patient=True,
    )
    table, contigs = cohort.table, cohort.layers["contigs"]
    assert table["patient"].is_unique
    assert table["patient"].str.fullmatch(r"\d{4}").all()
    assert 400 < len(table) < 500
    # The clinical table has columns named NPM1 and TP53 too, which must not remove the genes.
    assert len(cohort.layers["rna"].features) == 26
    assert len(contigs.features) == 351
    assert contigs.depth[table["sample"] == "BA2000"] == 7257825540


@pytest.mark.parametrize(
    ("part", "n", "sample", "first"), [("train", 38, "1", -214), ("independent", 34, "39", -342)]
)
def test_golub(build, shared_data, part, n, sample, first):
    folder = shared_data / "subtypes"
    layers = {"x": {"path": folder / f"golub_data_set_ALL_AML_{part}.csv.gz", "kind": "expression"}}
    columns = {"sample": "patient", "label": "cancer"}
    cohort = build(folder / "golub_actual.csv.gz", layers, columns=columns)
    assert cohort.layers["x"].values.shape == (n, 7129)
    assert value(cohort, "x", sample, "AFFX-BioB-5_at") == first
    assert set(cohort.table["label"]) == {"ALL", "AML"}


def test_yeoh_is_both_sample_table_and_layer(build, shared_data):
    path = shared_data / "subtypes" / "yeoh_233x2435.tsv.gz"
    layers = {"x": {"path": path, "kind": "expression"}}
    cohort = build(path, layers, columns={"sample": "samples", "label": "type"})
    assert cohort.layers["x"].values.shape == (233, 2435)
    assert cohort.table["label"].nunique() == 5
    assert value(cohort, "x", "E2A.PBX1.C2", "AFFX-MurIL4_at") == 724


@pytest.mark.parametrize(
    ("pattern", "kind", "feature", "n", "expected"),
    [
        ("*.htseq.counts.gz", "counts", "ENSG00000000003.13", 60483, 13),
        ("*level3betas.txt.gz", "beta", "cg22501393", 27578, 0.0196417),
        ("gdc_gene_level*", "copy_number", "ENSG00000223972.5", 60623, np.nan),
    ],
)
def test_gdc_files_of_one_sample(unlabelled, shared_data, pattern, kind, feature, n, expected):
    (path,) = (shared_data / "formats").glob(pattern)
    data = unlabelled(x=(path, kind, [feature]))
    layer = data.layers["x"]
    assert path.name.startswith(data.samples.item())
    assert (layer.values.shape, layer.features[0]) == ((1, n), feature)
    assert layer.values[0, 0] == pytest.approx(expected, nan_ok=True)
