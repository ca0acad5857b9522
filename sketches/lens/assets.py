"""A study as the piece needs it: each class with its colours, pictures and bridges, made when first asked for.

A class is an `index` into the study's classes, a concept a `rank` within its class, and a photo a row of its arrays.
A concept leads in a photo if it adds most to that photo's logit.
"""

from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Floats, rgb
from pellucid.explainers.lens import Lens, LensClass, read_lens
from pellucid.explainers.study import Study
from pellucid.sketches.lens.colors import concept_colors, decoration_color
from pellucid.sketches.lens.params import Params
from pellucid.sketches.lens.pictures import ConceptImages
from pellucid.sketches.lens.style import STYLES

_LEAST_BRIDGING = 0.25
"""Of the first concept's share. Plain backgrounds, which count less, are alike in every class and say nothing."""


class ConceptAssets:
    """One concept, as the piece shows it."""

    def __init__(self, group: LensClass, rank: int, share: float, color: Floats, params: Params) -> None:
        found, theme = group.concepts[rank], params.colors
        self.key, self.aligned = found.key, found.aligned
        self.share = share
        """Of the class's score or of its evidence, rounded as it is shown."""
        self.photos_led = found.dominant
        self.text_color = theme.legible(color if found.coloured else theme.muted)
        self.decoration_color = decoration_color(found, color, STYLES[params.theme].colors)
        self.images = ConceptImages(group.study, found, rank, color, theme)


class Bridge(NamedTuple):
    """The ranks of the two concepts, one from each of two classes, that are most alike, and their cosine.

    Signed concepts may have a negative one, which counts as 0.
    """

    own: int
    theirs: int
    likeness: float


class ClassAssets:
    """One class, as the piece shows it. Its length counts photos."""

    def __init__(self, lens: Lens, index: int, params: Params) -> None:
        self._lens, self.index = lens, index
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
    def bridges(self) -> dict[int, Bridge]:
        """The bridge to each other class, by its index."""
        return {other.index: self._bridge(other) for other in self._lens.classes if other is not self.found}

    @property
    def variety(self) -> float:
        """The share of its photos that are not led by the commonest leader."""
        return float(1 - np.bincount(self.leaders).max() / len(self))

    @property
    def mixed_photo(self) -> int:
        """A photo with a good score, in which several concepts count."""
        return self._best_of(np.ones(len(self), bool), (1 - self.margins) * np.minimum(self.strengths + 0.1, 0.7))

    def typical_photo(self, rank: int) -> int:
        """Of the photos that a concept leads, the one to which it adds most."""
        return self._best_of(self.leaders == rank, self.found.importance[:, rank])

    def _best_of(self, allowed: NDArray[np.bool_], scores: Floats) -> int:
        """The allowed photo that scores best: a featured one if there is any, and if possible one that can be shown."""
        found = self.found
        featured = np.isin(np.arange(len(self)), found.featured)
        return int(np.lexsort((-scores, found.led_by_rest, ~featured, found.withdrawn, ~allowed))[0])

    def _bridge(self, other: LensClass) -> Bridge:
        cosines = self._lens.cosines(self.index, other.index)
        shares = ([concept.share for concept in group.concepts] for group in (self.found, other))
        own_minor, their_minor = (np.less(each, _LEAST_BRIDGING * max(each)) for each in shares)
        own, theirs = divmod(int((cosines - own_minor[:, None] - their_minor).argmax()), cosines.shape[1])
        return Bridge(own, theirs, max(float(cosines[own, theirs]), 0))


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

    def neighbour(self, index: int, step: int) -> int:
        """The class so many after this one, or before it, going round at the ends."""
        return (index + step) % len(self)


load_assets = lru_cache(maxsize=16)(Assets)
"""Layouts are cached by the identity of the assets, so performances that share them share their layouts too."""
