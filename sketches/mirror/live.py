"""The camera's picture as the piece holds it, from someone's arrival until they have gone."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pellucid.engine import Cue, Sight, Tween, cued, ease
from pellucid.sketches.mirror.cells import LAST_STAGE
from pellucid.sketches.mirror.easing import EasedCells
from pellucid.sketches.mirror.reader import LiveReading
from pellucid.sketches.mirror.script import LIVE_SCRIPT
from pellucid.sketches.mirror.style import EASING, TIMING

NO_WORD = ""
"""Stands for the answer while there is none that may be said."""


@dataclass(frozen=True)
class LivePicture:
    """Times are on the sketch's clock."""

    dots: EasedCells
    stages: tuple[EasedCells, ...]
    aspect: float
    answers: tuple[Cue[str], ...]
    share: Tween
    """How far it has taken the place of the stored readings."""
    arrived: float
    mirrored: bool
    from_camera: bool
    """Whether it comes from a device."""
    moving: bool
    """Whether it comes from a device or a clip, and is no still picture."""
    replaced: "LivePicture | None" = None
    """An earlier picture, for as long as it is giving way to this one."""

    @classmethod
    def of(cls, reading: LiveReading, sight: Sight, time: float) -> Self:
        """From the first reading of someone who has arrived."""
        stages = tuple(
            EasedCells.of(cells, time, EASING.following_things if stage == LAST_STAGE else EASING.following)
            for stage, cells in enumerate(reading.stages)
        )
        dots, answers = EasedCells.of(reading.dots, time, EASING.following), (Cue(reading.answer or NO_WORD, -1.0, 0),)
        share = Tween.at(0.0).towards(1, time, TIMING.arriving)
        return cls(
            dots, stages, reading.aspect, answers, share, time, sight.mirrored, sight.from_camera, sight.watching
        )

    @property
    def present(self) -> bool:
        """Whether they are still there."""
        return self.share.target > 0

    def playhead(self, time: float) -> float:
        """The time in the camera's script."""
        return max(time - self.arrived, 0) % LIVE_SCRIPT.duration

    def parts(self, time: float) -> list[tuple["LivePicture", float]]:
        """Itself, after any picture that it is replacing. Their shares add up to `share`."""
        share, gathered = self.share(time), ease(time - self.arrived, 0, TIMING.arriving)
        return [(self.replaced, share * (1 - gathered)), (self, share * gathered)] if self.replaced else [(self, share)]

    def seeing(self, reading: LiveReading, sight: Sight, time: float) -> Self:
        """On its way to the next reading. Another still picture, or one of another shape, begins afresh."""
        share = self.share if self.present else self.share.towards(1, time, TIMING.arriving)
        if self._has_gathered(time) and self._is_other_picture(reading):
            return replace(self.of(reading, sight, time), share=share, replaced=replace(self, replaced=None))
        answers, answer = self.answers, reading.answer or NO_WORD
        if answer != answers[-1].shown:
            answers = cued(answers, [Cue(answer, time, TIMING.answer)], time)
        stages = tuple(eased.towards(cells, time) for eased, cells in zip(self.stages, reading.stages, strict=True))
        dots = self.dots.towards(reading.dots, time)
        return replace(self, dots=dots, stages=stages, aspect=reading.aspect, answers=answers, share=share)

    def pruned(self, time: float) -> Self:
        """Without the picture that it replaced, once nothing of that shows."""
        return replace(self, replaced=None) if self.replaced and self._has_gathered(time) else self

    def left(self, time: float) -> Self | None:
        """On its way out, or None once nothing of it shows."""
        if self.present:
            return replace(self, share=self.share.towards(0, time, TIMING.arriving))
        return self if self.share(time) > 0.01 else None

    def _has_gathered(self, time: float) -> bool:
        return time >= self.arrived + TIMING.arriving

    def _is_other_picture(self, reading: LiveReading) -> bool:
        return reading.aspect != self.aspect or not (
            self.moving or np.array_equal(reading.dots.colors, self.dots.target.colors)
        )
