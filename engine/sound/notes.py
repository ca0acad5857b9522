"""What a sketch's `sound` returns: held tones and plucks, as plain data. Pitches are in hertz."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias

from pellucid.engine.motion import ease

PITCH_RANGE = (20.0, 8000.0)
LONGEST_PLUCK = 8.0
"""In seconds."""
_MOST_GAIN = 1000.0
_PENTATONIC_SEMITONES = (0, 3, 5, 7, 10)
_SLOWEST_FULL_BEAT = 0.5
"""Beats a second. Under it, the second of two beating tones gives way to the first."""


@dataclass(frozen=True)
class _Note:
    pitch: float
    gain: float = 0.5
    """Its amplitude. Gains that add up to 1 are about as much as a room should get."""
    _: KW_ONLY
    pan: float = 0.0
    """From -1, the left loudspeaker, to 1, the right."""

    def __post_init__(self) -> None:
        self._check("pitch", *PITCH_RANGE)
        self._check("gain", 0, _MOST_GAIN)
        self._check("pan", -1, 1)

    def _check(self, name: str, least: float, most: float) -> None:
        value = float(getattr(self, name))
        if not least - 1e-9 <= value <= most + 1e-9:
            raise ValueError(f"the {name} of a {type(self).__name__} is from {least:g} to {most:g}, not {value:g}")
        object.__setattr__(self, name, min(max(value, least), most))


@dataclass(frozen=True, kw_only=True)
class Tone(_Note):
    """A tone that sounds for as long as it is returned. It glides to each new pitch and gain."""

    name: Hashable = None
    """Tells it from the others, from frame to frame. Unset, its place among the unnamed tones does."""


@dataclass(frozen=True, kw_only=True)
class Pluck(_Note):
    """A note that is struck once, when a clock passes `at`, and then rings out by itself."""

    at: float
    clock: Literal["playhead", "time"] = "playhead"
    """The frame's `playhead` for a script, or its `time` for the reply to a gesture."""
    seconds: float = 2.5
    """Until it has died away. Retiming does not change this."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check("at", -math.inf, math.inf)
        self._check("seconds", 0.05, LONGEST_PLUCK)
        if self.clock not in ("playhead", "time"):
            raise ValueError(f"the clock of a Pluck is 'playhead' or 'time', not {self.clock!r}")


Sound: TypeAlias = Tone | Pluck | None | Iterable["Sound"]
"""Lists are flattened, and `None` is skipped."""


def pentatonic(step: int) -> float:
    """The pitch so many steps of the minor pentatonic scale above A at 220 Hz. Any of its notes go together."""
    octave, degree = divmod(int(step), len(_PENTATONIC_SEMITONES))
    return float(220 * 2 ** (octave + _PENTATONIC_SEMITONES[degree] / 12))


def beating(pitch: float, beats: float, gain: float = 0.5, name: Hashable = "beating") -> tuple[Tone, Tone]:
    """Two tones that beat so many times a second, and become one as that falls to 0.

    Two plain tones of one pitch would keep whatever phases they had, and might cancel each other for good.
    """
    second = gain / 2 * ease(abs(beats), 0, _SLOWEST_FULL_BEAT)
    return Tone(pitch, gain - second, name=(name, 0)), Tone(pitch + beats, second, name=(name, 1))


def notes_of(sound: Sound) -> Iterator[Tone | Pluck]:
    """The tones and plucks of a sound, in order."""
    if isinstance(sound, Tone | Pluck):
        yield sound
    elif isinstance(sound, Iterable) and not isinstance(sound, str):
        for part in sound:
            yield from notes_of(part)
    elif sound is not None:
        raise TypeError(f"sound must return Tones and Plucks, not {type(sound).__name__}")
