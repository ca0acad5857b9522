"""Made-up studies whose photos all differ, and whose patches are cut from those photos."""

import io
from dataclasses import replace
from functools import cache

import acdte_studies
import lens_fixtures
import numpy as np
from PIL import Image

from pellucid.explainers.portraits import encode_picture, read_portraits, with_portraits
from pellucid.explainers.vision.name_digests import NameDigests

PHOTOS = 8
"""In each of LENS's two classes. ACDTE has twice as many in all."""
NAMES = [f"{folder}/Öbject_{row}.JPG" for folder in ("cats", "dogs") for row in range(PHOTOS)]
NAMES[3], NAMES[12] = "cats/secret-loan.jpg", "dogs/1999.10.png"


def photo(number, size=(96, 64)):
    coarse = np.random.default_rng(number).integers(0, 256, (8, 12, 3), np.uint8)
    return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC))


@cache
def lens_study(shift=0, names="names"):
    """Patch n of every concept is cut from photo n + 2 of its class. `shift` moves the photos to other rows."""
    study = lens_fixtures.made_up_study(2, 3, PHOTOS, thumbnails=True)
    files, facts = dict(study.files), study.facts["lens"]
    order = [group * PHOTOS + (row + shift) % PHOTOS for group in (0, 1) for row in range(PHOTOS)]
    for index, group in enumerate(facts["classes"]):
        own = order[index * PHOTOS : (index + 1) * PHOTOS]
        group["photo_names"] = [NAMES[number] for number in own] if names == "names" else []
        files |= {f"photos/{index}/{row}.webp": encode_picture(photo(number), 80) for row, number in enumerate(own)}
        for rank, concept in enumerate(group["concepts"]):
            for n in range(3):
                cut = photo(index * PHOTOS + n + 2)[9 * rank :, 20 + n :][:24, :24]
                files[f"patches/{concept['key']}/{n}.webp"] = encode_picture(cut)
    if names == "digests":
        facts["name_digests"] = NameDigests.of([NAMES[number] for number in order], "salt").model_dump(mode="json")
    return replace(study, files=files)


@cache
def acdte_study():
    """The patches of every concept in the tree are discs cut from the photos 2, 3 and 4."""
    study = acdte_studies.made_up_study(3, 3, 2 * PHOTOS, with_photos=True)
    study.facts["acdte"]["photo_names"] = NAMES
    files = {f"photos/{row}.jpg": encode_picture(photo(row)[:, 16:80], 82, "JPEG") for row in range(2 * PHOTOS)}
    disc = np.uint8(255) * (np.hypot(*np.mgrid[-15:15, -15:15]) < 12)
    portraits = {}
    for key, portrait in read_portraits(study).items():
        patches = {
            f"patches/{key}/{n}.webp": encode_picture(np.dstack([photo(n + 2)[5:35, 30:60], disc])) for n in range(3)
        }
        portraits[key], files = portrait.model_copy(update={"patches": tuple(patches)}), files | patches
    return with_portraits(study, portraits, {}, files)


def shows(content, number):
    """Whether an encoded picture has a 12 x 12 part of this photo in its middle, found by trying every place."""
    pixels = np.asarray(Image.open(io.BytesIO(content)).convert("RGBA"), np.int16)
    top, left = np.array(pixels.shape[:2]) // 2 - 6
    middle = pixels[top : top + 12, left : left + 12, :3]
    places = np.lib.stride_tricks.sliding_window_view(photo(number).astype(np.int16), middle.shape)
    return np.abs(places[..., ::4, ::4, :] - middle[::4, ::4]).mean(axis=(2, 3, 4, 5)).min() < 8
