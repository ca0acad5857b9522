"""A subject's outline, which is optimised together with its picture.

The network sees the picture only inside the outline, against a ground that changes at every step. So the silhouette has
to excite it too, and nothing is drawn where it would be transparent. Lengths are shares of the canvas's side.
"""

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from pellucid.explainers.maco.spectrum import disc

_FORMING_CELLS, _SETTLED_CELLS = 96, 320
"""The side of the grid that holds the outline, before and after it has settled."""
_AREA = (0.5, 0.34)
"""The share of the canvas that is inside, at first and from halfway through the forming."""
_RATE = (0.3, 0.14)
_EDGE_WIDTH = (0.25, 0.1)
"""In units of the level. This and `_RATE` are given at the start and the end of the forming."""
_ROUNDING, _CENTRING = 0.008, 0.04
"""How far the level is blurred at each step, and how much of it returns to a disc. They keep the subject whole."""
_LEAST_PIECE, _LEAST_HOLE = 0.12, 0.006
"""Smaller pieces are dropped and smaller holes are filled. Both are shares of the largest piece's area."""
_FRINGE_RATE, _FRINGE_DECAY, _MOST_FRINGE = 0.05, 0.08, 0.4


class Outline:
    """The places where a smooth function over the canvas, the level, is above 0.

    While it forms, it starts as a disc and moves freely, with a set area. After `settle`, only its fringe changes.
    """

    def __init__(self, device: torch.device) -> None:
        axis = torch.linspace(-1, 1, _FORMING_CELLS, device=device)
        self._bowl = -2 * (axis[:, None] ** 2 + axis**2)
        self._heights = self._bowl.clone()
        self._within_canvas = disc(_FORMING_CELLS, 0.86, 1).to(device)
        self._fringe: Tensor | None = None
        self._level: Tensor
        self._set_level(0)

    @property
    def settled(self) -> bool:
        """Whether `settle` has been called."""
        return self._fringe is not None

    def opacity(self, side: int) -> Tensor:
        """From 0 to 1, side x side. It is 0 at the canvas's edge."""
        level = self._level if self._fringe is None else self._level + self._fringe
        # Stretched a little, so that the ground is wholly clear and the subject wholly opaque.
        return (resized_map(level, side) / self._edge_width).sigmoid_().sub_(0.02).div_(0.96).clamp_(0, 1)

    def form(self, gradient: Tensor, done: float) -> None:
        """Move along the objective's gradient for the opacity (side x side). `done` runs from 0 to 1."""
        # Far outside, the picture is still noise, and its gradient says nothing.
        push = _blurred(resized_map(gradient, _FORMING_CELLS), 0.017) * (2 * (2 * self._level).sigmoid()).clamp(max=1)
        moved = self._heights + _between(_RATE, done) * _standardised(push, push.numel())
        self._heights = torch.lerp(_blurred(moved, _ROUNDING), self._bowl, _CENTRING)
        self._set_level(done)

    def settle(self) -> None:
        """Fix the shape, without its specks and pinholes."""
        inside = (self._level > 0).cpu().numpy()
        pieces, holes = (ndimage.label(part)[0] for part in (inside, ~inside))
        areas, hole_areas = (np.bincount(labels.ravel(), minlength=2) for labels in (pieces, holes))
        largest = areas[1:].max()
        kept = np.where(inside, areas[pieces] >= _LEAST_PIECE * largest, hole_areas[holes] < _LEAST_HOLE * largest)
        # The level falls with the distance from what is kept, and rises with the depth inside it.
        outward, inward = (ndimage.distance_transform_edt(part).astype(np.float32) for part in (~kept, kept))
        most, least = np.where(kept, np.inf, -0.12 * outward), np.where(kept, 0.12 * inward, -np.inf)
        level = np.clip(self._level.cpu().numpy(), least, most).astype(np.float32)
        self._level = resized_map(torch.tensor(level, device=self._level.device), _SETTLED_CELLS)
        self._fringe = torch.zeros_like(self._level)

    def fray(self, gradient: Tensor, coverage: Tensor) -> None:
        """Move the settled edge a little. `coverage` (side x side) says, from 0 to 1, where the network just looked."""
        assert self._fringe is not None
        fine, seen = resized_map(gradient, _SETTLED_CELLS), resized_map(coverage, _SETTLED_CELLS)
        push = _blurred(fine, 0.003) * torch.exp(-((self._level / _MOST_FRINGE) ** 2))
        frayed = self._fringe * (1 - _FRINGE_DECAY * seen) + _FRINGE_RATE * _standardised(push, seen.sum() / 3)
        self._fringe = frayed.clamp(-_MOST_FRINGE, _MOST_FRINGE)

    def _set_level(self, done: float) -> None:
        heights = self._heights - 12 * (1 - self._within_canvas)
        outside = round((1 - _between(_AREA, min(1, 2 * done))) * heights.numel())
        self._level = heights - heights.flatten().sort().values[outside]
        self._edge_width = _between(_EDGE_WIDTH, done)


def resized_map(values: Tensor, side: int) -> Tensor:
    """A square of values at another size, side x side."""
    if len(values) == side:
        return values
    # Apple's GPUs cannot antialias.
    smaller = side < len(values) and not values.is_mps
    return functional.interpolate(values[None, None], side, mode="bilinear", antialias=smaller)[0, 0]


def _blurred(values: Tensor, deviation: float) -> Tensor:
    axis = torch.linspace(0, 1, len(values), device=values.device)
    distances = (axis[:, None] - axis).abs() / deviation
    weights = torch.where(distances < 4, -(distances**2) / 2, -torch.inf).softmax(dim=1)
    return weights @ values @ weights.T


def _standardised(values: Tensor, count: Tensor | int) -> Tensor:
    """Scaled to a mean square of 1 over `count` cells, with outliers cut."""
    return (values * (count / (values.square().sum() + 1e-30)) ** 0.5).clamp(-3, 3)


def _between(ends: tuple[float, float], done: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * done
