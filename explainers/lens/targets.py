"""The objectives from which MACO draws each LENS concept's picture."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image

from pellucid.explainers.lens.concepts import Floats, unit_rows
from pellucid.explainers.lens.craft import Patch
from pellucid.explainers.maco import Target
from pellucid.explainers.maco.baselines import (
    mean_features,
    measure_baselines,
    needs_baselines,
    standardised_target,
    trait_stages,
)
from pellucid.explainers.maco.objectives import vector_stage
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.running.cache import Arrays, digest

_TRAIT_WEIGHTS = {-5: 0.4, -3: 0.7, -2: 1.5}
"""How much each earlier stage counts in the objective, by its index from the network's end."""
_FOCUS = 0.7
"""`Target.focus`. With a narrower one, the network would hardly see the subject's outline."""
_ENLARGED_PATCHES = 4
"""How many of a concept's best patches are measured where each takes a whole pass."""


def concept_targets(context: PhotoContext, bank: Floats, best_patches: Sequence[Sequence[Patch]]) -> list[Target]:
    """For each row of `bank`, its direction and its traits: what sets its best patches apart in earlier stages.

    The last stage alone is satisfied by scraps scattered over the crop. The middle ones ask for one coherent surface,
    and the first for its colour.
    """
    network = context.network.as_loaded()
    if needs_baselines(network):
        return _standardised_targets(context, bank, best_patches)
    stages = [stage for stage in _TRAIT_WEIGHTS if -stage <= len(network.stages)]

    def measure(patches: Sequence[Patch]) -> Arrays:
        pixels = np.stack([patch.pixels(context) for patch in patches])

        def compute() -> Arrays:
            # The patches keep their size here. Enlarged, they would give the pictures magnified JPEG blocks.
            with torch.inference_mode():
                maps = network.maps(network.inputs(pixels), stages)
            return {str(stage): cells.mean((0, 2, 3)).cpu().numpy() for stage, cells in zip(stages, maps, strict=True)}

        return context.cache.arrays(digest("lens traits", 1, network.fingerprint, stages, pixels), compute)

    measured = [measure(patches) for patches in best_patches]
    traits = {}
    for stage in stages:
        means = np.stack([arrays[str(stage)] for arrays in measured])
        traits[stage] = _TRAIT_WEIGHTS[stage] * unit_rows(means - means.mean(axis=0))
    # Every channel is positive for every picture, so only the differences between channels say what to draw.
    centred = bank - bank.mean(axis=1, keepdims=True)
    return [
        Target(direction, focus=_FOCUS, traits={stage: rows[rank] for stage, rows in traits.items()})
        for rank, direction in enumerate(centred)
    ]


def _standardised_targets(context: PhotoContext, bank: Floats, best_patches: Sequence[Sequence[Patch]]) -> list[Target]:
    """The targets for any network but a ResNet and its like. The patches are enlarged, as a transformer needs."""
    network = context.network.as_loaded()
    stages = [vector_stage(network), *trait_stages(network, -1)]
    baselines = measure_baselines(network, stages, context.cache)

    def measure(patches: Sequence[Patch]) -> dict[int, Floats]:
        squares = [Image.fromarray(patch.pixels(context)) for patch in patches[:_ENLARGED_PATCHES]]
        pixels = np.stack([np.asarray(square.resize((network.size, network.size))) for square in squares])
        arrays = context.cache.arrays(
            digest("lens examples", 1, network.fingerprint, stages, pixels),
            lambda: {str(stage): rows.mean(axis=0) for stage, rows in mean_features(network, pixels, stages).items()},
        )
        return {stage: arrays[str(stage)] for stage in stages}

    targets = []
    for direction, patches in zip(bank, best_patches, strict=True):
        examples = measure(patches)
        # The patches say only how much of the concept a photo can hold. What is drawn is the concept's own direction.
        departure = abs(examples.pop(stages[0]) @ direction) * direction - baselines[stages[0]][0]
        targets.append(standardised_target(stages[0], departure - departure.mean(), examples, baselines))
    return targets
