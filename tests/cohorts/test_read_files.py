import pytest

from leukoflow.cohorts.build import build_cohort
from leukoflow.cohorts.kmer_samples import file_key, list_reads
from leukoflow.config.kmer_settings import add_reads_layer
from leukoflow.config.schema import cohort_defaults
from leukoflow.errors import InputError
from leukoflow.notes import Notes


@pytest.fixture
def load(tmp_path):
    for name in ("a1.fq", "a2.fq", "A3.fq", "a4.fq", "b, c.fq", "d.fq"):
        (tmp_path / name).touch()

    def run(*rows):
        (tmp_path / "sheet.tsv").write_text("\n".join(["sample\tlabel\tR1\tR2", *rows]))
        settings = {"samples": str(tmp_path / "sheet.tsv"), "columns": {"fq1": "R1", "fq2": "R2"}}
        settings = cohort_defaults(settings)
        add_reads_layer(settings, "")
        reads = list_reads(build_cohort(settings, {}, Notes())).values()
        return {
            own["sample"]: [f.removeprefix(f"{tmp_path}/") for f in own["files"]] for own in reads
        }

    return run


def test_runs_may_be_rows_or_lists_and_paths_start_from_the_sheet(load):
    expected = {"x": ["A3.fq", "a1.fq", "a2.fq", "a4.fq"], "y/1": ["b, c.fq"]}
    others = "y/1\tPoor\tb, c.fq\t", "z\tPoor\tNA\t"
    assert load("x\tGood\ta1.fq\ta2.fq", *others, "x\tgood\tA3.fq\ta4.fq") == expected
    assert load("x\tGood\ta1.fq; A3.fq\ta2.fq,a4.fq", *others) == expected


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("x\tPoor\td.fq\t", "lines 2 and 3: the runs of sample 'x' differ in 'label'"),
        ("y\tPoor\td.fq\t./a1.fq", "line 3, column 'R2'.* listed twice .first in line 2"),
        ("y\tPoor\tabsent.fq\t", "line 3, column 'R1': there is no file"),
    ],
)
def test_faults_are_named(load, second, message):
    with pytest.raises(InputError, match=message):
        load("x\tGood\ta1.fq\ta2.fq", second)


def test_file_keys_are_safe_and_distinct():
    keys = [file_key(sample) for sample in ("a/b", "a b", "A b", "../é", "x" * 300)]
    assert len({key.lower() for key in keys}) == 5
    assert all(key.replace("_", "").replace("-", "").isalnum() and len(key) < 60 for key in keys)
