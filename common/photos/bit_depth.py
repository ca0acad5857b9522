"""Photos of more than 8 bits: their samples at full precision, and the sample value that is white.

A file's container says little about its values: cameras write 10, 12 or 14 bits into 16-bit TIFFs and PNGs.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import imagecodecs
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import ExifTags, Image

from pellucid.common.errors import UserError

SampleType = Literal["integer", "float"]
WhiteLevels = dict[SampleType, float]
"""The value that is white, for each kind of sample."""

_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_PNG_SIGNATURE, _PNG_DEPTH_BYTE = b"\x89PNG", 24
_FLOAT_OVERSHOOT = 1.25
"""Resampling and sharpening push floats a little above their range."""
_LARGEST_FLOAT_WHITE = 64
"""Floats that need a higher white are taken for whole-number counts."""
_MAX_MARKED_SHARE = 0.01
"""Up to this share of samples at their type's maximum are marks (a scale bar, a dead pixel), not the depth in use."""


@dataclass(frozen=True)
class Peak:
    """The largest value in a photo, and the kind of its samples."""

    kind: SampleType
    value: float


@dataclass(frozen=True)
class DeepImage:
    """An image of more than 8 bits a sample, as it is stored."""

    colours: NDArray[Any]
    """Rows x columns x 1 (grey) or 3 (RGB), all finite."""
    alpha: NDArray[Any] | None
    """Rows x columns x 1."""
    orientation: int
    """The value of the EXIF tag."""
    profile: bytes | None
    inverted: bool = False
    """Whether 0 is white."""

    def peak(self) -> Peak:
        """The largest colour value."""
        if self.colours.dtype.kind == "f":
            return Peak("float", float(self.colours.max()))
        marked = self.colours == np.iinfo(self.colours.dtype).max
        return Peak("integer", float(self.colours.max(initial=0, where=~marked | (marked.mean() > _MAX_MARKED_SHARE))))

    def eight_bit(self, white: float) -> Image.Image:
        """The image in mode L, LA, RGB or RGBA, with `white` and above at 255. Its orientation is still a tag."""
        colours = _scaled(self.colours, white)
        bands = [255 - colours if self.inverted else colours]
        if self.alpha is not None:
            opaque = 1 if self.alpha.dtype.kind == "f" else white if self.alpha.max() <= white else 65535
            bands.append(_scaled(self.alpha, opaque))
        pixels = np.concatenate(bands, axis=2)
        image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
        image.getexif()[ExifTags.Base.Orientation] = self.orientation
        image.info["icc_profile"] = self.profile
        return image


def read_deep(path: Path | str, formats: tuple[str, ...]) -> DeepImage | None:
    """A grey or RGB file's first image if it has more than 8 bits a sample, or else None.

    Pillow keeps only the high byte of 16-bit colour, so TIFF and PNG have decoders of their own.
    """
    with Path(path).open("rb") as file:
        start = file.read(_PNG_DEPTH_BYTE + 1)
    if start.startswith(_TIFF_SIGNATURES):
        return _read_tiff(path)
    with Image.open(path, formats=formats) as opened:
        if start.startswith(_PNG_SIGNATURE) and start[_PNG_DEPTH_BYTE] == 16:
            samples = imagecodecs.png_decode(Path(path).read_bytes())
        elif opened.mode.startswith(("I", "F")):
            samples = np.asarray(opened)
        else:
            return None
        colours, alpha = _bands(np.atleast_3d(samples))
        orientation = opened.getexif().get(ExifTags.Base.Orientation, 1)
        return DeepImage(colours, alpha, orientation, opened.info.get("icc_profile"))


def white_level(peak: Peak) -> float:
    """The white of the smallest usual range that holds a value: 8, 10, 12, 14, 16... bits, or 1, 2, 4... for floats."""
    value = max(peak.value / _FLOAT_OVERSHOOT if peak.kind == "float" else peak.value, 1)
    if peak.kind == "float" and value <= _LARGEST_FLOAT_WHITE:
        return float(2 ** math.ceil(math.log2(value)))
    bits = max(8, int(value).bit_length())
    return float(2 ** (bits + bits % 2) - 1)


def white_levels(peaks: Iterable[Peak]) -> WhiteLevels:
    """One white for all of a collection's integer photos, and one for its floating-point photos."""
    return {peak.kind: white_level(peak) for peak in sorted(peaks, key=lambda peak: (peak.kind, peak.value))}


def _read_tiff(path: Path | str) -> DeepImage | None:
    with tifffile.TiffFile(path) as file:
        page = file.pages.first
        photometric = tifffile.PHOTOMETRIC
        if np.max(page.bitspersample) <= 8 or page.photometric not in (
            photometric.MINISBLACK,
            photometric.MINISWHITE,
            photometric.RGB,
        ):
            return None
        if page.imagewidth * page.imagelength * page.imagedepth > 2 * (Image.MAX_IMAGE_PIXELS or math.inf):
            raise Image.DecompressionBombError
        # The five axes are separate planes, depth, rows, columns and interleaved samples.
        planes = page.asarray(squeeze=False)[:, 0]
        samples = np.moveaxis(planes, 0, 2).reshape(page.imagelength, page.imagewidth, -1)
        has_alpha = bool(page.extrasamples) and page.extrasamples[0] != tifffile.EXTRASAMPLE.UNSPECIFIED
        # Mapping software stores colour as grey with two more bands.
        bands = 3 if page.photometric == photometric.RGB else samples.shape[2] - has_alpha
        if bands not in (1, 3):
            raise UserError(f"{path} has {bands} bands. Save it as grey or RGB.")
        colours, alpha = _bands(samples[..., : bands + has_alpha])
        orientation = int(page.tags.valueof(ExifTags.Base.Orientation.value, 1))
        return DeepImage(colours, alpha, orientation, page.iccprofile, page.photometric == photometric.MINISWHITE)


def _bands(samples: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """The colours and the alpha of samples with one to four bands. Values that are not finite become 0."""
    samples = np.nan_to_num(samples, posinf=0, neginf=0)
    return (samples, None) if samples.shape[2] % 2 else (samples[..., :-1], samples[..., -1:])


def _scaled(samples: NDArray[Any], white: float) -> NDArray[np.uint8]:
    scaled = np.clip(samples, 0, white, dtype=np.float32)
    scaled *= 255 / white
    return np.asarray(scaled.round(out=scaled), np.uint8)
