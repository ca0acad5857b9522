"""A beat worked out for one shape of picture, and the blend of several that makes a moment."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

from pellucid.engine import Box, Floats, Label, Words
from pellucid.sketches.acdte.captions import lines_of
from pellucid.sketches.acdte.flock import THRIFTY_THREADS
from pellucid.sketches.acdte.labels import Tag, placed, tag_of
from pellucid.sketches.acdte.model import Material
from pellucid.sketches.acdte.script import Beat
from pellucid.sketches.acdte.skeleton import Skeleton
from pellucid.sketches.acdte.viewpoint import Framing, camera_of, framing_of

Thing = TypeVar("Thing", bound=Hashable)
_ACTIVE_RADIUS = 0.16
_ROUTE_RADIUS = 0.06
_TWIG = 0.075
"""The radius below which a node is named only from close by."""


@dataclass(frozen=True, eq=False)
class Shot:
    material: Material
    skeleton: Skeleton
    beat: Beat
    words: Words
    live: bool
    thrifty: bool

    @cached_property
    def framing(self) -> Framing:
        return framing_of(self.skeleton, self.beat.framed)

    @cached_property
    def route(self) -> list[int]:
        """The nodes that the photo and its ghost have come to."""
        beat, routes = self.beat, self.material.flock.routes
        if beat.journey is None:
            return []
        ghost = routes[beat.journey.ghost.leaf] if beat.journey.ghost and beat.haunted else ()
        return list(dict.fromkeys([*ghost, *routes[beat.journey.rule.leaf][: beat.reached + 1]]))

    @cached_property
    def sharp(self) -> Floats:
        """For each node, 1 if the photo has passed it or still may, and 0 if it lies on a way not taken."""
        beat, flock = self.beat, self.material.flock
        if beat.journey is None or not beat.focused:
            return np.ones(len(flock.routes))
        passed = flock.routes[beat.journey.rule.leaf][: beat.answered + 1]
        sharp: Floats = flock.beneath[passed[-1]].astype(float)
        sharp[[*passed, *self.route]] = 1
        return sharp

    @cached_property
    def radii(self) -> Floats:
        radii, zoom = self.skeleton.radii.copy(), np.exp(self.framing.nearness)
        forks = [node for node in self.route if self.material.flock.is_fork[node]]
        radii[forks] = np.maximum(radii[forks], _ROUTE_RADIUS / zoom**0.5)
        if (active := self.beat.active) is not None:
            radii[active] = max(1.3 * radii[active], (_ACTIVE_RADIUS if self.beat.framed else 0.1) / zoom**0.3)
        return radii

    @cached_property
    def lines(self) -> tuple[Label, ...]:
        if not self.material.params.captions:
            return ()
        merged = self.beat.line == "threads" and self.thrifty and len(self.material.flock) > THRIFTY_THREADS
        beat = replace(self.beat, line="threads_merged") if merged else self.beat
        return tuple(lines_of(self.material, self.skeleton, beat, self.words, self.live))

    @property
    def hints(self) -> list[str]:
        on_forks = "hint_fork" if self.material.flock.forks else "hint_thread"
        return [self.beat.hint.replace("credentials", on_forks)] * bool(
            self.beat.hint and self.material.params.captions
        )

    @cached_property
    def closed_labels(self) -> tuple[Tag, ...]:
        return self._labels(0.0)

    @cached_property
    def opened_labels(self) -> tuple[Tag, ...]:
        return self._labels(1.0)

    @cached_property
    def photo(self) -> tuple[tuple[int, int | None], ...]:
        """The photo's row, and the concept that is lit in it."""
        beat = self.beat
        if beat.journey is None or not self.material.flock.explanation.has_photos:
            return ()
        own = beat.journey.rule.tests[: beat.answered]
        lit = next((test.concept for test in own if test.present and test.node == beat.active), None)
        return ((beat.journey.row, lit),)

    def _labels(self, opened: float) -> tuple[Tag, ...]:
        if not (self.material.params.captions and self.beat.named):
            return ()
        beat, flock = self.beat, self.material.flock
        camera = camera_of(self.skeleton, self.framing, opened)
        ends = [node for node in self.route if node in flock.tree.rules]
        prominence = dict.fromkeys(ends, 1.0 if beat.framed else 0.8)
        if beat.active is not None:
            prominence = {beat.active: 1.0 if beat.framed else 0.7} | prominence
        worth = self.skeleton.radii * np.where(flock.is_fork, 1, 1.6)
        if beat.framed:
            worth[flock.forks] = 0  # From close by, one question at a time.
        others = [
            node for node in np.argsort(-worth).tolist() if self.sharp[node] and worth[node] * camera.zoom > _TWIG
        ]
        passed = self.route[::-1] if beat.line or not beat.framed else []  # The crown is the most crowded.
        own = beat.journey.rule.tests[: beat.answered] if beat.journey else ()
        answers = {test.node: test.present for test in (*own, *beat.told) if beat.focused}
        labels = [
            tag_of(self.material, self.words, node, prominence.get(node, 0.0), answers.get(node))
            for node in dict.fromkeys([*prominence, *passed, *others])
        ]
        emphasis = self.sharp + np.isin(np.arange(len(worth)), self.route)
        taken = [line.box for line in self.lines] + [photo_box(self.skeleton)] * len(self.photo)
        labels = [tag for tag in labels if tag.label.lines]
        return tuple(placed(labels, len({*prominence, *passed}), self.skeleton, camera, self.radii, emphasis, taken))


shot_of = lru_cache(maxsize=128)(Shot)


def photo_box(skeleton: Skeleton) -> Box:
    stage = skeleton.stage
    side = min(0.52, 0.3 * max(stage.width, stage.height)) if stage.width * stage.height > 3.2 else 0.45
    return Box(stage.left, stage.bottom + 0.1, stage.left + side, stage.bottom + 0.1 + side)


@dataclass(frozen=True, eq=False)
class Moment:
    shots: list[tuple[Shot, float]]
    """With weights that add up to 1."""

    def mean(self, of: Callable[[Shot], Floats | Framing]) -> Floats:
        """Exactly the first shot's value wherever all agree, so that what is at rest stays cached."""
        first = np.asarray(of(self.shots[0][0]))
        return np.asarray(first + sum((np.asarray(of(shot)) - first) * weight for shot, weight in self.shots[1:]))

    @property
    def haste(self) -> float:
        """How far apart the shots' framings are, and so how fast the camera may be moving. 0 at rest."""
        framing = self.mean(lambda shot: shot.framing)
        return float(sum(abs(framing - shot.framing).sum() * weight for shot, weight in self.shots))

    def shares(self, of: Callable[[Shot], Iterable[Thing]]) -> dict[Thing, float]:
        """For each thing, the weight of the shots that have it."""
        shares: dict[Thing, float] = defaultdict(float)
        for shot, weight in self.shots:
            for thing in of(shot):
                shares[thing] += weight
        return shares
