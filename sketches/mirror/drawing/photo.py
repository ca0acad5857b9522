"""The photograph itself, before it turns into beads."""

from collections.abc import Iterator

from pellucid.engine import Batch, Box, Ellipses, ease
from pellucid.sketches.mirror.layout.sheets import SheetLayout
from pellucid.sketches.mirror.subject import Photo
from pellucid.sketches.photographs import Placement, draw_cuttings

_BACKDROP = 0.02
"""The opacity of the blurred copy behind a photograph that leaves part of the screen free."""


def draw_photo(photo: Photo, layout: SheetLayout, share: float, answered: float) -> Iterator[Batch]:
    """It lies where its beads will, and gives way to the ground under the sentence and the answer."""
    page, sheet = layout.page, layout.sheets[0]
    box = Box.about(sheet.centre, 2 * abs(sheet.across), 2 * abs(sheet.up))
    # Even steps to the eye are far from even in linear light.
    opacity = ease(share, 0, 0.85) ** (2.0 if page.theme.blend == "glow" else 1.0)
    if min(box.width - page.box.width, box.height - page.box.height) < -0.01:
        yield draw_cuttings(photo.backdrop, Placement.of(photo.backdrop.box, page.box, cover=True), _BACKDROP * opacity)
    yield draw_cuttings(photo.whole, Placement.of(photo.whole.box, box), opacity)
    if page.captions and box.bottom < page.stage.bottom:
        yield page.veil
    if page.captions and box.right > layout.answer.left and box.bottom < layout.answer.top - 0.05:
        x, y = layout.answer.centre.real, layout.answer.centre.imag
        yield Ellipses(x + 0.1, y - 0.1, rx=0.8, ry=0.42, blur=0.1, color=page.theme.ground, opacity=0.95 * answered)
