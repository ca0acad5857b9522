"""A sketch with its study, parameters and seed, and one performance of it."""

import math
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from pellucid.common.errors import UserError
from pellucid.common.signals import Stopped
from pellucid.common.threads import one_blas_thread
from pellucid.engine.actions import Action, Actions
from pellucid.engine.clocks import Playhead
from pellucid.engine.dealing import generator_for
from pellucid.engine.events import Gesture, Signal, Step, Toggle
from pellucid.engine.frame import Frame
from pellucid.engine.motif import Motif
from pellucid.engine.params import BaseParams
from pellucid.engine.shapes.scene import Scene
from pellucid.engine.sketch import Sketch
from pellucid.engine.sound.notes import Pluck, Tone, notes_of
from pellucid.engine.words import Words

DEFAULT_SEED = 1
DURATION_RANGE = (0.01, 86_400.0)
MOST_NUMBERS = 32
_NUMBER_NAME = re.compile(r"[a-z0-9_]{1,40}")


@dataclass(frozen=True)
class Description:
    """A piece as plain data. The catalog turns it into a `Piece`."""

    sketch: str
    """A built-in piece's name, a sketch's .py file, or a .study file."""
    study: Path | None = None
    seed: int = DEFAULT_SEED
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Piece:
    """A sketch with all that it needs to be performed: its parameters, words, study and seed."""

    name: str
    sketch: Sketch[Any, Any]
    params: BaseParams
    words: Words
    study: object = None
    """A `Study`, or None. The engine only hands it to the sketch, and so needs to know nothing of explainers."""
    seed: int = DEFAULT_SEED
    duration: float | None = None
    """Retimes each performance to this many seconds."""
    source: Path | None = None
    """A user's sketch file, at whose lines errors are reported."""
    study_file: Path | None = None
    starts: Mapping[tuple[int, int], dict[str, Any]] = field(default_factory=dict)
    """Starting numbers from a recipe, by seed and performance number."""

    def perform(self, number: int = 0) -> "Performance":
        """Prepare the performance of this number. Each number draws from its own random stream of the seed."""
        sketch, rng = self.sketch, generator_for(self.seed, number)
        with blamed_on(self.source):
            if sketch.restart and (start := self.starts.get((self.seed, number))):
                model = sketch.restart(self.study, self.params, start)
            else:
                model = sketch.prepare(self.study, self.params, rng) if sketch.prepare else self.params
            answers: list[Any] = [
                value(model) if callable(value) else value
                for value in (sketch.duration, sketch.best_moment, sketch.generative)
            ]
            length, best, generative = answers
            length, best = float(length), float(length / 2 if best is None else best)
        for seconds in (length, length if self.duration is None else self.duration):
            if not DURATION_RANGE[0] <= seconds <= DURATION_RANGE[1]:
                raise UserError(f"A performance lasts from 0.01 seconds to a day, not {seconds:g} seconds.")
        if not (math.isfinite(best) and 0 <= best <= length):
            raise UserError(f"The best moment of {self.name} must lie within its {length:g} seconds.")
        return Performance(self, number, model, length, best, bool(generative))


@dataclass(frozen=True, eq=False)
class Performance:
    """One run of a piece, prepared: the sketch's model, and its length. It holds no state and no clock."""

    piece: Piece
    number: int
    model: Any
    length: float
    """In the sketch's own seconds, like `best_moment`."""
    best_moment: Playhead
    generative: bool

    @property
    def duration(self) -> float:
        """In the player's seconds, after any retiming."""
        return self.piece.duration or self.length

    @property
    def speed(self) -> float:
        """The sketch's seconds in one of the player's."""
        return self.length / self.duration

    def starting_numbers(self) -> dict[str, Any] | None:
        """The numbers that it was generated from, as JSON, if its sketch tells them."""
        start = self.piece.sketch.start
        with blamed_on(self.piece.source):
            numbers = start(self.model) if start else None
            return dict(to_jsonable_python(numbers, fallback=lambda array: array.tolist())) if numbers else None

    def view(self, state: Any, frame: Frame) -> Scene:
        """The sketch's scene for this state and frame."""
        with blamed_on(self.piece.source), one_blas_thread():
            scene = self.piece.sketch.view(self.model, state, frame)
        if not isinstance(scene, Scene):
            raise UserError(
                f"{self.piece.source or self.piece.name}: view must return a Scene, not {type(scene).__name__}."
            )
        return scene

    def motif(self, state: Any, frame: Frame) -> Motif | None:
        """The sketch's marks in this first or last frame, if it tells them."""
        motif = self.piece.sketch.motif
        with blamed_on(self.piece.source):
            if not isinstance(marks := motif(self.model, state, frame) if motif else None, Motif | None):
                raise TypeError(f"motif must return a Motif, not {type(marks).__name__}")
        return marks

    def actions(self, state: Any, frame: Frame) -> Actions:
        """The sketch's own words for the row of controls, with their gestures. Empty words are left out."""
        actions = self.piece.sketch.actions
        with blamed_on(self.piece.source):
            offered = dict(actions(self.model, state, frame)) if actions else {}
            if not all(isinstance(key, str) and isinstance(to, Action | Toggle | Step) for key, to in offered.items()):
                raise TypeError("actions must return a dict from words to an Action, a Toggle or a Step")
        return {label: gesture for label, gesture in offered.items() if label.strip()}

    def notes(self, state: Any, frame: Frame) -> list[Tone | Pluck]:
        """The sketch's sound for this state and frame."""
        sound = self.piece.sketch.sound
        with blamed_on(self.piece.source):
            return list(notes_of(sound(self.model, state, frame))) if sound else []

    def sentence(self, state: Any, frame: Frame) -> str | None:
        """What the sketch says for this state and frame, or None if only its scene can tell."""
        if (sentence := self.piece.sketch.sentence) is None:
            return None
        with blamed_on(self.piece.source):
            if not isinstance(text := sentence(self.model, state, frame) or "", str):
                raise TypeError(f"sentence must return a str, not {type(text).__name__}")
        return text

    def numbers(self, state: Any, frame: Frame) -> dict[str, float]:
        """The sketch's main numbers for this state and frame, without any that is not finite."""
        numbers = self.piece.sketch.numbers
        with blamed_on(self.piece.source):
            given = {name: float(value) for name, value in numbers(self.model, state, frame).items()} if numbers else {}
            if len(given) > MOST_NUMBERS or not all(map(_NUMBER_NAME.fullmatch, given)):
                raise ValueError(f"numbers may return {MOST_NUMBERS} names, each of up to 40 of a-z, 0-9 and _")
        return {name: value for name, value in given.items() if math.isfinite(value)}

    def react(self, state: Any, event: Gesture | Signal) -> Any:
        """The next state, from the sketch's `react` for a gesture and from its `receive` for a signal."""
        sketch = self.piece.sketch
        with blamed_on(self.piece.source):
            if isinstance(event, Signal):
                return sketch.receive(self.model, state, event) if sketch.receive else state
            return sketch.react(self.model, state, event) if sketch.react else state


@contextmanager
def blamed_on(source: Path | None) -> Iterator[None]:
    """Report an error in a user's sketch as one line, at the deepest line of their own file."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if source is None:
            raise
        lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(source)]
        message = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SystemExit):
            if isinstance(error, Stopped):
                raise
            message = f"it calls sys.exit({error.code!r}), which would end the whole program. Take that call out."
        if isinstance(error, SyntaxError) and error.filename == str(source):
            lines, message = [error.lineno], f"SyntaxError: {error.msg}"
        raise UserError(f"{source}, line {lines[-1]}: {message}" if lines else f"{source}: {message}") from error
