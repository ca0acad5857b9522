"""What MACO draws (`Target`), and with which settings (`Drawing`)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from pellucid.common.validation import validated

MAX_SIZE = 4096
"""The largest side of a picture, in pixels."""

Vector = NDArray[np.floating[Any]]
_CropSide = Annotated[float, Field(ge=0.02, le=2)]


@dataclass(frozen=True, eq=False)
class Target:
    """A direction in one stage's features. A picture's score is its dot product with it, times their cosine."""

    direction: Vector
    """One value for each channel of the stage."""
    stage: int = -1
    """An index into `Network.stages`. One past the last stands for `Network.vectors`."""
    focus: float = 0.5
    """How far from a crop's centre the features count, as a share of the way to its edge."""
    traits: Mapping[int, Vector] = field(default_factory=dict)
    """Directions in earlier stages, scored alike. Each one's length is its weight beside `direction`."""
    baselines: Mapping[int, Vector] = field(default_factory=dict)
    """For each stage whose features are standardised before they are scored: 2 x channels, the mean and deviation."""


class Drawing(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """The settings of one optimisation. The defaults give one subject with an outline of its own."""

    size: int = Field(default=768, ge=32, le=MAX_SIZE)
    """The canvas's side in pixels."""
    steps: int = Field(default=128, ge=1, le=100_000)
    crops: int = Field(default=1, ge=1, le=1024)
    """Crops that the network sees in each step."""
    crop: tuple[_CropSide, _CropSide] | None = None
    """The range of their sides, as shares of the canvas.

    By default they shrink from the whole canvas, which settles the subject, to a size that resolves its pixels. With a
    range, the picture has many subjects and no outline.
    """
    brisk: bool = False
    """Even out each crop's gradient. That raises a logit sooner, but flattens a concept's form. `crop` implies it."""
    small_inputs: bool = False
    """Whether the objective takes crops smaller than the network's own size, which makes the first steps quicker."""
    smoothness: float = Field(default=1.3, ge=0.5, le=3)
    """How fast the magnitude falls with frequency: 1 is harsh, 1.6 painterly."""
    contrast: float = Field(default=1.5, gt=0, le=10)
    """The standard deviation of lightness, before the sigmoid that maps it to 0 to 1."""
    saturation: float = Field(default=1.4, ge=0, le=10)
    """The magnitude of colour, relative to that of lightness. 0 is grey."""
    seed: int = Field(default=0, ge=0, lt=2**63)
    snapshots: int = Field(default=8, ge=0, le=64)
    """How many earlier states to keep, the first noise among them."""

    def changed(self, **settings: Any) -> Self:
        """A copy with those of the settings that are not None. A bad one is refused in one line."""
        given = {name: value for name, value in settings.items() if value is not None}
        return validated(type(self), self.model_dump() | given, "picture setting")
