"""Cells of the network's feature maps, sampled from the photos, with how each looks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pellucid.common.progress import Progress
from pellucid.explainers.mirror.grids import CELL_PIXELS, Floats
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.running.cache import Arrays

_CELLS_A_PHOTO = (200, 140, 100, 25)
_RECOLOURED_COPIES, _CELLS_A_COPY = 2, 90
_SKIN = np.array([(58, 36, 28), (116, 74, 52), (176, 122, 88), (222, 168, 136), (248, 214, 194)]) / 255
"""Skin in ordinary light, from the darkest to the lightest."""


@dataclass(frozen=True, eq=False)
class Samples:
    """Cells of one stage, with a row for each."""

    features: Floats
    colors: Floats
    """The mean sRGB, from 0 to 1, of the pixels under the cell."""
    contrasts: Floats
    """The deviation of sRGB in a square twice as wide as the cell."""
    earlier: tuple[Floats, ...]
    """For each earlier stage, the first one first, its mean features under the cell."""


def sample_cells(context: PhotoContext, stages: Sequence[int], progress: Progress) -> tuple[list[Samples], Floats]:
    """Random cells of each of these stages from every photo. The first stage also gets cells of recoloured copies.

    Those stand for skin, walls and clothes, which the mirror will see and photos of things hardly show.
    The photos' logits, (photos, outputs), come from the same pass.
    """
    seed = context.options.seed
    found = list(
        context.per_photo(
            context.photos,
            ("mirror cells", 3, list(stages), seed),
            lambda photos, pixels: partial(
                _sample, pixels, [(seed, int(photo.digest[:8], 16)) for photo in photos], stages
            ),
            progress,
            "Sampling cells",
        )
    )

    def joined(name: str) -> Floats:
        return np.concatenate([arrays[name] for arrays in found], dtype=np.float32)

    samples = []
    for index in range(len(stages)):
        looks, earlier = joined(f"{index}/looks"), tuple(joined(f"{index}/{before}") for before in range(index))
        samples.append(Samples(joined(f"{index}/{index}"), looks[:, :3], looks[:, 3], earlier))
    return samples, np.stack([arrays["logits"] for arrays in found])


def first_stage_pool(network: Network, stage: int) -> int:
    """How many of this stage's cells, each way, are averaged into one of the mirror's first stage."""
    return max(1, network.stages[stage].side * CELL_PIXELS // network.size)


def _sample(pixels: Pixels, seeds: Sequence[tuple[int, int]], stages: Sequence[int], network: Network) -> list[Arrays]:
    """Each photo's `logits`, and for each stage N, cells' colours and contrasts (`N/looks`) and features (`N/M`)."""
    maps, logits = network.run(network.inputs(pixels), stages)
    pool = partial(functional.avg_pool2d, kernel_size=first_stage_pool(network, stages[0]))
    maps, found = [each.cpu() for each in (pool(maps[0]), *maps[1:])], []
    for row, (photo, seed) in enumerate(zip(pixels, seeds, strict=True)):
        rng, arrays = np.random.default_rng(seed), {"logits": logits[row].cpu().numpy()}
        for index, count in enumerate(_CELLS_A_PHOTO):
            arrays |= _cells(photo, [each[row] for each in maps[: index + 1]], count, rng)
        copies = np.stack([_recoloured(photo, rng) for _ in range(_RECOLOURED_COPIES)])
        for copy, first in zip(copies, pool(network.features(network.inputs(copies), stages[0])).cpu(), strict=True):
            more = _cells(copy, [first], _CELLS_A_COPY, rng)
            arrays |= {name: np.concatenate([arrays[name], rows]) for name, rows in more.items()}
        found.append(arrays)
    return found


def _cells(photo: Pixels, maps: Sequence[Tensor], count: int, rng: np.random.Generator) -> Arrays:
    """Random cells of the last of these maps, away from its border, where padding shows."""
    side, index = maps[-1].shape[-1], len(maps) - 1
    border = max(side // 14, 1 if side > 3 else 0)
    inner = side - 2 * border
    rows, columns = np.add(np.divmod(rng.permutation(inner**2)[:count], inner), border)
    rgb = torch.tensor(photo).permute(2, 0, 1).div(255)
    halves = functional.adaptive_avg_pool2d(torch.cat([rgb, rgb.square()]), 2 * side)
    mean, squares = functional.avg_pool2d(halves, 4, stride=2, padding=1, count_include_pad=False).chunk(2)
    contrast = (squares - mean.square()).mean(dim=0, keepdim=True).clamp(min=0).sqrt()
    grids = {str(number): functional.adaptive_avg_pool2d(each, side) for number, each in enumerate(maps)}
    grids["looks"] = torch.cat([functional.avg_pool2d(halves[:3], 2), contrast])
    return {f"{index}/{name}": grid.numpy()[:, rows, columns].T for name, grid in grids.items()}


def _recoloured(photo: Pixels, rng: np.random.Generator) -> Pixels:
    """The photo's light and shade on one colour: a tone of skin, a grey or any hue."""
    skin = np.array([np.interp(rng.uniform(0, len(_SKIN) - 1), range(len(_SKIN)), _SKIN[:, 0])] * 3)
    skin[1:] = [np.interp(skin[0], _SKIN[:, 0], _SKIN[:, channel]) for channel in (1, 2)]
    grey = rng.uniform(0.05, 0.9) * rng.normal(1, 0.05, 3)
    hue = grey + rng.uniform(0.2, 1) * (rng.uniform(0, 1, 3) ** 1.5 - grey)
    color = (skin * rng.normal(1, 0.03, 3), grey, hue)[rng.choice(3, p=(0.35, 0.25, 0.4))]
    light = photo.mean(axis=2, keepdims=True) / 255
    shaded = color * np.exp(rng.uniform(0.5, 2) * (light - np.median(light)))
    return np.asarray((255 * shaded).clip(0, 255), np.uint8)
