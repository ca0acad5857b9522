"""The examples, and the rings that point at one of them or stand for a perceptron."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pellucid.engine import (
    TITLE_HEIGHT,
    Batch,
    Ellipses,
    Floats,
    Frame,
    Label,
    Line,
    Points,
    Strokes,
    clearings,
    ease,
    mix,
    ramp,
)
from pellucid.explainers.mlp import Mlp
from pellucid.sketches.mlp.examples import ExampleSet
from pellucid.sketches.mlp.layout.plane import Plane
from pellucid.sketches.mlp.model import Model
from pellucid.sketches.mlp.style import EXAMPLES, PERCEPTRONS, TIMING
from pellucid.sketches.sides import RING_RADIUS, RING_WIDTH, Sides, draw_ring

_NUDGE = 0.12
"""The step, in picture units, over which the answer's slope is measured."""
_CONFIDENT_ANSWER = 6.0
_LINE_LENGTH = 12.0


class ExampleBatches(NamedTuple):
    """Halos are glow or dye, for the negative side and for the positive one. The grains lie over both."""

    halos: tuple[Batch, Batch]
    grains: list[Batch]


def draw_examples(
    sides: Sides, plane: Plane, examples: ExampleSet, network: Mlp, gains: Floats | None, time: float, shown: float
) -> ExampleBatches:
    """Each lies along the boundary, and is larger near it. One on the wrong side is a blurred stain."""
    world, is_ink = plane.to_world(examples.inputs), examples.goals > 0
    probes = world + _NUDGE * np.array([[0], [1], [-1], [1j], [-1j]])
    answers = network.answers(plane.to_inputs(probes).astype("f4"), gains).reshape(5, -1)
    here, right, left, above, below = answers
    margins, present = here * examples.goals, examples.opacities(time)
    opacity = present * shown
    wrong = 0.5 - 0.5 * np.tanh(margins / 1.5)
    slope = (right - left) + 1j * (above - below)
    crowding = min((EXAMPLES.usual_count / (present.sum() + 1)) ** 0.25, EXAMPLES.most_growth)
    size = crowding * (1 + EXAMPLES.taught_growth * (examples.emphasis > 1))
    radius = EXAMPLES.radius * size * (1 + EXAMPLES.near_growth * ease(abs(here), _CONFIDENT_ANSWER, 0))
    arriving = ease(time - examples.comes, 2 * TIMING.example_fade, 0) * (examples.emphasis > 1)
    # Where the answer is level there is no direction to lie in, so the grain is round.
    stretch = mix(1.0, EXAMPLES.elongation, ease(abs(slope), 0, 0.3)) ** 0.5
    halo_radius = size * mix(EXAMPLES.halo_radius, EXAMPLES.wrong_radius, wrong) + EXAMPLES.arrival_radius * arriving
    halo_blur = size * mix(EXAMPLES.halo_blur, EXAMPLES.wrong_blur, wrong) + EXAMPLES.arrival_radius * arriving / 3

    def halos(index: int) -> Batch:
        look, other = sides[index], sides[1 - index]
        blend, belongs = look.theme.blend, is_ink == bool(index)
        stain = ramp(other.palette, 0.42 if blend == "glow" else 0.0 if other.theme.blend == "glow" else 0.45)
        # Only a mistake or an arrival has a halo, and one that cannot reach this side is left out.
        reaches = np.maximum(ease((answers * look.sign).max(axis=0), -1, 0) * ease(wrong, 0.4, 0.5), arriving)
        own = EXAMPLES.halo_opacity.of(blend)
        return Ellipses(
            world.real,
            world.imag,
            rx=halo_radius,
            blur=halo_blur,
            color=np.where(belongs[:, None], ramp(look.palette, 0.1), stain),
            opacity=opacity * reaches * np.where(belongs, own, EXAMPLES.wrong_opacity.of(blend)),
            blend=blend,
            side=look.side,
        )

    # On the other side's ground, each takes a colour of its own palette that shows there.
    on_paper, in_dark_tone = here > 0, 0.12 if sides.negative.theme.blend == "glow" else 0.55
    ink = ramp(sides.positive.palette, np.where(on_paper, 0.82, in_dark_tone))
    light = ramp(sides.negative.palette, np.where(on_paper & (sides.negative.theme.blend == "glow"), 0.0, 1.0))
    # Fills and rings are drawn much sooner in batches of their own.
    grains: list[Batch] = [
        Ellipses(
            world.real[rows],
            world.imag[rows],
            rx=(growth * radius / stretch)[rows],
            ry=(growth * radius * stretch)[rows],
            angle=np.angle(slope[rows]),
            width=width * size[rows],
            color=color[rows],
            opacity=opacity[rows],
        )
        for rows, growth, width, color in ((~is_ink, 0.85, 0.0, light), (is_ink, 1.25, EXAMPLES.ink_width, ink))
    ]
    return ExampleBatches((halos(0), halos(1)), grains)


def draw_pointers(model: Model, plane: Plane, playhead: float, shown: float) -> list[Batch]:
    """A ring closes in on each example that the script is pointing at."""
    batches: list[Batch] = []
    for span, inputs in model.script.marks:
        if (share := span.share(playhead, 0.5) * shown) > 0:
            radius = 0.05 + 0.06 * ease(playhead, span.start + 0.9, span.start)
            centre = complex(plane.to_world(inputs[:, None])[0])
            batches += (ring.faded(share) for ring in draw_ring(model.sides, centre, (radius, radius), 0.004))
    return batches


def draw_perceptrons(
    model: Model, plane: Plane, network: Mlp, staged: float, shown: float, frame: Frame
) -> list[Batch]:
    """The ring of the perceptron's own piece shrinks onto its line. The others join it, each a ring on a line."""
    script, sides, playhead = model.script, model.sides, frame.playhead
    single, joined = script.single.share(playhead, 2.0) * shown, script.joining.share(playhead, 2.0) * shown
    if not (single * staged or joined):
        return []
    centres, directions = _straight_lines(plane, network)
    share = ease(playhead, TIMING.title - 0.5, TIMING.title + TIMING.looking)
    centre, radius = (
        TITLE_HEIGHT * 1j * (1 - share) + complex(centres[0]) * share,
        mix(RING_RADIUS, PERCEPTRONS.ring_radius, share),
    )
    width = mix(RING_WIDTH, PERCEPTRONS.ring_width, share)
    batches = [batch.faded(single * staged**3) for batch in draw_ring(sides, centre, (radius, radius), width)]
    named = ease(share, 0.8, 1) * ease(playhead, script.joining.start + 1, script.joining.start) * shown
    if model.params.captions and named:
        batches += (name.faded(named) for name in _names_of_sides(model, plane, centres[0], directions[0], frame))
    if joined:
        arrivals = script.joining.start + np.linspace(0, TIMING.joining / 2, len(centres))
        grown = ease(playhead, arrivals, arrivals + TIMING.joining / 2)
        lines = centres[:, None] + (directions * grown**3)[:, None] * _LINE_LENGTH * np.linspace(-0.5, 0.5, 48)
        above_words = ease(lines.imag, plane.stage.bottom - 0.05, plane.stage.bottom + 0.2)
        for look in sides:
            color, opacity = ramp(look.palette, 0.8), joined * grown
            batches += (
                Strokes(
                    lines.real,
                    lines.imag,
                    width=PERCEPTRONS.line_width,
                    color=color,
                    opacity=PERCEPTRONS.line_opacity * opacity[:, None] * above_words,
                    side=look.side,
                ),
                Ellipses(
                    centres.real,
                    centres.imag,
                    rx=PERCEPTRONS.ring_radius,
                    width=PERCEPTRONS.ring_width,
                    color=color,
                    opacity=opacity * ease(centres.imag, plane.stage.bottom, plane.stage.bottom + 0.15),
                    side=look.side,
                ),
            )
    return batches


def _names_of_sides(model: Model, plane: Plane, point: complex, direction: complex, frame: Frame) -> Iterator[Batch]:
    """What the single perceptron's answers mean. Each name goes along its side of the line to the stage's edge."""
    outward, toward_plus = -direction if plane.stage.upright else direction, -1j * direction
    for look, key in zip(model.sides, ("minus", "plus"), strict=True):
        label = Label.of(
            [Line(frame.words(key), PERCEPTRONS.name_size, model.params.italic_font, look.theme.ink, rows=1)], 0.62
        )
        half, ahead = np.array([label.width, label.height]) / 2, np.array([outward.real, outward.imag])
        start = point + look.sign * toward_plus * (float(half @ abs(ahead[::-1])) + 0.05)
        corner = plane.stage.at(complex(*np.copysign(1, ahead))) - start
        steps = (np.copysign(1, ahead) * (corner.real, corner.imag) - half) / np.maximum(abs(ahead), 1e-6)
        placed = label.at(complex(start + outward * steps.min()), side=look.side)
        yield clearings(placed.box, look.theme.ground, side=look.side)
        yield from placed


def _straight_lines(plane: Plane, network: Mlp) -> tuple[Points, Points]:
    """For each neuron of the first layer, a point on the line where its sum is 0, and that line's direction."""
    weights, biases = network.layers[0][:2], network.layers[0][2]
    x, y = np.linalg.inv(plane.matrix).T @ weights
    slopes = x + 1j * y + 1e-9
    nearest = plane.examples_box.centre - (biases + plane.inputs_centre[:, 0] @ weights) / slopes.conj()
    directions = 1j * slopes / abs(slopes)
    # The first stays in the middle, and the others spread along their lines so that their rings stand apart.
    return nearest + directions * 0.6 * np.sin(2.4 * np.arange(len(biases))), directions
