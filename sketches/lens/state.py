"""What visitors can touch, what they have done, and how each gesture changes that. Times are the frame's seconds."""

from dataclasses import dataclass, replace

from pellucid.engine import (
    HOMING,
    Action,
    Actions,
    Cue,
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
)
from pellucid.sketches.lens.assets import Assets
from pellucid.sketches.lens.model import Model
from pellucid.sketches.lens.script import WITHOUT_CLASS, Shot
from pellucid.sketches.lens.visitor_spark import VisitorSpark
from pellucid.sketches.shots import ShotState

LONGEST_LAG = 1.3
"""Seconds by which the slowest spark's trail lags, and so for which a finished move is kept."""
_LEAVING_SECONDS = HOMING - LONGEST_LAG - 0.1

Stop = tuple[Shot, bool]
"""A shot, and whether the piece is open there."""


@dataclass(frozen=True)
class ConceptTargets:
    """The name of the targets on one class's concepts, with a row for each rank."""

    class_index: int


@dataclass(frozen=True)
class SparkTargets:
    """The name of the targets on one class's sparks, with a row for each photo."""

    class_index: int


@dataclass(frozen=True)
class State(ShotState[Shot]):
    """How visitors have moved the piece, and the shots that they asked for."""

    def going(self, shot: Shot | None, handling: Handling, time: float, seconds: float) -> "State":
        """The state that eases to a shot from this time on. None leads back to the script."""
        new = [Cue(shot, time, seconds)]
        cues = self.cues if shot == self.requested else cued(self.cues, new, time, LONGEST_LAG)
        return replace(self, handling=handling, cues=cues, camera=self.camera.cut_short(time))


def react(model: Model, state: State, gesture: Gesture) -> State:
    """A tap enters a concept or a photo, a hold shows the map, a step goes to the next stop, and a drag tilts."""
    if state.handling.coincides(gesture):
        return state
    if undisturbed := state.undisturbed_by(gesture):
        return undisturbed
    assets, time, handling = model.assets, gesture.time, state.handling.noting(gesture)
    openness, seconds = assets.params.open or 0.0, assets.style.timing.reply_seconds
    if isinstance(gesture, Leave):
        return state.going(None, handling.after(gesture, openness), time, _LEAVING_SECONDS)
    shot = current_shot(model, state, gesture.frame.playhead)
    if state.camera.is_showing(time) and isinstance(spark := state.camera.showings[-1].subject, VisitorSpark):
        shot = Shot("photo", spark.class_index, spark.leader, spark.neighbours[0])  # From which a tap leads home.
    if not isinstance(gesture, Step | Tap | Toggle | Hold | Action):
        return state.going(shot, handling.after(gesture, openness), time, seconds)
    is_open = handling.is_open(openness) and shot.has_steps(assets)
    if shot.kind == "steps":
        shot, is_open = shot._replace(kind="concept"), True
    match gesture:
        case Step(by=by):
            shot, is_open = _step(assets, shot, is_open, 1 if by > 0 else -1)
        case Action(name="next"):
            shot, is_open = _home(assets, assets.neighbour(shot.class_index, 1)), False
        case Action(name=name):
            shot, is_open = Shot("map" if name == "sort" else "constellation", shot.class_index), False
        case Tap(hit=hit) if not is_open:
            shot, is_open = _tap(assets, shot, hit)
        case Hold():
            shot, is_open = Shot("constellation" if shot.kind == "map" else "map", shot.class_index), False
        case _:
            is_open = not is_open
    handling = handling.noticing(time).home(time).opened(is_open and shot.has_steps(assets), time, openness)
    return state.going(shot, handling, time, seconds)


def actions(model: Model, state: State, frame: Frame) -> Actions:
    """The next class, the way to or from the constellation, and where a concept is close, its steps."""
    assets, words, shot = model.assets, frame.words, current_shot(model, state, frame.playhead)
    offered: dict[str, Action | Toggle] = {words("action_next"): Action(name="next")} if len(assets) > 1 else {}
    # Only a visitor changes these words. Under the script they would change beneath a finger.
    name = "sort" if state.requested and shot.kind == "constellation" and not state.handling.is_open() else "all"
    offered[words(f"action_{name}")] = Action(name=name)
    if state.requested and shot.kind == "concept" and shot.has_steps(assets) and not state.handling.is_open():
        offered[words("action_open")] = Toggle()
    return offered


def current_shot(model: Model, state: State, playhead: float) -> Shot:
    """The shot that a gesture acts on. A passing moment of the script stands for the class that it belongs to."""
    if state.requested:
        return state.requested
    shot, *coming = model.script.shots_from(playhead)
    if shot.kind in WITHOUT_CLASS:
        return _home(model.assets, model.tour[0 if coming else -1].class_index)
    return _home(model.assets, shot.class_index) if shot.kind in ("beads", "noise", "constellation") else shot


def stops_of(assets: Assets, index: int) -> list[Stop]:
    """Where the arrow keys lead within one class, in order."""
    group = assets[index]
    stops = [(_home(assets, index), False), (Shot("map", index), False)]
    for rank, concept in enumerate(group.concepts):
        stops += [(Shot("concept", index, rank), is_open) for is_open in (False, concept.images.has_steps)]
        if concept.photos_led:
            stops.append((Shot.of_photo(group, group.typical_photo(rank)), False))
    return list(dict.fromkeys(stops))


def _home(assets: Assets, index: int) -> Shot:
    """The shot of a whole class, to which a visitor goes back."""
    layout = assets.params.layout
    return Shot(layout if layout in ("plate", "map") else "constellation", index)


def _tap(assets: Assets, shot: Shot, hit: Hit | None) -> Stop:
    """Go to what was touched. Touching what is shown already opens it, or else leads home."""
    home = _home(assets, shot.class_index)
    match hit:
        case Hit(SparkTargets(index), photo):
            touched = Shot.of_photo(assets[index], photo)
            return home if touched == shot else touched, False
        case Hit(ConceptTargets(index), rank):
            touched = Shot("concept", index, rank)
            return (home, False) if touched == shot and not shot.has_steps(assets) else (touched, touched == shot)
    if shot == home and not shot.has_steps(assets):
        return Shot("concept", shot.class_index), False
    return home, shot == home


def _step(assets: Assets, shot: Shot, is_open: bool, direction: int) -> Stop:
    """Go to the next stop or the one before, and at either end on to the neighbouring class."""
    stops = stops_of(assets, shot.class_index)
    # Whatever is not a stop itself, such as most photos, counts as the first stop of its kind.
    matches = [stop == (shot, is_open) for stop in stops], [stop.kind == shot.kind for stop, _ in stops], [True]
    number = next(found.index(True) for found in matches if any(found)) + direction
    if 0 <= number < len(stops):
        return stops[number]
    return stops_of(assets, assets.neighbour(shot.class_index, direction))[0 if direction > 0 else -1]
