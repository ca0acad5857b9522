"""A real photograph at any size. Enlarged, it should look like a grainy print, and not like pixels."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from pellucid.sketches.photographs.photograph import Region

_ENLARGED = 1.5
"""From this many pixels for one of its own, a photograph is cleaned and gets grain."""
_SMOOTHED_LEVELS = 14
"""Differences of about this many levels of 255, or fewer, are taken for the ripples of compression."""
_GRAIN_LEVELS, _FULL_GRAIN_AT, _GRAIN_SIDE = 3.6, 5, 512
_LARGEST_CLEANED = 700
"""In pixels. The ripples of a larger photograph are too fine to matter."""


@dataclass(frozen=True, eq=False)
class Print:
    """The `Source` of a real photograph."""

    image: Image.Image

    def colors(self) -> Image.Image:
        """The photograph as it is."""
        return self.image

    def painted(self, region: Region, size: tuple[int, int]) -> Image.Image:
        """A region at this width and height."""
        left, top, right, bottom = np.multiply(np.clip(region, 0, 1), 2 * self.image.size).tolist()
        factor = size[0] / (right - left)
        image = self._cleaned if factor >= _ENLARGED else self.image
        resized = image.resize(size, Image.Resampling.LANCZOS, (left, top, right, bottom))
        if factor < _ENLARGED:
            return resized
        levels = _GRAIN_LEVELS * min(factor / _FULL_GRAIN_AT, 1)
        tile = np.asarray(128.5 + levels * _grain(), np.uint8)
        grain = np.pad(tile, [(0, max(side - _GRAIN_SIDE, 0)) for side in size[::-1]], "wrap")[: size[1], : size[0]]
        return ImageChops.add(resized, Image.fromarray(grain).convert("RGB"), offset=-128)

    @cached_property
    def _cleaned(self) -> Image.Image:
        """Without the blocks and ripples of JPEG, by a bilateral filter, which keeps edges."""
        if max(self.image.size) > _LARGEST_CLEANED:
            return self.image
        own = np.asarray(self.image, np.float32)
        padded, (rows, columns, _) = np.pad(own, [(1, 1), (1, 1), (0, 0)], "edge"), own.shape
        total, weights = np.zeros_like(own), np.zeros((rows, columns, 1), np.float32)
        for down, across in np.ndindex(3, 3):
            near = padded[down : down + rows, across : across + columns]
            difference = np.einsum("ijk,ijk->ij", near - own, near - own)[..., None] / (6 * _SMOOTHED_LEVELS**2)
            weight = np.exp(-difference - ((down - 1) ** 2 + (across - 1) ** 2) / 2)
            total += weight * near
            weights += weight
        return Image.fromarray((total / weights + 0.5).astype(np.uint8))


@cache
def _grain() -> NDArray[np.float32]:
    """A square of noise that tiles, with a deviation of 1 and grains of about two pixels."""
    noise = np.random.default_rng(0).standard_normal((_GRAIN_SIDE, _GRAIN_SIDE), np.float32)
    for axis in (0, 1):
        noise += 0.35 * (np.roll(noise, 1, axis) + np.roll(noise, -1, axis))
    return np.asarray(noise / noise.std())
