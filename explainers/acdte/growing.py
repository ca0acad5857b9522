"""Growing a tree that also chooses each concept's cut-off: the score that a photo's best segment must pass.

A `question` is one concept with one cut-off, by its index in `Questions`. While the tree grows, a photo near a cut-off
goes partly each way. That favours wide gaps, which hold on other photos, over cut-offs that happen to suit these.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr, expit

from pellucid.explainers.acdte.stages import Indices, Vectors
from pellucid.explainers.acdte.tree import Node, Tree

MAX_COVER = 0.45
"""The largest mean share of a photo's segments that may show a concept, where any does. More is no longer a part."""
_TEXTURE_GAIN = 0.1
"""The share of the training photos that a tree must gain, to be allowed concepts that are no parts."""
_CUT_OFFS = 16
"""How many are tried for each concept."""
_SOFTNESS = 0.2
"""How near a cut-off a photo goes partly each way, in deviations of the photos' best scores."""
_LEAST_PHOTOS, _LEAF_COST = 3, 0.5
"""The fewest training photos at a leaf, and how many more of them a leaf must get right to be worth having."""
_TREES, _REFINEMENTS = 6, 2
_NEGLIGIBLE = 0.01
"""A photo of which less reaches a node is left out of the choice there."""


@dataclass(frozen=True)
class Questions:
    """All that a tree may ask."""

    concepts: Indices
    cut_offs: Vectors
    chances: Vectors
    """Photos x questions: how much of each photo goes the way of "yes". Above 0.5, it has the concept."""
    parts: NDArray[np.bool_]
    """Whether the concept keeps within `MAX_COVER` at this cut-off, or else to one segment of a photo."""

    @classmethod
    def of(cls, scores: Sequence[Vectors], classes: int) -> "Questions":
        """The questions for detectors with these scores: segments x concepts for each photo. None may be empty."""
        best = np.stack([photo.max(axis=0) for photo in scores])
        low, high = np.quantile(best, [0.2, 1 - 0.2 / classes], axis=0)
        levels = np.linspace(low, high, _CUT_OFFS + 2, dtype=np.float32)[1:-1]
        excess = np.zeros(levels.shape)
        for photo in scores:
            shown = (photo[:, None] > levels).sum(axis=0)
            excess += (shown > 0) * (shown - max(1, MAX_COVER * len(photo))) / len(photo)
        steps, concepts = np.nonzero(levels < best.max(axis=0))
        cut_offs, widths = levels[steps, concepts], _SOFTNESS * best.std(axis=0)[concepts] + 1e-6
        # Clipped, since arithmetic on numbers that are all but zero is many times slower.
        chances = expit(((best.take(concepts, axis=1) - cut_offs) / widths).clip(-12, 12))
        return cls(concepts, cut_offs, chances, excess[steps, concepts] <= 0)

    def only(self, kept: NDArray[np.bool_]) -> "Questions":
        """The questions that this mask marks."""
        chances = self.chances.compress(kept, axis=1)  # Indexing would scatter each photo's row in memory.
        return Questions(self.concepts[kept], self.cut_offs[kept], chances, self.parts[kept])


@dataclass
class _Branch:
    """A node of a growing tree: a leaf, or a question with the branches for "no" and "yes"."""

    question: int = -1
    children: list["_Branch"] = field(default_factory=list)

    def asked(self) -> Iterator[int]:
        """The questions here and below."""
        if self.children:
            yield self.question
        for child in self.children:
            yield from child.asked()


def grow_tree(
    questions: Questions, textures: NDArray[np.bool_], answers: Indices, classes: int, depth: int, seed: int
) -> tuple[Tree, dict[int, float]]:
    """A tree about parts that predicts the photos' `answers`, and a cut-off for each concept that it could ask about.

    Some collections, such as fabrics, have no parts. So the concepts that are marked as `textures` may fill a photo, if
    the tree is then right for far more photos. A concept outside the tree gets the cut-off that tells most by itself.
    """
    tree, cut_offs = _best_tree(questions.only(questions.parts), answers, classes, depth, seed)
    needed = _agreeing(tree) + _TEXTURE_GAIN * len(answers)
    if needed <= len(answers):
        wide = _best_tree(questions.only(questions.parts | textures[questions.concepts]), answers, classes, depth, seed)
        if _agreeing(wide[0]) >= needed:
            return wide
    return tree, cut_offs


def _agreeing(tree: Tree) -> int:
    return sum(rule.agreeing for rule in tree.rules.values())


def _best_tree(
    questions: Questions, answers: Indices, classes: int, depth: int, seed: int
) -> tuple[Tree, dict[int, float]]:
    if not len(questions.concepts):
        return Tree((Node(tuple(np.bincount(answers, minlength=classes).tolist())),)), {}
    grower = _Grower(questions, np.eye(classes, dtype=np.float32)[answers])
    everyone, rng = np.ones(len(answers), np.float32), np.random.default_rng(seed)
    trees = []
    for attempt in range(_TREES):  # A greedy tree may spend its few levels badly, so the others see half the concepts.
        root = grower.grow(depth, rng if attempt else None)
        grower.prune(root, everyone)
        for _ in range(_REFINEMENTS):
            grower.refine(root, root, everyone)
        trees.append((grower.prune(root, everyone), root))
    root = max(trees, key=lambda scored: scored[0])[1]
    grower.simplify(root, everyone > 0)
    ranked = [*np.argsort(-grower.disorder(everyone), kind="stable"), *root.asked()]  # Of a concept's, the last counts.
    return grower.as_tree(root), {int(questions.concepts[each]): float(questions.cut_offs[each]) for each in ranked}


@dataclass(frozen=True)
class _Grower:
    """The steps of growing. `weights` say how much of each photo reaches a branch, from 0 to 1."""

    questions: Questions
    answers: Vectors
    """Photos x classes, with a 1 at the network's answer."""

    def grow(self, depth: int, rng: np.random.Generator | None) -> _Branch:
        """A greedy tree by entropy, level by level. With `rng`, each fork chooses among half the concepts."""
        root, concepts = _Branch(), self.questions.concepts
        queue = [(root, np.ones(len(self.answers), np.float32), list[int]())]
        for branch, weights, path in queue:
            counts = weights @ self.answers
            if len(path) == depth or counts.sum() - counts.max() < _LEAF_COST:
                continue
            allowed = self._consistent(root) & ~np.isin(concepts, concepts[path])
            if rng:
                allowed &= (rng.random(concepts.max() + 1) < 0.5)[concepts]
            disorder = np.where(allowed, self.disorder(weights), np.inf)
            if np.isfinite(disorder.min()):
                branch.question, branch.children = int(disorder.argmin()), [_Branch(), _Branch()]
                queue += [(*side, [*path, branch.question]) for side in self._sides(branch, weights)]
        return root

    def disorder(self, weights: Vectors) -> Vectors:
        """For each question, the answers' entropy that it leaves. Infinite if too few photos would go one way."""
        rows = np.flatnonzero(weights > _NEGLIGIBLE)
        reached = self.answers[rows] * weights[rows, None]
        reached = reached[:, reached.any(axis=0)]
        yes = reached.T @ self.questions.chances[rows]
        sides = np.stack([yes, (reached.sum(axis=0)[:, None] - yes).clip(0)])
        sizes = sides.sum(axis=1)
        entropy = (entr(sides).sum(axis=1) - entr(sizes)).sum(axis=0)
        return np.where(sizes.min(axis=0) > _LEAST_PHOTOS - 0.5, entropy, np.inf)

    def prune(self, branch: _Branch, weights: Vectors) -> float:
        """Cut off the forks that are not worth their leaves. Gives the photos that are right, less the leaves' cost."""
        as_leaf = float((weights @ self.answers).max()) - _LEAF_COST
        if branch.children and (as_fork := sum(self.prune(*side) for side in self._sides(branch, weights))) > as_leaf:
            return as_fork
        branch.children = []
        return as_leaf

    def refine(self, root: _Branch, branch: _Branch, weights: Vectors) -> Vectors:
        """From the leaves up, give each fork the question that best sends photos to the side that gets them right.

        This is tree alternating optimisation. It gives, for each photo, how much of it the branch gets right.
        """
        if not branch.children:
            return self.answers[:, (weights @ self.answers).argmax()]
        no, yes = (self.refine(root, *side) for side in self._sides(branch, weights))
        rows, concepts = np.flatnonzero(weights > _NEGLIGIBLE), self.questions.concepts
        gains = (weights * (yes - no))[rows] @ self.questions.chances[rows]
        others = list(root.asked())
        others.remove(branch.question)
        allowed = ~np.isin(concepts, concepts[others])
        allowed[branch.question] = True
        branch.question = int(np.where(allowed, gains, -np.inf).argmax())
        return np.asarray(no + self.questions.chances[:, branch.question] * (yes - no))

    def simplify(self, branch: _Branch, here: NDArray[np.bool_]) -> set[int]:
        """With each photo going one way, remove the forks that part too few of them, or whose leaves all agree.

        `here` marks the photos that reach the branch. Gives the answers of its leaves.
        """
        while branch.children:
            sides = self._parted(branch, here)
            if min(sizes := [side.sum() for side in sides]) >= _LEAST_PHOTOS:
                if len(found := set[int]().union(*map(self.simplify, branch.children, sides))) > 1:
                    return found
                branch.children = []
            else:
                larger = branch.children[int(np.argmax(sizes))]
                branch.question, branch.children = larger.question, larger.children
        return {int(self.answers[here].sum(axis=0).argmax())}

    def as_tree(self, root: _Branch) -> Tree:
        """The finished tree, with its nodes in breadth-first order."""
        queue, nodes = [(root, np.ones(len(self.answers), bool))], []
        for branch, here in queue:
            counts = tuple(self.answers[here].sum(axis=0).astype(int).tolist())
            if branch.children:
                nodes.append(Node(counts, int(self.questions.concepts[branch.question]), (len(queue), len(queue) + 1)))
                queue += zip(branch.children, self._parted(branch, here), strict=True)
            else:
                nodes.append(Node(counts))
        return Tree(tuple(nodes))

    def _consistent(self, root: _Branch) -> NDArray[np.bool_]:
        """A mask of the questions that give no concept a second cut-off. A concept means one thing in a whole tree."""
        asked = list(root.asked())
        allowed = ~np.isin(self.questions.concepts, self.questions.concepts[asked])
        allowed[asked] = True
        return allowed

    def _sides(self, branch: _Branch, weights: Vectors) -> Iterator[tuple[_Branch, Vectors]]:
        yes = weights * self.questions.chances[:, branch.question]
        return zip(branch.children, (weights - yes, yes), strict=True)

    def _parted(self, branch: _Branch, here: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        yes = self.questions.chances[:, branch.question] > 0.5
        return here & ~yes, here & yes
