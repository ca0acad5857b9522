"""The order of events, as beats that ease into one another. A visitor's touch is a short script of its own."""

from dataclasses import dataclass, replace

import numpy as np

from pellucid.engine import Cue, ease, mix, swell
from pellucid.explainers.acdte import Test
from pellucid.sketches.acdte.flock import Flock
from pellucid.sketches.acdte.journeys import Journey

TANGLED, COMBED = -1.45, 1.0
"""Where the comb is, in the skeleton's `along`, before it begins and when it is done."""
_OPENED_SECONDS = 11.0


@dataclass(frozen=True)
class Beat:
    """What is shown and said for a moment, whatever the shape of the picture."""

    line: str = ""
    """The topic of the sentence."""
    hint: str = ""
    journey: Journey | None = None
    reached: int = -1
    """The node on its route that the photo has come to, counted from the root."""
    answered: int = 0
    haunted: bool = False
    """Whether the ghost has gone its way."""
    active: int | None = None
    """The fork that is enlarged."""
    framed: tuple[int, ...] = ()
    """The nodes that the camera comes close to."""
    focused: bool = True
    """Whether the ways not taken are blurred."""
    named: bool = True
    """Whether forks and leaves have their names."""

    @property
    def told(self) -> tuple[Test, ...]:
        """The answers so far, which are the ghost's once it has gone."""
        if self.journey is None:
            return ()
        return self.journey.asked if self.haunted else self.journey.rule.tests[: self.answered]


@dataclass(frozen=True, eq=False)
class Script:
    cues: tuple[Cue[Beat], ...]
    combing: tuple[tuple[float, float], ...]
    """Times, and where the comb is then."""
    opens: float | None
    unravels: float
    duration: float
    best_moment: float
    held_open: float | None

    def comb(self, playhead: float) -> float:
        times, places = zip(*self.combing, strict=True)
        # The mean over two seconds rounds the corners.
        passed = float(np.interp(playhead + np.linspace(-1, 1, 21), times, np.array(places) - COMBED).mean())
        return mix(COMBED + passed, TANGLED, ease(playhead, self.unravels, self.duration))

    def orbit(self, playhead: float) -> float:
        """From -1 to 1 while it stands open, for the camera to drift round the sheets."""
        return 0.0 if self.opens is None else 2 * ease(playhead, self.opens, self.opens + _OPENED_SECONDS) - 1

    def parted(self, playhead: float) -> float:
        """How far the tangle makes room for the title."""
        return max(ease(playhead, 7.0, 2.4), ease(playhead, self.unravels - 1, self.unravels))

    def open(self, playhead: float) -> float:
        if self.held_open is not None:
            return self.held_open * ease(self.comb(playhead), -0.5, 0.6)
        return 0.0 if self.opens is None else swell(playhead, self.opens, self.opens + _OPENED_SECONDS, 3.2)


class _Writer:
    def __init__(self, time: float) -> None:
        self.time = time
        self.cues: list[Cue[Beat]] = []

    def show(self, beat: Beat, easing: float, until_next: float) -> None:
        self.cues.append(Cue(beat, self.time, easing))
        self.time += until_next


def script_of(flock: Flock, hero: Journey, stray: Journey | None, pictured: bool, held_open: float | None) -> Script:
    writer, branches = _Writer(-1.0), bool(flock.forks)
    writer.show(Beat("title", named=False), 0.5, 3.2)
    writer.show(Beat("threads"), 2.0, 4.4)
    writer.show(Beat("colours"), 1.2, 4.2)
    combing = [(writer.time + 1, TANGLED)]
    writer.show(Beat("choice"), 1.2, 4.0)
    writer.show(Beat("asking"), 1.2, 4.0)
    if branches:
        combing.append((writer.time + 1, 0.04))
        writer.show(Beat("pictures" if pictured else "asking", active=0, framed=(0,)), 2.4, 5.0)
        combing.append((writer.time, 0.17))
    writer.show(Beat("combing"), 2.4, 4.0 + 0.9 * min(flock.tree.depth, 8))
    combing.append((writer.time + 1, COMBED))
    writer.show(Beat("fidelity", "hint_thread"), 1.4, 6.5)

    plain, steps = hero.unchanged, len(hero.rule.tests)
    writer.show(Beat("follow", journey=plain), 1.2, 1.8)
    pace = min(1.0, 6 / max(steps, 1)) ** 0.5
    for step, test in enumerate(hero.rule.tests):
        asking = Beat("", "", plain, step, step, active=test.node, framed=(test.node,))
        travel = 1.8 if step else 3.0
        writer.show(asking, travel * pace, (travel + 0.8) * pace)
        writer.show(replace(asking, answered=step + 1), 0.7 * pace, (2.3 if test.present else 1.4) * pace)
    arrived = Beat("verdict", "", plain, steps, steps, framed=flock.routes[hero.rule.leaf][-2:])
    writer.show(arrived, 2.2, 4.2)
    writer.show(replace(arrived, hint="credentials", framed=(), focused=False), 3.0, 5.6)
    best_moment = writer.time - 1.0

    if hero.ghost:
        fork = hero.flips[0].node
        doubt = replace(arrived, line="doubt", journey=hero, active=fork, framed=(fork,))
        writer.show(doubt, 2.4, 3.8)
        both = (fork, hero.rule.leaf, hero.ghost.leaf)
        writer.show(replace(doubt, line="outcome", haunted=True, framed=both), 3.2, 7.5)
    if stray:
        writer.show(Beat("strays", journey=stray), 2.4, 2.6)
        told = _travel(writer, stray, "strays", 0.6)
        writer.show(replace(told, framed=flock.routes[stray.rule.leaf][-3:]), 2.4, 6.5)

    opens = writer.time + 0.6 if branches and held_open is None else None
    if branches and held_open != 0:
        writer.show(Beat("levels", "hint_open"), 2.6, _OPENED_SECONDS - 1.4)
    writer.show(Beat(named=False), 1.6, 0.6)
    unravels = writer.time
    writer.time += 5.0
    writer.show(Beat("title", named=False), 3.0, 3.5)
    return Script(tuple(writer.cues), tuple(combing), opens, unravels, writer.time, best_moment, held_open)


def picking(journey: Journey, time: float) -> list[Cue[Beat]]:
    """A visitor has chosen a photo."""
    writer = _Writer(time)
    writer.show(Beat(journey=journey), 0.35, 0.1)
    arrived = _travel(writer, journey, "", 0.5)
    writer.show(replace(arrived, hint="hint_fork" if journey.rule.tests else ""), 0.9, 0.0)
    return writer.cues


def flipping(journey: Journey, fork: int | None, time: float) -> list[Cue[Beat]]:
    """A visitor has changed an answer, or changed it back."""
    writer, steps = _Writer(time), len(journey.rule.tests)
    arrived = Beat("verdict", "hint_fork", journey, steps, steps, active=fork)
    if journey.ghost:
        writer.show(replace(arrived, line="", hint=""), 0.4, 0.15)
        arrived = replace(arrived, line="outcome", hint="hint_open", haunted=True)
    writer.show(arrived, 1.3 if journey.ghost else 0.7, 0.0)
    return writer.cues


def _travel(writer: _Writer, journey: Journey, line: str, seconds: float) -> Beat:
    """Send a photo up the tree without a stop, and return the beat of its arrival."""
    for step, test in enumerate(journey.rule.tests):
        writer.show(
            Beat(line, "", journey, step, step + 1, active=test.node), 2 * seconds, seconds * (1 if step else 1.5)
        )
    steps = len(journey.rule.tests)
    return Beat("verdict", "", journey, steps, steps)
