"""Checkpoints, as training scripts really save them."""

import pickle
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from pellucid.common.errors import UserError

State = dict[str, Tensor]


def read_checkpoint(path: Path) -> State:
    """The weights in a file, wherever in it they are. Pickled code is never run."""
    if not path.is_file():
        raise UserError(f"There is no checkpoint file {path}. Check the path given to --weights.")
    try:
        if path.suffix.lower() == ".safetensors":
            content = load_file(path)
        else:
            with torch.serialization.safe_globals([Namespace]):  # Training scripts store their arguments.
                content = torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        raise UserError(
            f"{path} holds something other than weights, which Pellucid will not run. "
            "Save them alone: torch.save(model.state_dict(), path)."
        ) from error
    except Exception as error:  # A damaged file can fail anywhere in either library.
        raise UserError(f"{path} is damaged, or is no checkpoint. Give safetensors or a saved state dict.") from error
    state = max(_states(content), key=len, default={})
    if not state:
        raise UserError(f"{path} holds no weights. Give safetensors or a saved state dict.")
    return state


def unwrapped(state: State, module: nn.Module) -> State:
    """The weights without the prefix of whatever wrapped the module in training, such as `module.`."""
    first = next(iter(module.state_dict()), "")
    prefixes = [key.removesuffix(first) for key in state if key == first or key.endswith(f".{first}")]
    known = set(module.state_dict())
    matches = Counter({prefix: sum(prefix + key in state for key in known) for prefix in prefixes})
    prefix = matches.most_common(1)[0][0] if matches else ""
    return {key.removeprefix(prefix): value for key, value in state.items() if key.startswith(prefix)}


def with_plain_head(state: State, head: str) -> State:
    """Fine-tuning often puts dropout before the last layer, which saves it as `fc.1` instead of `fc`."""
    layers = {key.rpartition(".")[0] for key in state if key.startswith(f"{head}.")}
    if len(layers) != 1:
        return state
    saved = layers.pop()
    return {key.replace(saved, head, 1) if key.startswith(f"{saved}.") else key: value for key, value in state.items()}


def load_weights(module: nn.Module, state: State, path: Path, model: str) -> None:
    """Load every weight, or refuse: a network that is partly random would be explained without complaint."""
    own = module.state_dict()
    faults = [f"it lacks {key}" for key in own if key not in state and not key.endswith("num_batches_tracked")]
    faults += [f"{key} has another shape" for key in own if key in state and state[key].shape != own[key].shape]
    faults += [f"the model has no {key}" for key in state if key not in own]
    if faults:
        raise UserError(
            f"{path} does not fit {model}: {faults[0]}. Name the architecture that it was trained as with --model."
        )
    module.load_state_dict(state, strict=False)


def _states(content: Any) -> Iterator[State]:
    if isinstance(content, Mapping):
        yield {key: value for key, value in content.items() if isinstance(key, str) and isinstance(value, Tensor)}
        for value in content.values():
            yield from _states(value)
