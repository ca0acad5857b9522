"""The whole picture at one moment."""

from collections.abc import Iterator

from pellucid.engine import Batch, Frame, Picture, Scene, ease
from pellucid.sketches.lens import figures
from pellucid.sketches.lens.captions import CHANGING, captions
from pellucid.sketches.lens.model import Model
from pellucid.sketches.lens.moment import AGO, Moment
from pellucid.sketches.lens.sparks import LAGS, Swarm
from pellucid.sketches.lens.staging import tableau_of
from pellucid.sketches.lens.tableau import Of, Setting
from pellucid.sketches.lens.visit import Visit, current, showing

_PULSE_SECONDS = 3.25
_MOST_UPCOMING = 56
"""More would push one another out of the renderer's cache."""


def view(model: Model, visit: Visit, frame: Frame) -> Scene:
    setting = Setting(model.cast, frame.aspect, frame.words)
    pose = visit.handling.pose(frame.time, setting.params.open or 0.0)
    moment = Moment(setting, frame, pose, showing(model, visit, frame, AGO))
    with_sparks = dict.fromkeys(family for _, tableau, _ in moment.parts for family in tableau.sparks)
    swarms = [swarm for family in with_sparks if (swarm := Swarm.of(moment, family))]
    return Scene(
        [swarm.behind() for swarm in swarms],
        _marks(moment),
        [figures.sheets(moment, *part) for part in moment.present],
        figures.concepts(moment),
        [figures.patches(moment, *part) for part in moment.present if part[0].kind == "concept"],
        [swarm.before() for swarm in swarms],
        captions(moment, showing(model, visit, frame, AGO[:1], CHANGING)) if setting.params.captions else None,
        background=setting.theme.ground,
        camera=moment.camera,
        upcoming=_upcoming(model, visit, moment) if frame.live else (),
    )


def _marks(moment: Moment) -> Iterator[Batch]:
    for shot, tableau, share in moment.parts:
        # The map's lines wait for the sparks that they join.
        if (shown := ease(float(share[: LAGS if shot.kind == "map" else 1].min()), 0.8, 1)) > 0:
            pulse = moment.frame.time / _PULSE_SECONDS % 1 * 1.5 - 0.5
            for stream in tableau.streams:
                yield stream.between(0, shown, 0.2).faded((0.5 if moment.setting.theme.blend == "glow" else 1) * shown)
                yield stream.between(pulse, pulse + 0.5, 0.2).faded(0.6 * shown)
            yield from (mark.faded(shown) for mark in tableau.marks)


def _upcoming(model: Model, visit: Visit, moment: Moment) -> list[Picture]:
    """The most urgent first: the next states of whatever is growing, then all that a cue or a touch could call for."""
    cast, pictures = model.cast, list[Picture]()
    for index, values in moment.figures.items():
        for rank, concept in enumerate(cast.family(index).concepts):
            if values[Of.GROWTH, rank] < 1 - 1e-9:
                pictures += concept.reel.near(values[Of.GROWTH, rank], brief=rank > 2)
    here = current(model, visit, moment.frame.playhead)
    for shot in [here] if visit.shot else [here, *model.script.after(moment.frame.playhead)[1:3]]:
        family = cast.family(shot.family)
        lead = family.concepts[shot.concept]
        pictures += [*(picture for _, picture in lead.reel.sheets), *lead.patches]
        if shot.kind == "photo":
            pictures += tableau_of(moment.setting, shot).pictures
        pictures += [concept.reel.picture for concept in family.concepts]
    if visit.shot:
        for side in (1, -1):
            pictures += [concept.reel.picture for concept in cast.family((here.family + side) % len(cast)).concepts[:6]]
    return list(dict.fromkeys(pictures))[:_MOST_UPCOMING]
