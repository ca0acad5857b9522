"""One moment of a piece, as an image file."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from numpy.typing import NDArray
from PIL import Image, ImageCms

from pellucid.common.errors import UserError
from pellucid.common.files import whole_file
from pellucid.common.progress import SILENT, Progress
from pellucid.engine.piece import Piece
from pellucid.engine.player import Player
from pellucid.engine.render import Renderer, check_size

LATEST_TIME = 86_400.0
MOST_PIXELS = 2_000_000_000
MOST_PIXELS_IN_MEMORY = 300_000_000
_TIFF = (".tif", ".tiff")
_JPEG = {"format": "JPEG", "quality": 95, "subsampling": 0}
_PILLOW: dict[str, dict[str, Any]] = {".png": {"format": "PNG", "compress_level": 3}, ".jpg": _JPEG, ".jpeg": _JPEG}
_LONGEST_JPEG_SIDE = 65_500
_LARGEST_CLASSIC_TIFF = 2**32 - 2**25


def write_still(
    piece: Piece,
    path: Path,
    size: tuple[int, int] = (1920, 1080),
    time: float | None = None,
    *,
    force: bool = False,
    progress: Progress = SILENT,
) -> None:
    """Without a time, the piece's best moment. A TIFF has 16 bits; PNG and JPEG have 8."""
    suffix = path.suffix.lower()
    _check_request(suffix, size, time)
    player = Player([piece], size[0] / size[1])
    mix = player.scenes(player.performance.best_moment / player.performance.speed if time is None else time)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # The profile's header is dated, which would make every file differ.
    profile = profile[:24] + bytes.fromhex("07d0 0001 0001 0000 0000 0000") + profile[36:]

    with whole_file(path, force=force) as scratch, Renderer() as renderer:

        def bands(bits: Literal[8, 16]) -> Iterator[tuple[int, NDArray[Any]]]:
            top = 0
            for band in renderer.bands(mix, size, bits=bits):
                yield top, band
                top += len(band)
                progress.update("Rendering", top, size[1])

        if suffix in _TIFF:
            import tifffile

            tifffile.imwrite(
                scratch,
                (row.tobytes() for _, band in bands(16) for row in band),
                shape=(size[1], size[0], 3),
                dtype="uint16",
                photometric="rgb",
                rowsperstrip=1,
                iccprofile=profile,
                bigtiff=size[0] * size[1] * 6 > _LARGEST_CLASSIC_TIFF,
                metadata=None,
            )
        else:
            image = Image.new("RGB", size)
            for top, band in bands(8):
                image.paste(Image.fromarray(band), (0, top))
            image.save(scratch, icc_profile=profile, **_PILLOW[suffix])


def _check_request(suffix: str, size: tuple[int, int], time: float | None) -> None:
    check_size(size)
    if suffix not in (*_TIFF, *_PILLOW):
        raise UserError(f"A still cannot be a '{suffix}' file. End its name with .png, .jpg or .tif.")
    if time is not None and not (math.isfinite(time) and 0 <= time <= LATEST_TIME):
        raise UserError(f"The time is from 0 to {LATEST_TIME:,.0f} seconds, not {time:g}.")
    pixels = size[0] * size[1]
    if pixels > MOST_PIXELS:
        raise UserError(f"{size[0]}x{size[1]} is too large. A still has at most {MOST_PIXELS:,} pixels.")
    too_long = _PILLOW.get(suffix) is _JPEG and max(size) > _LONGEST_JPEG_SIDE
    if suffix not in _TIFF and (pixels > MOST_PIXELS_IN_MEMORY or too_long):
        raise UserError(f"{size[0]}x{size[1]} is too large for a {suffix} file. Write a .tif.")
