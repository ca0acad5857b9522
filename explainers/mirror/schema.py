"""What a mirror study stores, and reading and writing each part. This module needs no torch.

`facts["mirror"]` holds `MirrorFacts`. For each stage N from 1, the arrays under `stage-N/` are those of its
`StageVocabulary` and its concepts' colours, and `pictures/stage-N.webp` has their pictures, row by row. The arrays
under `stored-N/` are one stored reading. The words that may be said are the study's names.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt

from pellucid.common.errors import UserError
from pellucid.explainers.mirror.answers import AnswerList
from pellucid.explainers.mirror.grids import Floats
from pellucid.explainers.mirror.matching import StageVocabulary
from pellucid.explainers.mirror.reading import StageReading
from pellucid.explainers.mirror.stored import StoredReading, Votes
from pellucid.explainers.portraits import encode_picture, open_picture
from pellucid.explainers.study import Name, Study, damage_in, damaged

KIND = "mirror"
STAGES = 4
MOST_CONCEPTS = (512, 256, 256, 128)
"""In each stage, so that its pictures fit one sheet."""
_STRENGTH_STEPS = 32
"""Stored strengths are whole numbers of this fraction of 1."""
_SHEET_QUALITY = 94

Arrays = dict[str, NDArray[Any]]


class StageFacts(BaseModel, frozen=True):
    """The plain numbers of a `StageVocabulary`, and the side of its concepts' pictures in pixels."""

    stage: NonNegativeInt
    concepts: int = Field(ge=1, le=max(MOST_CONCEPTS))
    cells: int = Field(ge=1, le=20_000)
    pool: int = Field(default=1, ge=1, le=4)
    picture_size: int = Field(ge=1, le=1024)


class StoredFacts(BaseModel, frozen=True):
    """The plain numbers of a `StoredReading` and its `Votes`."""

    aspect: float = Field(ge=0.01, le=100)
    outputs: tuple[NonNegativeInt, ...]
    others: tuple[FiniteFloat, FiniteFloat]
    answers: dict[str, tuple[NonNegativeInt, ...]] = {}
    """As `MirrorFacts.answers`: more words that may be said of this photo, but never of a camera's picture."""


class MirrorFacts(BaseModel, frozen=True):
    """A study's `facts["mirror"]`."""

    photos: NonNegativeInt
    """How many photos the concepts were found in."""
    stages: tuple[StageFacts, ...] = Field(min_length=STAGES, max_length=STAGES)
    stored: tuple[StoredFacts, ...] = Field(min_length=1)
    answers: dict[str, tuple[NonNegativeInt, ...]]
    """The outputs that each word is said for, by its key in `Study.names`."""


def read_facts(study: Study) -> MirrorFacts:
    """The study's facts, checked."""
    if study.kind != KIND:
        raise UserError(f"This is a study of the kind '{study.kind}'. Make a mirror's with: pellucid explain mirror")
    with damage_in("the description of its vocabulary"):
        return MirrorFacts.model_validate(study.facts[KIND])


def read_answers(study: Study, facts: MirrorFacts, stored: StoredFacts | None = None) -> AnswerList:
    """What may be said, of any picture or else of one stored reading, in the words that the study has now."""
    answers = facts.answers | (stored.answers if stored else {})
    with damage_in("its list of answers"):
        return AnswerList({one: study.names[key].text for key, outputs in answers.items() for one in outputs})


def answer_entries(words: Mapping[str, tuple[int, ...]]) -> tuple[dict[str, Name], dict[str, tuple[int, ...]]]:
    """`Study.names` and `MirrorFacts.answers`, from the outputs of each word."""
    keys = {f"answer-{number}": word for number, word in enumerate(words, 1)}
    names = {key: Name(text=word, source="list") for key, word in keys.items()}
    return names, {key: words[word] for key, word in keys.items()}


def read_vocabulary(study: Study, facts: MirrorFacts, index: int) -> StageVocabulary:
    """What matches cells to the concepts of the stage with this index, from 0."""
    stage, folder = facts.stages[index], _stage_key(index)
    weights = study.checked_array(f"{folder}/weights", (None, None)).astype(np.float32)
    mean, deviation = study.checked_array(f"{folder}/standard", (2, weights.shape[1])).astype(np.float32)
    offsets, gains = study.checked_array(f"{folder}/scales", (2, len(weights))).astype(np.float32)
    if len(weights) < stage.concepts or deviation.min() <= 0:
        raise damaged(f"the concepts of {folder}")
    return StageVocabulary(
        stage.stage, stage.concepts, stage.cells, stage.pool, mean, deviation, weights, offsets, gains
    )


def read_colors(study: Study, facts: MirrorFacts, index: int) -> Floats:
    """The mean colour of each concept of a stage in the photos, (concepts, 3), as sRGB from 0 to 1."""
    colors = study.checked_array(f"{_stage_key(index)}/colors", (facts.stages[index].concepts, 3))
    return np.asarray(colors.clip(0, 1), np.float32)


def read_pictures(study: Study, facts: MirrorFacts, index: int) -> NDArray[np.uint8]:
    """The pictures of a stage's concepts, (concepts, size, size, 3)."""
    count, size, name = facts.stages[index].concepts, facts.stages[index].picture_size, sheet_file(index)
    rows, columns = _sheet_shape(count)
    if name not in study.files or (sheet := open_picture(study, name)).size != (columns * size, rows * size):
        raise damaged(name)
    tiles = np.asarray(sheet.convert("RGB")).reshape(rows, size, columns, size, 3).swapaxes(1, 2)
    return tiles.reshape(-1, size, size, 3)[:count]


def stage_entries(
    index: int, vocabulary: StageVocabulary, colors: Floats, pictures: NDArray[np.uint8]
) -> tuple[StageFacts, Arrays, dict[str, bytes]]:
    """One stage as a study's facts, arrays and files."""
    count, size = pictures.shape[:2]
    facts = StageFacts(
        stage=vocabulary.stage, concepts=count, cells=vocabulary.cells, pool=vocabulary.pool, picture_size=size
    )
    arrays: Arrays = {
        "weights": vocabulary.weights.astype(np.float16),
        "standard": np.stack([vocabulary.mean, vocabulary.deviation]),
        "scales": np.stack([vocabulary.offsets, vocabulary.gains]),
        "colors": colors,
    }
    rows, columns = _sheet_shape(count)
    tiles = np.pad(pictures, [(0, rows * columns - count), (0, 0), (0, 0), (0, 0)])
    sheet = tiles.reshape(rows, columns, size, size, 3).swapaxes(1, 2).reshape(rows * size, columns * size, 3)
    files = {sheet_file(index): encode_picture(sheet, _SHEET_QUALITY)}
    return facts, {f"{_stage_key(index)}/{name}": array for name, array in arrays.items()}, files


def read_stored(study: Study, facts: MirrorFacts) -> tuple[StoredReading, ...]:
    """The study's stored readings, checked."""
    found = []
    for number, stored in enumerate(facts.stored, 1):
        stages, answers = [], read_answers(study, facts, stored)
        for index, stage in enumerate(facts.stages):
            name = stored_array(number - 1, index)
            concepts, strengths = study.checked_array(name, (2, None, None), "i")
            if concepts.min() < -1 or concepts.max() >= stage.concepts or strengths.min() < 0:
                raise damaged(f"its array '{name}'")
            stages.append(StageReading(concepts.astype(np.int16), strengths.astype(np.float32) / _STRENGTH_STEPS))
        cells = study.checked_array(f"stored-{number}/votes", (None, None, len(stored.outputs))).astype(np.float32)
        found.append(StoredReading(tuple(stages), stored.aspect, Votes(stored.outputs, cells, stored.others), answers))
    return tuple(found)


def stored_entries(readings: Sequence[StoredReading]) -> tuple[tuple[StoredFacts, ...], Arrays]:
    """Stored readings as a study's facts and arrays."""
    arrays: Arrays = {}
    for number, stored in enumerate(readings, 1):
        arrays[f"stored-{number}/votes"] = stored.votes.cells.astype(np.float16)
        for index, stage in enumerate(stored.stages):
            steps = (stage.strengths * _STRENGTH_STEPS).round().clip(max=255)
            arrays[stored_array(number - 1, index)] = np.stack([stage.concepts, steps]).astype(np.int16)
    facts = (StoredFacts(aspect=one.aspect, outputs=one.votes.outputs, others=one.votes.others) for one in readings)
    return tuple(facts), arrays


def stored_array(reading: int, index: int) -> str:
    """The name in `Study.arrays` of one stage of a stored reading. Both are indices, from 0."""
    return f"stored-{reading + 1}/{_stage_key(index)}"


def sheet_file(index: int) -> str:
    """The name in `Study.files` of the pictures of the stage with this index."""
    return f"pictures/{_stage_key(index)}.webp"


def _stage_key(index: int) -> str:
    return f"stage-{index + 1}"


def _sheet_shape(count: int) -> tuple[int, int]:
    columns = math.isqrt(count - 1) + 1
    return -(-count // columns), columns
