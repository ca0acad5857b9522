"""The whole picture at one moment, from back to front."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pellucid.engine import Batches, Floats, Frame, Page, Scene, ease, shares
from pellucid.sketches.mirror.cells import STAGES, Cells
from pellucid.sketches.mirror.drawing.beads import draw_beads, draw_focus, draw_found, draw_lenses
from pellucid.sketches.mirror.drawing.glass import draw_glass
from pellucid.sketches.mirror.drawing.text import (
    draw_answer,
    draw_buttons,
    draw_captions,
    draw_sheet_names,
    word_clearings,
)
from pellucid.sketches.mirror.layout.beads import Showing, place_beads
from pellucid.sketches.mirror.layout.sheets import lay_out_sheets, room_for_things
from pellucid.sketches.mirror.live import NO_WORD, LivePicture
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.script import Disc, Focus, Shot
from pellucid.sketches.mirror.state import State, openness

_FAINTEST = 0.004


def view(model: Model, state: State, frame: Frame) -> Scene:
    """The stored readings that show, then the camera's picture, then the words."""
    live_share, batches, opened = state.live_share(frame.time), list[Batches](), 0.0
    by_reading = defaultdict[int | None, dict[Shot, float]](dict)
    for shot, share in state.shots(model, frame, live=False).items():
        by_reading[shot.reading][shot] = share * (1 - live_share)
    for index, shots in by_reading.items():
        if index is not None and sum(shots.values()) > _FAINTEST:
            answers = defaultdict[str, float](float)
            for shot, share in shots.items():
                answers[shot.answer or NO_WORD] += share * shot.tells
            showing = _showing(model, state, frame, shots, answers)
            stages = [(cells, np.zeros(len(cells.radii))) for cells in model.assets.cells[index]]
            batches += _draw_reading(model, state, frame, showing, stages, model.assets.stored[index].aspect, answers)
            opened += showing.opened * showing.share

    for live, part in state.live.parts(frame.time) if state.live else ():
        if part <= _FAINTEST:
            continue
        shots = {shot: share * part for shot, share in replace(state, live=live).shots(model, frame, live=True).items()}
        # A word is given as soon as there is one. That there is none is said only when the answer is due.
        due = sum(share * shot.tells for shot, share in shots.items())
        said = {name: share * (part if name else due) for name, share in shares(live.answers, frame.time).items()}
        showing = _showing(model, state, frame, shots, said)
        eased = [stage.at(frame.time) for stage in live.stages]
        batches += _draw_reading(model, state, frame, showing, eased, live.aspect, said, live)
        opened += showing.opened * showing.share

    return Scene(
        batches,
        draw_captions(model, state, frame) if model.params.captions else None,
        draw_buttons(model, frame, opened, state.rubs(frame.time)) if frame.live else None,
        background=model.params.colors.ground,
    )


def _showing(
    model: Model, state: State, frame: Frame, shots: Mapping[Shot, float], said: Mapping[str, float]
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
    lenses = [(lens.centre(time), lens.radius(time) * (1 - opened)) for lens in state.lenses.values()]
    trails = (disc for lens in state.lenses.values() for disc in lens.trail(time))
    page = Page.of(model.params, frame.aspect)
    return Showing(
        share=min(total, 1),
        stages=stages,
        opened=opened,
        rubbed=rubbed if rubbed.any() else None,
        focuses=focuses,
        lenses=[(centre, radius) for centre, radius in lenses if radius > 0],
        trails=[(centre, radius * (1 - opened)) for centre, radius in trails if radius > 0],
        floor=page.stage.bottom if model.params.captions else page.box.bottom - 1,
        room=room_for_things(page),
        clearings=word_clearings(model, state, frame, sum(said.values())),
        time=time,
    )


def _draw_reading(
    model: Model,
    state: State,
    frame: Frame,
    showing: Showing,
    stages: Sequence[tuple[Cells, Floats]],
    aspect: float,
    answers: Mapping[str, float],
    live: LivePicture | None = None,
) -> list[Batches]:
    """One reading's sheets, from the back, and its words. `stages` has each one's beads and their haze."""
    layout = lay_out_sheets(model.params, frame.aspect, aspect, live, showing.opened, state.handling.pose(frame.time))
    theme, mirrored, batches = model.params.colors, bool(live and live.mirrored), list[Batches]()
    glass, first = ease(showing.opened, 0.3, 1) * showing.share, len(layout.sheets) - STAGES
    for number, sheet in enumerate(layout.sheets):
        stage = number - first if number >= first else None
        position = number / (len(layout.sheets) - 1)
        halo, under, rim = draw_glass(sheet, position, theme, glass) if glass else (None, None, None)
        batches.insert(0, None if frame.thrifty else halo)
        if showing.shows(stage):
            cells, haze = live.dots.at(frame.time) if live and stage is None else stages[stage or 0]
            placed = place_beads(cells, stage, sheet, showing)
            batches += (
                under,
                draw_beads(model, cells, haze, stage, placed, showing, mirrored),
                draw_found(model, placed),
            )
            batches.append(rim)
    batches.append(draw_lenses(model, showing))
    batches += (draw_focus(model, layout.page, focus, share, mirrored) for focus, share in showing.focuses.items())
    if model.params.captions:
        names = [f"sheet_{number}" for number in range(1 - first, STAGES + 1)]
        names[0] += "_file" if live and not live.moving else ""
        named = (
            ease(showing.opened, 0.85, 1) * ease(showing.share, 0.5, 1) * ease(sum(showing.focuses.values()), 0.5, 0)
        )
        batches += draw_sheet_names(layout, names, frame.words, named) if named else ()
        batches += draw_answer(model, layout, answers, frame.words)
    return batches
