"""A user's picture file, decoded as a viewer would show it: upright, and in sRGB."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from pellucid.common.errors import UserError
from pellucid.common.inputs import note_input

with suppress(ImportError):  # It comes with the `explain` extra.
    import_module("pillow_heif").register_heif_opener(thumbnails=False)
_KNOWN = Image.registered_extensions()
FORMATS = tuple(
    kind
    for kind in ("JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF", "GIF", "BMP", "JPEG2000", "PPM")
    if kind in _KNOWN.values()
)
"""Pillow's names for the formats that are read."""
SUFFIXES = {suffix for suffix, kind in _KNOWN.items() if kind in FORMATS}
_DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, TypeError, struct.error)
_SRGB = ImageCms.createProfile("sRGB")


def read_picture(path: Path, longest: int) -> Image.Image:
    """The picture as RGBA without its metadata, reduced so that no side has more than `longest` pixels."""
    note_input(path)
    with decoding(path), warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        with Image.open(path, formats=FORMATS) as opened:
            scale = longest / max(opened.size)
            opened.draft(None, (max(round(opened.width * scale), 1), max(round(opened.height * scale), 1)))
            ImageOps.exif_transpose(opened, in_place=True)
            profile, image = opened.info.get("icc_profile"), basic_mode(_eight_bit(opened))
            image.thumbnail((longest, longest), Image.Resampling.LANCZOS)
        picture = srgb(image.convert(image.mode.removesuffix("A")), profile)
        picture.putalpha(image.getchannel("A") if "A" in image.mode else 255)
    picture.info.clear()
    return picture


@contextmanager
def decoding(path: Path | str) -> Iterator[None]:
    """Turn the decoders' errors into one line about this file."""
    try:
        yield
    except UnidentifiedImageError as error:
        raise UserError(f"{path} is not a picture in a format that Pellucid reads. Save it as JPEG or PNG.") from error
    except Image.DecompressionBombError as error:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0) / 1e6
        raise UserError(f"{path} has more than {limit:.0f} megapixels. Save a smaller copy.") from error
    except _DECODING_ERRORS as error:
        reason = getattr(error, "strerror", None) or "the file is damaged or cut short"
        raise UserError(f"Cannot read {path}: {reason}.") from error


def basic_mode(image: Image.Image) -> Image.Image:
    """The image in mode L, LA, RGB, RGBA or CMYK."""
    if image.mode == "CMYK":
        return image
    colours = "L" if image.mode in ("1", "L", "LA") else "RGB"
    return image.convert(colours + "A" if image.has_transparency_data else colours)


def srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The image as RGB, converted from its ICC profile if it has one."""
    if profile:
        try:
            return ImageCms.profileToProfile(image, io.BytesIO(profile), _SRGB, outputMode="RGB") or image
        except ImageCms.PyCMSError:
            pass  # Editors leave behind profiles that don't fit the pixels. Viewers ignore those too.
    return image.convert("RGB")


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow narrows colour pictures by itself, but would clip a grey one of 16 bits to white."""
    if not image.mode.startswith("I"):
        return image
    return Image.fromarray((np.asarray(image).clip(0, 65_535) >> 8).astype(np.uint8))
