"""What users can set."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from pellucid.explainers.mlp.network import DEFAULT_HIDDEN, checked_hidden
from pellucid.explainers.mlp.tasks import DEFAULT_POINTS, FEWEST_POINTS, Task
from pellucid.sketches.sides import SidesParams

MOST_EXAMPLES = 500
"""In the picture at once."""
MOST_SCRIPTED_EXAMPLES = 400
"""It leaves room for visitors' own."""
_MOST_NEURONS = 64
"""Fewer than a study may have, since a performance keeps every step of three tasks."""


def _as_list(sizes: object) -> object:
    return str(sizes).split(",") if isinstance(sizes, str | int) else sizes


def _few_enough(hidden: tuple[int, ...]) -> tuple[int, ...]:
    return checked_hidden(hidden, _MOST_NEURONS)


class Params(SidesParams):
    """With a study, `task`, `examples` and `hidden` are the study's own."""

    task: Task | None = None
    """Show just this task. Unset, one perceptron fails at a first task, and the network goes on to others."""
    examples: int = Field(DEFAULT_POINTS, ge=FEWEST_POINTS, le=MOST_SCRIPTED_EXAMPLES)
    """The number of examples in each task."""
    hidden: Annotated[tuple[int, ...], BeforeValidator(_as_list), AfterValidator(_few_enough)] = DEFAULT_HIDDEN
    """The neurons in each hidden layer, with commas between them."""
    boundaries: int = Field(36, ge=0, le=200)
    """The most earlier boundaries that stay behind."""
