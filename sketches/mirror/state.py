"""What visitors and the camera have changed, and the shots that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pellucid.engine import (
    Cue,
    Frame,
    Handling,
    Tween,
    shares,
)
from pellucid.sketches.mirror.cells import STAGES
from pellucid.sketches.mirror.layout.sheets import Framing
from pellucid.sketches.mirror.lenses import Lens
from pellucid.sketches.mirror.live import LivePicture
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.rubbing import Rubbing
from pellucid.sketches.mirror.script import LIVE_SCRIPT, Shot


@dataclass(frozen=True)
class State:
    """Times are on the sketch's clock."""

    handling: Handling = field(default_factory=Handling)
    cues: tuple[Cue[Shot], ...] = ()
    """The visitor's shots, which take the place of either script's."""
    lenses: Mapping[int, Lens] = field(default_factory=dict)
    """By finger."""
    rubbing: Rubbing = field(default_factory=Rubbing)
    rubs: Tween = field(default_factory=lambda: Tween.at(0.0))
    """1 while a finger rubs out, and 0 while it is a lens."""
    live: LivePicture | None = None
    """What the camera sees. It is dropped once the stored readings are back."""
    has_camera: bool = False
    """Whether one is at work, so that visitors can be invited."""

    def live_share(self, time: float) -> float:
        """How far the camera's picture has taken the place of the stored readings."""
        return self.live.share(time) if self.live else 0.0

    def shots(self, model: Model, frame: Frame, *, live: bool) -> dict[Shot, float]:
        """How much each shot shows of the camera's picture, or else of the stored readings."""
        if live and self.live:
            script, playhead = LIVE_SCRIPT, self.live.playhead(frame.time)
        else:
            script, playhead = model.script, frame.playhead
        params, cues = model.params, script.shots
        if params.stage or params.open is not None:
            cues = [cue._replace(shown=cue.shown and _as_set(cue.shown, model)) for cue in cues]
        return shares(cues, playhead, self.cues, frame.time)

    def scripted_rubbing(self, model: Model, frame: Frame) -> float:
        """How far the script is showing a stored reading with a part rubbed out."""
        rubbed = sum(share for shot, share in self.shots(model, frame, live=False).items() if shot.rubbed)
        return rubbed * (1 - self.live_share(frame.time))

    def shot(self, model: Model, frame: Frame) -> Shot:
        """The shot that a touch starts from: the visitor's last, or else the one that shows most, made plain."""
        if self.cues and self.cues[-1].shown:
            return self.cues[-1].shown
        stored, shown = (self.shots(model, frame, live=live) for live in (False, self.live_share(frame.time) > 0.5))
        reading = max(stored, key=lambda shot: stored[shot] * (shot.reading is not None)).reading
        reading = model.readings[0] if reading is None else reading
        shot = max(shown, key=shown.__getitem__)
        return Shot(reading, shot.stage, shot.open, answer=model.subjects[reading].answer, tells=True)


def openness(model: Model, shots: Mapping[Shot, float]) -> float:
    """How far the sheets are apart in a blend of shots, from 0 to 1."""
    opened = sum(share for shot, share in shots.items() if shot.open) / sum(shots.values())
    return min(opened * (model.params.open or 1), 1)


def framing_of(model: Model, shots: Mapping[Shot, float], picture: LivePicture | int) -> Framing:
    """How a blend of shots frames the camera's picture, or the stored reading of this index."""
    opened, total = openness(model, shots), sum(shots.values())
    if isinstance(picture, LivePicture):
        return Framing(picture.aspect, True, picture, opened=opened)
    subject = model.subjects[picture]
    beside = sum(share for shot, share in shots.items() if shot.samples) / total
    close = sum(share for shot, share in shots.items() if shot.close) / total
    return Framing(subject.stored.aspect, subject.photo is not None, None, subject.detail, opened, beside, close)


def _as_set(shot: Shot, model: Model) -> Shot:
    """A scripted shot, with the stage and the openness that the parameters hold it at."""
    stage, opened = model.params.stage, model.params.open
    if stage:
        shot = shot._replace(stage=stage - 1, tells=shot.tells or stage == STAGES)
    if opened is not None:
        shot = shot._replace(open=opened > 0, tells=shot.tells or opened > 0)
    return shot._replace(samples=STAGES, photo=False, close=False) if stage or opened else shot
