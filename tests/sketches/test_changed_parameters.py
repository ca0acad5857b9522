"""What a piece keeps when only its look changes must be what it would have made anew."""

import numpy as np
import pytest

from pellucid.engine import Images
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.mlp.story import story


def test_the_networks_kept_story_is_the_one_that_its_parameters_give():
    scripts = []
    for settings in ({}, {"open": 0.3, "captions": False}, {"open": 0}, {"theme": "paper", "boundaries": 3}):
        model = load_piece(Description("mlp", settings={"task": "moons", "examples": 20, **settings})).perform().model
        kept, fresh = model.script, story(model.params, model.start.acts, np.random.default_rng(model.start.seed))
        assert [(one.time, len(one.trail)) for one in kept.keyframes] == [
            (one.time, len(one.trail)) for one in fresh.keyframes
        ]
        assert (kept.duration, kept.openness(9), kept.timeline.cues) == (
            fresh.duration,
            fresh.openness(9),
            fresh.timeline.cues,
        )
        scripts.append(kept)
    assert scripts[0].keyframes is scripts[1].keyframes


@pytest.mark.parametrize("name", ["lens", "acdte"])
def test_concepts_pictures_outlast_a_palette_but_not_a_theme(name):
    def pictures(**settings):
        player = Player([load_piece(Description(name, settings=settings))], 16 / 9)
        batches = player.scenes(player.best_moment)[0][0].batches
        shown = (picture for batch in batches if type(batch) is Images for picture in batch.pictures)
        return {picture for picture in shown if picture.label != "the photo"}

    first = pictures()
    assert first and first == pictures(palette="#f80,#08f") and not first & pictures(theme="paper")
