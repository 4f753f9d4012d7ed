import datetime
import gzip
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from leukoflow.cohorts.labels import label_key
from leukoflow.cohorts.tables import read_names, read_table
from leukoflow.errors import InputError

EXPECTED = {"sample": ["007", "S2"], "label": ["AML", ""], "age": ["61", "45"]}
LAYOUTS = {
    "commas": "sample,label,age\n007,AML,61\nS2,,45\n",
    "tabs": "sample\tlabel\tage\n007\tAML\t61\nS2\tNA\t45",
    "semicolons": "sep=;\nsample;label;age\n007;AML;61\nS2;N.D.;45\n",
    "spaces": '"sample" "label" "age"\n"007" "AML" 61\n"S2" NA 45\n',
    "windows": "\ufeffsample,label,age\r\n007,AML,61\r\nS2,#N/A,45\r\n",
    "old mac": "sample,label,age\r007,AML,61\rS2,'--,45\r",
    "stray spaces": 'sample , label, age\n007 , "AML", 61\u00a0\nS2, [Not Available] ,45\n',
    "titles": "Cohort, 2024\n,,\nExported:,today,\nsample,label,age\n007,AML,61\n,,\nS2,,45\n\n",
    "comments": "#Id,Label,Age\n#STRING,STRING,NUMBER\nsample,label,age\n007,AML,61\n# x\nS2,,45\n",
    "commented header": "# made in R\n#sample,label,age\n007,AML,61\nS2,,45\n",
    "margins": ",sample,label,age,\n,007,AML,61,\n,S2,,45,,\n",
    "trailing separators": "sample,label,age\n007,AML,61,\nS2,,45,\n",
    "joined files": "sample,label,age\n007,AML,61\nsample,label,age\nS2,,45\n",
    "biotab": "sample,label,age\nid,dx,years\nCDE_ID:1,CDE_ID:,CDE_ID:3\n007,AML,61\nS2,,45\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["table.txt", "table.csv.gz"])
def test_layouts_give_the_same_table(write, layout, name):
    assert read_table(write(name, LAYOUTS[layout])).to_dict("list") == EXPECTED


def test_index_is_the_line_in_the_file(write):
    table = read_table(write("t.csv", '# note\nid,text\nA,"two\nlines, quoted"\n\n#7,x\n'))
    assert table.to_dict("index") == {
        3: {"id": "A", "text": "two\nlines, quoted"},
        6: {"id": "#7", "text": "x"},
    }


def test_minus_is_a_result_beside_plus(write):
    table = read_table(write("t.csv", "id,flt3,fab\nA,+,M1\nB,-,-\n"))
    assert (list(table["flt3"]), list(table["fab"])) == (["+", "-"], ["M1", ""])


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("data")
    sheet.append(["Title"])
    sheet.append([])
    sheet.append([None, "sample", "patient", "seen"])
    sheet.append([None, "007", 2476, datetime.date(2020, 3, 14)])
    sheet.append([None, 8, None, "NA"])
    sheet.merge_cells("C4:C5")
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").to_dict("index") == {
        4: {"sample": "007", "patient": "2476", "seen": "2020-03-14"},
        5: {"sample": "8", "patient": "2476", "seen": ""},
    }


def test_parquet_with_ids_as_its_index(tmp_path):
    table = pd.DataFrame({"sample": ["007", "S2"], "label": ["AML", None], "age": [61.0, 45.0]})
    table.astype({"label": "category"}).set_index("sample").to_parquet(tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet").to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.csv", b"", "holds no table"),
        ("t.csv", b"id,label\n", "no rows"),
        ("t.csv", "id,site\nA,Köln\n".encode("latin-1"), "Save it as UTF-8"),
        ("t.csv", "id,site\nA,B\n".encode("utf-16-le"), "Save it as UTF-8"),
        ("t.csv", b"id,x\nA,1\nB,2\nC,3,4\nD,5\n", "line 4: the row has 3 cells"),
        ("t.csv", b'id,x\nA,"open\nB,2\n', "line 2: a quotation mark is never closed"),
        ("t.csv.gz", gzip.compress(b"id,x\n" + b"A,1\n" * 999)[:-12], "cut short"),
        ("t.csv.gz", b"id,x\nA,1\n", "not what its name says"),
        ("t.xlsx", b"id,x\nA,1\n", "not what its name says"),
        ("t.parquet", b"id,x\nA,1\n", "not what its name says"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_the_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_table(tmp_path / name)


def test_absent_file(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_table(Path(tmp_path, "absent.csv"))


def test_names(write):
    path = write("genes.txt", '\ufeff# panel\nTP53\r\n\n "FLT3" \ncontig 1 (at 252)\n')
    assert read_names(path) == ["TP53", "FLT3", "contig 1 (at 252)"]
    with pytest.raises(InputError, match="no names"):
        read_names(write("none.txt", "\n"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (" Poor  Risk", "poor\u00a0risk"),
        ("Zu\u0308rich", "ZÜRICH"),
        ("\u22127", -7),
        (1, "1.0"),
        (10.0, "10"),
        (True, "Yes"),
        (True, "TRUE"),
        (False, "no"),
        (None, ""),
    ],
)
def test_label_keys_that_agree(one, other):
    assert label_key(one) == label_key(other)


@pytest.mark.parametrize(("one", "other"), [("007", 7), (True, 1), ("10", "1"), ("+8", "-8")])
def test_label_keys_that_differ(one, other):
    assert label_key(one) != label_key(other)
