"""The cluster graph: every photo where UMAP put its mix of concepts."""

import math

import numpy as np

from pellucid.engine import Strokes, Theme, ease
from pellucid.sketches.lens.cast import Family
from pellucid.sketches.lens.clouds import spark_sizes
from pellucid.sketches.lens.constellation import constellation
from pellucid.sketches.lens.room import Places, Room, Shape
from pellucid.sketches.lens.shots import Shot
from pellucid.sketches.lens.tableau import BODY, Of, Setting, Tableau, changed, table

_MOST_NAMED = 5
_MOST_LINKED = 500
_NEIGHBOURS = 3
_CELL = 0.13


def cluster_map(setting: Setting, shot: Shot) -> Tableau:
    family, stage = setting.cast.family(shot.family), setting.stage
    places, room = stage.fitted(family.clusters, 0.76, most_stretch=1.6), Room(stage)
    room.take([Shape(cell, 0.08) for cell in (np.unique(np.round(places / _CELL)) * _CELL).tolist()])
    figures, labels = changed(constellation(setting, shot).figures[shot.family], opacity=0, blur=0.02), []
    for rank in sorted(range(len(family.concepts)), key=lambda rank: -family.concepts[rank].leads)[:_MOST_NAMED]:
        concept, own = family.concepts[rank], places[family.dominant == rank]
        if concept.leads < max(1, 0.04 * len(family)):
            break
        detail = setting.words("led", count=setting.words.number(concept.leads), all=setting.words.number(len(family)))
        tag, near = setting.tag(concept, detail, 0.06, 0.55), complex(np.median(own.real), np.median(own.imag))
        for size in (0.3 + 0.75 * math.sqrt(concept.leads / len(family))) * 0.82 ** np.arange(6):
            offset = tag.below(BODY * size)
            nearby = room.grid[abs(room.grid - near) < 0.95]
            if (place := room.place([Shape(radius=BODY * size), tag.shape(offset)], near, nearby)) is not None:
                figures[[Of.X, Of.Y, Of.SIZE, Of.BLUR, Of.OPACITY], rank] = place.real, place.imag, size, 0, 0.85
                labels += tag.at(place + offset)
                break

    sparks = table(places, size=1.2 * spark_sizes(family), opacity=1, haze=1)
    web = _web(family, places, room, setting.theme)
    return Tableau({shot.family: figures}, {shot.family: sparks}, setting.words("map"), tuple(labels), (web,))


def _web(family: Family, places: Places, room: Room, theme: Theme) -> Strokes:
    """A line from each photo to those whose mixes are most like its own. Of very many photos, a sample."""
    mixes = family.importance[:_MOST_LINKED]
    squares = (mixes**2).sum(axis=1)
    distances = squares + squares[:, None] - 2 * mixes @ mixes.T
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argsort(axis=1)[:, :_NEIGHBOURS]
    pairs = np.unique(
        np.sort(np.stack(np.broadcast_arrays(np.arange(len(mixes))[:, None], nearest), -1)).reshape(-1, 2), axis=0
    )
    ends = places[pairs]
    clear = room.clearance(np.linspace(ends[:, 0], ends[:, 1], 8), words_only=True).min(axis=0) > 0
    opacity = (0.3 if theme.blend == "glow" else 0.6) * ease(abs(ends[:, 1] - ends[:, 0]), 1.0, 0.1) * clear
    colors = family.colors[family.dominant[pairs]]
    return Strokes(ends.real, ends.imag, width=0.0016, color=colors, opacity=opacity[:, None], blend=theme.blend)
