"""Giving a study's concepts names from their patches."""

import os
from collections.abc import Callable, Iterator, Sequence

from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.naming.appearance import APPEARANCE, describe
from pellucid.explainers.naming.choosing import Scores, choose
from pellucid.explainers.naming.giveaways import giveaway_test
from pellucid.explainers.naming.model import DEFAULT_MODEL, ImageTextModel, ModelUnavailable, find_model
from pellucid.explainers.naming.scoring import ConceptPatches, Group, Scorer
from pellucid.explainers.naming.suggestions import SUGGESTED, first_free, with_alternatives, with_automatic_names
from pellucid.explainers.naming.topics import PHRASES
from pellucid.explainers.study import Name, Study
from pellucid.explainers.vision.context import PhotoContext

__all__ = ["ConceptPatches", "with_suggested_names"]

_REPLACED_SOURCES = ("numbered", APPEARANCE)


def with_suggested_names(
    study: Study, groups: Sequence[Group], context: PhotoContext, progress: Progress = SILENT
) -> Study:
    """A copy in which concepts that have only a number or a colour for a name get a phrase, and alternatives to it.

    Where the model cannot be had, a note says so, and the names tell colour and texture.
    """
    model = context.options.naming_model or os.environ.get("PELLUCID_NAMING_MODEL") or DEFAULT_MODEL
    unnamed = [[one for one in group if _needs_name(study, one)] for group in groups]
    if model.casefold() == "none" or not any(unnamed):
        return study
    phrases = tuple(dict.fromkeys(context.options.phrases)) or PHRASES
    names, alternatives = {}, {}
    for group, scores in zip(groups, _scores(model, unnamed, phrases, context, progress), strict=True):
        for key, name, texts in _group_names(study, group, scores, phrases, context):
            names[key], alternatives[key] = name, texts
    return with_alternatives(with_automatic_names(study, names), alternatives) if names else study


def _scores(
    model: str, groups: Sequence[Group], phrases: Sequence[str], context: PhotoContext, progress: Progress
) -> Sequence[Scores | None]:
    """For each group, concepts x phrases, or None if the model of this name cannot be had."""
    try:
        loaded = ImageTextModel(find_model(model, progress), context.network.device)
        return Scorer(loaded, context, progress).scores(groups, phrases)
    except ModelUnavailable as error:
        progress.note(
            f"Concepts are named by colour and texture alone, without the naming model {model}: {error}. "
            "For better names, run this again online, or give a copy of the model with --naming-model FOLDER."
        )
        return [None] * len(groups)


def _group_names(
    study: Study, group: Group, scores: Scores | None, phrases: Sequence[str], context: PhotoContext
) -> Iterator[tuple[str, Name, list[str]]]:
    """The key, new name and best texts of each concept that gets one. `scores` has a row for each that needs one.

    A concept for which no phrase is left is named by its appearance.
    """
    unnamed = [one for one in group if _needs_name(study, one)]
    taken = {study.names[one.key].text for one in group if not _needs_name(study, one)}
    gives_away = _giveaway_test(context, unnamed)
    ranked: list[list[str]] = [[] for _ in unnamed]
    if scores is not None and unnamed:
        free = [column for column, phrase in enumerate(phrases) if phrase not in taken and not gives_away(phrase)]
        ranked = choose(scores[:, free], [phrases[column] for column in free])
    taken |= {texts[0] for texts in ranked if texts}
    for concept, texts in zip(unnamed, ranked, strict=True):
        if texts:
            yield concept.key, Name(text=texts[0], source=SUGGESTED), texts
        elif study.names[concept.key].source != APPEARANCE and (
            texts := [text for text in describe(concept.appearances(context.network.size)) if not gives_away(text)]
        ):
            taken.add(text := first_free(texts, taken))
            yield concept.key, Name(text=text, source=APPEARANCE), texts


def _needs_name(study: Study, concept: ConceptPatches) -> bool:
    return study.names[concept.key].source in _REPLACED_SOURCES and len(concept.patches) > 0


def _giveaway_test(context: PhotoContext, group: Group) -> Callable[[str], bool]:
    """A class goes by its folder's name, and by those of the network's outputs that stand for it."""
    own = [context.classes[label] for label in {label for concept in group for label in concept.classes}]
    outputs = [context.network.output_names[output] for each in own for output in each.outputs]
    return giveaway_test([*(each.name for each in own), *outputs], [each.name for each in context.classes])
