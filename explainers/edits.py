"""What a curator has decided about a study, as `facts["edits"]`. The package `editing` makes these decisions.

A concept is its key in `Study.names`. A photo is the name that its thumbnail has, or would have, in `Study.files`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from pellucid.explainers.portraits import Portrait
from pellucid.explainers.study import Study, damage_in

EDITS = "edits"
"""The entry in `Study.facts`. A study that nobody has edited has none."""
LONGEST_CAPTION = 300
"""In characters, for each of a caption's parts."""
_Part = Annotated[str, Field(max_length=LONGEST_CAPTION)]


class Caption(BaseModel, frozen=True):
    """What is shown with a photo. Any part may be empty."""

    title: _Part = ""
    accession: _Part = ""
    """The object's number in its collection. It is text, since 1999.10 is not 1999.1."""
    photographer: _Part = ""

    @property
    def heading(self) -> str:
        """The title and the accession number, as a museum's label has them."""
        return ", ".join(filter(None, (self.title, self.accession)))


class Edits(BaseModel, frozen=True):
    """The content of `study.facts["edits"]`."""

    hidden: tuple[str, ...] = ()
    """The concepts that visitors do not see."""
    variants: dict[str, tuple[Portrait, ...]] = {}
    """For a concept, the pictures to choose among. Only their pictures and snapshots count, not their patches."""
    featured: tuple[str, ...] = ()
    """The photos that pieces prefer."""
    captions: dict[str, Caption] = {}
    withdrawn: tuple[str, ...] = ()
    """The photos of this fit whose pixels, names and captions have been removed."""
    withdrawn_fingerprints: tuple[Annotated[str, Field(pattern="^[0-9a-f]{64}$")], ...] = ()
    """Of every photo that was withdrawn from this study or an earlier one, so that a refit cannot bring it back."""

    def featured_rows(self, photos: Sequence[str]) -> tuple[int, ...]:
        """The indices of the featured ones among these photos, in the order in which they were chosen."""
        rows = {photo: row for row, photo in enumerate(photos)}
        return tuple(rows[photo] for photo in self.featured if photo in rows)

    def withdrawn_among(self, photos: Sequence[str]) -> NDArray[np.bool_]:
        """For each of these photos, whether it was withdrawn."""
        withdrawn = set(self.withdrawn)
        return np.array([photo in withdrawn for photo in photos], bool)

    def photos_as_json(self, photos: Sequence[str], name_of: Callable[[int], str]) -> dict[str, Any]:
        """What `inspect --json` says of the edits to these photos. `name_of` takes an index into them."""
        captioned = ((row, self.captions[photo]) for row, photo in enumerate(photos) if photo in self.captions)
        return {
            "featured": [name_of(row) for row in self.featured_rows(photos)],
            "withdrawn": [name_of(row) for row in np.flatnonzero(self.withdrawn_among(photos)).tolist()],
            "captions": [{"photo": name_of(row), **caption.model_dump()} for row, caption in captioned],
        }


class EditedPhotos(ABC):
    """The photos of a study or of one class, by row, with what a curator has decided about them."""

    edits: Edits

    @cached_property
    @abstractmethod
    def photo_keys(self) -> list[str]:
        """What `Edits` calls each photo."""

    @cached_property
    def withdrawn(self) -> NDArray[np.bool_]:
        """For each photo, whether it was withdrawn. Its numbers still count, but it has no thumbnail."""
        return self.edits.withdrawn_among(self.photo_keys)

    @cached_property
    def featured(self) -> tuple[int, ...]:
        """The rows of the photos that a curator wants to be shown."""
        return self.edits.featured_rows(self.photo_keys)

    def caption(self, row: int) -> Caption | None:
        """What to show with the photo, if anything."""
        return self.edits.captions.get(self.photo_keys[row])


def read_edits(study: Study) -> Edits:
    """The study's edits, checked."""
    with damage_in("its edits"):
        return Edits.model_validate(study.facts.get(EDITS, {}))


def with_edits(study: Study, **changes: Any) -> Study:
    """A copy in which these fields of `Edits` have new values."""
    stored = read_edits(study).model_copy(update=changes).model_dump(mode="json", exclude_defaults=True)
    others = {name: fact for name, fact in study.facts.items() if name != EDITS}
    return replace(study, facts={**others, EDITS: stored} if stored else others)
