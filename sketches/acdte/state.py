"""What visitors can touch, what they have done, and how each gesture changes that. Times are the frame's seconds."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from pellucid.engine import HOMING, Cue, Gesture, Hit, Hold, Leave, Step, Tap, cued, shares
from pellucid.sketches.acdte.model import Assets, Model
from pellucid.sketches.acdte.photo_tree import Journey, VisitorThread
from pellucid.sketches.acdte.script import Shot, flip_cues, pick_cues
from pellucid.sketches.shots import ShotState

_LEAVING_SECONDS = HOMING * 0.8


class Touchable(Enum):
    """The names of batches that need no more than a name."""

    NODES = auto()
    """The targets on forks and leaves, with a row for each node."""


class LeafThreads(NamedTuple):
    """The name of the batch of threads that end in one leaf."""

    leaf: int
    photos: tuple[int, ...]
    """The photo of each row."""


@dataclass(frozen=True)
class State(ShotState[Shot]):
    """How visitors have moved the tree, the shots that they asked for, and what their pictures have left."""

    threads: tuple[VisitorThread, ...] = ()
    """Those of today's pictures, oldest first."""


def react(model: Model, state: State, gesture: Gesture) -> State:
    """Touching a thread follows its photo, touching a fork flips its answer, and other gestures move the camera."""
    if state.handling.coincides(gesture):
        return state
    if undisturbed := state.undisturbed_by(gesture):
        return undisturbed
    assets, time, playhead = model.assets, gesture.time, gesture.frame.playhead
    timing, openness = assets.style.timing, model.script.openness(playhead)
    if isinstance(gesture, Leave):
        back_to_script = cued(state.cues, [Cue(None, time, _LEAVING_SECONDS)], time)
        return replace(state, handling=state.handling.after(gesture, openness), cues=back_to_script)
    scripted = shares(model.script.cues, playhead)
    shot = state.requested or max(scripted, key=scripted.__getitem__)
    journey = shot.journey if shot.shows_counterfactual or not shot.journey else shot.journey.without_flips
    if state.camera.is_showing(time):
        journey = None
    handling, cues = state.handling.noting(gesture).noticing(time), []
    match gesture:
        case Tap(hit=Hit(Touchable.NODES, node)) | Hold(hit=Hit(Touchable.NODES, node)):
            cues = _touch_node(assets, journey, node, time)
        case Tap(hit=Hit(LeafThreads(_, photos), row)) | Hold(hit=Hit(LeafThreads(_, photos), row)):
            cues = pick_cues(assets.tree.journey(photos[row]), time, timing)
        case Step(by=by):
            cues = _step(assets, journey, 1 if by > 0 else -1, time)
        case _:
            handling = state.handling.after(gesture, openness)
            if not state.requested:  # A visitor who takes the camera from the script is given the whole tree.
                whole_tree = Cue(Shot("fidelity", "hint_thread"), time, timing.whole_tree_seconds)
                cues = flip_cues(journey, None, time, timing) if journey else [whole_tree]
    if not cues:
        return replace(state, handling=handling)
    return replace(state, handling=handling, cues=cued(state.cues, cues, time), camera=state.camera.cut_short(time))


def _touch_node(assets: Assets, journey: Journey | None, node: int, time: float) -> list[Cue[Shot]]:
    """A leaf follows one of its photos. A fork flips its answer, for another photo if this one is never asked it."""
    tree, timing = assets.tree, assets.style.timing
    concept = tree.nodes[node].concept
    if journey and concept is not None and any(test.node == node for test in journey.tests):
        flipped = frozenset(flip.concept for flip in journey.flips) ^ {concept}
        return flip_cues(tree.journey(journey.photo, flipped), node, time, timing)
    photos = tree.stepping_order[np.isin(tree.stepping_order, tree.photos_at[node])]
    if not len(photos):
        return []
    if concept is None:
        return pick_cues(tree.journey(int(photos[0])), time, timing)
    return flip_cues(tree.journey(int(photos[0]), frozenset({concept})), node, time, timing)


def _step(assets: Assets, journey: Journey | None, direction: int, time: float) -> list[Cue[Shot]]:
    """Go to the next stop, or the one before: a photo, that photo with each answer flipped in turn, the next photo."""
    tree, timing, order = assets.tree, assets.style.timing, assets.tree.stepping_order
    if journey is None:
        return pick_cues(tree.journey(int(order[0])), time, timing)
    index = int(np.flatnonzero(order == journey.photo)[0])
    stop = (int(tree.levels[journey.flips[0].node]) + 1 if journey.flips else 0) + direction
    if not 0 <= stop <= len(journey.rule.tests):
        journey = tree.journey(int(order[(index + direction) % len(order)]))
        stop = 0 if direction > 0 else len(journey.rule.tests)
    if stop == 0:
        return pick_cues(journey.without_flips, time, timing)
    test = journey.rule.tests[stop - 1]
    return flip_cues(tree.journey(journey.photo, frozenset({test.concept})), test.node, time, timing)
