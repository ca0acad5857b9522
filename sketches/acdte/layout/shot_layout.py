"""A shot worked out for one shape of picture, and the blend of those that show at one moment."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

from pellucid.engine import Box, Floats, Label, Words
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.layout.camera import Framing, camera_for, frame_nodes, frame_within
from pellucid.sketches.acdte.layout.captions import MACHINES, Who, lay_out_captions, verdict_answers
from pellucid.sketches.acdte.layout.cards import gallery_boxes, guess_boxes, stray_rows, verdict_rows
from pellucid.sketches.acdte.layout.node_labels import NodeLabel, NodesOnScreen, choose_sides, label_node
from pellucid.sketches.acdte.layout.thread_paths import VISITOR_REACH, thread_tips
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.shot import Hint, Shot

Item = TypeVar("Item", bound=Hashable)
_LEAST_LABELLED_RADIUS = 0.075
"""On the screen, in picture units. A smaller node is labelled only from close by, or when a photo passes it."""


@dataclass(frozen=True, eq=False)
class ShotLayout:
    """Where everything stands while one shot is at rest. Each part is worked out when it is first needed."""

    assets: Assets
    tree_layout: TreeLayout
    shot: Shot
    words: Words
    live: bool

    @cached_property
    def framing(self) -> Framing:
        """What the camera looks at while the tree is closed."""
        if self.shot.gallery:
            framing = frame_within(self.tree_layout, gallery_boxes(self.tree_layout.page, len(self.shot.gallery))[1])
            # The tree moves aside, until its shown strays end under the middle of the gallery.
            return framing._replace(x=0.7 * float(thread_tips(self.tree_layout, np.array([*self.gallery])).real.mean()))
        return frame_nodes(self.tree_layout, self.shot.close_up)

    @cached_property
    def gallery(self) -> dict[int, Box]:
        """The strays that have room, each with its box. They stand in the order of their threads' tips."""
        if not self.shot.gallery:
            return {}
        boxes, _ = gallery_boxes(self.tree_layout.page, len(self.shot.gallery))
        photos = np.array(self.shot.gallery[: len(boxes)])
        return dict(zip(photos[thread_tips(self.tree_layout, photos).real.argsort()].tolist(), boxes, strict=True))

    @cached_property
    def photo_box(self) -> Box:
        """Where the followed photo stands: large while it is to be guessed, and else beside the trunk."""
        choices = self.shot.choices
        return guess_boxes(self.tree_layout.page, len(choices))[0] if choices else self.tree_layout.photo_box

    @cached_property
    def choices(self) -> tuple[tuple[int, Box], ...]:
        """Each class that a visitor may choose, with its box."""
        return tuple(zip(self.shot.choices, guess_boxes(self.tree_layout.page, len(self.shot.choices))[1], strict=True))

    @cached_property
    def emblems(self) -> tuple[tuple[Who, Box], ...]:
        """Whose answers are written, each with the box of their small picture."""
        answers = verdict_answers(self.assets, self.shot)
        rows = verdict_rows(self.tree_layout, len(answers))
        named = [*zip(answers, rows, strict=True)]
        named += (each for box in self.gallery.values() for each in zip(MACHINES, stray_rows(box), strict=True))
        return tuple((who, row.emblem) for who, row in named if self.assets.params.captions)

    @cached_property
    def visited(self) -> list[int]:
        """The nodes that the photo and its counterfactual have come to."""
        shot, journey, routes = self.shot, self.shot.journey, self.assets.tree.routes
        if journey is None:
            return []
        other = routes[journey.counterfactual.leaf] if journey.counterfactual and shot.shows_counterfactual else ()
        return list(dict.fromkeys([*other, *routes[journey.rule.leaf][: shot.reached + 1]]))

    @cached_property
    def sharpness(self) -> Floats:
        """For each node, 1 if the photo has passed it or still may, and 0 if it is blurred."""
        shot, tree = self.shot, self.assets.tree
        if shot.journey is None or not shot.blurs_other_routes or not shot.shows_tree:
            return np.ones(len(tree.routes))
        passed = tree.routes[shot.journey.rule.leaf][: shot.answered + 1]
        sharpness: Floats = tree.leads_to[passed[-1]].astype(float)
        sharpness[[*passed, *self.visited]] = 1
        return sharpness

    @cached_property
    def radii(self) -> Floats:
        """Each node's radius, with the visited forks large enough to see, and the active one larger still."""
        radii, zoom, style = self.tree_layout.radii.copy(), np.exp(self.framing.log_zoom), self.assets.style.forks
        forks = [node for node in self.visited if self.assets.tree.is_fork[node]]
        radii[forks] = np.maximum(radii[forks], style.on_route_radius / zoom**0.5)
        if self.shot.visitor and self.shot.close_up:  # The leaf's name keeps clear of that longer thread.
            radii[self.shot.visitor.leaf] += VISITOR_REACH[1]
        if (active := self.shot.active_fork) is not None:
            least = style.close_up_radius if self.shot.close_up else style.active_radius
            radii[active] = max(1.3 * radii[active], least / zoom**0.3)
        return radii

    @cached_property
    def captions(self) -> tuple[Label, ...]:
        """The words that do not move with the camera."""
        if not self.assets.params.captions:
            return ()
        return tuple(lay_out_captions(self.assets, self.tree_layout, self.shot, self.words, self.live, self.gallery))

    @property
    def hints(self) -> list[Hint]:
        """The shot's hint, if it shows one."""
        return [self.shot.hint] if self.shot.hint and self.assets.params.captions else []

    @cached_property
    def labels_when_closed(self) -> tuple[NodeLabel, ...]:
        """The labels that find room on the flat tree."""
        return self._labels(0.0)

    @cached_property
    def labels_when_open(self) -> tuple[NodeLabel, ...]:
        """The labels that find room when the levels stand apart."""
        return self._labels(1.0)

    @cached_property
    def photos(self) -> tuple[tuple[int, int | None], ...]:
        """As `photos_in`."""
        return photos_in(self.assets, self.shot)

    def _labels(self, openness: float) -> tuple[NodeLabel, ...]:
        """The active fork and the leaves reached choose their sides first, then the visited nodes, then the largest."""
        if not (self.assets.params.captions and self.shot.labels != "none"):
            return ()
        shot, tree, layout = self.shot, self.assets.tree, self.tree_layout
        seen = NodesOnScreen(layout, camera_for(layout, self.framing, openness), self.radii)
        prominence = {node: 1.0 if shot.close_up else 0.8 for node in self.visited if not tree.is_fork[node]}
        if shot.active_fork is not None:
            prominence = {shot.active_fork: 1.0 if shot.close_up else 0.7} | prominence
        priority = layout.radii * np.where(tree.is_fork, 1, 1.6)
        if shot.close_up:
            priority[:] = 0  # From close by, one question at a time, and no leaf's name gives the answer away.
        others = [
            node
            for node in np.argsort(-priority).tolist()
            if self.sharpness[node] and priority[node] * seen.camera.zoom > _LEAST_LABELLED_RADIUS
        ]
        asking = shot.close_up and (shot.topic is None or shot.visitor)
        passed = [] if asking else self.visited[::-1]  # Deepest first: it has least room.
        answers = {test.node: test.present for test in (*shot.own_answers, *shot.written_answers)}
        if shot.labels == "few":
            others = [node for node in others if node in tree.main_leaves]
            passed = []
        labels = [
            label_node(self.assets, self.words, node, prominence.get(node, 0.0), answers.get(node))
            for node in dict.fromkeys([*prominence, *passed, *others])
        ]
        # A picture that is not named may show a person, so no leaf's name stands beside it.
        names_leaves = shot.visitor is None or shot.visitor.answer is not None
        labels = [each for each in labels if each.label.lines and (each.is_question or names_leaves)]
        emphasis = self.sharpness + np.isin(np.arange(len(priority)), self.visited)
        taken = [caption.box for caption in self.captions] + [layout.photo_box] * len(self.photos)
        taken += [layout.visitor_box] * bool(shot.visitor) + [box for _, box in self.emblems]
        return tuple(choose_sides(labels, len({*prominence, *passed}), seen, emphasis, taken))


lay_out_shot = lru_cache(maxsize=128)(ShotLayout)


def photos_in(assets: Assets, shot: Shot) -> tuple[tuple[int, int | None], ...]:
    """The photo that stands beside the tree or waits for a guess, if any, with the concept that is lit in it."""
    if not shot.journey or shot.visitor or shot.opening is not None or not assets.pictures.has(shot.journey.photo):
        return ()
    found = (test.concept for test in shot.own_answers if test.present and test.node == shot.active_fork)
    return ((shot.journey.photo, next(found, None)),)


@dataclass(frozen=True, eq=False)
class ShotBlend:
    """The layouts of the shots that show at one moment, with weights that add up to 1."""

    layouts: list[tuple[ShotLayout, float]]

    def mean(self, of: Callable[[ShotLayout], Floats | Framing]) -> Floats:
        """The weighted mean of a value. It is exact wherever all agree, so that what is at rest stays cached."""
        first = np.asarray(of(self.layouts[0][0]))
        return np.asarray(first + sum((np.asarray(of(each)) - first) * weight for each, weight in self.layouts[1:]))

    @property
    def framing(self) -> Framing:
        """The framing in which each point goes straight across the screen, so that none swings out over the words."""
        x, y, zoom = self.mean(lambda each: np.exp(each.framing.log_zoom) * np.array([*each.framing[:2], 1])).tolist()
        return Framing(x / zoom, y / zoom, math.log(zoom))

    @property
    def camera_motion(self) -> float:
        """How far apart the shots' framings are, and so how fast the camera may be moving. It is 0 at rest."""
        framing = self.mean(lambda each: each.framing)
        return float(sum(abs(framing - each.framing).sum() * weight for each, weight in self.layouts))

    def share(self, of: Callable[[Shot], bool]) -> float:
        """The weight of the shots of which something holds."""
        return min(sum(weight for each, weight in self.layouts if of(each.shot)), 1.0)

    def shares(self, of: Callable[[ShotLayout], Iterable[Item]]) -> dict[Item, float]:
        """For each item that any layout has, the weight of those that have it."""
        shares: dict[Item, float] = defaultdict(float)
        for each, weight in self.layouts:
            for item in of(each):
                shares[item] += weight
        return shares
