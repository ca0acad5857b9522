"""Taking a picture of whatever is held still before the camera. Times are in seconds."""

from pellucid.engine.camera.observation import Observation
from pellucid.engine.camera.presence import LEAST_SHARE, Thumbnail, changed

COUNT_SECONDS = 3.0
_SETTLING_SECONDS = 0.5
"""How long it is still before the count begins, so that someone who walks past starts none."""
_WOBBLE, _NOVELTY = 0.3, 0.45
"""As shares of the foreground: what may change while it is held still, and what must before it is taken again."""
_MOST_FOREGROUND = 0.3
"""A larger foreground allows no more change than this share of the picture does."""


class Countdown:
    """Counts down while something new is held still, and begins again when it moves."""

    def __init__(self) -> None:
        self._still: Thumbnail | None = None
        self._still_since = 0.0
        self._taken: Thumbnail | None = None

    def seconds_left(self, seen: Observation, may_count: bool = True) -> float | None:
        """None while there is no count. It is 0 for the one frame that is to be taken."""
        if not seen.present:
            self._taken = None
        if seen.thumbnail is None or not seen.present or seen.foreground < LEAST_SHARE or not may_count:
            self._still = None
            return None
        if self._still is None or _differs(seen, self._still, _WOBBLE):
            self._still, self._still_since = seen.thumbnail, seen.time
        if self._taken is not None and not _differs(seen, self._taken, _NOVELTY):
            self._still_since = seen.time
        left = round(self._still_since + _SETTLING_SECONDS + COUNT_SECONDS - seen.time, 6)
        if left <= 0:
            self._taken = seen.thumbnail
        return max(left, 0.0) if left <= COUNT_SECONDS else None


def _differs(seen: Observation, earlier: Thumbnail, share: float) -> bool:
    assert seen.thumbnail is not None
    allowed = max(share * min(seen.foreground, _MOST_FOREGROUND), LEAST_SHARE)
    return bool(changed(seen.thumbnail, earlier).mean() > allowed)
