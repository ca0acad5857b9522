"""Where a run stands in a picture of any shape: closed, open, and open beside its arithmetic."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import Floats, Frame, ease, mix
from pellucid.sketches.perceptron.run import Run
from pellucid.sketches.perceptron.style import STACK

_NARROWEST_WITH_COLUMN = 1.4
_MOST_SCALE = 8.0


class Framing(NamedTuple):
    """A run's size and place in the picture, in picture units."""

    scale: float
    """Units for a guess of 1."""
    zero: float
    """Where zero lies in the picture."""
    rx: float
    ry: float
    """With `rx`, the radii of the last layer."""
    middle: float
    height: float
    """With `middle`, the span from the first layer's centre down to the last's."""

    def toward(self, other: "Framing", share: float) -> "Framing":
        """A `share` of the way to another framing."""
        return Framing(*(mix(mine, theirs, share) for mine, theirs in zip(self, other, strict=True)))


class Layout(NamedTuple):
    """A run's framings in a picture of one shape."""

    closed: Framing
    open: Framing
    arithmetic: Framing
    column_side: int
    """The side on which the arithmetic stands: -1 or 1, or 0 for a band below the stack."""
    band_height: float
    """That band's height."""
    falls: float
    """1 if the closed stack falls down the picture as it is learnt, and 0 if it lies level until it is complete."""

    def at(self, opened: float, arithmetic: float) -> Framing:
        """The framing for a stack that is so far open, and has made so much room for the arithmetic."""
        return self.closed.toward(self.open.toward(self.arithmetic, arithmetic), opened)


def sizes(order: Floats, opened: float = 0.0) -> Floats:
    """Each layer's size beside the last one's. Early layers are larger, so that late ones that coincide still nest."""
    return 1 + mix(*STACK.first_growth, opened) * (1 - order) ** 1.25


@lru_cache(maxsize=16)
def layout_of(run: Run, aspect: float, with_sentences: bool = False) -> Layout:
    """The framings that fill a picture of this width over height, `with_sentences` under the open stack or not."""
    frame = Frame(aspect=aspect)
    wide, tall, edge = frame.half_width, frame.half_height, frame.half_width - STACK.margin

    # A point's run takes its shape from its length: a few wide rings side by side, or many small ones that fall.
    short, long = (0.0 if run.trace.table else ease(len(run), *counts) for counts in (STACK.short_run, STACK.long_run))
    if run.keeps_swinging:  # Level, its rings would only pile up in two places.
        short, long = 0.0, 1.0
    upright, shrunk = ease(aspect, 1, 0.8), mix(1.0, STACK.long_run_size, long)
    rx = min(0.13 + 0.135 * wide, 0.52)
    ry = min(0.47 * min(tall, 1.25), rx * 1.6)
    fall = 0.12 + min(1.6 * (tall - 1), 2.4) + 2.3 * ry * (1 - shrunk)
    rx, ry = rx * shrunk * mix(1.0, STACK.short_run_width, short), ry * shrunk
    inner = edge - long * STACK.long_run_margin * wide
    fit = _fit(run, rx * sizes(run.order) + 0.05 * run.misses, -inner, inner)
    closed, falls = Framing(*fit, rx, ry, 0.04 + 0.03 * tall + 0.05 * long, fall), max(upright, long)

    sheet, open_sizes = min(0.12 + 0.095 * wide, 0.42), sizes(run.order, 1.0)
    height, room = 2 * tall - 0.58 - 0.25 * (tall - 1), STACK.sentence_room * with_sentences
    opened = _sheets(run, _fit(run, sheet * open_sizes, -edge, edge), sheet, 0.4 * room, height - room)

    if aspect >= _NARROWEST_WITH_COLUMN:
        column, sheet = (-1 if run.places[-1] >= 0 else 1), 0.8 * sheet
        taken = STACK.column_width + 0.04 + 0.25 * (wide - _NARROWEST_WITH_COLUMN)
        fit = _fit(run, sheet * open_sizes, -edge + taken * (column < 0), edge - taken * (column > 0), least_side=0.1)
        return Layout(closed, opened, _sheets(run, fit, sheet, 0.0, height), column, 0.0, falls)
    # Two steps stand on either side of the line, so it runs down the middle.
    band, sheet = min(0.92 + 0.3 * (tall - 1), 1.2), 0.8 * sheet
    scale = float(np.min((edge - sheet * open_sizes) / np.maximum(abs(run.places), 0.1)))
    scale = min(scale, (edge - sheet) / max(0.1, *map(abs, run.goals.values())))
    arithmetic = _sheets(run, (scale, 0.0), sheet, band / 2 + 0.01, 2 * tall - band - 0.44)
    return Layout(closed, opened, arithmetic, 0, band, falls)


def goal_axis(run: Run, aspect: float) -> tuple[float, float]:
    """Where zero lies in the picture of the closed stack, and how far from it a goal of 1 appears, at the front."""
    closed = layout_of(run, aspect).closed
    nearer = closed.height / math.tan(STACK.tilt[0]) / 2
    return closed.zero, closed.scale / (1 - nearer / (STACK.distance * Frame(aspect=aspect).half_height))


def _sheets(run: Run, fit: tuple[float, float], rx: float, middle: float, height: float) -> Framing:
    height *= min(1, 0.2 + len(run) / 8)
    return Framing(*fit, rx, float(sheet_depths(run, rx, height)[-1]), middle, height)


def sheet_depths(run: Run, rx: float, height: float) -> Floats:
    """Each open sheet's other radius: just short enough to leave air between it and its neighbours."""
    seen = height * run.gaps * (0.27 + 0.58 * (1 - run.nearness))
    return np.asarray(seen.clip(0.065 * rx, 0.42 * rx * sizes(run.order, 1.0)) / math.cos(STACK.tilt[1]))


def _fit(run: Run, radii: Floats, left: float, right: float, least_side: float = 0.2) -> tuple[float, float]:
    """The largest scale at which every layer, each goal and a share of both grounds are in view, and zero's place."""
    places = np.array([*run.places, *run.goals.values(), 0])
    radii = np.array([*radii, *[radii[-1]] * len(run.goals), least_side * (right - left)])
    low, high = 0.0, _MOST_SCALE
    for _ in range(24):
        scale = (low + high) / 2
        start, end = (places * scale - radii).min(), (places * scale + radii).max()
        low, high = (scale, high) if end - start <= right - left else (low, scale)
    return scale, float((left + right) - (start + end)) / 2
