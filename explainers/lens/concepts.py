"""The arithmetic of concepts under a linear head. It needs only numpy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
_MOST_SWEEPS = 200


def unit_rows(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-12)


def encode(activations: Floats, bank: Floats) -> Floats:
    """The non-negative concept values that best rebuild each row of activations. This is no dot product."""
    wanted = (bank @ activations.T).astype(np.float64)
    overlap = bank.astype(np.float64) @ bank.T
    values = np.zeros_like(wanted)
    for _ in range(_MOST_SWEEPS):
        before = values.copy()
        for j, row in enumerate(overlap):
            values[j] = np.maximum(0, values[j] + (wanted[j] - row @ values) / max(row[j], 1e-12))
        if np.abs(values - before).max() <= 1e-6 * values.max():
            break
    return values.T


def heat_maps(maps: Floats, bank: Floats) -> Floats:
    """Each concept's value at each cell: from photos x channels x rows x columns to photos x concepts x the same."""
    cells = np.moveaxis(maps, 1, -1)
    values = encode(cells.reshape(-1, bank.shape[1]), bank)
    return np.moveaxis(values.reshape(*cells.shape[:-1], len(bank)), -1, 1)


def importance(values: Floats, bank: Floats, weights: Floats) -> Floats:
    """What each concept adds to the logit whose head has these weights: gradient times input, exactly."""
    return values * (bank.astype(np.float64) @ weights)


def sobol_indices(importances: Floats) -> Floats:
    """Total Sobol indices for concepts scaled by independent uniform masks. A linear head needs no sampling."""
    squares = importances**2
    totals: Floats = squares.sum(axis=-1, keepdims=True)
    return squares / np.where(totals > 0, totals, 1)


def flatten(vectors: Floats) -> Floats:
    """The two principal coordinates. For unit vectors this is classical MDS of the distances sqrt(2 - 2 cos)."""
    left, lengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    axes = (left * lengths)[:, :2]
    # The sign of an axis differs between builds of LAPACK.
    axes *= np.where(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])] < 0, -1, 1)
    return np.pad(axes, ((0, 0), (0, 2 - axes.shape[1])))
