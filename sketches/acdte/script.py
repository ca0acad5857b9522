"""The order of events in one performance, as shots that ease into one another."""

from dataclasses import dataclass, replace

import numpy as np

from pellucid.engine import Cue, Timeline, ease
from pellucid.sketches.acdte.photo_tree import Journey, PhotoTree
from pellucid.sketches.acdte.shot import OpeningStep, Shot, Topic, arrival
from pellucid.sketches.acdte.style import Timing
from pellucid.sketches.shots import Pace

TANGLED, COMBED = -1.45, 1.0
"""The comb is the front that turns the tangle of threads into the tree. These are its first and last positions.

It is -1 at the tips of the roots, 0 at the foot of the trunk and 1 at the furthest leaf.
"""
_LOOSE = Shot(is_loose=True, labels="none")


@dataclass(frozen=True, eq=False)
class Script:
    """One performance's shots, and the combing that runs across them. All times are the playhead's, in seconds."""

    cues: tuple[Cue[Shot], ...]
    comb_keyframes: tuple[tuple[float, float], ...]
    """Times, each with the comb's position then."""
    duration: float
    best_moment: float

    def comb(self, playhead: float) -> float:
        """The comb's position, from `TANGLED` to `COMBED`."""
        times, positions = zip(*self.comb_keyframes, strict=True)
        # The mean over two seconds rounds the corners.
        return COMBED + float(np.interp(playhead + np.linspace(-1, 1, 21), times, np.array(positions) - COMBED).mean())

    def grown(self, playhead: float) -> float:
        """From 0 to 1, how far the tree stands."""
        return ease(self.comb(playhead), -0.5, 0.6)


@dataclass(frozen=True)
class Subjects:
    """What one performance shows."""

    followed: Journey
    """The photo with which it opens, with a counterfactual if that is to be told."""
    has_picture: bool
    """Whether that photo can be shown."""
    tears: bool
    """Whether its patches are known as well."""
    writes_rule: bool
    """Whether the user chose it, and so wants to read its whole rule."""
    second: Journey | None
    """The photo that is followed closely: a stray, if there is one."""
    choices: tuple[int, ...]
    """The classes among which a visitor may guess the second photo. Empty if it cannot be shown."""
    gallery: tuple[int, ...]
    """The strays with which it ends."""


def write_script(tree: PhotoTree, subjects: Subjects, timing: Timing) -> Script:
    """Introduce the machines, comb the tangle, follow two photos, and end on the strays."""
    timeline, followed, second = Timeline[Shot](-1.0), subjects.followed, subjects.second
    _introduce(timeline, subjects, timing)

    timeline.show(Shot("threads", opening=OpeningStep.TANGLE, labels="none"), *timing.threads)
    keyframes = [(timeline.time - timing.comb_leads_seconds, TANGLED), (timeline.time + 0.6, -0.1)]
    timeline.show(Shot("sorting" if tree.forks else "no_questions"), *timing.sorting)
    timeline.show(Shot(), *timing.combing)
    keyframes.append((timeline.time - 1.0, COMBED))

    arrived = replace(arrival(followed.without_flips), labels="all" if subjects.writes_rule else "few")
    timeline.show(Shot(journey=followed.without_flips, blurs_other_routes=False), *timing.setting_out)
    overview = replace(arrived, topic="fidelity", hint="hint_thread", blurs_other_routes=False)
    timeline.show(replace(overview, topic=None, hint=None, labels="few"), *timing.gliding)
    timeline.show(overview, *timing.fidelity)
    best_moment = timeline.time - 1.0
    if followed.counterfactual:
        flipped = replace(arrival(followed), active_fork=followed.flips[0].node, labels="few")
        timeline.show(replace(flipped, topic=None), *timing.flipped)
        timeline.show(replace(flipped, topic="outcome", hint="hint_fork", shows_counterfactual=True), *timing.outcome)

    if second:
        if subjects.choices:
            timeline.show(Shot(), *timing.clearing)
            timeline.show(guessing(second, subjects.choices), *timing.guess)
        follow_closely(timeline, second, timing)

    if subjects.gallery:
        strays = showing_strays(subjects.gallery)
        timeline.show(strays, *timing.strays)
        timeline.show(replace(strays, topic="moral"), *timing.moral)
    else:
        timeline.show(Shot("moral"), *timing.moral)
    timeline.show(_LOOSE, *timing.closing)
    return Script(tuple(timeline.cues), tuple(keyframes), timeline.time, best_moment)


def guessing(journey: Journey, choices: tuple[int, ...]) -> Shot:
    """The pause in which a visitor may guess what the small machine will call a photo."""
    return Shot("guess", journey=journey.without_flips, choices=choices, labels="none")


def showing_strays(gallery: tuple[int, ...]) -> Shot:
    """The dark tree, with its strays."""
    return Shot("disagreements", gallery=gallery, labels="none")


def follow_closely(timeline: Timeline[Shot], journey: Journey, timing: Timing, guess: int | None = None) -> None:
    """Add a close-up of each question with its answer, and then the verdict, with any `guess` of a visitor's.

    A stray's counterfactual leads to the big machine's answer. The first answer that it changes is kept waiting, or
    else the last of all.
    """
    tests, waiting = journey.rule.tests, Shot(journey=journey.without_flips, guess=guess)
    timeline.show(waiting, *timing.leaving_guess)
    scale = min(timing.most_unhurried_questions / max(len(tests), 1), 1) ** 0.5
    for level, test in enumerate(tests):
        answer = replace(waiting, reached=level, answered=level + 1, active_fork=test.node, close_up=(test.node,))
        if test.node == (journey.flips[0] if journey.flips else tests[-1]).node:
            timeline.show(replace(answer, answered=level), *timing.question)
            if len(journey.flips) == 1:
                timeline.show(replace(answer, topic="wrong_turn"), *timing.wrong_turn)
            else:
                timeline.show(answer, *timing.answer)
        else:
            timeline.show(answer, *(scale * seconds for seconds in timing.question))
    timeline.show(replace(arrival(journey.without_flips), guess=guess, labels="few"), *timing.verdict)


def _introduce(timeline: Timeline[Shot], subjects: Subjects, timing: Timing) -> None:
    """Add the shots from the title to the first thread."""

    def show(step: OpeningStep, topic: Topic | None, pace: Pace, named: bool = True) -> None:
        timeline.show(
            Shot(topic, journey=subjects.followed.without_flips, opening=step, labels="none", names_concepts=named),
            *pace,
        )

    timeline.show(_LOOSE, 0.5, -timeline.time)
    timeline.show(replace(_LOOSE, topic="title"), *timing.title)
    show(OpeningStep.PHOTO if subjects.has_picture else OpeningStep.BIG_MACHINE, "names", timing.photo)
    show(OpeningStep.BIG_MACHINE, "names", timing.big_machine)
    show(OpeningStep.BOTH_MACHINES, "copy", timing.both_machines)
    if subjects.tears:
        show(OpeningStep.WHOLE, "patches", timing.whole)
        show(OpeningStep.TORN, "patches", timing.torn)
        show(OpeningStep.CONCEPTS, None, timing.concepts)
        show(OpeningStep.CONCEPTS, None, timing.names_leave, named=False)
    show(OpeningStep.THREAD, None, timing.thread)
