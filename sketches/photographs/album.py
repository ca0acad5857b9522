"""The photographs of one LENS class, or of one ACDTE study, by row."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from pellucid.explainers.acdte import Explanation
from pellucid.explainers.lens import LensClass
from pellucid.explainers.portraits import open_picture
from pellucid.explainers.study import Study
from pellucid.sketches.photographs.beadwork import Beadwork
from pellucid.sketches.photographs.data_sets import DATA_SETS
from pellucid.sketches.photographs.enlarging import Print
from pellucid.sketches.photographs.installed import installed_among, photographer_of, read_credits, read_installed
from pellucid.sketches.photographs.links import Link, link_table
from pellucid.sketches.photographs.photograph import Photograph

_MASK_SIDE = 448


@dataclass(frozen=True, eq=False)
class Album:
    """Which rows have a picture, and those pictures. A withdrawn photo has none."""

    group: LensClass | Explanation
    links: dict[int, Link]
    """For each row that is a published photo and is not withdrawn. Empty if the study holds its own photos."""
    real_rows: frozenset[int]
    """Those whose photograph is held or installed."""

    @cached_property
    def rows(self) -> tuple[int, ...]:
        """Every row that has a picture, as a photograph or as beads."""
        return tuple(sorted(self.real_rows | self._lasting))

    @cached_property
    def featured(self) -> tuple[int, ...]:
        """The rows to show large, best first: a curator's, or else those that were chosen for the shipped studies.

        Each has a picture. Only a curator's choice may depend on which photographs are installed.
        """
        rows = {link: row for row, link in self.links.items()}
        shipped = [rows[link] for link in link_table().featured if link in rows] if rows else []
        return tuple([row for row in self.group.featured if row in self.rows] or shipped or sorted(self._lasting))

    @property
    def real(self) -> bool:
        """Whether it has pictures, and all are real photographs."""
        return len(self.real_rows) == len(self.rows) > 0

    def row_of(self, link: Link) -> int | None:
        """The row of a published photo, if it is one of these."""
        return next((row for row, own in self.links.items() if own == link), None)

    def photograph(self, row: int) -> Photograph | None:
        """A row's photograph, or else its beads, or else None, as when its installed file is damaged. It decodes."""
        if row not in self.rows:
            return None
        if link := self.links.get(row):
            photo = photograph_of(link, self.group.study)
        else:
            image = open_picture(self.group.study, self.group.photo_keys[row]).convert("RGB")
            photo = Photograph(Print(image), image.width / image.height, real=True)
        caption = self.group.caption(row)
        return photo and replace(photo, caption=caption, credit=(caption and caption.photographer) or photo.credit)

    def segment(self, row: int, concept: int) -> NDArray[np.bool_] | None:
        """For ACDTE, a mask over the centre square, of the segment that has most of a concept. None if not known."""
        if not isinstance(self.group, Explanation):
            return None
        if row not in self.links:
            return self.group.segment(row, concept)
        inside = link_table().segment_map(row) == int(self.group.winners[row, concept]) + 1
        enlarged = Image.fromarray(inside).convert("L").resize((_MASK_SIDE, _MASK_SIDE), Image.Resampling.BILINEAR)
        return np.asarray(enlarged.filter(ImageFilter.GaussianBlur(0.6 * _MASK_SIDE / len(inside)))) > 127

    @cached_property
    def _lasting(self) -> frozenset[int]:
        """The rows that have a picture on any computer."""
        beaded = frozenset(row for row, link in self.links.items() if link_table().beads(link) is not None)
        return beaded if self.links else self.real_rows


def album_of(group: LensClass | Explanation) -> Album:
    """The photographs of a LENS class or an ACDTE study. Nothing is decoded yet."""
    if held := frozenset(row for row, key in enumerate(group.photo_keys) if key in group.study.files):
        return Album(group, {}, held)
    links = {row: link for row, link in enumerate(link_table().of_rows(group)) if not group.withdrawn[row]}
    installed = set(installed_among(links.values()) if group.study.shows_linked_photos else ())
    return Album(group, links, frozenset(row for row, link in links.items() if link in installed))


def photograph_of(link: Link, study: Study | None = None) -> Photograph | None:
    """A published photo if it is installed and sound, or else its beads if it has any. Give the study that shows it."""
    credit = photographer_of(link, read_credits()) or DATA_SETS[link.data_set].title
    if (study is None or study.shows_linked_photos) and (image := read_installed(link)):
        return Photograph(Print(image), link.aspect, real=True, credit=credit)
    beads = link_table().beads(link)
    return None if beads is None else Photograph(Beadwork(beads), link.aspect, real=False, credit=credit)
