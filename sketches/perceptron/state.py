"""What visitors can touch, what they have done, and how each gesture changes that. Times are the frame's seconds."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from pellucid.engine import (
    HOMING,
    Action,
    Actions,
    Drag,
    Frame,
    Gesture,
    Handling,
    Hit,
    Hold,
    Leave,
    Step,
    Tap,
    Toggle,
    Tween,
    ease,
)
from pellucid.explainers.perceptron import Trace, train_onward
from pellucid.sketches.perceptron.layout.framing import goal_axis
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.run import Run, chase_of, run_of
from pellucid.sketches.perceptron.style import GOAL, STACK, TIMING

_MOST_LESSON_STEPS = 400
_MOST_FADING_LESSONS = 2
_SAME_PLACE = 0.05
_LEAVING_SECONDS = HOMING * 0.6
_NONE, _ALL = Tween.at(0.0), Tween.at(1.0)


class Touchable(Enum):
    """The names of batches that can be touched."""

    GOAL = auto()
    LAYERS = auto()


@dataclass(frozen=True)
class Lesson:
    """A run toward a goal that a visitor set."""

    run: Run
    began: float
    """When its first layer set out."""
    shown: Tween
    goal: Tween | None = None
    """The goal's horizontal position, as it follows the finger that drags it. A hold's goal stands still."""
    last_ending: tuple[bool, Tween] = (True, _NONE)
    """Whether the chase had succeeded when the goal last moved on, and the opacity of the sentence that said so."""

    def ended(self, time: float) -> float:
        """From 0 to 1, a little after the last layer has arrived, as the outcome is said."""
        seconds = self.run.seconds + 0.5 if self.run.is_chase else max(self.run.seconds, TIMING.shortest_sentence)
        return ease(time - self.began, seconds, seconds + 1)


@dataclass(frozen=True)
class State:
    """What visitors have changed."""

    handling: Handling = field(default_factory=Handling)
    focus: Tween = _NONE
    """Layers on from the one that the script has selected."""
    own_run: Tween = _ALL
    """How much of the performance's own run shows. It gives way to lessons."""
    lessons: tuple[Lesson, ...] = ()
    opened_at: tuple[float, float] | None = None
    """A second tap in the same place always closes, whatever has come to lie there."""
    grip: tuple[tuple[float, float] | None, float] = (None, 0.0)
    """Where the finger that drags the goal landed, and how far right of that finger the goal lies in the picture."""

    sums: Tween = _NONE
    """How far the open stack has made room for a layer's arithmetic, which waits to be asked for."""
    replay_began: float | None = None
    """When the weights set out through a stack that a visitor has opened."""

    def layer(self, model: Model, run: Run, frame: Frame) -> float:
        """The layer of this run that stands out in the open stack, or a place between two."""
        layer = model.script.focus(frame.playhead) + self.focus(frame.time)
        if self.replay_began is not None and model.script.replays:
            layer = run.replayed(frame.time - self.replay_began, TIMING.visitors_replay)
        return min(max(layer, 0), len(run) - 1)

    @property
    def lesson(self) -> Lesson | None:
        """The lesson that is on, if there is one."""
        return self.lessons[-1] if self.lessons and self.lessons[-1].shown.target else None


def actions(model: Model, state: State, frame: Frame) -> Actions:
    """Closed, it can be opened or given a new goal. Open, it offers its sums, and then the way through them."""
    words = frame.words
    if not state.handling.is_open(model.script.open(frame.playhead)):
        teaching = {} if model.run.trace.table else {words("new_goal"): Action(name="goal")}
        return {**teaching, words("inside"): Toggle()}
    if not model.params.captions:
        return {words("close"): Toggle()}
    if state.sums.target or model.script.held_layer is not None:
        return {words("earlier"): Step(by=-1), words("later"): Step(by=1), words("close"): Toggle()}
    return {words("sums"): Step(by=0), words("close"): Toggle()}


def react(model: Model, state: State, gesture: Gesture) -> State:
    """A hold or a drag of the goal teaches it, a tap opens the layers or selects one, and the rest move the camera."""
    if state.handling.coincides(gesture):
        return state
    state = replace(state, handling=state.handling.noting(gesture))
    time, scripted = gesture.time, model.script.open(gesture.frame.playhead)
    is_open = state.handling.is_open(scripted)
    again = state.opened_at is not None and math.dist(state.opened_at, (gesture.x, gesture.y)) < _SAME_PLACE
    match gesture:
        case Tap(hit=Hit(Touchable.LAYERS, row)) if is_open and not again:
            return _select(model, state, gesture, to=row)
        case Step(by=by):
            state = replace(state, handling=state.handling.opened(True, time, scripted))
            return _select(model, state, gesture, by=by * is_open)
        case Drag(hit=Hit(Touchable.GOAL)):
            return _chase(model, state, gesture)
        case Hold() | Action(name="goal") if model.run.trace.table is None:
            run, layer = _newest(model, state, gesture)
            x = gesture.x if isinstance(gesture, Hold) else _far_from(model, gesture, float(run.places[layer]))
            trace = _trained(run.trace, 0, int(run.iterations[layer]), _goal_at(model, gesture, x))
            return _begin(model, state, gesture, run_of(trace, model.params.layers, pace=TIMING.lesson_pace))
        case Tap() | Toggle() if is_open:
            state = replace(state, opened_at=None, sums=state.sums.towards(0, time, _LEAVING_SECONDS))
        case Tap() | Toggle():
            began = None if state.sums.target else time + TIMING.opening
            state = replace(state, opened_at=(gesture.x, gesture.y), replay_began=began)
        case Leave():
            lessons = (replace(each, shown=each.shown.towards(0, time, _LEAVING_SECONDS)) for each in state.lessons)
            focus, sums = (
                each.towards(0, time, _LEAVING_SECONDS) for each in (_focus(model, state, gesture), state.sums)
            )
            own_run = state.own_run.towards(1, time, _LEAVING_SECONDS)
            state = State(state.handling, focus, own_run, tuple(lessons), sums=sums)
    tilts = (-0.9, 0.06) if is_open else (-0.9, 0.9)
    return replace(state, handling=state.handling.after(gesture, scripted, tilts))


def _select(model: Model, state: State, gesture: Gesture, *, by: int = 0, to: int | None = None) -> State:
    """Show the arithmetic of the layer `to`, or else of the one that is `by` layers on."""
    time, scripted, focus = gesture.time, model.script.focus(gesture.frame.playhead), _focus(model, state, gesture)
    last = len(_newest(model, state, gesture)[0]) - 1
    layer = min(round(scripted + focus.target), last) + by if to is None else to
    focus, sums = focus.towards(min(max(layer, 0), last) - scripted, time, 0.6), state.sums.towards(1, time)
    return replace(
        state, focus=focus, handling=state.handling.noticing(time), opened_at=None, sums=sums, replay_began=None
    )


def _focus(model: Model, state: State, gesture: Gesture) -> Tween:
    """The state's focus, or else the place that its replay has come to."""
    if state.replay_began is None:
        return state.focus
    run, _ = _newest(model, state, gesture)
    return Tween.at(state.layer(model, run, gesture.frame) - model.script.focus(gesture.frame.playhead))


def _chase(model: Model, state: State, drag: Drag) -> State:
    """Move the goal with the finger. The guesses that have set out stand, and all later ones are trained again."""
    time, lesson, (run, layer) = drag.time, state.lesson, _newest(model, state, drag)
    goal = (lesson and lesson.goal) or Tween.at(*run.goals.values())
    if drag.first or state.grip[0] != drag.start:
        zero, scale = _axis(model, drag.frame)
        state = replace(state, grip=(drag.start, zero + goal.target * scale - (drag.x - drag.dx)))
    goal = goal.towards(_goal_at(model, drag, drag.x + state.grip[1]), time, TIMING.goal_follows)
    made = run.iterations[max(layer - STACK.trail, 0) : layer + 1 if run.is_chase else 0]
    newest = int(run.iterations[layer])
    first = int(made[0]) if len(made) else newest + 1
    trace = _trained(run.trace, newest + 1 - first, newest, goal.target)
    chase = chase_of(trace, made - first, model.params.layers, goal.target)
    if not (lesson and run.is_chase):
        return _begin(model, state, drag, chase, goal)
    # The next guess keeps its beat, however often the finger reports.
    began = max(lesson.began + float(run.arrivals[layer + 1]), time) - float(chase.arrivals[len(made)])
    ending = lesson.last_ending
    if said := lesson.ended(time):
        ending = run.trace.ending == "solved", Tween.at(said).towards(0, time)
    lessons = (*state.lessons[:-1], Lesson(chase, began, lesson.shown, goal, ending))
    return replace(state, lessons=lessons, handling=_closed(model, state, drag))


def _newest(model: Model, state: State, gesture: Gesture) -> tuple[Run, int]:
    """The run that is on, and its newest layer, whose weights the perceptron now has."""
    lesson, playhead = state.lesson, gesture.frame.playhead
    run, clock = (lesson.run, gesture.time - lesson.began) if lesson else model.script.current(playhead)
    return run, len(run) - 1 if state.handling.is_open(model.script.open(playhead)) else run.newest(clock)


def _axis(model: Model, frame: Frame) -> tuple[float, float]:
    return goal_axis(model.script.current(frame.playhead)[0], frame.aspect)


def _far_from(model: Model, gesture: Gesture, guess: float) -> float:
    """An x in the other half of the picture from this guess. The gesture's time makes it differ from the last."""
    zero, scale = _axis(model, gesture.frame)
    return -math.copysign(gesture.frame.half_width, zero + guess * scale) * (0.3 + 0.4 * (gesture.time % 1))


def _goal_at(model: Model, gesture: Gesture, x: float) -> float:
    """The goal that lies at `x` in the picture, or the nearest that is in view and can be reached."""
    (zero, scale), edge = _axis(model, gesture.frame), gesture.frame.half_width - STACK.margin
    return min(max((min(max(x, -edge), edge) - zero) / scale, -GOAL.furthest), GOAL.furthest)


def _trained(trace: Trace, kept: int, newest: int, goal: float) -> Trace:
    goal = math.copysign(1, goal) if trace.activation == "sign" else goal
    return train_onward(trace, newest, goal, kept=kept, max_steps=_MOST_LESSON_STEPS)


def _begin(model: Model, state: State, gesture: Gesture, run: Run, goal: Tween | None = None) -> State:
    """Fade to a new lesson."""
    time, focus = gesture.time, state.focus.towards(-model.script.focus(gesture.frame.playhead), gesture.time)
    fading = (replace(old, shown=old.shown.towards(0, time)) for old in state.lessons[-_MOST_FADING_LESSONS:])
    lessons = (*fading, Lesson(run, time, _NONE.towards(1, time, 0.6), goal))
    handling, own_run = _closed(model, state, gesture), state.own_run.towards(0, time)
    return State(handling, focus, own_run, lessons, grip=state.grip, sums=state.sums)


def _closed(model: Model, state: State, gesture: Gesture) -> Handling:
    """The stack on its way to being closed and straight, where a goal lies under the finger that set it."""
    handling = state.handling.noticing(gesture.time).home(gesture.time)
    return handling.opened(False, gesture.time, model.script.open(gesture.frame.playhead))
