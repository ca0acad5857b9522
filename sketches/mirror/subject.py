"""A stored reading as the piece shows it: its beads, a sample of each stage, and perhaps its photograph."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from pellucid.engine import Floats, ease
from pellucid.explainers.mirror import MirrorFindings, StoredReading
from pellucid.sketches.mirror.cells import LAST_STAGE, Cells, cells_of, dots_of, grid_places, values_at
from pellucid.sketches.photographs import Cutting, Photograph

CLOSE_STAGE = 2
"""The stage of parts, which is shown close up."""
_PHOTO_PIXELS, _COLOUR_PIXELS = 1400, 240


@dataclass(frozen=True, eq=False)
class Photo:
    """A real photograph, ready to draw."""

    whole: Cutting
    backdrop: Cutting
    dots: Cells


@dataclass(frozen=True, eq=False)
class Subject:
    """One stored reading."""

    stored: StoredReading
    cells: tuple[Cells, ...]
    """Each stage's beads."""
    samples: tuple[int | None, ...]
    """For each stage, the concept that it finds most of where the answer comes from, or None if it finds none."""
    detail: complex
    """The place, as u + iv, round which the strongest parts lie. The close-up goes there."""
    photo: Photo | None

    @property
    def answer(self) -> str | None:
        """What may be said of the whole photograph."""
        return self.stored.reading.answer.name if self.stored.reading.answer else None


def subject_of(found: MirrorFindings, index: int, photograph: Photograph | None = None) -> Subject:
    """The stored reading of this index. A real `photograph` of it gives the beads its colours, as a camera does."""
    stored, photo, pixels = found.stored[index], None, None
    if photograph and photograph.real:
        pixels = np.ascontiguousarray(photograph.cut(pixels=_COLOUR_PIXELS).picture.load()[..., :3])
        photo = Photo(photograph.cut(pixels=_PHOTO_PIXELS), photograph.backdrop(), dots_of(pixels))
    votes = _votes(stored)
    cells = cells_of(found, stored.reading, pixels, votes)
    weights = [_weights(found, beads, stage, votes) for stage, beads in enumerate(cells)]
    totals = (np.bincount(beads.concepts, own, 1) for beads, own in zip(cells, weights, strict=True))
    samples = tuple(int(total.argmax()) if total.any() else None for total in totals)
    detail = weights[CLOSE_STAGE] @ cells[CLOSE_STAGE].places / max(weights[CLOSE_STAGE].sum(), 1e-12)
    return Subject(stored, cells, samples, complex(detail), photo)


def _votes(stored: StoredReading) -> Floats:
    """For each cell of the last stage, from 0 to 1, how much it adds to the network's first choice."""
    rows, columns = stored.stages[-1].concepts.shape
    own = Image.fromarray(np.ascontiguousarray(stored.votes.cells[..., 0], np.float32))
    votes = np.asarray(own.resize((columns, rows), Image.Resampling.BILINEAR), float)
    return ease(votes / votes.max(), 0.2, 0.75) if votes.max() > 0 else np.ones_like(votes)


def _weights(found: MirrorFindings, cells: Cells, stage: int, votes: Floats) -> Floats:
    """How much each bead counts: by its size and the vote of its place, and in the first stage if it is an edge."""
    voted = 1 if stage == LAST_STAGE else values_at(votes, cells.places) ** 2
    return np.asarray(cells.radii**4 * voted * (_slopes(found)[cells.concepts] ** 3 if stage == 0 else 1))


@lru_cache(maxsize=4)
def _slopes(found: MirrorFindings) -> Floats:
    """For each concept of the first stage, how steeply its picture goes from dark to light."""
    greys = found.stages[0].pictures.mean(axis=-1)
    places = grid_places(*greys.shape[1:])
    return np.asarray(abs(greys.reshape(len(greys), -1) @ (places * (abs(places) < 0.7))) / len(places) + 0.01)
