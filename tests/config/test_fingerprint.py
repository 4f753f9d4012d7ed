from leukoflow.config import fingerprint


def test_the_hash_follows_imported_code_and_nothing_else(tmp_path, monkeypatch):
    package = tmp_path / "leukoflow"
    package.mkdir()
    monkeypatch.setattr(fingerprint, "PACKAGE", package)
    (tmp_path / "script.py").write_text("from leukoflow.first import f")

    def hash_after(**files):
        for name, text in files.items():
            (package / f"{name}.py").write_text(text)
        fingerprint._read.cache_clear()
        return fingerprint.code_hash(tmp_path / "script.py", ["leukoflow.named"])

    start = hash_after(
        first="def f():\n from leukoflow import deep", deep="x = 1", named="", other=""
    )
    assert hash_after(deep='"""A docstring."""\nx  = 1  # a comment', other="y = 2") == start
    edited = hash_after(deep="x = 2")
    assert len({start, edited, hash_after(named="z = 3")}) == 3
