"""From one stage's feature maps to a concept and a strength for each cell."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pellucid.explainers.mirror.grids import Floats, grid_shape, interpolated
from pellucid.explainers.mirror.reading import StageReading


@dataclass(frozen=True, eq=False)
class StageVocabulary:
    """One stage's concepts, as linear scores of its standardised features. A cell takes the concept that scores most.

    The arrays have a row for each concept, and after those one for each sort of blank ground.
    """

    stage: int
    """An index into the network's stages."""
    concepts: int
    cells: int
    """About how many cells its readings have. It may be more than the network's own."""
    pool: int
    """How many of the network's cells, each way, are averaged into one before anything else."""
    mean: Floats
    deviation: Floats
    """With `mean`, what standardises each channel."""
    weights: Floats
    """(rows, channels). A score is the product with these, less the offset. A typical lead over the next is 1."""
    offsets: Floats
    gains: Floats
    """What turns the product into a strength."""

    def standardised(self, maps: Floats) -> Floats:
        """The network's feature maps (channels, rows, columns) in standard units, as (rows, columns, channels)."""
        if (pool := self.pool) > 1:
            rows, columns = (side - side % pool for side in maps.shape[1:])
            parts = [maps[:, y:rows:pool, x:columns:pool] for y in range(pool) for x in range(pool)]
            maps = np.divide(sum(parts[1:], parts[0]), len(parts), dtype=np.float32)
        return np.ascontiguousarray((maps.transpose(1, 2, 0) - self.mean) / self.deviation)

    def scores(self, features: Floats, aspect: float) -> Floats:
        """Every row's score in every cell of the reading's grid, (rows, columns, scores), from standardised maps."""
        shape = grid_shape(self.cells, aspect)
        # Both steps are linear, so interpolate whichever has fewer channels.
        if features.shape[2] < len(self.weights):
            return self._scores(interpolated(features, shape))
        return interpolated(self._scores(features), shape)

    def reading(self, scores: Floats, chosen: NDArray[np.intp] | None = None) -> StageReading:
        """The reading in which each cell has the `chosen` row, or by default the one that scores most."""
        chosen = scores.argmax(axis=2) if chosen is None else chosen
        products = np.take_along_axis(scores, chosen[..., None], axis=2)[..., 0] + self.offsets[chosen]
        shown = chosen < self.concepts
        strengths = (products * self.gains[chosen]).clip(min=0) * shown
        return StageReading(np.where(shown, chosen, -1).astype(np.int16), strengths.astype(np.float32))

    def _scores(self, features: Floats) -> Floats:
        products = features.reshape(-1, features.shape[2]) @ self.weights.T
        products -= self.offsets
        return products.reshape(*features.shape[:2], -1)
