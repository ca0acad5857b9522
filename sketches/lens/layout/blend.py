"""The blend of the shots that show at one moment, and the camera that sees it."""

import math
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from pellucid.engine import Camera, Floats, Frame, Page, Points, Pose, ease
from pellucid.sketches.lens.assets import Assets
from pellucid.sketches.lens.layout import (
    cluster_map,
    concept_shot,
    constellation,
    name_shot,
    opening,
    photo_shot,
    plate,
)
from pellucid.sketches.lens.layout.shot_layout import LayoutContext, PhotoPose, ShotLayout
from pellucid.sketches.lens.layout.tables import Field
from pellucid.sketches.lens.script import NEVER_OPEN, Shot, ShotKind
from pellucid.sketches.lens.sentences import aside, sentence
from pellucid.sketches.lens.state import LONGEST_LAG

SECONDS_AGO = np.linspace(0, LONGEST_LAG, 14)
"""The moments, from now backward, at which the shots' shares are known, for sparks that lag."""
FAINTEST = 0.001
"""The least opacity that is drawn."""
_CAMERA_DISTANCE = 16.0
_LAYOUTS = {
    **dict.fromkeys(("dust", "title"), opening.lay_out_title),
    **dict.fromkeys(("beads", "photograph"), opening.lay_out_photograph),
    "named": opening.lay_out_named,
    **dict.fromkeys(("torn", "patches", "noise", "melting", "wall"), opening.lay_out_melting),
    "gathering": constellation.lay_out_gathering,
    "first_spark": constellation.lay_out_first_spark,
    "sparks": constellation.lay_out_sparks,
    **dict.fromkeys(("our_name", "reminder"), name_shot.lay_out_names),
    "unexplained": constellation.lay_out_unexplained,
    "constellation": constellation.lay_out_constellation,
    "map": cluster_map.lay_out_map,
    "photo": photo_shot.lay_out_photo,
    "concept": concept_shot.lay_out_concept,
    "steps": concept_shot.lay_out_steps,
    "plate": plate.lay_out_plate,
    "visitor_verdict": photo_shot.lay_out_visitor_mix,
    "visitor_heat": photo_shot.lay_out_visitor_mix,
    "visitor_map": cluster_map.lay_out_visitor_map,
    "visitor_spark": cluster_map.lay_out_visitor_map,
}
_context = lru_cache(maxsize=32)(LayoutContext)


@lru_cache(maxsize=128)
def _lay_out(context: LayoutContext, shot: Shot) -> ShotLayout:
    said = context.assets, context.words, shot
    return replace(_LAYOUTS[shot.kind](context, shot), sentence=sentence(*said), aside=aside(*said))


class ShotBlend:
    """The shots that show in one frame. `shares` has each one's share at `SECONDS_AGO`, or at the first of them.

    As far as the piece is open, a shot's share goes to the steps of its concept instead.
    """

    def __init__(self, assets: Assets, frame: Frame, pose: Pose, shares: dict[Shot, Floats]) -> None:
        self.assets, self.frame, self.pose, self.page = assets, frame, pose, Page.of(assets.params, frame.aspect)
        split: dict[Shot, Floats] = {}
        for shot, share in shares.items():
            openness = 0.0 if shot.kind in NEVER_OPEN else pose.open
            for part, size in ((shot, 1 - openness), (shot.opened, openness)):
                if size > 0:
                    split[part] = split.get(part, 0) + share * size
        self.recent = [(shot, self.layout_of(shot), share) for shot, share in split.items()]
        """Each shot that shows or lately did, with its layout and its shares."""
        self.present = [(shot, layout, float(share[0])) for shot, layout, share in self.recent if share[0] > 0]
        """Those that show now, each with its share."""
        self.phase = 2 * math.pi * (frame.time / assets.style.timing.sway_seconds % 1)
        """The angle of all swaying, in radians. What it moves is out of sight where performances join."""

    def layout_of(self, shot: Shot) -> ShotLayout:
        """Any shot's layout for this frame's page and language."""
        return _lay_out(_context(self.assets, self.page, self.frame.words), shot)

    @cached_property
    def concepts(self) -> dict[int, Floats]:
        """Each class's table of concepts now. A class that is coming or going fades and blurs where it is."""
        tables: dict[int, Floats] = {}
        totals: dict[int, float] = {}
        for _, layout, share in self.present:
            for index, table in layout.concepts.items():
                tables[index], totals[index] = tables.get(index, 0) + share * table, totals.get(index, 0) + share
        for index, table in tables.items():
            table /= totals[index]
            table[Field.OPACITY] *= totals[index] ** 0.7
            table[Field.BLUR] += 0.02 * table[Field.SIZE] * max(1 - totals[index], 0)
            drift = table[Field.SWAY] * np.exp(1j * (self.phase + 2.4 * np.arange(table.shape[1])))
            table[[Field.X, Field.Y]] += drift.real, drift.imag
            table[Field.SIZE] *= 1 + 2 * table[Field.SWAY] * math.sin(self.phase)
        return tables

    @cached_property
    def featured(self) -> dict[int, PhotoPose]:
        """By the index of its class, how each featured photograph stands now. One that comes or goes only fades."""
        parts = [(shot.class_index, layout.featured, share) for shot, layout, share in self.present if layout.featured]
        poses = {}
        for index in dict.fromkeys(index for index, _, _ in parts):
            own, weights = zip(*((pose, share) for each, pose, share in parts if each == index), strict=True)
            pose = PhotoPose(*np.average(own, axis=0, weights=weights).tolist())
            poses[index] = pose._replace(opacity=pose.opacity * ease(sum(weights), 0.75, 1))
        return poses

    def share_of(self, *kinds: ShotKind) -> float:
        """How much of the picture the shots of these kinds have now."""
        return sum(share for shot, _, share in self.present if shot.kind in kinds)

    @property
    def camera(self) -> Camera:
        """The shots' camera, as a visitor has moved it. At half the usual angles, no sheet is seen from behind."""
        return self.pose._replace(turn=self.pose.turn / 2, tilt=self.pose.tilt / 2).applied_to(self._own_camera)

    def in_world(self, positions: Points, depth: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The x, y and z that appear at these positions while nobody tilts the piece, and the factor for sizes."""
        scale = 1 - depth / _CAMERA_DISTANCE
        seen = np.empty((3, *positions.shape))
        seen[0], seen[1], seen[2] = positions.real * scale, positions.imag * scale, scale - 1
        x, y, z = (self._to_world @ seen.reshape(3, -1)).reshape(seen.shape)
        return x, y, z, scale

    @cached_property
    def _own_camera(self) -> Camera:
        angles = sum(share * layout.camera_angles for _, layout, share in self.present)
        angles *= 1 + 0.14 * math.sin(2 * self.phase)
        return Camera(turn=angles.real, tilt=angles.imag, distance=_CAMERA_DISTANCE)

    @cached_property
    def _to_world(self) -> Floats:
        return np.linalg.inv(self._own_camera.matrix[:, :3])
