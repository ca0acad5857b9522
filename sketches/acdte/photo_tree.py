"""The study's decision tree with the photos that reach each node, and one photo's journey through it.

Photos, nodes, concepts and classes are indices into the study. Node 0 is the root, and a fork is a node that asks
whether a photo has a concept.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Floats
from pellucid.explainers.acdte import Explanation, Rule, Test
from pellucid.sketches.shots import GOLDEN_TURN

Indices = NDArray[np.intp]
THRIFTY_THREADS = 110
"""About how many threads a screen without a GPU can keep in motion."""
_BUNDLE_COUNT = 44
_SEED = 5
"""Fixed, so that one performance ends in the very tangle with which the next begins."""


class VisitorThread(NamedTuple):
    """All that stays of a visitor's picture."""

    number: int
    """How many came before it today. Its shape follows from this."""
    leaf: int
    answer: int | None
    """The network's class for it, if that may be said."""
    among_classes: bool
    """Whether the network's first choice, among all its outputs, is one of the study's classes."""


@dataclass(frozen=True)
class Journey:
    """One photo's way through the tree, and the way that it would take with some answers flipped."""

    photo: int
    rule: Rule
    flips: tuple[Test, ...] = ()
    """The flipped answers, from the root on."""
    counterfactual: Rule | None = None
    """The rule to which they lead."""
    visitor: VisitorThread | None = None
    """If it is a visitor's picture that travels, its thread. `photo` is then just one with the same rule."""

    @property
    def thread(self) -> int | VisitorThread:
        """Whose thread it follows."""
        return self.visitor or self.photo

    @property
    def tests(self) -> tuple[Test, ...]:
        """The questions and answers on the counterfactual's way if there is one, and else on the photo's own."""
        return (self.counterfactual or self.rule).tests

    @property
    def without_flips(self) -> "Journey":
        """The photo's own journey."""
        return Journey(self.photo, self.rule, visitor=self.visitor)


class PhotoTree:
    """Tables about the tree and its photos, none of which depends on the picture. Its length counts photos."""

    def __init__(self, explanation: Explanation) -> None:
        self.explanation, self.nodes = explanation, explanation.tree.nodes
        self.depth = explanation.tree.depth
        """The most questions that any photo is asked."""
        self.routes = [(*(test.node for test in path), node) for node, path in enumerate(explanation.tree.paths)]
        """For each node, the nodes from the root to itself."""
        self.levels: Indices = np.array([len(route) - 1 for route in self.routes])
        """For each node, the number of questions before it."""
        self.leads_to = np.array([[node in route for route in self.routes] for node in range(len(self.routes))])
        """Whether the row's node lies on the route to the column's, (nodes, nodes)."""
        self.photos_at = [np.flatnonzero(below[explanation.leaves]) for below in self.leads_to]
        """For each node, the photos that reach it, held out or not."""
        answers, classes = explanation.answers, len(explanation.classes)
        self.class_counts = np.array([np.bincount(answers[photos], minlength=classes) for photos in self.photos_at])
        """How many of each node's photos the network gives each class, (nodes, classes)."""
        self.shares: Floats = np.maximum(self.class_counts.sum(axis=1), 1) / len(self)
        """For each node, the share of all photos that reach it. An empty node counts as one photo."""
        self.is_fork = np.array([bool(node.children) for node in self.nodes])
        self.forks: list[int] = np.flatnonzero(self.is_fork).tolist()
        """The nodes that ask a question, each before those below it."""

    def __len__(self) -> int:
        return len(self.explanation.answers)

    @cached_property
    def sides(self) -> dict[int, tuple[int, int]]:
        """Each fork's right and left child. Yes is always on the right."""
        return {fork: (self.nodes[fork].children[1], self.nodes[fork].children[0]) for fork in self.forks}

    @cached_property
    def leaves(self) -> list[int]:
        """The leaves from right to left, looking the way that the tree grows."""
        return sorted(
            self.explanation.tree.rules,
            key=lambda leaf: [self.sides[fork].index(child) for fork, child in pairwise(self.routes[leaf])],
        )

    @cached_property
    def main_leaves(self) -> list[int]:
        """The largest leaf of each class that has one."""
        rising = sorted(self.leaves, key=lambda leaf: self.shares[leaf])
        return list({self.nodes[leaf].answer: leaf for leaf in rising}.values())

    @cached_property
    def strays(self) -> Indices:
        """The photos on which tree and network disagree, in an order in which neighbours end at different leaves."""
        explanation = self.explanation
        photos = np.flatnonzero(~explanation.agrees)
        leaves = explanation.leaves[photos]
        # The photos of each leaf are spread evenly over the whole order.
        places = np.zeros(len(photos))
        for number, leaf in enumerate(self.leaves):
            count = int(np.count_nonzero(leaves == leaf))
            places[leaves == leaf] = (np.arange(count) + number * GOLDEN_TURN % 1) / max(count, 1)
        return photos[np.argsort(places, kind="stable")]

    @cached_property
    def bundles(self) -> Indices:
        """Each photo's bundle: threads of one class, mostly bound for one leaf, that stay together in the tangle."""
        order = np.lexsort((self.explanation.leaves, self.explanation.answers))
        runs = np.arange(len(self)) * min(_BUNDLE_COUNT, len(self) // 2 + 1) // len(self)
        bundles = np.empty(len(self), np.intp)
        bundles[order] = np.unique(runs + self.explanation.answers[order], return_inverse=True)[1]
        return bundles

    @cached_property
    def stepping_order(self) -> Indices:
        """All photos, for the arrow keys: one from each leaf, the largest first, then another from each, and so on."""
        explanation, ranks = self.explanation, np.zeros(len(self))
        for leaf in self.leaves:
            photos = self.photos_at[leaf]
            ranks[photos[np.lexsort((~explanation.agrees[photos], explanation.withdrawn[photos]))]] = np.arange(
                len(photos)
            )
        return np.lexsort((explanation.leaves, -self.shares[explanation.leaves], ranks))

    def noise(self, stream: int, columns: int, own: float = 1.0, bundles_together: int = 1) -> Floats:
        """Fixed standard normal numbers, (photos, columns), which differ for each `stream`.

        The photos of so many bundles share theirs, but for a part of each one's own, with the deviation `own`.
        """
        rng = np.random.default_rng([_SEED, stream])
        groups = self.bundles if bundles_together == 1 else self.bundles // bundles_together + self.explanation.answers
        shared = rng.normal(size=(groups.max() + 1, columns))[groups]
        return np.asarray(np.sqrt(1 - own**2) * shared + own * rng.normal(size=shared.shape))

    def representatives(self, most: int) -> tuple[Indices, Floats]:
        """About `most` photos that stand for all, and for how many each stands. Each class in each leaf keeps one."""
        if len(self) <= most:
            return np.arange(len(self)), np.ones(len(self))
        kinds = self.explanation.leaves * len(self.explanation.classes) + self.explanation.answers
        groups = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
        spare = max(most - len(groups), most // 2) / len(self)
        parts = [part for photos in groups for part in np.array_split(photos, 1 + int(len(photos) * spare))]
        parts = [part for part in parts if len(part)]
        return np.array([part[0] for part in parts]), np.array([len(part) for part in parts], float)

    def journey(self, photo: int, flipped: frozenset[int] = frozenset()) -> Journey:
        """A photo's journey with the answers about these concepts flipped. Those that are never asked are dropped."""
        tree, bits = self.explanation.tree, self.explanation.bits[photo]
        counterfactual = tree.rule(bits ^ np.isin(np.arange(len(bits)), list(flipped)))
        flips = tuple(test for test in counterfactual.tests if test.concept in flipped)
        return Journey(photo, tree.rule(bits), flips, counterfactual if flips else None)

    def visitor_journey(self, thread: VisitorThread) -> Journey:
        """The journey of a visitor's picture."""
        return Journey(int(self.photos_at[thread.leaf][0]), self.explanation.tree.rules[thread.leaf], visitor=thread)

    def journey_with_counterfactual(self, photo: int, toward: int | None) -> Journey:
        """A photo's journey with the fewest flips that lead to the class `toward`, or to any other if that is None."""
        found = self.explanation.tree.counterfactual(self.explanation.bits[photo], toward)
        return self.journey(photo, frozenset(flip.concept for flip in found.flips) if found else frozenset())
