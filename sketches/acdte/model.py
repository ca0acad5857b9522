"""Preparing one performance: reading the study, choosing the photos to follow, and writing the script."""

import colorsys
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from pellucid.common.errors import UserError
from pellucid.common.text import listed
from pellucid.engine import Floats, chosen, rgb, validated
from pellucid.explainers.acdte import Explanation, read_explanation
from pellucid.explainers.study import Study
from pellucid.sketches.acdte.params import Params
from pellucid.sketches.acdte.photo_tree import Indices, PhotoTree, VisitorThread
from pellucid.sketches.acdte.pictures import Pictures
from pellucid.sketches.acdte.script import Script, write_script
from pellucid.sketches.acdte.style import STYLES, ClassColors
from pellucid.sketches.shots import GOLDEN_TURN


@lru_cache(maxsize=4)
def _tree(study: Study) -> PhotoTree:
    """One for all parameters, so that a change of those keeps the tree's layout."""
    return PhotoTree(read_explanation(study))


class Assets:
    """What all performances of a piece share. Layouts are cached by its identity, so they are shared too."""

    def __init__(self, study: Study, params: Params) -> None:
        self.tree, self.params, self.style = _tree(study), params, STYLES[params.theme]
        explanation = self.tree.explanation
        self.colors = _class_colors(params, self.style.classes, len(explanation.classes))
        """Each class's colour, (classes, 3)."""
        self.text_colors: list[tuple[float, ...]] = [*map(tuple, params.colors.legible(self.colors).tolist())]
        """The nearest shades of those that are legible on the ground."""
        self.pictures = Pictures(explanation, params.colors, self.style.followed)

    def visitor_color(self, thread: VisitorThread) -> Floats:
        """The colour of the network's answer or, where that is not said, the theme's ink."""
        return rgb(self.params.colors.ink) if thread.answer is None else np.asarray(self.colors[thread.answer])


_assets = lru_cache(maxsize=4)(Assets)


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


def prepare(study: Study, params: Params, rng: np.random.Generator) -> Model:
    """A performance that follows the photo that the parameters name, or else the study's query, or a random one."""
    tree = _assets(study, params).tree
    explanation, allowed = tree.explanation, _allowed_photos(tree.explanation, params)
    if params.photo is not None:
        followed = int(allowed[_find_photo(explanation, params.photo, allowed)])
    elif params.class_ is None and explanation.query is not None:
        followed = explanation.query
    else:
        followed = tree.random_photo(allowed, rng)
    strays = np.flatnonzero(~explanation.agrees & (np.arange(len(tree)) != followed))
    stray = tree.random_photo(strays, rng) if len(strays) else None
    return restart(study, params, {"followed": followed, "stray": stray})


def start(model: Model) -> dict[str, Any]:
    """What `prepare` chose, as JSON for a recipe."""
    return model.start.model_dump()


def restart(study: Study, params: Params, start: dict[str, Any]) -> Model:
    """The performance that follows the photos which a recipe holds."""
    assets, photos = _assets(study, params), validated(FollowedPhotos, start, "recipe's number")
    tree = assets.tree
    if max(photos.followed, photos.stray or 0) >= len(tree):
        raise UserError(
            "The recipe follows a photo that this study does not have. Give the study that it was made from."
        )
    followed = tree.journey_with_counterfactual(photos.followed, _find_class(tree.explanation, params.toward))
    stray = None if photos.stray is None else tree.journey(photos.stray)
    return Model(assets, photos, write_script(tree, followed, stray, params.open, assets.style.timing))


def without_photo_name(study: Study, params: Params) -> Params:
    """The same parameters with `photo` as the number that picks the same photo, so that no file's name is passed on."""
    if params.photo is None:
        return params
    explanation = _assets(study, params).tree.explanation
    index = _find_photo(explanation, params.photo, _allowed_photos(explanation, params))
    return params.model_copy(update={"photo": index + 1})


def _class_colors(params: Params, style: ClassColors, count: int) -> Floats:
    """The user's palette, the house style's or the piece's, continued with hues of its own where it is too short."""
    default = rgb(style.palette.split())[sorted(style.most_distinct[:count])]
    palette = params.palette or params.colors.palette(style.palette.split())
    given = rgb(palette)[:count] if palette else default
    further = [
        colorsys.hsv_to_rgb((0.49 + index * GOLDEN_TURN) % 1, *style.further_tones[index % 2])
        for index in range(count - len(given))
    ]
    return np.vstack([given, *further])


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
