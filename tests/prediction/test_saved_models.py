import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from leukoflow.cli import main
from leukoflow.errors import InputError
from leukoflow.evaluation.crossval import fit_final
from leukoflow.prediction.files import predict
from leukoflow.prediction.scoring import score
from leukoflow.prediction.store import SavedModel, _checksum
from leukoflow.tsv import read_tsv


@pytest.fixture(scope="module")
def trained(make_source, make_plan):
    return make_plan(make_source())[:2]


@pytest.fixture
def model(trained, method_settings, tmp_path):
    saved = fit_final(method_settings("none"), *trained)
    saved.save(tmp_path / "model")
    return saved


@pytest.mark.parametrize("selector", ["ccars", "pca", "lasso"])
def test_a_loaded_model_scores_a_patient_the_same_alone(
    selector, trained, method_settings, tmp_path
):
    saved, X = fit_final(method_settings(selector), *trained), trained[1].data
    saved.save(tmp_path)
    loaded = SavedModel.load(tmp_path)
    alone = [score(loaded.classifier, loaded.classes, X[[row]]) for row in range(5)]
    expected = score(saved.classifier, saved.classes, X)[:5]
    pd.testing.assert_frame_equal(pd.concat(alone, ignore_index=True), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("selector", ["ccars", "pca", "lasso"])
def test_models_of_format_1_still_give_their_predictions(selector, reference):
    directory = reference / "format1"
    layers = {name: directory / f"{name}.tsv" for name in ("rna", "methylation")}
    found = predict(directory / selector, layers, str(directory / "samples.tsv"))
    expected = read_tsv(directory / f"{selector}.tsv")
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=0, atol=1e-5)


def test_damaged_newer_and_foreign_models_are_refused(model, tmp_path):
    directory = tmp_path / "model"
    document = json.loads((directory / "model.json").read_text())

    def refusal(**changes):
        (directory / "model.json").write_text(json.dumps(document | changes))
        with pytest.raises(InputError) as error:
            SavedModel.load(directory)
        return str(error.value)

    assert "Upgrade leukoflow" in refusal(format=2)
    assert "checksum" in refusal(classes=["poor", "other"])
    foreign = document | {"classifier": {"type": "Path", "map": {}}}
    assert "unknown type Path" in refusal(**foreign | {"sha256": _checksum(foreign, directory)})
    (directory / "arrays.npz").write_bytes((directory / "arrays.npz").read_bytes()[:-9])
    assert "not a whole leukoflow model" in refusal()


def test_doubtful_samples_are_flagged(model, trained):
    X = trained[1].data[np.arange(4)]
    a = X.layers["a"]
    a.values[1] += 100
    a.values[2] = np.nan
    X.layers["b"] = replace(X.layers["b"], batch=np.array(["a", "a", "a", "new"]))
    table = score(model.classifier, model.classes, X)
    assert table["flags"].tolist() == [
        "",
        "a: values unlike the training data",
        "many values missing",
        "b: batch not corrected",
    ]
    assert table["coverage"].tolist() == pytest.approx([1, 1, 80 / 180, 1])


def test_the_command_scores_files_in_any_feature_order(model, trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X = trained[1].data[np.arange(3)]
    for name, layer in X.layers.items():
        table = pd.DataFrame(layer.values.T, pd.Index(layer.features, name="id"), X.samples)
        table[::-1].to_csv(f"{name}.csv")
    table[:30].to_csv("panel.csv")
    pd.DataFrame({"sample": X.samples, "batch": layer.batch}).to_csv("sheet.csv", index=False)
    command = "predict model --samples sheet.csv --layer a=a.csv"

    main(f"{command} --layer b=b.csv --out new/p.tsv".split())
    expected = score(model.classifier, model.classes, X)
    pd.testing.assert_frame_equal(read_tsv("new/p.tsv"), expected, check_dtype=False)
    table.iloc[:, 0] = table.iloc[:, 0].where(np.arange(80) < 5)
    table.to_csv("gaps.csv")
    main(f"{command} --layer b=gaps.csv --out p.tsv".split())
    assert read_tsv("p.tsv")["p_poor"].isna().tolist() == [True, False, False]
    assert read_tsv("p.tsv")["predicted"][0] == ""
    for arguments, message in {
        "--out p.tsv": "takes the layers 'a', 'b'",
        "--layer b=panel.csv --out p.tsv": "30 of 80 features",
        "--layer b=b.csv --out a.csv": "would overwrite an input",
        "--layer b=absent.csv --out p.tsv": "absent.csv",
        "--layer b=b.csv --set b.knd=beta --out p.tsv": "Did you mean 'kind'",
    }.items():
        with pytest.raises(SystemExit, match=message):
            main(f"{command} {arguments}".split())
