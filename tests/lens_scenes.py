"""Made-up LENS performances, and ways of reading their scenes."""

from functools import cache
from itertools import combinations

import numpy as np
from exhibits import piece_showing
from lens_fixtures import made_up_study

from pellucid.engine import (
    Cue,
    Ellipses,
    Frame,
    Images,
    Text,
)
from pellucid.sketches.lens import sketch
from pellucid.sketches.lens.state import State

ASPECTS = (9 / 16, 1 / 2**0.5, 1, 4 / 3, 16 / 9, 32 / 9)
AWKWARD_NAMES = (
    "a name that goes on for very much longer than any label should",
    "海龟的壳",
    "سلحفاة بحرية",
    "x" * 60,
    "",
)


def awkwardly_named(study):
    return study.renamed({key: AWKWARD_NAMES[row % 5] for row, key in enumerate(study.names)}, "test")


STUDIES = {
    "usual": lambda: made_up_study(3, 6, 60),
    "least": lambda: made_up_study(1, 2, 15),
    "one concept": lambda: made_up_study(2, 1, 3),
    "most": lambda: made_up_study(2, 25, 5000),
    "fifty classes": lambda: made_up_study(50, 3, 15),
    "photos": lambda: made_up_study(2, 4, 30, thumbnails=True),
    "no pictures": lambda: made_up_study(2, 4, 30, pictures=False),
    "patches only": lambda: made_up_study(2, 4, 30, pictures=False, thumbnails=True),
    "no score": lambda: made_up_study(2, 4, 30, bias=-100),
    "awkward names": lambda: awkwardly_named(made_up_study(5, 12, 40)),
}


@cache
def study_called(name):
    return STUDIES[name]()


def perform(study="usual", number=0, **settings):
    study = study_called(study) if isinstance(study, str) else study
    return piece_showing(study, sketch, **settings).perform(number)


def seen(performance, time=None, aspect=16 / 9, live=False):
    time = performance.best_moment if time is None else time
    return performance.view(State(), Frame(time, time, performance.length, aspect, live, performance.piece.words))


def resting_on(performance, shot, aspect=16 / 9):
    frame = Frame(9, 0, performance.length, aspect, True, performance.piece.words)
    return performance.view(State(cues=(Cue(shot, 0, 1),)), frame)


def scripted(performance, kind):
    """The script's first shot of this kind."""
    return next(cue.shown for cue in performance.model.script.cues if cue.shown.kind == kind)


def rows_of(scene, kind):
    return [
        (batch, row)
        for batch in scene.batches
        if type(batch) is kind
        for row in np.flatnonzero(batch.opacity * batch.gain > 0.02)
    ]


def texts(scene):
    return [batch.texts[row] for batch, row in rows_of(scene, Text)]


def widths(scene):
    """Of each concept's finished picture, by its key."""
    return {
        batch.pictures[row].label: (batch.size * scene.camera.project(batch.x, batch.y, batch.z).scale)[row]
        for batch, row in rows_of(scene, Images)
    }


def assert_words_are_clear(scene, aspect):
    frame = Frame(aspect=aspect)
    boxes = [(batch.texts[row], batch.extents(scene.camera)[row]) for batch, row in rows_of(scene, Text)]
    for text, (left, bottom, right, top) in boxes:
        assert max(-left, right) < frame.half_width and top < frame.half_height, text
        assert bottom > 0.12 - frame.half_height, f"{text} lies where the installation's controls do"
    for (text, first), (other, second) in combinations(boxes, 2):
        assert (np.minimum(first[2:], second[2:]) - np.maximum(first[:2], second[:2])).min() < 1e-9, (text, other)


def weight(scene):
    """How much picture, spark and lettering there is, and where. A jump in any of them changes this."""
    total = np.zeros((3, 3))
    for batch in scene.batches:
        if type(batch) in (Images, Text, Ellipses):
            x, y, _ = batch.seen_by(scene.camera).project(batch.x, batch.y, batch.z)
            area = batch.size**2 / 4 if type(batch) is Images else 0.1 if type(batch) is Text else 1 / 200
            total[(Images, Text, Ellipses).index(type(batch))] += (
                np.array([x * 0 + 1, x, y]) * batch.opacity * batch.gain * area
            ).sum(axis=1)
    return total
