"""The threads as batches: sharp, blurred, or loose ahead of the comb."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Strokes, ease, mix
from pellucid.sketches.acdte.flock import THRIFTY_THREADS, Rows
from pellucid.sketches.acdte.model import Material
from pellucid.sketches.acdte.script import COMBED
from pellucid.sketches.acdte.skeleton import Skeleton
from pellucid.sketches.acdte.threads import Threads, tangle_of, threads_of, tips_of, way_at

_COMB_LENGTH = 0.42
_WIDTH = 0.0017
_SWAY, _SWAYS_PER_PERFORMANCE = 0.06, 9
_SPARKS = 90
_SPARKS_FROM = 0.9
_MOST_POINTS = 900_000


class Weave:
    def __init__(self, material: Material, skeleton: Skeleton, thrifty: bool) -> None:
        self._material, self._skeleton, self._thrifty = material, skeleton, thrifty
        flock = material.flock
        self.rows, self._stands_for = flock.merged(THRIFTY_THREADS if thrifty else len(flock))
        self._leaves = flock.explanation.leaves[self.rows]
        self._points = 132 if thrifty else int(np.clip(_MOST_POINTS / len(flock), 120, 440))
        self._threads = threads_of(skeleton, self.rows, self._points)
        self._blend = material.params.colors.blend
        self._colors = material.colors[flock.explanation.answers]
        self._strength = 1.0 if self._blend == "glow" else 3.0
        self._lustre = np.exp(0.55 * flock.chance(6, 1)[self.rows] * (0.6 if thrifty else 1))
        self._widths = (
            _WIDTH
            * self._strength**0.45
            * self._stands_for[:, None] ** 0.2
            * self._lustre**0.3
            * min(1, 600 / len(self.rows)) ** 0.15
        )
        self._opacity = self._cover(self._threads, self._stands_for, self._widths, 0.78) * self._lustre
        self._tips = tips_of(skeleton)
        self.crown = lru_cache(1)(self._crown)

    def photo_at(self, name: str, row: int) -> int:
        """The photo whose thread was touched. Each leaf's batch is named by its number."""
        return int(self.rows[self._leaves == int(name)][row])

    def threads(self, sharp: Floats, comb: float, phase: float, parted: float, gain: float) -> Iterator[Batch]:
        grown, sharpness = ease(comb, 0.4, COMBED), sharp.tolist()
        if not self._thrifty:
            yield from (
                batch.faded(gain * sharpness[leaf] * ease(comb, 0.7, COMBED)) for leaf, batch in self._haloes.items()
            )
        for leaf, batch in self._blurred.items():
            if sharpness[leaf] < 1:
                yield batch.faded(gain * (1 - sharpness[leaf] ** 2) * grown)
        for leaf in self._sharp:
            if (shown := gain * mix(1.0, sharpness[leaf], grown) ** 1.5) > 0:
                yield self._combing(leaf, comb, phase, parted).faded(shown)
        if comb > 0:
            yield self.crown(sharp.tobytes(), comb)

    def sparks(self, sharp: Floats, comb: float, time: float) -> Batch | None:
        """Light that runs up the threads, to show which way they go."""
        if comb <= _SPARKS_FROM:
            return None
        threads, speeds, starts = self._spark_paths
        way = (starts + speeds * time) % 1
        column, share = np.divmod(way * (self._points - 1), 1)
        at, after = (threads, column.astype(int)), (threads, column.astype(int) + 1)
        places, depth = (
            mix(values[at], values[after], share) for values in (self._threads.places, self._threads.depth)
        )
        opacity = ease(way, 0.15, 0.4) * ease(way, 1, 0.93) * sharp[self._leaves[threads]] ** 2
        opacity *= ease(comb, _SPARKS_FROM, COMBED)
        colors = self._colors[self.rows[threads]]
        colors = mix(colors, 1.0, 0.45) if self._blend == "glow" else colors * 0.7
        return Ellipses(
            places.real, places.imag, depth, rx=0.003, blur=0.0008, color=colors, opacity=opacity, space="facing"
        )

    @cached_property
    def _spark_paths(self) -> tuple[Rows, Floats, Floats]:
        rng = np.random.default_rng(0)
        count = min(_SPARKS, len(self.rows))
        return rng.permutation(len(self.rows))[:count], rng.uniform(0.045, 0.075, count), rng.random(count)

    def _cover(self, threads: Threads, stands_for: Floats, widths: Floats | float, light: float) -> Floats:
        """Opacities at which a crowded branch keeps its colours, and a lone thread still shows."""
        layers = threads.crowding * widths / stands_for[:, None]
        return np.asarray(self._strength * light / (0.75 + layers) * threads.presence)

    def _by_leaf(self, rows: Rows, threads: Threads, width: Floats, opacity: Floats, blur: float) -> dict[int, Strokes]:
        leaves, batches = self._material.flock.explanation.leaves[rows], {}
        for leaf in np.unique(leaves).tolist():
            own = leaves == leaf
            places = threads.places[own]
            batches[leaf] = Strokes(
                places.real,
                places.imag,
                threads.depth[own],
                width=width[own],
                blur=blur,
                color=self._colors[rows[own]],
                opacity=opacity[own],
                blend=self._blend,
                name=None if blur else str(leaf),
            )
        return batches

    @cached_property
    def _sharp(self) -> dict[int, Strokes]:
        return self._by_leaf(self.rows, self._threads, self._widths, self._opacity, 0.0)

    @cached_property
    def _blurred(self) -> dict[int, Strokes]:
        return self._soft(22, 46, 0.11, blur=0.0115) if self._thrifty else self._soft(260, 110, 0.11, blur=0.0075)

    @cached_property
    def _haloes(self) -> dict[int, Strokes]:
        """A glow round the branches, or on paper a wash."""
        return self._soft(70, 48, 0.1, blur=0.028)

    def _soft(self, most: int, points: int, light: float, blur: float) -> dict[int, Strokes]:
        rows, stands_for = self._material.flock.merged(most)
        threads = threads_of(self._skeleton, rows, points)
        widths: Floats = _WIDTH * stands_for[:, None] ** 0.6 * np.ones(points)
        if self._thrifty:  # A few strokes must fill each blossom.
            widths = mix(widths, stands_for[:, None] / threads.crowding, ease(threads.along, 0, 0.1))
            threads = threads._replace(presence=threads.presence * ease(np.linspace(0, 1, points), 1, 0.86) ** 1.5)
        return self._by_leaf(
            rows, threads, widths, self._cover(threads, stands_for, widths, light * self._strength**0.7), blur
        )

    def _combing(self, leaf: int, comb: float, phase: float, parted: float) -> Strokes:
        """A leaf's threads: combed behind the comb, and tangled ahead of it."""
        start, end = (way_at(self._skeleton, leaf, along) for along in (comb, comb + _COMB_LENGTH))
        if start >= 1:
            return self._sharp[leaf]
        closed, opened = (tangle[leaf].waving(_SWAY, _SWAYS_PER_PERFORMANCE * phase) for tangle in self._tangles)
        if 0 < parted < 1 and end <= 0:
            return closed.toward(opened, parted)
        return self._sharp[leaf].toward(opened if parted > 0.5 else closed, setting_in=(start, end))

    @cached_property
    def _tangles(self) -> list[dict[int, Strokes]]:
        """The loose threads, and the same with an eye for the title."""
        way, tangles = np.linspace(0, 1, self._points), []
        brightness = self._strength * 70 / (20 + len(self.rows)) ** 0.75 * self._lustre
        for parted in (0, 1):
            places = tangle_of(self._skeleton, self.rows, self._points, parted)
            # Each lock rises to the light and sinks again, which gives the tangle depth.
            rising = np.sin(self._material.flock.locks[self.rows, None] * 2.4 + 7 * way - 1.5 * parted) / 2 + 0.5
            opacity = brightness * (0.04 + (rising * rising) ** 2) * (ease(way, 0, 0.15) * ease(way, 1, 0.88))
            tangles.append(self._by_leaf(self.rows, self._threads._replace(places=places), self._widths, opacity, 0.0))
        return tangles

    def _crown(self, sharpness: bytes, comb: float) -> Ellipses:
        """A bead at the end of every photo's thread, or a ring where the tree and the network disagree."""
        flock = self._material.flock
        leaves, agrees = flock.explanation.leaves, flock.explanation.agrees
        sharp, size = np.frombuffer(sharpness)[leaves], min(1, 800 / len(flock)) ** 0.35
        ends = self._skeleton.along[leaves]
        return Ellipses(
            self._tips.real,
            self._tips.imag,
            flock.levels[leaves],
            rx=np.where(agrees, 0.0034, 0.0075) * size,
            width=np.where(agrees, 0, 0.0024) * size,
            blur=0.0 if self._thrifty else 0.008 * (1 - sharp),
            color=self._colors,
            opacity=ease(comb, ends - 0.06, ends) * mix(0.0 if self._thrifty else 0.3, 0.95, sharp),
            blend=self._blend,
            space="facing",
        )


weave_of = lru_cache(maxsize=4)(Weave)
