"""A graph's weights, from the user's file or from the Hugging Face hub, which is asked only once."""

import logging
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import safetensors
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.explainers.inference.graph import Graph, tensor_hash
from pellucid.explainers.vision.schema import Origin

Weights = dict[str, NDArray[np.float32]]
"""Tensors by their `tensor_hash`."""

MAX_FILE_BYTES = 8 * 2**30
_HUB_FILE = "model.safetensors"
_TRUSTED_PUBLISHER = "timm/"
"""On a study's word alone, only this publisher's weights are downloaded. Others' must be in the cache already."""
_FLOAT_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2"}
_SETTING = "`weights` under [camera] in the exhibition file"


def find_weights(graph: Graph, origin: Origin, file: Path | None) -> Weights:
    """All the weights that the graph needs: from `file`, or else from the hub. Any others are refused.

    `file` may be a folder of safetensors files, for an exhibition whose pieces explain several networks.
    """
    path = file or _from_hub(graph, origin)
    wanted = {tensor.doc_string for tensor in graph.weights}
    found: Weights = {}
    for each in sorted(path.glob("[!.]*.safetensors")) if path.is_dir() else [path]:
        if len(found) < len(wanted):
            found |= {key: values for values in _tensors(each) if (key := tensor_hash(values)) in wanted}
    if len(found) < len(wanted):
        raise UserError(
            f"The weights in {path} are not those that the study explains ({origin.weights or origin.model}): "
            f"{len(wanted) - len(found)} of its {len(wanted)} tensors differ. "
            f"Give the right file, or a folder that has it, as {_SETTING}."
        )
    return found


def _from_hub(graph: Graph, origin: Origin) -> Path:
    """The published weights' file. Once it is in the hub's cache, nothing is sent or fetched."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if (repository := graph.facts.hub_id) is None:
        raise UserError(
            f"The study explains {origin.weights or origin.model}, whose weights it does not hold. "
            f"Give their file as {_SETTING}."
        )
    try:
        cached = try_to_load_from_cache(repository, _HUB_FILE)
    except ValueError:  # The hub does not allow such an id.
        cached = None
    if isinstance(cached, str):
        return Path(cached)
    by_hand = f"download {_HUB_FILE} of {repository} from the Hugging Face hub, and give it as {_SETTING}"
    if not repository.startswith(_TRUSTED_PUBLISHER):
        raise UserError(f"The weights of {origin.model} are not on this computer. To use them, {by_hand}.")
    megabytes = sum(4 * np.prod(tensor.dims) for tensor in graph.weights) / 1e6
    logging.getLogger(__name__).warning(
        "Downloading the weights of %s (about %.0f MB) from the Hugging Face hub, once.", repository, megabytes
    )
    try:
        return Path(hf_hub_download(repository, _HUB_FILE))
    except Exception as error:  # The hub's client raises its own kinds, and those of its HTTP library.
        raise UserError(
            f"Cannot download the weights of {origin.model} ({type(error).__name__}). "
            f"Connect this computer once, or on another one {by_hand}."
        ) from error


def _tensors(path: Path) -> Iterator[NDArray[np.float32]]:
    """The floating-point tensors in a file. Only torch can read its own checkpoints."""
    if not path.is_file():
        raise UserError(f"There is no file of weights {path}. Check {_SETTING}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} takes more than {MAX_FILE_BYTES // 2**30} GB. Save the network's weights alone.")
    if path.suffix.lower() == ".safetensors":
        yield from _from_safetensors(path)
    elif find_spec("torch") and find_spec("timm"):
        from pellucid.explainers.vision.networks.checkpoints import read_checkpoint

        yield from (
            each.detach().float().numpy() for each in read_checkpoint(path).values() if each.is_floating_point()
        )
    else:
        raise UserError(
            f"{path} is not a .safetensors file, and other checkpoints need torch. Where torch is installed, save the "
            "weights again with safetensors.torch.save_model(model, 'weights.safetensors')."
        )


def _from_safetensors(path: Path) -> Iterator[NDArray[np.float32]]:
    try:
        entries = safetensors.deserialize(path.read_bytes())  # type: ignore[no-untyped-call]
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except safetensors.SafetensorError as error:
        raise UserError(f"{path} is damaged, or is no safetensors file. Copy or download it again.") from error
    for _, entry in entries:
        if entry["dtype"] == "BF16":  # numpy lacks this type, which is the upper half of a float32.
            yield (np.frombuffer(entry["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        elif kind := _FLOAT_TYPES.get(entry["dtype"]):
            yield np.frombuffer(entry["data"], kind).astype(np.float32, copy=False)
