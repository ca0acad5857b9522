"""How well each phrase fits each concept's patches, by the image-text model. Every embedding is cached."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from pellucid.common.progress import Progress
from pellucid.explainers.naming.appearance import Appearance, appearance_measurer
from pellucid.explainers.naming.choosing import Scores, blank_bonus, phrase_scores, topic_chances
from pellucid.explainers.naming.model import PICTURES_AT_ONCE, Embeddings, ImageTextModel
from pellucid.explainers.naming.table import CLOSE_UP, PHOTO, text_embeddings, usual_patches
from pellucid.explainers.naming.topics import SUBJECTS
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.photos.photo import shuffled
from pellucid.explainers.vision.running.cache import digest

_PASSES = 2
"""For each concept, of `PICTURES_AT_ONCE` patches each. With one, a single odd patch often decides the name."""
_USUAL_WEIGHT = 0.6
"""How much of `usual_patches` is taken off a concept's embedding."""


@dataclass(frozen=True)
class ConceptPatches:
    """What one concept is named from."""

    key: str
    """Its key in `Study.names`."""
    patches: Sequence[Pixels]
    """Cuttings from the photos, best first: RGB, or RGBA where alpha marks a segment within its surroundings."""
    classes: Sequence[int]
    """The indices of the classes that the patches come from."""

    def appearances(self, photo_side: int) -> list[Appearance]:
        """Each patch's colour and texture. `photo_side` is that of the photos that they were cut from, in pixels."""
        return [
            appearance_measurer(patch[..., :3], photo_side)(np.asarray((patch[..., 3:] > 0).all(axis=2)))
            for patch in self.patches
        ]


Group = Sequence[ConceptPatches]
"""Concepts that visitors see together, and whose names must differ."""


@dataclass(frozen=True)
class Scorer:
    """Scores phrases for the concepts of the photos in `context`."""

    model: ImageTextModel
    context: PhotoContext
    progress: Progress

    def scores(self, groups: Sequence[Group], phrases: Sequence[str]) -> list[Scores]:
        """For each group, concepts x phrases. The phrases are the user's own, or else the general list."""
        texts = self._texts([CLOSE_UP.format(phrase) for phrase in phrases])
        chances_for = cache(self._topic_chances)
        usual = _USUAL_WEIGHT * usual_patches(self.model)
        scores, done = [], 0
        for group in groups:
            cosines, chances = np.zeros((2, len(group), len(phrases)))
            for row, concept in enumerate(group):
                cosines[row] = texts @ (self._patches(concept) - usual)
                cosines[row] += blank_bonus(concept.appearances(self.context.network.size), phrases)
                chances[row] = np.mean([chances_for(label) for label in concept.classes], axis=0)
                self.progress.update("Naming concepts", done := done + 1, sum(map(len, groups)))
            scores.append(phrase_scores(cosines, chances) if group else cosines)
        return scores

    def _topic_chances(self, label: int) -> Scores:
        if self.context.options.phrases:  # A user's own list is all on topic.
            return np.ones(1)
        photos = shuffled(self.context.of_class(label), self.context.options.seed)[:PICTURES_AT_ONCE]
        seen = self._pictures([self.context.pixels(photo) for photo in photos])
        return topic_chances(self._texts([PHOTO.format(subject) for subject in SUBJECTS]) @ seen)

    def _patches(self, concept: ConceptPatches) -> Scores:
        """The mean embedding of the concept's best patches."""
        best = [patch[..., :3] for patch in concept.patches[: _PASSES * PICTURES_AT_ONCE]]
        sets = [best[start : start + PICTURES_AT_ONCE] for start in range(0, len(best), PICTURES_AT_ONCE)]
        return np.asarray(np.average([*map(self._pictures, sets)], axis=0, weights=[*map(len, sets)]))

    def _pictures(self, pictures: Sequence[Pixels]) -> Scores:
        key = digest("picture embedding", self.model.fingerprint, *pictures)
        return self.context.cache.arrays(key, lambda: {"row": self.model.embed_pictures(pictures)})["row"]

    def _texts(self, texts: Sequence[str]) -> Embeddings:
        return text_embeddings(self.model, texts, self.context.cache, self.progress)
