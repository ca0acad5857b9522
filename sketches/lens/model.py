"""Preparing one performance: reading the study, choosing the classes and concepts to visit, and writing the script."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pellucid.common.errors import UserError
from pellucid.engine import chosen
from pellucid.explainers.study import Study
from pellucid.sketches.lens.assets import Assets, load_assets
from pellucid.sketches.lens.params import Params
from pellucid.sketches.lens.script import Script, Tour, write_script

_LEADING_CONCEPTS = 3
"""A performance enters one of so many concepts of a class, unless the user chooses."""


@dataclass(frozen=True, eq=False)
class Model:
    """One performance."""

    assets: Assets
    tour: Tour
    script: Script


def prepare(study: Study, params: Params, rng: np.random.Generator) -> Model:
    """A performance that begins with the class that the parameters name, or a random one, and follows the bridges."""
    assets = load_assets(study, params)
    if params.class_ is not None:
        classes = [chosen("class", params.class_, [group.name for group in assets.lens.classes], assets.keys)]
    else:  # Of two by chance, the one with the clearer lead opens.
        drawn = [0] if params.concept is not None else rng.integers(len(assets), size=2).tolist()
        classes = [min(drawn, key=lambda index: assets[index].weights.sum())]
    while len(classes) < min(params.tour, len(assets)):
        bridges = assets[classes[-1]].bridges
        classes.append(max((to for to in bridges if to not in classes), key=lambda to: bridges[to].likeness))

    odds = (assets[index].weights[:_LEADING_CONCEPTS] ** 2 for index in classes)
    ranks = [int(rng.choice(len(each), p=each / each.sum())) for each in odds]
    if params.concept is not None:
        concepts = assets.lens.classes[classes[0]].concepts
        ranks[0] = chosen("concept", params.concept, [each.name for each in concepts], [each.key for each in concepts])
    # A map in one colour says little, so of each two classes the more varied shows its map.
    pairs = (classes[first : first + 2] for first in range(0, len(classes), 2))
    mapped = [max(pair, key=lambda index: assets[index].variety) for pair in pairs]
    tour = Tour(list(zip(classes, ranks, strict=True)), mapped)
    return Model(assets, tour, write_script(assets, tour))


def start(model: Model) -> dict[str, Any]:
    """What `prepare` chose, by the study's keys, as JSON for a recipe."""
    assets = model.assets
    stops = [[assets.keys[index], assets[index].concepts[rank].key] for index, rank in model.tour.stops]
    return {"tour": stops, "mapped": [assets.keys[index] for index in model.tour.mapped]}


def restart(study: Study, params: Params, start: dict[str, Any]) -> Model:
    """The performance that makes the tour which a recipe holds."""
    assets, stops = load_assets(study, params), []
    try:
        for class_key, concept_key in start["tour"]:
            group = assets[assets.keys.index(class_key)]
            rank = [concept.key for concept in group.found.whole.concepts].index(concept_key)
            # A concept that has been hidden since gives way to the first.
            stops.append((group.index, group.found.shown.index(rank) if rank in group.found.shown else 0))
        tour = Tour(stops, [assets.keys.index(key) for key in start["mapped"]])
        return Model(assets, tour, write_script(assets, tour))
    except (LookupError, TypeError, ValueError) as error:
        raise UserError("The recipe's classes and concepts are not this study's. Give another --seed.") from error
