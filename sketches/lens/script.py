"""The order of events in a performance that nobody touches, as shots that ease into one another."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from pellucid.engine import Cue, Timeline
from pellucid.sketches.lens.assets import Assets, ClassAssets
from pellucid.sketches.lens.style import Timing
from pellucid.sketches.lens.visitor_spark import VisitorSpark

ShotKind = (
    Literal["title", "noise", "forming", "drifting", "constellation", "map", "photo", "concept", "steps", "bridge"]
    | Literal["plate", "visitor_verdict", "visitor_heat", "visitor_map", "visitor_spark"]
)


class Shot(NamedTuple):
    """What is shown for a while, whatever the shape of the picture."""

    kind: ShotKind
    class_index: int = 0
    rank: int = 0
    """Of the concept that is in front."""
    other: int = 0
    """The photo of a `photo` shot, or the index of the class across a `bridge`."""
    visitor: VisitorSpark | None = None
    """The visitor's picture that it shows."""

    @classmethod
    def of_photo(cls, group: ClassAssets, photo: int) -> "Shot":
        """One photo among the concepts that count in it."""
        return cls("photo", group.index, int(group.leaders[photo]), photo)

    @classmethod
    def of_bridge(cls, group: ClassAssets, other: int) -> "Shot":
        """The bridge from a class to the one with the index `other`."""
        return cls("bridge", group.index, group.bridges[other].own, other)

    @property
    def opened(self) -> "Shot":
        """The concept in front, pulled apart into its steps."""
        return Shot("steps", self.class_index, self.rank)

    def has_steps(self, assets: Assets) -> bool:
        """Whether the study recorded any steps of the concept in front. If not, it cannot be opened."""
        return assets[self.class_index].concepts[self.rank].images.has_steps


class Tour(NamedTuple):
    """What one performance visits."""

    stops: list[tuple[int, int]]
    """The index of each class, with the rank of the concept to enter."""
    mapped: list[int]
    """The classes that show their cluster maps."""


@dataclass(frozen=True)
class Script:
    """One performance's shots. All times are the playhead's, in seconds."""

    cues: tuple[Cue[Shot], ...]
    duration: float
    best_moment: float

    def shots_from(self, playhead: float) -> list[Shot]:
        """The shot that the performance is at or on its way to, and those that follow it."""
        begun = sum(cue.start <= playhead for cue in self.cues)
        return [cue.shown for cue in self.cues[begun - 1 :] if cue.shown]


def write_script(assets: Assets, tour: Tour) -> Script:
    """From the title through each class of the tour, and through noise back to the title."""
    params, timing, timeline = assets.params, assets.style.timing, Timeline[Shot](-2.0)
    timeline.show(Shot("title"), *timing.title)
    best_kind: ShotKind
    if params.layout == "auto" and not params.open:
        best_kind = "constellation" if params.concept is None else "concept"
        for number in range(len(tour.stops)):
            _show_class(timeline, assets, tour, number)
    else:
        best_kind = "concept" if params.layout == "auto" else params.layout
        for index, rank in tour.stops:
            shot = Shot(best_kind, index, rank if best_kind == "concept" else 0)
            timeline.show(shot._replace(kind="noise"), *timing.before_fixed_layout)
            timeline.show(shot, *timing.fixed_layout)
    shots = [cue.shown for cue in timeline.cues if cue.shown]
    timeline.show(Shot("noise", shots[-1].class_index, shots[-1].rank), *timing.closing_noise)
    timeline.show(Shot("title"), *timing.closing_title)
    after_best = timeline.cues[[shot.kind for shot in shots].index(best_kind) + 1]
    return Script(tuple(timeline.cues), timeline.time, after_best.start - 0.1)


def visitor_shots(spark: VisitorSpark, time: float, timing: Timing) -> Timeline[Shot]:
    """The reply to a visitor's picture: its mix, where its concepts are, and its spark. `time` is the frame's."""
    timeline, shot = Timeline[Shot](time), Shot("visitor_verdict", spark.class_index, spark.leader, visitor=spark)
    timeline.show(shot, *timing.visitor_verdict)
    for rank in spark.lit or [spark.leader]:
        timeline.show(shot._replace(kind="visitor_heat", rank=rank), *timing.visitor_heat)
    timeline.show(shot._replace(kind="visitor_map"), *timing.visitor_map)
    timeline.show(shot._replace(kind="visitor_spark"), *timing.visitor_spark)
    return timeline


def _show_class(timeline: Timeline[Shot], assets: Assets, tour: Tour, number: int) -> None:
    """Add the shots of the tour's stop with this number, from 0."""
    (index, rank), timing = tour.stops[number], assets.style.timing
    home, concept = Shot("constellation", index), Shot("concept", index, rank)
    if number == 0:
        forming = timing.forming if home.has_steps(assets) else timing.forming_without_steps
        timeline.show(Shot("noise", index), *timing.noise)
        timeline.show(Shot("forming", index), *forming)
    else:
        timeline.show(Shot.of_bridge(assets[tour.stops[number - 1][0]], index), *timing.bridge)
    timeline.show(Shot("drifting", index), *(timing.next_drifting if number else timing.first_drifting))
    timeline.show(home, *timing.constellation)
    if index in tour.mapped:
        timeline.show(Shot("map", index), *timing.map)
        timeline.show(home, *timing.back_from_map)
    if index not in tour.mapped or len(tour.stops) == 1:
        timeline.show(Shot.of_photo(assets[index], assets[index].mixed_photo), *timing.photo)
    timeline.show(concept, *timing.concept)
    if number % 2 == 0 and concept.has_steps(assets) and assets.params.open is None:
        timeline.show(concept.opened, *timing.steps)
