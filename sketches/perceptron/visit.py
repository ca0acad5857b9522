"""What visitors have done, and how each gesture changes that."""

import math
from dataclasses import dataclass, field, replace

from pellucid.engine import HOMING, Gesture, Handling, Hit, Hold, Leave, Step, Tap, Toggle, Tween
from pellucid.explainers.perceptron import train_point
from pellucid.sketches.perceptron.layout import layout_of
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.run import Run, run_of
from pellucid.sketches.perceptron.script import LEARNING_BEGINS

_FURTHEST_GOAL = 0.97
_MOST_LESSON_STEPS = 400
_LESSON_PACE = 2.0
_MOST_FADING_LESSONS = 2
_SAME_PLACE = 0.05
_STEPS = {"earlier": -1, "later": 1}
_NONE, _ALL = Tween.at(0.0), Tween.at(1.0)


@dataclass(frozen=True)
class Lesson:
    """A run toward a goal that a visitor set."""

    run: Run
    began: float
    shown: Tween


@dataclass(frozen=True)
class Visit:
    handling: Handling = field(default_factory=Handling)
    focus: Tween = _NONE
    """Layers on from the one that the script is reading."""
    own_run: Tween = _ALL
    """How much of the performance's own run shows. It gives way to lessons."""
    lessons: tuple[Lesson, ...] = ()
    opened_at: tuple[float, float] | None = None
    """A second tap in the same place always closes, whatever has come to lie there."""

    @property
    def lesson(self) -> Lesson | None:
        return self.lessons[-1] if self.lessons and self.lessons[-1].shown.target else None


def react(model: Model, visit: Visit, gesture: Gesture) -> Visit:
    time, scripted = gesture.time, model.script.open(gesture.frame.playhead)
    is_open = visit.handling.is_open(scripted)
    again = visit.opened_at is not None and math.dist(visit.opened_at, (gesture.x, gesture.y)) < _SAME_PLACE
    match gesture:
        case Tap(hit=Hit(name, row)) if is_open and not again:
            visit = replace(visit, opened_at=None)
            return (
                _read(model, visit, gesture, by=_STEPS[name])
                if name in _STEPS
                else _read(model, visit, gesture, to=row)
            )
        case Step(by=by):
            visit = replace(visit, handling=visit.handling.opened(True, time, scripted))
            return _read(model, visit, gesture, by=by * is_open)
        case Hold() if model.run.trace.table is None:
            return _teach(model, visit, gesture)
        case Tap() | Toggle():
            visit = replace(visit, opened_at=None if is_open else (gesture.x, gesture.y))
        case Leave():
            calm = HOMING * 0.6
            lessons = tuple(replace(lesson, shown=lesson.shown.towards(0, time, calm)) for lesson in visit.lessons)
            visit = Visit(
                visit.handling, visit.focus.towards(0, time, calm), visit.own_run.towards(1, time, calm), lessons
            )
    tilts = (-0.9, 0.06) if is_open else (-0.9, 0.9)
    return replace(visit, handling=visit.handling.after(gesture, scripted, tilts))


def _read(model: Model, visit: Visit, gesture: Gesture, *, by: int = 0, to: int | None = None) -> Visit:
    scripted = model.script.focus(gesture.frame.playhead)
    last = len(visit.lesson.run if visit.lesson else model.run) - 1
    layer = min(round(scripted + visit.focus.target), last) + by if to is None else to
    focus = visit.focus.towards(min(max(layer, 0), last) - scripted, gesture.time, 0.6)
    return replace(visit, focus=focus, handling=visit.handling.noticing(gesture.time))


def _teach(model: Model, visit: Visit, hold: Hold) -> Visit:
    """Really train toward the finger, from the weights of the newest layer."""
    time, playhead = hold.time, hold.frame.playhead
    scripted = model.script.open(playhead)
    run, clock = (
        (visit.lesson.run, time - visit.lesson.began) if visit.lesson else (model.run, playhead - LEARNING_BEGINS)
    )
    newest = run.iterations[-1 if visit.handling.is_open(scripted) else run.newest(clock)]
    trace, closed = run.trace, layout_of(model.run, hold.frame.aspect).closed
    goal = min(max((hold.x - closed.zero) / closed.scale, -_FURTHEST_GOAL), _FURTHEST_GOAL)
    learnt = train_point(
        float(trace.inputs_at(newest)[0]),
        math.copysign(1, goal) if trace.activation == "sign" else goal,
        trace.weights_at(newest) if trace.ending == "diverged" else trace.weights_after(newest),
        rate=trace.rate,
        activation=trace.activation,
        max_steps=_MOST_LESSON_STEPS,
    )
    fading = (replace(old, shown=old.shown.towards(0, time)) for old in visit.lessons[-_MOST_FADING_LESSONS:])
    lesson = Lesson(run_of(learnt, model.params.layers, _LESSON_PACE), time, _NONE.towards(1, time, 0.6))
    handling = visit.handling.noticing(time).home(time).opened(False, time, scripted)
    focus = visit.focus.towards(-model.script.focus(playhead), time)
    return Visit(handling, focus, visit.own_run.towards(0, time), (*fading, lesson))
