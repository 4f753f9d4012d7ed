import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from leukoflow.cohorts import grid
from leukoflow.cohorts.features import feature_key
from leukoflow.errors import InputError

VALUES = [[1.5, np.nan], [1200.25, -3]]
LAYOUTS = {
    "plain": "gene,A,B\ng1,1.5,1200.25\ng2,,-3\n",
    "other order": "B,A,gene\n1200.25,1.5,g1\n-3,NaN,g2\n",
    "samples in rows": "id,g1,g2\nB,1200.25,-3\nA,1.5,NA\n",
    "ids last": "g1,g2,name\n1.5,,A\n1200.25,-3,B\n",
    "decimal commas": "gene;A;B\ng1;1,5;1200,25\ng2;n/a;-3\n",
    "grouped": "gene;A;B\ng1;1,5;1.200,25\ng2;;-3\n",
    "mixed marks": "gene;A;B\ng1;1.5;1200,25\ng2;;-3,0\n",
    "typeset": 'gene,A,B\ng1, 1.5 ,"1,200.25"\ng2,\u2013,\u22123e0\n',
    "write.table": '"A" "B"\n"g1" 1.5 1200.25\n"g2" NA -3\n',
    "write.table, saved by a spreadsheet": "A,B,\ng1,1.5,1200.25\ng2,NA,-3\n",
    "write.csv": '"","gene","A","B"\n"1","g1",1.5,1200.25\n"2","g2",NA,-3\n',
    "gct": "#1.2\n2\t2\nName\tDescription\tA\tB\ng1\tx\t1.5\t1200.25\ng2\ty\t\t-3\n",
    "geo": '!Title\t"x"\n"ID_REF"\t"A"\t"B"\n"g1"\t1.5\t1200.25\n"g2"\tnull\t-3\n!table_end\n',
    "annotation": "Title,probe,Length,A,call,B,call\nx,g1,9,1.5,P,1200.25,P\nx,g2,7,,A,-3,P\n",
    "totals": "gene,A,B\nN_unmapped,5,5\ng1,1.5,1200.25\ng2,,-3\n__no_feature,9,9\nA footnote\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_layer(layer_of, layout):
    layer = layer_of(LAYOUTS[layout])
    assert list(layer.features) == ["g1", "g2"]
    assert_array_equal(layer.values, VALUES)


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
@pytest.mark.parametrize("turn", [False, True])
def test_binary_formats_keep_ids_as_text(build, write, tmp_path, suffix, turn):
    table = pd.DataFrame(VALUES, index=["007", "7"], columns=["01", "g2"])
    table, path = table.T if turn else table, tmp_path / f"matrix.{suffix}"
    table.to_excel(path) if suffix == "xlsx" else table.to_parquet(path)
    cohort = build(write("s.csv", "sample\n7\n007\n"), {"x": {"path": path, "kind": "values"}})
    assert list(cohort.table["sample"]) == ["007", "7"]
    assert list(cohort.layers["x"].features) == ["01", "g2"]
    assert_array_equal(cohort.layers["x"].values, VALUES)


def test_blocks_join_up(layer_of, monkeypatch):
    monkeypatch.setattr(grid, "_BLOCK_CHARACTERS", 30)
    rows = "gene,A,B,C\n" + "".join(f"g{i},{i},{-i},{'x' if i == 7 else 0}\n" for i in range(20))
    assert_array_equal(layer_of(rows).values, [range(20), range(0, -20, -1)])
    with pytest.raises(InputError, match="line 9, column 'C': 'x' is not a number"):
        layer_of(rows, "sample\nA\nB\nC\n")


@pytest.mark.parametrize(
    ("matrix", "kind", "message"),
    [
        ("gene,A,B\ng1,1,2\ng2,3,oops\n", "values", "line 3, column 'B': 'oops' is not a number"),
        ("id,g1,g2\nA,1,<0.1\nB,2,<0.1\n", "values", "line 2, column 'g2': '<0.1' is not a"),
        ("gene,A,B\ng1,1,2\ng2,3\n", "values", "line 3: the row has 2 cells"),
        ("gene,A,B,A\ng1,1,2,3\n", "values", "sample 'A' more than once.*columns 2, 4"),
        ("id,g1\nA,1\nB,2\nA,3\n", "values", "sample 'A' more than once.*lines 2, 4"),
        ("gene,A_1,B_1\ng1,1,2\n", "values", "like 'A', 'B'.*'A_1', 'B_1'.*id_pattern"),
        ("A,B\n1,2\n3,4\n", "values", "no column of feature ids"),
        ("gene,A,B\ng1,,\n", "values", "no values for any sample"),
        ("gene\ng1\n", "values", "only one column"),
        ("gene,A,B\ng1,1,-Inf\n", "expression", "line 2, column 'B': -inf is no measurement"),
        ("gene,A,B\ng1,1,1e99\n", "expression", "inf is no measurement"),
        ("gene,A,B\ng1,1,2\ng2,-4,0\n", "counts", "line 3, column 'A': -4 is negative"),
        ("gene,A,B\ng1,7.25,11.5\ng2,0,3.1\n", "counts", "does not hold counts"),
        ("id,cg1,cg2\nA,0,1\nB,0.5,1.2\n", "beta", "line 3, column 'cg2': 1.2 is no beta"),
    ],
)
def test_bad_matrices_name_the_place(layer_of, matrix, kind, message):
    with pytest.raises(InputError, match=f"matrix.txt.*{message}"):
        layer_of(matrix, kind=kind)


@pytest.mark.parametrize(
    ("cell", "decimal", "expected"),
    [("1,234", ".", 1234), ("1,234", ",", 1.234), ("1.234", ",", 1234)],
)
def test_ambiguous_numbers_need_the_decimal_mark(layer_of, cell, decimal, expected):
    matrix = f"gene\tA\tB\ng1\t{cell}\t{cell}\ng2\t812\t57\n"
    with pytest.raises(InputError, match=f"line 2, column 'A': in '{cell}'.*`decimal`"):
        layer_of(matrix)
    assert_allclose(layer_of(matrix, decimal=decimal).values[0], [expected, 812])


def test_ids_on_both_axes_need_samples_in(layer_of):
    matrix, samples = "id,1,2\n1,10,20\n2,30,40\n", "sample\n1\n2\n"
    with pytest.raises(InputError, match="samples_in"):
        layer_of(matrix, samples)
    assert_array_equal(layer_of(matrix, samples, samples_in="rows").values[0], [10, 20])
    assert_array_equal(layer_of(matrix, samples, samples_in="columns").values[0], [10, 30])


def test_counts_stay_raw_and_an_empty_sample_is_absent(layer_of, lost):
    layer = layer_of("gene,A,B\ng1,1500.5,0\ng2,7.25,0\n", kind="counts")
    assert_array_equal(layer.values, [[1500.5, 7.25]])
    assert lost()["x: samples with values"] == 1


def test_counts_that_sum_to_a_million_are_queried(layer_of, said):
    layer_of("gene,A,B\ng1,999990.5,0.5\ng2,9.5,999999.5\n", kind="counts")
    assert "TPM" in said("warning")


@pytest.mark.parametrize(("kind", "merged"), [("counts", [4, 2]), ("expression", [2, 2])])
def test_repeated_ids_are_merged(layer_of, said, kind, merged):
    layer = layer_of(
        "Hugo_Symbol,Entrez_Gene_Id,A,B\nZ,1,1,2\nK,2,5,6\nZ,3,3,\n,4,9,9\n", kind=kind
    )
    assert list(layer.features) == list(layer.genes) == ["Z", "K"]
    assert_array_equal(layer.values.T, [merged, [5, 6]])
    assert "share an id" in said()
    assert "no id: lines '5'" in said()


def test_genes_turned_into_dates_stay_apart(layer_of, said):
    layer = layer_of("gene,A,B\n1-Mar,1,2\n1-Mar,3,4\n2024-09-02,5,6\nSEPT9,7,8\n")
    assert list(layer.features) == ["1-Mar", "1-Mar (2)", "2024-09-02", "SEPT9"]
    assert "'1-Mar', '1-Mar', '2024-09-02' look like" in said("warning")


def test_symbols_come_from_a_column_or_a_map(layer_of, write):
    matrix = "gene_id,gene_name,A,B\nENSG01.4,OLD,1,2\nENSG02.1,FLT3,3,4\n"
    assert list(layer_of(matrix).genes) == ["OLD", "FLT3"]
    assert list(layer_of(matrix, id_column="Gene Name").features) == ["OLD", "FLT3"]
    xena = write("map.tsv", "#id\tgene\tchromStart\nENSG01.9\tAC0093.1,HOXD3\t5\nENSG02\t.\t7\n")
    layer = layer_of(matrix, gene_map=xena)
    assert list(layer.features) == ["ENSG01.4", "ENSG02.1"]
    assert list(layer.genes) == ["HOXD3", "FLT3"]

    numbered = write("map.csv", "n,probe,symbol\n1,ENSG01,WT1\n2,ENSG02,KIT\n")
    assert list(layer_of(matrix, gene_map=numbered).genes) == ["WT1", "KIT"]

    headerless = write("gpl.tsv", "1007_s_at\tDDR1 /// MIR4640\n1053_at\tRFC2\n")
    layer = layer_of("id,X1007_s_at,X1053_at\nA,1,2\n", gene_map=headerless)
    assert list(layer.genes) == ["DDR1", "RFC2"]
    with pytest.raises(InputError, match="names none of the features"):
        layer_of(matrix, gene_map=headerless)


def test_depth(layer_of, write):
    matrix = "contig,A,B\nc1,0,2\n"
    layer = layer_of(matrix, kind="counts", depth=write("d.csv", "B,20\nA,7257825541\n"))
    assert list(layer.totals()) == [7257825541, 20]
    with pytest.raises(InputError, match=r"d.csv needs one positive total.*'B'"):
        layer_of(matrix, kind="counts", depth=write("d.csv", "Sample,Total\nA,10\n"))


def test_sample_names(layer_of, write):
    layer = layer_of("ACGT 1 2\nTTGA 3 4\n", sample_names=write("names.txt", "B\nA\n"))
    assert list(layer.features) == ["ACGT", "TTGA"]
    assert_array_equal(layer.values, [[2, 4], [1, 3]])
    with pytest.raises(InputError, match=r"names 1 samples, but .* has 2"):
        layer_of("ACGT 1 2\nTTGA 3 4\n", sample_names=write("names.txt", "A\n"))


def test_feature_keys():
    one = np.array(["ENSG00000141510.16", "HLA-A", "1007_s_at", "C1orf112", ""])
    other = np.array(["ENSG00000141510", "HLA.A", "X1007_s_at", "C1ORF112", ""])
    assert_array_equal(feature_key(one), feature_key(other))
    distinct = np.array(["AC009336.1", "AC009336.2", "ENSG01.2", "ENSG01.2_PAR_Y", "XIST", "IST"])
    assert len(set(feature_key(distinct))) == len(distinct)
