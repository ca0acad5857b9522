"""The photos' threads: sharp, blurred, or loose ahead of the comb. Also the beads at their tips, and the sparks.

Each leaf has its own batches, which are made once. A frame only fades them and mixes them, so their points stay on the
GPU. `comb` is how far the tangle has been turned into the tree, and `sharpness` has a value from 0 to 1 for each node.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Strokes, ease, mix
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.drawing.cache import cached_by_value
from pellucid.sketches.acdte.layout.thread_paths import (
    ThreadPaths,
    combed_paths,
    fraction_at,
    tangled_paths,
    thread_tips,
)
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.photo_tree import THRIFTY_THREADS, Indices
from pellucid.sketches.acdte.script import COMBED
from pellucid.sketches.acdte.state import Photos

_COMB_LENGTH = 0.42
"""The stretch ahead of the comb, in its own units, over which a thread turns from combed to loose."""
_SHARP_ABOVE, _BLURS_BELOW = 0.15, 0.8
"""Only between these sharpnesses are a leaf's threads drawn both sharp and blurred."""
_SPARKS_FROM_COMB = 0.9
_MOST_POINTS = 900_000
"""In all threads together."""


class ThreadBatches:
    """The threads of one tree layout. If `thrifty`, photos share threads, and there are no haloes."""

    def __init__(self, assets: Assets, layout: TreeLayout, thrifty: bool) -> None:
        tree, style = assets.tree, assets.style.threads
        self._tree, self._style, self._layout, self._thrifty = tree, style, layout, thrifty
        self._photos, photo_counts = tree.representatives(THRIFTY_THREADS if thrifty else len(tree))
        self._leaves = tree.explanation.leaves[self._photos]
        self._points = 108 if thrifty else int(np.clip(_MOST_POINTS / len(tree), 120, 440))
        self._paths = combed_paths(layout, self._photos, self._points)
        self._blend = assets.params.colors.blend
        self._photo_colors = assets.colors[tree.explanation.answers]
        self._brightness = np.exp(style.brightness_spread * tree.noise(6, 1)[self._photos] * (0.6 if thrifty else 1))
        self._widths = (
            style.width
            * style.strength**0.45
            * photo_counts[:, None] ** 0.3
            * self._brightness**0.3
            * min(1, 600 / len(self._photos)) ** 0.15
        )
        opacity = self._opacity(self._paths, photo_counts, self._widths, style.opacity) * self._brightness
        self._sharp = self._by_leaf(self._photos, self._paths, self._widths, opacity)
        self._tips = thread_tips(layout, np.arange(len(tree)))

    def draw(self, sharpness: Floats, comb: float, phase: float, gain: float) -> Iterator[Batch]:
        """Haloes, blurred threads, sharp threads and beads. `phase` is that of the tangle's sway, in radians."""
        if gain == 0:
            return
        grown, sharp = ease(comb, 0.4, COMBED), sharpness.tolist()
        if not self._thrifty:
            yield from (halo.faded(gain * sharp[leaf] * ease(comb, 0.7, COMBED)) for leaf, halo in self._haloes.items())
        for leaf, batch in self._blurred.items():
            if sharp[leaf] < _BLURS_BELOW:
                yield batch.faded(gain * (1 - (sharp[leaf] / _BLURS_BELOW) ** 2) * grown)
        for leaf in self._sharp:
            if (shown := gain * ease(mix(1.0, sharp[leaf], grown), _SHARP_ABOVE, 1)) > 0:
                yield self._partly_combed(leaf, comb, phase).faded(shown)
        if comb > 0:
            yield self._beads(sharpness, comb).faded(gain)

    def draw_sparks(self, sharpness: Floats, comb: float, time: float, gain: float) -> Batch | None:
        """Points of light that run up the sharp threads, to show which way they go. `time` is the frame's seconds."""
        if comb <= _SPARKS_FROM_COMB or gain == 0:
            return None
        style, (threads, speeds, starts) = self._style, self._sparks
        fraction = (starts + speeds * time) % 1
        column, share = np.divmod(fraction * (self._points - 1), 1)
        at, after = (threads, column.astype(int)), (threads, column.astype(int) + 1)
        positions, z = (mix(values[at], values[after], share) for values in (self._paths.positions, self._paths.depth))
        opacity = ease(fraction, 0.15, 0.4) * ease(fraction, 1, 0.93) * sharpness[self._leaves[threads]] ** 2
        return Ellipses(
            positions.real,
            positions.imag,
            z,
            rx=style.spark_radius,
            blur=style.spark_blur,
            color=mix(self._photo_colors[self._photos[threads]], *style.spark_tint),
            opacity=gain * opacity * ease(comb, _SPARKS_FROM_COMB, COMBED),
            space="facing",
        )

    @cached_property
    def _sparks(self) -> tuple[Indices, Floats, Floats]:
        """Each spark's thread, its speed, and the fraction of the thread at which it starts."""
        rng, style = np.random.default_rng(0), self._style
        count = min(style.spark_count, len(self._photos))
        return rng.permutation(len(self._photos))[:count], rng.uniform(*style.spark_speeds, count), rng.random(count)

    def _opacity(self, paths: ThreadPaths, photo_counts: Floats, widths: Floats, level: float) -> Floats:
        """Opacities, (threads, points), at which a crowded branch keeps its colours and a lone thread still shows."""
        layers = paths.density * widths / photo_counts[:, None]
        return np.asarray(self._style.strength * level / (0.75 + layers) * paths.opacity)

    def _by_leaf(
        self, photos: Indices, paths: ThreadPaths, width: Floats, opacity: Floats, blur: float = 0.0
    ) -> dict[int, Strokes]:
        """These photos' threads, in a batch for each leaf. Only sharp ones can be touched."""
        leaves, batches = self._tree.explanation.leaves[photos], {}
        for leaf in np.unique(leaves).tolist():
            rows = leaves == leaf
            positions = paths.positions[rows]
            batches[leaf] = Strokes(
                positions.real,
                positions.imag,
                paths.depth[rows],
                width=width[rows],
                blur=blur,
                color=self._photo_colors[photos[rows]],
                opacity=opacity[rows],
                blend=self._blend,
                name=None if blur else Photos(tuple(photos[rows].tolist())),
            )
        return batches

    @cached_property
    def _blurred(self) -> dict[int, Strokes]:
        threads, points, blur = (14, 34, self._style.thrifty_blur) if self._thrifty else (260, 110, self._style.blur)
        return self._soft(threads, points, self._style.blurred_opacity, blur)

    @cached_property
    def _haloes(self) -> dict[int, Strokes]:
        """A glow round the branches, or on paper a wash."""
        return self._soft(threads=70, points=48, level=self._style.halo_opacity, blur=self._style.halo_blur)

    def _soft(self, threads: int, points: int, level: float, blur: float) -> dict[int, Strokes]:
        """The whole tree in about so many wide, blurred threads."""
        photos, photo_counts = self._tree.representatives(threads)
        paths = combed_paths(self._layout, photos, points)
        widths: Floats = self._style.width * photo_counts[:, None] ** 0.6 * np.ones(points)
        if self._thrifty:  # A few strokes must fill each leaf's disc.
            widths = mix(widths, photo_counts[:, None] / paths.density, ease(paths.along, 0, 0.1))
            paths = paths._replace(opacity=paths.opacity * ease(np.linspace(0, 1, points), 1, 0.86) ** 1.5)
        opacity = self._opacity(paths, photo_counts, widths, level * self._style.strength**0.7)
        return self._by_leaf(photos, paths, widths, opacity, blur)

    def _partly_combed(self, leaf: int, comb: float, phase: float) -> Strokes:
        """A leaf's threads: combed behind the comb, and tangled ahead of it."""
        start, end = (fraction_at(self._layout, leaf, along) for along in (comb, comb + _COMB_LENGTH))
        if start >= 1:
            return self._sharp[leaf]
        return self._sharp[leaf].toward(self._tangle[leaf].waving(self._style.sway, phase), transition=(start, end))

    @cached_property
    def _tangle(self) -> dict[int, Strokes]:
        """The loose threads."""
        fraction = np.linspace(0, 1, self._points)
        brightness = self._style.strength * 70 / (20 + len(self._photos)) ** 0.75 * self._brightness
        paths = self._paths._replace(positions=tangled_paths(self._layout, self._photos, self._points, 0))
        # Each bundle brightens and dims along its length, which gives the tangle depth.
        wave = np.sin(self._tree.bundles[self._photos, None] * 2.4 + 7 * fraction) / 2 + 0.5
        opacity = brightness * (0.04 + (wave * wave) ** 2) * (ease(fraction, 0, 0.15) * ease(fraction, 1, 0.88))
        return self._by_leaf(self._photos, paths, self._widths, opacity)

    @cached_by_value
    def _beads(self, sharpness: Floats, comb: float) -> Ellipses:
        """A bead at the tip of every photo's thread, or a ring where the tree and the network disagree."""
        tree, style = self._tree, self._style
        leaves, agrees = tree.explanation.leaves, tree.explanation.agrees
        sharp, ends, scale = sharpness[leaves], self._layout.along[leaves], min(1, 800 / len(tree)) ** 0.35
        blurred_opacity = 0.0 if self._thrifty else style.blurred_bead_opacity
        return Ellipses(
            self._tips.real,
            self._tips.imag,
            tree.levels[leaves],
            rx=np.where(agrees, style.bead_radius, style.ring_radius) * scale,
            width=np.where(agrees, 0, style.ring_width) * scale,
            blur=0.0 if self._thrifty else style.bead_blur * (1 - sharp),
            color=self._photo_colors,
            opacity=ease(comb, ends - 0.06, ends) * mix(blurred_opacity, style.bead_opacity, sharp),
            blend=self._blend,
            space="facing",
        )


thread_batches = lru_cache(maxsize=4)(ThreadBatches)
