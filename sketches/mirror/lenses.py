"""Fingers as lenses into the next stage."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pellucid.engine import Drag, Hold, Tween, ease
from pellucid.sketches.mirror.style import TIMING, TOUCH

_MOST_LENSES = 10
_GROWING, _SHRINKING = 0.6, 1.2
_SWEEP = (0.3, 0.08)
_TRAIL_STEP = 0.04
"""The seconds between two discs of a trail."""


@dataclass(frozen=True)
class Lens:
    """A disc that follows a finger, and lingers when the finger has stopped. It is in picture units."""

    x: Tween
    y: Tween
    growth: Tween
    """From 0 to 1."""
    moved: float
    """When the finger last moved."""
    passed: tuple[tuple[float, complex], ...] = ()
    """Times shortly before `moved`, each with where its middle was then."""

    def centre(self, time: float) -> complex:
        """Its middle, as x + iy."""
        return complex(self.x(time), self.y(time))

    def radius(self, time: float) -> float:
        """0 once it has gone."""
        return TOUCH.lens * self.growth(time) * ease(time - self.moved - TIMING.lens_lingering, _SHRINKING, 0)

    def calm(self, time: float) -> float:
        """1 while it has lately kept near one place, and 0 while it sweeps about, when its rim would flicker."""
        places = np.array([self.centre(time), *(centre for _, centre in self.path(time))])
        return ease(math.hypot(np.ptp(places.real), np.ptp(places.imag)), *_SWEEP)

    def trail(self, time: float) -> list[tuple[complex, float]]:
        """The middle and radius of each disc that it has lately passed over.

        A place stays in the lens for a moment after that has moved on, so no scrubbing of any fingers makes it flash.
        """
        radius, path = self.radius(time), self.path(time)
        return [(centre, radius * ease(time - then, TIMING.trail_gone, TIMING.trail_held)) for then, centre in path]

    def path(self, time: float) -> tuple[tuple[float, complex], ...]:
        """`passed`, brought up to this time."""
        earliest = time - TIMING.trail_gone
        first, last = (math.floor(each / _TRAIL_STEP) + 1 for each in (max(self.moved, earliest), time))
        since = ((step * _TRAIL_STEP, self.centre(step * _TRAIL_STEP)) for step in range(first, last))
        return *(each for each in self.passed if each[0] > earliest), *since


def with_finger(lenses: Mapping[int, Lens], gesture: Drag | Hold) -> dict[int, Lens]:
    """The lenses, by finger, with this gesture's moved to it. An arrow key moves it on from where it is."""
    time, point = gesture.time, complex(gesture.x, gesture.y)
    kept = {finger: lens for finger, lens in lenses.items() if lens.moved == time or lens.radius(time) > 0}
    lens = kept.get(gesture.finger)
    if isinstance(gesture, Drag) and gesture.start is None:
        point = complex(gesture.dx, gesture.dy) + (complex(lens.x.target, lens.y.target) if lens else 0)
    if not lens and len(kept) >= _MOST_LENSES:
        return kept
    lens = lens or Lens(Tween.at(point.real), Tween.at(point.imag), Tween.at(0.0), time)
    shrinking = time - lens.moved > TIMING.lens_lingering
    growth = Tween.at(lens.radius(time) / TOUCH.lens) if shrinking else lens.growth
    x, y = (was.towards(to, time, TIMING.lens_following) for was, to in ((lens.x, point.real), (lens.y, point.imag)))
    return {**kept, gesture.finger: Lens(x, y, growth.towards(1, time, _GROWING), time, lens.path(time))}


def without_fingers(lenses: Mapping[int, Lens], time: float) -> dict[int, Lens]:
    """The lenses, all shrinking away from this time on."""
    return {finger: replace(lens, growth=lens.growth.towards(0, time, _SHRINKING)) for finger, lens in lenses.items()}
