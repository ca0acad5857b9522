"""What one performance is made from."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt

from pellucid.common.errors import UserError
from pellucid.engine import Atlas, Pixels, validated
from pellucid.explainers.mirror import MirrorFindings, StoredReading
from pellucid.explainers.study import Study
from pellucid.sketches.mirror.cells import Cells, cells_of
from pellucid.sketches.mirror.params import Params
from pellucid.sketches.mirror.script import READINGS, Script, stored_script
from pellucid.sketches.mirror.style import BEADS


@dataclass(frozen=True, eq=False)
class Assets:
    """What all performances of one study share."""

    atlases: tuple[Atlas, ...]
    """Each stage's concepts."""
    stored: tuple[StoredReading, ...]
    cells: tuple[tuple[Cells, ...], ...]
    """For each stored reading, each stage's beads."""
    answer_keys: dict[str, str]
    """The key under which each answer is translated, by the study's own word for it."""


@dataclass(frozen=True, eq=False)
class Model:
    """A performance."""

    params: Params
    assets: Assets
    readings: tuple[int, ...]
    """The indices of the stored readings that it shows."""
    script: Script


class _Start(BaseModel, extra="forbid"):
    readings: list[NonNegativeInt] = Field(min_length=READINGS, max_length=READINGS)


def prepare(study: Study, params: Params, rng: np.random.Generator) -> Model:
    """Choose the stored readings. They repeat only if the study has too few."""
    order = rng.permutation(len(_assets(study).stored)).tolist()
    if params.reading:
        order = [params.reading - 1, *(index for index in order if index != params.reading - 1)]
    return _model(study, params, (order * READINGS)[:READINGS])


def start(model: Model) -> dict[str, Any]:
    """The starting numbers of a performance, for recipes."""
    return {"readings": list(model.readings)}


def restart(study: Study, params: Params, numbers: dict[str, Any]) -> Model:
    """The performance that these starting numbers gave."""
    return _model(study, params, validated(_Start, numbers, "starting number").readings)


def _model(study: Study, params: Params, readings: list[int]) -> Model:
    assets = _assets(study)
    if (needed := max(readings, default=0) + 1) > len(assets.stored):
        raise UserError(f"The study has {len(assets.stored)} stored readings, so there is no reading {needed}.")
    return Model(params, assets, tuple(readings), stored_script(assets.stored, readings))


@lru_cache(maxsize=4)
def _assets(study: Study) -> Assets:
    found = MirrorFindings(study)
    cells = tuple(cells_of(found, stored.reading) for stored in found.stored)
    atlases = tuple(_atlas(stage.pictures, index) for index, stage in enumerate(found.stages))
    keys = {name.text: key for key, name in study.names.items()}
    return Assets(atlases, found.stored, cells, keys)


def _atlas(pictures: Pixels, stage: int) -> Atlas:
    """A stage's concepts, shaded like glass beads that are lit from above."""
    if not BEADS.roundness[stage]:
        return Atlas(pictures)
    along = np.linspace(-1, 1, pictures.shape[1], dtype="f4")
    shade = 1.08 - BEADS.roundness[stage] * (np.hypot(along, along[:, None] + 0.25) ** 3).clip(0, 1.6)
    mean = pictures.mean(axis=(1, 2), keepdims=True, dtype="f4")
    return Atlas(((mean + BEADS.contrast[stage] * (pictures - mean)) * shade[..., None]).clip(0, 255).astype(np.uint8))
