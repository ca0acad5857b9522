"""Files that released versions wrote. Never write them again: every later version must open them as they are."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from refits import study_with_banks

from pellucid.engine.control_words import CONTROL_WORDS
from pellucid.engine.piece import Description
from pellucid.explainers import load_study
from pellucid.exports.recipes.embedding import read_recipe
from pellucid.sketches.catalog import load_piece

FILES, LATER_FILES = (Path(__file__).parent / "fixtures" / f"version-{number}" for number in (1, 2))
SMALL = ("--size", "160x90")


def difference(one, other):
    return abs(np.asarray(Image.open(one), int) - np.asarray(Image.open(other), int)).mean()


@pytest.mark.parametrize(
    ("study", "key", "count"), [("table", "steps", 40), ("lens", "classes", 2), ("acdte", "rules", 3)]
)
def test_a_study_opens_whole(pellucid, study, key, count):
    assert len(json.loads(pellucid("inspect", FILES / f"{study}.study", "--json").out)[key]) == count
    assert pellucid("still", FILES / f"{study}.study", "-o", "a.png", "--size", "160x90").status == 0


def test_an_exhibition_plays_through(pellucid):
    outcome = pellucid("video", FILES / "exhibition.toml", "-o", "a.mp4", "--size", "64x36", "--fps", "1")
    assert outcome.status == 0 and "40 frames" in outcome.out


@pytest.mark.parametrize(
    ("recipe", "shown"),
    [
        (FILES / "lens-recipe.png", {"tour": [["class-1", "thing_2-1"], ["class-0", "thing_1-1"]]}),
        (FILES / "shipped-lens-recipe.png", {"tour": [["class-3", "starfish-1"], ["class-1", "flamingo-3"]]}),
        (FILES / "shipped-acdte-recipe.png", {"followed": 51, "stray": 42}),
        (LATER_FILES / "shipped-lens-recipe.png", {"tour": [["class-3", "starfish-1"], ["class-1", "flamingo-2"]]}),
        (LATER_FILES / "shipped-acdte-recipe.png", {"followed": 365, "stray": 500}),
        # Its recipe is as it was saved. Its pixels are blacked out, since they looked like somebody's photograph.
        (LATER_FILES / "shipped-mirror-recipe.png", {"readings": [7, 3, 11]}),
        (LATER_FILES / "shipped-mlp-recipe.png", {"seed": 1440510676, "hidden": [14, 10]}),
    ],
)
def test_a_recipe_of_a_piece_that_is_staged_anew_shows_the_same_subjects(pellucid, recipe, shown):
    assert pellucid("still", recipe, "-o", "a.png").status == 0
    ((start,),) = (piece.starts for piece in read_recipe(Path("a.png")).pieces)
    assert start.numbers.items() >= shown.items()


@pytest.mark.parametrize("recipe", [FILES / "recipe.png", FILES / "visit-recipe.png"], ids=lambda file: file.name)
def test_a_recipe_makes_its_picture(pellucid, recipe):
    assert pellucid("still", recipe, "-o", "a.png").status == 0
    # A later version may refine how the piece is drawn, but not which run it shows.
    assert difference("a.png", recipe) < (4 if recipe.name == "recipe.png" else 1.5)


def test_a_recorded_visit_replays(pellucid):
    assert pellucid("still", "perceptron", "--touches", FILES / "visit.json", "-o", "a.png", *SMALL).status == 0
    assert difference("a.png", FILES / "visit-recipe.png") < 1.5


def test_an_export_keeps_its_names_when_its_study_is_renamed(pellucid):
    for file in ("lens.study", "lens-recipe.png"):
        shutil.copy(FILES / file, file)
    pellucid("still", "lens-recipe.png", "-o", "before.png")
    Path("names.toml").write_text((FILES / "lens-names.toml").read_text("utf-8").replace('"thing ', '"Ding '), "utf-8")
    assert "Changed 4 names" in pellucid("rename", "lens.study", "names.toml").out
    pellucid("still", "lens-recipe.png", "-o", "after.png")
    pellucid("still", "lens-recipe.png", "--study", "lens.study", "-o", "renamed.png")
    assert difference("before.png", "after.png") == 0 < difference("before.png", "renamed.png")


def test_names_without_identities_follow_a_refit_when_their_study_is_at_hand(pellucid):
    released = load_study(FILES / "lens.study")
    banks = {f"thing {number + 1}": released.arrays[f"classes/{number}/bank"][::-1] for number in (1, 0)}
    study_with_banks(banks).save("new.study")
    text = (FILES / "lens-names.toml").read_text("utf-8").replace('thing_1-1 = "concept 1"', 'thing_1-1 = "stripes"')
    Path("names.toml").write_text(text, "utf-8")
    assert pellucid("rename", "new.study", "names.toml").refused("pellucid rename NEW.study OLD.study")
    shutil.copy(FILES / "lens.study", "old.study")
    assert "Changed 1 name" in pellucid("rename", "new.study", "names.toml").out
    assert load_study("new.study").names["thing_1-2"].text == "stripes"


@pytest.mark.parametrize("file", [FILES / "words.toml", LATER_FILES / "words.toml"], ids=lambda file: file.parent.name)
def test_a_whole_translation_is_still_whole(file):
    """A lost key or blank would have it refused. A piece may gain sentences."""
    for name, section in tomllib.loads(file.read_text("utf-8")).items():
        words = CONTROL_WORDS if name == "controls" else load_piece(Description(name)).words
        names = {key: f"translated {text}" for key, text in section.get("names", {}).items()}
        changed = words.changed_by(file, section | {"names": names})
        assert changed.sentences.items() >= section["words"].items() and changed.names.items() >= names.items()
