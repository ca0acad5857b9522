"""A picture of one of a network's outputs."""

from pathlib import Path

from torch import nn

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.maco.baselines import measure_baselines, needs_baselines
from pellucid.explainers.maco.objectives import Objective, toward_output, toward_targets, vector_stage
from pellucid.explainers.maco.optimise import Visualisation, draw, takes_small_inputs
from pellucid.explainers.maco.settings import Drawing, Target
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.classes import stated_outputs
from pellucid.explainers.vision.networks.loading import load_network
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.running.cache import Cache

_AS_PUBLISHED = Drawing(smoothness=1.22, steps=192)
"""Its exponent fits ImageNet's mean magnitude."""
_FOCUS = 0.8
"""`Target.focus` for a class."""


def visualize(
    model: str | nn.Module | Network,
    output: int | str,
    *,
    steps: int | None = None,
    size: int | None = None,
    crop: tuple[float, float] | None = None,
    crops: int | None = None,
    smoothness: float | None = None,
    contrast: float | None = None,
    saturation: float | None = None,
    seed: int = 0,
    snapshots: int = 0,
    weights: Path | str | None = None,
    device: str | None = None,
    progress: Progress = SILENT,
) -> Visualisation:
    """Draw what raises one logit, given by its number or its name. The settings are those of `Drawing`.

    `model` is anything that `PhotoOptions.model` takes, or a network that is already loaded.
    """
    drawing = (_AS_PUBLISHED if crop else Drawing()).changed(
        steps=steps,
        size=size,
        crop=crop,
        crops=crops,
        smoothness=smoothness,
        contrast=contrast,
        saturation=saturation,
        seed=seed,
        snapshots=snapshots,
    )
    if not isinstance(model, Network):
        model = load_network(PhotoOptions(model=model, weights=weights, device=device))
    elif weights or device:
        raise UserError("This network is already loaded. Give its weights and its device to load_network instead.")
    (number,) = stated_outputs(["it"], model.output_names, {"it": [output]}, labelled=False)[0]
    objective = _toward_class(model, number) if needs_baselines(model) and not crop else toward_output(model, number)
    drawing = drawing.changed(small_inputs=not crop and takes_small_inputs(model))
    return draw(model, objective, drawing, lambda done: progress.update("Drawing", 100 * done, 100))


def _toward_class(network: Network, output: int) -> Objective:
    """The objective that turns the vector, less the usual one, toward an output's weights.

    Where features are signed, the logit itself is raised as well by a few huge features that show nothing.
    """
    try:
        weights = network.linear_head().weights
    except UserError:
        return toward_output(network, output)
    stage = vector_stage(network)
    direction = weights[output] - weights.mean(axis=0) if len(weights) > 1 else weights[output]
    return toward_targets(
        network, Target(direction, stage, _FOCUS, {}, measure_baselines(network, [stage], Cache(None)))
    )
