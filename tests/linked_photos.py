"""Made-up pictures that pass for linked photos: each is a sum of cosines with the signs of that photo's fingerprint."""

import io

import numpy as np
from PIL import Image
from scipy.fft import idctn

from pellucid.sketches.photographs.links import link_table


def stand_in(link, height=120):
    """As a JPEG file's bytes."""
    spectrum = np.zeros((height, round(height * link.aspect)))
    spectrum[1:17, 1:17] = np.unpackbits(link_table().fingerprint(link)).reshape(16, 16) - 0.5
    waves = idctn(spectrum)
    grey = Image.fromarray(np.uint8((128 + 32 * waves / waves.std()).clip(0, 255)))
    grey.convert("RGB").save(content := io.BytesIO(), "JPEG", quality=90)
    return content.getvalue()


def write_stand_ins(folder, links):
    """Laid out as installed photographs are."""
    for link in links:
        (folder / link.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / link.path).write_bytes(stand_in(link))
    return folder
