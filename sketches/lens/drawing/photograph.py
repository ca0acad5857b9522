"""A featured photograph: whole, then torn, then among the patches of other photographs, and all of them melting."""

from collections.abc import Iterator

import numpy as np

from pellucid.engine import Batch, Floats, ease, mix
from pellucid.sketches.lens.drawing.concepts import images
from pellucid.sketches.lens.featured import FeaturedPhoto
from pellucid.sketches.lens.layout.blend import ShotBlend
from pellucid.sketches.lens.layout.mosaic import mosaic
from pellucid.sketches.lens.layout.shot_layout import PhotoPose
from pellucid.sketches.lens.layout.tables import Field, new_table
from pellucid.sketches.shots import GOLDEN_TURN

_CRACKING = 0.03
"""The share of the tearing in which the patches appear over the whole photograph. It then fades as fast."""
_OVERLAP = 2.55
"""A patch's size over the radius of its place in the mosaic. Its corners are torn off, so it needs more than 2."""
_SWIRL_RADIANS = 1.1


def draw_photograph(blend: ShotBlend, photo: FeaturedPhoto, pose: PhotoPose) -> Iterator[Batch]:
    """From back to front: the whole, the patches that go dark, and those that count."""
    centre, longer = np.array([complex(pose.x, pose.y)]), max(photo.facts.bounds.width, photo.facts.bounds.height)
    if (opacity := pose.opacity * ease(pose.torn, 2 * _CRACKING, _CRACKING)) * pose.scale > 0:
        yield images(blend, [photo.whole], new_table(centre, size=pose.scale * longer, opacity=opacity))
    if pose.torn == 0 or pose.melted > 0.999:
        return
    counting, (table, angles) = photo.tear.counting, _torn(blend, photo, pose)
    if pose.joined < 0.6:
        yield images(blend, photo.patches[counting:], table[:, counting:], angle=angles[counting:])
    table, angles = _joined(blend, photo, pose, table[:, :counting], angles[:counting])
    yield images(blend, [*photo.patches[:counting], *photo.others][::-1], table[:, ::-1], angle=angles[::-1])


def _torn(blend: ShotBlend, photo: FeaturedPhoto, pose: PhotoPose) -> tuple[Floats, Floats]:
    """The table of its own patches, and their angles. Those that count come forward, and the rest drift off."""
    tear, stage = photo.tear, blend.page.stage
    middles = np.array([box.centre for box in tear.boxes])
    sides = np.array([max(box.width, box.height) for box in tear.boxes])
    chance, counts = _chances(len(middles)), np.arange(len(middles)) < tear.counting
    parted = _staggered(ease(pose.torn, _CRACKING, 3 * _CRACKING) * pose.torn, 0.1 * chance)
    # The dark ones spread along the stage, as far as it has room.
    spare = np.clip(
        np.divide((stage.width, stage.height), pose.scale * np.ptp(np.reshape(photo.facts.bounds, (2, 2)), 0) + 1e-9),
        1.15,
        1.7,
    )
    outward = np.where(counts, 0.14 * middles, middles.real * (spare[0] - 1) + 1j * middles.imag * (spare[1] - 1))
    breath = 0.012 * np.exp(1j * (3 * blend.phase + 40 * chance))
    positions = complex(pose.x, pose.y) + pose.scale * (middles + outward * (parted + pose.joined)) + breath * parted
    dark = mix(1.0, blend.assets.style.photos.dark_opacity, _staggered(pose.torn, 0.05 + 0.2 * chance))
    opacity = np.where(counts, 1, dark * ease(pose.joined, 0.6, 0)) * pose.opacity * ease(pose.torn, 0, _CRACKING)
    size, depth = pose.scale * sides * (1 + np.where(counts, 0.04, -0.1) * parted), np.where(counts, 0.3, -0.6) * parted
    angles = (chance - 0.5) * np.where(counts, 0.14, 0.5) * parted
    return new_table(positions, size=size, depth=depth, opacity=opacity), angles


def _joined(
    blend: ShotBlend, photo: FeaturedPhoto, pose: PhotoPose, own: Floats, angles: Floats
) -> tuple[Floats, Floats]:
    """The table of the patches that count, followed by those of other photographs, and their angles."""
    centre, others = blend.page.stage.centre, len(photo.others)
    counting = photo.tear.counting
    places, radii = mosaic(blend.page.stage, tuple(photo.tear.seeds[:counting].tolist()), others)
    chance, is_own = _chances(len(places)), np.arange(len(places)) < counting
    outside = centre + (places[counting:] - centre) * 2.1 * np.exp(-0.4j)
    table = np.hstack([own, new_table(outside, size=4 * radii[counting:], depth=1.0)])
    there = new_table(
        places + 0.012 * np.exp(1j * (3 * blend.phase + 40 * chance)),
        size=_OVERLAP * radii,
        depth=0.6 * (chance - 0.5),
        opacity=pose.opacity,
    )
    arrived = _staggered(pose.joined, np.where(is_own, 0.0, 0.02 + 0.25 * chance))
    table = np.array(mix(table, there, arrived))
    table[Field.OPACITY] *= np.where(is_own, 1, arrived)
    angles = mix(np.pad(angles, (0, others)), 0.3 * (chance - 0.5), arrived)

    offsets = table[Field.X] + 1j * table[Field.Y] - centre
    late = 0.2 * abs(places - centre) / (abs(places - centre).max() + 1e-9)
    melted = _staggered(pose.melted, late)
    offsets = offsets * (1 - 0.8 * melted) * np.exp(1j * _SWIRL_RADIANS * melted**2)
    table[Field.X], table[Field.Y] = (centre + offsets).real, (centre + offsets).imag
    table[Field.BLUR] = 0.03 * melted**2 * (not blend.frame.thrifty)
    table[Field.OPACITY] *= ease(melted, 1, 0.35)
    return table, angles + _SWIRL_RADIANS * melted**2


def _staggered(share: float, lags: Floats) -> Floats:
    """Each patch's own share of a move that it begins late, and ends with the rest."""
    return np.asarray(((share - lags) / (1 - lags)).clip(0))


def _chances(count: int) -> Floats:
    """Numbers from 0 to 1 that are evenly spread, and look random."""
    return np.arange(count) * GOLDEN_TURN % 1
