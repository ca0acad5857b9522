"""JPEG, for photo labs and messages."""

import io
from pathlib import Path

from PIL import Image

from pellucid.exports.formats.raster import Bands, Raster


def write_jpeg(file: Path, raster: Raster, bands: Bands) -> None:
    space = raster.profile.space
    image, top = Image.new(space, raster.size), 0
    for band in bands:
        image.paste(Image.frombytes(space, (raster.size[0], len(band)), band.tobytes()), (0, top))
        top += len(band)
    # Given the file itself, Pillow writes to its descriptor and overlooks a write that a full disk cuts short.
    encoded = io.BytesIO()
    dpi = (raster.ppi, raster.ppi)
    image.save(encoded, "JPEG", quality=95, subsampling=0, dpi=dpi, icc_profile=raster.profile.content, xmp=raster.xmp)
    file.write_bytes(encoded.getbuffer())
