"""The network's error as two tones, which beat while it learns and settle into one if it succeeds."""

from functools import lru_cache
from itertools import pairwise

from pellucid.engine import Frame, Sound, beating, ease, pentatonic
from pellucid.sketches.mlp.model import Model
from pellucid.sketches.mlp.script import Script, Span
from pellucid.sketches.mlp.state import State

PITCH = pentatonic(2)
BEATS_PER_ERROR = 10.0
"""Beats a second. The error is 0.5 for a network that cannot tell the two kinds apart."""
_GAIN = 0.5
_RISING_SECONDS, _FADING_SECONDS = 1.0, 2.0


def sound(model: Model, state: State, frame: Frame) -> Sound:
    """It is heard only while the weights move. The script's is silent while a visitor holds the playhead."""
    script, time, playhead = model.script, frame.time, frame.playhead
    moving = (ease(playhead - start, 0, _RISING_SECONDS) * _fading(playhead - end) for start, end in _training(script))
    scripted = max(moving, default=0.0) * (1 - state.taught(time)) * (1 - state.handling.pose(time).presence)
    runs = [(script.learning.at(playhead), scripted)]
    if state.lesson and len(state.lesson.examples.staying):
        now = state.lesson.learning.at(time)
        runs.append((now, state.taught(time) * _fading(time - now.time)))
    return [beating(PITCH, BEATS_PER_ERROR * now.update.score.error, _GAIN * share) for now, share in runs if share > 0]


def _fading(seconds_at_rest: float) -> float:
    return ease(seconds_at_rest, _FADING_SECONDS, 0)


@lru_cache(maxsize=4)
def _training(script: Script) -> list[Span]:
    """The stretches of the playhead in which the network changes."""
    spans: list[Span] = []
    for before, after in pairwise(script.keyframes):
        if after.shown is not before.shown:
            goes_on = spans and before.time - spans[-1].end < _RISING_SECONDS
            spans.append(Span(spans.pop().start if goes_on else before.time, after.time))
    return spans
