"""All the words of one moment: labels, one sentence at a time, and while live a hint and links to other classes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Page, Targets, Words, ease
from pellucid.sketches.lens.assets import Assets
from pellucid.sketches.lens.layout.blend import ShotBlend
from pellucid.sketches.lens.layout.tables import BODY_RADIUS, Field
from pellucid.sketches.lens.sentences import HINTS
from pellucid.sketches.lens.state import ClassLink
from pellucid.sketches.visitor_drawing import draw_turn, turn_share
from pellucid.sketches.visitor_picture import CameraState

_POINTING = ("drifting", "photo", "concept", "bridge")
"""The shots whose sentence points at a picture, and so waits for it."""


def draw_text(blend: ShotBlend, quick: ShotBlend, camera: CameraState) -> Iterator[Batch]:
    """`blend` is that of the pictures, and `quick` the same with short moves. Only a shot with most of it has words."""
    assets, page, pose, frame = blend.assets, blend.page, blend.pose, blend.frame
    # Labels do not follow the camera, so they fade as soon as a visitor moves it.
    steady = ease(abs(pose.zoom - 1), 0.08, 0) * ease(abs(pose.tilt) + abs(pose.turn), 0.2, 0.05)
    # Two shots may share their labels, which then stay while one becomes the other.
    for labels in {id(layout.labels): layout.labels for _, layout, _ in quick.present}.values():
        arrived = sum(share for _, layout, share in blend.present if layout.labels is labels)
        staying = sum(share for _, layout, share in quick.present if layout.labels is labels)
        if (shown := steady * ease(arrived, 0.9, 0.998) * ease(staying, 0.5, 1)) > 0:
            yield from (label.faded(shown) for label in labels)

    steady = ease(pose.zoom, 1.1, 1) * ease(abs(pose.tilt), 0.5, 0.25)
    hinting = 1 - turn_share(camera, frame)
    yield from (line.faded(steady) for line in draw_turn(camera, page, frame, "camera_invitation", 0, 0.5))
    yield from _visitor_words(quick, steady)
    for _, layout, share in blend.present:
        yield from layout.visitor_label.faded(steady * ease(share, 0.75, 1)) if layout.visitor_label else ()
    for shot, layout, share in quick.present:
        if (shown := steady * ease(share, 0.55, 1)) == 0 or not layout.sentence or shot.visitor:
            continue
        if shot.kind in _POINTING:
            shown *= ease(sum(part for each, _, part in blend.present if each == shot), 0.55, 0.9)
        yield page.veil.faded(ease(shown, 0, 0.5) * _intrusion(blend))
        yield from page.sentence(layout.sentence).faded(shown)
        hints = [hint for hint in HINTS.get(shot.kind, ()) if hint != "hint_steps" or shot.has_steps(assets)]
        yield from (hint.faded(shown * hinting) for hint in page.hint(hints, frame, pose.presence, 0.5))
    for index in {shot.class_index for shot, _, _ in quick.present if len(assets) > 1}:
        linked = ((shot, share) for shot, layout, share in quick.present if layout.sentence and not shot.visitor)
        share = sum(share for shot, share in linked if shot.class_index == index)
        # A recording must hit the same links when it is replayed without their words.
        links = (link for link in _links(assets, page, frame.words, index) if frame.live or isinstance(link, Targets))
        yield from (link.faded(steady * ease(share, 0.55, 1)) for link in links)


def _visitor_words(quick: ShotBlend, steady: float) -> Iterator[Batch]:
    """The sentence about a visitor's picture, and the line under it. What two shots both say stays between them."""
    sentences, asides = defaultdict[str, float](float), defaultdict[str, float](float)
    for shot, layout, share in quick.present:
        if shot.visitor:
            sentences[layout.sentence] += share
            asides[layout.aside] += share
    for texts, label in ((sentences, quick.page.sentence), (asides, quick.page.aside)):
        for text, share in texts.items():
            yield from label(text).faded(steady * ease(share, 0.55, 1))


def _intrusion(blend: ShotBlend) -> float:
    """From 0 to 1, as a passing picture comes to lie behind the sentence."""
    table, floor = np.hstack([*blend.concepts.values()]), blend.page.stage.bottom
    lowest = table[Field.Y] - BODY_RADIUS * table[Field.SIZE]
    return float(np.max(ease(lowest, floor - 0.03, floor - 0.1) * ease(table[Field.OPACITY], 0, 0.3)))


@lru_cache(maxsize=64)
def _links(assets: Assets, page: Page, words: Words, index: int) -> list[Batch]:
    """The names of the classes before and after this one, in the lower corners, each with a target."""
    links: list[Batch] = []
    for step, key in ((-1, "previous"), (1, "next")):
        label = page.aside(words(key, name=words.name(assets.keys[assets.neighbour(index, step)])), 0.22, step)
        x, y = step * (page.stage.right - 0.15), label.centre.imag + 0.03
        links += [*label, Targets(x, y, rx=0.24, ry=0.075, space="screen", name=ClassLink(step))]
    return links
