"""The order of events in a performance that nobody touches, as shots that ease into one another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pellucid.engine import Cue, Timeline
from pellucid.sketches.lens.assets import Assets, ClassAssets
from pellucid.sketches.lens.featured import FeaturedPhoto, PhotoFacts
from pellucid.sketches.lens.style import Timing
from pellucid.sketches.lens.visitor_spark import VisitorSpark
from pellucid.sketches.shots import Pace

ShotKind = (
    Literal["dust", "title", "beads", "photograph", "named", "torn", "patches", "noise", "melting", "wall"]
    | Literal["gathering", "first_spark", "sparks", "our_name", "reminder", "unexplained"]
    | Literal["constellation", "map", "photo", "concept", "steps", "plate"]
    | Literal["visitor_verdict", "visitor_heat", "visitor_map", "visitor_spark"]
)
"""The first two rows are the script's, in the order of play. Visitors and the parameter `layout` reach the third."""
WITHOUT_CLASS: tuple[ShotKind, ...] = ("dust", "title")
NEVER_OPEN: tuple[ShotKind, ...] = (*WITHOUT_CLASS, "noise")


class Shot(NamedTuple):
    """What is shown for a while, whatever the shape of the picture."""

    kind: ShotKind
    class_index: int = 0
    rank: int = 0
    """Of the concept that is in front."""
    row: int = 0
    """The photo of a `photo` shot."""
    featured: PhotoFacts | None = None
    """The photograph by which the script introduces the class, if it has one."""
    brief: bool = False
    """Whether it belongs to a quick passage, which has hardly any words."""
    again: bool = False
    """Whether the piece before this one has just shown the same photograph."""
    visitor: VisitorSpark | None = None
    """The visitor's picture that it shows."""

    @classmethod
    def of_photo(cls, group: ClassAssets, photo: int) -> "Shot":
        """One photo among the concepts that count in it."""
        return cls("photo", group.index, int(group.leaders[photo]), photo)

    @property
    def opened(self) -> "Shot":
        """The concept in front, pulled apart into its steps."""
        return Shot("steps", self.class_index, self.rank)

    def has_steps(self, assets: Assets) -> bool:
        """Whether the study recorded any steps of the concept in front. If not, it cannot be opened."""
        return assets[self.class_index].concepts[self.rank].images.has_steps


class Visit(NamedTuple):
    """One class of a tour, with the rank of the concept that fills the picture, and the row of its photograph."""

    class_index: int
    rank: int
    row: int | None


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


def write_script(assets: Assets, tour: Sequence[Visit], photos: Mapping[int, FeaturedPhoto]) -> Script:
    """From dust through each class of the tour, and back to dust. `photos` are by the index of their class."""
    params, timing, timeline = assets.params, assets.style.timing, Timeline[Shot](-1.0)
    timeline.show(Shot("dust"), 1.0, 1.0)
    timeline.show(Shot("title"), *timing.title)
    best_kind: ShotKind
    if params.layout == "auto" and not params.open:
        best_kind = "gathering" if params.concept is None else "our_name"
        for number, (index, rank, _) in enumerate(tour):
            photo = photos.get(index)
            shot = Shot("beads", index, rank, featured=photo.facts if photo else None, brief=number % 2 == 1)
            if number == 0 and photo:
                shot = shot._replace(again=params.travelling and assets[index].travels(photo.facts.row))
                timeline.show(shot, *timing.beads)
            (_show_briefly if shot.brief else _show_in_full)(timeline, assets, shot, photo)
        timeline.show(Shot("constellation", tour[-1].class_index, brief=True), *timing.last_constellation)
    else:
        best_kind = "concept" if params.layout == "auto" else params.layout
        for index, rank, _ in tour:
            shot = Shot(best_kind, index, rank if best_kind in ("concept", "wall") else 0)
            timeline.show(shot._replace(kind="noise"), *timing.before_fixed_layout)
            timeline.show(shot, *timing.fixed_layout)
    timeline.show(Shot("dust"), *timing.closing_dust)
    kinds = [cue.shown.kind for cue in timeline.cues if cue.shown]
    return Script(tuple(timeline.cues), timeline.time, timeline.cues[kinds.index(best_kind) + 1].start - 0.1)


def visitor_shots(spark: VisitorSpark, time: float, timing: Timing) -> Timeline[Shot]:
    """The reply to a visitor's picture: its mix, where its concepts are, and its spark. `time` is the frame's."""
    timeline, shot = Timeline[Shot](time), Shot("visitor_verdict", spark.class_index, spark.leader, visitor=spark)
    timeline.show(shot, *timing.visitor_verdict)
    for rank in spark.lit or [spark.leader]:
        timeline.show(shot._replace(kind="visitor_heat", rank=rank), *timing.visitor_heat)
    timeline.show(shot._replace(kind="visitor_map"), *timing.visitor_map)
    timeline.show(shot._replace(kind="visitor_spark"), *timing.visitor_spark)
    return timeline


def _show_in_full(timeline: Timeline[Shot], assets: Assets, shot: Shot, photo: FeaturedPhoto | None) -> None:
    """A photograph becomes a concept, the other concepts gather, and then come the two doubts."""
    timing, group = assets.style.timing, assets[shot.class_index]
    paces: dict[ShotKind, Pace] = {"photograph": timing.photograph, "named": timing.named}
    if photo is None:
        paces |= {"named": timing.asking, "noise": timing.noise}
    else:
        paces |= {"photograph": timing.photograph if photo.facts.real else timing.long_photograph, "torn": timing.torn}
        paces |= {"photograph": timing.again, "named": timing.named_again} if shot.again and photo.facts.real else {}
        paces |= {"patches": timing.patches} if photo.others else {}
    paces |= {"melting": timing.melting, "wall": timing.wall, "gathering": timing.gathering}
    if photo and len(group) > 2 and group.is_led_by(photo.facts.row, int(group.leaders[photo.facts.row])):
        paces |= {"first_spark": timing.first_spark, "sparks": timing.other_sparks}
    else:
        paces |= {"sparks": timing.sparks}
    _show(timeline, shot, paces)
    doubted = shot._replace(rank=shot.rank if assets.params.concept else group.doubted(shot.rank))
    _show(timeline, doubted, {"our_name": timing.our_name})
    if group.concepts[doubted.rank].reminder:
        _show(timeline, doubted, {"reminder": timing.reminder})
    if group.shares.unexplained > 0:
        _show(timeline, doubted, {"unexplained": timing.unexplained})


def _show_briefly(timeline: Timeline[Shot], assets: Assets, shot: Shot, photo: FeaturedPhoto | None) -> None:
    """The same way from a photograph to a concept, in one movement."""
    timing = assets.style.timing
    paces: dict[ShotKind, Pace] = {"named": timing.asking, "noise": timing.noise}
    if photo:
        paces = {"named": timing.brief_named, "torn": timing.brief_torn, "patches": timing.brief_patches}
    _show(timeline, shot, paces | {"melting": timing.brief_melting, "wall": timing.brief_wall})


def _show(timeline: Timeline[Shot], shot: Shot, paces: Mapping[ShotKind, Pace]) -> None:
    for kind, pace in paces.items():
        timeline.show(shot._replace(kind=kind), *pace)
