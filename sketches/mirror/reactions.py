"""How the state answers the camera and visitors, and what the piece offers them by name."""

from dataclasses import replace

import numpy as np

from pellucid.engine import (
    HOMING,
    Action,
    Actions,
    Box,
    Cue,
    Drag,
    Floats,
    Frame,
    Gesture,
    Handling,
    Hit,
    Hold,
    Leave,
    Pinch,
    Sight,
    Signal,
    Step,
    Tap,
    Toggle,
    cued,
    ease,
)
from pellucid.sketches.mirror.cells import STAGES
from pellucid.sketches.mirror.drawing.samples import TouchedSample
from pellucid.sketches.mirror.layout.beads import TouchedBeads
from pellucid.sketches.mirror.layout.sheets import SheetLayout, lay_out_sheets
from pellucid.sketches.mirror.lenses import with_finger, without_fingers
from pellucid.sketches.mirror.live import LivePicture
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.reader import LiveReading
from pellucid.sketches.mirror.rubbing import PLACES
from pellucid.sketches.mirror.script import Focus, Shot, answer_of
from pellucid.sketches.mirror.state import State, framing_of
from pellucid.sketches.mirror.style import TIMING, TOUCH

_MOST_TILT = (-0.5, 0.5)
_MOST_LEAD = 0.25
"""The radians by which a finger can get ahead of the sheets that it turns."""


def receive(model: Model, state: State, signal: Signal) -> State:
    """Follow the camera. Each arrival, departure and new picture puts back what was rubbed out."""
    if not isinstance(signal, Sight):
        return state
    time, live = signal.frame.time, state.live
    arrived = _arrival(live)
    if signal.present and isinstance(signal.reading, LiveReading):
        live = live.seeing(signal.reading, signal, time) if live else LivePicture.of(signal.reading, signal, time)
    elif live and not signal.present:
        live = live.left(time)
    state = replace(state, live=live and live.pruned(time), has_camera=signal.watching)
    return state if _arrival(live) == arrived else _restored(model, state, signal.frame)


def _arrival(live: LivePicture | None) -> float | None:
    """When the picture that is there now came, if any is."""
    return live.arrived if live and live.present else None


def actions(model: Model, state: State, frame: Frame) -> Actions:
    """Opening or closing, rubbing out or putting back, and another photograph or, of a camera's, the next stage."""
    words, rubbing = frame.words, "restore" if state.rubs.target else "rub"
    offered: dict[str, Action | Toggle | Step] = {
        words("close" if state.shot(model, frame).open else "inside"): Toggle(),
        words(rubbing): Action(name=rubbing),
    }
    if state.live_share(frame.time) > 0.5:
        offered[words("next_step")] = Step()
    elif len(model.subjects) > 1:
        offered[words("next_photo")] = Action(name="next_photo")
    return offered


def react(model: Model, state: State, gesture: Gesture) -> State:
    """A tap shows a bead's concept, a moving finger is a lens or rubs out, and the keys open it and sink."""
    frame, time = gesture.frame, gesture.time
    if isinstance(gesture, Leave):
        state = _restored(model, state, frame)
        cues = cued(state.cues, [Cue[Shot](None, time, 0.6 * HOMING)], time)
        return replace(state, cues=cues, handling=state.handling.after(gesture))
    if state.handling.coincides(gesture):
        return state
    shot = state.shot(model, frame)
    if isinstance(gesture, Tap | Hold | Drag) and not state.rubs.target and state.scripted_rubbing(model, frame) > 0.5:
        state = replace(state, rubs=state.rubs.towards(1, time))  # They have been invited to try it.
    state = _showing(replace(state, handling=state.handling.noticing(time).noting(gesture)), shot, time)
    match gesture:
        case Toggle():
            state = replace(state, handling=state.handling.home(time))
            return _showing(state, shot._replace(open=not shot.open, focus=None), time, TIMING.opening * 0.7)
        case Action(name="rub"):
            return _showing(replace(state, rubs=state.rubs.towards(1, time)), shot._replace(focus=None), time)
        case Action(name="restore"):
            return _restored(model, state, frame)
        case Action(name="next_photo"):
            state = _restored(model, state, frame)
            index = ((shot.reading or 0) + 1) % len(model.subjects)
            answer = model.subjects[index].answer
            return _showing(state, shot._replace(reading=index, answer=answer, focus=None), time)
        case Tap() | Hold() | Drag(start=tuple()) if state.rubs.target:
            return _rubbed(model, state, gesture)
        case Tap(hit=Hit(name=TouchedSample(stage=stage))):
            return _showing(state, shot._replace(stage=stage, focus=None), time)
        case Tap():
            # A bead in a lens is of the next stage, and the others of its concept can be ringed only there.
            focus = _touched(gesture, shot, _layout(model, state, frame).room)
            stage = focus.stage if focus and not shot.open else shot.stage
            lenses = state.lenses if stage == shot.stage else without_fingers(state.lenses, time)
            return _showing(replace(state, lenses=lenses), shot._replace(stage=stage, focus=focus), time)
        case Step(by=by):
            return _showing(state, shot._replace(stage=(shot.stage + by) % STAGES, open=False, focus=None), time)
        case Hold() | Drag() if not shot.open:
            state = replace(state, lenses=with_finger(state.lenses, gesture))
            return _showing(state, shot._replace(focus=None), time)
        case Drag() | Pinch():
            return replace(state, handling=_turned(state.handling, gesture))
    return state


def _turned(handling: Handling, gesture: Gesture) -> Handling:
    """As `Handling.after`, but more slowly, since the player does not limit this piece's drags."""
    moved, time = handling.after(gesture, tilts=_MOST_TILT), gesture.time
    tilt, turn = (
        was.towards(min(max(to.target, was(time) - _MOST_LEAD), was(time) + _MOST_LEAD), time, TIMING.turning)
        for was, to in ((handling.tilt, moved.tilt), (handling.turn, moved.turn))
    )
    return replace(moved, tilt=tilt, turn=turn)


def _showing(state: State, shot: Shot, time: float, seconds: float = TIMING.reply) -> State:
    if state.cues and state.cues[-1].shown == shot:
        return state
    return replace(state, cues=cued(state.cues, [Cue(shot, time, seconds)], time))


def _touched(tap: Tap, shot: Shot, room: Box) -> Focus | None:
    """The concept of the bead under a tap, to be shown on the other side of the `room`. None if it is shown already."""
    if not (tap.hit and isinstance(beads := tap.hit.name, TouchedBeads)):
        return None
    along = ((complex(tap.x, tap.y) - room.centre) / room.along).real
    focus = Focus(beads.stage, int(beads.concepts[tap.hit.row]), -1 if along > 0 else 1)
    return None if shot.focus and shot.focus[:2] == focus[:2] else focus


def _layout(model: Model, state: State, frame: Frame) -> SheetLayout:
    """That of the picture which shows most."""
    live = state.live if state.live_share(frame.time) > 0.5 else None
    shots = state.shots(model, frame, live=bool(live))
    framing = framing_of(model, shots, live or state.shot(model, frame).reading or 0)
    return lay_out_sheets(model.params, frame.aspect, framing, state.handling.pose(frame.time))


def _rubbed(model: Model, state: State, gesture: Gesture) -> State:
    """With the finger's last move rubbed out of the sheet whose middle is nearest."""
    frame, end = gesture.frame, complex(gesture.x, gesture.y)
    sheet = min(_layout(model, state, frame).sheets, key=lambda sheet: abs(sheet.centre - end))
    path = end - np.linspace(0, 1, 8) * (complex(gesture.dx, gesture.dy) if isinstance(gesture, Drag) else 0)
    gaps = abs(sheet.points(PLACES)[:, None] - path).min(axis=1)
    reach = TOUCH.rubber * min(sheet.scale, 1)
    return _with_rubbing(model, state, np.maximum(state.rubbing.target, ease(gaps, reach, 0.6 * reach)), frame)


def _restored(model: Model, state: State, frame: Frame) -> State:
    """With the picture whole, and fingers as lenses again."""
    return _with_rubbing(model, replace(state, rubs=state.rubs.towards(0, frame.time)), np.zeros(len(PLACES)), frame)


def _with_rubbing(model: Model, state: State, amounts: Floats, frame: Frame) -> State:
    """A stored reading's answer changes at once. The camera's changes with its next reading."""
    state = replace(state, rubbing=state.rubbing.towards(amounts, frame.time))
    if not (state.cues and (shot := state.cues[-1].shown) and shot.reading is not None):
        return state
    answer = answer_of(model.subjects[shot.reading].stored, amounts)
    return _showing(state, shot._replace(answer=answer), frame.time, TIMING.answer)
