"""From a user's options, or from a saved study, to a network."""

import copy
import runpy
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

import cloudpickle
import numpy as np
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import nn

from pellucid.common.errors import UserError, suggest
from pellucid.explainers.study import Study
from pellucid.explainers.vision.names import comparable_name
from pellucid.explainers.vision.networks import imagenet
from pellucid.explainers.vision.networks.adapter import first_line
from pellucid.explainers.vision.networks.checkpoints import SUFFIXES, read_checkpoint, refuse_other_formats
from pellucid.explainers.vision.networks.devices import choose_device
from pellucid.explainers.vision.networks.labels import output_names
from pellucid.explainers.vision.networks.network import LinearHead, Network
from pellucid.explainers.vision.networks.timm_models import FOLDER, HUB, USUAL_SIZE, built_for, from_timm, is_stock
from pellucid.explainers.vision.networks.transformers_models import (
    TransformersModule,
    from_transformers,
    is_downloaded,
    is_hub_id,
    wrapped,
)
from pellucid.explainers.vision.networks.weights import choose_set, load_weights, weight_sets, with_timm_head
from pellucid.explainers.vision.options import PhotoOptions
from pellucid.explainers.vision.running.cache import digest
from pellucid.explainers.vision.schema import HEAD_BIAS, HEAD_WEIGHTS, Origin, read_network_facts

_Source = Literal["timm", "transformers", "code"]


def load_network(options: PhotoOptions, folders: Sequence[str] = ()) -> Network:
    """The network that the options describe. The names of the class `folders` help to read its labels."""
    network = _load(options)
    network = network.for_new_head() if options.fit_head else network
    if options.labels:
        known = {comparable_name(folder) for folder in folders}
        names = output_names(
            Path(options.labels), len(network.output_names), lambda name: comparable_name(name) in known
        )
        network.output_names = [imagenet.name_of(name) for name in names]
    return network


def _load(options: PhotoOptions, saved: Origin | None = None, class_maps_are_stage: bool = False) -> Network:
    """Build the module and load its weights. Of a checkpoint's sets, it takes the one that a study `saved`, if any."""
    wanted_digest = saved.weights_digest if saved else None
    device, model = choose_device(options.device), options.model
    source = _source(model)
    name = _without_folders(model, source) if isinstance(model, str) else f"a {type(model).__name__} module"
    if source == "timm":
        module = from_timm(str(model), options.input_size, pretrained=not options.weights)
    elif source == "transformers":
        module = from_transformers(str(model))
    else:
        module = _from_file(model) if isinstance(model, str) else copy.deepcopy(model)
        module = getattr(module, "_orig_mod", module)  # Of `torch.compile`.
        module = module.module if isinstance(module, nn.DataParallel) else module
    if isinstance(module, torch.jit.ScriptModule):
        raise UserError(f"{name} is compiled with TorchScript, which hides its layers. Give the module itself.")
    weights, key, notes = Path(options.weights) if options.weights else None, None, []
    if weights:
        sets = weight_sets(read_checkpoint(weights), module)
        for found in sets if wanted_digest else [choose_set(sets, options.weights_key, weights)]:
            if source == "timm":
                module = built_for(found, module, str(model), options.input_size)
                found = with_timm_head(found, module, weights, needed=not options.fit_head)
            unused = load_weights(module, found, weights, name)
            if wanted_digest and _weights_digest(wrapped(module)) == wanted_digest:
                break
        if others := [each.key or "." for each in sets if each.key != found.key]:
            key = found.key or "."
            notes.append(f"Loaded {key} from {weights.name}. --weights-key chooses another set: {', '.join(others)}.")
        if unused:
            notes.append(
                f"{name} has no use for {', '.join(unused[:4])}{', ...' * (len(unused) > 4)} in {weights.name}."
            )
    module = wrapped(module)
    config: dict[str, Any] = getattr(module, "pretrained_cfg", {})
    origin = Origin(
        model=name,
        stock=isinstance(model, str) and (is_stock(model) or (source == "transformers" and is_hub_id(model))),
        weights=weights.name if weights else None,
        weights_key=key,
        weights_digest=_weights_digest(module),
        size=options.input_size or config.get("input_size", (3, USUAL_SIZE, USUAL_SIZE))[-1],
        mean=options.mean or np.resize(config.get("mean", IMAGENET_DEFAULT_MEAN), 3).tolist(),
        std=options.std or np.resize(config.get("std", IMAGENET_DEFAULT_STD), 3).tolist(),
        vector=saved.vector if saved else "head input",
        skips_attention=saved.skips_attention if saved else True,
    )
    network = Network(module, origin, device, class_maps_are_stage)
    # A checkpoint may have been trained at any size, whatever its architecture's usual one is.
    network.size_assumed = not options.input_size and (bool(weights and source == "timm") or "input_size" not in config)
    if network.size_assumed:
        notes.append(f"Photos go in at {origin.size} pixels. If it was trained at another size, give --input-size.")
    if isinstance(module, TransformersModule) and "mean" not in config and not (options.mean and options.std):
        notes.append(f"{name} has no image processor, so ImageNet's --mean and --std are assumed. Many ViTs need 0.5.")
    if network.grey:
        notes.append(f"{name} has one input channel, so it sees the photos in grey.")
    count = len(network.output_names)
    names = config.get("label_names") or imagenet.output_ids(count)
    if len(names) == count:
        network.output_names = [imagenet.name_of(text) for text in names]
    network.notes = notes
    return network


def restore_network(
    study: Study, model: str | nn.Module | None = None, weights: Path | str | None = None, device: str | None = None
) -> Network:
    """The network that a study explains.

    On the study's word alone, only one of timm's own models is loaded, or a hub's that was downloaded before.
    """
    facts = read_network_facts(study)
    if (origin := facts.origin) is None:
        raise UserError("The study does not say which network it explains. Compute it again.")
    fitted = [group.name for group in facts.classes] if HEAD_WEIGHTS in study.arrays else []
    head = LinearHead(study.arrays[HEAD_WEIGHTS], study.arrays.get(HEAD_BIAS, np.empty(0))) if fitted else None
    if model is None and is_hub_id(origin.model):
        if not is_downloaded(origin.model):
            raise UserError(
                f"The study explains {origin.model}, which is not on this computer. To download it from the Hugging "
                f"Face hub, give --model {origin.model}"
            )
    elif model is None and not is_stock(origin.model):
        raise UserError(f"The study explains {origin.model}, which it does not hold. Name that again with --model.")
    if weights is None and origin.weights and not isinstance(model, nn.Module):
        raise UserError(f"The study explains the checkpoint {origin.weights}. Name that file again with --weights.")
    options = PhotoOptions(model=origin.model, weights=weights, input_size=origin.size, device=device)
    options = replace(options, mean=origin.mean, std=origin.std, model=model or origin.model, fit_head=bool(head))
    network = _load(options, origin, facts.class_maps_are_stage)
    if network.origin.weights_digest != origin.weights_digest:
        raise UserError(
            f"This network's weights are not those that the study explains ({origin.weights or origin.model}). "
            "Give the same --model and --weights as when it was made."
        )
    if head and (head.weights.shape, head.bias.shape) != ((len(fitted), network.width), (len(fitted),)):
        raise UserError("The study's fitted head is damaged. Copy or compute the study again.")
    return network.with_head(head, fitted) if head else network


def _source(model: str | nn.Module) -> _Source:
    """What builds the model: timm, transformers from a hub id or a folder, or the user's own code."""
    if not isinstance(model, str) or ".py:" in model or model.endswith(".py"):
        return "code"
    if is_stock(model) or model.startswith((*HUB, *FOLDER)) or model.lower().endswith(SUFFIXES):
        return "timm"
    refuse_other_formats(Path(model))
    is_elsewhere = "/" in model and not model.startswith("timm/") and not Path(model).exists()
    return "transformers" if is_elsewhere or Path(model).is_dir() else "timm"


def _without_folders(model: str, source: _Source) -> str:
    """What a study calls the model: a public name or a file's, but never a folder's."""
    if source == "transformers":
        return model if is_hub_id(model) else "a transformers model from a folder"
    if model.startswith(FOLDER):
        return "a timm model from a folder"
    return model if model.startswith(HUB) else PureWindowsPath(f"./{model}").name


def _weights_digest(module: nn.Module) -> str:
    tensors = [value for value in module.state_dict().values() if isinstance(value, torch.Tensor)]
    return digest(*(value.cpu().float().numpy() for value in tensors if value.is_floating_point()))


def _from_file(description: str) -> nn.Module:
    """The module that `file.py:function` builds. This runs the file."""
    file, _, function = description.rpartition(":")
    if not file.endswith(".py"):
        raise UserError(f"Say which function builds the network: --model {description}:FUNCTION")
    if not Path(file).is_file():
        raise UserError(f"There is no file {file}. Check the path given to --model.")
    with _users_code(Path(file)):
        defined = runpy.run_path(file)
        if not callable(defined.get(function)):
            functions = [name for name, value in defined.items() if callable(value)]
            raise UserError(f"{file} has no function '{function}'. {suggest(function, functions)}")
        module = defined[function]()
    if not isinstance(module, nn.Module):
        raise UserError(f"{description} returned a {type(module).__name__}. It must return a torch module.")
    return module


@contextmanager
def _users_code(file: Path) -> Iterator[None]:
    """Let a file import its neighbours, as `python file.py` would, and tell its failures in one line."""
    folder, before = str(file.resolve().parent), set(sys.modules)
    sys.path.insert(0, folder)
    try:
        yield
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        raise UserError(f"{file} failed with {first_line(error)}. Run it with Python to see where.") from error
    finally:
        sys.path.remove(folder)
    for name in set(sys.modules) - before:
        if "." not in name and (Path(folder, f"{name}.py").is_file() or Path(folder, name).is_dir()):
            cloudpickle.register_pickle_by_value(sys.modules[name])  # A cluster's workers don't have these files.
