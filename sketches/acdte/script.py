"""The order of events, as shots that ease into one another. The reply to a visitor's touch is a short script too.

The threads begin as a tangle. The comb is the front that runs from the roots to the leaves and turns them into the
tree. Its position is -1 at the tips of the roots, 0 at the foot of the trunk and 1 at the furthest leaf.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pellucid.engine import Cue, Timeline, ease, mix, swell
from pellucid.explainers.acdte import Test
from pellucid.sketches.acdte.photo_tree import Journey, PhotoTree, VisitorThread
from pellucid.sketches.acdte.style import Timing

TANGLED, COMBED = -1.45, 1.0
"""The comb's position before it begins, and when it is done."""
_REACHES_FIRST_FORK, _PASSES_FIRST_FORK = 0.04, 0.17
_TITLE_GAP_CLOSES_FROM, _TITLE_GAP_CLOSED = 2.4, 7.0
"""Seconds of the playhead."""

Topic = (
    Literal["title", "threads", "colours", "choice", "asking", "pictures", "combing", "fidelity"]
    | Literal["follow", "verdict", "doubt", "outcome", "strays", "levels"]
    | Literal["visitor_follow", "visitor_yes", "visitor_no", "visitor_few", "visitor_stays"]
)
Hint = Literal["hint_thread", "hint_fork", "hint_open"]


@dataclass(frozen=True)
class Shot:
    """What is shown and said for a while, whatever the shape of the picture."""

    topic: Topic | None = None
    """What the sentence is about."""
    hint: Hint | None = None
    journey: Journey | None = None
    """The photo that is being followed."""
    reached: int = -1
    """The level that the photo has come to. At -1 it is still in the roots."""
    answered: int = 0
    """How many of its questions have been answered."""
    shows_counterfactual: bool = False
    """Whether the journey's counterfactual has travelled to its leaf."""
    active_fork: int | None = None
    """The fork that is enlarged."""
    close_up: tuple[int, ...] = ()
    """The nodes that the camera comes close to. With none, it shows the whole tree."""
    blurs_other_routes: bool = True
    shows_labels: bool = True
    """Whether forks and leaves have their names."""
    shows_footnote: bool = False
    """Whether stills and films sum up, at their foot, what earlier shots said."""

    @property
    def visitor(self) -> VisitorThread | None:
        """The thread of the visitor's picture that is being followed, if one is."""
        return self.journey.visitor if self.journey else None

    @property
    def lit_concept(self) -> int | None:
        """The concept to light in a visitor's picture: that of its latest answer, or at the leaf, its last yes."""
        answers = self.own_answers
        if self.active_fork is None:
            answers = tuple(test for test in answers if test.present)
        return answers[-1].concept if answers else None

    @property
    def own_answers(self) -> tuple[Test, ...]:
        """The answers that the photo has really given so far."""
        return self.journey.rule.tests[: self.answered] if self.journey else ()

    @property
    def written_answers(self) -> tuple[Test, ...]:
        """The answers in the written rule: the photo's own, or the counterfactual's once that shows."""
        return self.journey.tests if self.journey and self.shows_counterfactual else self.own_answers


@dataclass(frozen=True, eq=False)
class Script:
    """One performance's shots, and the movements that run across them. All times are the playhead's, in seconds."""

    cues: tuple[Cue[Shot], ...]
    comb_keyframes: tuple[tuple[float, float], ...]
    """Times, each with the comb's position then."""
    opens_at: float | None
    """When the levels move apart, if the script moves them."""
    unravels_at: float
    """When the tree begins to turn back into the tangle."""
    duration: float
    best_moment: float
    fixed_openness: float | None
    """The parameter `open`, which overrides the script."""
    timing: Timing

    def comb(self, playhead: float) -> float:
        """The comb's position, from `TANGLED` to `COMBED`."""
        times, positions = zip(*self.comb_keyframes, strict=True)
        # The mean over two seconds rounds the corners.
        offset = float(np.interp(playhead + np.linspace(-1, 1, 21), times, np.array(positions) - COMBED).mean())
        return mix(COMBED + offset, TANGLED, ease(playhead, self.unravels_at, self.duration))

    def orbit(self, playhead: float) -> float:
        """From -1 to 1 while the levels stand open, for the camera to drift round them."""
        if self.opens_at is None:
            return 0.0
        return 2 * ease(playhead, self.opens_at, self.opens_at + self.timing.open_seconds) - 1

    def title_gap(self, playhead: float) -> float:
        """How far the tangle parts to make room for the title, from 0 to 1."""
        at_start = ease(playhead, _TITLE_GAP_CLOSED, _TITLE_GAP_CLOSES_FROM)
        return max(at_start, ease(playhead, self.unravels_at - 1, self.unravels_at))

    def openness(self, playhead: float) -> float:
        """How far the tree's levels stand apart in depth, from 0 to 1."""
        if self.fixed_openness is not None:
            return self.fixed_openness * ease(self.comb(playhead), -0.5, 0.6)
        if self.opens_at is None:
            return 0.0
        return swell(playhead, self.opens_at, self.opens_at + self.timing.open_seconds, self.timing.opening_seconds)


def write_script(
    tree: PhotoTree, followed: Journey, stray: Journey | None, fixed_openness: float | None, timing: Timing
) -> Script:
    """Comb the tangle, follow a photo, its counterfactual and a stray, open the levels, and return to the title."""
    timeline = Timeline[Shot](-1.0)
    comb_keyframes = _introduce(timeline, tree, timing)

    arrived = _follow_closely(timeline, tree, followed.without_flips, timing)
    hint: Hint = "hint_fork" if tree.forks else "hint_thread"
    overview = replace(arrived, hint=hint, close_up=(), blurs_other_routes=False, shows_footnote=True)
    timeline.show(overview, *timing.overview)
    best_moment = timeline.time - 1.0

    if followed.counterfactual:
        fork = followed.flips[0].node
        doubt = replace(arrived, topic="doubt", journey=followed, active_fork=fork, close_up=(fork,))
        timeline.show(doubt, *timing.doubt)
        both = (fork, followed.rule.leaf, followed.counterfactual.leaf)
        timeline.show(replace(doubt, topic="outcome", shows_counterfactual=True, close_up=both), *timing.outcome)
    if stray:
        timeline.show(Shot("strays", journey=stray), *timing.stray)
        arrived = _follow_quickly(timeline, stray, "strays", timing.stray_seconds_per_fork)
        timeline.show(replace(arrived, close_up=tree.routes[stray.rule.leaf][-3:]), *timing.stray_verdict)

    opens_at = timeline.time + 0.6 if tree.forks and fixed_openness is None else None
    if tree.forks and fixed_openness != 0:
        timeline.show(Shot("levels", "hint_open"), timing.levels_ease_seconds, timing.open_seconds - 1.4)
    timeline.show(Shot(shows_labels=False), *timing.names_leave)
    unravels_at = timeline.time
    timeline.wait(timing.unravelling_seconds)
    timeline.show(Shot("title", shows_labels=False), *timing.closing_title)
    cues = tuple(timeline.cues)
    return Script(cues, comb_keyframes, opens_at, unravels_at, timeline.time, best_moment, fixed_openness, timing)


def pick_cues(journey: Journey, time: float, timing: Timing) -> list[Cue[Shot]]:
    """The reply when a visitor chooses a photo: it travels up the tree. `time` is the frame's."""
    timeline = Timeline[Shot](time)
    timeline.show(Shot(journey=journey), *timing.picked)
    arrived = _follow_quickly(timeline, journey, None, timing.picked_seconds_per_fork)
    timeline.show(replace(arrived, hint="hint_fork" if journey.rule.tests else None), *timing.picked_verdict)
    return timeline.cues


def flip_cues(journey: Journey, fork: int | None, time: float, timing: Timing) -> list[Cue[Shot]]:
    """The reply when a visitor flips the answer at a fork, or flips it back. `time` is the frame's."""
    timeline, arrived = Timeline[Shot](time), replace(_arrival(journey), active_fork=fork)
    if journey.counterfactual:
        timeline.show(replace(arrived, topic=None), *timing.flipped)
        outcome = replace(arrived, topic="outcome", hint="hint_open", shows_counterfactual=True)
        timeline.show(outcome, *timing.flipped_outcome)
    else:
        timeline.show(replace(arrived, hint="hint_fork"), *timing.flipped_back)
    return timeline.cues


def visitor_shots(tree: PhotoTree, journey: Journey, time: float, timing: Timing) -> Timeline[Shot]:
    """The reply to a visitor's picture: each question from close by, then the verdict. `time` is the frame's."""
    timeline, tests = Timeline[Shot](time), journey.rule.tests
    timeline.show(Shot("visitor_follow", journey=journey), *timing.visitor)
    seconds = min(timing.visitor_climb_seconds / max(len(tests), 1), timing.visitor_question_seconds)
    for level, test in enumerate(tests):
        question = Shot(journey=journey, reached=level, answered=level, active_fork=test.node, close_up=(test.node,))
        answer = replace(question, topic="visitor_yes" if test.present else "visitor_no", answered=level + 1)
        timeline.show(question, 0.45 * seconds, 0.4 * seconds)
        timeline.show(answer, 0.18 * seconds, 0.6 * seconds)
    arrived = _arrival(journey)
    at_leaf = replace(arrived, topic="visitor_few", close_up=tree.routes[journey.rule.leaf][-2:])
    timeline.show(at_leaf, timing.visitor_arrival_ease_seconds, timing.visitor_arrives_seconds - seconds * len(tests))
    overview = replace(arrived, blurs_other_routes=False, shows_footnote=True)
    timeline.show(overview, *timing.visitor_verdict)
    timeline.show(replace(overview, topic="visitor_stays"), *timing.visitor_stays)
    return timeline


def _introduce(timeline: Timeline[Shot], tree: PhotoTree, timing: Timing) -> tuple[tuple[float, float], ...]:
    """Add the shots from the title to the finished tree, and return the comb's keyframes."""
    timeline.show(Shot("title", shows_labels=False), *timing.title)
    timeline.show(Shot("threads"), *timing.threads)
    timeline.show(Shot("colours"), *timing.colours)
    keyframes = [(timeline.time + 1, TANGLED)]
    timeline.show(Shot("choice"), *timing.choice)
    timeline.show(Shot("asking"), *timing.asking)
    if (concept := tree.nodes[0].concept) is not None:
        keyframes.append((timeline.time + 1, _REACHES_FIRST_FORK))
        topic: Topic = "asking" if tree.explanation.concepts[concept].picture is None else "pictures"
        timeline.show(Shot(topic, active_fork=0, close_up=(0,)), *timing.first_fork)
        keyframes.append((timeline.time, _PASSES_FIRST_FORK))
    seconds = timing.combing.until_next + timing.combing_seconds_per_level * min(tree.depth, 8)
    timeline.show(Shot("combing"), timing.combing.ease, seconds)
    keyframes.append((timeline.time + 1, COMBED))
    timeline.show(Shot("fidelity", "hint_thread"), *timing.fidelity)
    return tuple(keyframes)


def _follow_closely(timeline: Timeline[Shot], tree: PhotoTree, journey: Journey, timing: Timing) -> Shot:
    """Add a close-up of each question and its answer, then the verdict, which is returned."""
    timeline.show(Shot("follow", journey=journey), *timing.follow)
    scale = min(1.0, 6 / max(len(journey.rule.tests), 1)) ** 0.5  # A rule of over six questions is told faster.
    for level, test in enumerate(journey.rule.tests):
        question = Shot(journey=journey, reached=level, answered=level, active_fork=test.node, close_up=(test.node,))
        for shot, pace in (
            (question, timing.next_question if level else timing.first_question),
            (replace(question, answered=level + 1), timing.yes if test.present else timing.no),
        ):
            timeline.show(shot, pace.ease * scale, pace.until_next * scale)
    arrived = replace(_arrival(journey), close_up=tree.routes[journey.rule.leaf][-2:])
    timeline.show(arrived, *timing.verdict)
    return arrived


def _follow_quickly(timeline: Timeline[Shot], journey: Journey, topic: Topic | None, seconds_per_fork: float) -> Shot:
    """Send a photo up the tree without a stop. The shot of its arrival is returned, for the caller to add."""
    for level, test in enumerate(journey.rule.tests):
        shot = Shot(topic, journey=journey, reached=level, answered=level + 1, active_fork=test.node)
        timeline.show(shot, 2 * seconds_per_fork, seconds_per_fork * (1 if level else 1.5))
    return _arrival(journey)


def _arrival(journey: Journey) -> Shot:
    return Shot("verdict", journey=journey, reached=len(journey.rule.tests), answered=len(journey.rule.tests))
