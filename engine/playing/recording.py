"""A recording: events as plain data, with their times. In its file they are called "acts"."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from pellucid.common.errors import UserError
from pellucid.common.text import read_text
from pellucid.common.validation import validated_file
from pellucid.engine.actions import Action
from pellucid.engine.clocks import PlayerTime
from pellucid.engine.events import Drag, Event, Hold, Pinch, SetParameter, Signal, Step, Tap, Toggle
from pellucid.engine.playing.commands import About, ChooseLanguage, ChoosePiece, Press, SetLanguage, Stay, SwitchPiece
from pellucid.engine.venue.exhibition import IDLE_SECONDS
from pellucid.engine.venue.sections import Section

MOST_EVENTS = 500_000
MAX_FILE_BYTES = 128 * 2**20
LONGEST_SECONDS = 86_400.0
_CLASSES: dict[str, type[Event]] = {
    **{kind.__name__.lower(): kind for kind in (Tap, Toggle, Hold, Drag, Pinch, Step, Action, Press)},
    **{kind.__name__.lower(): kind for kind in (About, Stay, Signal)},
    "turn": SwitchPiece,
    "speak": SetLanguage,
    "choose_piece": ChoosePiece,
    "choose_language": ChooseLanguage,
    "set_parameter": SetParameter,
}
_KINDS = {event_class: kind for kind, event_class in _CLASSES.items()}
_HEADER_BYTES = 1024

Coordinate = Annotated[float, Field(ge=-1e4, le=1e4)]


def _known_kind(kind: str) -> str:
    if kind not in _CLASSES:
        raise ValueError(f"it should be one of {', '.join(_CLASSES)}")
    return kind


class RecordedEvent(Section):
    """Any event, with its time. Of the fields after `aspect`, each kind uses those that its class has."""

    time: PlayerTime = Field(ge=0, le=LONGEST_SECONDS)
    kind: Annotated[str, AfterValidator(_known_kind)]
    aspect: float | None = Field(default=None, ge=1e-4, le=1e4)
    """The picture's at that time, which decides what a tap hit."""
    x: Coordinate = 0.0
    y: Coordinate = 0.0
    finger: int = Field(default=0, ge=0, le=1000)
    dx: Coordinate = 0.0
    dy: Coordinate = 0.0
    start: tuple[Coordinate, Coordinate] | None = None
    scale: float = Field(default=1.0, gt=0, le=1e6)
    by: int = Field(default=1, ge=-1000, le=1000)
    language: int = Field(default=0, ge=0)
    name: str = ""
    payload: JsonValue = None
    value: JsonValue = None
    piece: str | None = None

    @classmethod
    def of(cls, event: Event, time: PlayerTime, aspect: float) -> Self:
        """The record of an event, without what the player fills in."""
        values = {name: value for name, value in vars(event).items() if name in cls.model_fields}
        return cls.model_validate({"time": time, "kind": _KINDS[type(event)], "aspect": aspect, **values})

    @property
    def event(self) -> Event:
        """The event again, for the player."""
        event_class = _CLASSES[self.kind]
        return event_class(**{one.name: vars(self)[one.name] for one in fields(event_class) if one.name in vars(self)})

    def as_json(self) -> str:
        """One line, without the fields that have their defaults."""
        return self.model_dump_json(exclude_defaults=True)

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if self.kind in ("signal", "set_parameter"):
            _ = self.event  # These check their own sizes.
        return self


def _in_order(events: tuple[RecordedEvent, ...]) -> tuple[RecordedEvent, ...]:
    return tuple(sorted(events, key=lambda event: event.time))


def _upgraded(version: Any) -> Any:
    """Format 2 only added to format 1: fingers, the starts of drags, signals and changes of parameters."""
    return 2 if version == 1 else version


class Recording(Section):
    """What happened during `duration` seconds of the player's clock. Format 1 is read as format 2."""

    format: Annotated[Literal[2], BeforeValidator(_upgraded)] = 2
    duration: PlayerTime = Field(ge=0, le=LONGEST_SECONDS)
    idle: float = Field(default=IDLE_SECONDS, ge=1, le=3600)
    """The seconds after which the visitor counted as gone."""
    acts: Annotated[tuple[RecordedEvent, ...], AfterValidator(_in_order)] = Field(default=(), max_length=MOST_EVENTS)

    def until(self, time: PlayerTime) -> Self:
        """The same recording, ending at this time."""
        return self.model_copy(update={"duration": time, "acts": tuple(one for one in self.acts if one.time <= time)})

    def as_json(self) -> str:
        """The file's text, with one event to a line so that it can be edited."""
        head = self.model_dump_json(exclude={"acts"}).removesuffix("}")
        lines = ",\n".join(event.as_json() for event in self.acts)
        return f'{head},"acts":[\n{lines}\n]}}\n'


class Recorder:
    """Collects events until a recording's file could hold no more."""

    def __init__(self) -> None:
        self._events: list[RecordedEvent] = []
        self._bytes, self._end = _HEADER_BYTES, LONGEST_SECONDS

    def add(self, event: Event, time: PlayerTime, aspect: float) -> None:
        """Keep this event. The first that does not fit ends the recording."""
        if time <= self._end:
            recorded = RecordedEvent.of(event, time, aspect)
            self._bytes += len(recorded.as_json().encode()) + len(",\r\n")
            if len(self._events) < MOST_EVENTS and self._bytes <= MAX_FILE_BYTES:
                self._events.append(recorded)
            else:
                self._end = time

    def recording(self, now: PlayerTime, idle: float) -> Recording:
        """Everything so far. `idle` is the seconds after which the visitor counts as gone."""
        return Recording(duration=min(now, self._end), idle=idle, acts=tuple(self._events))


def read_recording(file: Path) -> Recording:
    """Read a file from `show --record`, or one written by hand."""
    try:
        content = json.loads(read_text(file, MAX_FILE_BYTES))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{file} is not a visit from 'pellucid show --record': {error}.") from error
    return validated_file(Recording, content, file)
