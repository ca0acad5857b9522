"""Choosing phrases for a group of concepts, from the cosines between their embeddings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pellucid.explainers.naming.appearance import Appearance, blank_colour
from pellucid.explainers.naming.giveaways import stems
from pellucid.explainers.naming.topics import PHRASES, SETTINGS, SUBJECTS, TOPICS

Scores = NDArray[np.floating]

ALTERNATIVES_KEPT = 5
_CONTRAST = 0.6
"""How much of a phrase's mean cosine over the group is taken off. What fits every concept tells none apart."""
_SHARPNESS = 100
"""Turns cosines into logits. It is about SigLIP's own scale."""
_OFF_TOPIC_WEIGHT = 2
_ON_TOPIC = 0.25
"""A topic's phrases are offered freely where it is at least this likely."""
_BLANK_BONUS = 0.04
_SURFACES = frozenset(stems("fur feathers skin hide scales wood brass steel plastic petals leaves water grass sky"))
_SURFACE_BONUS = 0.008
"""A name for a surface is true of more of a concept's patches than a name for one part, so it wins a close call."""
_SETTING_PENALTY = 0.008
"""The model sees skies, snow and water in patches that have little in common, so a setting loses a close call."""
_SAME_NOUN = 0.006
"""What a phrase loses for each name in the group that has its noun, as "thin legs" beside "sturdy legs"."""


def topic_chances(cosines: Scores) -> Scores:
    """For each of `PHRASES`, how well it suits a class, from 0 to 1. The cosines are its photos' with `SUBJECTS`."""
    odds = np.exp(_SHARPNESS * (cosines - cosines.max()))
    by_subject = dict(zip(SUBJECTS, odds / odds.sum(), strict=True))
    chances = dict.fromkeys(PHRASES, 0.0)
    for topic in TOPICS:
        chance = sum(by_subject[subject] for subject in topic.subjects) if topic.subjects else 1.0
        for phrase in topic.phrases:
            chances[phrase] = max(chances[phrase], chance)
    return np.array(list(chances.values()))


def blank_bonus(appearances: Sequence[Appearance], phrases: Sequence[str]) -> Scores:
    """What to add to each phrase's cosine. In patches that are all but blank, the model sees clouds and night skies."""
    colour = blank_colour(appearances)
    return np.array([_BLANK_BONUS * (phrase == f"a plain {colour} ground") for phrase in phrases])


def phrase_scores(cosines: Scores, chances: Scores) -> Scores:
    """Concepts x phrases, from their cosines and from `topic_chances` for each concept's classes."""
    contrast = _CONTRAST * (1 - 1 / len(cosines))
    off_topic = _OFF_TOPIC_WEIGHT * np.log(np.clip(chances / _ON_TOPIC, 1e-6, 1)) / _SHARPNESS
    scores: Scores = cosines - contrast * cosines.mean(axis=0) + off_topic
    return scores


def choose(scores: Scores, phrases: Sequence[str]) -> list[list[str]]:
    """For each row of scores (concepts x phrases), its name and then its alternatives. No two get the same name.

    The surest pair is settled first. If the phrases run out, the remaining concepts get an empty list.
    """
    nouns = np.array([" ".join(stems(phrase)[-1:]) for phrase in phrases])
    scores = scores + _SURFACE_BONUS * np.array([noun in _SURFACES for noun in nouns])
    scores = scores - _SETTING_PENALTY * np.isin(phrases, SETTINGS.phrases)
    left, chosen = scores.astype(np.float64), {}
    for _ in range(min(scores.shape)):
        row, column = np.unravel_index(left.argmax(), left.shape)
        chosen[int(row)] = int(column)
        left[:, nouns == nouns[column]] -= _SAME_NOUN
        left[row], left[:, column] = -np.inf, -np.inf
    ranked: list[list[str]] = [[] for _ in scores]
    for concept, first in chosen.items():
        others = [other for other in np.argsort(-scores[concept], kind="stable").tolist() if other != first]
        ranked[concept] = [phrases[index] for index in (first, *others[:ALTERNATIVES_KEPT])]
    return ranked
