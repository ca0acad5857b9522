"""A user's picture file with its transparency, for a logo, a picture piece or a concept."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from pellucid.common.inputs import note_input
from pellucid.common.photos.decoding import FORMATS, as_srgb, decoding_errors, in_basic_mode


def read_picture(path: Path, longest: int) -> Image.Image:
    """The picture as upright sRGB with alpha, without its metadata, reduced to at most `longest` pixels a side."""
    note_input(path)
    with decoding_errors(path), warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        with Image.open(path, formats=FORMATS) as opened:
            scale = longest / max(opened.size)
            opened.draft(None, (max(round(opened.width * scale), 1), max(round(opened.height * scale), 1)))
            ImageOps.exif_transpose(opened, in_place=True)
            profile, image = opened.info.get("icc_profile"), in_basic_mode(_eight_bit(opened))
            image.thumbnail((longest, longest), Image.Resampling.LANCZOS)
        picture = as_srgb(image.convert(image.mode.removesuffix("A")), profile)
        picture.putalpha(image.getchannel("A") if "A" in image.mode else 255)
    picture.info.clear()
    return picture


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow narrows colour pictures by itself, but would clip a grey one of 16 bits to white."""
    if not image.mode.startswith("I"):
        return image
    return Image.fromarray((np.asarray(image).clip(0, 65_535) >> 8).astype(np.uint8))
