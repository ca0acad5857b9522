"""What an image file must say about its pixels."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from pellucid.exports.paper import Page
from pellucid.exports.profiles import Profile, srgb

Bits: TypeAlias = Literal[8, 16]
Compression: TypeAlias = Literal["none", "lzw", "zip"]
Bands: TypeAlias = Iterable[NDArray[Any]]
"""The picture from the top down, some rows at a time."""


@dataclass(frozen=True)
class Raster:
    size: tuple[int, int]
    bits: Bits
    profile: Profile = field(default_factory=srgb)
    ppi: float = 72.0
    page: Page | None = None
    """The size after trimming."""
    bleed: float = 0.0
    compression: Compression = "zip"
    """Of a TIFF."""
    xmp: bytes = b""

    @property
    def bytes_per_row(self) -> int:
        return self.size[0] * self.profile.channels * self.bits // 8

    @property
    def total_bytes(self) -> int:
        return self.bytes_per_row * self.size[1]
