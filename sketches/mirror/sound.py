"""The concepts of the stage in view as a chord, which sinks as the stages deepen."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from pellucid.engine import Cue, Floats, Frame, Sound
from pellucid.sketches.chords import CHORD_NOTES, chord, swelling
from pellucid.sketches.mirror.cells import STAGES, Cells
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.script import LIVE_SCRIPT, Script, Shot
from pellucid.sketches.mirror.state import State

ROOTS = (2, 0, -2, -4)
"""The lowest step of each stage's chord."""
_GAIN = 0.9


def sound(model: Model, state: State, frame: Frame) -> Sound:
    """The stored readings' chords, and the camera's as far as its picture has taken their place."""
    time, seen, presence = frame.time, state.live_share(frame.time), state.handling.pose(frame.time).presence
    chords = []
    if level := (1 - seen) * swelling(_moves(model.script), state.cues, frame, presence):
        for shot, share in state.shots(model, frame, live=False).items():
            if shot.reading is not None:
                stages = [(cells, np.zeros(1)) for cells in model.subjects[shot.reading].cells]
                chords.append(_chord(shot, stages, level * share))
    if live := state.live:
        level = seen * swelling(LIVE_SCRIPT.shots, state.cues, replace(frame, playhead=live.playhead(time)), 0.0)
        eased = [stage.at(time) for stage in live.stages] if level > 0 else []
        chords += (_chord(shot, eased, level * share) for shot, share in state.shots(model, frame, live=True).items())
    return chords


def _moves(script: Script) -> list[Cue[Shot]]:
    """The cues that change the picture, and not only the samples and words beside it."""
    runs = groupby(script.shots, lambda cue: cue.shown and cue.shown._replace(answer=None, tells=False, samples=0))
    return [next(run) for _, run in runs]


def _chord(shot: Shot, stages: Sequence[tuple[Cells, Floats]], gain: float) -> Sound:
    """`stages` has each one's beads and their haze. Open, all stages sound, and a concept in focus sounds alone."""
    if gain <= 0:
        return None
    if focus := shot.focus:
        return chord(np.arange(CHORD_NOTES) == focus.concept % CHORD_NOTES, ROOTS[focus.stage], _GAIN * gain)
    heard = range(STAGES) if shot.open else [shot.stage]
    return [chord(_powers(*stages[stage]), ROOTS[stage], _GAIN * gain / len(heard)) for stage in heard]


def _powers(cells: Cells, haze: Floats) -> Floats:
    """Concepts are dealt out to the notes by their numbers. Squaring their areas lets the commonest stand out."""
    areas = np.bincount(cells.concepts.clip(0), cells.radii**2 * (1 - haze))
    powers = np.bincount(np.arange(len(areas)) % CHORD_NOTES, areas**2, CHORD_NOTES)
    return np.asarray(powers / max(powers.sum(), 1e-12))
