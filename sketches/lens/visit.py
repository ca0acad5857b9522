"""What visitors have done, and how each gesture changes that."""

from dataclasses import dataclass, field, replace

import numpy as np

from pellucid.engine import (
    HOMING,
    Cue,
    Floats,
    Frame,
    Gesture,
    Handling,
    Hit,
    Hold,
    Leave,
    Step,
    Tap,
    Toggle,
    cued,
    shares,
)
from pellucid.sketches.lens.model import Model
from pellucid.sketches.lens.shots import Shot

MEMORY = 1.3
"""Seconds by which the slowest spark's trail lags, and so for which a finished move is kept."""
_MOVING = 1.5
_CLASS_LINKS = {"previous": -1, "next": 1}


@dataclass(frozen=True)
class Visit:
    handling: Handling = field(default_factory=Handling)
    cues: tuple[Cue[Shot], ...] = ()

    @property
    def shot(self) -> Shot | None:
        """What the visitor has asked for, if there is one."""
        return self.cues[-1].shown if self.cues else None

    def going(self, shot: Shot | None, time: float, seconds: float = _MOVING) -> "Visit":
        if shot == self.shot:
            return self
        return replace(self, cues=cued(self.cues, [Cue(shot, time, seconds)], time, MEMORY))


def showing(model: Model, visit: Visit, frame: Frame, ago: Floats, longest: float = np.inf) -> dict[Shot, Floats]:
    """Each shot's share now and at earlier moments, whether the script or a visitor called for it."""
    return shares(model.script.cues, np.maximum(frame.playhead - ago, 0), visit.cues, frame.time - ago, longest)


def home_of(model: Model, family: int) -> Shot:
    layout = model.cast.params.layout
    return Shot(layout if layout in ("plate", "map") else "constellation", family)


def current(model: Model, visit: Visit, playhead: float) -> Shot:
    """The shot that a gesture acts on. A passing moment of the script stands for the class that it belongs to."""
    if visit.shot:
        return visit.shot
    shot, *coming = model.script.after(playhead)
    if shot.kind == "title":
        shot = coming[0] if coming else model.script.after(0)[1]
    return home_of(model, shot.family) if shot.kind in ("noise", "forming", "drifting") else shot


def react(model: Model, visit: Visit, gesture: Gesture) -> Visit:
    time, scripted = gesture.time, model.cast.params.open or 0.0
    if isinstance(gesture, Leave):
        calm = replace(visit, handling=visit.handling.after(gesture, scripted))
        return calm.going(None, time, HOMING - MEMORY - 0.1)
    shot = staying = current(model, visit, gesture.frame.playhead)
    is_open = visit.handling.is_open(scripted) and _can_open(model, shot)
    if shot.kind == "steps":
        shot, is_open = shot._replace(kind="concept"), True
    match gesture:
        case Step(by=by):
            shot, is_open = _stepped(model, shot, is_open, by)
        case Tap(hit=Hit(name)) if name in _CLASS_LINKS:
            shot, is_open = home_of(model, (shot.family + _CLASS_LINKS[name]) % len(model.cast)), False
        case Tap(hit=hit) if not is_open:
            shot, is_open = _tapped(model, shot, hit)
        case Tap() | Toggle():
            is_open = not is_open
        case Hold():
            shot, is_open = Shot("constellation" if shot.kind == "map" else "map", shot.family), False
        case _:
            return replace(visit, handling=visit.handling.after(gesture, scripted)).going(staying, time)
    handling = visit.handling.noticing(time).home(time).opened(is_open and _can_open(model, shot), time, scripted)
    return replace(visit, handling=handling).going(shot, time)


def _can_open(model: Model, shot: Shot) -> bool:
    return model.cast.family(shot.family).concepts[shot.concept].reel.grows


def _tapped(model: Model, shot: Shot, hit: Hit | None) -> tuple[Shot, bool]:
    home = home_of(model, shot.family)
    if hit is None:
        if shot == home and not _can_open(model, shot):
            return Shot("concept", shot.family), False
        return home, shot == home
    what, family = hit.name.split()
    if what == "sparks":
        chosen = model.cast.family(int(family)).shot_of(hit.row)
        return home if chosen == shot else chosen, False
    chosen = Shot("concept", int(family), hit.row)
    if chosen == shot and not _can_open(model, shot):
        return home, False
    return chosen, chosen == shot


def _stepped(model: Model, shot: Shot, is_open: bool, by: int) -> tuple[Shot, bool]:
    stops = stops_of(model, shot.family)
    # Whatever is not a stop itself, such as most photos, counts as the first stop of its kind.
    matches = [stop == (shot, is_open) for stop in stops], [stop.kind == shot.kind for stop, _ in stops], [True]
    place = next(found.index(True) for found in matches if any(found)) + (1 if by > 0 else -1)
    if 0 <= place < len(stops):
        return stops[place]
    if by > 0:
        return home_of(model, (shot.family + 1) % len(model.cast)), False
    return stops_of(model, (shot.family - 1) % len(model.cast))[-1]


def stops_of(model: Model, index: int) -> list[tuple[Shot, bool]]:
    """Where the buttons lead within one class, and whether the piece is open there."""
    family = model.cast.family(index)
    stops = [(home_of(model, index), False), (Shot("map", index), False)]
    for rank, concept in enumerate(family.concepts):
        stops += [(Shot("concept", index, rank), is_open) for is_open in (False, concept.reel.grows)]
        if concept.leads:
            stops.append((family.shot_of(family.typical_photo(rank)), False))
    if len(model.cast) > 1:
        stops.append((family.bridge_to((index + 1) % len(model.cast)), False))
    return list(dict.fromkeys(stops))
