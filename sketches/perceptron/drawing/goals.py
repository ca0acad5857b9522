"""The goals: for each a dotted ring that waits for a guess, a thread through the open stack, and its name."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Camera, Ellipses, Frame, Label, Page, Strokes, Targets, clearings, ease, mix
from pellucid.sketches.perceptron.drawing.text import name_label, page_of, placed
from pellucid.sketches.perceptron.layout.stack import Stack
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.state import Touchable
from pellucid.sketches.perceptron.style import GOAL, NAME_SIZE, WEIGHTS
from pellucid.sketches.sides import Sides

_NAME_MARGIN = 0.03
_clearing = lru_cache(maxsize=8)(clearings)


def draw_goals(model: Model, stack: Stack, moved: float | None, camera: Camera, frame: Frame) -> Iterator[Batch]:
    """A run's goals. `moved` is the position of one that a visitor drags, on the scale of the guesses."""
    table, opened, shown = stack.run.trace.table, stack.pose.open, stack.gain * (1 - stack.dissolved)
    rx, ry = float(stack.rx[-1]), float(stack.ry[-1])
    if not table:
        rx, ry = (mix(radius + GOAL.gap, own, opened) for radius, own in zip(stack.closed_radii, (rx, ry), strict=True))
    for goal, place in stack.run.goals.items():
        x = (place if moved is None else moved) * stack.framing.scale
        theme = model.sides.at(x).theme
        if not table and opened < 0.4:
            yield from (dots.faded(shown * ease(opened, 0.4, 0)) for dots in _dots(model.sides, x, rx, ry))
            yield Targets(x, rx=rx + GOAL.reach, ry=ry + 1.5 * GOAL.reach, name=Touchable.GOAL).faded(shown)
        if opened > 0:
            depths = np.linspace(-stack.pose.depth, 0, 8)
            fade = np.linspace(0.15, 0.6, 8)[None] ** (2 if theme.blend == "glow" else 0.7)
            yield Strokes(x, 0, depths, width=0.0018, color=theme.ink, opacity=fade * opened * shown)

        (_, foot_x), (centre_y, foot_y), _ = camera.project(x, np.array([0, -ry]))
        top = mix(foot_y - 0.03, centre_y, opened)
        bottom = min(foot_y, centre_y) - mix(0.115 if table else 0.03, 0.045, opened)
        page = page_of(model, frame.aspect, camera.shift_x, x)
        # On a narrow ground the sentence takes two rows, and the name moves up out of its way.
        lowest = page.stage.bottom + NAME_SIZE * (1.6 if table else 1) - 0.015
        bottom += min(max(lowest - bottom, 0), 0.08) * (1 - opened)
        # Of two runs that are fading into one another, only one names its goal.
        fits = ease(shown, 0.5, 1) * ease(bottom, -frame.half_height + 0.06, -frame.half_height + 0.12)
        fits *= ease(abs(foot_x), frame.half_width, frame.half_width - _NAME_MARGIN)
        yield _tick(float(foot_x), float(top), float(bottom), theme.ink).faded(fits * (1 if table else opened))
        if model.params.captions and table:
            name = frame.words.name("positive" if goal > 0 else "negative")
            yield from _class_name(model, name, page, complex(foot_x, bottom), frame).faded(fits)
        elif model.params.captions:
            # With `sign` the goal is only a side.
            number = frame.words.number(goal if moved is None or not stack.run.is_chase else moved, 2, signed=True)
            name = frame.words("goal" if stack.run.trace.activation == "sign" else "goal_number", goal=number)
            yield from (each.faded(fits) for each in _goal_name(model, name, complex(foot_x, bottom), opened, frame))


def _class_name(model: Model, name: str, page: Page, top: complex, frame: Frame) -> Label:
    """A table's class, which hangs from `top` but keeps to its own side's page."""
    wrap = round(min(page.box.width - 2 * _NAME_MARGIN, 0.8), 1) * 0.9
    label = name_label(model, frame.words, name if wrap > 0 else "", page.theme.ink, max(wrap, 0.1), 1.5)
    inset = _NAME_MARGIN + label.width / 2
    x = min(max(top.real, page.box.left + inset), page.box.right - inset)
    return placed(label, complex(x, top.imag - 0.008 - label.height / 2))


def _goal_name(model: Model, name: str, top: complex, opened: float, frame: Frame) -> Iterator[Batch]:
    """The word that hangs from `top`, across the line if need be. Live, two arrowheads beside it invite a drag."""
    for look in model.sides:
        label = name_label(model, frame.words, name, look.theme.ink, 0.56, 1.5)
        # It keeps clear of the lower weight's disc.
        furthest = frame.half_width - label.width / 2 - 2.8 * WEIGHTS.inset
        centre = complex(min(max(top.real, -furthest), furthest), top.imag - 0.008 - label.height / 2)
        label = placed(label, centre, side=look.side)
        if opened < 0.4:  # Rings and threads pass behind it.
            yield _clearing(label.box, look.theme.ground, side=look.side).faded(ease(opened, 0.4, 0))
        yield from label
        if frame.live and opened < 0.4:
            sway = GOAL.arrow_sway[0] * math.sin(math.tau * frame.time / GOAL.arrow_sway[1])
            head = label.width / 2 + 2.5 * GOAL.arrow_size + sway + GOAL.arrow_size * np.array([1j, 1, -1j])
            points, shown = centre + np.outer([-1, 1], head), ease(opened, 0.4, 0)
            yield Strokes(points.real, points.imag, width=0.005, color=look.theme.ink, opacity=shown, **look.on_screen)


@lru_cache(maxsize=8)
def _dots(sides: Sides, x: float, rx: float, ry: float) -> list[Batch]:
    angles = np.linspace(0, math.tau, round(GOAL.dots * (rx + ry)), endpoint=False)
    across, up = x + rx * np.sin(angles), ry * np.cos(angles)
    return [Ellipses(across, up, rx=GOAL.dot_radius, color=look.theme.ink, side=look.side) for look in sides]


@lru_cache(maxsize=8)
def _tick(x: float, top: float, bottom: float, color: str) -> Batch:
    return Ellipses(x, (top + bottom) / 2, rx=0.0014, ry=abs(top - bottom) / 2, color=color, space="screen")
