"""Where in a photo each concept is. This module needs no torch."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pellucid.explainers.lens.concepts import Floats, encode, heat_maps, scaled_to


class NetworkTraits(Protocol):
    """What a heat map depends on, of a `Network` or a `Classifier`."""

    signed: bool
    transformer: bool

    @property
    def vector_is_mean(self) -> bool:
        """Whether a photo's vector is just the mean of the last maps."""


def photo_heat(network: NetworkTraits, photos: Sequence[Mapping[str, NDArray[Any]]], bank: Floats) -> Floats:
    """Photos x concepts x rows x columns. A heat map's mean is the concept's value.

    Each photo has its vector as `pooled`, and its cells' vectors (channels x rows x columns) as `map`.
    Where a photo's vector is the mean of cells that are never negative, what the cells hold adds up to it. In other
    networks cells cancel, or are mixed again. There the vector says how much there is, and the cells say only where.
    """
    heat = heat_maps(np.stack([arrays["map"] for arrays in photos]), bank)
    if network.vector_is_mean and not network.signed:
        return heat
    if network.transformer:  # Attention spreads some of a concept over every token, which says nothing of its place.
        heat = np.maximum(heat - np.median(heat, axis=(2, 3), keepdims=True), 0)
    return scaled_to(encode(np.stack([arrays["pooled"] for arrays in photos]), bank), heat)
