"""Preparing one performance: reading the study, choosing what to visit, and writing the script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pellucid.common.errors import UserError
from pellucid.engine import Floats, Points, chosen, deal, number_of
from pellucid.explainers.study import Study
from pellucid.sketches.lens.assets import Assets, ClassAssets, load_assets
from pellucid.sketches.lens.featured import FeaturedPhoto
from pellucid.sketches.lens.params import Params
from pellucid.sketches.lens.script import Script, Visit, write_script
from pellucid.sketches.photographs import travelling_photo
from pellucid.sketches.photographs.links import link_table


@dataclass(frozen=True, eq=False)
class Model:
    """One performance."""

    assets: Assets
    tour: Sequence[Visit]
    photos: Mapping[int, FeaturedPhoto]
    """By the index of their class."""
    dots: tuple[Points, Floats] | None
    """Those of the first photograph, which the dust becomes."""
    script: Script


def prepare(study: Study, params: Params, rng: np.random.Generator) -> Model:
    """A performance that opens as the parameters say. Otherwise every class comes once before any comes again."""
    assets = load_assets(study, params)
    tour, pool = list[Visit](), list(range(len(assets)))
    if params.class_ is not None or params.concept is not None:
        names = [group.name for group in assets.lens.classes]
        group = assets[chosen("class", params.class_ or "1", names, assets.keys)]
        tour = [_visit(group, rng) if params.concept is None else _visit_to(group, _rank_of(group, params.concept))]
        pool.remove(group.index)
    elif params.travelling and (found := assets.find(travelling_photo(rng))):
        tour = [Visit(found[0], int(assets[found[0]].leaders[found[1]]), found[1])]
        # The classes that never travel come second, so that all are soon seen.
        travelling = {each[0] for links in link_table().travelling if (each := assets.find(links[0]))}
        others = [index for index in pool if index not in travelling]
        pool = others if len(others) >= params.tour - 1 else [index for index in pool if index != found[0]]
    count = min(params.tour - len(tour), len(pool))
    for number in range(count):
        turn = number_of(rng) + number * (len(pool) // count)
        tour.append(_visit(assets[pool[deal(rng, len(pool), turn=turn)]], rng))
    return _model(assets, tour)


def start(model: Model) -> dict[str, Any]:
    """What `prepare` chose, as JSON for a recipe: classes and concepts by the study's keys, and photos by row."""
    assets = model.assets
    stops = [[assets.keys[index], assets[index].concepts[rank].key] for index, rank, _ in model.tour]
    return {"tour": stops, "photos": [visit.row for visit in model.tour]}


def restart(study: Study, params: Params, start: dict[str, Any]) -> Model:
    """The performance that makes the tour which a recipe holds."""
    assets, tour = load_assets(study, params), []
    try:
        rows = start.get("photos") or [None] * len(start["tour"])
        for (class_key, concept_key), row in zip(start["tour"], rows, strict=True):
            group = assets[assets.keys.index(class_key)]
            rank = [concept.key for concept in group.found.whole.concepts].index(concept_key)
            # A concept that has been hidden since gives way to the first, and a withdrawn photo to another.
            visit = _visit_to(group, group.found.shown.index(rank) if rank in group.found.shown else 0)
            tour.append(visit._replace(row=int(row)) if row in group.album.rows else visit)
        return _model(assets, tour)
    except (LookupError, TypeError, ValueError) as error:
        raise UserError("The recipe's classes and concepts are not this study's. Give another --seed.") from error


def _model(assets: Assets, tour: Sequence[Visit]) -> Model:
    photos = {
        index: FeaturedPhoto(assets[index], photo, row, rank)
        for index, rank, row in (tour if assets.params.layout == "auto" else ())
        if row is not None and (photo := assets[index].album.photograph(row))
    }
    for concept in (each for visit in tour[:2] for each in assets[visit.class_index].concepts):
        _ = concept.images.outline  # Measured now, so that no frame waits for it.
    first = photos.get(tour[0].class_index)
    return Model(assets, tour, photos, first.dots if first else None, write_script(assets, tour, photos))


def _rank_of(group: ClassAssets, wanted: str) -> int:
    concepts = group.found.concepts
    return chosen("concept", wanted, [each.name for each in concepts], [each.key for each in concepts])


def _visit(group: ClassAssets, rng: np.random.Generator) -> Visit:
    """One of the class's photographs by chance, with the concept that leads in it. Each such concept is as likely."""
    if not (rows := group.showpieces):
        odds = group.weights[:3] ** 2
        return Visit(group.index, int(rng.choice(len(odds), p=odds / odds.sum())), None)
    rank = int(rng.choice(np.unique(group.leaders[rows])))
    return Visit(group.index, rank, int(rng.choice([row for row in rows if group.leaders[row] == rank])))


def _visit_to(group: ClassAssets, rank: int) -> Visit:
    """A concept, with the photograph that has most of it."""
    values = group.found.values[:, rank]
    return Visit(
        group.index,
        rank,
        max(group.showpieces, key=lambda row: (group.leaders[row] == rank, values[row]), default=None),
    )
