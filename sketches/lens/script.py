"""The order of events in a performance that nobody touches."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pellucid.engine import Cue
from pellucid.sketches.lens.cast import Cast
from pellucid.sketches.lens.shots import Shot

_TITLE = Shot("title")


@dataclass
class Script:
    cues: list[Cue[Shot]] = field(default_factory=lambda: [Cue(_TITLE, -2.0, 1.0)])
    duration: float = 1.4
    best_moment: float = 0.0

    def after(self, playhead: float) -> list[Shot]:
        """The shot that the performance is at or on its way to, and those that follow it."""
        begun = sum(cue.start <= playhead for cue in self.cues)
        return [cue.shown for cue in self.cues[begun - 1 :] if cue.shown]

    def show(self, shot: Shot, moving: float, resting: float, *, best: bool = False) -> None:
        self.cues.append(Cue(shot, self.duration, moving))
        self.duration += moving + resting
        if best and not self.best_moment:
            self.best_moment = self.duration - 0.1


def script_for(cast: Cast, tour: Sequence[tuple[int, int]], mapped: Sequence[int]) -> Script:
    """`tour` holds each class to visit, with the concept of it to enter, and `mapped` those that show their maps."""
    params, script = cast.params, Script()
    if params.layout == "auto" and not params.open:
        _movements(script, cast, tour, mapped)
    else:
        kind = "concept" if params.layout == "auto" else params.layout
        for family, concept in tour:
            concept *= kind == "concept"
            script.show(Shot("noise", family, concept), 2.5, -0.5)
            script.show(Shot(kind, family, concept), 6, 9, best=True)
    last = script.after(script.duration)[0]
    script.show(Shot("noise", last.family, last.concept), 4.5, -1.2)
    script.show(_TITLE, 2.2, 1.0)
    return script


def _movements(script: Script, cast: Cast, tour: Sequence[tuple[int, int]], mapped: Sequence[int]) -> None:
    chosen = cast.params.concept is not None
    for number, (index, concept) in enumerate(tour):
        family, home = cast.family(index), Shot("constellation", index)
        if number == 0:
            script.show(Shot("noise", index), 2.4, -1.0)
            script.show(Shot("forming", index), 8 if family.concepts[0].reel.grows else 4.5, -0.4)
        else:
            script.show(cast.family(tour[number - 1][0]).bridge_to(index), 4, 4.5)
        script.show(Shot("drifting", index), 5 if number else 3.5, 1.8)
        script.show(home, 3, 4, best=not chosen)
        if index in mapped:
            script.show(Shot("map", index), 3.5, 5)
            script.show(home, 3, 1.5)
        if index not in mapped or len(tour) == 1:
            script.show(family.shot_of(family.mixed_photo), 3, 5)
        script.show(Shot("concept", index, concept), 3.2, 5, best=chosen)
        if number % 2 == 0 and family.concepts[concept].reel.grows and cast.params.open is None:
            script.show(Shot("steps", index, concept), 2.8, 5)
