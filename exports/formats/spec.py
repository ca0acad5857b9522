"""What an image file must say about its pixels."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import NDArray

from pellucid.common.typesetting.shaping import ShapedLine
from pellucid.exports.paper import PageSize
from pellucid.exports.profiles import Profile, srgb

Bits: TypeAlias = Literal[8, 16]
Compression: TypeAlias = Literal["none", "lzw", "zip"]
Pixels: TypeAlias = NDArray[Any]
"""Rows x width x channels, of uint8 or uint16."""
Bands: TypeAlias = Iterable[Pixels]
"""The picture from the top down, some rows at a time."""


class PlacedLine(NamedTuple):
    """A line of text whose baseline begins at x, y. These and its `em` are in pixels, from the image's top left."""

    line: ShapedLine
    x: float
    y: float
    em: float
    color: tuple[float, ...] | None
    """From 0 to 1, in the image's colour space. None if the pixels show the line already."""


@dataclass(frozen=True)
class ImageSpec:
    """How an image is stored. `size` is in pixels and includes the bleed, and `bleed` is in millimetres."""

    size: tuple[int, int]
    bits: Bits
    profile: Profile = field(default_factory=srgb)
    ppi: float = 72.0
    page: PageSize | None = None
    """The size after trimming."""
    bleed: float = 0.0
    compression: Compression = "zip"
    """Of a TIFF."""
    xmp: bytes = b""
    lines: tuple[PlacedLine, ...] = ()
    """For a format that holds text."""

    @property
    def bytes_per_row(self) -> int:
        """The size of one row of pixels, uncompressed."""
        return self.size[0] * self.profile.channels * self.bits // 8

    @property
    def total_bytes(self) -> int:
        """The size of all the pixels, uncompressed."""
        return self.bytes_per_row * self.size[1]
