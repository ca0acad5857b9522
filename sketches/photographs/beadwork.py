"""A photograph redrawn from concept numbers: a bead for each cell, with its concept's picture and colour."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pellucid.engine import ease
from pellucid.explainers.mirror import MirrorFindings, MirrorStage
from pellucid.explainers.study import load_study
from pellucid.sketches.photographs.photograph import Region

VOCABULARY = Path(__file__).parents[1] / "mirror" / "mirror.study"
_DIAMETER = 1.16
"""In cells."""
_JITTER = 0.1
_GAPS = 0.36
"""The share of its colour that the ground keeps between beads."""
_CONTRAST, _ROUNDNESS = 0.8, 0.3
"""How much of its picture's contrast a bead keeps, and how much it darkens toward its lower rim."""
_SATURATION, _EXPOSURE, _MOST_CHROMA = 1.1, 1.16, 0.72
_GLINT = 0.2
"""How much white a bead's highlight adds."""
_LIGHTS = (0.92, 0.97, 1.02, 1.07)
"""Each bead catches one of these amounts of light, so that a field of one concept shimmers."""
_SMALLEST_CELL = 6
"""In pixels. Smaller beads are painted at this size, and reduced."""


@dataclass(frozen=True, eq=False)
class Beadwork:
    """The `Source` of a photograph that is not installed."""

    concepts: NDArray[np.uint16]
    """Rows x columns over the whole photograph, in the mirror's first stage."""

    def colors(self) -> Image.Image:
        """A pixel for each bead."""
        return Image.fromarray((255 * _colors()[self.concepts]).astype(np.uint8))

    def painted(self, region: Region, size: tuple[int, int]) -> Image.Image:
        """A region at this width and height."""
        left, top, right, bottom = np.multiply(np.clip(region, 0, 1), 2 * self.concepts.shape[::-1]).tolist()
        if size[0] < _SMALLEST_CELL * (right - left):
            box = _SMALLEST_CELL * left, _SMALLEST_CELL * top, _SMALLEST_CELL * right, _SMALLEST_CELL * bottom
            return self._smallest.resize(size, Image.Resampling.LANCZOS, box)
        return self._painted((left, top, right, bottom), size)

    @cached_property
    def _smallest(self) -> Image.Image:
        rows, columns = self.concepts.shape
        return self._painted((0, 0, columns, rows), (_SMALLEST_CELL * columns, _SMALLEST_CELL * rows))

    def _painted(self, cells: tuple[float, float, float, float], size: tuple[int, int]) -> Image.Image:
        """`cells` is the left, top, right and bottom, counted in cells."""
        left, top, right, bottom = cells
        rows, columns = self.concepts.shape
        ground = self.colors().point(lambda level: round(_GAPS * level))
        canvas = ground.resize(size, Image.Resampling.BILINEAR, cells)
        side = max(round(_DIAMETER * size[0] / (right - left)), 2)
        rng = np.random.default_rng([rows, columns])
        row, column = np.divmod(rng.permutation(rows * columns), columns)
        across, down = rng.uniform(-_JITTER, _JITTER, (2, len(row)))
        x = (column + 0.25 + 0.5 * (row % 2) + across - left) * size[0] / (right - left) - side / 2
        y = (row + 0.5 + down - top) * size[1] / (bottom - top) - side / 2
        seen = (x > -side) & (x < size[0]) & (y > -side) & (y < size[1])
        kinds = len(_LIGHTS) * self.concepts[row, column].astype(int) + rng.integers(len(_LIGHTS), size=len(row))
        chosen, disc = kinds[seen].tolist(), _disc(side)
        beads = {each: _beads()[each].resize((side, side), Image.Resampling.BICUBIC) for each in set(chosen)}
        for kind, corner in zip(chosen, np.rint([x[seen], y[seen]]).T.astype(int).tolist(), strict=True):
            canvas.paste(beads[kind], corner, disc)
        return canvas


@cache
def _vocabulary() -> MirrorStage:
    return MirrorFindings(load_study(VOCABULARY)).stages[0]


@cache
def _colors() -> NDArray[np.float32]:
    """Concepts x 3: each one's mean sRGB in the photos, brighter, since beads have gaps, and never garish."""
    colors = _vocabulary().colors
    grey = colors.mean(axis=1, keepdims=True)
    chroma = _EXPOSURE * np.ptp(colors, axis=1, keepdims=True).clip(1e-3)
    saturation = _MOST_CHROMA * np.tanh(_SATURATION * chroma / _MOST_CHROMA) / chroma
    return np.asarray(_EXPOSURE * (grey + saturation * (colors - grey))).clip(0, 1)


@cache
def _beads() -> list[Image.Image]:
    """Each concept's picture in its colour, shaded like glass that is lit from above, in each of `_LIGHTS`."""
    pictures = _vocabulary().pictures / np.float32(255)
    along = np.linspace(-1, 1, pictures.shape[1], dtype="f4")
    shade = 1.08 - _ROUNDNESS * (np.hypot(along, along[:, None] + 0.25) ** 3).clip(0, 1.6)
    pattern = _CONTRAST * (pictures - pictures.mean(axis=(1, 2), keepdims=True))
    glint = _GLINT * np.exp(-((np.hypot(along + 0.28, along[:, None] + 0.42) / 0.24) ** 2))
    beads = (_colors()[:, None, None] + pattern) * shade[..., None] + glint[..., None]
    return [Image.fromarray((255 * light * bead).clip(0, 255).astype(np.uint8)) for bead in beads for light in _LIGHTS]


@lru_cache(maxsize=16)
def _disc(side: int) -> Image.Image:
    along = np.arange(side) + 0.5 - side / 2
    return Image.fromarray((255 * ease(np.hypot(along, along[:, None]), side / 2 + 0.4, side / 2 - 1)).astype(np.uint8))
