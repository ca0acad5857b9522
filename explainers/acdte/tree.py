"""A decision tree on yes-or-no questions: its rules, and the smallest change that gives another answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Bits = Sequence[bool] | NDArray[np.bool_]
"""For each concept, whether a photo has it."""


class Test(NamedTuple):
    """One answered question."""

    node: int
    concept: int
    present: bool


@dataclass(frozen=True)
class Node:
    counts: tuple[int, ...]
    """The training photos that reach it, by the network's answer."""
    concept: int | None = None
    """What a fork asks about. None at a leaf."""
    children: tuple[int, ...] = ()
    """The nodes for "no" and for "yes"."""

    @property
    def answer(self) -> int:
        return self.counts.index(max(self.counts))


@dataclass(frozen=True)
class Rule:
    leaf: int
    tests: tuple[Test, ...]
    """From the root down."""
    answer: int
    agreeing: int
    """The training photos at the leaf to which the network gives this answer."""
    photos: int


@dataclass(frozen=True)
class Counterfactual:
    flips: tuple[Test, ...]
    """The answers that would have to be given instead."""
    rule: Rule

    def apply(self, bits: Bits) -> NDArray[np.bool_]:
        changed = np.array(bits, bool)
        for flip in self.flips:
            changed[flip.concept] = flip.present
        return changed


@dataclass(frozen=True)
class Tree:
    nodes: tuple[Node, ...]
    """The root is node 0, and a node comes after its parent."""

    def __post_init__(self) -> None:
        children = sorted(child for node in self.nodes for child in node.children)
        if not self.nodes or children != list(range(1, len(self.nodes))):
            raise ValueError("every node but the root needs exactly one parent")
        for number, node in enumerate(self.nodes):
            if len(node.children) != (0 if node.concept is None else 2) or min(node.children, default=np.inf) <= number:
                raise ValueError("a fork needs a concept and two later nodes")
        if any(len({test.concept for test in path}) < len(path) for path in self.paths):
            raise ValueError("a path may ask about a concept only once")

    @cached_property
    def paths(self) -> tuple[tuple[Test, ...], ...]:
        """For each node, the answers that lead to it. Their number is its depth."""
        paths: list[tuple[Test, ...]] = [()] * len(self.nodes)
        for number, node in enumerate(self.nodes):
            if node.concept is not None:
                for present, child in zip((False, True), node.children, strict=True):
                    paths[child] = (*paths[number], Test(number, node.concept, present))
        return tuple(paths)

    @cached_property
    def rules(self) -> dict[int, Rule]:
        """By leaf."""
        return {
            number: Rule(number, self.paths[number], node.answer, max(node.counts), sum(node.counts))
            for number, node in enumerate(self.nodes)
            if node.concept is None
        }

    @cached_property
    def concepts(self) -> tuple[int, ...]:
        """The concepts that are asked about, in the order of the nodes."""
        return tuple(dict.fromkeys(node.concept for node in self.nodes if node.concept is not None))

    @property
    def depth(self) -> int:
        return max(map(len, self.paths))

    def rule(self, bits: Bits) -> Rule:
        """The rule that applies to a photo."""
        number = 0
        while (concept := self.nodes[number].concept) is not None:
            number = self.nodes[number].children[bool(bits[concept])]
        return self.rules[number]

    def predict(self, bits: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The tree's answer for each row."""
        return np.array([self.rule(row).answer for row in bits], np.intp)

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
