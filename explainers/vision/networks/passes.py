"""Forward passes of a torch module that read, or replace, what goes through its layers."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from pellucid.explainers.vision.networks.stages import Stage
from pellucid.explainers.vision.networks.tracing import as_vectors

OUTPUT = ""
"""The path of the whole module. Among the layers that give the vector, it stands for the module's output."""


class PassResult(NamedTuple):
    """What `read_layers` found."""

    maps: list[Tensor]
    """For each wanted stage, B x channels x side x side, as float32."""
    vector_parts: list[Tensor]
    """What each of the vector's layers was given, B x its width."""
    output: Any
    """The module's own, or None if the pass stopped early."""


class _StopForwardError(Exception):
    """Raised by a hook to leave a forward pass once all the wanted maps are there."""


def read_layers(
    module: nn.Module, inputs: Tensor, stages: Sequence[Stage], vector_layers: Sequence[str] = (), *, finish: bool
) -> PassResult:
    """One pass, which keeps these stages' maps and the inputs of the submodules at the paths `vector_layers`.

    Unless `finish`, it stops at the last of the maps.
    """
    maps: dict[int, Tensor] = {}
    parts: dict[str, Tensor] = {}
    calls: Counter[int] = Counter()

    def keep(index: int, layer: nn.Module, given: Any, output: Any) -> None:
        calls[index] += 1
        if calls[index] == stages[index].call + 1:
            done = not finish and len(maps) == len(stages) - 1
            output = stages[index].as_map(output)
            # A copy, where a later layer might overwrite it.
            kept = output.relu() if stages[index].rectify else output if done else output.clone()
            maps[index] = kept.float()
            if done:
                raise _StopForwardError

    def keep_part(name: str, layer: nn.Module, given: Any, output: Any) -> None:
        parts[name] = as_vectors(output if name == OUTPUT else given[0])

    output = None
    with ExitStack() as hooks, suppress(_StopForwardError):
        for index, stage in enumerate(stages):
            hooks.enter_context(module.get_submodule(stage.name).register_forward_hook(partial(keep, index)))
        for name in vector_layers:
            hooks.enter_context(module.get_submodule(name).register_forward_hook(partial(keep_part, name)))
        output = module(inputs)
    return PassResult([maps[index] for index in range(len(stages))], list(parts.values()), output)


def cells_through_head(
    module: nn.Module, stage: Stage, maps: Tensor, side: int, run: Callable[[], PassResult]
) -> Tensor:
    """B x width x rows x columns: the vector that the layers after `stage` make of each cell of its `maps`.

    `run` makes a whole pass of one input. In it the stage's output is replaced, by a map of this `side` for each cell.
    """
    calls, cells = count(), maps.permute(0, 2, 3, 1)

    def swap(layer: nn.Module, given: Any, output: Any) -> Any:
        if next(calls) != stage.call:
            return output
        filled = stage.filled_with(cells.flatten(0, 2), side)
        return (filled, *output[1:]) if isinstance(output, tuple) else filled

    with module.get_submodule(stage.name).register_forward_hook(swap):
        vectors = torch.cat(run().vector_parts, dim=1)
    return torch.unflatten(vectors, 0, cells.shape[:3]).permute(0, 3, 1, 2)
