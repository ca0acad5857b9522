"""The sentence and the hints. They change between light and ink where the boundary crosses them."""

from collections.abc import Iterable

from pellucid.engine import Batch, Frame, Page, Pose, ease
from pellucid.sketches.mlp.model import Model
from pellucid.sketches.mlp.sentences import Said

_HINTS = ("hint_touch", "hint_touch", "hint_drag", "hint_remove")


def draw_text(model: Model, sentences: Iterable[Said], pose: Pose, staged: float, frame: Frame) -> list[Batch]:
    """Each sentence at its opacity, and the hints on a screen that can be touched."""
    sentences, batches = [said for said in sentences if said.opacity > 0], list[Batch]()
    # The hints wait until the single perceptron's line, which would run through them, has been bent.
    waiting = ease(frame.playhead - model.script.joining.end, 0, -1) * (1 - pose.presence)
    closed, opened = ease(pose.open, 0.5, 0) * staged * (1 - waiting), ease(pose.open, 0.5, 1)
    for look in model.sides:
        for text, opacity, between in sentences:
            batches += Page.of(model.params, frame.aspect, look.theme, between, look.side).sentence(text).faded(opacity)
        page = Page.of(model.params, frame.aspect, look.theme, side=look.side)
        hints = page.hint(("hint_silence",) if opened else _HINTS, frame, pose.presence)
        batches += (hint.faded(opened or closed) for hint in hints)
    return batches
