"""The whole picture at one moment: the shots that show are laid out, blended, and drawn from back to front."""

import math

import numpy as np

from pellucid.engine import Camera, Frame, Page, Picture, Pose, Scene, ease, mix, shares
from pellucid.sketches.acdte.drawing.followed import draw_journeys, draw_photos
from pellucid.sketches.acdte.drawing.forks import draw_forks, draw_sheets
from pellucid.sketches.acdte.drawing.text import draw_text
from pellucid.sketches.acdte.drawing.threads import thread_batches
from pellucid.sketches.acdte.drawing.visitors import draw_day_threads, draw_visitors
from pellucid.sketches.acdte.layout.camera import Framing, camera_for
from pellucid.sketches.acdte.layout.node_labels import NodesOnScreen
from pellucid.sketches.acdte.layout.shot_layout import ShotBlend, lay_out_shot
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout, lay_out_tree
from pellucid.sketches.acdte.model import Assets, Model
from pellucid.sketches.acdte.script import COMBED
from pellucid.sketches.acdte.state import State
from pellucid.sketches.visitor_drawing import draw_over

_ORBIT_RADIANS = 0.2
_GAP_SETTLES = 0.25
"""The part of a visitor's arrival in which the title's gap opens or shuts fully. Only then can the tangle be combed."""


def view(model: Model, state: State, frame: Frame) -> Scene:
    """The scene for this frame."""
    assets, script, playhead, style = model.assets, model.script, frame.playhead, model.assets.style
    layout = lay_out_tree(assets.tree, Page.of(assets.params, frame.aspect))
    threads = thread_batches(assets, layout, frame.thrifty)
    pose = state.handling.pose(frame.time, script.openness(playhead))
    if shown := state.camera.share(frame.time):  # A visitor's picture is given the whole tree, and flat.
        pose = pose._replace(open=pose.open * (1 - shown), presence=max(pose.presence, shown))
    shots = shares(script.cues, playhead, state.cues, frame.time).items()
    blend = ShotBlend(
        [(lay_out_shot(assets, layout, shot, frame.words, frame.live, frame.thrifty), share) for shot, share in shots]
    )

    # A visitor is given the whole tree, however far it had been combed.
    comb = COMBED + (script.comb(playhead) - COMBED) * min((1 - pose.presence) / (1 - _GAP_SETTLES), 1)
    title_gap = script.title_gap(playhead)
    title_gap = mix(title_gap, round(title_gap), ease(pose.presence, 0, _GAP_SETTLES))
    sharpness = blend.mean(lambda each: each.sharpness)
    open_scales = np.where(assets.tree.is_fork, style.forks.scale_when_open, style.forks.leaf_scale_when_open)
    radii = blend.mean(lambda each: each.radii) * mix(1.0, open_scales, pose.open)
    camera = _camera(layout, blend, pose, script.orbit(playhead))
    phase = 2 * math.pi * playhead / script.duration
    journeys = draw_journeys(assets, layout, blend, camera.zoom)
    text = draw_text(assets, blend, NodesOnScreen(layout, camera, radii), comb, pose, frame, state)
    return Scene(
        [sheets.faded(pose.open**2 * ease(comb, 0, COMBED)) for sheets in draw_sheets(assets, layout)],
        threads.draw(sharpness, comb, phase, title_gap, mix(1.0, style.threads.gain_when_open, pose.open)),
        threads.draw_sparks(sharpness, comb, frame.time),
        draw_day_threads(assets, layout, state, sharpness, comb, frame.time, frame.thrifty),
        [journey.trail for journey in journeys],
        draw_forks(assets, layout, radii, sharpness, comb),
        [journey.marker for journey in journeys],
        draw_photos(assets, layout, blend),
        draw_over(state.camera, layout.page, frame, text, draw_visitors(layout, blend, state.camera, frame.time)),
        background=assets.params.colors.ground,
        camera=camera,
        upcoming=_upcoming(assets, state, blend),
    )


def _camera(layout: TreeLayout, blend: ShotBlend, pose: Pose, orbit: float) -> Camera:
    """The shots' camera, turned by a visitor or else by the script's `orbit`, which runs from -1 to 1."""
    least_spread = 0.4 * ease(math.hypot(pose.tilt, pose.turn), 0, 0.6)
    camera = camera_for(layout, Framing(*blend.mean(lambda each: each.framing).tolist()), pose.open, least_spread)
    drift = _ORBIT_RADIANS * pose.open * orbit * (1 - pose.presence)
    tilt, turn = (0.0, drift) if layout.upright else (drift, 0.0)
    sensitivity = mix(1.0, 0.4, pose.open)
    return pose._replace(tilt=tilt + pose.tilt * sensitivity, turn=turn + pose.turn * sensitivity).applied_to(camera)


def _upcoming(assets: Assets, state: State, blend: ShotBlend) -> list[Picture]:
    """The pictures to decode ahead: every concept's, and the followed photo with each segment that answers yes."""
    pictures = [*assets.pictures.concepts.values()]
    pictures += [picture for showing in state.camera.showings for picture in showing.pictures.values()]
    for journey in filter(None, blend.shares(lambda each: [] if each.shot.visitor else [each.shot.journey])):
        for test in journey.rule.tests:
            if test.present and (picture := assets.pictures.photo(journey.photo, test.concept)):
                pictures.append(picture)
    return pictures
