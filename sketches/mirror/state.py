"""What visitors and the camera have changed, and the reactions that change it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from pellucid.engine import (
    HOMING,
    Cue,
    Drag,
    Floats,
    Frame,
    Gesture,
    Handling,
    Hold,
    Leave,
    Pinch,
    Sight,
    Signal,
    Step,
    Tap,
    Toggle,
    Tween,
    cued,
    ease,
    shares,
)
from pellucid.sketches.mirror.cells import STAGES
from pellucid.sketches.mirror.layout.beads import TouchedBeads
from pellucid.sketches.mirror.layout.buttons import button_at
from pellucid.sketches.mirror.layout.sheets import lay_out_sheets
from pellucid.sketches.mirror.lenses import Lens, with_finger, without_fingers
from pellucid.sketches.mirror.live import LivePicture
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.reader import LiveReading
from pellucid.sketches.mirror.rubbing import PLACES, Rubbing
from pellucid.sketches.mirror.script import LIVE_SCRIPT, Focus, Shot, answer_of
from pellucid.sketches.mirror.style import TIMING, TOUCH

_MOST_TILT = (-0.5, 0.5)
_MOST_LEAD = 0.25
"""The radians by which a finger can get ahead of the sheets that it turns."""


@dataclass(frozen=True)
class State:
    """Times are on the sketch's clock."""

    handling: Handling = field(default_factory=Handling)
    cues: tuple[Cue[Shot], ...] = ()
    """The visitor's shots, which take the place of either script's."""
    lenses: Mapping[int, Lens] = field(default_factory=dict)
    """By finger."""
    rubbing: Rubbing = field(default_factory=Rubbing)
    rubs: Tween = field(default_factory=lambda: Tween.at(0.0))
    """1 while a finger rubs out, and 0 while it is a lens."""
    live: LivePicture | None = None
    """What the camera sees. It is dropped once the stored readings are back."""
    has_camera: bool = False
    """Whether one is at work, so that visitors can be invited."""

    def live_share(self, time: float) -> float:
        """How far the camera's picture has taken the place of the stored readings."""
        return self.live.share(time) if self.live else 0.0

    def shots(self, model: Model, frame: Frame, *, live: bool) -> dict[Shot, float]:
        """How much each shot shows of the camera's picture, or else of the stored readings."""
        if live and self.live:
            script, playhead = LIVE_SCRIPT, self.live.playhead(frame.time)
        else:
            script, playhead = model.script, frame.playhead
        params, cues = model.params, script.shots
        if params.stage or params.open is not None:
            cues = [cue._replace(shown=cue.shown and _as_set(cue.shown, model)) for cue in cues]
        return shares(cues, playhead, self.cues, frame.time)

    def shot(self, model: Model, frame: Frame) -> Shot:
        """The shot that a touch starts from: the visitor's last, or else the one that shows most, made plain."""
        if self.cues and self.cues[-1].shown:
            return self.cues[-1].shown
        stored, shown = (self.shots(model, frame, live=live) for live in (False, self.live_share(frame.time) > 0.5))
        reading = max(stored, key=lambda shot: stored[shot] * (shot.reading is not None)).reading
        reading = model.readings[0] if reading is None else reading
        shot = max(shown, key=shown.__getitem__)
        return Shot(reading, shot.stage, shot.open, answer=answer_of(model.assets.stored[reading]), tells=True)


def openness(model: Model, shots: Mapping[Shot, float]) -> float:
    """How far the sheets are apart in a blend of shots, from 0 to 1."""
    opened = sum(share for shot, share in shots.items() if shot.open) / sum(shots.values())
    return min(opened * (model.params.open or 1), 1)


def _as_set(shot: Shot, model: Model) -> Shot:
    """A scripted shot, with the stage and the openness that the parameters hold it at."""
    if stage := model.params.stage:
        shot = shot._replace(stage=stage - 1, focus=None, tells=shot.tells or stage == STAGES)
    if (opened := model.params.open) is not None:
        shot = shot._replace(open=opened > 0, focus=None, tells=shot.tells or opened > 0)
    return shot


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


def react(model: Model, state: State, gesture: Gesture) -> State:
    """A tap shows a bead's concept, a moving finger is a lens or rubs out, and the keys open it and sink."""
    frame, time = gesture.frame, gesture.time
    if isinstance(gesture, Leave):
        state = _restored(model, state, frame)
        cues = cued(state.cues, [Cue[Shot](None, time, 0.6 * HOMING)], time)
        return replace(state, cues=cues, handling=state.handling.after(gesture))
    if state.handling.coincides(gesture):
        return state
    shot, point = state.shot(model, frame), complex(gesture.x, gesture.y)
    state = _showing(replace(state, handling=state.handling.noticing(time).noting(gesture)), shot, time)
    # A film shows no buttons, but a recorded visit must still find them. A slow press counts as a tap.
    button = button_at(point, frame.aspect) if isinstance(gesture, Tap | Hold) else None
    match gesture:
        case _ if button == "inside" or isinstance(gesture, Toggle):
            state = replace(state, handling=state.handling.home(time))
            return _showing(state, shot._replace(open=not shot.open, focus=None), time, TIMING.opening * 0.7)
        case _ if button == "rub":
            if time < state.rubs.start + TIMING.button_rest:
                return state
            if state.rubs.target:
                return _restored(model, state, frame)
            return _showing(replace(state, rubs=state.rubs.towards(1, time)), shot._replace(focus=None), time)
        case Tap() | Hold() | Drag(start=tuple()) if state.rubs.target:
            return _rubbed(model, state, gesture)
        case Tap():
            # A bead in a lens is of the next stage, and the others of its concept can be ringed only there.
            focus = _touched(gesture, shot)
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


def _touched(tap: Tap, shot: Shot) -> Focus | None:
    """The concept of the bead under a tap, to be shown on the other side. None if it is shown already."""
    if not (tap.hit and isinstance(beads := tap.hit.name, TouchedBeads)):
        return None
    along = tap.x if tap.frame.aspect >= 1 else -tap.y
    focus = Focus(beads.stage, int(beads.concepts[tap.hit.row]), -1 if along > 0 else 1)
    return None if shot.focus and shot.focus[:2] == focus[:2] else focus


def _rubbed(model: Model, state: State, gesture: Gesture) -> State:
    """With the finger's last move rubbed out of the sheet whose middle is nearest."""
    frame, shot, end = gesture.frame, state.shot(model, gesture.frame), complex(gesture.x, gesture.y)
    live = state.live if state.live_share(frame.time) > 0.5 else None
    aspect = live.aspect if live else model.assets.stored[shot.reading or 0].aspect
    opened = openness(model, state.shots(model, frame, live=bool(live)))
    layout = lay_out_sheets(model.params, frame.aspect, aspect, live, opened, state.handling.pose(frame.time))
    sheet = min(layout.sheets, key=lambda sheet: abs(sheet.centre - end))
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
    answer = answer_of(model.assets.stored[shot.reading], amounts)
    return _showing(state, shot._replace(answer=answer), frame.time, TIMING.answer)
