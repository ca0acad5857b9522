"""A recorded training run, as the numbers that its layers are drawn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Floats, ease
from pellucid.explainers.perceptron import Trace
from pellucid.sketches.perceptron.style import TIMING, WEIGHTS

_MERGING_REACH = 0.045
_WIDEST_PLAIN_VALUE = 2.0
_GUESSES_TO_QUICKEN = 6
_CHASE_WIDE_MISS, _CHASE_CROWD = 0.8, 1.3


@dataclass(frozen=True, eq=False)
class Run:
    """The iterations that are drawn, each as one layer. Arrays have a value for each layer."""

    trace: Trace
    iterations: NDArray[np.int64]
    """Which iteration each layer shows."""
    places: Floats
    """Horizontal positions: the guesses, or for `sign` the sums."""
    misses: Floats
    """The size of each error, up to 2."""
    wide_miss: float
    """The error that colours and blurs are measured against: the run's worst, or in a chase a fixed one."""
    crowds: Floats
    """How many layers merge with each, itself included. Their ink is shared out."""
    goals: dict[float, float]
    """Each goal, and its horizontal position. A chase has only its last."""
    arrivals: Floats
    """When each layer sets out, in seconds, and lastly when all have arrived."""
    is_chase: bool = False
    """Whether a visitor drags its goal. Its later layers may then change, so no layer's look depends on another's."""

    def __len__(self) -> int:
        return len(self.iterations)

    @property
    def seconds(self) -> float:
        """How long the layers take to arrive."""
        return float(self.arrivals[-1])

    @property
    def shows_weights(self) -> bool:
        """Whether its weights are drawn: a point has only two, and a table may have thousands."""
        return self.trace.table is None and len(self) <= WEIGHTS.most_layers

    @property
    def keeps_swinging(self) -> bool:
        """Whether it is a point's run that ended with its guesses still passing the goal."""
        last = self.trace.error[-4:]
        return self.trace.table is None and self.trace.ending == "limit" and bool((last[1:] * last[:-1] < 0).any())

    @cached_property
    def nearness(self) -> Floats:
        """From 0 for a wide miss to 1 for none."""
        return np.asarray(1 - np.sqrt(np.minimum(self.misses / max(self.wide_miss, 0.3), 1)))

    @cached_property
    def order(self) -> Floats:
        """From 0 for the first layer to 1 for the last."""
        return np.linspace(1, 0, len(self))[::-1]

    @cached_property
    def gaps(self) -> Floats:
        """The share of the open stack's depth that each layer takes. Wide misses get more room."""
        gaps = 1 + 1.9 * (1 - self.nearness)
        return np.asarray(gaps / gaps.sum())

    @cached_property
    def depths(self) -> Floats:
        """Like `order`, but spaced by the gaps."""
        middles = np.cumsum(self.gaps) - self.gaps / 2
        return np.asarray(1 - (middles[-1] - middles) / max(middles[-1] - middles[0], 1e-9))

    @cached_property
    def pulls(self) -> Floats:
        """Layers x inputs: each weight times its input. A row adds up to that layer's sum."""
        return np.array([self.trace.weights_at(each) * self.trace.inputs_at(each) for each in self.iterations.tolist()])

    def arrived(self, clock: float) -> Floats:
        """How far each layer has come, from 0 to 1."""
        return ease(clock, self.arrivals[:-1], self.arrivals[1:])

    def replayed(self, clock: float, seconds: float) -> float:
        """The layer that the weights have come to, `clock` into so many seconds of going through the open stack.

        A run that keeps leaping is replayed only in part, since all of it would have to flicker by.
        """
        share = min(max(clock / seconds, 0.0), 1.0)
        last = int(np.count_nonzero(np.cumsum(least_seconds(self.places)) < seconds / 1.5)) - 1
        return last * share * (1 + share) / 2

    def newest(self, clock: float) -> int:
        """The last layer that has set out."""
        return int(np.clip(np.searchsorted(self.arrivals, clock) - 1, 0, len(self) - 1))


def run_of(trace: Trace, most_layers: int, seconds: float = 0.0, pace: float = 1.0) -> Run:
    """At most `most_layers` of a trace's iterations, slowed toward so many `seconds`, then `pace` times as fast."""
    # A table is mostly learnt early in its first pass.
    iterations = _selection(len(trace), most_layers, haste=5 if trace.table else 2)
    values, misses = _values(trace, iterations)
    goals = np.unique(trace.goal[iterations] if trace.table is None else [-1.0, 1.0])
    # A run that flies apart is drawn on a scale that keeps signs and order, and shrinks large values.
    squeeze = np.arcsinh if max(abs(values).max(), abs(goals).max()) > _WIDEST_PLAIN_VALUE else np.asarray
    places, goal_places = squeeze(values), squeeze(goals)
    if trace.activation == "sign":  # Its goal is a side, not a place.
        goal_places = np.array([places[trace.goal[iterations] == goal][-1:].sum() or goal for goal in goals])
        goal_places = np.copysign(goal_places, goals)
    quickening = np.exp(-np.arange(len(iterations)) / _GUESSES_TO_QUICKEN)
    steps = TIMING.late_guess + (TIMING.first_guess - TIMING.late_guess) * quickening
    shortest = min(seconds, TIMING.short_run_guess * len(steps))
    steps *= np.clip(steps.sum(), shortest, TIMING.longest_run) / steps.sum() / pace
    if trace.table is None and len(steps) <= WEIGHTS.most_layers:
        steps = np.maximum(steps, least_seconds(places))
    placed = dict(zip(goals.tolist(), goal_places.tolist(), strict=True))
    return Run(trace, iterations, places, misses, misses.max(), _crowds(places, misses), placed, np.cumsum([0, *steps]))


def chase_of(trace: Trace, made: NDArray[np.int64], most_layers: int, goal_place: float) -> Run:
    """A run whose goal has moved. `made` are its iterations that already show, in order."""
    first = int(made[-1]) + 1 if len(made) else 0
    iterations = np.concatenate(
        [made, first + _selection(len(trace) - first, max(most_layers - len(made), 2), haste=3)]
    )
    values, misses = _values(trace, iterations)
    places, crowds = values.clip(-_WIDEST_PLAIN_VALUE, _WIDEST_PLAIN_VALUE), np.full(len(values), _CHASE_CROWD)
    arrivals = np.cumsum([0, *np.maximum(least_seconds(places), TIMING.late_guess)])
    goals = {float(trace.goal[-1]): goal_place}
    return Run(trace, iterations, places, misses, _CHASE_WIDE_MISS, crowds, goals, arrivals, is_chase=True)


def least_seconds(places: Floats) -> Floats:
    """The time that each layer needs to glide from the one before without flashing."""
    return TIMING.leap * ease(abs(np.diff(places, prepend=places[0])), *TIMING.leap_lengths)


def _values(trace: Trace, iterations: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """What the layers' positions show, and their misses."""
    shown = trace.sum if trace.activation == "sign" else trace.guess
    return shown[iterations], np.minimum(abs(trace.error[iterations]), 2)


def _selection(count: int, most: int, haste: int) -> NDArray[np.int64]:
    """All iterations or, of too many, the first ones and then ever wider steps up to the last."""
    if count <= most:
        return np.arange(count)
    return np.asarray(np.arange(most) + np.rint((count - most) * np.linspace(0, 1, most) ** haste), np.int64)


def _crowds(places: Floats, misses: Floats) -> Floats:
    """How many layers lie so near each one that its blur would merge them."""
    reach = _MERGING_REACH * (np.ptp(places) + 0.1) * np.minimum(misses, 1)
    ranked = np.sort(places)
    return np.asarray(np.searchsorted(ranked, places + reach, "right") - np.searchsorted(ranked, places - reach), float)
