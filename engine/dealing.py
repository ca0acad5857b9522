"""Choices that do not repeat from one performance to the next."""

import numpy as np
from numpy.random import Generator


def generator_for(seed: int, number: int) -> Generator:
    """The random stream of one performance of a seed. Performances are numbered from 0."""
    return np.random.default_rng([seed, number] if number else seed)


def number_of(rng: Generator) -> int:
    """Which performance of its piece the generator that `prepare` was given belongs to, from 0."""
    return _seed_and_number(rng)[1]


def deal(rng: Generator, count: int, *, turn: int | None = None, pack: int = 0) -> int:
    """An index below `count` for this performance: each comes once, in shuffled order, before any comes again.

    It draws nothing from `rng`, so pieces that have the same seed are dealt the same index in the same performance.
    `turn` stands in for the performance's number, where one takes several indices. Each `pack` has its own order.
    """
    seed, number = _seed_and_number(rng)
    order = np.random.default_rng([seed, count, pack, 1]).permutation(count)
    return int(order[(number if turn is None else turn) % count])


def _seed_and_number(rng: Generator) -> tuple[int, int]:
    sequence = rng.bit_generator.seed_seq
    assert isinstance(sequence, np.random.SeedSequence)
    entropy = sequence.entropy or 0
    return (entropy, 0) if isinstance(entropy, int) else (int(entropy[0]), int(entropy[1]))
