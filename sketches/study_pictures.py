"""A picture file inside a study, as something that a piece can draw."""

from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

from pellucid.engine import Picture, Pixels, Theme, cut_out
from pellucid.explainers.portraits import picture_pixels
from pellucid.explainers.study import Study

_IN_USE: WeakValueDictionary[tuple[object, ...], Picture] = WeakValueDictionary()


def study_picture(study: Study, file: str, finish: Callable[[Pixels], Pixels], label: str) -> Picture:
    """It is decoded when it is first drawn. `finish` then gets its RGBA bytes, (rows, columns, 4), to edit."""
    return Picture(lambda: finish(picture_pixels(study, file)), label=label)


def concept_picture(study: Study, file: str, theme: Theme, label: str) -> Picture:
    """A drawn picture, cut out for a theme. It is shared while any piece holds it, and so is decoded only once."""
    picture = study_picture(study, file, partial(cut_out, theme=theme), label)
    return _IN_USE.setdefault((study, file, theme, label), picture)
