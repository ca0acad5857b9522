"""What one performance is made from."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt

from pellucid.common.errors import UserError
from pellucid.engine import Atlas, Pixels, deal, number_of, validated
from pellucid.explainers.mirror import MirrorFindings
from pellucid.explainers.study import Study
from pellucid.sketches.mirror.params import Params
from pellucid.sketches.mirror.script import READINGS, Script, stored_script
from pellucid.sketches.mirror.style import BEADS
from pellucid.sketches.mirror.subject import Subject, subject_of
from pellucid.sketches.photographs import link_of_reading, photograph_of, reading_of, travelling_photo


@dataclass(frozen=True, eq=False)
class Assets:
    """What all performances of one study share."""

    atlases: tuple[Atlas, ...]
    """Each stage's concepts."""
    found: MirrorFindings
    subjects: tuple[Subject, ...]
    """One for each stored reading, without its photograph."""
    others: tuple[int, ...]
    """The readings that follow the first. Of the linked ones, that is only one for each everyday answer."""
    answer_keys: dict[str, str]
    """The key under which each answer is translated, by the study's own word for it."""


@dataclass(frozen=True, eq=False)
class Model:
    """A performance."""

    params: Params
    assets: Assets
    readings: tuple[int, ...]
    """The indices of the stored readings that it shows."""
    subjects: tuple[Subject, ...]
    """One for each stored reading. The first that it shows has its photograph, if that is installed."""
    script: Script


class _Start(BaseModel, extra="forbid"):
    readings: list[NonNegativeInt] = Field(min_length=2, max_length=READINGS)


def prepare(study: Study, params: Params, rng: np.random.Generator) -> Model:
    """Begin with the photograph that travels through the exhibition, if the study has it, and deal the others."""
    assets = _assets(study)
    first = params.reading - 1 if params.reading else reading_of(study, travelling_photo(rng))
    first = deal(rng, len(assets.subjects)) if first is None else first
    turn, count = number_of(rng) * (READINGS - 1), len(assets.others)
    others = [assets.others[deal(rng, count, turn=turn + step, pack=1)] for step in range(READINGS)]
    others = [index for index in dict.fromkeys(others) if index != first] or [first]
    return _model(study, params, [first, *others][:READINGS])


def start(model: Model) -> dict[str, Any]:
    """The starting numbers of a performance, for recipes."""
    return {"readings": list(model.readings)}


def restart(study: Study, params: Params, numbers: dict[str, Any]) -> Model:
    """The performance that these starting numbers gave."""
    return _model(study, params, validated(_Start, numbers, "starting number").readings)


def _model(study: Study, params: Params, readings: list[int]) -> Model:
    assets = _assets(study)
    if (needed := max(readings, default=0) + 1) > len(assets.subjects):
        raise UserError(f"The study has {len(assets.subjects)} stored readings, so there is no reading {needed}.")
    subjects = list(assets.subjects)
    if link := link_of_reading(study, readings[0]):
        subjects[readings[0]] = subject_of(assets.found, readings[0], photograph_of(link, study))
    return Model(params, assets, tuple(readings), tuple(subjects), stored_script(subjects, readings))


@lru_cache(maxsize=4)
def _assets(study: Study) -> Assets:
    found = MirrorFindings(study)
    subjects = tuple(subject_of(found, index) for index in range(len(found.stored)))
    atlases = tuple(_atlas(stage.pictures, index) for index, stage in enumerate(found.stages))
    keys = {name.text: key for key, name in study.names.items()}
    answers = [subject.answer for subject in subjects]
    others = tuple(
        index
        for index, answer in enumerate(answers)
        if not link_of_reading(study, index) or (answer in found.words and answers.index(answer) == index)
    )
    return Assets(atlases, found, subjects, others or (0,), keys)


def _atlas(pictures: Pixels, stage: int) -> Atlas:
    """A stage's concepts, shaded like glass beads that are lit from above."""
    if not BEADS.roundness[stage]:
        return Atlas(pictures)
    along = np.linspace(-1, 1, pictures.shape[1], dtype="f4")
    shade = 1.08 - BEADS.roundness[stage] * (np.hypot(along, along[:, None] + 0.25) ** 3).clip(0, 1.6)
    mean = pictures.mean(axis=(1, 2), keepdims=True, dtype="f4")
    return Atlas(((mean + BEADS.contrast[stage] * (pictures - mean)) * shade[..., None]).clip(0, 255).astype(np.uint8))
