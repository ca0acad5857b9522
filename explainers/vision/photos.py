"""One photo file, decoded to upright sRGB pixels as a viewer would show it."""

import io
from pathlib import Path

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from pellucid.common.errors import UserError

Pixels = NDArray[np.uint8]

MIN_SIDE = 32
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF", "GIF", "BMP", "JPEG2000", "PPM")
_SRGB = ImageCms.createProfile("sRGB")

pillow_heif.register_heif_opener(thumbnails=False)
SUFFIXES = {suffix for suffix, kind in Image.registered_extensions().items() if kind in _FORMATS}


def read_photo(path: Path | str, *, at_least: int | None = None) -> Image.Image:
    """The whole photo, on white where it is transparent, without its metadata.

    With `at_least`, a large photo is reduced early, but its shorter side keeps that many pixels.
    """
    try:
        with Image.open(path, formats=_FORMATS) as opened:
            if at_least:
                opened.draft(None, (2 * at_least, 2 * at_least))
            image = ImageOps.exif_transpose(opened)
        profile = image.info.get("icc_profile")
        image = _eight_bit(image)
        if at_least and (factor := min(image.size) // (2 * at_least)) > 1:
            image = image.resize((image.width // factor, image.height // factor), Image.Resampling.BOX)
    except UnidentifiedImageError as error:
        raise UserError(f"{path} is not a picture in a format that Pellucid reads. Save it as JPEG or PNG.") from error
    except Image.DecompressionBombError as error:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0) / 1e6
        raise UserError(f"{path} has more than {limit:.0f} megapixels. Save a smaller copy.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "the file is damaged or cut short"
        raise UserError(f"Cannot read {path}: {reason}.") from error
    opacity = image.getchannel("A") if "A" in image.mode else None
    result = Image.new("RGB", image.size, "white")
    result.paste(_srgb(image.convert(image.mode.removesuffix("A")), profile), mask=opacity)
    return result


def read_square(path: Path | str, size: int) -> Pixels:
    """What the network sees of a photo: its centre square, `size` x `size` x 3."""
    image = read_photo(path, at_least=size)
    if min(image.size) < MIN_SIDE:
        raise UserError(f"{path} is only {image.width}x{image.height} pixels. A photo needs {MIN_SIDE} on each side.")
    return np.array(ImageOps.fit(image, (size, size), Image.Resampling.BICUBIC))


def _eight_bit(image: Image.Image) -> Image.Image:
    """The image in mode L, LA, RGB, RGBA or CMYK."""
    if image.mode.startswith("I") or image.mode == "F":
        # Pillow would clip these to white instead of scaling them.
        values = np.nan_to_num(np.asarray(image, np.float32))
        white = 1 if image.mode == "F" and values.max() <= 1 else 255 if image.mode == "F" else 65535
        return Image.fromarray((values * (255 / white)).clip(0, 255).round().astype(np.uint8))
    if image.mode == "CMYK":
        return image
    colours = "L" if image.mode in ("1", "L", "LA") else "RGB"
    return image.convert(colours + "A" if image.has_transparency_data else colours)


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            return ImageCms.profileToProfile(image, io.BytesIO(profile), _SRGB, outputMode="RGB") or image
        except ImageCms.PyCMSError:
            pass  # Editors leave behind profiles that don't fit the pixels. Viewers ignore those too.
    return image.convert("RGB")
