"""Drawing what the camera has brought: the invitation, the count round the live picture, and the picture once taken.

All of it lies on the screen, over the piece. Lengths are in picture units.
"""

import math
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from pellucid.engine import (
    Batch,
    Box,
    Floats,
    Frame,
    Images,
    Label,
    Line,
    Page,
    Points,
    Rectangles,
    Strokes,
    ease,
    mix,
    swell,
    turn_at,
)
from pellucid.sketches.highlights import CORNER_POWER
from pellucid.sketches.visitor_picture import CameraState, Count, Showing

_TURNS = 4
"""Of so many turns in the hint's row, the invitation takes the first."""
_COUNT_SIDE = 0.8
"""Of the live picture, as a share of the stage's shorter side."""
_RING_GAP, _RING_WIDTH, _TRACK_WIDTH, _TRACK_OPACITY = 0.05, 0.012, 0.003, 0.35
_RIM_OPACITY = 0.4
_NUMERAL_SIZE, _NUMERAL_GAP = 0.42, 0.36
_NUMERAL_FADE_SECONDS = 0.35
_GLIDE_SECONDS = 2.2
_NOTE_SECONDS = 4.5
"""For which the note stays after the picture is taken."""


def turn_share(camera: CameraState, frame: Frame, turn: int = 0) -> float:
    """From 0 to 1, how far a line about the camera has the hint's row. Turn 0 is the invitation's, and 2 is free."""
    if not frame.live or turn_at(frame.time)[0] % _TURNS != turn:
        return 0.0
    return camera.watching(frame.time)


def draw_turn(camera: CameraState, page: Page, frame: Frame, key: str, turn: int, width: float) -> Iterator[Batch]:
    """The sentence `key` during that turn, in the share `width` of the row, unless a picture is on show."""
    if shown := turn_share(camera, frame, turn) * turn_at(frame.time)[1] * ease(camera.share(frame.time), 0.4, 0):
        yield from page.aside(frame.words(key), width).faded(shown)


def draw_over(
    camera: CameraState, page: Page, frame: Frame, text: Iterable[Batch], pictures: Iterable[Batch]
) -> Iterator[Batch]:
    """The piece's own `text` and the visitors' `pictures`, with any count. The piece and its words dim under that."""
    count, time, theme = camera.count, frame.time, page.theme
    shown = max(count.shown(time), 0)
    yield from (batch.faded(ease(shown, 0.5, 0)) for batch in text) if shown else text
    if shown:
        # Even steps to the eye are far from even in linear light.
        veil = 0.985 * (1 - (1 - shown) ** 2.2) if theme.blend == "glow" else 0.88 * shown
        width, height = page.box.width + 0.1, page.box.height + 0.1
        yield Rectangles(width=width, height=height, color=theme.ground, opacity=veil, space="screen")
    yield from pictures
    if shown:
        yield from _count(count, page, frame, shown)
    # A film of a live camera does keep the picture, so it may not say otherwise.
    if page.captions and (frame.live or not count.from_camera):
        after = (
            each.from_count * ease(time - each.start, _NOTE_SECONDS, _NOTE_SECONDS - 1) for each in camera.showings
        )
        if noted := max([ease(shown, 0.5, 1), *after]):
            yield from page.aside(frame.words("camera_note")).faded(noted)


def draw_showing(showing: Showing, page: Page, time: float, box: Box, lit: Mapping[int | None, float]) -> list[Batch]:
    """A picture on its way from the count's place to `box`. `lit` has the weights of its `pictures` that show."""
    box = Box(*mix(np.array(count_box(page)), np.array(box), ease(time - showing.start, 0, _GLIDE_SECONDS)).tolist())
    opacity = mix(_even(showing.from_count, page), 1.0, ease(time - showing.start, 0, 1.2))
    opacity *= _even(showing.staying(time), page)
    batches: list[Batch] = []
    covered = 0.0
    for concept, weight in (lit or {None: 1.0}).items():
        covered += weight
        x, y, share = box.centre.real, box.centre.imag, weight / covered
        batches.append(Images(showing.pictures[concept], x, y, size=box.width, opacity=opacity * share, space="screen"))
    # A dark picture on a dark ground needs an edge.
    rim = _outline(box.centre, box.width / 2, np.array([1.0]))
    rim_opacity = _RIM_OPACITY * opacity * ease(box.width, 0.1, 0.3)
    return [
        *batches,
        Strokes(rim.real, rim.imag, width=_TRACK_WIDTH, color=page.theme.muted, opacity=rim_opacity, space="screen"),
    ]


def count_box(page: Page) -> Box:
    """Where the live picture stands. In a square picture it makes room for the numeral."""
    stage = page.stage
    side = min(_COUNT_SIDE * min(stage.width, stage.height), max(stage.width, stage.height) - 3 * _NUMERAL_GAP)
    return Box.about(stage.centre, side, side)


def _outline(centre: complex, radius: float, turns: Floats) -> Points:
    """Lines in the shape of a picture's edge, (lines, points). Each runs clockwise from the top, for so many turns."""
    directions = 1j * np.exp(-2j * np.pi * turns[:, None] * np.linspace(0, 1, 120))
    norms = (directions.real**CORNER_POWER + directions.imag**CORNER_POWER) ** (1 / CORNER_POWER)
    return np.asarray(centre + radius * directions / norms)


def _even(share: float, page: Page) -> float:
    """The opacity at which a picture looks to be there by this share."""
    return float(share**1.8 if page.theme.blend == "glow" else share)


def _count(count: Count, page: Page, frame: Frame, shown: float) -> Iterator[Batch]:
    """The live picture, a line that closes round it, and the seconds that are left."""
    box, theme, now = count_box(page), page.theme, count.clock(frame.time)
    if count.live:
        x, y = box.centre.real, box.centre.imag
        yield Images(count.live, x, y, size=box.width, opacity=_even(shown, page), space="screen")
    closed = min(max((now - count.start) / max(count.due - count.start, 1e-3), 1e-3), 1)
    points = _outline(box.centre, box.width / 2 + _RING_GAP, np.array([1, closed]))
    widths, opacities = np.array([_TRACK_WIDTH, _RING_WIDTH]), _even(shown, page) * np.array([_TRACK_OPACITY, 1])
    yield Strokes(points.real, points.imag, width=widths, color=theme.ink, opacity=opacities, space="screen")
    if page.captions:
        yield from page.sentence(frame.words("camera_count")).faded(ease(shown, 0.5, 1))
        if (left := count.due - now) > 0:
            numeral = Label.of([Line(frame.words.number(math.ceil(left)), _NUMERAL_SIZE, page.serif, theme.ink)], 1.0)
            beside = box.centre + (1j if page.stage.upright else 1) * (box.width / 2 + _NUMERAL_GAP)
            yield from numeral.at(beside).faded(shown * swell(left % 1, 0, 1, _NUMERAL_FADE_SECONDS))
