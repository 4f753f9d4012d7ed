"""Simulated omics in which one hidden risk factor drives the label and the planted features."""

from dataclasses import dataclass

import numpy as np

from leukoflow.cohorts.layers import Layer, Layers

N_PLANTED = 40  # in each layer, the first features
_N_OTHER_FACTORS = 4  # shared by the layers, as cell composition is, but unrelated to the label


@dataclass(frozen=True)
class Patients:
    """What is true of each simulated patient."""

    risk: np.ndarray
    other_factors: np.ndarray
    batch: np.ndarray  # 0 or 1
    label: np.ndarray  # 0 favorable, 1 intermediate, 2 adverse

    @classmethod
    def draw(cls, n: int, rng: np.random.Generator) -> "Patients":
        risk = rng.normal(size=n)
        # The label is a noisy reading of the risk, so that no method can be perfect.
        label = np.digitize(risk + 0.35 * rng.normal(size=n), [-0.7, 0.5])
        return cls(risk, rng.normal(size=(n, _N_OTHER_FACTORS)), rng.permutation(n) % 2, label)


def signal(patients: Patients, n_features: int, rng: np.random.Generator) -> np.ndarray:
    """Patients x features: unit noise, the planted effect, other factors and a batch effect."""
    values = rng.standard_normal((len(patients.risk), n_features), dtype=np.float32)
    planted = min(N_PLANTED, n_features)
    effects = rng.choice([-1, 1], planted) * rng.uniform(0.7, 1.3, planted)
    values[:, :planted] += np.outer(patients.risk, effects)
    loadings = rng.normal(size=(_N_OTHER_FACTORS, n_features))
    values += patients.other_factors @ (loadings * (rng.random(loadings.shape) < 0.03))
    second = patients.batch == 1
    values[second] *= rng.uniform(0.8, 1.3, n_features)
    values[second] += rng.normal(0, 0.7, n_features)
    return values


def simulate_layers(n: int, sizes: dict[str, int], seed: int) -> tuple[Layers, np.ndarray]:
    """Layers of plain values in two batches, and the three-class label."""
    rng = np.random.default_rng(seed)
    patients = Patients.draw(n, rng)
    batch = np.array(["a", "b"])[patients.batch]
    layers = {name: Layer.of(signal(patients, p, rng), batch=batch) for name, p in sizes.items()}
    return Layers.of(**layers), patients.label
