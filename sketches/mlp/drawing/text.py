"""The sentence and the hints. They change between light and ink where the boundary crosses them."""

from collections.abc import Iterable

from pellucid.engine import Batch, Frame, Page, Pose, ease
from pellucid.sketches.mlp.model import Model

_HINTS = ("hint_touch", "hint_touch", "hint_drag", "hint_remove")


def draw_text(
    model: Model, sentences: Iterable[tuple[str, float]], pose: Pose, staged: float, frame: Frame
) -> list[Batch]:
    """Each sentence at its opacity, and the hints on a screen that can be touched."""
    sentences, batches = [(text, opacity) for text, opacity in sentences if opacity > 0], list[Batch]()
    closed, opened = ease(pose.open, 0.5, 0) * staged, ease(pose.open, 0.5, 1)
    for look in model.sides:
        page = Page.of(model.params, frame.aspect, look.theme, side=look.side)
        for text, opacity in sentences:
            batches += page.sentence(text).faded(opacity)
        hints = page.hint(("hint_silence",) if opened else _HINTS, frame, pose.presence)
        batches += (hint.faded(opened or closed) for hint in hints)
    return batches
