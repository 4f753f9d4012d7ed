"""Writes small models of format 1, with simulated input and its predictions, into format1/.

Later versions must open these files as they are, so do not run this again once the format is
released: a new format gets a folder of its own.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from leukoflow.cohorts.layers import Layer, Layers
from leukoflow.config.registry import resolve_method
from leukoflow.methods.method import build_method
from leukoflow.prediction.scoring import score
from leukoflow.prediction.store import SavedModel
from leukoflow.simulate.omics import simulate_layers
from leukoflow.tsv import write_tsv

OUT = Path(__file__).with_name("format1")
CLASSES = ["favorable", "intermediate", "adverse"]

raw, labels = simulate_layers(45, {"methylation": 15, "rna": 20}, seed=1)
values = {name: layer.values.astype(float) for name, layer in raw.layers.items()}
layers = {
    "methylation": ("beta", (1 / (1 + np.exp(-values["methylation"]))).round(3)),
    "rna": ("counts", (2 ** (8 + values["rna"] / 2)).round()),
}
batch, ids = raw.layers["rna"].batch, np.char.add("SIM-", raw.samples)
X = Layers(
    ids,
    ids,
    {
        name: Layer.of(
            matrix, kind, batch=batch, features=[f"{name}{j}" for j in range(matrix.shape[1])]
        )
        for name, (kind, matrix) in layers.items()
    },
)
new = X[np.arange(41, 45)]

for selector in ("ccars", "pca", "lasso"):
    spec = resolve_method({"selector": selector, "grid": {"n_features": [5]}}, list(layers))
    classifier = build_method(spec, {}).fit(X[:41], labels[:41]).classifier_
    SavedModel(classifier, CLASSES, {"simulated": True}).save(OUT / selector)
    write_tsv(score(classifier, CLASSES, new), OUT / f"{selector}.tsv")
for name, layer in new.layers.items():
    table = pd.DataFrame(layer.values.T, pd.Index(layer.features, name="id"), new.samples)
    table.to_csv(OUT / f"{name}.tsv", sep="\t")
write_tsv(pd.DataFrame({"sample": new.samples, "batch": batch[41:]}), OUT / "samples.tsv")
