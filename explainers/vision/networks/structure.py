"""Finding how any classifier is put together: its stages, the vector that it makes of a photo, and its linear head.

A `probe` is a batch of random inputs, 2 x 3 x size x size, and `scores` are the module's outputs for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from torch import Tensor, nn

from pellucid.common.errors import UserError
from pellucid.explainers.vision.networks.adapter import as_logits
from pellucid.explainers.vision.networks.passes import OUTPUT, cells_through_head, read_layers
from pellucid.explainers.vision.networks.stages import Stage, find_stages
from pellucid.explainers.vision.networks.tracing import HeadCandidate, head_candidates, nearly_equal
from pellucid.explainers.vision.schema import Origin

_MOST_CELL_VALUES = 2**24
"""A head that flattens its maps is run on a whole map for each cell, which may come to this many numbers a photo."""


@dataclass(frozen=True)
class Structure:
    """The parts of a module that explainers read."""

    stages: list[Stage]
    last_maps: Tensor
    """The probe's, in the last stage."""
    vectors: Tensor
    """The probe's, 2 x width."""
    head: HeadCandidate | None = None
    """The linear layer that turns vectors into the module's scores, if there is one."""
    vector_layers: tuple[str, ...] = ()
    """The submodules whose inputs, side by side, are the vector. Without any, it is the last maps' mean."""
    cell_side: int | None = None
    """The side of the maps with which the head must be run to give a cell's vector. With None, it need not be run."""
    before_class_maps: bool = False
    """Whether the module's very last maps, which have a channel for each class, were left out of the stages."""


def find_structure(
    module: nn.Module, probe: Tensor, scores: Tensor, origin: Origin, *, headless: bool, class_maps_are_stage: bool
) -> Structure:
    """Trace a frozen module. One without feature maps is refused. `headless` says that its scores are features."""
    stages = find_stages(module, probe, origin.skips_attention)
    if len(stages) < 2:
        raise UserError(
            f"{origin.model} has no square feature maps to look into at two depths or more. "
            "Use a CNN or a vision transformer, such as resnet50.tv_in1k."
        )
    candidates = list(head_candidates(module, probe))
    found = _with_mean_as_vector(module, probe, scores, stages, candidates)
    if not (found.head or class_maps_are_stage) and nearly_equal(as_logits(found.vectors), scores):
        # The last stage may be the output of a convolutional head, and then the features are that head's input.
        earlier = find_stages(module, probe, origin.skips_attention, scores)
        if len(earlier) > 1 and (before := _with_mean_as_vector(module, probe, scores, earlier, candidates)).head:
            return replace(before, before_class_maps=True)
    if found.head or origin.vector != "head input":
        return found
    head = next((each for each in candidates if each.gives(scores, each.vectors) and not headless), None)
    is_backbone = headless or scores.shape[1] == found.vectors.shape[1]
    if head is None and (not is_backbone or nearly_equal(found.vectors, scores)):
        return found
    return _with_head_input_as_vector(module, probe, scores, found, head)


def _with_mean_as_vector(
    module: nn.Module, probe: Tensor, scores: Tensor, stages: list[Stage], candidates: Sequence[HeadCandidate]
) -> Structure:
    """The structure with the candidate that gives the scores from the last maps' mean, or else without a head.

    Where it takes a ReLU between the two, that ReLU becomes part of the stage.
    """
    (last,) = read_layers(module, probe, stages[-1:], finish=False).maps
    for candidate, rectify in product(candidates, (False, True)):
        maps = last.relu() if rectify else last
        if candidate.gives(scores, maps.mean((2, 3))):
            return Structure([*stages[:-1], replace(stages[-1], rectify=rectify)], maps, maps.mean((2, 3)), candidate)
    return Structure(stages, last, last.mean((2, 3)))


def _with_head_input_as_vector(
    module: nn.Module, probe: Tensor, scores: Tensor, found: Structure, head: HeadCandidate | None
) -> Structure:
    """The structure whose vectors are the `head`'s input, or without one a backbone's output.

    If the cells of the last maps cannot be led there, it stays as it was `found`, with no linear head.
    """
    stage, last, layers = found.stages[-1], found.last_maps, head.layers if head else (OUTPUT,)
    run = partial(read_layers, module, probe[:1], (), layers, finish=True)
    for side in (1, stage.side):  # One cell is enough, unless the head flattens the maps.
        if last[0].numel() * side**2 > _MOST_CELL_VALUES:
            break
        try:
            cells = cells_through_head(module, stage, last, side, run)
        except Exception:  # The user's own code may raise anything.
            continue
        same = nearly_equal(cells, last.repeat(1, max(1, cells.shape[1] // last.shape[1]), 1, 1))
        vectors = head.vectors if head else scores
        return replace(found, vectors=vectors, head=head, vector_layers=layers, cell_side=None if same else side)
    return found
