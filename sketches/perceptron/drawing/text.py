"""The title, the names of the two sides, the hint, and the one sentence at a time."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Camera, Frame, Label, Line, Page, Pose, Words, ease, swell
from pellucid.sketches.perceptron import sentences
from pellucid.sketches.perceptron.layout.stack import Stack
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.state import Lesson
from pellucid.sketches.perceptron.style import NAME_SIZE, SIGN_SIZE, TIMING
from pellucid.sketches.sides import draw_title

placed = lru_cache(maxsize=32)(Label.at)
"""`Label.at`, which gives the same batches again for a label that has not moved."""


def draw_text(
    model: Model, stack: Stack, lesson: Lesson | None, pose: Pose, camera: Camera, frame: Frame
) -> Iterator[Batch]:
    """All these words, each while it shows. `lesson` is the stack's, unless that is the performance's own run."""
    title = model.script.title(frame.playhead) * (1 - pose.presence)
    yield from draw_title(model.params, frame, title)
    yield from _names_of_sides(model, camera, frame, 1 - title)

    closed, replaying = ease(pose.open, 0.35, 0), model.script.replays * (1 - pose.presence)
    room = max(closed, replaying) * ease(pose.zoom, 1.15, 1) * ease(abs(pose.tilt), 0.3, 0.1) * stack.gain
    if room > 0:
        # The words stand in the middle of the wider ground, wherever a visitor has moved the line.
        page = page_of(model, frame.aspect, round(camera.shift_x, 3), 1 if stack.framing.zero <= 0 else -1)
        lines = (
            lesson_lines(lesson, frame) if lesson else script_lines(model, frame, replaying * ease(pose.open, 0.7, 1))
        )
        yield from (text for line, shown in lines if shown > 0 for text in page.sentence(line).faded(shown * room))
        hints = ("hint_open",) if model.run.trace.table else ("hint_drag", "hint_open", "hint_drag", "hint_hold")
        yield from (hint.faded(room * closed * (1 - title)) for hint in page.hint(hints, frame, pose.presence))


def page_of(model: Model, aspect: float, zero: float, sign: float) -> Page:
    """The ground of the side with this sign, when zero lies at `zero` in the picture."""
    between = (-math.inf, zero) if sign < 0 else (zero, math.inf)
    return Page.of(model.params, aspect, model.sides.at(sign).theme, between)


@lru_cache(maxsize=32)
def name_label(model: Model, words: Words, text: str, ink: str, wrap: float, rows: float) -> Label:
    """A name in italics. `words` is only part of the cache's key: letters can take other forms in another language."""
    return Label.of([Line(text, NAME_SIZE, model.params.italic_font, ink, rows=rows)], wrap)


def script_lines(model: Model, frame: Frame, replaying: float) -> Iterator[tuple[str, float]]:
    """The script's sentences, each with its opacity. `replaying` is that of those under the open stack."""
    script, words, playhead = model.script, frame.words, frame.playhead
    start, end = TIMING.title + 0.8, script.learnt + 1.5
    opening = sentences.opening(model.run, words)[: int((end - start) / TIMING.shortest_sentence)]
    yield from _in_turn(opening, playhead, start, end, 1.0)
    yield sentences.outcome(model.run, words, model.generated), swell(playhead, end, script.opens + 1.2, 0.8)
    start, end = script.opens + TIMING.opening - 0.6, script.closes - TIMING.opening + 0.6
    yield from _in_turn(sentences.replay(model.run, words), playhead, start, end, replaying)


def _in_turn(lines: list[str], time: float, start: float, end: float, shown: float) -> list[tuple[str, float]]:
    """Sentences that share the time from `start` to `end`, the longer ones getting more of it."""
    lengths = np.cumsum([0, *(len(line) + 30 for line in lines)])
    times = (start + (end - start) * lengths / max(lengths[-1], 1)).tolist()
    return [(line, shown * swell(time, times[n], times[n + 1], 0.5)) for n, line in enumerate(lines)]


def lesson_lines(lesson: Lesson, frame: Frame) -> list[tuple[str, float]]:
    """What is said while it learns a visitor's goal, and afterwards."""
    run, words, ended = lesson.run, frame.words, lesson.ended(frame.time)
    if not run.is_chase:
        begun, ending = ease(frame.time - lesson.began, 0, 0.6), sentences.outcome(run, words, generated=True)
        return [(words("taught"), begun * ease(ended, 0.5, 0)), (ending, ease(ended, 0.5, 1))]
    solved, fading = lesson.last_ending
    solved, ended = (run.trace.ending == "solved", ended) if ended else (solved, fading(frame.time))
    return [(words("chasing"), ease(ended, 0.5, 0)), (words("caught" if solved else "not_caught"), ease(ended, 0.5, 1))]


def _names_of_sides(model: Model, camera: Camera, frame: Frame, shown: float) -> Iterator[Batch]:
    """A minus and a plus by the line, and each side's name beyond its sign."""
    for look, sign, key in zip(model.sides, "−+", ("negative", "positive"), strict=True):
        reach = 0.04
        for label in (
            _sign(model, sign, look.theme.ink),
            name_label(model, frame.words, frame.words(key), look.theme.ink, 0.3, 1),
        ):
            x = camera.shift_x + look.sign * (reach + label.width / 2)
            fits = ease(abs(x) + label.width / 2, frame.half_width, frame.half_width - 0.03)
            yield from placed(label, complex(x, frame.half_height - 0.08), side=look.side).faded(shown * fits)
            reach += label.width + 0.025


@lru_cache(maxsize=8)
def _sign(model: Model, sign: str, ink: str) -> Label:
    return Label.of([Line(sign, SIGN_SIZE, model.params.sans_font, ink)], 1)
