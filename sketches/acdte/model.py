"""Preparing one performance: reading the study, choosing the photos to follow, and writing the script."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from pellucid.common.errors import UserError
from pellucid.common.text import listed
from pellucid.engine import chosen, validated
from pellucid.explainers.acdte import Explanation
from pellucid.explainers.study import Study
from pellucid.sketches.acdte import photo_choice
from pellucid.sketches.acdte.assets import Assets, assets_of
from pellucid.sketches.acdte.params import Params
from pellucid.sketches.acdte.photo_tree import Indices, Journey
from pellucid.sketches.acdte.pictures import OpeningPictures
from pellucid.sketches.acdte.script import Script, Subjects, write_script


class FollowedPhotos(BaseModel, frozen=True):
    """The indices of the photos that one performance follows. The fields' names are keys in recipes."""

    followed: NonNegativeInt
    stray: NonNegativeInt | None
    """A photo on which the tree and the network disagree, if the study has one."""


@dataclass(frozen=True, eq=False)
class Model:
    """One performance."""

    assets: Assets
    start: FollowedPhotos
    script: Script
    followed: Journey
    opening: OpeningPictures | None
    """The followed photo's, if it can be shown."""
    gallery: tuple[int, ...]
    """The strays that are shown at the end."""
    to_guess: tuple[int, ...]
    """The photos that visitors are offered to guess, in order."""

    def openness(self, playhead: float) -> float:
        """How far the parameter `open` has the tree's levels apart, from 0 to 1."""
        return (self.assets.params.open or 0.0) * self.script.grown(playhead)


def prepare(study: Study, params: Params, rng: np.random.Generator) -> Model:
    """A performance that follows the photo that the parameters name, or the study's query, or one that is dealt."""
    assets = assets_of(study, params)
    explanation, allowed = assets.tree.explanation, _allowed_photos(assets.tree.explanation, params)
    if params.photo is not None:
        followed = int(allowed[_find_photo(explanation, params.photo, allowed)])
    elif params.class_ is None and explanation.query is not None:
        followed = explanation.query
    else:
        followed = photo_choice.first_photo(assets, allowed, rng)
    return restart(study, params, {"followed": followed, "stray": photo_choice.dealt_stray(assets, followed, rng)})


def start(model: Model) -> dict[str, Any]:
    """What `prepare` chose, as JSON for a recipe."""
    return model.start.model_dump()


def restart(study: Study, params: Params, start: dict[str, Any]) -> Model:
    """The performance that follows the photos which a recipe holds."""
    assets, photos = assets_of(study, params), validated(FollowedPhotos, start, "recipe's number")
    tree = assets.tree
    if max(photos.followed, photos.stray or 0) >= len(tree):
        raise UserError(
            "The recipe follows a photo that this study does not have. Give the study that it was made from."
        )
    explanation, toward = tree.explanation, _find_class(tree.explanation, params.toward)
    to_guess = photo_choice.photos_to_guess(assets, photos.followed, photos.stray)
    other = next(iter(to_guess), None) if photos.stray is None else photos.stray
    is_chosen = params.photo is not None or photos.followed == explanation.query
    # The first photo's counterfactual is told only on request, or for want of a stray. A stray's shows where it strays.
    followed, second = tree.journey(photos.followed), None if other is None else tree.journey(other)
    if photos.stray is None or toward is not None or is_chosen:
        followed = tree.journey_with_counterfactual(photos.followed, toward)
    if photos.stray is not None:
        second = tree.journey_with_counterfactual(photos.stray, int(explanation.answers[photos.stray]))
    opening = assets.pictures.opening(followed.photo, followed.rule, assets.style.opening.spark_count)
    subjects = Subjects(
        followed,
        has_picture=opening is not None,
        tears=bool(opening and opening.patches),
        writes_rule=is_chosen,
        second=second,
        choices=photo_choice.choices_for(assets, other) if other is not None and assets.pictures.has(other) else (),
        gallery=photo_choice.gallery(assets, photos.stray),
    )
    script = write_script(tree, subjects, assets.style.timing)
    return Model(assets, photos, script, followed, opening, subjects.gallery, to_guess)


def without_photo_name(study: Study, params: Params) -> Params:
    """The same parameters with `photo` as the number that picks the same photo, so that no file's name is passed on."""
    if params.photo is None:
        return params
    explanation = assets_of(study, params).tree.explanation
    index = _find_photo(explanation, params.photo, _allowed_photos(explanation, params))
    return params.model_copy(update={"photo": index + 1})


def _allowed_photos(explanation: Explanation, params: Params) -> Indices:
    """The photos that the parameter `class` allows."""
    wanted = _find_class(explanation, params.class_)
    photos = np.arange(len(explanation.answers)) if wanted is None else np.flatnonzero(explanation.answers == wanted)
    if not len(photos):
        raise UserError(f"The network gives none of the study's photos the class '{params.class_}'. Choose another.")
    return photos


def _find_photo(explanation: Explanation, given: str | int, photos: Indices) -> int:
    """The index into `photos` of the one with this file's name, label or number."""
    labels = [explanation.photo_labels[photo] for photo in photos]
    matches = np.flatnonzero(np.isin(photos, explanation.rows_named(str(given)))).tolist()
    if len(matches) > 1:
        raise UserError(
            f"Several photos are called '{given}': {listed((labels[index] for index in matches), 5)}. "
            "Give one of those labels, or the path from the class's folder on."
        )
    names = [explanation.facts.photo_names[photo] for photo in photos] if explanation.facts.photo_names else labels
    return matches[0] if matches else chosen("photo", given, names, labels)


def _find_class(explanation: Explanation, given: str | int | None) -> int | None:
    return None if given is None else chosen("class", given, explanation.classes)
