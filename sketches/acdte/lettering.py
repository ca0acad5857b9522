"""All the words of one moment, each on a soft patch of the ground that keeps it legible."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Camera, Floats, Strokes, Text, ease, rgb
from pellucid.sketches.acdte.captions import lettered
from pellucid.sketches.acdte.labels import WRAP, Label, standing
from pellucid.sketches.acdte.model import Material
from pellucid.sketches.acdte.shots import Moment, photo_box
from pellucid.sketches.acdte.skeleton import Skeleton


def lettering(
    material: Material, skeleton: Skeleton, moment: Moment, camera: Camera, radii: Floats, shown: Floats, opened: float
) -> Iterator[Batch]:
    # Words show only above a share of one half, so two that want the same place are never there together.
    lines = {line: ease(share, 0.5, 1) for line, share in moment.shares(lambda shot: shot.lines).items() if share > 0.5}
    shares = moment.shares(lambda shot: shot.opened_labels if opened > 0.5 else shot.closed_labels)
    labels = sorted((label for label, share in shares.items() if share > 0.5), key=lambda label: -label.size)
    boxes, opacity = np.array([line.box for line in lines]).reshape(-1, 4), np.array([*lines.values()])
    texts: list[Batch] = [lettered(line).faded(gain) for line, gain in lines.items()]
    if labels:
        wanted = ease(np.array([shares[label] for label in labels]), 0.5, 1) * ease(abs(opened - 0.5), 0.1, 0.4)
        wanted *= shown[[label.node for label in labels]] ** 3
        photo = sum(moment.shares(lambda shot: shot.photo).values())
        taken = np.vstack([boxes, photo_box(skeleton)]), np.append(opacity, photo)
        places, gains = standing(labels, wanted, skeleton, camera, radii, taken, moment.haste)
        boxes, opacity = np.vstack([boxes, places]), np.concatenate([opacity, gains])
        texts += _names(material, tuple(labels), places.tobytes(), gains.tobytes())
    yield _foreground(material, skeleton).faded(ease(camera.zoom, 1.02, 1.3) * material.params.captions)
    if (seen := opacity > 0).any():
        yield _clearings(material, boxes[seen].tobytes(), opacity[seen].tobytes())
    yield from texts


@lru_cache(maxsize=4)
def _foreground(material: Material, skeleton: Skeleton) -> Batch:
    """From close by, the branches sink into the ground before they reach the sentences."""
    picture, top = skeleton.picture, skeleton.stage.bottom + 0.25
    y = np.linspace(picture.bottom - 0.01, top, 14)
    # Even steps to the eye are far from even in linear light.
    left = ease(y, skeleton.stage.bottom - 0.15, top)
    opacity = 0.97 * (1 - left**2.2) if material.params.theme == "dark" else 0.95 * (1 - left)
    return Strokes(
        0, y, width=picture.width + 0.1, color=material.params.colors.ground, opacity=opacity[None], space="screen"
    )


@lru_cache(maxsize=2)
def _names(material: Material, labels: tuple[Label, ...], boxes: bytes, gains: bytes) -> list[Batch]:
    x, y = np.frombuffer(boxes).reshape(-1, 2, 2).mean(axis=1).T
    opacity, params = np.frombuffer(gains), material.params
    batches: list[Batch] = []
    for italic, font in ((False, params.serif_font), (True, params.italic_font)):
        if rows := [row for row, label in enumerate(labels) if label.italic == italic and opacity[row] > 0]:
            _, texts, sizes, _, inks, *_ = zip(*(labels[row] for row in rows), strict=True)
            batches.append(
                Text(
                    texts,
                    x[rows],
                    y[rows],
                    size=sizes,
                    font=font,
                    wrap=WRAP,
                    color=[rgb(ink) for ink in inks],
                    opacity=opacity[rows],
                    space="screen",
                )
            )
    return batches


@lru_cache(maxsize=2)
def _clearings(material: Material, boxes: bytes, gains: bytes) -> Batch:
    left, bottom, right, top = np.frombuffer(boxes).reshape(-1, 4).T[..., None]
    blur = np.minimum(0.3 * (top - bottom), 0.024)
    # In linear light a veil of paper hides far more than one of darkness.
    margin, strength = (2.4, 0.99) if material.params.theme == "dark" else (0.0, 0.88)
    return Strokes(
        np.hstack([left - 2.2 * blur, left + 0.3 * blur, right - 0.3 * blur, right + 2.2 * blur]),
        (bottom + top) / 2,
        width=top - bottom + margin * blur,
        blur=blur,
        color=material.params.colors.ground,
        opacity=strength * np.frombuffer(gains)[:, None] * (0, 1, 1, 0),
        space="screen",
    )
