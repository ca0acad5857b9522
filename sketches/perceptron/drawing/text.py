"""The title, the names of the two sides, the hint, and the one sentence at a time."""

import math
from collections.abc import Iterator
from functools import lru_cache

from pellucid.engine import Batch, Camera, Frame, Label, Line, Page, Pose, Words, ease, swell
from pellucid.sketches.perceptron import sentences
from pellucid.sketches.perceptron.layout.stack import Stack
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.state import Lesson, State
from pellucid.sketches.perceptron.style import NAME_SIZE
from pellucid.sketches.sides import draw_title

placed = lru_cache(maxsize=32)(Label.at)
"""`Label.at`, which gives the same batches again for a label that has not moved."""


def draw_text(model: Model, state: State, stack: Stack, pose: Pose, camera: Camera, frame: Frame) -> Iterator[Batch]:
    """All these words, each while it shows."""
    title = model.script.title(frame.playhead) * (1 - pose.presence)
    yield from draw_title(model.params, frame, title)
    yield from _names_of_sides(model, camera, frame, max(model.script.staged(frame.playhead), pose.presence) ** 4)

    if room := ease(pose.zoom, 1.15, 1) * ease(abs(pose.tilt), 0.3, 0.1) * ease(stack.dissolved, 0.3, 0):
        # The words stand in the middle of the wider ground, wherever a visitor has moved the line.
        page = page_of(model, frame.aspect, round(camera.shift_x, 3), 1 if stack.framing.zero <= 0 else -1)
        for line, shown in lines_at(model, state, pose, frame):
            yield from page.sentence(line).faded(shown * room)
        hints = ("hint_open",) if model.run.trace.table else ("hint_drag", "hint_open", "hint_drag", "hint_hold")
        shown = room * ease(pose.open, 0.35, 0) * (1 - title) * stack.gain
        yield from (hint.faded(shown) for hint in page.hint(hints, frame, pose.presence))


def page_of(model: Model, aspect: float, zero: float, sign: float) -> Page:
    """The ground of the side with this sign, when zero lies at `zero` in the picture."""
    between = (-math.inf, zero) if sign < 0 else (zero, math.inf)
    return Page.of(model.params, aspect, model.sides.at(sign).theme, between)


@lru_cache(maxsize=32)
def name_label(
    model: Model, words: Words, text: str, ink: str, wrap: float, rows: float, size: float = NAME_SIZE
) -> Label:
    """A name in italics. `words` is only part of the cache's key: letters can take other forms in another language."""
    return Label.of([Line(text, size, model.params.italic_font, ink, rows=rows)], wrap)


def lines_at(model: Model, state: State, pose: Pose, frame: Frame) -> list[tuple[str, float]]:
    """The sentences that show, each with its opacity: the script's, a lesson's, or one for a stack that was opened."""
    script, closed = model.script, ease(pose.open, 0.35, 0)
    scripted = ease(state.own_run(frame.time), 0.5, 1) * (ease(pose.presence, 0.5, 0) if script.replays else closed)
    lines = [
        (sentences.text(keys, run, frame.words), scripted * swell(frame.playhead, start, end, 0.5))
        for keys, run, start, end in script.captions
        if start < frame.playhead < end
    ]
    if state.lesson:
        own = closed * ease(state.own_run(frame.time), 0.5, 0)
        lines += ((line, shown * own) for line, shown in _lesson_lines(state.lesson, frame))
    opened = script.replays * ease(pose.presence, 0.5, 1) * ease(pose.open, 0.7, 1)
    lines.append((frame.words("sheets"), opened * ease(state.sums(frame.time), 0.3, 0)))
    return [(line, shown) for line, shown in lines if shown > 0]


def _lesson_lines(lesson: Lesson, frame: Frame) -> list[tuple[str, float]]:
    """What is said while it learns a visitor's goal, and afterwards."""
    run, words, ended = lesson.run, frame.words, lesson.ended(frame.time)
    if not run.is_chase:
        begun = ease(frame.time - lesson.began, 0, 0.6)
        ending = sentences.text(sentences.outcome(run, generated=True), run, words)
        return [(words("taught"), begun * ease(ended, 0.5, 0)), (ending, ease(ended, 0.5, 1))]
    solved, fading = lesson.last_ending
    solved, ended = (run.trace.ending == "solved", ended) if ended else (solved, fading(frame.time))
    return [(words("chasing"), ease(ended, 0.5, 0)), (words("caught" if solved else "not_caught"), ease(ended, 0.5, 1))]


def _names_of_sides(model: Model, camera: Camera, frame: Frame, shown: float) -> Iterator[Batch]:
    """Each side's name, by the line. Without it, dark and paper would be read as wrong and right."""
    for look, key in zip(model.sides, ("negative", "positive"), strict=True):
        label = name_label(model, frame.words, frame.words(key), look.theme.ink, 0.33, 1)
        x = camera.shift_x + look.sign * (0.035 + label.width / 2)
        fits = ease(abs(x) + label.width / 2, frame.half_width, frame.half_width - 0.02)
        yield from placed(label, complex(x, frame.half_height - 0.08), side=look.side).faded(shown * fits)
