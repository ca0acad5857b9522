"""Telling a visitor from the empty room. It compares thumbnails, and recognises nothing. Times are in seconds."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pellucid.engine.shapes.images import Pixels

Thumbnail = NDArray[np.float32]
"""(3, 36, 48) whatever the picture's shape: each cell's red, green and blue, from 0 to 255."""
Cells = NDArray[np.bool_]
"""(36, 48): one truth for each cell of a thumbnail."""

LEAST_SHARE = 0.012
"""Of all cells. Fewer that differ are noise."""
FADE_SECONDS = 120.0
"""What has not moved for so long becomes part of the room."""
_SIZE = (48, 36)
_BLACK = 32
"""Added to 8-bit values, so that noise in the shadows counts for little."""
_CHANGE = 0.14
"""The difference of logarithms at which a cell has changed: about 15 percent."""
_DARKEST, _WHITE = 20, 245
_MOST_GAIN = 3.0
"""The largest change of exposure that is allowed for, as a factor."""
_DRIFT_SECONDS = 20.0
"""How slowly the room follows the daylight."""


def thumbnail_of(picture: Pixels) -> Thumbnail:
    """The thumbnail of an RGB picture."""
    small = np.asarray(Image.fromarray(picture).resize(_SIZE, Image.Resampling.BOX), np.float32)
    return np.ascontiguousarray(small.transpose(2, 0, 1))


def is_dark(thumbnail: Thumbnail) -> bool:
    """Whether next to nothing can be seen, as with the lights off or the lens covered."""
    return bool((thumbnail.max(axis=0) > _DARKEST).mean() < 0.02)


def changed(one: Thumbnail, other: Thumbnail) -> Cells:
    """The cells that differ, apart from a change of the whole picture's exposure or white balance."""
    gain = np.array([_gain(*channel) for channel in zip(one, other, strict=True)], np.float32)[:, None, None]
    # The brighter one is dimmed, since dimming magnifies no noise. What it has lost to white may be anything brighter.
    dimmed, other_dimmed = one / np.maximum(gain, 1), other * np.minimum(gain, 1)
    difference = np.log((dimmed + _BLACK) / (other_dimmed + _BLACK))
    clipped = np.where(gain > 1, (one > _WHITE) & (difference < 0), (other > _WHITE) & (difference > 0))
    return np.asarray(((np.abs(difference) > _CHANGE) & ~clipped).any(axis=0))


def _gain(one: NDArray[np.float32], other: NDArray[np.float32]) -> float:
    """How many times brighter most of one channel is than the other, where neither is white."""
    ratios = ((one + 1) / (other + 1))[np.maximum(one, other) <= _WHITE]
    middle = np.partition(ratios, len(ratios) // 2)[len(ratios) // 2] if len(ratios) else 1.0
    return min(max(float(middle), 1 / _MOST_GAIN), _MOST_GAIN)


def plainest(thumbnails: Iterable[Thumbnail]) -> Thumbnail | None:
    """The one with the fewest edges that is not dark. In a clip, that is the best guess at its empty room."""

    def edges(thumbnail: Thumbnail) -> float:
        return sum(float(np.abs(np.diff(np.log(thumbnail + _BLACK), axis=axis)).sum()) for axis in (1, 2))

    return min((one for one in thumbnails if not is_dark(one)), key=edges, default=None)


class EmptyRoom:
    """What a camera sees when nobody is there. Without a `first` guess, that is the first thing that it sees."""

    def __init__(self, first: Thumbnail | None = None) -> None:
        self._first = first
        self._time: float | None = None

    def foreground(self, thumbnail: Thumbnail, time: float) -> Cells:
        """The cells that show something other than the room, which is also learnt from this thumbnail."""
        if self._time is None:
            self._room = (thumbnail if self._first is None else self._first).copy()
            # When a bag that had become part of the room is taken away, the room is as it was before.
            self._former = self._room.copy()
            self._resting, self._rested = thumbnail.copy(), np.zeros(thumbnail.shape[1:])
        step, self._time = min(time - (time if self._time is None else self._time), 1.0), time
        moved = changed(thumbnail, self._resting)
        self._resting[:, moved] = thumbnail[:, moved]
        self._rested = np.where(moved, 0, self._rested + step)

        differs = changed(thumbnail, self._room)
        faded = differs & (self._rested > FADE_SECONDS)
        self._former[:, faded], self._room[:, faded] = self._room[:, faded], thumbnail[:, faded]
        foreground: Cells = differs & ~faded & changed(thumbnail, self._former)
        # Only an empty room is followed, so that a visitor's faint edges do not wear it away.
        if foreground.mean() < LEAST_SHARE:
            self._room += np.where(differs, 0, thumbnail - self._room) * (step / _DRIFT_SECONDS)
        return foreground
