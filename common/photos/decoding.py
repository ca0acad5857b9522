"""One photo file, decoded to upright sRGB pixels as a viewer would show it."""

import io
import logging
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from pellucid.common.errors import UserError
from pellucid.common.photos.bit_depth import read_deep, white_level

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF", "GIF", "BMP", "JPEG2000", "PPM")
_DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, TypeError, struct.error)
_SRGB = ImageCms.createProfile("sRGB")

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # A damaged file gets one line, of ours.
with suppress(ImportError):  # It comes with the extras.
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False)
SUFFIXES = {suffix for suffix, kind in Image.registered_extensions().items() if kind in _FORMATS}
FORMATS = tuple(kind for kind in _FORMATS if kind in Image.OPEN)
"""Those that can be read here, by Pillow's names."""


def read_photo(path: Path | str, *, at_least: int | None = None, white: float | None = None) -> Image.Image:
    """The whole photo, on white where it is transparent, without its metadata.

    With `at_least`, a large photo is reduced early, but its shorter side keeps that many pixels. `white` is the
    value that is white in a photo of more than 8 bits. By default, it follows from the photo's own largest value.
    """
    with decoding_errors(path):
        if deep := read_deep(path, FORMATS):
            image = ImageOps.exif_transpose(deep.eight_bit(white or white_level(deep.peak())))
        else:
            with Image.open(path, formats=FORMATS) as opened:
                if at_least:
                    opened.draft(None, (2 * at_least, 2 * at_least))
                image = ImageOps.exif_transpose(opened)
        profile = image.info.get("icc_profile")
        image = in_basic_mode(image)
        if at_least and (factor := min(image.size) // (2 * at_least)) > 1:
            image = image.resize((image.width // factor, image.height // factor), Image.Resampling.BOX)
    opacity = image.getchannel("A") if "A" in image.mode else None
    result = Image.new("RGB", image.size, "white")
    result.paste(as_srgb(image.convert(image.mode.removesuffix("A")), profile), mask=opacity)
    return result


@contextmanager
def decoding_errors(path: Path | str) -> Iterator[None]:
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


def in_basic_mode(image: Image.Image) -> Image.Image:
    """The image in mode L, LA, RGB, RGBA or CMYK."""
    if image.mode == "CMYK":
        return image
    colours = "L" if image.mode in ("1", "L", "LA") else "RGB"
    return image.convert(colours + "A" if image.has_transparency_data else colours)


def as_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The image as RGB, converted from its ICC profile if it has one."""
    if profile:
        try:
            return ImageCms.profileToProfile(image, io.BytesIO(profile), _SRGB, outputMode="RGB") or image
        except ImageCms.PyCMSError:
            pass  # Editors leave behind profiles that don't fit the pixels. Viewers ignore those too.
    return image.convert("RGB")
