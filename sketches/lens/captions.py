"""The words of a frame: labels, the one sentence at a time, and while live a hint and the way to other classes."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Floats, Targets, ease
from pellucid.sketches.lens.moment import Moment
from pellucid.sketches.lens.shots import Shot
from pellucid.sketches.lens.staging import tableau_of
from pellucid.sketches.lens.tableau import BODY, Of, Setting

CHANGING = 1.3
"""Seconds in which one sentence gives way to the next, however slowly the pictures move."""
_POINTING = ("drifting", "photo", "concept", "bridge")
"""The shots whose sentence points at a picture, and so waits for it."""
_HINTS = {
    "constellation": ("hint_concept", "hint_spark", "hint_map"),
    "drifting": ("hint_concept",),
    "map": ("hint_spark",),
    "photo": ("hint_back",),
    "concept": ("hint_steps", "hint_back"),
    "steps": ("hint_close",),
    "bridge": ("hint_concept",),
}


def captions(moment: Moment, prompt: dict[Shot, Floats]) -> Iterator[Batch]:
    """`prompt` is each shot's share if every move took `CHANGING`. Only a shot with most of it has any words."""
    setting, pose, frame = moment.setting, moment.pose, moment.frame
    calm = ease(abs(pose.zoom - 1), 0.08, 0) * ease(abs(pose.tilt) + abs(pose.turn), 0.2, 0.05)
    quick = [(shot, tableau_of(setting, shot), float(share[0])) for shot, share in moment.opened(prompt).items()]
    # Two shots may share their labels, which then stay while one becomes the other.
    for labels in {id(tableau.labels): tableau.labels for _, tableau, _ in quick}.values():
        arrived = sum(share for _, tableau, share in moment.present if tableau.labels is labels)
        staying = sum(share for _, tableau, share in quick if tableau.labels is labels)
        if (shown := calm * ease(arrived, 0.9, 0.998) * ease(staying, 0.5, 1)) > 0:
            yield from (label.faded(shown) for label in labels)

    calm = ease(pose.zoom, 1.1, 1) * ease(abs(pose.tilt), 0.5, 0.25)
    for shot, tableau, share in quick:
        if (shown := calm * ease(share, 0.55, 1)) == 0 or not tableau.sentence:
            continue
        if shot.kind in _POINTING:
            shown *= ease(sum(part for _, each, part in moment.present if each is tableau), 0.55, 0.9)
        yield setting.page.veil.faded(ease(shown, 0, 0.5) * _intrusion(moment))
        yield from setting.page.sentence(tableau.sentence).faded(shown)
        can_open = setting.cast.family(shot.family).concepts[shot.concept].reel.grows
        hints = [hint for hint in _HINTS.get(shot.kind, ()) if can_open or hint != "hint_steps"]
        yield from (hint.faded(shown) for hint in setting.page.hint(hints, frame, pose.presence, 0.5))
    if len(setting.cast) > 1:
        for family in {shot.family for shot, _, _ in quick}:
            share = sum(share for shot, tableau, share in quick if shot.family == family and tableau.sentence)
            # A recorded visit must hit the same links when it is replayed without them.
            links = (link for link in _links(setting, family) if frame.live or isinstance(link, Targets))
            yield from (link.faded(calm * ease(share, 0.55, 1)) for link in links)


def _intrusion(moment: Moment) -> float:
    """From 0 to 1, as a passing picture comes to lie behind the sentence."""
    floor, found = moment.setting.stage.bottom, 0.0
    for figures in moment.figures.values():
        lowest = figures[Of.Y] - BODY * figures[Of.SIZE]
        found = max(found, float(np.max(ease(lowest, floor - 0.03, floor - 0.1) * ease(figures[Of.OPACITY], 0, 0.3))))
    return found


@lru_cache(maxsize=64)
def _links(setting: Setting, family: int) -> list[Batch]:
    links: list[Batch] = []
    for side, key in ((-1, "previous"), (1, "next")):
        name = setting.words.name(setting.cast.keys[(family + side) % len(setting.cast)])
        label = setting.page.aside(setting.words(key, name=name), 0.22, side)
        x, y = side * (setting.stage.right - 0.15), label.centre.imag + 0.03
        links += [*label, Targets(x, y, rx=0.24, ry=0.075, space="screen", name=key)]
    return links
