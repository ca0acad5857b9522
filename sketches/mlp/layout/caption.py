"""Where a sentence of the script stands, so that the boundary does not run through its letters."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Floats
from pellucid.sketches.mlp.layout.plane import Plane
from pellucid.sketches.mlp.script import Script, Sentence

WHOLE_WIDTH = (-math.inf, math.inf)
_ROWS = (0.03, -0.06, -0.15)
"""The heights at which letters may stand, over the stage's lower edge, in picture units."""
_NARROWEST, _CLEAR_MIDDLE = 1.2, 1.05
"""The least width that holds a sentence in two rows, and how far one row reaches to either side."""
_COLUMNS, _MOMENTS = 72, 8


@lru_cache(maxsize=32)
def caption_room(script: Script, plane: Plane, sentence: Sentence) -> tuple[float, float]:
    """The two values of x between which the ground stays the same for as long as this sentence is said.

    That is the whole width if the middle is clear, or if no stretch is wide enough.
    """
    start = next(cue.start for cue in script.timeline.cues if cue.shown == sentence) + 0.6
    times = np.linspace(start, start + sentence.seconds - 0.3, _MOMENTS).tolist()
    if script.openness(times[_MOMENTS // 2]) > 0:
        return WHOLE_WIDTH
    x = np.linspace(plane.picture.left, plane.picture.right, _COLUMNS)
    inputs = plane.to_inputs(x + 1j * (plane.stage.bottom + np.array(_ROWS))[:, None])
    on_paper = np.array([script.learning.at(time).shown.answers(inputs) > 0 for time in times]).reshape(-1, _COLUMNS)
    # If the boundary sets off while it is said, at least its first half can be read in peace.
    return _clear_stretch(x, on_paper) or _clear_stretch(x, on_paper[: len(on_paper) // 2]) or WHOLE_WIDTH


def _clear_stretch(x: Floats, on_paper: NDArray[np.bool_]) -> tuple[float, float] | None:
    """The widest over which all rows of `on_paper` agree, if a sentence fits there."""
    grounds = on_paper.all(axis=0).astype(int) - (~on_paper).all(axis=0)
    stretches = np.split(np.arange(len(x)), np.flatnonzero(np.diff(grounds)) + 1)
    widest = max(stretches, key=lambda columns: len(columns) * abs(grounds[columns[0]]))
    left, right = float(x[widest[0]]), float(x[widest[-1]])
    if not grounds[widest[0]] or right - left < _NARROWEST:
        return None
    return WHOLE_WIDTH if min(-left, right) >= min(_CLEAR_MIDDLE, x[-1]) else (left, right)
