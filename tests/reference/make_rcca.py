"""Writes simulated views and cca-zoo's loadings for them, which the rCCA tests compare with.

Run in this directory:  python make_rcca.py
"""

import numpy as np
from cca_zoo.linear import RidgeCCA

N_SAMPLES, SIZES, SHRINKAGES, N_COMPONENTS = 20, (45, 12), (0.3, 0.8), 3

rng = np.random.default_rng(1)
factors = rng.normal(size=(N_SAMPLES, 3))
views = [
    (factors @ rng.normal(size=(3, p)) + rng.normal(size=(N_SAMPLES, p))).round(3) for p in SIZES
]

# cca-zoo shrinks towards the identity, and leukoflow towards the mean eigenvalue times it.
ridges = [
    shrinkage * view.var(axis=0, ddof=1).sum() / min(N_SAMPLES - 1, view.shape[1])
    for view, shrinkage in zip(views, SHRINKAGES, strict=True)
]
converted = [ridge / (1 - c + ridge) for ridge, c in zip(ridges, SHRINKAGES, strict=True)]
variates = RidgeCCA(N_COMPONENTS, shrinkage=converted).fit(views).transform(views)
loadings = [
    np.corrcoef(own.T, view.T)[:N_COMPONENTS, N_COMPONENTS:]
    for view, own in zip(views, variates, strict=True)
]
np.savetxt("rcca_input.tsv", np.hstack(views), fmt="%.3f", delimiter="\t")
np.savetxt("rcca_cca_zoo.tsv", np.abs(np.hstack(loadings)), fmt="%.8f", delimiter="\t")
