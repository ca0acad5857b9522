"""The questions' pictures, what a finger can touch, and the sheets of glass that hold the opened levels."""

from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Images, Targets, ease, mix
from pellucid.sketches.acdte.model import Material
from pellucid.sketches.acdte.skeleton import Skeleton
from pellucid.sketches.acdte.viewpoint import sheets_of

NODE = "node"
_CANVAS = {"glow": 2.7, "dye": 2.45}
"""A picture's side in radii: its subject leaves a margin. On paper more of its fringe shows."""
_FINGER = 0.05


def revealed(skeleton: Skeleton, comb: float) -> Floats:
    """For each node, how far the comb has brought it to light."""
    return ease(comb + 0.02 * skeleton.flock.is_fork, skeleton.along - 0.09, skeleton.along)


def stones(material: Material, skeleton: Skeleton, radii: Floats, sharp: Floats, comb: float) -> list[Batch]:
    return _stones(material, skeleton, radii.tobytes(), sharp.tobytes(), comb)


@lru_cache(maxsize=2)
def _stones(material: Material, skeleton: Skeleton, sizes: bytes, sharpness: bytes, comb: float) -> list[Batch]:
    flock, theme, pictures = material.flock, material.params.colors, material.album.concepts
    shown, sharp = revealed(skeleton, comb), np.frombuffer(sharpness)
    radii, x, y, z = (
        np.frombuffer(sizes) * mix(0.6, 1.0, shown),
        skeleton.centres.real,
        skeleton.centres.imag,
        flock.levels,
    )
    blur, opacity = (
        radii * (0.1 * (1 - sharp) + 0.25 * (1 - shown)),
        shown * mix(0.2 if theme.blend == "glow" else 0.5, 1.0, sharp),
    )
    concepts = {
        fork: concept for fork in reversed(flock.forks) if (concept := flock.tree.nodes[fork].concept) is not None
    }
    drawn = [fork for fork, concept in concepts.items() if concept in pictures]
    bare = [fork for fork in concepts if fork not in drawn]
    batches: list[Batch] = []
    if drawn:
        batches.append(
            Images(
                [pictures[concepts[fork]] for fork in drawn],
                x[drawn],
                y[drawn],
                z[drawn],
                size=_CANVAS[theme.blend] * radii[drawn],
                blur=blur[drawn],
                opacity=opacity[drawn],
                space="facing",
            )
        )
    if bare:
        # Without a picture, a question is a lens in the colour of the photos that its pattern was mostly found in.
        found_in = [np.argmax(flock.explanation.concepts[concepts[fork]].class_counts) for fork in bare]
        for size, width, color, strength, shade in (
            (0.62, 0.0, theme.ground, 0.9, 0.0),
            (0.62, 0.0, material.colors[found_in], 0.4, 1.0),
            (0.62, 0.003, material.colors[found_in], 1.0, 0.0),
        ):
            batches.append(
                Ellipses(
                    x[bare],
                    y[bare],
                    z[bare],
                    rx=size * radii[bare],
                    width=width,
                    blur=blur[bare],
                    color=color,
                    opacity=strength * opacity[bare],
                    shade=shade,
                    light=2.0,
                    space="facing",
                )
            )
    # A leaf's threads can be touched one by one, so only a blurred leaf needs a target.
    reach = np.maximum(radii, _FINGER)
    touchable = shown * (flock.is_fork | (sharp < 0.5))
    return [*batches, Targets(x, y, z, rx=reach, opacity=touchable, space="facing", name=NODE)]


@lru_cache(maxsize=4)
def glass(material: Material, skeleton: Skeleton) -> list[Ellipses]:
    sheets, theme = sheets_of(skeleton), material.params.colors
    tint, fill, rim = ("#7d9cf0", 0.03, 0.9) if theme.blend == "glow" else ("#4f6fa8", 0.16, 1.0)
    return [
        Ellipses(
            sheets.centres.real,
            sheets.centres.imag,
            np.arange(len(sheets.rx)),
            rx=sheets.rx,
            ry=sheets.ry,
            width=width,
            blur=blur,
            color=tint,
            opacity=opacity,
            shade=0.9,
            light=2.0,
            blend=theme.blend,
        )
        for width, blur, opacity in ((0.0, 0.012, fill), (0.003, 0.0, rim))
    ]
