"""A pluck at each question and at each yes. A verdict is one tone, or two that beat if tree and network disagree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from pellucid.engine import Cue, Frame, Pluck, Sound, beating, ease, mix, pentatonic, shares
from pellucid.sketches.acdte.model import Model
from pellucid.sketches.acdte.photo_tree import PhotoTree
from pellucid.sketches.acdte.shot import Shot
from pellucid.sketches.acdte.state import State
from pellucid.sketches.chords import swelling

DISAGREEING_BEATS = 4.0
_GAINS = (0.6, 1.0)
"""Of a question that hardly any photo is asked, and of one that all are."""
_YES_GAIN, _VERDICT_GAIN = 0.6, 0.4
_OCTAVE = 5
_HIGHEST_STEP = 9
_VERDICT_PITCH = pentatonic(-2)


def sound(model: Model, state: State, frame: Frame) -> Sound:
    """The script's plucks give way to those of a visitor's shots."""
    tree, cues = model.assets.tree, model.script.cues
    scripted = max(1 - sum(shares((), 0.0, state.cues, frame.time).values()), 0)
    plucks = [replace(pluck, gain=pluck.gain * scripted) for pluck in _scripted(model) if pluck.at <= frame.playhead]
    to_verdicts = [cue for cue in cues if cue.shown and cue.shown.topic == "verdict"]
    level = _VERDICT_GAIN * swelling(to_verdicts, state.cues, frame, state.handling.pose(frame.time).presence)
    verdicts = (
        beating(_VERDICT_PITCH, 0 if agrees else DISAGREEING_BEATS, level * ease(share, 0.3, 1))
        for shot, share in shares(cues, frame.playhead, state.cues, frame.time).items()
        if (agrees := verdict_of(tree, shot)) is not None
    )
    return plucks, _plucks(tree, state.cues, "time"), verdicts


def verdict_of(tree: PhotoTree, shot: Shot) -> bool | None:
    """Whether tree and network agree, if the shot says so."""
    if shot.topic != "verdict" or shot.journey is None:
        return None
    if visitor := shot.visitor:
        return None if visitor.answer is None else visitor.answer == shot.journey.rule.answer
    return bool(tree.explanation.agrees[shot.journey.photo])


@lru_cache(maxsize=4)
def _scripted(model: Model) -> list[Pluck]:
    return list(_plucks(model.assets.tree, model.script.cues, "playhead"))


def _plucks(tree: PhotoTree, cues: Sequence[Cue[Shot]], clock: Literal["playhead", "time"]) -> Iterator[Pluck]:
    """Each is struck halfway into its move, when the words appear. A deeper question is a step higher."""
    asked = None
    for shot, start, seconds in cues:
        before, asked = asked, shot and (shot.journey, shot.active_fork)
        if shot is None or (fork := shot.active_fork) is None:
            continue
        at, step = start + seconds / 2, min(int(tree.levels[fork]), _HIGHEST_STEP)
        gain = mix(*_GAINS, float(tree.shares[fork]))
        if asked != before:
            yield Pluck(pentatonic(step), gain, at=at, clock=clock)
        if shot.answered == shot.reached + 1 and shot.own_answers[-1:] and shot.own_answers[-1].present:
            yield Pluck(pentatonic(step + _OCTAVE), _YES_GAIN * gain, at=at, clock=clock)
