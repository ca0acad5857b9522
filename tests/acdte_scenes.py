"""Studies and players of Rules, and what their scenes show."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
from acdte_studies import made_up_study
from exhibits import piece_showing, scene_at

from pellucid.engine import (
    Images,
    Strokes,
    Targets,
    Text,
)
from pellucid.engine.playing.player import Player
from pellucid.explainers import load_study
from pellucid.explainers.acdte import read_explanation
from pellucid.sketches.acdte import sketch

STUDIES = {
    "usual": lambda: made_up_study(12, 6, 200),
    "lone root": lambda: made_up_study(1, 2, 30, pictures=False, held_out=0),
    "one fork": lambda: made_up_study(2, 2, 30, with_photos=True),
    "dense": lambda: made_up_study(
        40, 20, 500, pictures=False, naming=lambda name: f"busy tan and brown, from {name} photos in the snow"
    ),
    "arabic": lambda: made_up_study(9, 4, 90, with_photos=True, naming=lambda name: f"ريش وردي {len(name)}"),
    "endless names": lambda: made_up_study(6, 3, 60, naming=lambda name: name.replace(" ", "") * 90),
}
ASPECTS = (9 / 16, 1.0, 4 / 3, 16 / 9, 32 / 9)


@cache
def study_of(name):
    if name == "faithful":
        study = study_of("one fork")
        return replace(study, arrays={**study.arrays, "answers": read_explanation(study).predictions})
    return load_study(sketch.shipped_study) if name == "shipped" else STUDIES[name]()


def piece_of(study="usual", seed=1, **settings):
    study = study_of(study) if isinstance(study, str) else study
    return piece_showing(study, sketch, seed, **settings)


def player_of(study="usual", aspect=16 / 9, **settings):
    return Player([piece_of(study, **settings)], aspect)


def texts(scene, least=0.5):
    """Each legible text, with its box."""
    return [
        (text, box)
        for batch in scene.batches
        if isinstance(batch, Text)
        for text, box, opacity in zip(batch.texts, batch.extents(scene.camera), batch.opacity, strict=True)
        if opacity * batch.gain > least
    ]


def written(scene):
    return [text for text, _ in texts(scene)]


def all_written(player):
    return {text for cue in player.performance.model.script.cues[1:] for text in written(scene_at(player, cue.start))}


def threads(scene):
    return [batch for batch in scene.batches if isinstance(batch, Strokes) and batch.name]


def images(scene):
    return [batch for batch in scene.batches if isinstance(batch, Images) and batch.space == "screen"]


def at_rest(player, **fields):
    """The last moment of the first shot that has these values."""
    cues = player.performance.model.script.cues
    return next(
        after.start for cue, after in pairwise(cues) if all(getattr(cue.shown, key) == fields[key] for key in fields)
    )


def leaf_of(batch, explanation):
    (leaf,) = set(explanation.leaves[list(batch.name.photos)].tolist())
    return leaf


def node_at(scene, node):
    seen = next(batch for batch in scene.batches if isinstance(batch, Targets)).outlines(scene.camera)
    return {"x": float(seen.x[node]), "y": float(seen.y[node])}


def walk(explanation, bits):
    """The clauses of a rule and the name of its answer, straight from the nodes."""
    node, clauses = explanation.tree.nodes[0], []
    while node.children:
        clauses.append(f"{explanation.concepts[node.concept].name}?\u2002{'yes' if bits[node.concept] else 'no'}")
        node = node.children[int(bits[node.concept])]
        node = explanation.tree.nodes[node]
    return clauses, explanation.classes[int(np.argmax(node.counts))]


def rule_in(scene):
    return {text for text in written(scene) if text.endswith(("\u2002yes", "\u2002no"))}


def answers_in(scene):
    """For each that is named on the screen, who it is and the answer written under that."""
    said = written(scene)
    return [pair for pair in pairwise(said) if pair[0] in ("the big machine", "the small machine", "your guess")]


def both_answers(explanation, row):
    big, small = explanation.classes[explanation.answers[row]], walk(explanation, explanation.bits[row])[1]
    return [("the big machine", big), ("the small machine", small)]
