"""What a picture is optimised for."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from pellucid.common.errors import UserError
from pellucid.explainers.maco.settings import Target, Vector
from pellucid.explainers.vision.networks.network import Network

Objective = Callable[[Tensor], Tensor]
"""From a batch of crops in the network's own units to a score for each."""

_LEAST_COSINE = 0.1
_PART_STAGES = 2
"""So many of the last stages respond to parts of things, such as an eye. Earlier ones respond to textures."""
_OWN_SHARE = 0.5
"""How much a concept counts in its fine detail, beside the surface that it is given."""


def toward_output(network: Network, output: int) -> Objective:
    """The objective that raises one logit. Its softmax would not do, since that also rises by lowering the others."""
    return lambda crops: network.logits(crops)[:, output]


def toward_targets(network: Network, *targets: Target) -> Objective:
    """The weighted sum of the cosines with a target's directions, with the gradient of dot product times cosine.

    Several targets share their stages and their focus, and each scores an equal part of the batch.
    """
    directions = [_directions(target) for target in targets]
    widths, stages = [stage.channels for stage in network.stages], list(directions[0])
    channels = dict(enumerate([*widths, *widths, network.width], -len(widths)))
    for target, each in zip(targets, directions, strict=True):
        for stage, array in (*each.items(), *target.baselines.items()):
            if array.shape[-1] != channels.get(stage):
                raise UserError(f"The concept does not belong to stage {stage} of {network.name}. Compute it again.")

    def stacked(stage: int) -> Tensor:
        """Targets x 3 x channels: the direction, the mean and the deviation."""
        raw = np.stack([np.zeros(channels[stage]), np.ones(channels[stage])])
        rows = [[each[stage], *one.baselines.get(stage, raw)] for one, each in zip(targets, directions, strict=True)]
        return torch.tensor(np.array(rows), dtype=torch.float32, device=network.device)

    wanted = [stacked(stage) for stage in stages]
    parts = [stage for stage in range(-_PART_STAGES, 0) if stage not in targets[0].baselines]
    pools = [_peaks if stage in parts else _pooled for stage in stages]

    def score(crops: Tensor) -> Tensor:
        scores = []
        for cells, rows, pool in zip(stage_maps(network, crops, stages), wanted, pools, strict=True):
            vectors, mean, deviation = rows.repeat_interleave(len(crops) // len(targets), dim=0).unbind(dim=1)
            scores.append(_score((pool(cells, targets[0].focus) - mean) / deviation, vectors))
        return torch.stack(scores).sum(dim=0)

    return score


def with_surface(target: Target, surface: Target) -> Target:
    """The target for fine detail that is mostly another concept's, such as fur.

    Small crops of a face would each grow an eye. This much of the face's own directions only sharpens those it has.
    """
    own = _directions(target)
    mixed = {stage: vector + _OWN_SHARE * own.get(stage, 0) for stage, vector in _directions(surface).items()}
    direction = mixed.pop(surface.stage)
    traits = {stage: vector / (np.linalg.norm(direction) + 1e-12) for stage, vector in mixed.items()}
    return replace(surface, direction=direction, traits=traits)


def _directions(target: Target) -> dict[int, Vector]:
    """By stage, its traits and its direction, each as long as its weight."""
    return {**target.traits, target.stage: target.direction / (np.linalg.norm(target.direction) + 1e-12)}


def vector_stage(network: Network) -> int:
    """The `Target.stage` for a direction among `Network.vectors`."""
    return -1 if network.vector_is_mean else len(network.stages)


def stage_maps(network: Network, inputs: Tensor, stages: Sequence[int]) -> list[Tensor]:
    """As `Network.maps`, where the stage after the last gives the vectors, as maps of one cell."""
    real = [stage for stage in stages if stage != len(network.stages)]
    if len(real) == len(stages):
        return network.maps(inputs, stages)
    reading = network.read(inputs, real)
    maps = dict(zip(real, reading.maps, strict=True))
    return [maps.get(stage, reading.vectors[:, :, None, None]) for stage in stages]


def _pooled(cells: Tensor, focus: float) -> Tensor:
    """B x channels: feature maps (B x channels x side x side), averaged with most weight at the centre."""
    side = cells.shape[-1]
    weights = (-(((2 * torch.arange(side, device=cells.device) + 1 - side) / side / focus) ** 2)).softmax(dim=0)
    return (cells * torch.outer(weights, weights)).sum(dim=(2, 3))


def _peaks(cells: Tensor, focus: float) -> Tensor:
    """As `_pooled`, but with a cubic mean of what is positive. A second eye then adds far less than the first did."""
    # Not `relu`, whose gradient `SoftGates` would change.
    positive = cells.clamp(min=0)
    return (_pooled(positive**3, focus) + 1e-6) ** (1 / 3) + _pooled(cells - positive, focus)


def _score(pooled: Tensor, vectors: Tensor) -> Tensor:
    """Each crop's score, from its pooled features and the vector that it should follow, both B x channels."""
    dot, length = (pooled * vectors).sum(dim=1), pooled.norm(dim=1) + 1e-12
    cosine = (dot / (length * vectors.norm(dim=1) + 1e-12)).clamp(min=_LEAST_COSINE)
    # Stages differ in scale, and so do crops. Dividing by constants evens them out and keeps the gradient's direction.
    evened: Tensor = dot * cosine / (length * cosine).detach()
    return evened
