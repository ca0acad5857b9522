"""All the words of one moment: labels, one sentence at a time, and while live a hint."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pellucid.engine import Batch, ease
from pellucid.sketches.lens.layout.blend import ShotBlend
from pellucid.sketches.lens.layout.tables import BODY_RADIUS, Field
from pellucid.sketches.lens.sentences import HINTS
from pellucid.sketches.visitor_drawing import draw_turn, turn_share
from pellucid.sketches.visitor_picture import CameraState

_POINTING = ("named", "melting", "gathering", "unexplained", "photo", "concept")
"""The shots whose sentence points at a picture, and so waits for it."""


def draw_text(blend: ShotBlend, quick: ShotBlend, camera: CameraState) -> Iterator[Batch]:
    """`blend` is that of the pictures, and `quick` the same with short moves. Only a shot with most of it has words."""
    assets, page, pose, frame = blend.assets, blend.page, blend.pose, blend.frame
    # Labels do not follow the camera, so they fade as soon as a visitor moves it.
    steady = ease(abs(pose.zoom - 1), 0.08, 0) * ease(abs(pose.tilt) + abs(pose.turn), 0.2, 0.05)
    # Two shots may share a label, which then stays while one becomes the other.
    arrived, staying = _label_shares(blend), _label_shares(quick)
    for label, share in staying.items():
        if (shown := steady * ease(arrived[label], 0.95, 0.999) * ease(share, 0.5, 1)) > 0:
            yield label.faded(shown)

    steady = ease(pose.zoom, 1.1, 1) * ease(abs(pose.tilt), 0.5, 0.25)
    hinting = 1 - turn_share(camera, frame)
    yield from (line.faded(steady) for line in draw_turn(camera, page, frame, "camera_invitation", 0, 1.0))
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
        yield from (hint.faded(shown * hinting) for hint in page.hint(hints, frame, pose.presence))


def _label_shares(blend: ShotBlend) -> dict[Batch, float]:
    shares = defaultdict[Batch, float](float)
    for _, layout, share in blend.present:
        for label in layout.labels:
            shares[label] += share
    return shares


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
    """From 0 to 1, as a picture comes to lie behind the sentence."""
    floor, most = blend.page.stage.bottom, ease(blend.share_of("photograph", "torn", "patches"), 0, 0.25)
    for table in blend.concepts.values():
        lowest = table[Field.Y] - BODY_RADIUS * table[Field.SIZE]
        most = max(most, np.max(ease(lowest, floor - 0.03, floor - 0.1) * ease(table[Field.OPACITY], 0, 0.3)))
    return float(most)
