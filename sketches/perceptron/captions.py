"""The title, the goals' marks and the one sentence at a time."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from pellucid.engine import (
    Batch,
    Camera,
    Ellipses,
    Frame,
    Pose,
    Strokes,
    Text,
    Words,
    ease,
    fit_text,
    measure_text,
    mix,
    swell,
)
from pellucid.sketches.perceptron.layout import MARGIN
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.run import Run
from pellucid.sketches.perceptron.script import LEARNING_BEGINS
from pellucid.sketches.perceptron.stack import Stack
from pellucid.sketches.perceptron.visit import Visit

_SENTENCE_SIZE = 0.066
_LABEL_SIZE = 0.058
_SHORTEST_SENTENCE = 3.5
_HINT_CYCLE = 16.0

_text = lru_cache(maxsize=32)(partial(Text, space="screen"))


def goals(model: Model, stack: Stack, camera: Camera, frame: Frame) -> Iterator[Batch]:
    """A thread through the stack at each goal, which ends in its name below the last layer."""
    table, opened, shown = stack.run.trace.table, stack.bearing.open, stack.gain * (1 - stack.dissolved)
    for goal, place in stack.run.goals.items():
        theme, x = model.medium_at(place).theme, place * stack.framing.scale
        if opened > 0:
            depths = np.linspace(-stack.bearing.depth, 0, 8)
            fade = np.linspace(0.15, 0.6, 8)[None] ** (2 if theme.blend == "glow" else 0.7)
            yield Strokes(x, 0, depths, width=0.0018, color=theme.ink, opacity=fade * opened * shown)
        (centre_x, foot_x), (centre_y, foot_y), _ = camera.project(x, np.array([0, -stack.ry[-1]]))
        top, bottom = mix(foot_y - 0.03, centre_y, opened), min(foot_y, centre_y) - mix(0.115, 0.045, opened)
        fits = shown * ease(bottom, -frame.half_height + 0.06, -frame.half_height + 0.12)
        fits *= ease(abs(foot_x), frame.half_width, frame.half_width - 0.03)
        yield _tick(float(foot_x), float(top), float(bottom), theme.ink).faded(fits)
        if model.params.captions:
            name = frame.words.name("positive" if goal > 0 else "negative") if table else frame.words("goal")
            left, right = _side(camera, frame, place, 0.03)
            if (wrap := round(min(right - left, 0.8), 1) * 0.9) > 0:
                font = model.params.italic_font
                size = fit_text(name, _LABEL_SIZE, wrap, 0.11, font)
                half = measure_text(name, size, font, wrap).width / 2
                x, y = min(max(foot_x, left + half), right - half), bottom - 0.008
                label = _text(name, float(x), float(y), size=size, font=font, anchor="top", wrap=wrap, color=theme.ink)
                yield label.faded(fits)


@lru_cache(maxsize=8)
def _tick(x: float, top: float, bottom: float, color: str) -> Batch:
    return Ellipses(x, (top + bottom) / 2, rx=0.0014, ry=abs(top - bottom) / 2, color=color, space="screen")


def sentences(model: Model, visit: Visit, stack: Stack, pose: Pose, camera: Camera, frame: Frame) -> Iterator[Batch]:
    script, words, playhead = model.script, frame.words, frame.playhead
    alone = 1 - pose.presence
    title = max(1 - ease(playhead, 0.9, 2.3), ease(playhead, script.duration - 1.6, script.duration)) * alone
    if title > 0:
        yield from _title(model, camera, frame, title)

    if lesson := next((lesson for lesson in visit.lessons if lesson.run is stack.run), None):
        clock = frame.time - lesson.began
        seconds = max(lesson.run.seconds, _SHORTEST_SENTENCE)
        lines = [(words("taught"), swell(clock, 0, seconds, 0.6))]
        lines.append((_outcome(lesson.run, words), ease(clock, seconds, seconds + 1)))
    else:
        opening = [_guessing(model.run, words), words("blurring"), words("correcting")]
        opening = opening[: int(script.learning / _SHORTEST_SENTENCE)]
        times = np.linspace(LEARNING_BEGINS + 0.8, script.learnt, len(opening) + 1).tolist()
        lines = [(line, swell(playhead, times[n], times[n + 1], 0.7)) for n, line in enumerate(opening)]
        lines.append((_outcome(model.run, words), swell(playhead, script.learnt + 0.2, script.opens + 1, 1)))

    room = ease(pose.open, 0.35, 0) * ease(pose.zoom, 1.15, 1) * ease(abs(pose.tilt), 0.3, 0.1) * stack.gain
    side = 1 if stack.framing.zero <= 0 else -1
    left, right = _side(camera, frame, side, 0)
    wrap = round(min(frame.half_width + abs(stack.framing.zero) - 2 * MARGIN, 2.0), 2)
    theme, font = model.medium_at(side).theme, model.params.serif_font
    for line, shown in lines:
        if shown * room > 0:
            size = fit_text(line, _SENTENCE_SIZE, wrap, 0.15 * frame.half_height, font)
            y = -frame.half_height + 0.115 + 0.095 * frame.half_height
            yield _text(line, (left + right) / 2, y, size=size, font=font, wrap=wrap, color=theme.ink).faded(
                shown * room
            )

    if frame.live:
        phase = frame.time % _HINT_CYCLE
        holds = model.run.trace.table is None and frame.time // _HINT_CYCLE % 2
        shown = swell(phase, 5, 13, 1.5) * room * (1 - title)
        if shown > 0:
            hint, font = words("hint_hold" if holds else "hint_open"), model.params.italic_font
            size = fit_text(hint, 0.05, wrap, 0.12, font)
            x, y = (left + right) / 2, frame.half_height - 0.1
            yield _text(hint, x, y, size=size, font=font, wrap=wrap, color=theme.muted).faded(shown)


def _title(model: Model, camera: Camera, frame: Frame, shown: float) -> Iterator[Batch]:
    """It straddles zero, and changes medium at the line as the layers will."""
    params, words, width = model.params, frame.words, 2 * (frame.half_width - MARGIN)
    # It rises slowly through the join between performances, so that no two frames are the same.
    rise = 0.012 * math.remainder(frame.playhead, frame.duration)
    for medium in model.media:
        for text, y, size, font, color in (
            (words("title"), 0.07, 0.26, params.serif_font, medium.theme.ink),
            (words("subtitle"), -0.16, 0.07, params.italic_font, medium.theme.muted),
        ):
            size = fit_text(text, size, width, size, font)
            yield _text(text, 0, y + rise, size=size, font=font, color=color, side=medium.side).faded(shown)
        name = words("negative" if medium.sign < 0 else "positive")
        x, y, font = camera.shift_x + 0.05 * medium.sign, -frame.half_height * 0.75, params.italic_font
        size, align = fit_text(name, 0.055, 0.8, 0.055, font), "right" if medium.sign < 0 else "left"
        yield _text(name, x, y, size=size, font=font, align=align, color=medium.theme.muted).faded(shown)


def _side(camera: Camera, frame: Frame, sign: float, margin: float) -> tuple[float, float]:
    """The left and right edge of one side's ground."""
    left, right = (-frame.half_width, camera.shift_x) if sign < 0 else (camera.shift_x, frame.half_width)
    return max(left, -frame.half_width) + margin, min(right, frame.half_width) - margin


def _guessing(run: Run, words: Words) -> str:
    if run.trace.table is None:
        return words("guessing")
    return words("guessing_table", negative=words.name("negative"), positive=words.name("positive"))


def _outcome(run: Run, words: Words) -> str:
    trace, count = run.trace, words.number(len(run.trace))
    if trace.ending == "diverged":
        sentence = words("diverged")
    elif trace.table:
        correct, rows = words.number(trace.table.correct), words.number(trace.table.rows)
        sentence = words("learnt_table", count=count, correct=correct, rows=rows)
    elif len(trace) == 1 and trace.ending == "solved":
        sentence = words("solved_at_once")
    else:
        sentence = words(trace.ending, count=count, goal=words.number(trace.goal[-1], 2, signed=True))
    return f"{sentence} {words('selection', shown=words.number(len(run)))}" if len(run) < len(trace) else sentence
