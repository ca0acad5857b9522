"""The image files that stills, prints and sheets can be."""

import math
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pellucid.common.errors import UserError
from pellucid.exports.formats.jpeg import write_jpeg
from pellucid.exports.formats.pdf import write_pdf
from pellucid.exports.formats.png import write_png
from pellucid.exports.formats.spec import Bands, Bits, ImageSpec
from pellucid.exports.formats.tiff import write_tiff

MOST_PIXELS = 2_000_000_000


class ImageFormat(NamedTuple):
    """A kind of image file: its writer, and the depths, colour spaces and sizes that it can hold."""

    name: str
    write: Callable[[Path, ImageSpec, Bands], None]
    depths: tuple[Bits, ...]
    """The usual one first."""
    spaces: tuple[str, ...] = ("RGB", "CMYK")
    longest_side: float = math.inf
    most_pixels: int = MOST_PIXELS
    most_xmp_bytes: float = math.inf
    holds_text: bool = False

    def check(self, spec: ImageSpec, path: Path) -> None:
        """Refuse, before any drawing, what could not be written."""
        width, height = spec.size
        if spec.bits not in self.depths:
            raise UserError(f"A {self.name} cannot have {spec.bits} bits. Write a .tif.")
        if spec.profile.space not in self.spaces:
            raise UserError(f"A {self.name} cannot hold {spec.profile.space} colours. Write a .tif or a .pdf.")
        if width * height > MOST_PIXELS:
            raise UserError(f"{width}x{height} is more than {MOST_PIXELS:,} pixels. Lower the size or the ppi.")
        if width * height > self.most_pixels or max(spec.size) > self.longest_side:
            raise UserError(f"{width}x{height} pixels are too many for a {self.name}. Write a .tif.")
        if self is TIFF and spec.compression == "none":
            free = shutil.disk_usage(next(folder for folder in path.absolute().parents if folder.exists())).free
            if spec.total_bytes > free:
                raise UserError(
                    f"{path} needs {spec.total_bytes / 1e6:,.0f} MB, and its disk has {free / 1e6:,.0f} MB free. "
                    "Make room, or try --compression zip."
                )


TIFF = ImageFormat("TIFF", write_tiff, (16, 8))
_JPEG = ImageFormat("JPEG", write_jpeg, (8,), longest_side=65_500, most_pixels=300_000_000, most_xmp_bytes=65_504)
FORMATS = {
    ".png": ImageFormat("PNG", write_png, (8, 16), ("RGB",)),
    ".tif": TIFF,
    ".tiff": TIFF,
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".pdf": ImageFormat("PDF", write_pdf, (8, 16), holds_text=True),
}


def format_of(path: Path) -> ImageFormat:
    """The format that a file's suffix asks for."""
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"Cannot write a picture to {path}. End its name with .png, .tif, .jpg or .pdf.")
    return FORMATS[path.suffix.lower()]
