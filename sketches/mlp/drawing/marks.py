"""The examples, and the rings that point at one of them or stand for a perceptron."""

from typing import NamedTuple

import numpy as np

from pellucid.engine import TITLE_HEIGHT, Batch, Ellipses, Floats, Frame, Points, Strokes, ease, mix, ramp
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
    here, right, left, above, below = network.answers(plane.to_inputs(probes).astype("f4"), gains).reshape(5, -1)
    margins, opacity = here * examples.goals, examples.opacities(time) * shown
    wrong = 0.5 - 0.5 * np.tanh(margins / 1.5)
    slope = (right - left) + 1j * (above - below)
    crowding = min((EXAMPLES.usual_count / (examples.opacities(time).sum() + 1)) ** 0.25, EXAMPLES.most_growth)
    size = crowding * (1 + EXAMPLES.taught_growth * (examples.emphasis > 1))
    radius = EXAMPLES.radius * size * (1 + EXAMPLES.near_growth * ease(abs(here), _CONFIDENT_ANSWER, 0))
    arriving = ease(time - examples.comes, 2 * TIMING.example_fade, 0) * (examples.emphasis > 1)
    # Where the answer is level there is no direction to lie in, so the grain is round.
    stretch = mix(1.0, EXAMPLES.elongation, ease(abs(slope), 0, 0.3)) ** 0.5

    def halos(index: int) -> Batch:
        look, other = sides[index], sides[1 - index]
        blend, belongs = look.theme.blend, is_ink == bool(index)
        stain = ramp(other.palette, 0.42 if blend == "glow" else 0.0 if other.theme.blend == "glow" else 0.45)
        return Ellipses(
            world.real,
            world.imag,
            rx=size * mix(EXAMPLES.halo_radius, EXAMPLES.wrong_radius, wrong) + EXAMPLES.arrival_radius * arriving,
            blur=size * mix(EXAMPLES.halo_blur, EXAMPLES.wrong_blur, wrong) + EXAMPLES.arrival_radius * arriving / 3,
            color=np.where(belongs[:, None], ramp(look.palette, 0.1), stain),
            opacity=opacity * np.where(belongs, EXAMPLES.halo_opacity.of(blend), EXAMPLES.wrong_opacity.of(blend)),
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
        for rows, growth, width, color in ((~is_ink, 0.85, 0.0, light), (is_ink, 1.15, EXAMPLES.ink_width, ink))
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
    model: Model, plane: Plane, network: Mlp, error: float, staged: float, shown: float, frame: Frame
) -> list[Batch]:
    """The title's ring shrinks onto the first perceptron's line. The others join it, each a ring on a line."""
    script, sides, playhead = model.script, model.sides, frame.playhead
    single, joined = script.single.share(playhead, 2.0), script.joining.share(playhead, 2.0) * shown
    if staged == 1 and not (single * shown or joined):
        return []
    centres, directions = _straight_lines(plane, network)
    share = staged if single else 0.0
    radius = mix(RING_RADIUS, PERCEPTRONS.ring_radius, share) * (1 if single else 1 + staged / 3)
    ring = draw_ring(
        sides,
        TITLE_HEIGHT * 1j * (1 - share) + complex(centres[0]) * share,
        (radius, radius),
        mix(RING_WIDTH, PERCEPTRONS.ring_width, share),
        staged * PERCEPTRONS.ring_blur_per_error * error,
    )
    batches = [batch.faded(staged * single * shown) for batch in ring]
    if joined:
        arrivals = script.joining.start + np.linspace(0, TIMING.joining / 2, len(centres))
        grown = ease(playhead, arrivals, arrivals + TIMING.joining / 2)
        lines = centres[:, None] + (directions * grown**3)[:, None] * _LINE_LENGTH * np.linspace(-0.5, 0.5, 120)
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
                    rx=PERCEPTRONS.joined_radius,
                    width=PERCEPTRONS.ring_width * 0.6,
                    color=color,
                    opacity=opacity,
                    side=look.side,
                ),
            )
    return batches


def _straight_lines(plane: Plane, network: Mlp) -> tuple[Points, Points]:
    """For each neuron of the first layer, a point on the line where its sum is 0, and that line's direction."""
    weights, biases = network.layers[0][:2], network.layers[0][2]
    x, y = np.linalg.inv(plane.matrix).T @ weights
    slopes = x + 1j * y + 1e-9
    nearest = plane.examples_box.centre - (biases + plane.inputs_centre[:, 0] @ weights) / slopes.conj()
    directions = 1j * slopes / abs(slopes)
    # The first stays in the middle, and the others spread along their lines so that their rings stand apart.
    return nearest + directions * 0.6 * np.sin(2.4 * np.arange(len(biases))), directions
