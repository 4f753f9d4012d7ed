import pytest
from numpy.testing import assert_array_equal

from leukoflow.errors import InputError

KNOWN = ["ENSG01.5", "ENSG02.5", "TP53", "FLT3"]


@pytest.mark.parametrize(
    "text",
    [
        "gene,B,A\nENSG01,3,1\nENSG02.9,4,2\n",
        "symbol,Entrez_Gene_Id,Length,note,A,B,Total\nTP53,7157,9,x,1,3,4\nFLT3,2322,9,y,2,4,6\n",
        "age,sample,label,TP53,FLT3\n61,B,x,3,4\n45,A,y,1,2\n",
        ",TP53,FLT3\nA,1,2\nB,3,4\nTotal,4,6\n",
    ],
)
def test_the_models_features_give_the_orientation(unlabelled, write, text):
    data = unlabelled(rna=(write("new.csv", text), "counts", KNOWN))
    assert list(data.samples) == list(data.patients) == ["A", "B"]
    assert_array_equal(data.layers["rna"].values, [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("text", "sample"),
    [
        ("ENSG01.5\t1\nENSG02.5\t2\n__no_feature\t9\n", "P7"),
        ("gene\t007\nTP53\t1\nFLT3\t2\n", "007"),
        ("gene\tpatient\nTP53\t1\nFLT3\t2\n", "patient"),
        ("gene\tcount\nTP53\t1\nFLT3\t2\n", "P7"),
        ("TP53\tFLT3\n1\t2\n", "P7"),
        (
            "# gene-model: v36\ngene_id\tgene_name\tunstranded\tstranded_first\ttpm_unstranded\n"
            "N_unmapped\t\t9\t9\t\nENSG01.5\tTP53\t1\t0\t0.5\nENSG02.5\tFLT3\t2\t0\t0.7\n",
            "P7",
        ),
    ],
)
def test_a_single_sample(unlabelled, write, text, sample):
    data = unlabelled(rna=(write("P7.htseq.counts.gz", text), "counts", KNOWN))
    assert list(data.samples) == [sample]
    assert_array_equal(data.layers["rna"].values, [[1, 2]])


def test_files_that_name_no_sample_are_of_one_patient(unlabelled, write, said):
    layers = {
        "rna": (write("a.txt", "TP53\t5\n"), "counts", KNOWN),
        "me": (write("b.txt", "cg1\tNA\ncg2\t0.5\n"), "beta", ["cg1", "cg2"]),
    }
    data = unlabelled(**layers)
    assert list(data.samples) == ["a"]
    assert list(data.layers["me"].features) == ["cg1", "cg2"]
    assert "taken to be of 'a'" in said()
    assert list(unlabelled(write("s.csv", "sample\nP\n"), **layers).samples) == ["P"]


def test_layers_join_by_barcode_without_normals(unlabelled, write):
    rna = write("rna.csv", "gene,TCGA-AB-0001-03A-01T,TCGA-AB-0002-11A\nTP53,1,2\n")
    me = write("me.csv", "probe,TCGA-AB-0001-03A-01D,TCGA-AB-0003-03A\ncg1,0.5,1\n")
    data = unlabelled(rna=(rna, "counts", KNOWN), me=(me, "beta", ["cg1"]))
    assert list(data.patients) == ["TCGA-AB-0001", "TCGA-AB-0003"]
    assert list(data.layers["rna"].present) == [True, False]
    assert list(data.layers["me"].values[:, 0]) == [0.5, 1]


def test_a_sheet_picks_samples_and_gives_their_facts(unlabelled, write):
    sheet = write("s.csv", "sample,patient,batch,age\nB,p,one,unread\nA,p,two,unread\n")
    data = unlabelled(sheet, rna=(write("new.csv", "gene,A,B,C\nTP53,1,2,3\n"), "counts", KNOWN))
    assert (list(data.samples), list(data.patients)) == (["A", "B"], ["p", "p"])
    assert list(data.layers["rna"].batch) == ["two", "one"]


def test_unknown_features_need_a_gene_map(unlabelled, write):
    layer = (write("new.csv", "probe,A,B\n201746_at,1,2\n"), "expression", KNOWN)
    with pytest.raises(InputError, match=r"none of the model's features.*gene_map"):
        unlabelled(rna=layer)
    data = unlabelled(gene_map=write("map.csv", "ID,symbol\n201746_at,TP53\n"), rna=layer)
    assert list(data.layers["rna"].genes) == ["TP53"]


def test_text_in_a_models_feature_is_refused(unlabelled, write):
    with pytest.raises(InputError, match="line 3, column 'A': 'high' is not a number"):
        unlabelled(rna=(write("new.csv", "gene,A\nTP53,1\nFLT3,high\n"), "counts", KNOWN))
