"""The saved model: a folder of JSON and arrays. Loading it runs no code from its files."""

import hashlib
import json
import pkgutil
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from leukoflow.config.registry import estimators
from leukoflow.errors import InputError
from leukoflow.methods.classifier import Classifier
from leukoflow.tsv import write_tsv

FORMAT_VERSION = 1
_CORE_TYPES = [
    "leukoflow.methods.calibration:PlattCalibrator",
    "leukoflow.methods.classifier:Classifier",
    "leukoflow.preprocessing.combat:ComBat",
    "leukoflow.preprocessing.matching:Assay",
    "leukoflow.preprocessing.normalise:Normaliser",
    "leukoflow.preprocessing.preprocessor:LayerPreprocessor",
    "leukoflow.preprocessing.preprocessor:Preprocessor",
]


@dataclass(frozen=True)
class SavedModel:
    """A classifier, the names of its classes, and a card that says where it came from."""

    classifier: Classifier
    classes: list[str]
    card: dict[str, Any]

    def save(self, directory: str | PathLike[str]) -> None:
        directory = Path(directory)
        directory.mkdir(parents=True, exist_ok=True)
        arrays: dict[str, Any] = {}
        document = {
            "format": FORMAT_VERSION,
            "classes": self.classes,
            "card": self.card,
            "classifier": _encode(self.classifier, arrays),
        }
        np.savez_compressed(directory / "arrays.npz", allow_pickle=False, **arrays)
        document["sha256"] = _checksum(document, directory)
        (directory / "model.json").write_text(json.dumps(document, indent=1), encoding="utf-8")
        features = self.classifier.features().sort_values("importance", ascending=False)
        write_tsv(features, directory / "features.tsv")

    @classmethod
    def load(cls, directory: str | PathLike[str]) -> "SavedModel":
        directory = Path(directory)
        try:
            document = json.loads((directory / "model.json").read_text(encoding="utf-8"))
            version = int(document["format"])
            if version <= FORMAT_VERSION:
                if document["sha256"] != _checksum(document, directory):
                    raise ValueError("its files do not match their checksum")
                with np.load(directory / "arrays.npz", allow_pickle=False) as arrays:
                    classifier = _decode(document["classifier"], arrays)
                return cls(classifier, document["classes"], document["card"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{directory} is not a whole leukoflow model ({error}). Give a folder such as "
                "results/analyses/NAME/models/all/METHOD, with model.json and arrays.npz unchanged."
            ) from None
        raise InputError(
            f"{directory} has model format {version}, but this leukoflow reads up to "
            f"{FORMAT_VERSION}. Upgrade leukoflow."
        )


def _checksum(document: dict[str, Any], directory: Path) -> str:
    """Of all that a prediction depends on; the card may be annotated."""
    content = json.dumps([document["classes"], document["classifier"]]).encode()
    return hashlib.sha256(content + (directory / "arrays.npz").read_bytes()).hexdigest()


def _trusted_types() -> dict[str, str]:
    return {path.partition(":")[2]: path for path in _CORE_TYPES + estimators()}


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, np.ndarray):
        arrays[key := f"a{len(arrays)}"] = value
        return {"array": key}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | tuple):
        return [_encode(item, arrays) for item in value]
    if isinstance(value, dict):
        return {"map": {key: _encode(item, arrays) for key, item in value.items()}}
    if value is None or isinstance(value, str | int | float):
        return value
    if (name := type(value).__name__) not in _trusted_types():
        raise TypeError(f"{name} cannot be saved: it is not in config/schemas/methods.yaml.")
    return {"type": name, **_encode(vars(value), arrays)}


def _decode(node: Any, arrays: Any) -> Any:
    if isinstance(node, list):
        return [_decode(item, arrays) for item in node]
    if not isinstance(node, dict):
        return node
    if "array" in node:
        return arrays[node["array"]]
    state = {key: _decode(item, arrays) for key, item in node["map"].items()}
    if "type" not in node:
        return state
    if node["type"] not in (trusted := _trusted_types()):
        raise ValueError(f"it holds the unknown type {node['type']}")
    instance = object.__new__(pkgutil.resolve_name(trusted[node["type"]]))
    vars(instance).update(state)
    return instance
