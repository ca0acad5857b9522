"""Decoding the pictures that a study holds, with Pillow's own decoders as the oracle."""

import io
from dataclasses import replace

import numpy as np
import pytest
from lens_fixtures import made_up_study
from PIL import Image

from pellucid.common.errors import UserError
from pellucid.explainers.portraits import encode_picture, picture_pixels

FORMATS = ["WEBP", "PNG"]


def study_holding(content):
    return replace(made_up_study(classes=1, concepts=2, photos=4), files={"picture": content})


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("shape", [(1, 1, 3), (17, 30), (17, 30, 3), (31, 8, 4)])
def test_grey_colour_and_transparent_pictures_decode_to_rgba(file_format, shape):
    content = encode_picture(np.random.default_rng(0).integers(0, 256, shape, np.uint8), file_format=file_format)
    expected = np.asarray(Image.open(io.BytesIO(content)).convert("RGBA"))
    np.testing.assert_allclose(picture_pixels(study_holding(content), "picture"), expected.astype(int), atol=1)


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.9])
def test_a_picture_that_is_cut_short_is_called_damaged(file_format, share):
    content = encode_picture(np.random.default_rng(0).integers(0, 256, (64, 64, 4), np.uint8), file_format=file_format)
    with pytest.raises(UserError, match="damaged"):
        picture_pixels(study_holding(content[: int(share * len(content))]), "picture")
