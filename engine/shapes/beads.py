"""Thousands of small round pictures, drawn at once from one atlas."""

import math
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from pellucid.engine.arrays import Floats
from pellucid.engine.shapes.batch import Batch, BatchOptions, check_choice, check_sizes
from pellucid.engine.shapes.camera import Camera
from pellucid.engine.shapes.color import Color, to_linear
from pellucid.engine.shapes.images import Pixels

MAX_ATLAS_PIXELS = 24_000_000
"""In all its pictures together. The texture then stays within 8,192 pixels a side."""
_SMALLEST_TILE = 4
_LEVELS = np.arange(256) / 255
_ROOT_OF_LIGHT = np.rint(255 * np.sqrt(to_linear(_LEVELS))).astype(np.uint8)


class Atlas:
    """Square pictures of one size, count x side x side x 3 in 8-bit sRGB, packed for `Beads`. Make it in `prepare`."""

    def __init__(self, pictures: ArrayLike) -> None:
        given = np.asarray(pictures)
        if given.dtype != np.uint8 or given.ndim != 4 or given.shape[2:] != (given.shape[1], 3) or not given.size:
            raise ValueError(f"an atlas takes count x side x side x 3 bytes, not {given.shape} of {given.dtype}")
        count, side = given.shape[:2]
        self.columns = math.ceil(math.sqrt(2 * count))
        self.rows = math.ceil(count / self.columns)
        if count * side * side > MAX_ATLAS_PIXELS or self.columns * side > 8192 or 2 * self.rows * side > 8192:
            raise ValueError(f"{count} pictures of {side} px are too much for one atlas, so use fewer or smaller ones")
        inside = np.hypot(*np.meshgrid(*[np.arange(side) + 0.5 - side / 2] * 2)) <= side / 2
        self.colors: Floats = given[:, inside].mean(axis=1) / 255
        """Count x 3: each picture's mean sRGB colour, within its circle."""
        self.sides = [side]
        """The side of a picture at each level, in texels. Each level has about half that of the one before."""
        while self.sides[-1] >= 2 * _SMALLEST_TILE:
            self.sides.append(self.sides[-1] // 2)
        self.texels = self._packed(given)
        """Height x width x 4: the levels one under another. Each byte is the square root of linear light."""

    def __len__(self) -> int:
        return len(self.colors)

    def _packed(self, pictures: Pixels) -> Pixels:
        side = self.sides[0]
        tiles = np.zeros((self.rows * self.columns, side, side, 3), np.uint8)
        tiles[: len(pictures)] = _ROOT_OF_LIGHT[pictures]
        grid = tiles.reshape(self.rows, self.columns, side, side, 3).swapaxes(1, 2)
        whole = Image.fromarray(grid.reshape(self.rows * side, -1, 3))
        packed, top = Image.new("RGBA", (whole.width, self.rows * sum(self.sides))), 0
        for side in self.sides:
            # A box filter takes nothing from a neighbouring picture.
            packed.paste(whole.resize((self.columns * side, self.rows * side), Image.Resampling.BOX), (0, top))
            top += self.rows * side
        return np.asarray(packed)


class Beads(Batch):
    """Pictures of an atlas, cut round. They always face the viewer, and cover what is under them.

    `color` is what each bead averages to, and by default is its picture's own mean. `haze`, from 0 to 1, fades the
    picture into that flat colour. `feather` is the share of the radius over which the edge fades out.
    `mirrored` turns every picture left for right.
    """

    picture: Floats
    x: Floats
    y: Floats
    z: Floats
    radius: Floats
    haze: Floats
    feather: Floats

    def __init__(
        self,
        atlas: Atlas,
        picture: ArrayLike,
        x: ArrayLike = 0.0,
        y: ArrayLike = 0.0,
        z: ArrayLike = 0.0,
        *,
        radius: ArrayLike,
        color: Color | None = None,
        haze: ArrayLike = 0.0,
        feather: ArrayLike = 0.0,
        opacity: ArrayLike = 1.0,
        mirrored: bool = False,
        **options: Unpack[BatchOptions],
    ) -> None:
        super().__init__(**options)
        check_choice("blend", self.blend, ("over",))
        indices = np.asarray(picture)
        if indices.size and (indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= len(atlas)):
            raise ValueError(f"each picture is a whole number from 0 to {len(atlas) - 1}, its place in the atlas")
        self.atlas, self.mirrored = atlas, mirrored
        self._set_fields(
            atlas.colors[indices.astype(int)] if color is None else color,
            opacity,
            picture=indices,
            x=x,
            y=y,
            z=z,
            radius=radius,
            haze=np.clip(haze, 0, 1),
            feather=np.clip(feather, 0, 1),
        )
        check_sizes(radius=self.radius)

    def distances(self, camera: Camera, x: float, y: float) -> tuple[Floats, Floats]:
        """As `Batch.distances`."""
        seen = self.seen_by(camera).project(self.x, self.y, self.z)
        from_centre = np.where(seen.scale > 0, np.hypot(seen.x - x, seen.y - y), np.inf)
        return np.maximum(from_centre - self.radius * seen.scale, 0), from_centre
