"""A LENS study, checked, as typed objects."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.explainers.lens import record
from pellucid.explainers.lens.concepts import Floats, flatten, importance, sobol_indices
from pellucid.explainers.portraits import Portrait, read_portraits
from pellucid.explainers.study import Study

_LEAST_LOGIT = 0.25
"""Below this share of what the concepts add, a summed logit is too near zero to take shares of."""


class Aligned(NamedTuple):
    """One of the network's outputs, and the cosine between its weights and a concept."""

    key: str
    name: str
    output: int
    cosine: float


class Kin(NamedTuple):
    """A concept of another class, by their positions in `Lens.classes` and its `concepts`."""

    group: int
    concept: int
    cosine: float


@dataclass(frozen=True)
class Concept:
    key: str
    name: str
    source: str
    share: float
    """Of the class's summed logits. Negative if it speaks against the class."""
    sobol: float
    dominant: int
    """The number of photos in which it adds most."""
    coloured: bool
    reliability: float | None
    """The network's accuracy on those photos."""
    aligned: tuple[Aligned, ...]
    portrait: Portrait | None

    @property
    def picture(self) -> str | None:
        return self.portrait.picture if self.portrait else None


@dataclass(frozen=True, eq=False)
class LensClass:
    """Arrays have a row for each photo, unless they say otherwise."""

    study: Study
    number: int
    key: str
    name: str
    concepts: tuple[Concept, ...]
    """By falling share."""
    shares_of_logit: bool
    """False if the logits sum to about zero or less. The shares are then of all that the concepts add or take."""
    bank: Floats
    """Concepts x channels."""
    weights: Floats
    bias: float
    values: Floats
    importance: Floats
    logits: Floats
    dominant: NDArray[np.intp]
    places: Floats
    """The cluster graph, in no particular unit."""
    photo_names: tuple[str, ...]

    @property
    def photos(self) -> int:
        return len(self.logits)

    @property
    def unexplained(self) -> float:
        """The share of the bias, and of the activations that the concepts don't rebuild."""
        return 1 - sum(concept.share for concept in self.concepts)

    @cached_property
    def proximity(self) -> Floats:
        """Concepts x 2, about the origin. Distances approach sqrt(2 - 2 cos)."""
        return flatten(self.bank)

    @cached_property
    def heat(self) -> Floats:
        """Photos x concepts x rows x columns, over the thumbnail's square, top row first. Its mean is `values`."""
        return _array(self.study, self.number, "heat", (*self.values.shape, None, None))

    def thumbnail(self, row: int) -> str | None:
        """The photo's name in `Study.files`."""
        name = record.thumbnail_name(self.number, row)
        return name if name in self.study.files else None


@dataclass(frozen=True, eq=False)
class Lens:
    study: Study
    classes: tuple[LensClass, ...]
    colour_from: int
    layout: record.Layout

    @property
    def has_photos(self) -> bool:
        return self.classes[0].thumbnail(0) is not None

    @cached_property
    def proximity(self) -> tuple[Floats, ...]:
        """For each class, its concepts' places in one layout of all classes."""
        places = flatten(np.concatenate([group.bank for group in self.classes]))
        return tuple(np.split(places, np.cumsum([len(group.bank) for group in self.classes])[:-1]))

    def cosines(self, first: int, second: int) -> Floats:
        """Between the concepts of two classes, or within one."""
        return self.classes[first].bank @ self.classes[second].bank.T

    def kin(self, group: int, concept: int) -> list[Kin]:
        """The most similar concept of each other class, most similar first."""
        found = []
        for other in self.classes:
            if other.number != group:
                cosines = other.bank @ self.classes[group].bank[concept]
                found.append(Kin(other.number, int(cosines.argmax()), float(cosines.max())))
        return sorted(found, key=lambda kin: -kin.cosine)


def read_lens(study: Study) -> Lens:
    if study.kind != record.KIND:
        raise UserError(f"This is a {study.kind} study. Give one made by 'pellucid explain lens'.")
    portraits = read_portraits(study)
    try:
        facts = record.Facts.model_validate(study.facts[record.KIND])
        classes = tuple(_read_class(study, number, facts, portraits) for number in range(len(facts.classes)))
    except (KeyError, ValueError) as error:
        raise _damaged("its classes, concepts or names") from error
    if len({group.bank.shape[1] for group in classes}) > 1:
        raise _damaged("its concepts")
    return Lens(study, classes, facts.colour_from, facts.layout)


def _read_class(study: Study, number: int, facts: record.Facts, portraits: dict[str, Portrait]) -> LensClass:
    own = facts.classes[number]
    bank = _array(study, number, "bank", (len(own.concepts), None))
    weights = _array(study, number, "weights", bank.shape[1:])
    values = _array(study, number, "values", (None, len(bank)))
    logits = _array(study, number, "logits", values.shape[:1])
    right = _array(study, number, "right", values.shape[:1], kind="b")
    if len(own.photo_names) not in (0, len(values)):
        raise _damaged("its photos' names")
    added = importance(values, bank, weights)
    dominant, sobol = added.argmax(axis=1), sobol_indices(added).mean(axis=0)
    total, moved = float(logits.sum(dtype=np.float64)), float(np.abs(added.sum(axis=0)).sum())
    shares_of_logit = total > _LEAST_LOGIT * moved
    shares = added.sum(axis=0) / (total if shares_of_logit else moved or 1)
    concepts = []
    for rank, concept in enumerate(own.concepts):
        name, led = study.names[concept.key], dominant == rank
        keys = [record.output_key(entry.output) for entry in concept.aligned]
        concepts.append(
            Concept(
                key=concept.key,
                name=name.text,
                source=name.source,
                share=float(shares[rank]),
                sobol=float(sobol[rank]),
                dominant=int(led.sum()),
                coloured=bool(led.sum() >= facts.colour_from),
                reliability=float(right[led].mean()) if led.any() else None,
                aligned=tuple(
                    Aligned(key, study.names[key].text, entry.output, entry.cosine)
                    for key, entry in zip(keys, concept.aligned, strict=True)
                ),
                portrait=portraits.get(concept.key),
            )
        )
    return LensClass(
        study=study,
        number=number,
        key=record.class_key(number),
        name=study.names[record.class_key(number)].text,
        concepts=tuple(concepts),
        shares_of_logit=shares_of_logit,
        bank=bank,
        weights=weights,
        bias=own.bias,
        values=values,
        importance=added,
        logits=logits,
        dominant=dominant,
        places=_array(study, number, "places", (len(values), 2)),
        photo_names=own.photo_names,
    )


def _array(study: Study, number: int, what: str, shape: tuple[int | None, ...], kind: str = "f") -> NDArray[Any]:
    """None in `shape` stands for any length."""
    name = record.array_name(number, what)
    array = study.arrays.get(name)
    if (
        array is None
        or (array.dtype.kind, array.ndim) != (kind, len(shape))
        or any(found == 0 or wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True))
        or not np.isfinite(array).all()
    ):
        raise _damaged(f"its array '{name}'")
    return array


def _damaged(where: str) -> UserError:
    return UserError(f"This LENS study is damaged in {where}. Copy or compute it again.")
