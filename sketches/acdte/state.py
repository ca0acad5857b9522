"""What visitors can touch, what they have done, and how each gesture changes that. Times are the frame's seconds."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from pellucid.engine import (
    HOMING,
    Action,
    Actions,
    Cue,
    Drag,
    Frame,
    Gesture,
    Hit,
    Hold,
    Leave,
    Pinch,
    Step,
    Tap,
    cued,
    shares,
)
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.model import Model
from pellucid.sketches.acdte.photo_choice import choices_for
from pellucid.sketches.acdte.photo_tree import Journey, VisitorThread
from pellucid.sketches.acdte.replies import flip_cues, guess_cues, pick_cues
from pellucid.sketches.acdte.script import guessing, showing_strays
from pellucid.sketches.acdte.sentences import class_name
from pellucid.sketches.acdte.shot import Shot
from pellucid.sketches.shots import ShotState

_LEAVING_SECONDS = HOMING * 0.8
_ANSWERS = ("first answer", "second answer", "third answer")
"""The names of the actions that make a guess."""


class Touchable(Enum):
    """The names of batches that need no more than a name."""

    NODES = auto()
    """The targets on forks and leaves, with a row for each node."""


class Photos(NamedTuple):
    """The name of a batch of threads or pictures, with the photo of each row."""

    photos: tuple[int, ...]


class Choices(NamedTuple):
    """The name of the batch of answers that a visitor may guess, with the class of each row."""

    classes: tuple[int, ...]


@dataclass(frozen=True)
class State(ShotState[Shot]):
    """How visitors have moved the tree, the shots that they asked for, and what their pictures have left."""

    threads: tuple[VisitorThread, ...] = ()
    """Those of today's pictures, oldest first."""
    guesses: int = 0
    """How many photos they have asked to guess."""


def actions(model: Model, state: State, frame: Frame) -> Actions:
    """The answers to guess among while a photo waits for that, and else what the piece can show."""
    tree, words, shot = model.assets.tree, frame.words, _present_shot(model, state, frame)
    if shot.choices:
        return {class_name(tree, words, each): Action(name=_ANSWERS[row]) for row, each in enumerate(shot.choices)}
    offered = {"guess": bool(model.to_guess), "flip": bool(tree.forks), "strays": bool(model.gallery)}
    return {words(f"action_{name}"): Action(name=name) for name, is_offered in offered.items() if is_offered}


def react(model: Model, state: State, gesture: Gesture) -> State:
    """Touching an answer guesses it, a thread follows its photo, and a fork flips its answer. Others move the tree."""
    if state.handling.coincides(gesture):
        return state
    if undisturbed := state.undisturbed_by(gesture):
        return undisturbed
    assets, time, shot = model.assets, gesture.time, _present_shot(model, state, gesture.frame)
    timing, openness = assets.style.timing, model.openness(gesture.frame.playhead)
    if isinstance(gesture, Leave):
        back_to_script = cued(state.cues, [Cue(None, time, _LEAVING_SECONDS)], time)
        return replace(state, handling=state.handling.after(gesture, openness), cues=back_to_script)
    journey = shot.journey if shot.shows_counterfactual or not shot.journey else shot.journey.without_flips
    if state.camera.is_showing(time):
        journey = None
    handling, cues, guesses = state.handling.noting(gesture).noticing(time), [], state.guesses
    match gesture:
        case Tap(hit=Hit(Choices(classes), row)) | Hold(hit=Hit(Choices(classes), row)):
            cues = guess_cues(journey, classes[row], time, timing) if journey and classes == shot.choices else []
        case Action(name=name) if journey and name in _ANSWERS[: len(shot.choices)]:
            cues = guess_cues(journey, shot.choices[_ANSWERS.index(name)], time, timing)
        case Action(name="guess") if model.to_guess:
            guesses += 1
            photo = model.to_guess[guesses % len(model.to_guess)]
            cues = [Cue(guessing(assets.tree.journey(photo), choices_for(assets, photo)), time, timing.action_seconds)]
            handling = handling.home(time).opened(False, time, openness)
        case Action(name="strays") if model.gallery:
            cues, handling = [Cue(showing_strays(model.gallery), time, timing.strays.ease)], handling.home(time)
        case Action(name="flip"):
            cues = _flip_next(assets, journey or model.followed.without_flips, time)
        case Action():
            pass
        case Tap(hit=Hit(Touchable.NODES, node)) | Hold(hit=Hit(Touchable.NODES, node)):
            cues = _touch_node(assets, journey, node, time)
        case Tap(hit=Hit(Photos(photos), row)) | Hold(hit=Hit(Photos(photos), row)):
            cues = pick_cues(assets.tree.journey(photos[row]), time, timing)
        case Step(by=by):
            cues = _step(assets, journey, 1 if by > 0 else -1, time)
        case Tap() | Hold() | Drag() | Pinch() if shot.choices:
            pass  # A finger that misses the answers leaves the question standing.
        case _:
            handling = state.handling.after(gesture, openness)
            cues = _whole_tree(assets, state, shot, journey, handling.is_open(openness), time)
    if not cues:
        return replace(state, handling=handling)
    camera = state.camera.cut_short(time)
    return replace(state, handling=handling, cues=cued(state.cues, cues, time), camera=camera, guesses=guesses)


def _present_shot(model: Model, state: State, frame: Frame) -> Shot:
    """The shot to which a visitor's last wish leads, or else the script's clearest."""
    scripted = shares(model.script.cues, frame.playhead)
    return state.requested or max(scripted, key=scripted.__getitem__)


def _whole_tree(
    assets: Assets, state: State, shot: Shot, journey: Journey | None, is_open: bool, time: float
) -> list[Cue[Shot]]:
    """A visitor who takes the camera from the script is given the whole tree, with the photo that is in it."""
    timing, overview = assets.style.timing, Shot("fidelity", "hint_thread", labels="all")
    if journey and shot.shows_tree:
        return [] if state.requested else flip_cues(journey, None, time, timing)
    wanted = replace(overview, topic="levels", hint="hint_open") if is_open and assets.tree.forks else overview
    is_kept = state.requested == wanted or (state.requested and shot.visitor)
    return [] if is_kept else [Cue(wanted, time, timing.whole_tree_seconds)]


def _flip_next(assets: Assets, journey: Journey, time: float) -> list[Cue[Shot]]:
    """Flip the answer after the one that is flipped now, or else the first."""
    if not (tests := journey.rule.tests):
        return []
    test = tests[(int(assets.tree.levels[journey.flips[0].node]) + 1) % len(tests) if journey.flips else 0]
    return flip_cues(
        assets.tree.journey(journey.photo, frozenset({test.concept})), test.node, time, assets.style.timing
    )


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
