"""One layer's four steps, in plain words and its own numbers."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from pellucid.engine import Batch, Camera, Font, Frame, Pose, Targets, Text, Words, ease, fit_text
from pellucid.explainers.perceptron import Trace
from pellucid.sketches.perceptron.layout import COLUMN_WIDTH, MARGIN, Layout
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.run import Run
from pellucid.sketches.perceptron.stack import Stack

_POINT_REACH = 0.05
_DECIMALS = 3


class Step(NamedTuple):
    name: str
    sentence: str
    numbers: str


def reading_of(model: Model, stack: Stack, layout: Layout, camera: Camera, pose: Pose, frame: Frame) -> Iterator[Batch]:
    # The words wait until the stack has made room, and yield to it when it is enlarged.
    shown = ease(stack.bearing.attention, 0.8, 1) * ease(pose.zoom, 1.2, 1.03) * stack.gain
    if stack.bearing.open > 0.5 and frame.live:
        yield Targets(x=stack.x, z=stack.z, rx=_POINT_REACH, space="facing", name="layer")
    if shown > 0:
        for batch in _page(model, stack.run, round(stack.bearing.focus), layout, frame.aspect, frame.words, frame.live):
            yield batch.faded(shown)


@lru_cache(maxsize=8)
def _page(model: Model, run: Run, layer: int, layout: Layout, aspect: float, words: Words, live: bool) -> list[Batch]:
    frame, params, iteration = Frame(aspect=aspect), model.params, int(run.iterations[layer])
    page: list[Batch] = []

    def write(
        text: str,
        box: tuple[float, float, float, float],
        size: float,
        font: Font,
        muted: bool = False,
        align: Literal["left", "right"] = "left",
    ) -> None:
        x, top, width, height = box
        theme = model.medium_at(layout.column or x).theme
        size, color = fit_text(text, size, width, height, font), theme.muted if muted else theme.ink
        page.append(
            Text(text, x, top, size=size, font=font, align=align, anchor="top", wrap=width, color=color, space="screen")
        )

    if layout.column:
        width = COLUMN_WIDTH - 0.1
        inset = MARGIN + 0.03 + 0.2 * (frame.half_width - 1.4)
        x = -frame.half_width + inset if layout.column < 0 else frame.half_width - inset - width
        heading, pitch = (x, 0.74), 0.285
        places = [(x, 0.5 - pitch * step) for step in range(4)]
        buttons = [(x, -0.69), (x + 0.45, -0.69)]
    else:
        width, top = frame.half_width - 0.16, layout.band - frame.half_height
        pitch, columns = (layout.band - 0.24) / 2, (0.09 - frame.half_width, 0.07)
        heading = (columns[0], top - 0.02)
        places = [(x, top - 0.17 - pitch * row) for x in columns for row in range(2)]
        buttons = [(columns[1], top - 0.04), (columns[1] + 0.45, top - 0.04)]

    title = words("layer", number=words.number(iteration + 1), count=words.number(len(run.trace)))
    write(title, (*heading, width, 0.11), 0.1 if layout.column else 0.085, params.serif_font)
    sentence_height = 0.06 if layout.column else 0.125
    for step, (x, top) in zip(steps_of(run.trace, iteration, words), places, strict=True):
        write(step.name, (x, top, width, 0.07), 0.064, params.italic_font)
        write(step.numbers, (x, top - 0.08, width, 0.05), 0.045, params.sans_font)
        write(step.sentence, (x, top - 0.14, width, sentence_height), 0.053, params.serif_font, muted=True)
    if live:
        for name, (x, top), possible in zip(
            ("earlier", "later"), buttons, (layer > 0, layer < len(run) - 1), strict=True
        ):
            write(words(name), (x, top, 0.38, 0.07), 0.064, params.italic_font)
            page[-1] = page[-1].faded(1 if possible else 0.3)
            page.append(Targets(x + 0.13, top - 0.035, rx=0.22, ry=0.11, space="screen", name=name))
    return page


def steps_of(trace: Trace, iteration: int, words: Words) -> list[Step]:
    def number(value: float) -> str:
        return words.number(value, _DECIMALS)

    def operand(value: float) -> str:
        return f"({number(value)})" if round(value, _DECIMALS) < 0 else number(value)

    inputs, before, after = trace.inputs_at(iteration), trace.weights_at(iteration), trace.weights_after(iteration)
    total, guess, goal, error = (values[iteration] for values in (trace.sum, trace.guess, trace.goal, trace.error))
    if trace.table:
        most, bias = int(np.argmax(abs(after - before))), len(inputs) - 1
        column = words("bias") if most == bias else words.name(f"input-{most + 1}")
        name, row = words.name("positive" if goal > 0 else "negative"), words.number(trace.row_at(iteration))
        summed = words("sum_numbers_table", inputs=words.number(bias), row=row, name=name, sum=number(total))
        adjusted = words(
            "adjustment_numbers_table", column=column, weight=number(before[most]), new_weight=number(after[most])
        )
    else:
        summed = words(
            "sum_numbers", x=number(inputs[0]), weight=operand(before[0]), bias=operand(before[1]), sum=number(total)
        )
        weight, bias_weight, new_weight, new_bias = map(number, (*before, *after))
        adjusted = words(
            "adjustment_numbers", weight=weight, new_weight=new_weight, bias=bias_weight, new_bias=new_bias
        )
    activated = words("activation_numbers", sum=number(total), guess=number(guess))
    missed = words("error_numbers", goal=number(goal), guess=operand(guess), error=number(error))
    return [
        Step(words("sum"), words("sum_words"), summed),
        Step(words("activation"), words(f"activation_words_{trace.activation}"), activated),
        Step(words("error"), words("error_words"), missed),
        Step(words("adjustment"), words("adjustment_words" if error else "adjustment_words_none"), adjusted),
    ]
