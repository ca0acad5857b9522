"""The ending: the threads on which the machines disagree, some with their photos. Let loose, they frame the title."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Box, Camera, Ellipses, Floats, Images, Points, Strokes, ease, mix
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.layout.shot_layout import ShotBlend
from pellucid.sketches.acdte.layout.thread_paths import combed_paths, tangled_paths, thread_tips
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.photo_tree import Indices
from pellucid.sketches.acdte.state import Photos

_POINTS, _STEM_POINTS = 150, 32
_MOST_THREADS, _STAND_INS = 90, 20


def draw_strays(assets: Assets, layout: TreeLayout, blend: ShotBlend, phase: float) -> Batch | None:
    """The strays' threads, in the tree or round the title. `phase` is that of their sway there."""
    in_tree, loose = blend.share(lambda shot: bool(shot.gallery)), blend.share(lambda shot: shot.is_loose)
    if not in_tree + loose:
        return None
    combed, tangled = stray_threads(assets, layout)
    tangled = tangled.waving(assets.style.threads.sway, phase)
    share = loose / (in_tree + loose)
    return (combed if share == 0 else tangled if share == 1 else combed.toward(tangled, share)).faded(
        (in_tree + loose) ** 2
    )


@lru_cache(maxsize=4)
def stray_threads(assets: Assets, layout: TreeLayout) -> tuple[Strokes, Strokes]:
    """The strays' threads combed, and loose. In a study without strays, a few others frame the title."""
    tree, style, fraction = assets.tree, assets.style.threads, np.linspace(0, 1, _POINTS)
    photos: Indices = tree.strays[:_MOST_THREADS] if len(tree.strays) else tree.representatives(_STAND_INS)[0]
    paths, loose = combed_paths(layout, photos, _POINTS), tangled_paths(layout, photos, _POINTS, 1)
    color, level = (
        assets.colors[tree.explanation.answers[photos]],
        style.stray_opacity * min(30 / len(photos), 1) ** 0.5,
    )

    def threads(points: Points, depth: Floats | float, opacity: Floats, name: Photos | None) -> Strokes:
        x, y, blend = points.real, points.imag, assets.params.colors.blend
        return Strokes(
            x, y, depth, width=style.stray_width, color=color, opacity=level * opacity, blend=blend, name=name
        )

    tapering = (ease(fraction, 0, 0.2) * ease(fraction, 1, 0.8))[None]
    return threads(paths.positions, paths.depth, paths.opacity, Photos(tuple(photos.tolist()))), threads(
        loose, 0.0, 0.6 * tapering, None
    )


@lru_cache(maxsize=4)
def title_sparks(assets: Assets, layout: TreeLayout) -> tuple[Points, Floats]:
    """The positions and colours of the sparks round the title. Each lies on the loose thread of some photo."""
    rng, count = np.random.default_rng(0), assets.style.opening.spark_count
    photos = rng.integers(len(assets.tree), size=count)
    points = tangled_paths(layout, photos, _POINTS, 1)[np.arange(count), rng.integers(_POINTS, size=count)]
    return points, assets.colors[assets.tree.explanation.answers[photos]]


def draw_gallery(assets: Assets, layout: TreeLayout, blend: ShotBlend, camera: Camera) -> Iterator[Batch]:
    """Each shown stray's thread grows on from its leaf, and opens into its photo or, if it has none, a ring."""
    shares = blend.shares(lambda each: each.gallery.items())
    if not shares:
        return
    photos, boxes = np.array([photo for photo, _ in shares]), [box for _, box in shares]
    shown, explanation = np.array([*shares.values()]), assets.tree.explanation
    pictured, colors = assets.pictures.has(int(photos[0])), assets.colors[explanation.answers[photos]]
    centres, side = np.array([box.centre for box in boxes]), boxes[0].width
    stems = _stems(layout, photos, boxes, camera, pictured)
    grown = ease(shown[:, None] * 1.5 - 0.3 - np.linspace(0, 1, _STEM_POINTS), 0, 0.2)
    width = mix(
        assets.style.threads.stray_width * camera.zoom, assets.style.threads.stem_width, np.linspace(0, 1, _STEM_POINTS)
    )
    yield Strokes(stems.real, stems.imag, width=width[None], color=colors, opacity=grown, space="screen")
    opened, name = ease(shown, 0.55, 1), Photos(tuple(photos.tolist()))
    if pictured:
        pictures = [assets.pictures.photo(photo, None) for photo in name.photos]
        y = centres.imag - side / 2 * 0.4 * (1 - opened)
        yield Images(
            pictures, centres.real, y, size=side * mix(0.6, 1.0, opened), opacity=opened**2, space="screen", name=name
        )
    else:
        x, y = stems[:, -1].real, stems[:, -1].imag + 0.04
        yield Ellipses(x, y, rx=0.04, width=0.008, color=colors, opacity=opened, space="screen", name=name)


def _stems(layout: TreeLayout, photos: Indices, boxes: list[Box], camera: Camera, pictured: bool) -> Points:
    """Curves on the screen from the tips of these photos' threads up to their boxes, (photos, points)."""
    tips, leaves = thread_tips(layout, photos), layout.tree.explanation.leaves[photos]
    x, y, _ = camera.project(tips.real, tips.imag, layout.tree.levels[leaves])
    start, centres = x + 1j * y, np.array([box.centre for box in boxes])
    # A stem ends behind its photo, and comes to it from below and from the side of its leaf.
    end = centres - 0.3j * boxes[0].height if pictured else centres + 0.5j * boxes[0].height - 0.11j
    reach, t = 0.4 * abs(end - start), np.linspace(0, 1, _STEM_POINTS)[:, None]
    leaving = start + 0.6 * reach * layout.headings[leaves]
    arriving = end - reach * np.exp(1j * np.angle(end - start + 0.8j * abs(end - start)))
    return np.asarray(((1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * leaving + t * arriving) + t**3 * end).T)
