"""What visitors have done, and how each gesture changes that."""

from dataclasses import dataclass, field

import numpy as np

from pellucid.engine import HOMING, Cue, Gesture, Handling, Hit, Hold, Leave, Page, Step, Tap, cued, shares
from pellucid.sketches.acdte.forks import NODE
from pellucid.sketches.acdte.journeys import Journey, journey_of
from pellucid.sketches.acdte.model import Material, Model
from pellucid.sketches.acdte.script import Beat, flipping, picking
from pellucid.sketches.acdte.skeleton import skeleton_of
from pellucid.sketches.acdte.weave import weave_of

_LEAVING = HOMING * 0.8


@dataclass(frozen=True)
class Visit:
    handling: Handling = field(default_factory=Handling)
    cues: tuple[Cue[Beat], ...] = ()
    """Played by the frame's time, over the script."""


def react(model: Model, visit: Visit, gesture: Gesture) -> Visit:
    material, time, playhead = model.material, gesture.time, gesture.frame.playhead
    scripted = model.script.open(playhead)
    if isinstance(gesture, Leave):
        return Visit(visit.handling.after(gesture, scripted), cued(visit.cues, [Cue(None, time, _LEAVING)], time))
    asked, playing = visit.cues[-1].shown if visit.cues else None, shares(model.script.cues, playhead)
    beat = asked or max(playing, key=playing.__getitem__)
    journey = beat.journey if beat.haunted or not beat.journey else beat.journey.unchanged
    handling, cues = visit.handling.noticing(time), []
    match gesture:
        case Tap(hit=Hit(name, row)) | Hold(hit=Hit(name, row)) if name == NODE:
            cues = _touch_node(material, journey, row, time)
        case Tap(hit=Hit(name, row)) | Hold(hit=Hit(name, row)):
            skeleton = skeleton_of(material.flock, Page.of(material.params, gesture.frame.aspect))
            photo = weave_of(material, skeleton, gesture.frame.thrifty).photo_at(name, row)
            cues = picking(journey_of(material.flock, photo), time)
        case Step(by=by):
            cues = _step(material, journey, by, time)
        case _:
            handling = visit.handling.after(gesture, scripted)
            if not asked:
                cues = flipping(journey, None, time) if journey else [Cue(Beat("fidelity", "hint_thread"), time, 1.0)]
    return Visit(handling, cued(visit.cues, cues, time) if cues else visit.cues)


def _touch_node(material: Material, journey: Journey | None, node: int, time: float) -> list[Cue[Beat]]:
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


def _step(material: Material, journey: Journey | None, by: int, time: float) -> list[Cue[Beat]]:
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
