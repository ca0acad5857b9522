"""Training on a table."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pellucid.common.errors import UserError
from pellucid.common.progress import Progress
from pellucid.explainers.perceptron.examples import Examples
from pellucid.explainers.perceptron.trace import Activation, Trace
from pellucid.explainers.perceptron.training import MAX_STEPS, train

MAX_WORK = 10_000_000_000
"""Iterations times inputs. It bounds the time, and the size of the stored weights."""
_USUAL_STEPS = 10_000
_USUAL_MOST_PASSES = 100


def train_table(
    examples: Examples,
    rng: np.random.Generator,
    *,
    activation: Activation,
    rate: float | None,
    tolerance: float,
    passes: int | None,
    steps: int | None,
    progress: Progress,
) -> Trace:
    """Visit the rows in a new random order on each pass, until `passes` or `steps` run out."""
    rows, width = examples.inputs.shape
    if passes is None and steps is None:
        passes = min(math.ceil(_USUAL_STEPS / rows), _USUAL_MOST_PASSES)
    total = min(limit for limit in (steps, passes and passes * rows) if limit)
    most = min(MAX_STEPS, MAX_WORK // width)
    if total > most:
        raise UserError(
            f"That would be {total:,} iterations, and the limit for this table is {most:,}. "
            "Ask for fewer --passes or --steps."
        )

    def orders() -> Iterator[list[int]]:
        for done in range(0, total, rows):
            yield rng.permutation(rows)[: total - done].tolist()

    trace = train(
        examples.inputs,
        examples.goals,
        # Small enough that the first guesses are unsure, however many inputs there are.
        rng.uniform(-0.5, 0.5, size=(width,)) / np.sqrt(width),
        orders(),
        row_numbers=examples.row_numbers,
        # A standardised row's squared length is about its width, so one step mends about a twentieth of its error.
        rate=rate or float(f"{0.05 / width:.1g}"),
        activation=activation,
        tolerance=tolerance,
        on_checkpoint=lambda done: progress.update("Training", done, total),
    )
    progress.update("Training", total, total)
    correct = int(((examples.inputs @ trace.final_weights > 0) == (examples.goals > 0)).sum())
    return replace(trace, table=replace(examples.facts, passes=math.ceil(len(trace) / rows), correct=correct))
