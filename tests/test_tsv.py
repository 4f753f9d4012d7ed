import pandas as pd

from leukoflow.tsv import read_tsv, write_tsv


def test_text_stays_text_in_a_spreadsheet_and_reads_back(tmp_path):
    names = ["=SUM(A1)", "@x", "+8 gain", "-7", "'=quoted", "'plain", "007", "NA", "", 'a\t"b"']
    table = pd.DataFrame({"sample": names, "value": -1.5})
    write_tsv(table, tmp_path / "t.tsv")
    lines = (tmp_path / "t.tsv").read_text().splitlines()
    assert lines[1:5] == ["'=SUM(A1)\t-1.5", "'@x\t-1.5", "'+8 gain\t-1.5", "-7\t-1.5"]
    pd.testing.assert_frame_equal(read_tsv(tmp_path / "t.tsv"), table)
