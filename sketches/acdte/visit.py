"""What visitors have done, and how each gesture changes that."""

from dataclasses import dataclass, field, replace

import numpy as np

from pellucid.engine import HOMING, Gesture, Handling, Hit, Hold, Leave, Step, Tap, ease
from pellucid.sketches.acdte.forks import NODE
from pellucid.sketches.acdte.journeys import Journey, journey_of
from pellucid.sketches.acdte.model import Material, Model
from pellucid.sketches.acdte.script import Beat, Cue, flipping, picking, weights_at
from pellucid.sketches.acdte.skeleton import skeleton_of
from pellucid.sketches.acdte.weave import weave_of

LEAVING = HOMING * 0.8
_MOST_CUES = 24


@dataclass(frozen=True)
class Visit:
    handling: Handling = field(default_factory=Handling)
    cues: tuple[Cue, ...] = ()
    """Played by the frame's time, over the script."""
    left: float | None = None
    touch: tuple[float, float, float] | None = None
    """The place and time of the last tap."""


def react(model: Model, visit: Visit, gesture: Gesture) -> Visit:
    material, time, playhead = model.material, gesture.time, gesture.frame.playhead
    scripted = model.script.open(playhead)
    if isinstance(gesture, Leave):
        return replace(visit, handling=visit.handling.after(gesture, scripted), left=time)
    present = bool(visit.cues) and visit.left is None
    beat = (
        visit.cues[-1].beat if present else max(weights_at(model.script.cues, playhead)[0], key=lambda pair: pair[1])[0]
    )
    journey = beat.journey if beat.haunted or not beat.journey else beat.journey.unchanged
    handling, cues = visit.handling.noticing(time), []
    match gesture:
        case Tap(hit=Hit(name, row)) | Hold(hit=Hit(name, row)) if name == NODE:
            cues = _touch_node(material, journey, row, time)
        case Tap(hit=Hit(name, row)) | Hold(hit=Hit(name, row)):
            skeleton = skeleton_of(material.flock, gesture.frame.aspect, material.params.captions)
            photo = weave_of(material, skeleton, gesture.frame.thrifty).photo_at(name, row)
            cues = picking(journey_of(material.flock, photo), time)
        case Step(by=by):
            cues = _step(material, journey, by, time)
        case _:
            handling = visit.handling.after(gesture, scripted)
            if not present:
                cues = flipping(journey, None, time) if journey else [Cue(time, 1.0, Beat("fidelity", "hint_thread"))]
    touch = (gesture.x, gesture.y, time) if isinstance(gesture, Tap | Hold) else visit.touch
    return Visit(handling, (*_still_showing(model, visit, gesture), *cues) if cues else visit.cues, None, touch)


def beats_at(model: Model, visit: Visit, time: float, playhead: float) -> list[tuple[Beat, float]]:
    own, beneath = weights_at(visit.cues, time)
    staying = 1.0 if visit.left is None else ease(time, visit.left + LEAVING, visit.left)
    scripted = 1 - staying * (1 - beneath)
    beats = [(beat, weight * staying) for beat, weight in own]
    beats += [(beat, weight * scripted) for beat, weight in weights_at(model.script.cues, playhead)[0]]
    return [(beat, weight) for beat, weight in beats if weight > 0]


def _still_showing(model: Model, visit: Visit, gesture: Gesture) -> tuple[Cue, ...]:
    """The cues that new ones must ease over, so that nothing jumps."""
    time = gesture.time
    cues = tuple(cue for cue in visit.cues if cue.start < time)
    if visit.left is not None:
        if time >= visit.left + LEAVING:
            return ()
        # The script was on its way back.
        scripted = max(weights_at(model.script.cues, gesture.frame.playhead)[0], key=lambda pair: pair[1])[0]
        cues = (*cues, Cue(visit.left, LEAVING, scripted))
    return cues[-min(len(weights_at(cues, time)[0]), _MOST_CUES) :]


def _touch_node(material: Material, journey: Journey | None, node: int, time: float) -> list[Cue]:
    """A fork changes its answer. If the photo is never asked that, another that is takes its place."""
    flock = material.flock
    concept = flock.tree.nodes[node].concept
    if journey and concept is not None and any(test.node == node for test in journey.asked):
        flipped = frozenset(flip.concept for flip in journey.flips) ^ {concept}
        return flipping(journey_of(flock, journey.row, flipped), node, time)
    rows = material.tour[np.isin(material.tour, flock.members[node])]
    if not len(rows):
        return []
    if concept is None:
        return picking(journey_of(flock, int(rows[0])), time)
    return flipping(journey_of(flock, int(rows[0]), frozenset({concept})), node, time)


def _step(material: Material, journey: Journey | None, by: int, time: float) -> list[Cue]:
    """Round a ring of stops: a photo, that photo with each of its answers changed in turn, then the next photo."""
    flock, tour = material.flock, material.tour
    if journey is None:
        return picking(journey_of(flock, int(tour[0])), time)
    place = int(np.flatnonzero(tour == journey.row)[0])
    stop = (int(flock.levels[journey.flips[0].node]) + 1 if journey.flips else 0) + (1 if by > 0 else -1)
    if not 0 <= stop <= len(journey.rule.tests):
        journey = journey_of(flock, int(tour[(place + (1 if by > 0 else -1)) % len(tour)]))
        stop = 0 if by > 0 else len(journey.rule.tests)
    if stop == 0:
        return picking(journey.unchanged, time)
    test = journey.rule.tests[stop - 1]
    return flipping(journey_of(flock, journey.row, frozenset({test.concept})), test.node, time)
