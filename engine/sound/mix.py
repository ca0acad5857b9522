"""The sound of one moment, from all the performances that are heard then, as the synthesiser takes it."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from pellucid.engine.frame import Frame
from pellucid.engine.motion import mix
from pellucid.engine.sound.notes import Pluck, Tone


class Struck(NamedTuple):
    """A pluck whose time has come, `age` of the player's seconds ago."""

    pluck: Pluck
    age: float


@dataclass(frozen=True)
class SoundMix:
    """Tones and plucks, under keys that stay the same from one moment to the next."""

    tones: Mapping[Hashable, Tone] = field(default_factory=dict)
    plucks: Mapping[Hashable, Struck] = field(default_factory=dict)

    @classmethod
    def of(cls, notes: Iterable[Tone | Pluck], frame: Frame, speed: float, piece: str, lap: Hashable) -> "SoundMix":
        """A sketch's notes for this frame, whose clocks run at `speed`.

        A piece's tones run on from one performance into the next. `lap` differs, so that its plucks are struck again.
        """
        tones: dict[Hashable, Tone] = {}
        plucks: dict[Hashable, Struck] = {}
        places = count()
        for note in notes:
            if isinstance(note, Tone):
                _add_tone(tones, (piece, note.name, next(places) if note.name is None else None), note)
            elif (age := getattr(frame, note.clock) - note.at) >= 0:
                key = lap if note.clock == "playhead" else piece, note.at, note.pitch
                _add_pluck(plucks, key, Struck(note, age / speed))
        return cls(tones, plucks)

    @classmethod
    def weighted(cls, parts: Iterable[tuple["SoundMix", float]]) -> "SoundMix":
        """Several at once, as in a dissolve. A tone that two of them have stays one tone, between the two."""
        tones: dict[Hashable, Tone] = {}
        plucks: dict[Hashable, Struck] = {}
        for part, weight in parts:
            for key, tone in part.tones.items():
                _add_tone(tones, key, tone if weight == 1 else replace(tone, gain=tone.gain * weight))
            for key, (pluck, age) in part.plucks.items():
                _add_pluck(plucks, key, Struck(pluck if weight == 1 else replace(pluck, gain=pluck.gain * weight), age))
        return cls(tones, plucks)


def _add_tone(tones: dict[Hashable, Tone], key: Hashable, tone: Tone) -> None:
    if (other := tones.get(key)) and (gain := other.gain + tone.gain):
        share = tone.gain / gain
        tone = Tone(mix(other.pitch, tone.pitch, share), gain, pan=mix(other.pan, tone.pan, share), name=tone.name)
    tones[key] = tone


def _add_pluck(plucks: dict[Hashable, Struck], key: Hashable, struck: Struck) -> None:
    if other := plucks.get(key):
        struck = struck._replace(pluck=replace(struck.pluck, gain=struck.pluck.gain + other.pluck.gain))
    plucks[key] = struck
