"""The first stage's pictures: for each concept, a small smooth patch in which the network finds just its features.

MACO would give every one the same contrast. These have to be a flat colour or a single edge, as their cells are.
"""

from functools import partial

import numpy as np
import torch
from torch.nn import functional

from pellucid.common.progress import Progress
from pellucid.explainers.mirror.clustering import Concepts
from pellucid.explainers.mirror.grids import Floats
from pellucid.explainers.mirror.matching import StageVocabulary
from pellucid.explainers.mirror.small_inputs import SmallInputs
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.running.cache import Arrays, digest

_SIZE = 48
"""The side of a picture, in pixels."""
_CELLS_SEEN, _CELLS_SHOWN = 5, 2.3
"""The patch's side in cells: as the network sees it, and the middle of it that is kept."""
_FOCUS = 0.85
"""How far from the middle cell the others count, in cells."""
_RATE, _SMOOTHING, _CURVATURE = 0.02, 0.8, 8
_MOST_GAIN, _MOST_CONTRAST = 3.5, 0.3
"""A faint pattern is strengthened by up to the first, so that it shows. Its deviation stays under the second."""


def invert_concepts(context: PhotoContext, concepts: Concepts, steps: int, progress: Progress) -> Pixels:
    """A picture of each concept, (concepts, size, size, 3), whose mean colour is the concept's."""
    network, vocabulary = context.network.as_loaded(), concepts.vocabulary
    wanted = (concepts.features[0], concepts.colors, vocabulary.deviation)
    key = digest("mirror inversion", 2, network.fingerprint, vocabulary.stage, steps, *wanted)
    compute = partial(_invert, network, vocabulary, concepts.features[0], concepts.colors, steps, progress)
    return context.cache.arrays(key, compute)["pictures"]


@torch.enable_grad()
def _invert(
    network: Network, vocabulary: StageVocabulary, features: Floats, colors: Floats, steps: int, progress: Progress
) -> Arrays:
    cell = vocabulary.pool * network.size / network.stages[vocabulary.stage].side
    small = SmallInputs(network, round(_CELLS_SEEN * cell))
    wanted, color, deviation, mean, std = (
        torch.tensor(values, device=network.device)[..., None, None]
        for values in (features, colors, vocabulary.deviation, network.mean, network.std)
    )
    noise = torch.randn(len(colors), 1, small.size, small.size, generator=torch.Generator().manual_seed(0))
    patches = (color + 0.01 * noise.to(network.device)).requires_grad_()
    optimiser = torch.optim.Adam([patches], _RATE)
    for step in range(steps):
        maps = functional.avg_pool2d(small.features((patches - mean) / std, vocabulary.stage), vocabulary.pool)
        places = torch.arange(maps.shape[-1], device=network.device) - (maps.shape[-1] - 1) / 2
        weights = (-((places / _FOCUS) ** 2)).softmax(dim=0)
        found = (maps * torch.outer(weights, weights)).sum(dim=(2, 3), keepdim=True)
        # Colour is smoother than lightness, as in photographs.
        planes = patches + 2 * (patches - patches.mean(dim=1, keepdim=True))
        # Total variation leaves edges sharp, and carries them on to the patch's border.
        down, across = planes.diff(dim=2)[..., 1:], planes.diff(dim=3)[:, :, 1:]
        roughness = ((down.square() + across.square()).mean(dim=1) + 1e-4).sqrt().mean()
        roughness += _CURVATURE * (down.diff(dim=2).square().mean() + across.diff(dim=3).square().mean())
        loss = ((found - wanted) / deviation).square().mean() + _SMOOTHING * roughness
        optimiser.param_groups[0]["lr"] = 2 * _RATE * (1 - step / steps)
        (patches.grad,) = torch.autograd.grad(loss * len(patches), patches)
        optimiser.step()
        patches.data.clamp_(0, 1)
        progress.update("Drawing stage 1", step + 1, steps)

    whole = round(_SIZE * max(1, small.size / (_CELLS_SHOWN * cell)))
    middle = slice((whole - _SIZE) // 2, (whole - _SIZE) // 2 + _SIZE)
    shown = functional.interpolate(patches.detach().cpu(), whole, mode="bicubic")[..., middle, middle]
    pattern = shown - shown.mean(dim=(2, 3), keepdim=True)
    contrast = pattern.std(dim=(1, 2, 3), keepdim=True)
    shown = color.cpu() + pattern / (1 / _MOST_GAIN + contrast / _MOST_CONTRAST)
    return {"pictures": np.asarray(shown.clamp(0, 1).mul(255).round().byte().permute(0, 2, 3, 1).contiguous())}
