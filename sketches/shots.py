"""What the pieces that are told in shots have in common, such as the state that visitors change."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, Self, TypeVar

from pellucid.engine import Cue, Drag, Frame, Gesture, Handling, Leave, Picture, Pinch, Timeline, Words, cued, shares
from pellucid.explainers.edits import Caption
from pellucid.sketches.visitor_picture import LEAVING_SECONDS, CameraState, Showing

AnyShot = TypeVar("AnyShot", bound=Hashable)
GOLDEN_TURN = 0.381966
"""The golden angle, in turns. Its multiples never repeat, and spread evenly round a circle."""
CAPTION_WORDS = {"photographer": "Photo: {photographer}"}


class Pace(NamedTuple):
    """The seconds in which a shot eases in, and the seconds from its start to the next shot's."""

    ease: float
    until_next: float


@dataclass(frozen=True)
class ShotState(Generic[AnyShot]):
    """What visitors have changed. Its times are on the sketch's clock, in seconds."""

    handling: Handling = Handling()
    """How they have turned, zoomed and opened the piece."""
    cues: tuple[Cue[AnyShot], ...] = ()
    """The shots that they asked for, which play over the script."""
    camera: CameraState = CameraState()
    has_shown: bool = False
    """Whether a visitor's picture has been shown in this performance."""

    @property
    def requested(self) -> AnyShot | None:
        """The last shot that a visitor asked for, or None while the script is in charge."""
        return self.cues[-1].shown if self.cues else None

    def showing(
        self, subject: Hashable, pictures: Mapping[int | None, Picture], shots: Timeline[AnyShot], memory: float = 0.0
    ) -> Self:
        """The state that plays these shots of a visitor's picture, and then goes back to the script.

        `subject` and `pictures` are as in `Showing`, and `memory` as in `cued`.
        """
        time, back = shots.cues[0].start, Cue[AnyShot](None, shots.time, LEAVING_SECONDS)
        return replace(
            self,
            has_shown=True,
            handling=replace(self.handling.home(time), opening=self.handling.opening.towards(0, time)),
            cues=cued(self.cues, [*shots.cues, back], time, memory),
            camera=self.camera.showing(Showing(subject, pictures, time, back.start + back.seconds)),
        )

    def undisturbed_by(self, gesture: Gesture) -> Self | None:
        """The next state, if a visitor's picture is on show and this gesture leaves it there. Any other ends it."""
        if self.camera.is_showing(gesture.time) and isinstance(gesture, Drag | Pinch | Leave):
            return replace(self, handling=self.handling.after(gesture))
        return None

    def is_private(self, frame: Frame) -> bool:
        """Whether a visitor's picture shows, or a shot to which a touch may have led on from one."""
        return self.has_shown and bool(self.requested or shares((), 0.0, self.cues, frame.time))

    def carried(self) -> Self:
        """The state in which the next performance begins: a count or a visitor's picture goes on, and nothing else."""
        shows = bool(self.camera.showings)
        return replace(self, handling=Handling(), cues=self.cues if shows else (), has_shown=shows)


def caption_lines(words: Words, caption: Caption | None) -> tuple[str, str]:
    """A photo's title with its accession number, and its credit. Either may be empty."""
    if caption is None:
        return "", ""
    return caption.heading, caption.photographer and words("photographer", photographer=caption.photographer)
