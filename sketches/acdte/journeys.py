"""One photo's way through the tree, and the way that it would take with other answers."""

from dataclasses import dataclass

import numpy as np

from pellucid.explainers.acdte import Rule, Test
from pellucid.sketches.acdte.flock import Flock, Rows


@dataclass(frozen=True)
class Journey:
    row: int
    rule: Rule
    flips: tuple[Test, ...] = ()
    """The changed answers, from the root on."""
    ghost: Rule | None = None
    """Where they lead."""

    @property
    def asked(self) -> tuple[Test, ...]:
        """The questions on the way that it takes now."""
        return (self.ghost or self.rule).tests

    @property
    def unchanged(self) -> "Journey":
        return Journey(self.row, self.rule)


def journey_of(flock: Flock, row: int, flipped: frozenset[int] = frozenset()) -> Journey:
    """`flipped` holds concepts. One that is no longer asked about is forgotten."""
    bits = flock.explanation.bits[row]
    changed = bits ^ np.isin(np.arange(len(bits)), list(flipped))
    ghost = flock.tree.rule(changed)
    flips = tuple(test for test in ghost.tests if test.concept in flipped)
    return Journey(row, flock.tree.rule(bits), flips, ghost if flips else None)


def with_counterfactual(flock: Flock, row: int, toward: int | None) -> Journey:
    found = flock.tree.counterfactual(flock.explanation.bits[row], toward)
    return journey_of(flock, row, frozenset(flip.concept for flip in found.flips) if found else frozenset())


def telling_photo(flock: Flock, rows: Rows, rng: np.random.Generator) -> int:
    """One of these at random, but likelier if its rule is common, has a yes in it, and was not fitted to it."""
    explanation, appeal = flock.explanation, np.zeros(len(flock.routes))
    for leaf, rule in flock.tree.rules.items():
        appeal[leaf] = (
            flock.shares[leaf] * (0.02 + any(test.present for test in rule.tests)) * min(len(rule.tests) + 1, 5) ** 3
        )
    odds = appeal[explanation.leaves[rows]] * (0.05 + explanation.held_out[rows]) * (1e-4 + explanation.agrees[rows])
    return int(rng.choice(rows, p=odds / odds.sum()))


def tour_of(flock: Flock) -> Rows:
    """Every photo, for stepping through: one from each leaf, the largest first, then a second from each, and so on."""
    explanation, turns = flock.explanation, np.zeros(len(flock))
    for leaf in flock.leaves:
        rows = flock.members[leaf]
        turns[rows[np.argsort(~explanation.agrees[rows], kind="stable")]] = np.arange(len(rows))
    return np.lexsort((explanation.leaves, -flock.shares[explanation.leaves], turns))
