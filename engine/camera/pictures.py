"""Picture files, and the turning and cropping of any source's pictures."""

from pathlib import Path

import numpy as np
from PIL import Image

from pellucid.common.errors import UserError
from pellucid.common.photos.decoding import FORMATS, read_photo
from pellucid.engine.camera.sources import SourceError
from pellucid.engine.shapes.images import Pixels
from pellucid.engine.venue.camera import Framing

MAX_FILE_BYTES = 256 * 2**20
_LONGEST_SIDE, _SHORTEST_SIDE = 2048, 16
"""In pixels. A larger picture is reduced, and a smaller one refused."""


def read_picture(file: Path) -> Pixels:
    """A picture file as a viewer would show it: (height, width, 3) in sRGB. Raises `SourceError` if it cannot be."""
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{file} is larger than {MAX_FILE_BYTES // 2**20} MiB. Save a smaller copy.")
        if file.suffix.lower() in (".heic", ".heif") and "HEIF" not in FORMATS:
            raise UserError(f"{file} needs the 'camera' extra. In Pellucid's folder, run: pip install '.[camera]'")
        image = read_photo(file, at_least=_LONGEST_SIDE // 2)
    except OSError as error:
        raise SourceError("unreadable", f"Cannot read {file}: {error.strerror}.") from error
    except UserError as error:
        raise SourceError("unreadable", str(error)) from error
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.LANCZOS)
    if min(image.size) < _SHORTEST_SIDE:
        raise SourceError("unreadable", f"{file} is too small or too narrow: each side needs {_SHORTEST_SIDE} pixels.")
    return np.asarray(image)


def turned(picture: Pixels, framing: Framing) -> Pixels:
    """The picture after its rotation."""
    return np.rot90(picture, -framing.rotation // 90)


def framed(picture: Pixels, framing: Framing) -> Pixels:
    """The picture turned and then cropped. It cannot be written to, since several threads may hold it."""
    picture, (left, top, right, bottom) = turned(picture, framing), framing.crop

    def between(start: float, end: float, length: int) -> slice:
        first = min(round(start * length), length - 1)
        return slice(first, max(round(end * length), first + 1))

    part = np.ascontiguousarray(picture[between(top, bottom, picture.shape[0]), between(left, right, picture.shape[1])])
    part.flags.writeable = False
    return part
