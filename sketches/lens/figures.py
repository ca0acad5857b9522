"""Drawing the concepts: each at its point in its optimisation, its steps apart, and its patches."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from pellucid.engine import Batch, Ellipses, Floats, Images, Picture, Targets, ease, mix
from pellucid.sketches.lens.closeup import SHEET_RADIUS
from pellucid.sketches.lens.moment import FAINTEST, Moment
from pellucid.sketches.lens.shots import Shot
from pellucid.sketches.lens.tableau import BODY, Of, Tableau, places_in, table

_PATCHES_AT_ONCE = 5
_PATCH_SECONDS = 13.0
_GOLDEN = 0.381966


def concepts(moment: Moment) -> Iterator[Batch]:
    for index, figures in moment.figures.items():
        family, pictures, ranks, gains = moment.setting.cast.family(index), [], [], []
        # Lesser concepts lie behind, whichever has come forward.
        for rank in np.flatnonzero(figures[Of.OPACITY] > FAINTEST)[::-1].tolist():
            for picture, gain in family.concepts[rank].reel.at(figures[Of.GROWTH, rank], brief=rank > 2):
                pictures.append(picture)
                ranks.append(rank)
                gains.append(gain)
        if pictures:
            yield _images(moment, pictures, figures[:, ranks], gains)
        x, y, z, far = moment.in_world(places_in(figures), figures[Of.DEPTH])
        reach = np.maximum(0.9 * BODY * figures[Of.SIZE], 0.06) * far
        touchable = (figures[Of.OPACITY] > 0.25) * (figures[Of.GROWTH] > 0.3)
        yield Targets(x, y, z, rx=reach, opacity=touchable, name=f"concepts {index}")


def sheets(moment: Moment, shot: Shot, tableau: Tableau, share: float) -> Iterator[Batch]:
    """The earlier steps slide out from behind the finished picture, each on a round glass."""
    if tableau.sheets is None:
        return
    front, theme = moment.figures[shot.family][:, shot.concept, None], moment.setting.theme
    values = np.array(mix(front, tableau.sheets, share))
    values[:, -1:] = front
    values[Of.OPACITY] = tableau.sheets[Of.OPACITY] * ease(share, 0.4 if moment.frame.thrifty else 0.1, 0.9)
    x, y, z, far = moment.in_world(places_in(values), values[Of.DEPTH])
    radius, shown = SHEET_RADIUS * values[Of.SIZE] * far, values[Of.OPACITY]
    color = moment.setting.cast.family(shot.family).concepts[shot.concept].tint
    glass = partial(Ellipses, x, y, z, rx=radius, color=color, light=2.2, blend=theme.blend)
    sheen, rim = (0.012, 0.6) if theme.blend == "glow" else (0.12, 1.0)
    if not moment.frame.thrifty:
        yield glass(blur=0.02, opacity=sheen * shown, shade=1)
    yield glass(width=0.0024, blur=0.7 * values[Of.BLUR] * (not moment.frame.thrifty), opacity=rim * shown, shade=0.9)
    yield _images(moment, list(tableau.pictures), values[:, :-1])


def patches(moment: Moment, shot: Shot, tableau: Tableau, share: float) -> Iterator[Batch]:
    """The pieces of real photos that answer a concept best drift in from its edge, and melt into it."""
    if not tableau.pictures or (shown := ease(share, 0.7, 1)) == 0:
        return
    figure, page = moment.figures[shot.family][:, shot.concept], moment.setting.page.box
    turns = moment.frame.time / _PATCH_SECONDS * _PATCHES_AT_ONCE
    numbers = int(turns) - np.arange(min(_PATCHES_AT_ONCE, len(tableau.pictures)))
    ages = (turns - numbers) / len(numbers)
    centre, size = complex(figure[Of.X], figure[Of.Y]), figure[Of.SIZE]
    # They come from the side away from the words.
    stage = moment.setting.stage
    away = places_in(tableau.figures[shot.family])[shot.concept] - stage.centre
    rim = centre + away / abs(away) * np.exp(3.9j * (numbers * _GOLDEN % 1 - 0.5)) * size * 0.48
    edge = 0.1 * size
    rim = rim.real.clip(page.left + edge, page.right - edge) + 1j * rim.imag.clip(stage.bottom + edge, page.top - edge)
    values = table(
        rim + (centre - rim) * 0.7 * ages**3.5,
        size=size * mix(0.17, 0.24, ages),
        blur=0.03 * ease(ages, 0.6, 1),
        opacity=shown * ease(ages, 0, 0.12) * ease(ages, 1, 0.55),
    )
    yield _images(moment, [tableau.pictures[number % len(tableau.pictures)] for number in numbers], values)


def _images(moment: Moment, pictures: list[Picture], values: Floats, gains: ArrayLike = 1.0) -> Images:
    x, y, z, far = moment.in_world(places_in(values), values[Of.DEPTH])
    # In linear light, half opacity hardly dims a picture on a dark ground, and all but erases it on paper.
    strength, dark = values[Of.OPACITY].clip(0, 1), moment.setting.theme.blend == "glow"
    opacity = (strength**1.8 if dark else 1 - (1 - strength) ** 2.6) * gains
    angle = moment.whirl + 4 * values[Of.SWAY] * np.sin(moment.phase + 2 * values[Of.X])
    # On paper more of a picture's fringe shows, so it is drawn smaller.
    size = values[Of.SIZE] * far * (1 if dark else 0.93)
    # Without a GPU, blurring a large picture costs more than drawing it.
    blur = values[Of.BLUR] * far * (ease(size, 0.8, 0.5) if moment.frame.thrifty else 1)
    return Images(pictures, x, y, z, size=size, angle=angle, blur=blur, opacity=opacity * (opacity > FAINTEST))
