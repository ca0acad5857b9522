"""All the words of one moment, each on a soft patch of the ground's colour that keeps it legible."""

from collections.abc import Iterator

import numpy as np

from pellucid.engine import Batch, Floats, Frame, Pose, clearings, ease
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.drawing.cache import cached_by_value
from pellucid.sketches.acdte.layout.node_labels import NodeLabel, NodesOnScreen, follow_camera
from pellucid.sketches.acdte.layout.shot_layout import ShotBlend
from pellucid.sketches.acdte.script import COMBED
from pellucid.sketches.acdte.shot import OpeningStep
from pellucid.sketches.acdte.state import State
from pellucid.sketches.visitor_drawing import draw_turn, turn_share

_THREADS_TURN = 2
_clearings = cached_by_value(clearings)


def draw_text(
    assets: Assets, blend: ShotBlend, nodes: NodesOnScreen, comb: float, pose: Pose, frame: Frame, state: State
) -> Iterator[Batch]:
    """Captions, hints and the nodes' labels, over what clears the ground for them."""
    # Words show only above a share of one half, so two that want the same position are never there together.
    layout, caption_shares = nodes.layout, blend.shares(lambda each: each.captions)
    captions = {caption: ease(share, 0.5, 1) for caption, share in caption_shares.items() if share > 0.5}
    boxes, opacity = np.array([each.box for each in captions]).reshape(-1, 4), np.array([*captions.values()])
    texts: list[Batch] = [text for caption, gain in captions.items() for text in caption.faded(gain)]
    # In the hint's row, the invitation has a turn, and so has a word on the threads that visitors have left.
    turns = {0: ("camera_invitation", 1.0)}
    if state.threads:
        turns[_THREADS_TURN] = "visitor_threads", ease(comb, 0.9, COMBED)
    hinting = 1 - sum(turn_share(state.camera, frame, turn) for turn in turns)
    for turn, (name, gain) in turns.items() if assets.params.captions else ():
        texts += (line.faded(gain) for line in draw_turn(state.camera, layout.page, frame, name, turn, 1.0))
    for key, share in blend.shares(lambda each: each.hints).items():
        texts += (hint.faded(hinting * ease(share, 0.5, 1)) for hint in layout.page.hint([key], frame, pose.presence))

    shares = blend.shares(lambda each: each.labels_when_open if pose.open > 0.5 else each.labels_when_closed)
    if labels := sorted((each for each, share in shares.items() if share > 0.5), key=_largest_first):
        # Labels change sides when the tree is half open, and are hidden then.
        most_opacity = ease(np.array([shares[each] for each in labels]), 0.5, 1) * ease(abs(pose.open - 0.5), 0.1, 0.4)
        most_opacity *= layout.revealed(comb)[[each.node for each in labels]] ** 3
        photo_opacity = sum(blend.shares(lambda each: each.photos).values())
        pictures = {layout.photo_box: photo_opacity}
        if state.camera.showings:
            pictures[layout.visitor_box] = state.camera.share(frame.time)
        taken = np.vstack([boxes, *pictures]), np.append(opacity, [*pictures.values()])
        label_boxes, gains = follow_camera(labels, most_opacity, nodes, taken, blend.camera_motion)
        boxes = np.vstack([boxes, label_boxes])
        opacity = np.concatenate([opacity, gains * assets.style.text.label_clearing_opacity])
        texts += _label_texts(tuple(labels), label_boxes, gains)

    over_photo = blend.share(lambda shot: shot.opening == OpeningStep.PHOTO)
    yield layout.page.veil.faded(max(ease(nodes.camera.zoom, 1.02, 1.3), over_photo) * assets.params.captions)
    for (_, box), share in blend.shares(lambda each: each.emblems).items():
        boxes, opacity = np.vstack([boxes, box]), np.append(opacity, ease(share, 0.5, 1))
    # Only threads run under words, and a clearing would be a smudge on a photo.
    opacity = opacity * blend.share(lambda shot: shot.shows_tree or shot.is_loose)
    if (seen := opacity > 0).any():
        yield _clearings(boxes[seen], assets.params.colors.ground, opacity[seen], None)
    yield from texts


def _largest_first(label: NodeLabel) -> float:
    return -label.label.lines[0].size


@cached_by_value
def _label_texts(labels: tuple[NodeLabel, ...], boxes: Floats, gains: Floats) -> list[Batch]:
    centres = boxes.reshape(-1, 2, 2).mean(axis=1) @ (1, 1j)
    return [
        text
        for each, centre, gain in zip(labels, centres.tolist(), gains.tolist(), strict=True)
        for text in each.label.at(centre).faded(gain)
    ]
