"""A performance under way: its state, its clocks, and the dissolve after a parameter has changed."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pellucid.engine.clocks import PlayerTime, SketchTime
from pellucid.engine.events import Drag, Gesture, Hold, Signal, Tap
from pellucid.engine.frame import Frame
from pellucid.engine.motion import ease
from pellucid.engine.piece import Performance
from pellucid.engine.sentence import sentence_in
from pellucid.engine.shapes.scene import Mix, Scene
from pellucid.engine.sound.mix import SoundMix
from pellucid.engine.text.language import in_language, language_of

CHANGE_SECONDS = 1.0
"""The dissolve to new parameters. The next one waits for its end, so that no run of changes can cut or flash."""


@dataclass
class Playback:
    """One performance on the player's clock. A `context` is a `Frame` that lacks only its times."""

    index: int
    """Of its piece in the programme."""
    performance: Performance
    state: Any
    seconds: float
    """What the performance lasts on the player's clock, if it is never paused."""
    stay_left: float = 0.0
    """The seconds for which the piece stays on after this performance."""
    began: PlayerTime = 0.0
    """When the playhead would have been at 0, had it never been paused."""
    synchronised: tuple[PlayerTime, SketchTime] = (0.0, 0.0)
    """One moment on both clocks."""
    paused_at: float | None = None
    """While it is paused, the player's seconds that had been played."""
    resumes: PlayerTime | None = None
    pending: Performance | None = None
    """The same performance with newer parameters, which comes in at `dissolve_ends`."""
    outgoing: "Playback | None" = None
    """How it was before the last change of parameters. It shows until `dissolve_ends`."""
    dissolve_ends: PlayerTime = -math.inf
    drags: dict[int, Drag] = field(default_factory=dict)
    """For each finger, the first report of its drag. The player removes it when the finger lands again."""
    state_id: object = field(default_factory=object)
    """Stays the same for as long as the state is passed on. A state that begins afresh has another."""
    stays: bool = False
    """Whether one more performance follows, even if the piece's stay is over."""
    overstayed: float = 0.0
    """The seconds of such extra performances since the piece came on, this one included."""
    lap: object = field(default_factory=object)
    """Differs for each performance that is played, but not after a change of parameters."""
    _viewed: tuple[Frame, Any, Scene] | None = field(default=None, init=False, repr=False)
    """The last frame and state that were viewed, and their scene."""

    @classmethod
    def of(cls, index: int, performance: Performance) -> Self:
        """One that begins at 0 and is not retimed, to try a performance out."""
        return cls(index, performance, performance.piece.sketch.state, performance.duration)

    @property
    def end(self) -> PlayerTime:
        """When the performance ends, unless it is paused."""
        return self.began + self.seconds

    @property
    def speed(self) -> float:
        """The playhead's seconds in one of the player's."""
        return self.performance.length / self.seconds

    def sketch_time(self, time: PlayerTime) -> SketchTime:
        """However a performance is retimed, it answers a visitor at its natural pace."""
        then, sketch_time = self.synchronised
        return sketch_time + (time - then) * (self.speed if self.paused_at is None else 1)

    def frame(self, time: PlayerTime, context: Frame) -> Frame:
        """The context with this moment's times."""
        playhead = self._played(time) * self.speed
        return replace(context, time=self.sketch_time(time), playhead=playhead, duration=self.performance.length)

    def view(self, time: PlayerTime, context: Frame) -> Scene:
        """The sketch's scene, with its text set in the language of the words."""
        frame = self.frame(time, context)
        with in_language(language_of(context.words)):
            scene = self.performance.view(self.state, frame)
        self._viewed = frame, self.state, scene
        return scene

    def scenes(self, time: PlayerTime, context: Frame) -> Mix:
        """The scene, mixed with the outgoing one while a change of parameters dissolves."""
        return [(playback.view(time, context), share) for playback, share in self._dissolving(time)]

    def sound(self, time: PlayerTime, context: Frame, name: str) -> SoundMix:
        """The sound, mixed like the scenes. `name` is the piece's in the exhibition."""
        parts = []
        for playback, share in self._dissolving(time):
            frame, speed = playback.frame(time, context), playback.speed if playback.paused_at is None else 1.0
            notes = playback.performance.notes(playback.state, frame)
            parts.append((SoundMix.of(notes, frame, speed, name, self.lap), share))
        return SoundMix.weighted(parts)

    def sentence(self, time: PlayerTime, context: Frame) -> str:
        """What the sketch is saying. If only its scene can tell, the last one serves when it is of this moment."""
        frame, viewed = self.frame(time, context), self._viewed
        if (text := self.performance.sentence(self.state, frame)) is not None:
            return text
        is_known = viewed and viewed[0] == frame and viewed[1] is self.state
        return sentence_in(viewed[2] if viewed and is_known else self.view(time, context))

    def react(self, event: Gesture | Signal, time: PlayerTime, context: Frame) -> None:
        """Give the event to the sketch, with its frame and, for a tap, a hold or a drag, what it touched."""
        if isinstance(event, Tap | Hold):
            event = replace(event, hit=self.view(time, context).pick(event.x, event.y))
        elif isinstance(event, Drag) and (start := event.start):
            if (first := self.drags.get(event.finger)) and first.start == start:
                event = replace(event, hit=first.hit)
            else:
                hit = self.view(time, context).pick(*start)
                event = self.drags[event.finger] = replace(event, hit=hit, first=True)
        with in_language(language_of(context.words)):
            self.state = self.performance.react(self.state, replace(event, frame=self.frame(time, context)))

    def pause(self, time: PlayerTime) -> None:
        """Stop the playhead until `resumes` is set and reached."""
        self.resumes = None
        if self.paused_at is None:
            self.synchronised, self.paused_at = (time, self.sketch_time(time)), max(time - self.began, 0)

    def resume_if_due(self, time: PlayerTime) -> None:
        """Let the playhead run on from `resumes`, if that time has come."""
        if self.paused_at is not None and self.resumes is not None and time >= self.resumes:
            self.synchronised = (self.resumes, self.sketch_time(self.resumes))
            self.began, self.paused_at, self.resumes = self.resumes - self.paused_at, None, None

    def with_performance(self, performance: Performance, time: PlayerTime) -> Self:
        """A copy at the same playhead and speed, or at the end of a performance that is too short for that.

        The state is kept only if the starting numbers are the same, since it may refer to what they chose.
        """
        same = performance.starting_numbers() == self.performance.starting_numbers()
        seconds = self.seconds * (performance.length / self.performance.length)
        return replace(
            self,
            performance=performance,
            state=self.state if same else performance.piece.sketch.state,
            state_id=self.state_id if same else object(),
            seconds=seconds,
            began=self.began + max(self._played(time) - seconds, 0),
            paused_at=self.paused_at and min(self.paused_at, seconds),
            pending=None,
        )

    def dissolving_to(self, performance: Performance) -> Self:
        """A copy that begins to dissolve to this performance at `dissolve_ends`."""
        changed = self.with_performance(performance, self.dissolve_ends)
        changed.outgoing = replace(self, outgoing=None, pending=None)
        changed.dissolve_ends += CHANGE_SECONDS
        return changed

    def _dissolving(self, time: PlayerTime) -> list[tuple["Playback", float]]:
        if self.outgoing is None or time >= self.dissolve_ends:
            return [(self, 1.0)]
        share = ease(time, self.dissolve_ends - CHANGE_SECONDS, self.dissolve_ends)
        return [(self.outgoing, 1 - share), (self, share)]

    def _played(self, time: PlayerTime) -> float:
        return min(max(time - self.began if self.paused_at is None else self.paused_at, 0), self.seconds)
