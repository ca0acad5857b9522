"""Beads on their way from one live reading to the next, as a function of time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pellucid.engine import Floats, ease
from pellucid.sketches.mirror.cells import Cells
from pellucid.sketches.mirror.style import EASING

_LUMINANCE_AND_RED = np.array([[0.2126, 0.7152, 0.0722], [1, -1, -1]]).T
_LONG_AGO = -1e9


@dataclass(frozen=True, eq=False)
class EasedCells:
    """One stage's beads. A bead never jumps to another picture: it hazes over, changes, and comes into focus again."""

    before: Cells
    """As they showed at `start`."""
    target: Cells
    start: float
    following: float
    """The seconds in which places, radii and colours go two thirds of the way."""
    changes_at: Floats
    """For each bead, when its picture changes. It is wholly hazy then."""
    held_until: Floats
    """For each bead, the time until which it ignores further readings."""

    @classmethod
    def of(cls, cells: Cells, time: float, following: float) -> Self:
        """The beads of a first reading, at rest."""
        long_ago = np.full(len(cells.radii), _LONG_AGO)
        return cls(cells, cells, time, following, long_ago, long_ago)

    def at(self, time: float) -> tuple[Cells, Floats]:
        """The beads at this time, and each one's haze, from 0 to 1."""
        left, before, target = np.exp(-max(time - self.start, 0) / self.following), self.before, self.target
        places, radii, colors = (to + (was - to) * left for was, to in zip(before[:3], target[:3], strict=True))
        since = time - self.changes_at
        haze = np.where(since < 0, (1 + since / EASING.hazing).clip(0, 1), ease(since, EASING.clearing, 0))
        return Cells(places, radii, colors, np.where(since < 0, before.concepts, target.concepts)), haze

    def towards(self, cells: Cells, time: float) -> Self:
        """From wherever they are at this time, on to a new reading's beads."""
        if len(cells.radii) != len(self.target.radii):
            return self.of(cells, time, self.following)
        (now, haze), old = self.at(time), self.target
        held, absent = time < self.held_until, cells.radii == 0
        # A bead that goes shrinks where it is, and one that comes grows where it will be.
        keeps, unseen = held | absent, now.radii < 0.05 * cells.radii
        target = Cells(
            np.where(keeps, old.places, cells.places),
            np.where(held, old.radii, cells.radii),
            np.where(keeps[:, None], old.colors, cells.colors),
            np.where(keeps, old.concepts, cells.concepts),
        )
        now = now._replace(places=np.where(unseen, target.places, now.places))
        changes_at = np.where(target.concepts != old.concepts, time + (1 - haze) * EASING.hazing, self.changes_at)
        largest = max(target.radii.max(), old.radii.max(), 1e-9)
        change = abs(_light(target, largest) - _light(old, largest))
        held_until = np.where((change > EASING.large_change).any(axis=1), time + EASING.hold, self.held_until)
        return type(self)(now, target, time, self.following, changes_at, held_until)


def _light(cells: Cells, largest: float) -> Floats:
    """Beads x 2: roughly the luminance and the red that each gives to its cell. Half the `largest` radius fills one."""
    covered = np.minimum(2 * cells.radii / largest, 1) ** 2
    return np.asarray((cells.colors.clip(0) ** 2.2 @ _LUMINANCE_AND_RED).clip(0) * covered[:, None])
