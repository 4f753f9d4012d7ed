"""Linear algebra on samples x samples matrices, whatever the number of features."""

import numpy as np


def principal_axes(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The left singular vectors and the singular values of centred data, largest first."""
    eigenvalues, vectors = np.linalg.eigh(centred @ centred.T)
    # Centring leaves a null direction, and anything this small is its rounding error.
    real = np.flatnonzero(eigenvalues > eigenvalues[-1] * 1e-10)[::-1]
    return vectors[:, real], np.sqrt(eigenvalues[real])


def squared_distances(A: np.ndarray, B: np.ndarray | None = None) -> np.ndarray:
    """Squared Euclidean distances between the rows of A and those of B, or of A itself."""
    if B is None:
        products = A @ A.T
        left = right = products.diagonal()
    else:
        products = A @ B.T
        left, right = np.einsum("ij,ij->i", A, A), np.einsum("ij,ij->i", B, B)
    return np.maximum(left[:, None] + right - 2 * products, 0)


def total_variance(distances: np.ndarray) -> float:
    """The sum of the features' variances, from the squared distances; 1 if all are constant."""
    return float(distances.mean()) / 2 or 1.0
