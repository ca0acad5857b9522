"""A LENS study as typed objects, and `read_lens`, which checks one and gives them. It needs no torch.

A class's `index` is its position in `Lens.classes`, a concept's `rank` is its position within its class, and a photo is
a `row`. Concepts that a curator has hidden are left out of a class, and count toward what it leaves unexplained.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.explainers.edits import EditedPhotos, Edits, read_edits
from pellucid.explainers.lens.concepts import Floats, importance, principal_coordinates, sobol_indices
from pellucid.explainers.lens.schema import KIND, Facts, LayoutMethod, array_name, output_key, thumbnail_name
from pellucid.explainers.lens.shares import RoundedShares, Shares, round_shares, shares_of
from pellucid.explainers.portraits import NamedConcept, Portrait, read_portraits
from pellucid.explainers.study import Study, class_key, damage_in, damaged
from pellucid.explainers.vision.schema import NetworkFacts, read_network_facts

_MANY_OUTPUTS = 100
"""A softmax ignores a constant added to all its logits, so a logit of zero usually means nothing. With at least this
many outputs, though, zero is about what an unrelated class scores.
"""


class AlignedOutput(NamedTuple):
    """An `Alignment`, with the output's key in `Study.names` and its present name."""

    key: str
    name: str
    output: int
    cosine: float


class SimilarConcept(NamedTuple):
    """A concept of `Lens.classes[class_index]`, and its cosine with the one that was asked about."""

    class_index: int
    key: str
    cosine: float


@dataclass(frozen=True)
class LensConcept(NamedConcept):
    """One concept of a class, with what was found about it over the class's photos."""

    share: float
    """Its fraction of the class's summed logits or evidence (see `shares.Shares`). Negative if it speaks against."""
    sobol: float
    """Its total Sobol index, from 0 to 1, averaged over the photos."""
    dominant: int
    """The number of photos in which it adds more to the logit than any other concept."""
    coloured: bool
    """Whether `dominant` reaches `Lens.colour_from`, so that it is shown in a colour of its own."""
    reliability: float | None
    """The network's accuracy on the photos that it dominates, from 0 to 1. None if there are none."""
    aligned: tuple[AlignedOutput, ...]
    """The network's outputs whose weights point most nearly its way, best first."""


@dataclass(frozen=True, eq=False)
class LensClass(EditedPhotos):
    """One class of photos, and the concepts that the network uses for it."""

    study: Study
    index: int
    key: str
    name: str
    concepts: tuple[LensConcept, ...]
    """Largest share first."""
    shares_of_logit: bool
    """Whether the shares are of the summed logits. If not, they are of all that the features add or take."""
    unexplained: float
    """The share that the concepts leave, with that of any hidden ones."""
    has_zero: bool
    """Whether a logit of zero means something under this head, so that shares of a logit can."""
    bank: Floats
    """Concepts x channels: each concept's direction in the vector that the head takes, of length 1. May be signed."""
    weights: Floats
    """The head's weight for each channel. A photo's logit is `vector @ weights + bias`."""
    bias: float
    values: Floats
    """Photos x concepts: how much of each concept each photo has. Never negative."""
    importance: Floats
    """Photos x concepts: what each concept adds to each photo's logit."""
    logits: Floats
    """Each photo's logit for this class."""
    dominant: NDArray[np.intp]
    """For each photo, the rank of the one of `concepts` that adds most. See `led_by_rest`."""
    places: Floats
    """Photos x 2, in no particular unit: positions at which photos with similar importances lie together."""
    photo_names: tuple[str, ...]
    """The photos' paths within their folder. Empty unless the user asked to keep them."""
    edits: Edits
    with_hidden: "LensClass | None" = None
    """If some concepts were left out because they are hidden, the class that has them all."""

    @property
    def whole(self) -> "LensClass":
        """The class with its hidden concepts too. A new photo is decomposed with all of them."""
        return self.with_hidden or self

    @cached_property
    def shown(self) -> list[int]:
        """The ranks in `whole` of `concepts`."""
        keys = {concept.key for concept in self.concepts}
        return [rank for rank, concept in enumerate(self.whole.concepts) if concept.key in keys]

    @cached_property
    def led_by_rest(self) -> NDArray[np.bool_]:
        """For each photo, whether a concept that was left out adds more than `dominant` does."""
        return ~np.isin(self.whole.dominant, self.shown)

    @cached_property
    def photo_keys(self) -> list[str]:
        """What `Edits` calls each photo."""
        return [thumbnail_name(self.index, row) for row in range(self.photos)]

    def photo_name(self, row: int) -> str:
        """The photo's path within its folder if the study kept it, and otherwise a label such as "cats 12"."""
        return (self.photo_names and self.photo_names[row]) or f"{self.name} {row + 1}"

    @property
    def photos(self) -> int:
        """The number of photos."""
        return len(self.logits)

    def rounded_shares(self, decimals: int | None = None) -> RoundedShares:
        """The concepts' shares and the unexplained one, rounded as percentages with `decimals` places."""
        return round_shares([concept.share for concept in self.concepts], self.unexplained, decimals)

    def photo_shares(self, row: int) -> Shares:
        """The concepts' shares in one photo."""
        return self.shares_in(self.whole.importance[row], float(self.logits[row]))

    def shares_in(self, importances: Floats, logit: float) -> Shares:
        """The concepts' shares in any photo, from what each concept of `whole` adds to its logit."""
        return _only(self.shown, shares_of(importances, logit, self.bias, has_zero=self.has_zero))

    @cached_property
    def proximity(self) -> Floats:
        """Concepts x 2: positions about the origin, whose distances approximate those between the rows of `bank`."""
        return principal_coordinates(self.bank)

    @cached_property
    def heat(self) -> Floats:
        """Photos x concepts x rows x columns, over the photo's centre square, top row first. Its mean is `values`."""
        if self.with_hidden:
            return self.with_hidden.heat[:, self.shown]
        return self.study.checked_array(array_name(self.index, "heat"), (*self.values.shape, None, None))

    def thumbnail(self, row: int) -> str | None:
        """The photo's name in `Study.files`, or None if it was withdrawn or the study holds no photos."""
        name = thumbnail_name(self.index, row)
        return name if name in self.study.files else None


@dataclass(frozen=True, eq=False)
class Lens:
    """A LENS study, read and checked."""

    study: Study
    classes: tuple[LensClass, ...]
    colour_from: int
    """The number of photos that a concept must dominate to get a colour."""
    layout: LayoutMethod
    fitted_head: bool
    """Whether the study explains a head that was fitted to its photos, rather than the network's own."""

    @property
    def has_photos(self) -> bool:
        """Whether the study holds thumbnails of its photos."""
        return any(name.startswith("photos/") for name in self.study.files)

    @cached_property
    def proximity(self) -> tuple[Floats, ...]:
        """For each class, concepts x 2: like `LensClass.proximity`, but in one layout of all the classes' concepts."""
        positions = principal_coordinates(np.concatenate([group.bank for group in self.classes]))
        return tuple(np.split(positions, np.cumsum([len(group.bank) for group in self.classes])[:-1]))

    def cosines(self, first: int, second: int) -> Floats:
        """The cosine between each concept of the class at index `first` (rows) and each of `second` (columns)."""
        return self.classes[first].bank @ self.classes[second].bank.T

    def similar_concepts(self, class_index: int, rank: int) -> list[SimilarConcept]:
        """The concept of each other class that is most like this one, most similar first."""
        found = []
        for other in self.classes:
            if other.index != class_index:
                cosines = other.bank @ self.classes[class_index].bank[rank]
                best = int(cosines.argmax())
                found.append(SimilarConcept(other.index, other.concepts[best].key, float(cosines[best])))
        return sorted(found, key=lambda similar: -similar.cosine)


def read_lens(study: Study, *, with_hidden: bool = False) -> Lens:
    """The typed contents of a LENS study. Raises `UserError` if it is damaged or of another kind."""
    if study.kind != KIND:
        raise UserError(f"This is a {study.kind} study. Give one made by 'pellucid explain lens'.")
    network, portraits, edits = read_network_facts(study), read_portraits(study), read_edits(study)
    with damage_in("its classes, concepts or names"):
        facts = Facts.model_validate(study.facts[KIND])
        indices = range(len(facts.classes))
        classes = tuple(_read_class(study, index, facts, network, portraits, edits) for index in indices)
        classes = classes if with_hidden else tuple(map(_without_hidden, classes))
    if facts.name_digests and len(facts.name_digests.photos) != sum(group.photos for group in classes):
        raise damaged("its photos' names")
    if len({group.bank.shape[1] for group in classes}) > 1:
        raise damaged("its concepts")
    return Lens(study, classes, facts.colour_from, facts.layout, network.fitted_head)


def _without_hidden(group: LensClass) -> LensClass:
    shown = [rank for rank, concept in enumerate(group.concepts) if not concept.hidden]
    if len(shown) == len(group.concepts):
        return group
    shares = Shares(np.array([concept.share for concept in group.concepts]), group.unexplained, group.shares_of_logit)
    return replace(
        group,
        concepts=tuple(group.concepts[rank] for rank in shown),
        unexplained=_only(shown, shares).unexplained,
        bank=group.bank[shown],
        values=group.values[:, shown],
        importance=group.importance[:, shown],
        dominant=group.importance[:, shown].argmax(axis=1),
        with_hidden=group,
    )


def _only(ranks: list[int], shares: Shares) -> Shares:
    """The shares of these concepts, of the same whole. Evidence counts by its size, and a logit's parts by sign."""
    others = np.delete(shares.concepts, ranks)
    joined = float((others if shares.of_logit else np.abs(others)).sum())
    return Shares(shares.concepts[ranks], shares.unexplained + joined, shares.of_logit)


def _has_zero(network: NetworkFacts, weights: Floats, bias: float) -> bool:
    """Whether a logit of zero means something: an unrelated class, or a photo in which nothing is found.

    The second holds for a head without negative weights or a bias.
    """
    few_outputs = network.fitted_head or 0 < network.output_count < _MANY_OUTPUTS  # 0 means unknown.
    return not few_outputs or bool(bias == 0 and weights.min(initial=0) >= 0)


def _read_class(
    study: Study, index: int, facts: Facts, network: NetworkFacts, portraits: dict[str, Portrait], edits: Edits
) -> LensClass:
    def array(part: str, shape: tuple[int | None, ...], kinds: str = "f") -> NDArray[Any]:
        return study.checked_array(array_name(index, part), shape, kinds)

    def key_of(output: int) -> str:
        """A fitted head's outputs have no names of their own: they are the classes."""
        return class_key(output) if network.fitted_head else output_key(output)

    stored = facts.classes[index]
    bank = array("bank", (len(stored.concepts), None))
    weights = array("weights", bank.shape[1:])
    values = array("values", (None, len(bank)))
    logits = array("logits", values.shape[:1])
    right = array("right", values.shape[:1], "b")
    if len(stored.photo_names) not in (0, len(values)):
        raise damaged("its photos' names")
    importances = importance(values, bank, weights)
    dominant, sobol = importances.argmax(axis=1), sobol_indices(importances).mean(axis=0)
    has_zero = _has_zero(network, weights, stored.bias)
    shares = shares_of(
        importances.sum(axis=0), float(logits.sum(dtype=np.float64)), stored.bias * len(logits), has_zero=has_zero
    )
    concepts = []
    for rank, concept in enumerate(stored.concepts):
        name, led = study.names[concept.key], dominant == rank
        keys = [key_of(entry.output) for entry in concept.aligned]
        concepts.append(
            LensConcept(
                key=concept.key,
                name=name.text,
                source=name.source,
                share=float(shares.concepts[rank]),
                sobol=float(sobol[rank]),
                dominant=int(led.sum()),
                coloured=bool(led.sum() >= facts.colour_from),
                reliability=float(right[led].mean()) if led.any() else None,
                aligned=tuple(
                    AlignedOutput(key, study.names[key].text, entry.output, entry.cosine)
                    for key, entry in zip(keys, concept.aligned, strict=True)
                ),
                portrait=portraits.get(concept.key),
                hidden=concept.key in edits.hidden,
            )
        )
    return LensClass(
        study=study,
        index=index,
        key=class_key(index),
        name=study.names[class_key(index)].text,
        concepts=tuple(concepts),
        shares_of_logit=shares.of_logit,
        unexplained=shares.unexplained,
        has_zero=has_zero,
        bank=bank,
        weights=weights,
        bias=stored.bias,
        values=values,
        importance=importances,
        logits=logits,
        dominant=dominant,
        places=array("places", (len(values), 2)),
        photo_names=stored.photo_names,
        edits=edits,
    )
