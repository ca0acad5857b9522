"""A decision tree on yes-or-no questions: its rules, and the smallest change that gives another answer.

A question asks whether a photo has a concept. Concepts and nodes are indices, and an `answer` is a class's index.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Bits = Sequence[bool] | NDArray[np.bool_]
"""For each concept, whether a photo has it."""


class Test(NamedTuple):
    """One step down the tree: at `node`, the photo has `concept` or lacks it."""

    node: int
    concept: int
    present: bool


@dataclass(frozen=True)
class Node:
    """A fork, which asks about one concept, or a leaf."""

    counts: tuple[int, ...]
    """For each class, the number of training photos that reach this node and get that answer from the network."""
    concept: int | None = None
    """What a fork asks about. None at a leaf."""
    children: tuple[int, ...] = ()
    """The indices of the nodes for "no" and for "yes". Empty at a leaf."""

    @property
    def answer(self) -> int:
        """The network's commonest answer here."""
        return self.counts.index(max(self.counts))


@dataclass(frozen=True)
class Rule:
    """The way to one leaf: a photo that passes all the `tests` gets the `answer`."""

    leaf: int
    tests: tuple[Test, ...]
    """From the root down."""
    answer: int
    agreeing: int
    """The number of training photos at the leaf to which the network gives this answer."""
    photos: int
    """The number of training photos at the leaf."""


@dataclass(frozen=True)
class Counterfactual:
    """A change in a photo's concepts, and the rule that would then apply."""

    flips: tuple[Test, ...]
    """The tests of `rule` that the photo fails as it is."""
    rule: Rule

    def apply(self, bits: Bits) -> NDArray[np.bool_]:
        """A copy of `bits` with the flips made."""
        changed = np.array(bits, bool)
        for flip in self.flips:
            changed[flip.concept] = flip.present
        return changed


@dataclass(frozen=True)
class Tree:
    """A binary tree. It raises `ValueError` unless its nodes form one, with no concept twice on a path."""

    nodes: tuple[Node, ...]
    """The root is node 0, and a node comes after its parent."""

    def __post_init__(self) -> None:
        children = sorted(child for node in self.nodes for child in node.children)
        if not self.nodes or children != list(range(1, len(self.nodes))):
            raise ValueError("every node but the root needs exactly one parent")
        for index, node in enumerate(self.nodes):
            if len(node.children) != (0 if node.concept is None else 2) or min(node.children, default=np.inf) <= index:
                raise ValueError("a fork needs a concept and two later nodes")
        if any(len({test.concept for test in path}) < len(path) for path in self.paths):
            raise ValueError("a path may ask about a concept only once")

    @cached_property
    def paths(self) -> tuple[tuple[Test, ...], ...]:
        """For each node, the tests that lead to it from the root. Their number is its depth."""
        paths: list[tuple[Test, ...]] = [()] * len(self.nodes)
        for index, node in enumerate(self.nodes):
            if node.concept is not None:
                for present, child in zip((False, True), node.children, strict=True):
                    paths[child] = (*paths[index], Test(index, node.concept, present))
        return tuple(paths)

    @cached_property
    def rules(self) -> dict[int, Rule]:
        """Each leaf's rule, by the leaf's index."""
        return {
            index: Rule(index, self.paths[index], node.answer, max(node.counts), sum(node.counts))
            for index, node in enumerate(self.nodes)
            if node.concept is None
        }

    @cached_property
    def concepts(self) -> tuple[int, ...]:
        """The concepts that are asked about, in the order of the nodes."""
        return tuple(dict.fromkeys(node.concept for node in self.nodes if node.concept is not None))

    @property
    def depth(self) -> int:
        """The most questions on the way to any leaf."""
        return max(map(len, self.paths))

    def rule(self, bits: Bits) -> Rule:
        """The rule that applies to a photo."""
        index = 0
        while (concept := self.nodes[index].concept) is not None:
            index = self.nodes[index].children[bool(bits[concept])]
        return self.rules[index]

    def predict(self, bits: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The tree's answer for each row of `bits`, which is photos x concepts."""
        return np.array([self.rule(row).answer for row in bits], np.intp)

    def counted(self, bits: NDArray[np.bool_], answers: NDArray[np.intp]) -> "Tree":
        """The same questions, with the counts of these photos (photos x concepts) and the network's `answers`."""
        nodes = []
        for node, path in zip(self.nodes, self.paths, strict=True):
            here = (bits[:, [test.concept for test in path]] == [test.present for test in path]).all(axis=1)
            nodes.append(replace(node, counts=tuple(np.bincount(answers[here], minlength=len(node.counts)).tolist())))
        return Tree(tuple(nodes))

    def renumbered(self, order: Sequence[int]) -> "Tree":
        """The same tree, in which the concept that was `order[i]` is concept i."""
        numbers: dict[int | None, int] = {old: new for new, old in enumerate(order)}
        return Tree(tuple(replace(node, concept=numbers.get(node.concept)) for node in self.nodes))

    def counterfactual(self, bits: Bits, toward: int | None = None) -> Counterfactual | None:
        """The fewest flips that reach a leaf of another class, or of the class `toward`. None if there is no such leaf.

        Ties go to the leaf with more training photos. This is a statement about the tree, not about the network.
        """
        own = self.rule(bits).answer
        options = [
            Counterfactual(tuple(test for test in rule.tests if bits[test.concept] != test.present), rule)
            for rule in self.rules.values()
            if (rule.answer != own if toward is None else rule.answer == toward)
        ]
        return min(options, key=lambda option: (len(option.flips), -option.rule.photos), default=None)
