"""The shots that answer a visitor's touch or picture. They play over the script, and `time` is the frame's."""

from dataclasses import replace

from pellucid.engine import Cue, Timeline
from pellucid.sketches.acdte.photo_tree import Journey, PhotoTree
from pellucid.sketches.acdte.script import follow_closely
from pellucid.sketches.acdte.shot import Shot, arrival
from pellucid.sketches.acdte.style import Timing


def pick_cues(journey: Journey, time: float, timing: Timing) -> list[Cue[Shot]]:
    """The reply when a visitor chooses a photo: it travels up the tree without a stop."""
    timeline, seconds = Timeline[Shot](time), timing.picked_seconds_per_fork
    timeline.show(Shot(journey=journey), *timing.picked)
    for level, test in enumerate(journey.rule.tests):
        shot = Shot(journey=journey, reached=level, answered=level + 1, active_fork=test.node, labels="all")
        timeline.show(shot, 2 * seconds, seconds * (1 if level else 1.5))
    timeline.show(replace(arrival(journey), hint="hint_fork" if journey.rule.tests else None), *timing.picked_verdict)
    return timeline.cues


def guess_cues(journey: Journey, guess: int, time: float, timing: Timing) -> list[Cue[Shot]]:
    """The reply to a guess: the photo climbs, and the guess stands beside both machines' answers."""
    timeline = Timeline[Shot](time)
    follow_closely(timeline, journey, timing, guess)
    return timeline.cues


def flip_cues(journey: Journey, fork: int | None, time: float, timing: Timing) -> list[Cue[Shot]]:
    """The reply when a visitor flips the answer at a fork, or flips it back."""
    timeline, arrived = Timeline[Shot](time), replace(arrival(journey), active_fork=fork)
    if journey.counterfactual:
        timeline.show(replace(arrived, topic=None), *timing.flipped)
        outcome = replace(arrived, topic="outcome", hint="hint_open", shows_counterfactual=True)
        timeline.show(outcome, *timing.flipped_outcome)
    else:
        timeline.show(replace(arrived, hint="hint_fork"), *timing.flipped_back)
    return timeline.cues


def visitor_shots(tree: PhotoTree, journey: Journey, time: float, timing: Timing) -> Timeline[Shot]:
    """The reply to a visitor's picture: each question from close by, then the verdict."""
    timeline, tests = Timeline[Shot](time), journey.rule.tests
    timeline.show(Shot("visitor_follow", journey=journey), *timing.visitor)
    seconds = min(timing.visitor_climb_seconds / max(len(tests), 1), timing.visitor_question_seconds)
    for level, test in enumerate(tests):
        question = Shot(journey=journey, reached=level, answered=level, active_fork=test.node, close_up=(test.node,))
        answer = replace(question, topic="visitor_yes" if test.present else "visitor_no", answered=level + 1)
        timeline.show(question, 0.45 * seconds, 0.4 * seconds)
        timeline.show(answer, 0.18 * seconds, 0.6 * seconds)
    arrived = replace(arrival(journey), labels="few")
    at_leaf = replace(arrived, topic="visitor_few", close_up=tree.routes[journey.rule.leaf][-2:])
    timeline.show(at_leaf, timing.visitor_arrival_ease_seconds, timing.visitor_arrives_seconds - seconds * len(tests))
    overview = replace(arrived, blurs_other_routes=False, shows_footnote=True)
    timeline.show(overview, *timing.visitor_verdict)
    timeline.show(replace(overview, topic="visitor_stays"), *timing.visitor_stays)
    return timeline
