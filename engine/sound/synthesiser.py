"""From tones and plucks to samples, for the room and for films alike. Nothing that it is fed can make it click."""

import math
import time
from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pellucid.engine.arrays import Floats
from pellucid.engine.sound.mix import SoundMix
from pellucid.engine.sound.notes import Pluck, Tone

Samples: TypeAlias = NDArray[np.float32]
"""Count x 2: left and right, from -1 to 1."""
RATE = 48_000
CEILING = 10 ** (-3 / 20)
"""No sample is larger."""
MOST_TONES, MOST_PLUCKS = 32, 24
"""Sounding at once. Further ones are left out."""
_AMPLITUDE = 0.25
"""Of a note with a gain of 1, in one loudspeaker."""
_GLIDE_SECONDS, _VOLUME_SECONDS = 0.02, 0.1
"""The time constants with which tones and the volume follow what is asked of them."""
_PATIENCE_SECONDS = 1.0
"""Unfed for so long, it fades out."""
_LATEST_STRIKE_SECONDS = 0.5
_ATTACK_SECONDS = 0.006
_DECAYS = 5.0
"""A pluck falls by so many factors of e in its time, and is tapered so that nothing is left by then."""
_TONE_OCTAVE, _PLUCK_OCTAVE = 0.1, 0.35
"""The second harmonic's share of the amplitude. A pluck's fades faster than the note."""
_INAUDIBLE = 1e-5
_SILENCE = SoundMix()


class Synthesiser:
    """One thread may `feed` it while another calls `pull`. They share only whole values, so neither ever waits.

    One that is not `live` takes no notice of the computer's clock.
    """

    def __init__(self, rate: int = RATE, volume: float = 1.0, *, live: bool = True) -> None:
        self.rate = rate
        self.volume = volume
        """From 0 to 1, the factor on every amplitude. It may be set from any thread."""
        self._level, self._clock = 0.0, time.monotonic if live else lambda: 0.0
        self._fed, self._feeds, self._feeds_taken, self._unfed_seconds = _SILENCE, 0, 0, math.inf
        self._strikes: deque[tuple[Pluck, float, float]] = deque(maxlen=MOST_PLUCKS)
        """Plucks that wait for the next block, each with its age and the clock's time when it was fed."""
        self._oscillators: dict[Hashable, _Oscillator] = {}
        self._strings: list[_String] = []

    @property
    def silent(self) -> bool:
        """Whether all that it played has died away."""
        return not (self._oscillators or self._strings)

    def feed(self, sound: SoundMix, speed: float = 1.0) -> None:
        """Say how the next block should end. `speed` is the player's seconds in one second that is heard."""
        for key, (pluck, age) in sound.plucks.items():
            if key not in self._fed.plucks and pluck.gain and age / speed < _LATEST_STRIKE_SECONDS:
                self._strikes.append((pluck, age / speed, self._clock()))
        self._fed = sound
        self._feeds += 1

    def pull(self, count: int) -> Samples:
        """The next so many samples."""
        if count <= 0:
            return np.zeros((0, 2), np.float32)
        feeds, seconds = self._feeds, np.arange(1, count + 1) / self.rate
        self._unfed_seconds = self._unfed_seconds + seconds[-1] if feeds == self._feeds_taken else 0.0
        self._feeds_taken, awake = feeds, self._unfed_seconds < _PATIENCE_SECONDS
        volume = min(self.volume, 1.0) if awake and self.volume > 0 else 0.0
        level = volume + (0.0 if self.silent else self._level - volume) * np.exp(-seconds / _VOLUME_SECONDS)
        self._level = float(level[-1])
        self._strike(float(seconds[-1]))
        if not volume and level[0] < _INAUDIBLE:
            self._oscillators, self._strings = {}, []
            return np.zeros((count, 2), np.float32)

        mixed, bound = np.zeros((2, count)), np.zeros((2, count))
        for part in (*self._tones(self._fed, seconds), *(string.next(seconds) for string in self._strings)):
            if 2 * part.pitch < self.rate:
                angle = (2 * np.pi * (part.cycles % 1)).astype(np.float32)
                octave = part.octave if 4 * part.pitch < self.rate else 0.0
                mixed += part.gains * ((1 - octave) * np.sin(angle) + octave * np.sin(2 * angle))
                bound += part.gains
        self._strings = [string for string in self._strings if string.age < string.pluck.seconds]
        # The limiter. The notes' envelopes add up to a smooth bound on their sum, so it need not look ahead or clip.
        scale = np.minimum(_AMPLITUDE, CEILING / np.maximum(bound.max(axis=0), _INAUDIBLE))
        return np.ascontiguousarray((mixed * scale * level).T, np.float32)

    def rephase(self, seconds: float) -> None:
        """Within so many seconds, bring each tone to the phase that it would have had it begun now."""
        for oscillator in self._oscillators.values():
            oscillator.lead = (oscillator.phase + oscillator.lead + 0.5) % 1 - 0.5
            oscillator.phase, oscillator.lead_seconds = 0.0, seconds / _DECAYS / 2

    def _strike(self, block_seconds: float) -> None:
        while self._strikes:
            pluck, age, fed_at = self._strikes.popleft()
            if len(self._strings) < MOST_PLUCKS and self._clock() - fed_at < _LATEST_STRIKE_SECONDS:
                self._strings.append(_String(pluck, min(age - block_seconds, 0.0)))

    def _tones(self, sound: SoundMix, seconds: Floats) -> Iterator["_Part"]:
        for key, tone in sound.tones.items():
            if key not in self._oscillators and tone.gain > _INAUDIBLE and len(self._oscillators) < MOST_TONES:
                self._oscillators[key] = _Oscillator(tone.pitch, np.zeros((2, 1)))
        left = np.exp(-seconds / _GLIDE_SECONDS)
        for key, oscillator in list(self._oscillators.items()):
            wanted = sound.tones.get(key) or Tone(oscillator.pitch, 0)
            yield oscillator.next(wanted, seconds, left)
            if max(wanted.gain, oscillator.gains.max()) <= _INAUDIBLE:
                del self._oscillators[key]


class _Part(NamedTuple):
    """One note during one block."""

    pitch: float
    cycles: Floats
    """Its phase at each sample."""
    gains: Floats
    """2 x count: its envelope on the left and on the right."""
    octave: Floats | float


@dataclass
class _Oscillator:
    """A tone that is sounding. Phases are in cycles."""

    pitch: float
    gains: Floats
    """2 x 1: left and right."""
    phase: float = 0.0
    lead: float = 0.0
    """What is added to the phase. It falls by a factor of e in `lead_seconds`."""
    lead_seconds: float = 1.0

    def next(self, tone: Tone, seconds: Floats, left: Floats) -> _Part:
        """A block on the way to this tone. `left` is how much of the way remains after each of its `seconds`."""
        wanted, offset = _panned(tone), self.pitch - tone.pitch
        gains = wanted + (self.gains - wanted) * left
        cycles = self.phase + tone.pitch * seconds + offset * _GLIDE_SECONDS * (1 - left)
        self.pitch, self.gains, self.phase = tone.pitch + offset * left[-1], gains[:, -1:], cycles[-1] % 1
        if self.lead:
            leads = self.lead * np.exp(-seconds / self.lead_seconds)
            self.lead, cycles = leads[-1], cycles + leads
        return _Part(tone.pitch, cycles, gains, _TONE_OCTAVE)


@dataclass
class _String:
    """A pluck that is ringing. Its `age`, in seconds, is negative until it is struck."""

    pluck: Pluck
    age: float

    def next(self, seconds: Floats) -> _Part:
        """The next block, whose samples lie these seconds on."""
        ages, self.age = (self.age + seconds).clip(0, self.pluck.seconds), self.age + seconds[-1]
        attack, through = np.minimum(ages / _ATTACK_SECONDS, 1), ages / self.pluck.seconds
        decay = np.exp(-_DECAYS * through)
        envelope = attack * attack * (3 - 2 * attack) * decay * (1 - through * through)
        return _Part(self.pluck.pitch, self.pluck.pitch * ages, _panned(self.pluck) * envelope, _PLUCK_OCTAVE * decay)


def _panned(note: Tone | Pluck) -> Floats:
    """2 x 1: its gains on the left and on the right, whose power is the same wherever it stands."""
    angle = (note.pan + 1) * math.pi / 4
    return np.array([[note.gain * math.cos(angle)], [note.gain * math.sin(angle)]])
