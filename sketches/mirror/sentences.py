"""Which sentence and which hints are said at a moment, and how strongly."""

from collections import defaultdict
from collections.abc import Iterator

from pellucid.engine import Frame, ease, shares, swell
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.script import LIVE_SCRIPT, Shot
from pellucid.sketches.mirror.state import State
from pellucid.sketches.mirror.style import TIMING

_TOUCH_HINTS = ("hint_lens", "hint_bead")


def title_opacity(state: State, frame: Frame) -> float:
    """The title opens a performance, unless someone is there."""
    engaged = max(state.live_share(frame.time), state.handling.pose(frame.time).presence)
    return swell(frame.playhead, 0.1, TIMING.title + 0.9, 0.8) * ease(engaged, 0.4, 0)


def sentences_at(model: Model, state: State, frame: Frame) -> Iterator[tuple[str, float]]:
    """Each text with its opacity. One fades out before the next fades in."""
    live, rubs, keys = state.live_share(frame.time), state.rubs(frame.time), defaultdict[str, float](float)
    visited = shares((), 0.0, state.cues, frame.time)
    alone = 1 - sum(visited.values())
    for shot, share in visited.items():
        keys[_described(shot)] += share * (1 - rubs)
        keys["rub_here"] += share * rubs
    for key, share in shares(model.script.sentences, frame.playhead).items():
        keys[_as_set(key, model)] += share * alone * (1 - live)
    for picture, part in state.live.parts(frame.time) if state.live else ():
        for key, share in shares(LIVE_SCRIPT.sentences, picture.playhead(frame.time)).items():
            key = "arrived_file" if key == "arrived" and not picture.moving else key
            keys[_as_set(key, model)] += share * alone * part
    return ((frame.words(key), ease(share, 0.5, 1)) for key, share in keys.items() if key and share > 0.5)


def hints(model: Model, state: State, frame: Frame) -> Iterator[tuple[tuple[str, ...], float]]:
    """The keys of the hints that take turns, for the stored readings and for the camera, each with its opacity."""
    live = state.live_share(frame.time)
    paused = sum(
        share
        for shot, share in state.shots(model, frame, live=False).items()
        if shot.close or shot.rubbed or shot.photo
    )
    yield ("hint_camera",) if state.has_camera else _TOUCH_HINTS, ease(max(live, paused), 0.5, 0)
    yield ("hint_show", *_TOUCH_HINTS) if state.has_camera else _TOUCH_HINTS, ease(live, 0.5, 1)


def _described(shot: Shot) -> str:
    return "focus" if shot.focus else "opened" if shot.open else f"stage_{shot.stage + 1}"


def _as_set(key: str, model: Model) -> str:
    """A script's sentence, or another if the parameters hold the piece where that one would be untrue."""
    params = model.params
    if params.open and key and not key.startswith("rubb"):
        return "opened"
    if params.stage and key.startswith("stage_"):
        return f"stage_{params.stage}"
    if params.stage and key == "names":  # No photograph shows then.
        return "names_beads"
    return "" if key == "opened" and params.open == 0 else key
