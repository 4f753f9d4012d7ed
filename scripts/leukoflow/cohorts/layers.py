"""`Layers`: the X of every method. It holds values and sample facts, never the outcome."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

PER_SAMPLE = ("values", "present", "batch", "depth", "seeds")  # the fields of a `Layer` with rows


def sample_seeds(samples: Iterable[str]) -> np.ndarray:
    """From the ids. Samples that shared their random draws would look alike."""
    digests = b"".join(hashlib.sha256(sample.encode()).digest()[:8] for sample in samples)
    return np.frombuffer(digests, "<u8").copy()


def training_set_key(samples: np.ndarray) -> str:
    return hashlib.sha256("\0".join(sorted(samples)).encode()).hexdigest()


@dataclass(frozen=True)
class KmerLists:
    """Which of a layer's k-mers each training set chose, and how their counts are to be read."""

    columns: dict[str, np.ndarray]  # by `training_set_key`
    min_abundance: int
    normalised: bool


@dataclass(frozen=True)
class Layer:
    """One kind of measurement, as its file gave it."""

    values: np.ndarray  # float32, samples x features; NaN where missing or absent
    features: np.ndarray  # unique ids
    genes: np.ndarray  # each feature's gene symbol, or ""
    kind: str
    present: np.ndarray  # whether each sample was measured
    batch: np.ndarray  # each sample's batch, or ""
    depth: np.ndarray  # each sample's total count where the values are only a part of it, or NaN
    seeds: np.ndarray  # each sample's seed, for thinning k-mer counts
    genome: str = ""  # the build that the bins of segments refer to
    lists: KmerLists | None = None

    @classmethod
    def of(cls, values: Any, kind: str = "values", genome: str = "", **given: Any) -> "Layer":
        """Make a layer from a samples x features array. Any other field may be given by name."""
        values = np.asarray(values, dtype=np.float32)
        n_samples, n_features = values.shape
        fields = {
            "features": np.arange(n_features).astype(str),
            "genes": np.full(n_features, ""),
            "present": ~np.isnan(values).all(axis=1),
            "batch": np.full(n_samples, ""),
            "depth": np.full(n_samples, np.nan),
            "seeds": np.zeros(n_samples, np.uint64),
        }
        for name, value in given.items():
            fields[name] = np.asarray(value, dtype=fields[name].dtype.type)
        return cls(values=values, kind=kind, genome=genome, **fields)

    def take(self, rows: Any) -> "Layer":
        """The given samples."""
        taken: dict[str, Any] = {name: np.asarray(getattr(self, name)[rows]) for name in PER_SAMPLE}
        return replace(self, **taken)

    def totals(self) -> np.ndarray:
        """Each sample's sequencing depth: as given, or else the sum of its counts."""
        totals = self.depth.copy()
        if (unknown := np.isnan(totals)).any():
            sums = self.values.sum(axis=1, dtype=np.float64)
            gaps = np.isnan(sums)
            sums[gaps] = np.nansum(self.values[gaps], axis=1, dtype=np.float64)
            totals[unknown] = sums[unknown]
        return totals

    def for_training(self, samples: np.ndarray) -> "Layer":
        """The features that a fit on just these samples may see.

        K-mers were chosen with labels. Any list but the samples' own would leak, even their union.
        """
        if self.kind != "kmers":
            return self
        if not self.lists or (key := training_set_key(samples)) not in self.lists.columns:
            raise ValueError(
                "No k-mers were selected for this training set: it is not in the plan."
            )
        return self.keep_features(self.lists.columns[key])

    def keep_features(self, columns: np.ndarray) -> "Layer":
        """The given features. Counts remember their depth, so they normalise as before."""
        return replace(
            self,
            values=self.values[:, columns],
            features=self.features[columns],
            genes=self.genes[columns],
            depth=self.totals() if self.kind == "counts" else self.depth,
        )


@dataclass(frozen=True)
class Layers:
    """Named layers over the same samples. Indexing picks rows, so scikit-learn can split it."""

    samples: np.ndarray
    patients: np.ndarray
    layers: dict[str, Layer]

    @classmethod
    def of(cls, **layers: Layer) -> "Layers":
        """Join layers whose rows are the same samples, each from a patient of its own."""
        ids = np.arange(len(next(iter(layers.values())).values)).astype(str)
        return cls(ids, ids, layers)

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def __getitem__(self, rows: Any) -> "Layers":
        layers = {name: layer.take(rows) for name, layer in self.layers.items()}
        return Layers(self.samples[rows], self.patients[rows], layers)

    def only(self, names: list[str]) -> "Layers":
        """The named layers."""
        return replace(self, layers={name: self.layers[name] for name in names})
