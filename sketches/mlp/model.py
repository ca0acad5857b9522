"""What one performance is made from."""

from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from pellucid.engine import validated
from pellucid.explainers.mlp import Findings
from pellucid.explainers.study import Study
from pellucid.sketches.mlp.params import Params
from pellucid.sketches.mlp.replay import replay
from pellucid.sketches.mlp.script import Script
from pellucid.sketches.mlp.story import Act, deal_acts, story
from pellucid.sketches.sides import Sides

_IN_THE_STORY = {"task", "examples", "hidden", "boundaries", "theme"}
"""The parameters that `story` reads, besides whether `open` is 0."""


class Start(BaseModel, extra="forbid"):
    """The numbers that decide a generated performance."""

    seed: int = Field(ge=0)
    """Of the examples and the first weights."""
    acts: tuple[Act, ...] = Field((), max_length=8)
    """Recipes of version 0.2 have none."""
    hidden: list[int]
    """Only a record. It makes the player drop a visitor's network when the parameter changes."""


@dataclass(frozen=True, eq=False)
class Model:
    """A performance: its script, and what is needed to draw it."""

    params: Params
    sides: Sides
    script: Script
    has_axes: bool = False
    """Whether the inputs mean something, so that the first must stay across the picture and the second upward."""
    start: Start | None = None
    """Unless it comes from a study."""


def prepare(study: Study | None, params: Params, rng: np.random.Generator) -> Model:
    """Replay a study's training, or else train on generated tasks."""
    if study is None:
        return _generated(params, int(rng.integers(2**31)), deal_acts(rng))
    found = Findings.of(study)
    return Model(params, Sides.of(params), replay(params, found), has_axes=found.facts.table is not None)


def start(model: Model) -> dict[str, Any] | None:
    """The starting numbers of a generated performance, for recipes."""
    return model.start.model_dump(mode="json") if model.start else None


def restart(study: Study | None, params: Params, numbers: dict[str, Any]) -> Model:
    """The performance that these starting numbers gave."""
    start = validated(Start, numbers, "starting number")
    return _generated(params, start.seed, start.acts)


def _generated(params: Params, seed: int, acts: tuple[Act, ...]) -> Model:
    told = Params(**params.model_dump(include=_IN_THE_STORY), open=0 if params.open == 0 else None)
    script = copy(_story(told, seed, acts))
    script.params = params
    return Model(params, Sides.of(params), script, start=Start(seed=seed, acts=acts, hidden=list(params.hidden)))


@lru_cache(maxsize=2)
def _story(params: Params, seed: int, acts: tuple[Act, ...]) -> Script:
    """It is kept, so that a change of the look alone trains nothing again."""
    return story(params, acts, np.random.default_rng(seed))
