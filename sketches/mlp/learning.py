"""Training spread over time, slowly enough to watch, with the boundaries that it leaves behind.

Times are seconds on the clock of whoever asks: the playhead for the script, and the sketch's time for a visitor.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Box, mix
from pellucid.explainers.mlp import Mlp
from pellucid.explainers.mlp.training import Update
from pellucid.sketches.mlp.style import PACING

_SHORTEST_GAP, _LONGEST_GAP = 0.04, 0.08
"""Between two keyframes, unless a step turns so much of the picture that it must be cut finer."""
_SMOOTHINGS_TO_REST = 6
_PROBES = np.array(np.meshgrid(np.linspace(-1.2, 1.2, 36), np.linspace(-1.4, 1.4, 24))).reshape(2, -1)
"""Places over the whole picture, at which the area that a step turns is measured. The examples fill -1 to 1."""
_MOST_HALVINGS = 7


@dataclass(frozen=True, eq=False)
class Boundary:
    """A network as it once was. `number` counts the boundaries left behind, from 1."""

    network: Mlp
    error: float
    number: int


class Keyframe(NamedTuple):
    """How training stands at one moment."""

    time: float
    shown: Mlp
    """It follows the trained network smoothly, and comes to rest on it."""
    update: Update
    """The trained network, with the count of right answers and the moments of the step that it is taking."""
    boundaries_left: float = 0.0
    """A count that grows smoothly. A boundary is left behind at each whole number."""
    trail: tuple[Boundary, ...] = ()
    """The latest of those, oldest first."""

    def aged(self, seconds: float, most_boundaries: int) -> Iterator["Keyframe"]:
        """Keyframes over which the whole trail fades out, oldest first, and nothing else changes."""
        faded = self._replace(time=self.time + seconds, boundaries_left=self.boundaries_left + most_boundaries + 1)
        yield from (faded, faded._replace(time=faded.time + _LONGEST_GAP, trail=()))


def paced(
    start: Keyframe, updates: Iterable[tuple[Update, float]], inputs_box: Box, most_boundaries: int
) -> Iterator[Keyframe]:
    """Keyframes for updates that each take at least so many seconds, and longer where they turn much of the picture.

    `inputs_box` is the box that the examples fill, in the network's own coordinates.
    """
    centre, size = inputs_box.centre, np.array([[inputs_box.width], [inputs_box.height]])
    probes = (_PROBES * size / 2 + [[centre.real], [centre.imag]]).astype("f4")

    def sides_of(network: Mlp) -> NDArray[np.bool_]:
        return network.answers(probes) > 0

    now, speed, sides = start, 0.0, sides_of(start.update.network)
    for update, least_seconds in _thinned(updates):
        origin, parts = now.update, math.ceil(least_seconds / _LONGEST_GAP)
        # Shares of the way from the one network to the other. A part that turns too much is halved.
        done, ahead = 0.0, [part / parts for part in range(parts, 0, -1)]
        while ahead:
            share = ahead[-1]
            network = update.network if share == 1 else origin.network.toward(update.network, share)
            area = int(np.count_nonzero((turned := sides_of(network)) != sides)) / len(sides)
            if area > PACING.area_per_second * _LONGEST_GAP and (share - done) * parts > 0.5**_MOST_HALVINGS:
                ahead.append((done + share) / 2)
                continue
            seconds = max(least_seconds * (share - done), area / PACING.area_per_second)
            speed = mix(area / seconds, speed, math.exp(-seconds / PACING.smoothing))
            boundaries = PACING.boundaries_per_second * min(speed / PACING.least_area_per_second, 1) * seconds
            score = update.score._replace(error=mix(origin.score.error, update.score.error, share))
            now = _advanced(now, Update(network, score, update.moments), seconds, boundaries, most_boundaries)
            done, sides = ahead.pop(), turned
            yield now
    for _ in range(round(_SMOOTHINGS_TO_REST * PACING.smoothing / _LONGEST_GAP)):
        yield (now := _advanced(now, now.update, _LONGEST_GAP, 0, most_boundaries))
    yield now._replace(time=now.time + PACING.smoothing, shown=now.update.network)


def _thinned(updates: Iterable[tuple[Update, float]]) -> Iterator[tuple[Update, float]]:
    """Of updates that come faster than frames, only the last within each `_SHORTEST_GAP`, with the seconds of all."""
    seconds = 0.0
    for update, least_seconds in updates:
        if (seconds := seconds + least_seconds) >= _SHORTEST_GAP:
            yield update, seconds
            seconds = 0.0
    if seconds:
        yield update, seconds


def _advanced(now: Keyframe, update: Update, seconds: float, boundaries: float, most_boundaries: int) -> Keyframe:
    shown = now.shown.toward(update.network, -math.expm1(-seconds / PACING.smoothing))
    count, trail = now.boundaries_left + boundaries, now.trail
    if int(count) > int(now.boundaries_left):
        trail = (*trail, Boundary(now.shown, now.update.score.error, int(count)))[-most_boundaries - 1 :]
    return Keyframe(now.time + seconds, shown, update, count, trail)


class Learning:
    """Keyframes in order of time. They are computed only as far as they are asked for, which changes no answer."""

    def __init__(self, known: list[Keyframe], rest: Iterable[Keyframe] = ()) -> None:
        self._keyframes, self._rest = known, iter(rest)

    def at(self, time: float) -> Keyframe:
        """How it stands at any time. After its end that is the last keyframe, with that keyframe's own time."""
        keyframes = self._keyframes
        while keyframes[-1].time <= time and (later := next(self._rest, None)):
            keyframes.append(later)
        index = bisect_right(keyframes, time, key=lambda keyframe: keyframe.time)
        if index in (0, len(keyframes)):
            return keyframes[max(index - 1, 0)]
        before, after = keyframes[index - 1 : index + 1]
        share = (time - before.time) / (after.time - before.time)
        count = mix(before.boundaries_left, after.boundaries_left, share)
        if after.shown is before.shown:
            return before._replace(time=time, boundaries_left=count)
        trained = before.update._replace(network=before.update.network.toward(after.update.network, share))
        trail = after.trail if int(count) == int(after.boundaries_left) else before.trail
        return Keyframe(time, before.shown.toward(after.shown, share), trained, count, trail)
