"""All the words of one moment, each on a soft patch of the ground that keeps it legible."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Camera, Floats, Frame, Pose, clearings, ease
from pellucid.sketches.acdte.labels import Tag, standing
from pellucid.sketches.acdte.model import Material
from pellucid.sketches.acdte.shots import Moment, photo_box
from pellucid.sketches.acdte.skeleton import Skeleton

_THINNING = {"dark": 0.92, "paper": 0.72}
"""A branch still shows through the clearing under a name, so that it never seems cut."""


def lettering(
    material: Material,
    skeleton: Skeleton,
    moment: Moment,
    camera: Camera,
    radii: Floats,
    shown: Floats,
    pose: Pose,
    frame: Frame,
) -> Iterator[Batch]:
    # Words show only above a share of one half, so two that want the same place are never there together.
    lines = {line: ease(share, 0.5, 1) for line, share in moment.shares(lambda shot: shot.lines).items() if share > 0.5}
    shares = moment.shares(lambda shot: shot.opened_labels if pose.open > 0.5 else shot.closed_labels)
    tags = sorted((tag for tag, share in shares.items() if share > 0.5), key=lambda tag: -tag.label.lines[0].size)
    boxes, opacity = np.array([line.box for line in lines]).reshape(-1, 4), np.array([*lines.values()])
    texts: list[Batch] = [text for line, gain in lines.items() for text in line.faded(gain)]
    for key, share in moment.shares(lambda shot: shot.hints).items():
        texts += (hint.faded(ease(share, 0.5, 1)) for hint in skeleton.page.hint([key], frame, pose.presence))
    if tags:
        wanted = ease(np.array([shares[tag] for tag in tags]), 0.5, 1) * ease(abs(pose.open - 0.5), 0.1, 0.4)
        wanted *= shown[[tag.node for tag in tags]] ** 3
        photo = sum(moment.shares(lambda shot: shot.photo).values())
        taken = np.vstack([boxes, photo_box(skeleton)]), np.append(opacity, photo)
        places, gains = standing(tags, wanted, skeleton, camera, radii, taken, moment.haste)
        boxes, opacity = np.vstack([boxes, places]), np.concatenate([opacity, gains * _THINNING[material.params.theme]])
        texts += _names(tuple(tags), places.tobytes(), gains.tobytes())
    yield skeleton.page.veil.faded(ease(camera.zoom, 1.02, 1.3) * material.params.captions)
    if (seen := opacity > 0).any():
        yield _clearings(material, boxes[seen].tobytes(), opacity[seen].tobytes())
    yield from texts


@lru_cache(maxsize=2)
def _names(tags: tuple[Tag, ...], boxes: bytes, gains: bytes) -> list[Batch]:
    centres = np.frombuffer(boxes).reshape(-1, 2, 2).mean(axis=1) @ (1, 1j)
    return [
        text
        for tag, centre, gain in zip(tags, centres.tolist(), np.frombuffer(gains).tolist(), strict=True)
        for text in tag.label.at(centre).faded(gain)
    ]


@lru_cache(maxsize=2)
def _clearings(material: Material, boxes: bytes, gains: bytes) -> Batch:
    return clearings(np.frombuffer(boxes), material.params.colors.ground, np.frombuffer(gains))
