"""The photo that is being followed: its thread and its counterfactual."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Strokes, ease, rgb
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.layout.journey_paths import PATH_POINTS, counterfactual_path, photo_path, photo_stops
from pellucid.sketches.acdte.layout.shot_layout import ShotBlend
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.photo_tree import Journey, VisitorThread


class JourneyBatches(NamedTuple):
    """The way that has been travelled, which passes behind the forks, and a marker at its end, which is in front."""

    trail: list[Batch]
    marker: Batch


def draw_journeys(assets: Assets, layout: TreeLayout, blend: ShotBlend, zoom: float) -> list[JourneyBatches]:
    """Each photo and counterfactual in the blended shots, as far along its path as they put it on average."""
    # For each, the weight of the shots that show it, and the weighted sum of the fractions that it has travelled.
    photos: dict[int | VisitorThread, Floats] = defaultdict(lambda: np.zeros(2))
    flipped: dict[Journey, Floats] = defaultdict(lambda: np.zeros(2))
    for each, weight in blend.layouts:
        if (journey := each.shot.journey) and each.shot.shows_tree:
            photos[journey.thread] += weight * np.array([1, photo_stops(layout, journey.thread)[each.shot.reached + 1]])
            if journey.counterfactual:
                flipped[journey] += weight * np.array([1, each.shot.shows_counterfactual])
    scale = zoom**-0.55  # From close by, lines grow less than the tree does.
    return [
        *(_thread(assets, layout, photo, total / share, share, scale) for photo, (share, total) in photos.items()),
        *(_beads(assets, layout, journey, total / share, share, scale) for journey, (share, total) in flipped.items()),
    ]


def _thread(
    assets: Assets, layout: TreeLayout, photo: int | VisitorThread, travelled: float, opacity: float, scale: float
) -> JourneyBatches:
    """A photo's own thread, thick and with a bright core, up to the fraction of it that has been `travelled`."""
    theme, style = assets.params.colors, assets.style.followed
    answers = assets.tree.explanation.answers
    color = assets.visitor_color(photo) if isinstance(photo, VisitorThread) else assets.colors[answers[photo]]
    fraction = np.linspace(0, travelled, PATH_POINTS)
    x, y, z = photo_path(layout, photo).at(fraction)
    layers = Strokes(
        np.tile(x, (3, 1)),
        y,
        z,
        width=scale * np.array(style.thread_widths),
        blur=scale * np.array(style.thread_blurs),
        color=np.stack([rgb(theme.ground), color, rgb(theme.ink)]),
        opacity=opacity * ease(fraction, 0, 0.2)[None] * np.array(style.thread_opacities)[:, None],
    )
    return JourneyBatches([layers], _marker(assets, (x[-1], y[-1], z[-1]), color, opacity, scale, hollow=False))


def _beads(
    assets: Assets, layout: TreeLayout, journey: Journey, travelled: float, opacity: float, scale: float
) -> JourneyBatches:
    """A counterfactual as a string of beads, because no photo really took that way."""
    assert journey.counterfactual is not None
    theme, style, rule = assets.params.colors, assets.style.followed, journey.counterfactual
    path = counterfactual_path(layout, journey.photo, journey.flips[0].node, rule.leaf, style.bead_spacing)
    fraction = np.linspace(0, 1, len(path.along))
    shown = opacity * ease(travelled * 1.03, fraction, fraction + 0.03)
    x, y, z = path.at(fraction)
    width, blur = style.bead_backing_width * scale, style.bead_backing_blur * scale
    backing = Strokes(
        x, y, z, width=width, blur=blur, color=theme.ground, opacity=style.bead_backing_opacity * shown[None]
    )
    beads = Ellipses(x, y, z, rx=style.bead_radius * scale, color=theme.ink, opacity=shown, space="facing")
    marker = _marker(assets, path.at(np.array(travelled)), assets.colors[rule.answer], opacity, scale, hollow=True)
    return JourneyBatches([backing, beads], marker)


def _marker(
    assets: Assets, position: tuple[Floats, Floats, Floats], color: Floats, opacity: float, scale: float, hollow: bool
) -> Batch:
    theme, style = assets.params.colors, assets.style.followed
    return Ellipses(
        *position,
        rx=np.array(style.marker_radii) * scale,
        width=np.array([0, 0, style.marker_ring_width * hollow]) * scale,
        blur=np.array(style.marker_blurs) * scale,
        color=[color, rgb(theme.ground) if hollow else color, rgb(theme.ink)],
        opacity=opacity * np.array(style.marker_opacities),
        space="facing",
    )
