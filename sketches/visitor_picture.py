"""A visitor's picture in a piece's state: the count before it is taken, and its showing, after which it is dropped.

Only this state refers to the pixels. Shots and layouts, which are cached, hold numbers alone. Times are the sketch's.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from PIL import Image

from pellucid.engine import Picture, Pixels, Sight, Tween, ease
from pellucid.sketches.highlights import PHOTO_PIXELS, rounded

CAMERA_WORDS = {
    "camera_invitation": "Hold something still before the camera",
    "camera_count": "Hold it still, and the machine will look.",
    "camera_note": "Nothing is kept.",
}
"""The sentences that `visitor_drawing` needs, for a piece's own words."""
UNLIT = 0.42
"""The brightness of a visitor's picture where it is not lit. They should still know it for theirs."""
LEAVING_SECONDS = 2.5
"""In which a showing gives way to whatever follows it."""
_ARRIVING_SECONDS = 2.0
_COUNT_EASES_SECONDS = 1.2
_LIVE_PIXELS = 320
_CLOCK_SLACK = 0.4
"""The seconds by which a count may be off before a sight corrects it, since sights come unevenly."""
_UNSEEN = 0.002
_OFF = Tween.at(0.0)


@dataclass(frozen=True, eq=False)
class Showing:
    """One picture, for as long as it is on the screen."""

    subject: Hashable
    """What the piece's shots know it by."""
    pictures: Mapping[int | None, Picture] = field(repr=False)
    """By the concept that is lit in it. Under None it is plain."""
    start: float
    end: float
    from_count: float = 0.0
    """How far the count's live picture showed when this took its place, from 0 to 1."""

    def share(self, time: float) -> float:
        """How far it has taken the piece over, from 0 to 1."""
        return ease(time, self.start, self.start + _ARRIVING_SECONDS) * self.staying(time)

    def staying(self, time: float) -> float:
        """1, and then down to 0 as it leaves."""
        return ease(time, self.end, self.end - LEAVING_SECONDS)

    def cut_short(self, time: float) -> "Showing":
        """The same, leaving from this time on at the latest."""
        return replace(self, end=min(self.end, time + LEAVING_SECONDS))


@dataclass(frozen=True)
class Count:
    """The count while something is held still."""

    shown: Tween = _OFF
    start: float = 0.0
    due: float = 1.0
    """When the picture will be taken."""
    heard: float = 0.0
    """When a sight last went on with it."""
    live: Picture | None = field(default=None, repr=False)
    from_camera: bool = False

    def clock(self, time: float) -> float:
        """The time, which stands still once the count has broken off."""
        return min(time, self.heard + _CLOCK_SLACK, self.due)

    def after(self, sight: Sight) -> "Count":
        """The count once this sight has come."""
        time, counting = sight.frame.time, self.shown.target > 0
        if sight.countdown is None or sight.picture is None:
            shown = self.shown.towards(0, time, _COUNT_EASES_SECONDS) if counting else self.shown
            live = self.live if sight.reading is None else None
            return replace(self, shown=shown, live=live) if counting or shown(time) > _UNSEEN else Count()
        due = time + sight.countdown
        return Count(
            shown=self.shown if counting else self.shown.towards(1, time, _COUNT_EASES_SECONDS),
            start=self.start if counting else time,
            due=self.due if counting and abs(due - self.due) < _CLOCK_SLACK else due,
            heard=time,
            live=seen_picture(sight, side=_LIVE_PIXELS),
            from_camera=sight.from_camera,
        )


@dataclass(frozen=True)
class CameraState:
    """What the camera has brought. Without a camera it stays as it begins, and nothing of it is drawn."""

    watching: Tween = _OFF
    """From 0 to 1, whether holding something up would take a picture."""
    count: Count = Count()
    showings: tuple[Showing, ...] = ()
    """The picture on show, after any that is still leaving."""

    def after(self, sight: Sight) -> "CameraState":
        """The state once this sight has come, without the pictures whose showing is over."""
        time, watching = sight.frame.time, self.watching
        if watching.target != sight.watching:
            watching = watching.towards(float(sight.watching), time)
        return CameraState(watching, self.count.after(sight), tuple(each for each in self.showings if time < each.end))

    def showing(self, new: Showing) -> "CameraState":
        """With a picture that has just been taken."""
        new = replace(new, from_count=self.count.shown(new.start))
        return replace(self, showings=(*self.cut_short(new.start).showings, new))

    def cut_short(self, time: float) -> "CameraState":
        """With whatever is on show leaving from this time on."""
        return replace(self, showings=tuple(each.cut_short(time) for each in self.showings))

    def is_showing(self, time: float) -> bool:
        """Whether a picture is on show, and not yet leaving."""
        return any(time + LEAVING_SECONDS < each.end for each in self.showings)

    def share(self, time: float) -> float:
        """How far visitors' pictures have taken the piece over, from 0 to 1."""
        return min(sum((each.share(time) for each in self.showings), 0.0), 1.0)


def seen_picture(sight: Sight, finish: Callable[[Pixels], Pixels] = rounded, side: int = PHOTO_PIXELS) -> Picture:
    """The centre square of a sight's picture, which is all that the network sees.

    When it is first drawn, `finish` gets its RGBA bytes, (side, side, 4). It is mirrored after that, if need be.
    """
    assert sight.picture is not None
    return Picture(partial(_square, sight.picture, finish, side, sight.mirrored), label="the visitor's picture")


def _square(picture: Pixels, finish: Callable[[Pixels], Pixels], side: int, mirrored: bool) -> Pixels:
    height, width, _ = picture.shape
    left, top = max(width - height, 0) / 2, max(height - width, 0) / 2
    box = left, top, width - left, height - top
    square = Image.fromarray(picture).resize((side, side), Image.Resampling.BILINEAR, box, reducing_gap=2)
    pixels = finish(np.array(square.convert("RGBA")))
    return np.ascontiguousarray(pixels[:, ::-1]) if mirrored else pixels
