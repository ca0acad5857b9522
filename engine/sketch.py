"""The contract between an artwork and the engine."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from numpy.random import Generator

from pellucid.engine.actions import Actions
from pellucid.engine.camera_use import CameraUse
from pellucid.engine.events import Gesture, Signal
from pellucid.engine.frame import Frame
from pellucid.engine.motif import Motif
from pellucid.engine.params import BaseParams
from pellucid.engine.shapes.scene import Scene
from pellucid.engine.sound.notes import Sound

Model = TypeVar("Model")
State = TypeVar("State")


@dataclass(frozen=True)
class Sketch(Generic[Model, State]):
    """An artwork, as a few functions. The model is what one performance shows, and the state what visitors changed."""

    view: Callable[[Model, State, Frame], Scene]
    """`view(model, state, frame)`. It must be pure, so that any frame can be drawn alone."""
    _: KW_ONLY
    duration: float | Callable[[Model], float] = 10.0
    """The seconds of one performance, which should end as it began, or a function that finds them from the model."""
    best_moment: float | Callable[[Model], float] | None = None
    """The playhead that a still shows unless it is given a time. By default, the middle."""
    params: type[BaseParams] = BaseParams
    prepare: Callable[[Any, Any, Generator], Model] | None = None
    """`prepare(study, params, rng)` gives the model of one performance. Without it, the model is the parameters."""
    state: State | None = None
    """The state in which each performance begins."""
    react: Callable[[Model, State, Gesture], State] | None = None
    """`react(model, state, gesture)` gives the next state."""
    actions: Callable[[Model, State, Frame], Actions] | None = None
    """`actions(model, state, frame)` gives up to three words for the row of controls, each with its gesture."""
    receive: Callable[[Model, State, Signal], State] | None = None
    """`receive(model, state, signal)` gives the next state. Unlike a gesture, a signal does not stop the playhead."""
    sound: Callable[[Model, State, Frame], Sound] | None = None
    """`sound(model, state, frame)` gives the `Tone`s and `Pluck`s of this moment. Like the next two, it is pure."""
    sentence: Callable[[Model, State, Frame], str] | None = None
    """`sentence(model, state, frame)` gives what it is saying, drawn or not, for subtitles and show control.

    Unset, that is the clearest `Page.sentence` in its scene.
    """
    numbers: Callable[[Model, State, Frame], Mapping[str, float]] | None = None
    """`numbers(model, state, frame)` gives its main numbers by name, for show control."""
    private: Callable[[State, Frame], bool] | None = None
    """`private(state, frame)` says whether its sentence or numbers now tell of a camera's picture, and so are not sent.

    Unset, a sketch with a `camera` is private from when that has first seen something.
    """
    motif: Callable[[Model, State, Frame], Motif] | None = None
    """`motif(model, state, frame)` gives the marks of its first or last frame, which join it to other pieces."""
    camera: CameraUse | None = None
    """How it reads a camera's pictures, if the exhibition has one. `receive` then gets each `Sight`."""
    carry: Callable[[State], State] | None = None
    """`carry(state)` gives the state in which the next performance begins, for as long as the piece stays on."""
    keep: Callable[[State], State] | None = None
    """`keep(state)` gives the state in which the piece comes on again after others, when its time is 0 again.

    A kiosk forgets what is carried and kept once a day.
    """
    eases_gestures: bool = False
    """Whether it keeps the flash limit itself, however fast gestures come.

    Then every finger's taps, holds and drags reach `react`, and no fingers are joined into a pinch or a palm.
    """
    study_kind: str | None = None
    """The kind of study that it shows, such as "lens". Any other is refused. Unset, it takes any study or none."""
    needs_study: bool = True
    """Whether a sketch with a `study_kind` must have such a study. If none is given, it gets the kind's shipped one."""
    shipped_study: Path | None = None
    """The study that it shows unless it is given another."""
    generative: bool | Callable[[Model], bool] = False
    """Whether each next performance is prepared anew from a derived seed, or a function of the model that says so."""
    start: Callable[[Model], dict[str, Any] | None] | None = None
    """`start(model)` gives the numbers that `prepare` drew at random, as JSON, for recipes to keep.

    Give a class or a concept by its key in the study, and a recipe can follow it when the study is computed again.
    """
    restart: Callable[[Any, Any, dict[str, Any]], Model] | None = None
    """`restart(study, params, start)` gives the same model from those numbers, whatever the generator would draw."""
    recorded_params: Callable[[Any, Any], BaseParams] | None = None
    """`recorded_params(study, params)` gives parameters that draw the same and hold nothing private, for recipes."""
    words: Mapping[str, str] = field(default_factory=dict)
    """Every sentence that visitors read, by name, with its {blanks}."""
    retired_words: frozenset[str] = frozenset()
    """The keys of sentences that it no longer says. A words file may still have them, and they are passed over."""
