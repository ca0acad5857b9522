"""The error as two tones, the goal's and the guess's, which beat and settle into one."""

import numpy as np

from pellucid.engine import Frame, Sound, beating, ease, pentatonic
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.run import Run
from pellucid.sketches.perceptron.state import State

PITCH = pentatonic(0)
BEATS_PER_ERROR = 4.0
"""Beats a second for an error of 1. A guess above the goal is the higher tone."""
_LARGEST_ERROR = 2.0
_GAIN = 0.55
_RISING_SECONDS, _HELD_SECONDS, _FADING_SECONDS = 1.0, 2.0, 2.5


def sound(model: Model, state: State, frame: Frame) -> Sound:
    """Each run that is learning. The performance's own is silent while a visitor holds the playhead."""
    time, (run, clock) = frame.time, model.script.current(frame.playhead)
    own = state.own_run(time) * (1 - state.handling.pose(time).presence) * ease(clock, 0.8, 0.8 + _RISING_SECONDS)
    lessons = (_learning(each.run, time - each.began, each.shown(time)) for each in state.lessons)
    return [_learning(run, clock, own), *lessons]


def _learning(run: Run, clock: float, share: float) -> Sound:
    if (gain := _GAIN * share * ease(clock - run.seconds - _HELD_SECONDS, _FADING_SECONDS, 0)) <= 0:
        return None
    misses = -run.trace.error[run.iterations].clip(-_LARGEST_ERROR, _LARGEST_ERROR)
    miss = float(np.interp(run.arrived(clock).sum() - 1, np.arange(len(run)), misses))
    return beating(PITCH, BEATS_PER_ERROR * miss, gain)
