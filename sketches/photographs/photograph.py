"""One photograph, and the pictures that are cut from it."""

from dataclasses import dataclass
from typing import Protocol, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageFilter

from pellucid.engine import Box, Floats, Picture, Points, ease
from pellucid.explainers.edits import Caption
from pellucid.sketches.photographs.patches import SQUARE

MOST_PIXELS = 4096
"""On a cutting's longer side."""
_BACKDROP_PIXELS, _BACKDROP_BLUR = 96, 5

Region = tuple[float, float, float, float]
"""The left, top, right and bottom of a part of a photograph, as shares of its width and height."""


class Source(Protocol):
    """What gives a photograph's pixels."""

    def painted(self, region: Region, size: tuple[int, int]) -> Image.Image:
        """A region in RGB, at this width and height."""

    def colors(self) -> Image.Image:
        """The whole, in RGB, at any size."""


class CutOptions(TypedDict, total=False):
    """The keywords of `Photograph.cut`."""

    pixels: int
    mask: ArrayLike | None
    rounding: float
    feather: float


@dataclass(frozen=True, eq=False)
class Cutting:
    """A part of a photograph, ready to draw."""

    picture: Picture
    box: Box
    """Where it lies in the photograph, in photo units."""


@dataclass(frozen=True, eq=False)
class Photograph:
    """A study's photograph, or the beads that stand for it. Its methods belong in `prepare`."""

    source: Source
    aspect: float
    """Its width over its height."""
    real: bool
    """False if it is redrawn in beads, which a piece must then say."""
    credit: str = ""
    """Its photographer, or else its data set, if either is known."""
    caption: Caption | None = None

    @property
    def bounds(self) -> Box:
        """The whole photograph, in photo units."""
        return Box.about(0j, 2 * max(self.aspect, 1), 2 * max(1 / self.aspect, 1))

    def cut(
        self,
        box: Box | None = None,
        *,
        pixels: int = 1024,
        mask: ArrayLike | None = None,
        rounding: float = 0.0,
        feather: float = 0.0,
    ) -> Cutting:
        """The whole, or what of `box` lies within it, with `pixels` on its longer side.

        `mask` is rows x columns over the centre square, and 1 where it is opaque. Without a box, the cutting is
        trimmed to it. `rounding` runs from 0, a rectangle, to 1, an ellipse. The edge fades over `feather`, a share
        of the shorter side.
        """
        cover = None if mask is None else np.asarray(mask, np.float32).clip(0, 1)
        whole, wanted = self.bounds, box or (self.bounds if cover is None else _extent(cover))
        box = Box(*map(max, wanted[:2], whole[:2]), *map(min, wanted[2:], whole[2:]))
        if min(box.width, box.height) <= 0:
            raise ValueError(f"{wanted} lies outside the photograph, which fills {whole}")
        scale = min(pixels, MOST_PIXELS) / max(box.width, box.height)
        size = max(round(scale * box.width), 1), max(round(scale * box.height), 1)
        image = self.source.painted(_region(box, whole), size)
        alpha = _outline(size, rounding, feather) * (1 if cover is None else _over(box, size, cover))
        image.putalpha(Image.fromarray(np.asarray(255 * alpha + 0.5, np.uint8)) if np.ndim(alpha) else 255)
        return _cutting(image, box)

    def square(self, **options: Unpack[CutOptions]) -> Cutting:
        """The centre square, which is what the network saw."""
        return self.cut(SQUARE, **options)

    def backdrop(self) -> Cutting:
        """The whole as a blur of its colours, to fill what a photograph leaves of the screen."""
        small = self.source.colors().resize((_BACKDROP_PIXELS, _BACKDROP_PIXELS), Image.Resampling.BOX)
        blurred = small.filter(ImageFilter.GaussianBlur(_BACKDROP_BLUR))
        size = round(_BACKDROP_PIXELS * self.bounds.width), round(_BACKDROP_PIXELS * self.bounds.height)
        return _cutting(blurred.resize(size, Image.Resampling.BICUBIC), self.bounds)

    def dots(self, count: int) -> tuple[Points, Floats]:
        """About so many places on a grid over the whole, in photo units, and their sRGB colours, places x 3."""
        rows = max(round((count / self.aspect) ** 0.5), 1)
        columns = max(count // rows, 1)
        across, down = ((np.arange(cells) + 0.5) / cells - 0.5 for cells in (columns, rows))
        places = across * self.bounds.width - 1j * down[:, None] * self.bounds.height
        colors = np.asarray(self.source.colors().resize((columns, rows), Image.Resampling.BOX))
        return np.asarray(places, complex).ravel(), colors.reshape(-1, 3) / 255


def _cutting(image: Image.Image, box: Box) -> Cutting:
    pixels = np.asarray(image.convert("RGBA"))
    return Cutting(Picture(lambda: pixels, box.width / box.height, "the photos"), box)


def _region(box: Box, whole: Box) -> Region:
    left, right = ((edge - whole.left) / whole.width for edge in (box.left, box.right))
    top, bottom = ((whole.top - edge) / whole.height for edge in (box.top, box.bottom))
    return left, top, right, bottom


def _extent(cover: NDArray[np.float32]) -> Box:
    """The box round all that a mask lets through, with a cell to spare for its soft edge."""
    if not cover.any():
        return SQUARE
    rows, columns = (np.flatnonzero(cover.any(axis=axis)) for axis in (1, 0))
    top, bottom = np.clip([rows[0] - 1, rows[-1] + 2], 0, cover.shape[0]) * 2 / cover.shape[0]
    left, right = np.clip([columns[0] - 1, columns[-1] + 2], 0, cover.shape[1]) * 2 / cover.shape[1]
    return Box(float(left - 1), float(1 - bottom), float(right - 1), float(1 - top))


def _over(box: Box, size: tuple[int, int], cover: NDArray[np.float32]) -> NDArray[np.float32]:
    """A mask at the pixels of a box. It is 0 beyond the centre square."""
    left, top, right, bottom = np.multiply(_region(box, SQUARE), 2 * cover.shape[::-1]).tolist()
    extent = Image.Transform.EXTENT, (left, top, right, bottom)
    return np.asarray(Image.fromarray(cover).transform(size, *extent, Image.Resampling.BICUBIC)).clip(0, 1)


def _outline(size: tuple[int, int], rounding: float, feather: float) -> Floats | float:
    """The opacity of each pixel within a rounded rectangle."""
    if not (rounding or feather):
        return 1.0
    x, y = (np.abs(np.linspace(1 / side - 1, 1 - 1 / side, side, dtype="f4")) for side in size)
    # Feathered corners are rounded too, or they would show a crease.
    corner = min(max(rounding, 2 * feather), 1)
    inside = corner - np.hypot((x - 1 + corner).clip(0), (y[:, None] - 1 + corner).clip(0))
    return np.asarray(ease(inside, 0, max(min(2 * feather, 1), min(3 / min(size), corner))))
