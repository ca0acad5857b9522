"""The study's photos as the piece sorts them: by node, by colour, and into locks of threads that travel together."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Floats
from pellucid.explainers.acdte import Explanation, Tree

Rows = NDArray[np.intp]
THRIFTY_THREADS = 110
"""About how many threads a screen without a GPU can keep in motion."""
_LOCKS = 44
_SEED = 5
"""Fixed, so that one performance ends in the very tangle with which the next begins."""


@dataclass(frozen=True, eq=False)
class Flock:
    explanation: Explanation

    def __len__(self) -> int:
        return len(self.explanation.answers)

    @property
    def tree(self) -> Tree:
        return self.explanation.tree

    @cached_property
    def routes(self) -> tuple[tuple[int, ...], ...]:
        """For each node, the nodes from the root to itself."""
        return tuple((*(test.node for test in path), node) for node, path in enumerate(self.tree.paths))

    @cached_property
    def levels(self) -> NDArray[np.intp]:
        return np.array([len(path) for path in self.tree.paths])

    @cached_property
    def beneath(self) -> NDArray[np.bool_]:
        """Whether the way to the column's node leads through the row's."""
        table = np.zeros((len(self.routes),) * 2, bool)
        for node, route in enumerate(self.routes):
            table[list(route), node] = True
        return table

    @cached_property
    def members(self) -> tuple[Rows, ...]:
        """For each node, the photos that reach it, held out or not."""
        return tuple(np.flatnonzero(below[self.explanation.leaves]) for below in self.beneath)

    @cached_property
    def tallies(self) -> NDArray[np.intp]:
        """For each node, its photos by the network's answer."""
        classes = len(self.explanation.classes)
        return np.array([np.bincount(self.explanation.answers[rows], minlength=classes) for rows in self.members])

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(np.maximum(self.tallies.sum(axis=1), 1) / len(self))

    @cached_property
    def is_fork(self) -> NDArray[np.bool_]:
        return np.array([bool(node.children) for node in self.tree.nodes])

    @cached_property
    def forks(self) -> list[int]:
        return list(map(int, np.flatnonzero(self.is_fork)))

    @cached_property
    def sides(self) -> dict[int, tuple[int, int]]:
        """Each fork's right and left branch. A limb sheds its lesser branches to either side, to stay in balance."""
        sides, leans = {}, {0: 0.0}
        for fork in self.forks:
            light, heavy = sorted(self.tree.nodes[fork].children, key=lambda child: self.shares[child])
            way = -1 if leans[fork] > 0 else 1
            sides[fork] = (heavy, light) if way > 0 else (light, heavy)
            leans[heavy], leans[light] = leans[fork] + way * self.shares[light], -way * 1e-9
        return sides

    @cached_property
    def leaves(self) -> list[int]:
        """From right to left, looking the way that the tree grows."""
        return sorted(
            self.tree.rules,
            key=lambda leaf: [self.sides[fork].index(child) for fork, child in pairwise(self.routes[leaf])],
        )

    @cached_property
    def homes(self) -> list[int]:
        """The largest leaf of each class that has one."""
        rising = sorted(self.leaves, key=lambda leaf: self.shares[leaf])
        return list({self.tree.nodes[leaf].answer: leaf for leaf in rising}.values())

    @cached_property
    def locks(self) -> Rows:
        """Each photo's lock. A lock holds photos of one colour, mostly bound for one leaf."""
        order = np.lexsort((self.explanation.leaves, self.explanation.answers))
        stretch = np.arange(len(self)) * min(_LOCKS, len(self) // 2 + 1) // len(self)
        locks = np.empty(len(self), np.intp)
        locks[order] = np.unique(stretch + self.explanation.answers[order], return_inverse=True)[1]
        return locks

    def chance(self, purpose: int, columns: int, own: float = 1.0, together: int = 1) -> Floats:
        """Normal random numbers for each photo: those of so many locks `together`, but for a share of its `own`."""
        rng = np.random.default_rng([_SEED, purpose])
        groups = self.locks if together == 1 else self.locks // together + self.explanation.answers
        shared = rng.normal(size=(groups.max() + 1, columns))[groups]
        return np.asarray(np.sqrt(1 - own**2) * shared + own * rng.normal(size=shared.shape))

    def merged(self, most: int) -> tuple[Rows, Floats]:
        """About `most` photos that stand for all, and for how many each stands. Every stray keeps a thread."""
        if len(self) <= most:
            return np.arange(len(self)), np.ones(len(self))
        kinds = self.explanation.leaves * len(self.explanation.classes) + self.explanation.answers
        groups = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
        spare = max(most - len(groups), most // 2) / len(self)
        parts = [part for rows in groups for part in np.array_split(rows, 1 + int(len(rows) * spare))]
        parts = [part for part in parts if len(part)]
        return np.array([part[0] for part in parts]), np.array([len(part) for part in parts], float)
