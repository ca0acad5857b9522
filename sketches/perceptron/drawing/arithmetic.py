"""One layer's sum, activation, error and adjustment, in plain words and its own numbers."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pellucid.engine import Batch, Frame, Label, Line, Pose, Targets, Words, ease
from pellucid.sketches.perceptron.layout.framing import Layout
from pellucid.sketches.perceptron.layout.stack import Stack
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.run import Run
from pellucid.sketches.perceptron.sentences import operations
from pellucid.sketches.perceptron.state import Touchable
from pellucid.sketches.perceptron.style import STACK

_POINT_REACH = 0.05


def draw_arithmetic(model: Model, stack: Stack, layout: Layout, pose: Pose, frame: Frame) -> Iterator[Batch]:
    """The focused layer's arithmetic, beside or below the open stack, and the targets that choose another layer."""
    # The words wait until the stack has made room, and yield to it when it is enlarged.
    shown = ease(stack.pose.attention, 0.8, 1) * ease(pose.zoom, 1.2, 1.03) * stack.gain
    if stack.pose.open > 0.5:
        yield Targets(x=stack.x, z=stack.z, rx=_POINT_REACH, space="facing", name=Touchable.LAYERS)
    if shown > 0:
        heading, steps = _page(model, stack.run, round(stack.pose.focus), layout, frame.aspect, frame.words)
        yield from heading.faded(shown)
        yield from (text for step in steps for text in step.faded(shown))


class _Places(NamedTuple):
    """The top left corners of all that is written."""

    heading: complex
    steps: list[complex]
    width: float


def _places(layout: Layout, aspect: float) -> _Places:
    frame = Frame(aspect=aspect)
    if layout.column_side:
        width, inset = STACK.column_width - 0.06, STACK.margin + 0.2 * (frame.half_width - 1.4)
        x = -frame.half_width + inset if layout.column_side < 0 else frame.half_width - inset - width
        return _Places(x + 0.8j, [complex(x, 0.57 - 0.31 * step) for step in range(4)], width)
    top, pitch = layout.band_height - frame.half_height, (layout.band_height - 0.24) / 2
    columns = (0.09 - frame.half_width, 0.07)
    steps = [complex(x, top - 0.16 - pitch * row) for x in columns for row in range(2)]
    return _Places(complex(columns[0], top - 0.02), steps, frame.half_width - 0.16)


def _hung(lines: list[Line], corner: complex, width: float) -> Label:
    return Label.of(lines, width).in_column(corner)


@lru_cache(maxsize=8)
def _page(model: Model, run: Run, layer: int, layout: Layout, aspect: float, words: Words) -> tuple[Label, list[Label]]:
    params, iteration, places = model.params, int(run.iterations[layer]), _places(layout, aspect)
    title = words("layer", number=words.number(iteration + 1), count=words.number(len(run.trace)))
    ink = model.sides.at(layout.column_side or places.heading.real).theme.ink
    heading = Line(title, 0.115 if layout.column_side else 0.09, params.serif_font, ink, rows=0.9)
    steps = []
    for (name, sentence, numbers), corner in zip(operations(run.trace, iteration, words), places.steps, strict=True):
        theme = model.sides.at(layout.column_side or corner.real).theme
        size, rows = (0.074, 1) if layout.column_side else (0.064, 1.85)
        lines = [
            Line(name, 0.054, params.italic_font, theme.muted, rows=0.9),
            Line(sentence, size, params.serif_font, theme.ink, rows=rows),
            Line(numbers, 0.047, params.sans_font, theme.muted, gap=0.018, rows=0.9),
        ]
        steps.append(_hung(lines, corner, places.width))
    return _hung([heading], places.heading, places.width), steps
