"""The whole picture at one moment: the shots that show are laid out, blended, and drawn from back to front."""

import numpy as np

from pellucid.engine import Frame, Picture, Scene, shares
from pellucid.sketches.lens.drawing.concepts import draw_concepts, draw_fog, draw_sheets
from pellucid.sketches.lens.drawing.dust import draw_dust
from pellucid.sketches.lens.drawing.photograph import draw_photograph
from pellucid.sketches.lens.drawing.sparks import SparkBatches, draw_lines
from pellucid.sketches.lens.drawing.text import draw_text
from pellucid.sketches.lens.drawing.visitor import draw_visitors
from pellucid.sketches.lens.layout.blend import SECONDS_AGO, ShotBlend
from pellucid.sketches.lens.layout.tables import Field
from pellucid.sketches.lens.model import Model
from pellucid.sketches.lens.pictures import FOG
from pellucid.sketches.lens.script import WITHOUT_CLASS, Shot
from pellucid.sketches.lens.state import State, current_shot
from pellucid.sketches.visitor_drawing import draw_over

_MOST_UPCOMING = 72
"""More would push one another out of the renderer's cache."""


def view(model: Model, state: State, frame: Frame) -> Scene:
    """The scene for this frame."""
    assets, cues = model.assets, model.script.cues
    playheads, times = np.maximum(frame.playhead - SECONDS_AGO, 0), frame.time - SECONDS_AGO
    pose = state.handling.pose(frame.time, assets.params.open or 0.0)
    pose = pose._replace(open=pose.open * (1 - state.camera.share(frame.time)))
    blend = ShotBlend(assets, frame, pose, shares(cues, playheads, state.cues, times))
    text_shares = shares(cues, playheads[:1], state.cues, times[:1], assets.style.timing.sentence_seconds)
    with_sparks = dict.fromkeys(index for _, layout, _ in blend.recent for index in layout.sparks)
    sparks = [batches for index in with_sparks if (batches := SparkBatches.of(blend, index))]
    text = draw_text(blend, ShotBlend(assets, frame, pose, text_shares), state.camera) if assets.params.captions else ()
    return Scene(
        [draw_fog(blend, *part) for part in blend.present],
        [each.behind() for each in sparks],
        draw_lines(blend),
        [draw_sheets(blend, *part) for part in blend.present],
        draw_concepts(blend),
        [draw_photograph(blend, model.photos[index], pose) for index, pose in blend.featured.items()],
        draw_dust(blend, model.dots),
        [each.in_front() for each in sparks],
        draw_over(state.camera, blend.page, frame, text, draw_visitors(blend, state.camera)),
        background=assets.params.colors.ground,
        camera=blend.camera,
        upcoming=_upcoming(model, state, blend) if frame.live else (),
    )


def _upcoming(model: Model, state: State, blend: ShotBlend) -> list[Picture]:
    """The pictures to decode ahead: the next steps of whatever is forming, then all that a cue or a touch may need."""
    assets, playhead, pictures = model.assets, blend.frame.playhead, list[Picture]()
    thrifty = blend.frame.thrifty
    for index, table in blend.concepts.items():
        for concept, progress in zip(assets[index].concepts, table[Field.PROGRESS], strict=True):
            if progress < 1 - 1e-9:
                pictures += (concept.images.affordable(each, thrifty) for each in concept.images.replay.near(progress))
    pictures += [picture for showing in state.camera.showings for picture in showing.pictures.values()]
    current = current_shot(model, state, playhead)
    for shot in [current] if state.requested else model.script.shots_from(playhead)[:4]:
        if shot.kind not in WITHOUT_CLASS:
            pictures += _pictures_of(model, blend, shot)
    pictures += _pictures_of(model, blend, current.opened)
    if state.requested:
        pictures += _pictures_of(model, blend, Shot("constellation", assets.neighbour(current.class_index, 1)))[:7]
    return list(dict.fromkeys(pictures))[:_MOST_UPCOMING]


def _pictures_of(model: Model, blend: ShotBlend, shot: Shot) -> list[Picture]:
    """What a shot draws."""
    concepts, photo = model.assets[shot.class_index].concepts, model.photos.get(shot.class_index)
    images = concepts[shot.rank].images
    finished = [each.images.affordable(each.images.finished, blend.frame.thrifty) for each in concepts]
    match shot.kind:
        case "beads" | "photograph" | "named":
            return [photo.whole] if photo else []
        case "torn" | "patches":
            return [*photo.patches, *photo.others] if photo else []
        case "noise" | "melting" | "wall":
            return [finished[shot.rank], *images.replay.pictures[:-1]]
        case "photo" if lit := blend.layout_of(shot).photo:
            return [lit]
        case "steps":
            return [*images.sheets.pictures[:-1], *finished]
    return [FOG, *finished]
