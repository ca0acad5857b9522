"""A study as the piece needs it: each class with its colours, pictures and photographs, made when first asked for.

A class is an `index` into the study's classes, a concept a `rank` within its class, and a photo a row of its arrays.
A concept leads in a photo if it adds most to that photo's logit.
"""

from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Floats, rgb
from pellucid.explainers.lens import Lens, LensClass, read_lens
from pellucid.explainers.lens.schema import array_name
from pellucid.explainers.study import Study
from pellucid.explainers.vision.schema import read_network_facts
from pellucid.sketches.lens.colors import concept_colors, decoration_color
from pellucid.sketches.lens.params import Params
from pellucid.sketches.lens.pictures import ConceptImages
from pellucid.sketches.lens.style import STYLES
from pellucid.sketches.photographs import Album, Link, album_of
from pellucid.sketches.photographs.links import link_table

LEADING_CONCEPTS = 3
"""So many of a class's first concepts have large pictures, and so many of a concept's aligned outputs are shown."""
_LEAST_DOUBTED = 0.07
"""The name of a concept is doubted only if it has this much of the first one's share."""
_MOST_SHOWPIECES = 12
_LEAST_WALL_SIZE = 0.8
"""As a share of the pixels across the class's largest picture."""


class ConceptAssets:
    """One concept, as the piece shows it."""

    def __init__(self, group: LensClass, rank: int, share: float, color: Floats, params: Params) -> None:
        found, theme = group.concepts[rank], params.colors
        self.key = found.key
        self.aligned = [output for output in found.aligned[:LEADING_CONCEPTS] if output.cosine > 0]
        """The network's outputs that it points toward, best first."""
        classes = read_network_facts(group.study).classes
        own = classes[group.index].outputs if group.index < len(classes) else ()
        self.own = [each.output in own or each.name.casefold() == group.name.casefold() for each in self.aligned]
        """For each of those, whether it stands for the concept's own class, as "tusker" does for "elephant"."""
        self.reminder = self.aligned[self.own.index(False)] if False in self.own else None
        """The first of those that is not its own class."""
        self.share = share
        """Of the class's score or of its evidence, rounded as it is shown."""
        self.photos_led = found.dominant
        self.text_color = theme.legible(color if found.coloured else theme.muted)
        self.decoration_color = decoration_color(found, color, STYLES[params.theme].colors)
        self.images = ConceptImages(group.study, found, rank, color, theme)


class ClassAssets:
    """One class, as the piece shows it. Its length counts photos."""

    def __init__(self, lens: Lens, index: int, params: Params) -> None:
        self.index = index
        self.found = found = lens.classes[index]
        self.key, self.leaders, self.shares = found.key, found.dominant, found.rounded_shares()
        style = STYLES[params.theme].colors
        colors = concept_colors(found.concepts, params.palette or params.colors.palette(style.palette.split()), style)
        self.concepts = [
            ConceptAssets(found, rank, share, colors[rank], params) for rank, share in enumerate(self.shares.concepts)
        ]
        self.photo_colors = np.where(found.led_by_rest[:, None], rgb(style.uncoloured), colors[self.leaders])
        """The colour of each photo's leading concept, (photos, 3). A hidden concept has none."""
        sizes = np.abs([concept.share for concept in found.concepts]) + 1e-9
        self.weights: Floats = sizes / sizes.max()
        """The size of each concept's share, with 1 for the largest."""
        self.strengths: Floats = found.logits.argsort().argsort() / max(len(self) - 1, 1)
        """Each photo's rank by its logit, from 0 to 1."""
        ranked = np.sort(np.pad(found.importance.clip(0), ((0, 0), (0, 1))))
        self.margins: Floats = (ranked[:, -1] - ranked[:, -2]) / (ranked.sum(axis=1) + 1e-9)
        """How far each photo's first concept is ahead of its second, from 0 to 1."""

    def __len__(self) -> int:
        return self.found.photos

    @cached_property
    def album(self) -> Album:
        """Its photographs, or their beads."""
        return album_of(self.found)

    @cached_property
    def named_rightly(self) -> NDArray[np.bool_]:
        """For each photo, whether the network's first answer is this class."""
        return self.found.study.checked_array(array_name(self.index, "right"), (len(self),), "b")

    @cached_property
    def showpieces(self) -> list[int]:
        """The photos that may introduce it: a curator's, or else rightly named ones that a shown concept leads."""
        rows = list(self.album.featured)
        if self.found.featured:
            return rows
        good = [row for row in rows if self.named_rightly[row] and self.is_led_by(row, int(self.leaders[row]))]
        # Their concept will fill the picture, so it should be one that was drawn large.
        sizes = np.array([each.portrait.size if each.portrait else 0 for each in self.found.concepts])
        good = [row for row in good if sizes[self.leaders[row]] >= _LEAST_WALL_SIZE * sizes.max()] or good
        return sorted(good or rows, key=lambda row: -self.strengths[row])[:_MOST_SHOWPIECES]

    def travels(self, photo: int) -> bool:
        """Whether a photo is one of those that go from piece to piece in an exhibition."""
        return any(self.album.row_of(link) == photo for links in link_table().travelling for link in links)

    def is_led_by(self, photo: int, rank: int) -> bool:
        """Whether this concept adds something to the photo's logit, and no other adds more, hidden or not."""
        found = self.found
        return bool(self.leaders[photo] == rank and found.importance[photo, rank] > 0 and not found.led_by_rest[photo])

    def doubted(self, seen: int) -> int:
        """The main concept whose name is most in doubt: that among whose aligned outputs its own class comes last.

        If there is a choice, it is not the one with the rank `seen`, which has just filled the picture.
        """

        def familiarity(rank: int) -> tuple[bool, bool, int]:
            own = self.concepts[rank].own
            place = own.index(True) if any(own) else LEADING_CONCEPTS
            return self.concepts[rank].reminder is None, rank == seen, -place

        main = np.flatnonzero(self.weights[:LEADING_CONCEPTS] >= _LEAST_DOUBTED).tolist()
        return int(min(main or [seen], key=familiarity))

    def typical_photo(self, rank: int) -> int:
        """Of the photos that a concept leads, the one to which it adds most."""
        found = self.found
        featured, pictured = (np.isin(np.arange(len(self)), rows) for rows in (found.featured, self.album.rows))
        # Before that, it should have a picture, and be one that a curator has featured.
        keys = -found.importance[:, rank], found.led_by_rest, ~featured, ~pictured, self.leaders != rank
        return int(np.lexsort(keys)[0])


class Assets:
    """What all performances of a piece share. Its length counts classes, and `assets[index]` is one of them."""

    def __init__(self, study: Study, params: Params) -> None:
        self.lens, self.params, self.style = read_lens(study), params, STYLES[params.theme]
        self.keys = [group.key for group in self.lens.classes]
        self._class = cache(lambda index: ClassAssets(self.lens, index, params))

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, index: int) -> ClassAssets:
        return self._class(index)

    def find(self, link: Link) -> tuple[int, int] | None:
        """The index of a published photo's class, and its row, if this study has it."""
        rows = ((index, self[index].album.row_of(link)) for index in range(len(self)))
        return next(((index, row) for index, row in rows if row is not None), None)

    def neighbour(self, index: int, step: int) -> int:
        """The class so many after this one, or before it, going round at the ends."""
        return (index + step) % len(self)


load_assets = lru_cache(maxsize=16)(Assets)
"""Layouts are cached by the identity of the assets, so performances that share them share their layouts too."""
