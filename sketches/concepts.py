"""A study's concepts as pictures that a sketch can draw."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from pellucid.engine import DARK, Picture, Theme, decode_picture
from pellucid.explainers.edits import read_edits
from pellucid.explainers.kinds import kind_named
from pellucid.explainers.portraits import read_portraits
from pellucid.explainers.study import Study
from pellucid.sketches.study_pictures import concept_picture


@dataclass(frozen=True, eq=False)
class ConceptPictures:
    """All that a study can show of one concept. Pictures are decoded only when they are drawn."""

    key: str
    """Give it to `frame.words.name` for the concept's name in the visitor's language."""
    picture: Picture | None
    """The network's own picture of it, fitted to the theme's ground. None if none was drawn."""
    color: str
    """That picture's typical colour, or else the theme's ink."""
    _study: Study
    _patch_files: Sequence[str]
    _photo_files: Sequence[str]

    @cached_property
    def patches(self) -> list[Picture]:
        """The parts of photos that show it best, best first. There are none in a study without photos."""
        return [_photo(self._study, file) for file in self._patch_files]

    @cached_property
    def photos(self) -> list[Picture]:
        """The whole photos in which it counts, best first. There are none in a study without photos."""
        return [_photo(self._study, file) for file in self._photo_files]


def concepts_of(study: Study, theme: Theme = DARK) -> list[ConceptPictures]:
    """A study's concepts in its own order, which for LENS is by class and then by share. Call this in `prepare`.

    Hidden concepts are left out.
    """
    find_photos = kind_named(study.kind).concept_photos
    photos = find_photos(study) if find_photos else {}
    hidden = read_edits(study).hidden

    return [
        ConceptPictures(
            key,
            concept_picture(study, one.picture, theme, key) if one.picture else None,
            one.colour or theme.ink,
            study,
            one.patches,
            photos.get(key, ()),
        )
        for key, one in read_portraits(study).items()
        if key not in hidden
    ]


def _photo(study: Study, file: str) -> Picture:
    width, height = Image.open(io.BytesIO(study.files[file])).size
    return Picture(lambda: decode_picture(study.files[file]), width / height, "the photos")
