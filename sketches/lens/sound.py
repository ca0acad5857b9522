"""The concepts in view as a chord, in which each note's power is its concept's share."""

import numpy as np

from pellucid.engine import Floats, Frame, Sound, shares
from pellucid.sketches.chords import CHORD_NOTES, chord, swelling
from pellucid.sketches.lens.assets import Assets
from pellucid.sketches.lens.model import Model
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.state import State

ROOTS = (-2, 0, -1)
"""The lowest step of each class's chord, in turn."""


def sound(model: Model, state: State, frame: Frame) -> Sound:
    """Each shot's chord, as far as the shot shows. All is silent until a concept shows."""
    cues = model.script.cues
    level = swelling(cues, state.cues, frame, state.handling.pose(frame.time).presence)
    shown = shares(cues, frame.playhead, state.cues, frame.time) if level else {}
    return [_chords(model.assets, shot, level * share) for shot, share in shown.items()]


def _chords(assets: Assets, shot: Shot, gain: float) -> Sound:
    group, root = assets[shot.class_index], ROOTS[shot.class_index % len(ROOTS)]
    match shot.kind:
        case "dust" | "title" | "beads" | "photograph" | "named" | "noise":
            return None
        case "torn" | "patches" | "melting" | "wall" | "our_name" | "reminder" | "concept" | "steps" | "visitor_heat":
            return chord(_alone(shot.rank), root, gain)
    photo = group.found.importance[shot.row] if shot.kind == "photo" else group.weights
    sizes = abs(shot.visitor.importances if shot.visitor else photo)
    return chord(sizes / max(sizes.sum(), 1e-9), root, gain)


def _alone(rank: int) -> Floats:
    return np.asarray(np.arange(CHORD_NOTES) == rank % CHORD_NOTES, float)
