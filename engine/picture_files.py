"""A user's picture file as something to draw, read once for as long as the file stays the same."""

from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from pellucid.common.files import file_stamp
from pellucid.common.inputs import note_input
from pellucid.engine.shapes.images import Picture


def picture_from(file: Path, longest: int = 4096) -> Picture:
    """The file upright and in sRGB, with at most `longest` pixels a side. Raises `UserError` if it cannot be read."""
    note_input(file)
    return _read(file.absolute(), longest, file_stamp(file))


@lru_cache(maxsize=4)
def _read(file: Path, longest: int, stamp: object) -> Picture:
    from pellucid.common.pictures import read_picture  # It loads every decoder, which most pieces need not wait for.

    pixels = np.asarray(read_picture(file, longest))
    return Picture(partial(np.asarray, pixels), pixels.shape[1] / pixels.shape[0], file.name)
