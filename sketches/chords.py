"""What the pieces that sound as chords have in common: the notes of a chord, and when it is heard."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pellucid.engine import Cue, Frame, Tone, ease, pentatonic, shares

CHORD_NOTES = 5
_GAIN = 0.5
"""Of a note that has a chord's whole power."""
_STEPS_APART = 2
"""Of the pentatonic scale. Neighbouring steps would sound rough in a low chord."""
_PANS = (0.0, -0.35, 0.35, -0.6, 0.6)
_RISING_SECONDS, _FADING_SECONDS = 1.5, 2.5


def chord(powers: ArrayLike, root: int, gain: float) -> list[Tone]:
    """A note for each of the first five shares of the power, rising from this step of the pentatonic scale.

    Notes of one pitch have one name, so a note that two chords have in common is held from one to the other.
    """
    gains = (_GAIN * gain * np.sqrt(np.asarray(powers, float)[:CHORD_NOTES])).tolist()
    steps = range(root, root + _STEPS_APART * CHORD_NOTES, _STEPS_APART)
    notes = zip(steps, gains, _PANS, strict=False)
    return [Tone(pentatonic(step), own, pan=pan, name=step) for step, own, pan in notes if own > 0]


def swelling(script: Sequence[Cue[Any]], visit: Sequence[Cue[Any]], frame: Frame, presence: float) -> float:
    """From 0 to 1: a chord swells with each move to a shot, and dies away once that is at rest.

    The script's is silent while a visitor is present, since the playhead then waits and would hold it.
    """
    scripted = max(1 - presence, 0) * max(1 - sum(shares((), 0.0, visit, frame.time).values()), 0)
    return max(scripted * _swell(script, frame.playhead), _swell(visit, frame.time))


def _swell(cues: Sequence[Cue[Any]], time: float) -> float:
    begun = ((time - cue.start, max(cue.seconds, _RISING_SECONDS)) for cue in cues if cue.shown and cue.start < time)
    return max((ease(age, 0, _RISING_SECONDS) * ease(age - end, _FADING_SECONDS, 0) for age, end in begun), default=0.0)
