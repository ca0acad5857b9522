"""The whole picture at one moment: the shots that show are laid out, blended, and drawn from back to front."""

import math

import numpy as np

from pellucid.engine import Camera, Frame, Page, Picture, Pose, Scene, ease, mix, shares
from pellucid.sketches.acdte.drawing.cards import draw_choices, draw_emblems, draw_photos, draw_shade
from pellucid.sketches.acdte.drawing.followed import draw_journeys
from pellucid.sketches.acdte.drawing.forks import draw_forks, draw_sheets
from pellucid.sketches.acdte.drawing.opening import draw_opening
from pellucid.sketches.acdte.drawing.strays import draw_gallery, draw_strays
from pellucid.sketches.acdte.drawing.text import draw_text
from pellucid.sketches.acdte.drawing.threads import thread_batches
from pellucid.sketches.acdte.drawing.visitors import draw_day_threads, draw_visitors
from pellucid.sketches.acdte.layout.camera import camera_for
from pellucid.sketches.acdte.layout.node_labels import NodesOnScreen
from pellucid.sketches.acdte.layout.shot_layout import ShotBlend, lay_out_shot, photos_in
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout, lay_out_tree
from pellucid.sketches.acdte.model import Model
from pellucid.sketches.acdte.script import COMBED
from pellucid.sketches.acdte.state import State
from pellucid.sketches.visitor_drawing import draw_over

_LOOKS_AHEAD_SECONDS = 12.0


def view(model: Model, state: State, frame: Frame) -> Scene:
    """The scene for this frame."""
    assets, script, playhead, style = model.assets, model.script, frame.playhead, model.assets.style
    layout = lay_out_tree(assets.tree, Page.of(assets.params, frame.aspect))
    threads = thread_batches(assets, layout, frame.thrifty)
    shots = shares(script.cues, playhead, state.cues, frame.time).items()
    blend = ShotBlend([(lay_out_shot(assets, layout, shot, frame.words, frame.live), share) for shot, share in shots])
    lit = blend.share(lambda shot: shot.shows_tree)
    pose = state.handling.pose(frame.time, model.openness(playhead))
    shown = state.camera.share(frame.time)  # A visitor's picture is given the whole tree, and flat.
    pose = pose._replace(open=pose.open * lit * (1 - shown), presence=max(pose.presence, shown))

    comb = mix(script.comb(playhead), COMBED, pose.presence)  # A visitor is given the tree, however far it was combed.
    sharpness = blend.mean(lambda each: each.sharpness)
    open_scales = np.where(assets.tree.is_fork, style.forks.scale_when_open, style.forks.leaf_scale_when_open)
    radii = blend.mean(lambda each: each.radii) * mix(1.0, open_scales, pose.open)
    camera = _camera(layout, blend, pose)
    phase = 2 * math.pi * style.threads.sways_per_performance * playhead / script.duration
    gain = lit**2 * mix(1.0, style.threads.gain_when_open, pose.open)
    gain += style.threads.dark_gain * blend.share(lambda shot: bool(shot.gallery))
    journeys = draw_journeys(assets, layout, blend, camera.zoom)
    text = draw_text(assets, blend, NodesOnScreen(layout, camera, radii), comb, pose, frame, state)
    day_threads = draw_day_threads(assets, layout, state, sharpness, comb, frame.time, frame.thrifty)
    return Scene(
        [sheets.faded(pose.open**2 * ease(comb, 0, COMBED)) for sheets in draw_sheets(assets, layout)],
        threads.draw(sharpness, comb, phase, gain),
        threads.draw_sparks(sharpness, comb, frame.time, lit**2),
        draw_strays(assets, layout, blend, phase),
        [batch.faded(lit**2) for batch in day_threads],
        [journey.trail for journey in journeys],
        [batch.faded(lit**2) for batch in draw_forks(assets, layout, radii, sharpness, comb)],
        draw_shade(assets, layout, blend),
        [journey.marker for journey in journeys],
        draw_opening(model, layout, blend, frame, phase),
        draw_gallery(assets, layout, blend, camera),
        draw_photos(assets, blend),
        draw_choices(assets, blend),
        draw_over(
            state.camera,
            layout.page,
            frame,
            [*text, *draw_emblems(assets, blend)],
            draw_visitors(layout, blend, state.camera, frame.time),
        ),
        background=assets.params.colors.ground,
        camera=camera,
        upcoming=_upcoming(model, state, playhead),
    )


def _camera(layout: TreeLayout, blend: ShotBlend, pose: Pose) -> Camera:
    """The shots' camera, as a visitor has turned it."""
    least_spread = 0.4 * ease(math.hypot(pose.tilt, pose.turn), 0, 0.6)
    camera = camera_for(layout, blend.framing, pose.open, least_spread)
    sensitivity = mix(1.0, 0.4, pose.open)
    return pose._replace(tilt=pose.tilt * sensitivity, turn=pose.turn * sensitivity).applied_to(camera)


def _upcoming(model: Model, state: State, playhead: float) -> list[Picture]:
    """The pictures to decode ahead: the opening's, every concept's, and the photos of the shots that come soon."""
    assets, pictures = model.assets, list[Picture]()
    if (opening := model.opening) and model.script.comb(playhead) < COMBED:
        pictures += [each.picture for each in (opening.whole, opening.backdrop, *opening.patches, *opening.dropped)]
        photo, rule = model.followed.photo, model.followed.rule
        concepts = None, *(test.concept for test in assets.pictures.torn_out(photo, rule) if test.present)
        pictures += [assets.pictures.photo(photo, concept) for concept in concepts]
    pictures += assets.pictures.concepts.values()
    pictures += [picture for showing in state.camera.showings for picture in showing.pictures.values()]
    soon = [cue for cue in model.script.cues if 0 < cue.start - playhead < _LOOKS_AHEAD_SECONDS]
    for shot in filter(None, (cue.shown for cue in (*state.cues, *soon))):
        photos = [*photos_in(assets, shot), *((photo, None) for photo in shot.gallery if assets.pictures.has(photo))]
        pictures += [assets.pictures.photo(*photo) for photo in photos]
    return [*dict.fromkeys(pictures)]
