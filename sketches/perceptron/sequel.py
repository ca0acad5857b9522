"""The second run of a generated performance, which shows what another rate or another goal does to the first."""

import math
from typing import NamedTuple

from pellucid.explainers.perceptron import Trace, train_onward, train_point
from pellucid.sketches.perceptron.sentences import PLAIN, course_of

_MOST_STEPS, _MOST_SWINGS = 40, 16
_APT_STEP, _BOLD_STEP = 0.36, 2.0
"""How far one update moves the sum for an error of 1: rate * (1 + x²). Near zero, it settles if this is below 2."""
_NEAR = 0.25


class Sequel(NamedTuple):
    """A second run, with the key of the sentence that introduces it."""

    trace: Trace
    key: str


def sequel_of(first: Trace, fixed_rate: bool) -> Sequel | None:
    """A failure gets a better rate, an easy success near zero a reckless one, and any other a new goal.

    There is none after a run that flew apart, or with `sign`, which would turn in a single guess.
    """
    if first.activation == "sign" or first.ending == "diverged":
        return None
    # x is random, from 0.2 to 1 in size, and so serves to vary the second run without another starting number.
    x, goal, failed = float(first.inputs_at(0)[0]), float(first.goal[0]), first.ending == "limit"
    if fixed_rate or not (failed or (course_of(first) is PLAIN and first.activation == "tanh" and abs(goal) < _NEAR)):
        moved = -math.copysign(0.2 + 0.55 * abs(x), goal)
        most = _MOST_SWINGS if first.rate * (1 + x * x) > _BOLD_STEP else _MOST_STEPS
        return Sequel(train_onward(first, len(first) - 1, moved, max_steps=most), "goal_moves")
    step = _APT_STEP if failed else _BOLD_STEP * (1.15 if x > 0 else 0.9)
    # It starts afresh, so that the two runs can be compared, unless it started too near its goal to show anything.
    weights = first.weights_at(0) if abs(first.error[0]) > _NEAR else first.final_weights
    rate, most = step / (1 + x * x), _MOST_STEPS if failed else _MOST_SWINGS
    trace = train_point(x, goal, weights, rate=rate, activation=first.activation, max_steps=most)
    return Sequel(trace, "again_gentler" if rate < first.rate else "again_bolder")
