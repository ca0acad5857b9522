"""The whole picture at one moment, from back to front."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pellucid.engine import STRIP, Batches, Floats, Frame, Scene, ease, mix, shares
from pellucid.sketches.mirror.cells import STAGES, Cells
from pellucid.sketches.mirror.drawing.beads import draw_beads, draw_focus, draw_found, draw_lenses
from pellucid.sketches.mirror.drawing.glass import draw_glass
from pellucid.sketches.mirror.drawing.photo import draw_photo
from pellucid.sketches.mirror.drawing.samples import draw_samples, draw_spiral
from pellucid.sketches.mirror.drawing.text import (
    draw_answer,
    draw_captions,
    draw_sample_names,
    draw_sheet_names,
    word_clearings,
)
from pellucid.sketches.mirror.layout.beads import Showing, place_beads
from pellucid.sketches.mirror.layout.samples import lay_out_samples
from pellucid.sketches.mirror.layout.sheets import SheetLayout, lay_out_sheets
from pellucid.sketches.mirror.layout.spiral import spiral_of
from pellucid.sketches.mirror.live import NO_WORD, LivePicture
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.script import Disc, Focus, Shot
from pellucid.sketches.mirror.state import State, framing_of, openness

_FAINTEST = 0.004


def view(model: Model, state: State, frame: Frame) -> Scene:
    """The spiral and the stored readings that show, then the camera's picture, then the words."""
    live_share, batches = state.live_share(frame.time), list[Batches]()
    by_reading = defaultdict[int | None, dict[Shot, float]](dict)
    for shot, share in state.shots(model, frame, live=False).items():
        by_reading[shot.reading][shot] = share * (1 - live_share)
    if spiral := sum(by_reading.pop(None, {}).values()):
        batches += draw_spiral(model, frame.aspect, spiral)
    for index, shots in by_reading.items():
        if index is not None and sum(shots.values()) > _FAINTEST:
            batches += _draw_stored(model, state, frame, index, shots, from_spiral=spiral > 0 and not state.cues)
    for live, part in state.live.parts(frame.time) if state.live else ():
        if part > _FAINTEST:
            batches += _draw_live(model, replace(state, live=live), frame, live, part)

    photo = model.subjects[model.readings[0]].photo
    return Scene(
        batches,
        draw_captions(model, state, frame) if model.params.captions else None,
        background=model.params.colors.ground,
        upcoming=(photo.whole.picture, photo.backdrop.picture) if photo and spiral else (),
    )


def _draw_stored(
    model: Model, state: State, frame: Frame, index: int, shots: Mapping[Shot, float], *, from_spiral: bool
) -> list[Batches]:
    subject, answers, sampled = model.subjects[index], defaultdict[str, float](float), np.zeros(STAGES)
    for shot, share in shots.items():
        answers[shot.answer or NO_WORD] += share * shot.tells
        changed = shot.answer != subject.answer  # The last sample goes with the answer that it stood for.
        sampled[: min(shot.samples, STAGES - changed)] += share * (not shot.open)
    layout = lay_out_sheets(
        model.params, frame.aspect, framing_of(model, shots, index), state.handling.pose(frame.time)
    )
    showing, photo = _showing(model, state, frame, layout, shots, answers), subject.photo
    if from_spiral:
        showing = replace(showing, spiral=spiral_of(frame.aspect).points)
    batches = list[Batches]()
    if photo and showing.photo:
        batches += draw_photo(photo, layout, showing.photo * showing.share, min(sum(answers.values()), 1))
    sheets = [(cells, np.zeros(len(cells.radii))) for cells in (*([photo.dots] if photo else ()), *subject.cells)]
    batches += _draw_sheets(model, frame, layout, showing, sheets, "sheet_0_photo")
    # The samples come once the picture has made room for them, and leave before it opens.
    samples, grown = lay_out_samples(layout.page), ease(sampled, 0.45, 1)
    batches += draw_samples(model, subject, samples, grown)
    batches += (draw_focus(model, layout.room, *each, False) for each in showing.focuses.items())
    if model.params.captions:
        batches += draw_sample_names(layout.page, samples, frame.words, grown)
        batches += draw_answer(model, layout, answers, frame.words)
    return batches


def _draw_live(model: Model, state: State, frame: Frame, live: LivePicture, part: float) -> list[Batches]:
    shots = {shot: share * part for shot, share in state.shots(model, frame, live=True).items()}
    # A word is given as soon as there is one. That there is none is said only when the answer is due.
    due = sum(share * shot.tells for shot, share in shots.items())
    said = {name: share * (part if name else due) for name, share in shares(live.answers, frame.time).items()}
    layout = lay_out_sheets(model.params, frame.aspect, framing_of(model, shots, live), state.handling.pose(frame.time))
    showing = _showing(model, state, frame, layout, shots, said)
    sheets = [eased.at(frame.time) for eased in (live.dots, *live.stages)]
    name = "sheet_0" if live.moving else "sheet_0_file"
    return [
        _draw_sheets(model, frame, layout, showing, sheets, name, live.mirrored),
        [draw_focus(model, layout.room, *each, live.mirrored) for each in showing.focuses.items()],
        draw_answer(model, layout, said, frame.words) if model.params.captions else None,
    ]


def _showing(
    model: Model,
    state: State,
    frame: Frame,
    layout: SheetLayout,
    shots: Mapping[Shot, float],
    said: Mapping[str, float],
) -> Showing:
    """One reading's shots, blended by their shares."""
    total, stages, opened, time = sum(shots.values()), np.zeros(STAGES), openness(model, shots), frame.time
    focuses, discs = defaultdict[Focus, float](float), defaultdict[Disc, float](float)
    for shot, share in shots.items():
        stages[shot.stage] += share / total
        if shot.focus:
            focuses[shot.focus] += share
        if shot.rubbed:
            discs[shot.rubbed] += share / total
    rubbed = np.max([state.rubbing.at(time), *(disc.amounts(share) for disc, share in discs.items())], axis=0)
    lenses = [lens for lens in state.lenses.values() if lens.radius(time) * (1 - opened) > 0]
    trails = (disc for lens in state.lenses.values() for disc in lens.trail(time))
    page, close = layout.page, sum(share for shot, share in shots.items() if shot.close and shot.stage) / total
    # The close-up of the parts is silent, so its beads take the sentence's room, but not that of the controls.
    floor = mix(page.stage.bottom, page.box.bottom + (STRIP if frame.live else -0.5), ease(close, 0.5, 1))
    return Showing(
        share=min(total, 1),
        stages=stages,
        opened=opened,
        rubbed=rubbed if rubbed.any() else None,
        focuses=focuses,
        lenses=[(lens.centre(time), lens.radius(time) * (1 - opened)) for lens in lenses],
        calms=[lens.calm(time) for lens in lenses],
        trails=[(centre, radius * (1 - opened)) for centre, radius in trails if radius > 0],
        floor=floor if model.params.captions else page.box.bottom - 1,
        screen=page.box,
        room=layout.room,
        clearings=word_clearings(model, state, frame, layout, said),
        time=time,
        photo=sum(share for shot, share in shots.items() if shot.photo) / total,
    )


def _draw_sheets(
    model: Model,
    frame: Frame,
    layout: SheetLayout,
    showing: Showing,
    sheets: Sequence[tuple[Cells, Floats]],
    picture_name: str,
    mirrored: bool = False,
) -> list[Batches]:
    """One reading's sheets from the back, with their names. `sheets` has each one's beads and their haze."""
    theme, batches = model.params.colors, list[Batches]()
    glass, first = ease(showing.opened, 0.3, 1) * showing.share, len(sheets) - STAGES
    for number, (sheet, (cells, haze)) in enumerate(zip(layout.sheets, sheets, strict=True)):
        stage = number - first if number >= first else None
        halo, under, rim = draw_glass(sheet, number / (len(sheets) - 1), theme, glass) if glass else (None, None, None)
        batches.insert(0, None if frame.thrifty else halo)
        if showing.shows(stage):
            placed = place_beads(cells, stage, sheet, showing)
            beads = draw_beads(model, cells, haze, stage, placed, showing, mirrored)
            batches += (under, beads, draw_found(model, placed), rim)
    batches.append(draw_lenses(model, showing))
    named = ease(showing.opened, 0.85, 1) * ease(showing.share, 0.5, 1) * ease(sum(showing.focuses.values()), 0.5, 0)
    if model.params.captions and named:
        names = [*[picture_name] * first, *(f"sheet_{stage + 1}" for stage in range(STAGES))]
        batches += draw_sheet_names(layout, names, frame.words, named)
    return batches
