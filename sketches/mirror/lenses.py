"""Fingers as lenses into the next stage."""

from collections.abc import Mapping
from dataclasses import dataclass

from pellucid.engine import Drag, Hold, Tween, ease
from pellucid.sketches.mirror.style import TIMING, TOUCH

_MOST_LENSES = 10
_GROWING, _SHRINKING = 0.6, 1.2


@dataclass(frozen=True)
class Lens:
    """A disc that follows a finger, and lingers when the finger has stopped. It is in picture units."""

    x: Tween
    y: Tween
    growth: Tween
    """From 0 to 1."""
    moved: float
    """When the finger last did."""

    def centre(self, time: float) -> complex:
        """Its middle, as x + iy."""
        return complex(self.x(time), self.y(time))

    def radius(self, time: float) -> float:
        """0 once it has gone."""
        return TOUCH.lens * self.growth(time) * ease(time - self.moved - TIMING.lens_lingering, _SHRINKING, 0)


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
    return {**kept, gesture.finger: Lens(x, y, growth.towards(1, time, _GROWING), time)}
