"""Files that version 1 wrote. Never write them again: every later version must open them as they are."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pellucid.engine.piece import Description
from pellucid.sketches.catalog import load_piece

FILES = Path(__file__).parent / "fixtures" / "version-1"


@pytest.mark.parametrize(
    ("study", "key", "count"), [("table", "steps", 40), ("lens", "classes", 2), ("acdte", "rules", 3)]
)
def test_a_study_opens_whole(pellucid, study, key, count):
    assert len(json.loads(pellucid("inspect", FILES / f"{study}.study", "--json").out)[key]) == count
    assert pellucid("still", FILES / f"{study}.study", "-o", "a.png", "--size", "160x90").status == 0


def test_an_exhibition_plays_through(pellucid):
    outcome = pellucid("video", FILES / "exhibition.toml", "-o", "a.mp4", "--size", "64x36", "--fps", "1")
    assert outcome.status == 0 and "40 frames" in outcome.out


def test_a_recipe_makes_its_picture(pellucid):
    assert pellucid("still", FILES / "recipe.png", "-o", "a.png").status == 0
    remade, original = (np.asarray(Image.open(file), int) for file in ("a.png", FILES / "recipe.png"))
    # A later version may refine how the piece is drawn, but not which run it shows.
    assert abs(remade - original).mean() < 4


def test_a_whole_translation_is_still_whole():
    """A lost key or blank would have it refused, and a new key would show in English."""
    for name, section in tomllib.loads((FILES / "words.toml").read_text("utf-8")).items():
        words = load_piece(Description(name)).words
        assert words.changed_by(FILES / "words.toml", section).sentences == section["words"]
