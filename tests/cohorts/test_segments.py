import numpy as np
import pytest
from numpy.testing import assert_array_equal

from leukoflow.errors import InputError

HEADER = "ID,chrom,loc.start,loc.end,num.mark,seg.mean\n"


def covered(layer, row):
    known = ~np.isnan(layer.values[row])
    return dict(zip(layer.features[known], layer.values[row, known], strict=True))


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        "GDC_Aliquot,Chromosome,Start,End,Num_Probes,Segment_Mean\n",
        "sample,Chrom,Start,End,probes,value\n",
    ],
)
def test_bins_and_arms_are_weighted_by_length(layer_of, said, header):
    rows = (
        "A,7,100000000,100250000,9,-1\nA,chr7,100250000,102000000,9,1\nB,23,1,500,9,2\nB,MT,1,9,9,5"
    )
    layer = layer_of(header + rows, kind="segments")
    assert layer.kind == "segments"
    assert covered(layer, 0) == {"chr7:100-101Mb": 0.5, "chr7:101-102Mb": 1, "chr7q": 0.75}
    assert covered(layer, 1) == {"chrX:0-1Mb": 2, "chrXp": 2}
    assert "'chrMT' were left out" in said()


def test_features_depend_on_the_build_alone(layer_of):
    one = layer_of(HEADER + "A,1,1,9,9,0\n", kind="segments")
    other = layer_of(HEADER + "B,17,1,83000000,9,0\n", kind="segments", genome="hg38")
    assert_array_equal(one.features, layer_of(HEADER + "B,2,1,9,9,0\n", kind="segments").features)
    assert "chr17:82-83Mb" in set(other.features) - set(one.features)
    assert list(covered(other, 0))[-2:] == ["chr17p", "chr17q"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "A,17,1,83000000,9,0\n", "line 2: .*beyond its chromosome in hg19.*`genome`"),
        (HEADER + "A,1,1,9,9,0\nA,1,90,20,9,0\n", "line 3: .*the end not before the start"),
        (HEADER + "A,1,1,9000000,9,0\nA,1,5,8000000,9,1\n", "line 3: .*overlaps another"),
        (HEADER + "A,1,1,9,9,0\n,1,10,19,9,0\n", "line 3: .*has no sample"),
        (HEADER + "A,1,1,9,9,gain\n", "line 2, column 'seg.mean': 'gain' is not a number"),
        ("gene,A,B\ng1,1,2\n", "no chromosome column.*copy_number"),
    ],
)
def test_bad_segments(layer_of, text, message):
    with pytest.raises(InputError, match=message):
        layer_of(text, kind="segments")


def test_a_cnvkit_file_is_named_after_itself_or_by_the_sheet(unlabelled, write):
    path = write("P7.cns", "chromosome\tstart\tend\tgene\tlog2\nchr5\t0\t1000000\t-\t-0.5\n")
    data = unlabelled(cnv=(path, "segments", ["chr5p"]))
    assert list(data.samples) == ["P7"]
    assert covered(data.layers["cnv"], 0) == {"chr5:0-1Mb": -0.5, "chr5p": -0.5}
    data = unlabelled(write("s.csv", "sample\nA\n"), cnv=(path, "segments", ["chr5p"]))
    assert list(data.samples) == ["A"]
