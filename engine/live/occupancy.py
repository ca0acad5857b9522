"""Whether anyone is at the exhibit, from touches and from a presence sensor. The camera has no part in it."""

import math

from pellucid.engine.playing.visitor import Visitor

_LINGER_SECONDS = 3.0
"""Someone counts as there for so long after a sensor has lost them, since sensors flicker."""


class Occupancy:
    """What is known as of the last `update`. Times are in seconds, on any steady clock."""

    def __init__(self) -> None:
        self.sensed = False
        """Whether the sensor has someone."""
        self.touched = False
        """Whether someone has touched the screen, and does not yet count as gone."""
        self.last_seen = -math.inf
        """When someone last touched the screen or was sensed."""
        self._held, self._expires, self._last_touch = False, -math.inf, -math.inf
        self._first_report = math.inf

    @property
    def occupied(self) -> bool:
        """Whether a visit is under way."""
        return self.sensed or self.touched

    def sense(self, someone: bool, time: float) -> None:
        """Take a report from a sensor that says both when someone comes and when they go."""
        self._first_report, self._held = min(self._first_report, time), someone
        if someone:
            self.last_seen, self._expires = time, time + _LINGER_SECONDS

    def sense_movement(self, time: float, seconds: float) -> None:
        """Take a report from a sensor that never says when someone goes. They count as there for these seconds."""
        self._first_report, self.last_seen, self._expires = min(self._first_report, time), time, time + seconds

    def update(self, visitor: Visitor, is_open: bool, time: float) -> None:
        """Call this at every frame. Outside opening hours nobody counts as there."""
        if self._held:
            self.sense(True, time)
        if visitor.last_touch != self._last_touch:
            self._last_touch, self.last_seen, self.touched = visitor.last_touch, time, True
        self.touched = self.touched and is_open and visitor.leaves is not None
        self.sensed = is_open and time < self._expires

    def is_empty_for(self, seconds: float, time: float) -> bool:
        """Whether nobody has been there for so long. Without a word from a sensor, that is never known."""
        return not self.occupied and time >= max(self._first_report, self.last_seen) + seconds
