"""A visitor's picture, where the shots that show it put it."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pellucid.engine import Batch, Box
from pellucid.sketches.lens.layout.blend import ShotBlend
from pellucid.sketches.visitor_drawing import count_box, draw_showing
from pellucid.sketches.visitor_picture import CameraState


def draw_visitors(blend: ShotBlend, camera: CameraState) -> Iterator[Batch]:
    """Each picture on show. It follows a visitor's tilt and zoom, as the streams that lead to it do."""
    for showing in camera.showings:
        own = [(shot, layout, share) for shot, layout, share in blend.present if shot.visitor is showing.subject]
        box, lit = count_box(blend.page), defaultdict[int | None, float](float)
        for shot, _, share in own:
            lit[shot.rank if shot.kind == "visitor_heat" and shot.rank in showing.pictures else None] += share
        if own:
            boxes, weights = [layout.visitor_box or box for _, layout, _ in own], [share for _, _, share in own]
            box = Box(*np.average(boxes, axis=0, weights=weights).tolist())
            x, y, scale = blend.camera.project(np.array(box.centre.real), np.array(box.centre.imag), np.array(0.0))
            box = Box.about(complex(x, y), box.width * float(scale), box.width * float(scale))
        yield from draw_showing(showing, blend.page, blend.frame.time, box, lit)
