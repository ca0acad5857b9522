"""What an ACDTE study stores, and `read_explanation`, which checks one and gives it as typed objects.

The pydantic models describe `study.facts["acdte"]`. The dataclasses are what readers get. A photo is a `row`, and an
answer is the index of a class. Neither torch nor scikit-learn is needed.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, NonNegativeInt

from pellucid.common.errors import UserError
from pellucid.explainers.acdte.tree import Tree
from pellucid.explainers.edits import EditedPhotos, Edits, read_edits
from pellucid.explainers.portraits import NamedConcept, picture_pixels, read_portraits
from pellucid.explainers.study import Study, class_key, damage_in, damaged
from pellucid.explainers.vision.name_digests import NameDigests, rows_named
from pellucid.explainers.vision.schema import NetworkFacts, read_network_facts

KIND = "acdte"
PROBE_WEIGHTS, PROBE_BIAS = "probe_weights", "probe_bias"
"""The names in `Study.arrays` of the concepts' linear detectors: concepts x channels, and one bias for each."""


def concept_key(index: int) -> str:
    """The key in `Study.names` of the concept at `index`."""
    return f"c{index}"


def thumbnail_file(row: int) -> str:
    """The name in `Study.files` of a photo, as the square that the network saw."""
    return f"photos/{row}.jpg"


def segment_map_file(row: int) -> str:
    """The name in `Study.files` of a photo's segments: a grey PNG in which segment i has the value i + 1."""
    return f"segments/{row}.png"


class AcdteConceptFacts(BaseModel, frozen=True):
    """What is stored of one concept, which is a cluster of segments."""

    class_counts: tuple[NonNegativeInt, ...]
    """For each class, the number of its segments in photos to which the network gives that answer."""
    photos: int
    """The number of photos that its segments come from."""
    probe_accuracy: float
    """Its detector's accuracy, from 0 to 1, at telling its segments from the others."""
    spread: float
    """Its segments' mean squared distance from their centroid."""
    vote_share: float
    """The fraction of its segments that bear out its first automatic name."""


class Facts(BaseModel, frozen=True):
    """The content of `study.facts["acdte"]`."""

    tree: Tree
    concepts: tuple[AcdteConceptFacts, ...] = Field(min_length=1)
    threshold: float
    """The probability above which a concept's detector counts it as present in a photo."""
    reference: bool
    """Whether the published method was followed instead of ours."""
    segmenter: str
    superpixels: int | None = Field(ge=1, le=200)
    """The number asked of SLIC, or None if the segments had other shapes."""
    ignored: tuple[int, ...]
    """The numbers of the labels that gave no segment."""
    query: NonNegativeInt | None
    """The row of the photo that the user asked about, if any."""
    neighbours: int | None
    """If only the training photos nearest the query were used, their number."""
    photo_names: tuple[str, ...]
    """The photos' paths within their folder. Empty unless the user asked to keep them."""
    name_digests: NameDigests | None = None
    """What stands in for `photo_names` in a study with photos."""
    both_stages: bool = False
    """Whether the detectors' weights have the last stage's channels after those of the next-to-last stage."""


@dataclass(frozen=True)
class AcdteConcept(NamedConcept):
    """One concept, under its present name. `class_counts` and `photos` are as in `AcdteConceptFacts`.

    A hidden one has no portrait. The tree still asks about it, since its answers would be false without the question.
    """

    class_counts: tuple[int, ...]
    photos: int

    @property
    def segments(self) -> int:
        """The number of segments in its cluster."""
        return sum(self.class_counts)


@dataclass(frozen=True)
class Fidelity:
    """How often the tree gives the network's answer: fractions, each with the number of photos behind it."""

    held_out: float | None
    """None if no photo was held out."""
    held_out_count: int
    training: float
    training_count: int
    baseline: float
    """The score of always giving the training photos' commonest answer: on the held-out photos, if there are any."""


@dataclass(frozen=True, eq=False)
class Explanation(EditedPhotos):
    """An ACDTE study, read and checked: a tree that imitates a network, and what both made of each photo."""

    study: Study
    facts: Facts
    classes: tuple[str, ...]
    """The classes' present names."""
    concepts: tuple[AcdteConcept, ...]
    network: NetworkFacts
    bits: NDArray[np.bool_]
    """Photos x concepts: whether the photo has the concept, which is `strengths > threshold`."""
    strengths: NDArray[np.float16]
    """Photos x concepts: the detector's probability."""
    winners: NDArray[np.uint8]
    """Photos x concepts: the index of the segment on which the detector scores highest."""
    answers: NDArray[np.int16]
    """The network's answer for each photo."""
    folders: NDArray[np.int16]
    """The class of each photo's folder, or -1 for the query."""
    held_out: NDArray[np.bool_]
    """For each photo, whether it was kept out of all fitting."""
    edits: Edits

    @property
    def tree(self) -> Tree:
        """The decision tree. Its concepts are indices into `concepts`."""
        return self.facts.tree

    @property
    def threshold(self) -> float:
        """The probability above which a concept counts as present in a photo."""
        return self.facts.threshold

    @property
    def query(self) -> int | None:
        """The row of the photo that the user asked about, if any."""
        return self.facts.query

    @property
    def neighbours(self) -> int | None:
        """If only the training photos nearest the query were used, their number."""
        return self.facts.neighbours

    @property
    def class_keys(self) -> tuple[str, ...]:
        """Each class's key in `Study.names`."""
        return tuple(map(class_key, range(len(self.classes))))

    @property
    def fitted_head(self) -> bool:
        """Whether the study explains a head that was fitted to its photos, rather than the network's own."""
        return self.network.fitted_head

    @property
    def restricted(self) -> bool:
        """Whether the network has outputs beyond these classes, which it was not allowed to choose."""
        return self.network.output_count > len(self.classes)

    @cached_property
    def has_photos(self) -> bool:
        """Whether the study holds its photos and their segments."""
        return any(photo in self.study.files for photo in self.photo_keys)

    @cached_property
    def photo_keys(self) -> list[str]:
        """What `Edits` calls each photo."""
        return [thumbnail_file(row) for row in range(len(self.answers))]

    @cached_property
    def leaves(self) -> NDArray[np.intp]:
        """For each photo, the index of the node at which it ends."""
        return np.array([self.tree.rule(row).leaf for row in self.bits], np.intp)

    @cached_property
    def predictions(self) -> NDArray[np.intp]:
        """The tree's answer for each photo."""
        return np.array([node.answer for node in self.tree.nodes], np.intp)[self.leaves]

    @cached_property
    def agrees(self) -> NDArray[np.bool_]:
        """For each photo, whether the tree gives the network's answer."""
        return np.asarray(self.predictions == self.answers)

    @cached_property
    def fidelity(self) -> Fidelity:
        """How often the tree gives the network's answer, on the held-out and on the training photos."""
        training = ~self.held_out
        scored = self.held_out & (np.arange(len(self.bits)) != self.query)  # The user chose the query: no fair sample.
        commonest = self.answers == self.tree.nodes[0].answer
        return Fidelity(
            held_out=float(self.agrees[scored].mean()) if scored.any() else None,
            held_out_count=int(scored.sum()),
            training=float(self.agrees[training].mean()),
            training_count=int(training.sum()),
            baseline=float(commonest[scored if scored.any() else training].mean()),
        )

    @cached_property
    def photo_labels(self) -> tuple[str, ...]:
        """What each photo is called without its file's name: its folder's class and its number there, as "cats 12"."""
        counts: Counter[int] = Counter()
        labels = []
        for folder in self.folders.tolist():
            counts[folder] += 1
            labels.append("the query" if folder < 0 else f"{self.classes[folder]} {counts[folder]}")
        return tuple(labels)

    def photo_name(self, row: int) -> str:
        """The photo's path within its folder if the study kept it, and otherwise its entry in `photo_labels`."""
        return (self.facts.photo_names and self.facts.photo_names[row]) or self.photo_labels[row]

    def rows_named(self, name: str) -> list[int]:
        """The photos that a file's name or path may mean."""
        digests = self.facts.name_digests
        return digests.rows(name) if digests else rows_named(name, self.facts.photo_names)

    def example(self, leaf: int) -> int | None:
        """The row of the clearest training photo at a leaf, among those on which tree and network agree, if any.

        Clearest means that its strengths lie furthest from the threshold, over the concepts on the way to the leaf.
        """
        rows = np.flatnonzero((self.leaves == leaf) & ~self.held_out & self.agrees & ~self.withdrawn)
        asked = [test.concept for test in self.tree.paths[leaf]]
        margins = np.abs(self.strengths[rows][:, asked].astype(float) - self.threshold).sum(axis=1)
        return int(rows[margins.argmax()]) if len(rows) else None

    def thumbnail(self, row: int) -> str | None:
        """The photo's name in `Study.files`, or None if it was withdrawn or the study holds no photos."""
        return thumbnail_file(row) if thumbnail_file(row) in self.study.files else None

    def segment(self, row: int, concept: int) -> NDArray[np.bool_] | None:
        """A mask over the thumbnail, of the segment that has most of the concept. None in a study without photos."""
        if segment_map_file(row) not in self.study.files:
            return None
        segment_map = picture_pixels(self.study, segment_map_file(row))[..., 0]
        return np.asarray(segment_map == int(self.winners[row, concept]) + 1)


def read_explanation(study: Study) -> Explanation:
    """The typed contents of an ACDTE study. Raises `UserError` if it is damaged or of another kind."""
    if study.kind != KIND:
        raise UserError(f"This is a {study.kind} study. Make one of the right kind with 'pellucid explain acdte'.")
    with damage_in("its tree, concepts or names"):
        facts = Facts.model_validate(study.facts[KIND])
        classes = tuple(study.names[class_key(i)].text for i in range(len(facts.tree.nodes[0].counts)))
        names = {key: study.names[key] for key in map(concept_key, range(len(facts.concepts)))}
        photos = len(study.arrays["answers"])
    arrays = {
        name: study.checked_array(name, shape, kinds)
        for name, kinds, shape in (
            ("bits", "b", (photos, len(names))),
            ("strengths", "f", (photos, len(names))),
            ("winners", "iu", (photos, len(names))),
            ("answers", "iu", (photos,)),
            ("folders", "iu", (photos,)),
            ("held_out", "b", (photos,)),
        )
    }
    all_counts = [node.counts for node in facts.tree.nodes] + [concept.class_counts for concept in facts.concepts]
    if (
        any(len(counts) != len(classes) or min(counts, default=-1) < 0 for counts in all_counts)
        or not set(facts.tree.concepts) <= set(range(len(names)))
        or not np.isin(arrays["answers"], range(len(classes))).all()
        or not np.isin(arrays["folders"], range(-1, len(classes))).all()
        or arrays["held_out"].all()
        or (facts.query or 0) >= photos
        or len(facts.photo_names) not in (0, photos)
        or (facts.name_digests and len(facts.name_digests.photos) != photos)
    ):
        raise damaged("its counts")
    edits = read_edits(study)
    portraits = {key: portrait for key, portrait in read_portraits(study).items() if key not in edits.hidden}
    concepts = tuple(
        AcdteConcept(
            key,
            name.text,
            name.source,
            portraits.get(key),
            found.class_counts,
            found.photos,
            hidden=key in edits.hidden,
        )
        for (key, name), found in zip(names.items(), facts.concepts, strict=True)
    )
    return Explanation(study, facts, classes, concepts, read_network_facts(study), **arrays, edits=edits)
