"""The concepts' pictures at the forks, the targets that a finger can touch, and the sheets that hold the levels."""

from functools import lru_cache, partial

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Images, Targets, mix
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.drawing.cache import cached_by_value
from pellucid.sketches.acdte.layout.camera import level_sheets
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.state import Touchable

_LEAST_TARGET_RADIUS = 0.05
"""In picture units."""


@cached_by_value
def draw_forks(assets: Assets, layout: TreeLayout, radii: Floats, sharpness: Floats, comb: float) -> list[Batch]:
    """The forks that the comb has reached, and a target for each node. The arrays have a value for each node."""
    tree, style, pictures = assets.tree, assets.style.forks, assets.pictures.concepts
    x, y, z, shown = layout.centres.real, layout.centres.imag, tree.levels, layout.revealed(comb)
    radii = radii * mix(style.appearing_scale, 1.0, shown)
    blur = radii * (style.blur_in_radii * (1 - sharpness) + style.appearing_blur_in_radii * (1 - shown))
    opacity = shown * mix(style.blurred_opacity, 1.0, sharpness)
    concepts = {fork: concept for fork in reversed(tree.forks) if (concept := tree.nodes[fork].concept) is not None}
    batches: list[Batch] = []
    if pictured := [fork for fork, concept in concepts.items() if concept in pictures]:
        batches.append(
            Images(
                [pictures[concepts[fork]] for fork in pictured],
                *(values[pictured] for values in (x, y, z)),
                size=style.picture_side_in_radii * radii[pictured],
                blur=blur[pictured],
                opacity=opacity[pictured],
                space="facing",
            )
        )
    if bare := [fork for fork in concepts if fork not in pictured]:
        # Without a picture, a fork is a disc in the colour of the class that has most of its concept's segments.
        colors = assets.colors[[np.argmax(tree.explanation.concepts[concepts[fork]].class_counts) for fork in bare]]
        (backing, fill, rim), rx, shown_bare = style.disc_opacities, style.disc_scale * radii[bare], opacity[bare]
        disc = partial(Ellipses, x[bare], y[bare], z[bare], rx=rx, blur=blur[bare], light=2.0, space="facing")
        batches += (
            disc(color=assets.params.colors.ground, opacity=backing * shown_bare),
            disc(color=colors, opacity=fill * shown_bare, shade=1.0),
            disc(color=colors, opacity=rim * shown_bare, width=style.rim_width),
        )
    # A leaf's threads can be touched one by one, so only a blurred leaf needs a target.
    touchable, reach = shown * (tree.is_fork | (sharpness < 0.5)), np.maximum(radii, _LEAST_TARGET_RADIUS)
    return [*batches, Targets(x, y, z, rx=reach, opacity=touchable, space="facing", name=Touchable.NODES)]


@lru_cache(maxsize=4)
def draw_sheets(assets: Assets, layout: TreeLayout) -> list[Ellipses]:
    """A sheet of glass for each level, as a batch of fills and a batch of rims."""
    (centres, rx, ry), style, blend = level_sheets(layout), assets.style.forks, assets.params.colors.blend
    x, y, z = centres.real, centres.imag, np.arange(len(centres))
    glass = partial(Ellipses, x, y, z, rx=rx, ry=ry, color=style.sheet_color, shade=0.9, light=2.0, blend=blend)
    return [
        glass(blur=style.sheet_blur, opacity=style.sheet_opacity),
        glass(width=style.rim_width, opacity=style.sheet_rim_opacity),
    ]
