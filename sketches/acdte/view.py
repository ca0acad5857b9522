"""The whole picture at one moment."""

import math

import numpy as np

from pellucid.engine import Frame, Page, Picture, Scene, ease, mix, shares
from pellucid.sketches.acdte import forks, traveller
from pellucid.sketches.acdte.lettering import lettering
from pellucid.sketches.acdte.model import Material, Model
from pellucid.sketches.acdte.script import COMBED
from pellucid.sketches.acdte.shots import Moment, shot_of
from pellucid.sketches.acdte.skeleton import skeleton_of
from pellucid.sketches.acdte.viewpoint import Framing, camera_of
from pellucid.sketches.acdte.visit import Visit
from pellucid.sketches.acdte.weave import weave_of

_ORBIT = 0.2
_SETTLING = 0.25
"""The part of a visitor's arrival in which the tangle's eye opens or shuts. Only then can it be combed."""


def view(model: Model, visit: Visit, frame: Frame) -> Scene:
    material, script, playhead = model.material, model.script, frame.playhead
    skeleton = skeleton_of(material.flock, Page.of(material.params, frame.aspect))
    weave = weave_of(material, skeleton, frame.thrifty)
    pose = visit.handling.pose(frame.time, script.open(playhead))
    beats = shares(script.cues, playhead, visit.cues, frame.time).items()
    moment = Moment(
        [(shot_of(material, skeleton, beat, frame.words, frame.live, frame.thrifty), weight) for beat, weight in beats]
    )

    # A visitor is given the whole tree, however far it had grown.
    comb = COMBED + (script.comb(playhead) - COMBED) * min((1 - pose.presence) / (1 - _SETTLING), 1)
    parted = mix(script.parted(playhead), round(script.parted(playhead)), ease(pose.presence, 0, _SETTLING))
    sharp, radii = moment.mean(lambda shot: shot.sharp), moment.mean(lambda shot: shot.radii)
    radii = radii * mix(1.0, np.where(material.flock.is_fork, 1.3, 0.8), pose.open)
    swung = 0.4 * ease(math.hypot(pose.tilt, pose.turn), 0, 0.6)
    camera = camera_of(skeleton, Framing(*moment.mean(lambda shot: shot.framing).tolist()), pose.open, swung)
    swing = mix(1.0, 0.4, pose.open)
    orbit = _ORBIT * pose.open * script.orbit(playhead) * (1 - pose.presence)
    tilt, turn = (0.0, orbit) if skeleton.upright else (orbit, 0.0)
    camera = pose._replace(tilt=tilt + pose.tilt * swing, turn=turn + pose.turn * swing).applied_to(camera)
    phase = 2 * math.pi * playhead / script.duration
    # Cords pass behind the pictures, and their heads before them.
    travellers = traveller.travellers(material, skeleton, moment, camera.zoom)
    return Scene(
        [sheets.faded(pose.open**2 * ease(comb, 0, COMBED)) for sheets in forks.glass(material, skeleton)],
        weave.threads(sharp, comb, phase, parted, mix(1.0, 0.55, pose.open)),
        weave.sparks(sharp, comb, frame.time),
        [batches[:-1] for batches in travellers],
        forks.stones(material, skeleton, radii, sharp, comb),
        [batches[-1] for batches in travellers],
        traveller.photos(material, skeleton, moment),
        lettering(material, skeleton, moment, camera, radii, forks.revealed(skeleton, comb), pose, frame),
        background=material.params.colors.ground,
        camera=camera,
        upcoming=_upcoming(material, moment),
    )


def _upcoming(material: Material, moment: Moment) -> list[Picture]:
    pictures = [*material.album.concepts.values()]
    for journey in moment.shares(lambda shot: [shot.beat.journey]):
        for test in journey.rule.tests if journey else ():
            if journey and test.present and (lit := material.album.photo(journey.row, test.concept)):
                pictures.append(lit)
    return pictures
