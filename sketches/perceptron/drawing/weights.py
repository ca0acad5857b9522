"""The two weights, as discs at the picture's edges that pull the ring by threads.

A pull is a weight times its input, and the two add up to the sum. A negative one stands at the left edge and a positive
one at the right. The upper disc is the weight of x, and the lower one that of the bias input.
"""

import math
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Box, Camera, Ellipses, Frame, Page, Strokes, Words, ease, mix, ramp
from pellucid.sketches.perceptron.drawing.text import name_label, placed
from pellucid.sketches.perceptron.layout.stack import Stack
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.style import GUESS_SIZE, NAME_SIZE, WEIGHTS
from pellucid.sketches.sides import RING_WIDTH, draw_ring

_THREADS = np.arange(round(WEIGHTS.strongest_pull / WEIGHTS.pull_per_thread))
_ALONG = np.linspace(0, 1, 2)


@lru_cache(maxsize=8)
def draw_weights(
    model: Model, stack: Stack, camera: Camera, aspect: float, words: Words, replayed: float | None
) -> list[Batch]:
    """The weights of the layer that is arriving, or else of the `replayed` one, which then gets a ring of its own.

    In the closed stack each is named, and the ring bears its guess as a number.
    """
    if not stack.run.shows_weights:
        return []
    layer = max(stack.progress - 1, 0) if replayed is None else replayed
    # An arriving layer has itself glided from the one before.
    centre, radii = stack.outline(camera, math.ceil(layer) if replayed is None else layer)
    box, most = _room(model, aspect), WEIGHTS.strongest_pull
    # A lesson keeps the scale of the performance's own runs, so that a weight keeps its size when a visitor takes over.
    scale = most / max([most, *(abs(run.pulls).max() for run in model.script.runs if run.shows_weights)])
    pulls = np.array([scale * stack.at(column, layer) for column in stack.run.pulls.T]).clip(-most, most)
    middle = np.clip(centre.imag, box.bottom + WEIGHTS.spread / 2, box.top - WEIGHTS.spread / 2)
    heights = np.clip(middle + np.array([1, -1]) * WEIGHTS.spread, box.bottom, box.top)
    discs = np.where(pulls < 0, box.left, box.right) + 1j * heights
    counts = abs(pulls)[:, None] / WEIGHTS.pull_per_thread
    # Seen as a circle, the ring shows a disc the arc between two tangents. The threads share it out evenly.
    seen = (discs - centre).real / radii[0] + 1j * (discs - centre).imag / radii[1]
    arcs = np.arccos(1 / np.maximum(abs(seen), 1.2))[:, None]
    shares = np.minimum(2 * (_THREADS + 0.5) / np.maximum(counts, 1) - 1, 1) * ease(counts, 0.5, 3)
    angles = np.angle(seen)[:, None] + np.arcsin(shares * np.sin(arcs))
    knots = centre + radii[0] * np.cos(angles) + 1j * radii[1] * np.sin(angles)
    strengths = (counts - _THREADS).clip(0, 1)
    points = (discs[:, None, None] + (knots - discs[:, None])[..., None] * _ALONG)[strengths > 0]
    sizes, batches = WEIGHTS.radius * abs(pulls) ** 0.5, list[Batch]()
    if replayed is not None:
        blur, tone = stack.at(stack.miss_blur, layer), mix(0.3, 1.0, stack.at(stack.nearness, layer))
        batches += draw_ring(model.sides, centre, radii, RING_WIDTH + blur, blur, tone)
    for look in model.sides if len(points) else ():
        ink = look.theme.blend == "dye"
        opacity = strengths[strengths > 0][:, None] * mix(1.0, WEIGHTS.thread_opacities[ink], _ALONG)
        width, color = WEIGHTS.thread_widths[ink], ramp(look.palette, WEIGHTS.thread_tones[ink])
        batches.append(Strokes(points.real, points.imag, width=width, color=color, opacity=opacity, **look.on_screen))
        batches.append(Ellipses(discs.real, discs.imag, rx=sizes, color=look.palette[-1], **look.on_screen))
    if model.params.captions and replayed is None:
        guess = stack.run.trace.guess[stack.run.iterations[round(layer)]]
        # Of two runs that are fading into one another, only one has words. A disc changes edges when its pull is 0.
        shown = ease(stack.gain, 0.5, 1)
        for disc, pull, size, upward in zip(discs, pulls, sizes, (1j, -1j), strict=True):
            place = complex(disc + upward * (size + 0.045))
            batches += _named(model, words, words("weight"), place, shown * ease(abs(pull), 0, 0.03))
        em = min(GUESS_SIZE, 0.6 * stack.closed_radii[0])  # It stays within a narrow ring.
        batches += _named(model, words, words.number(guess, 2, signed=True), centre - 0.75j * em, shown, em)
    return [batch.faded(ease(stack.progress, 0, 0.8)) for batch in batches]


def _named(model: Model, words: Words, text: str, place: complex, shown: float, size: float = NAME_SIZE) -> list[Batch]:
    """A word in each side's ink."""
    labels = ((look, name_label(model, words, text, look.theme.ink, 4 * size, 1, size)) for look in model.sides)
    return [batch for look, label in labels for batch in placed(label, place, side=look.side).faded(shown)]


def _room(model: Model, aspect: float) -> Box:
    """Where the centres of the discs may stand: clear of the picture's edges and of its words."""
    frame, floor = Frame(aspect=aspect), Page.of(model.params, aspect).stage.bottom
    right = frame.half_width - WEIGHTS.inset
    return Box(-right, floor + WEIGHTS.inset, right, frame.half_height - 1.7 * WEIGHTS.inset)
