"""Playing the perceptron piece, and reading its scenes."""

from hypothesis import strategies as st

from pellucid.engine import Ellipses, Text
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.sketches.catalog import load_piece

seeds, aspects = st.integers(0, 10_000), st.floats(9 / 16, 32 / 9)


def player_of(aspect=16 / 9, seed=1, sketch="perceptron", live=True, **settings):
    return Player([load_piece(Description(str(sketch), seed=seed, settings=settings))], aspect, live=live)


def written(scene):
    return [line for batch in scene.batches if isinstance(batch, Text) and batch.gain for line in batch.texts]


def centres(scene):
    """Where the last run's centre points appear."""
    points = [batch for batch in scene.batches if type(batch) is Ellipses and batch.space == "facing"][-1]
    return scene.camera.project(points.x, points.y, points.z)
