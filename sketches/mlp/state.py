"""What visitors have changed, and how each gesture changes that. Times are the frame's seconds.

No gesture is dropped on its way here, so whatever changes much of the picture is slowed or spaced in this file.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from pellucid.engine import (
    HOMING,
    Action,
    Actions,
    Camera,
    Drag,
    Floats,
    Frame,
    Gesture,
    Handling,
    Hit,
    Hold,
    Leave,
    Pinch,
    Points,
    Pose,
    Step,
    Tap,
    Toggle,
    Tween,
    ease,
    mix,
)
from pellucid.explainers.mlp import Mlp
from pellucid.sketches.mlp.examples import TAUGHT_EMPHASIS, ExampleSet
from pellucid.sketches.mlp.layout.plane import plane_of, unprojected
from pellucid.sketches.mlp.layout.sheets import lay_out_sheets
from pellucid.sketches.mlp.layout.title import title_side
from pellucid.sketches.mlp.lesson import Lesson
from pellucid.sketches.mlp.model import Model
from pellucid.sketches.mlp.style import EXAMPLES, OPEN, TIMING

_NONE, _ALL = Tween.at(0.0), Tween.at(1.0)
_LEAVING_SECONDS = 0.5 * HOMING
_FAINTEST, _FADED = 0.002, 0.15
_NEARLY_CLOSED = 0.1
_LONGEST_QUEUE_SECONDS = 1.0


class Touchable(Enum):
    """The names of batches."""

    NEURONS = auto()
    """The sheets of the hidden neurons, with a row for each."""


class SownRow(NamedTuple):
    """The examples that one finger is sowing: their goal, and where in the picture the last one fell."""

    goal: float
    last: complex


@dataclass(frozen=True)
class State:
    """What visitors have changed."""

    handling: Handling = field(default_factory=Handling)
    lesson: Lesson | None = None
    taught: Tween = _NONE
    """How much of the lesson shows, in place of the script."""
    rows: Mapping[int, SownRow] = field(default_factory=dict)
    """By finger."""
    gains: Mapping[int, Tween] = field(default_factory=dict)
    """For each neuron that was touched, what its output is multiplied by."""
    last_change: float = -math.inf
    """When the network was last opened or closed, or a neuron silenced or woken. It may lie just ahead."""

    def network(self, model: Model, frame: Frame) -> Mlp:
        """The network that shows: the script's, the lesson's, or one on its way back from that."""
        scripted, share = model.script.learning.at(frame.playhead).shown, self.taught(frame.time)
        if self.lesson is None or share < _FAINTEST:
            return scripted
        taught = self.lesson.learning.at(frame.time).shown
        return taught if share == 1 else scripted.toward(taught, share)

    def pose(self, model: Model, frame: Frame) -> Pose:
        """How far it is open, turned and enlarged."""
        return self.handling.pose(frame.time, model.script.openness(frame.playhead))

    def neuron_gains(self, model: Model, frame: Frame) -> Floats:
        """What each hidden neuron's output is multiplied by: 1, unless a visitor has silenced it."""
        script, pose = model.script, self.pose(model, frame)
        gains = np.ones(sum(script.hidden))
        for neuron, gain in self.gains.items():
            gains[neuron] *= mix(1.0, gain(frame.time), ease(pose.open, 0, 0.5))
        return gains.clip(0, 1)

    def camera(self, model: Model, frame: Frame) -> Camera:
        """The camera for that pose, which sways a little while it is open, unless it is drawn without a GPU."""
        sways = round(frame.duration / OPEN.sway_seconds)
        sway = OPEN.sway * math.sin(2 * math.pi * sways * frame.playhead / frame.duration)
        layout = lay_out_sheets(plane_of(model, frame.aspect), model.script.hidden)
        return layout.camera_at(self.pose(model, frame), 0.0 if frame.thrifty else sway)


def actions(model: Model, state: State, frame: Frame) -> Actions:
    """Opening or closing the network, and while it is closed, taking all the examples away."""
    if state.handling.is_open(model.script.openness(frame.playhead)):
        return {frame.words("close"): Toggle()}
    return {frame.words("inside"): Toggle(), frame.words("clear"): Action(name="clear")}


def react(model: Model, state: State, gesture: Gesture) -> State:
    """Closed, a touch adds or removes an example and a drag sows a row. Open, a touch silences and a drag turns."""
    time, scripted = gesture.time, model.script.openness(gesture.frame.playhead)
    if isinstance(gesture, Leave):
        gains = {neuron: gain.towards(1, time, _LEAVING_SECONDS) for neuron, gain in state.gains.items()}
        taught = state.taught.towards(0, time, _LEAVING_SECONDS)
        return replace(state, handling=state.handling.after(gesture, scripted), taught=taught, rows={}, gains=gains)
    state = _taken_over(model, state, gesture.frame)
    opening, is_open = state.handling.opening, state.handling.is_open(scripted)
    match gesture:
        case Action(name="clear"):
            lesson = _lesson_so_far(model, state, gesture.frame)
            return _taught(model, state, lesson, lesson.examples.remaining(time).going(time), time)
        case Pinch():
            return replace(state, handling=state.handling.after(gesture, scripted))
        case Tap(hit=Hit(Touchable.NEURONS, neuron)) | Hold(hit=Hit(Touchable.NEURONS, neuron)) if is_open:
            return _silenced(state, neuron, time)
        case Step(by=by) if is_open:
            return _next_silenced(state, by, sum(model.script.hidden), time)
        case Drag(dx=dx, dy=dy) if is_open:
            return _turned(state, dx, dy, time)
        case Tap() | Hold() | Drag() if not is_open and opening(time) - opening.target > _NEARLY_CLOSED:
            pass  # It is still closing, so the example would land somewhere else than the finger.
        case Drag(start=(x, y)):
            return _sown(model, state, gesture, complex(x, y))
        case Tap() | Hold() if not is_open:
            return _touched(model, state, gesture)
        case Tap() | Hold() | Toggle() | Step():
            return _opened(state, not is_open, time, scripted)
    return state


def _taken_over(model: Model, state: State, frame: Frame) -> State:
    """The script stands still while a visitor is there, so finish its opening or closing."""
    handling, scripted = state.handling, model.script.openness(frame.playhead)
    if not handling.presence.target and model.params.open in (None, 1):
        handling = handling.opened(scripted > 0.5, frame.time, scripted)
    return replace(state, handling=handling.noticing(frame.time))


def _touched(model: Model, state: State, touch: Gesture) -> State:
    """Take away the example under the finger, or else drop one of the other side's kind."""
    frame, seen = touch.frame, complex(touch.x, touch.y)
    lesson = _lesson_so_far(model, state, frame)
    examples = lesson.examples.remaining(frame.time)
    distances = np.where(np.isinf(examples.goes), abs(_seen(model, state, frame, examples.inputs) - seen), np.inf)
    if distances.min(initial=np.inf) < EXAMPLES.reach:
        examples = examples.going(frame.time, np.arange(len(examples)) == distances.argmin())
    else:
        examples += _dropped(model, state, frame, np.array([seen]), _goal_at(model, state, frame, seen))
    return _taught(model, state, lesson, examples, frame.time)


def _sown(model: Model, state: State, drag: Drag, start: complex) -> State:
    """Drop examples at even gaps behind a finger, all of the kind that its first touch would have dropped."""
    frame, row, places = drag.frame, None if drag.first else state.rows.get(drag.finger), []
    if row is None:
        row, places = SownRow(_goal_at(model, state, frame, start), start), [start]
    way = complex(drag.x, drag.y) - row.last
    gaps = int(abs(way) / EXAMPLES.sowing_gap)
    places += [row.last + way / abs(way) * EXAMPLES.sowing_gap * (gap + 1) for gap in range(gaps)]
    if not places:
        return state
    lesson = _lesson_so_far(model, state, frame)
    examples = lesson.examples.remaining(frame.time) + _dropped(model, state, frame, np.array(places), row.goal)
    state = replace(state, rows={**state.rows, drag.finger: SownRow(row.goal, places[-1])})
    return _taught(model, state, lesson, examples, frame.time)


def _seen(model: Model, state: State, frame: Frame, inputs: Floats) -> Points:
    world = plane_of(model, frame.aspect).to_world(inputs)
    x, y, _ = state.camera(model, frame).project(world.real, world.imag)
    return np.asarray(x + 1j * y)


def _inputs_at(model: Model, state: State, frame: Frame, seen: Points) -> Floats:
    return plane_of(model, frame.aspect).to_inputs(unprojected(state.camera(model, frame), seen))


def _goal_at(model: Model, state: State, frame: Frame, seen: complex) -> float:
    """Ink for a touch in the dark, and light for one on paper. Behind the title, the boundary is the title's own."""
    answer = state.network(model, frame).answers(_inputs_at(model, state, frame, np.array([seen])))[0]
    staged = max(model.script.staged(frame.playhead), state.pose(model, frame).presence)
    return 1.0 if (answer if staged > 0.5 else title_side(np.array(seen))) < 0 else -1.0


def _dropped(model: Model, state: State, frame: Frame, seen: Points, goal: float) -> ExampleSet:
    return ExampleSet.of(_inputs_at(model, state, frame, seen), goal, frame.time, TAUGHT_EMPHASIS)


def _lesson_so_far(model: Model, state: State, frame: Frame) -> Lesson:
    """The visitors' own lesson, unless it has all but faded, or else the script as it stands, on the sketch's clock."""
    if state.lesson and (state.taught.target or state.taught(frame.time) > _FADED):
        return state.lesson
    return Lesson.from_script(model.script, state.network(model, frame), frame)


def _taught(model: Model, state: State, lesson: Lesson, examples: ExampleSet, time: float) -> State:
    """Continue a lesson on these examples. A new one shows at once, since it begins as the picture is."""
    is_new = lesson is not state.lesson
    taught = _ALL if is_new else state.taught.towards(1, time) if state.taught.target < 1 else state.taught
    return replace(state, lesson=lesson.continued(model.script, examples, time), taught=taught)


def _opened(state: State, wanted: bool, time: float, scripted: float) -> State:
    """Open or close, unless that has only just been done. Closing wakes every neuron."""
    if time - state.last_change < 2 * TIMING.between_changes:
        return state
    gains = {neuron: gain.towards(1, time, TIMING.opening / 2) for neuron, gain in state.gains.items()}
    handling = state.handling.home(time).opened(wanted, time, scripted)
    return replace(state, handling=handling, gains=gains, rows={}, last_change=time)


def _silenced(state: State, neuron: int, time: float) -> State:
    """Silence a neuron or wake it. Touches that come together take their turns."""
    gain, start = state.gains.get(neuron, _ALL), max(time, state.last_change + TIMING.between_changes)
    is_moving = abs(gain(time) - gain.target) > 0.1
    if start > time + (0 if is_moving else _LONGEST_QUEUE_SECONDS):
        return state
    gains = {**state.gains, neuron: gain.towards(1 - gain.target, start, TIMING.silencing)}
    return replace(state, gains=gains, last_change=start)


def _next_silenced(state: State, by: int, neurons: int, time: float) -> State:
    """For keys and buttons: wake the silent neurons, and silence the one after them or before."""
    if time - state.last_change < TIMING.between_changes:
        return state
    silent = [neuron for neuron, gain in state.gains.items() if not gain.target]
    chosen = (silent[-1] + by if silent else min(by, 0)) % neurons
    gains = {
        neuron: gain.towards(neuron != chosen, time, TIMING.silencing)
        for neuron, gain in {chosen: _ALL, **state.gains}.items()
    }
    return replace(state, gains=gains, last_change=time)


def _turned(state: State, dx: float, dy: float, time: float) -> State:
    """Follow a drag so slowly that shaking it moves nothing."""

    def swung(angle: Tween, by: float) -> Tween:
        target = min(max(angle.target - by * OPEN.most_swing, -OPEN.most_swing), OPEN.most_swing)
        return angle.towards(target, time, TIMING.turning)

    handling = state.handling
    return replace(state, handling=replace(handling, turn=swung(handling.turn, dx), tilt=swung(handling.tilt, dy)))
