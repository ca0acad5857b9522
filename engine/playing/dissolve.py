"""How the pictures of two pieces meet."""

import copy
from collections.abc import Sequence

import numpy as np

from pellucid.engine.frame import Frame
from pellucid.engine.motion import ease
from pellucid.engine.shapes.color import Color, luminance, rgb
from pellucid.engine.shapes.scene import Mix, Scene
from pellucid.engine.text import Text

_HOLD = 40.0
"""How much more a piece weighs while one side of its background is still sliding away."""


def dissolved(pieces: Sequence[tuple[Mix, float]], aspect: float) -> Mix:
    """One piece's words go before the next one's come, and a split background slides aside instead of turning grey."""
    if len(pieces) < 2:
        return [(scene, share * weight) for scenes, weight in pieces for scene, share in scenes]
    grounds = [[float(luminance(side)) for side in scenes[0][0].background[:2]] for scenes, _ in pieces]
    total = sum(weight for _, weight in pieces)
    light = sum(weight * sum(sides) / 2 for (_, weight), sides in zip(pieces, grounds, strict=True))
    mixed = []
    for (scenes, weight), (left, right) in zip(pieces, grounds, strict=True):
        others = (light - weight * (left + right) / 2) / max(total - weight, 1e-9)
        # Positive where the left ground is the one more like the others'.
        pull = min(max(2 * (abs(right - others) - abs(left - others)), -1), 1)
        edge, gone = Frame(aspect=aspect).half_width * (1 if pull > 0 else -1), abs(pull) * ease(weight, 1, 0.25)
        held = weight * (1 + _HOLD * pull**2 * ease(weight, 0.1, 0.7) ** 2)
        mixed += [(_yielding(scene, ease(weight, 0.5, 1), edge, gone), share * held) for scene, share in scenes]
    scale = total / sum(weight for _, weight in mixed)
    return [(scene, weight * scale) for scene, weight in mixed]


def through_ground(pieces: Sequence[tuple[Mix, float]], aspect: float) -> Mix:
    """In place of a dissolve, at half its cost: the piece that weighs most, faded to a plain ground by its lead."""
    if len(pieces) < 2:
        return dissolved(pieces, aspect)
    pieces = sorted(pieces, key=lambda piece: -piece[1])
    (scenes, most), (_, second) = pieces[:2]
    weights = [weight for _, weight in pieces]
    grounds = [min(each[0][0].background[:2], key=lambda side: float(luminance(side))) for each, _ in pieces]
    shared, shown = np.average([rgb(ground) for ground in grounds], 0, weights), (most - second) / sum(weights)
    mixed = []
    for scene, share in scenes:
        twin = faded_to_ground(scene, shown, grounds[0], Frame(aspect=aspect))
        left, right = (rgb(side) + (1 - shown) * (shared - rgb(side)) for side in twin.background[:2])
        twin.background = twin.background._replace(left=left, right=right).checked()
        mixed.append((twin, share * sum(weights)))
    return mixed


def faded_to_ground(scene: Scene, shown: float, ground: Color, frame: Frame) -> Scene:
    """The scene with its batches faded, and its background on the way to the plain `ground`, which is one side's."""
    twin, background = copy.copy(scene), scene.background
    twin.batches = tuple(batch.faded(shown) for batch in scene.batches if shown > 0)
    if background.left != background.right:
        keeps_left = abs(rgb(background.left) - rgb(ground)).sum() < abs(rgb(background.right) - rgb(ground)).sum()
        twin.background = background.swept(frame.half_width * (1 if keeps_left else -1), 1 - shown)
    return twin


def _yielding(scene: Scene, words: float, edge: float, gone: float) -> Scene:
    twin = copy.copy(scene)
    batches = (batch.faded(words) if isinstance(batch, Text) else batch for batch in scene.batches)
    twin.batches = tuple(batch for batch in batches if batch.gain > 0)
    twin.background = scene.background.swept(edge, gone)
    return twin
