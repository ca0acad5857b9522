"""Rules when it is touched, and its layout at every aspect."""

import re
from itertools import combinations

import numpy as np
import pytest
from acdte_scenes import (
    ASPECTS,
    STUDIES,
    node_at,
    piece_of,
    player_of,
    rule_in,
    study_of,
    texts,
    threads,
    walk,
    written,
)
from exhibits import scene_at
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pellucid.engine import (
    Action,
    Drag,
    Ellipses,
    Frame,
    Hold,
    Pinch,
    Step,
    Tap,
    Toggle,
)
from pellucid.engine.venue.exhibition import IDLE_SECONDS
from pellucid.explainers.acdte import read_explanation
from pellucid.sketches.acdte import sketch


def test_touching_a_thread_writes_its_rule_and_touching_a_fork_flips_it():
    explanation, player = read_explanation(study_of("usual")), player_of()
    start = player.performance.best_moment
    scene = scene_at(player, start)
    batch = max(threads(scene), key=len)
    x, y, _ = scene.camera.project(batch.x[3, -1], batch.y[3, -1])
    player.handle(Tap(x=float(x), y=float(y)), start)
    bits = explanation.bits[batch.name.photos[3]].copy()
    clauses, _ = walk(explanation, bits)
    assert len(rule_in(scene_at(player, start + 0.9))) < len(clauses)
    assert rule_in(scene := scene_at(player, start + 8)) == set(clauses)

    player.handle(Tap(**node_at(scene, 0)), start + 8)
    bits[explanation.tree.nodes[0].concept] ^= True
    changed, answer = walk(explanation, bits)
    assert rule_in(scene := scene_at(player, start + 11)) >= set(changed)
    assert any(re.fullmatch(f"With.*the copy would (still )?say {answer}.", text) for text in written(scene))
    player.handle(Tap(**node_at(scene, 0)), start + 11)
    assert rule_in(scene_at(player, start + 14)) == set(clauses)


def test_steps_reach_every_photo_and_every_flip_and_can_be_retraced():
    explanation, player = read_explanation(study_of("one fork")), player_of("one fork")
    stops = []
    for press in range(60):
        player.handle(Step(), press)
        stops.append(player.state.cues[-1].shown.journey)
    assert {(stop.photo, len(stop.flips)) for stop in stops} == {
        (row, flips) for row in range(len(explanation.bits)) for flips in (0, 1)
    }
    for press in range(5):
        player.handle(Step(by=-1), 60 + press)
        assert player.state.cues[-1].shown.journey == stops[-2 - press]


@pytest.mark.parametrize("aspect", [9 / 16, 16 / 9])
def test_opening_puts_the_levels_in_order_on_the_screen(aspect):
    player, tree = player_of(aspect=aspect), read_explanation(study_of("usual")).tree
    assert scene_at(player, 40).camera.spread == 0
    player.handle(Toggle(), 40)
    scene = scene_at(player, 46)
    sheets = next(batch for batch in scene.batches if type(batch) is Ellipses).outlines(scene.camera)
    assert len(sheets.x) == tree.depth
    assert (np.diff(sheets.y) > 0.1).all()


gestures = st.one_of(
    st.builds(Tap, x=st.floats(-1, 1), y=st.floats(-1, 1)),
    st.builds(Hold, x=st.floats(-1, 1), y=st.floats(-1, 1)),
    st.builds(Step, by=st.sampled_from([-1, 1])),
    st.builds(Drag, dx=st.floats(-1, 1), dy=st.floats(-1, 1)),
    st.builds(Pinch, x=st.floats(-1, 1), scale=st.floats(0.3, 3)),
    st.just(Toggle()),
    st.builds(Action, name=st.sampled_from(["guess", "flip", "strays", "first answer", "third answer"])),
)


def assert_tidy(scene, aspect, controls=0.0):
    frame, shown = Frame(aspect=aspect), texts(scene, least=0.12)
    for text, (left, bottom, right, top) in shown:
        assert -frame.half_width <= left <= right <= frame.half_width, text
        assert -frame.half_height + controls <= bottom <= top <= frame.half_height, text
    for (one, a), (other, b) in combinations(shown, 2):
        assert max(*(a[:2] - b[2:]), *(b[:2] - a[2:])) > -1e-9, (one, other)


@pytest.mark.parametrize("aspect", ASPECTS)
@pytest.mark.parametrize("study", STUDIES)
def test_words_never_overlap_or_leave_the_picture(study, aspect):
    performance = piece_of(study).perform()
    for time in np.arange(0, performance.length, 1.3):
        frame = Frame(time, time, performance.length, aspect, True, performance.piece.words, thrifty=True)
        assert_tidy(performance.view(sketch.state, frame), aspect, controls=0.12)
    assert_tidy(scene_at(player_of(study, aspect)), aspect)


@given(
    st.sampled_from(list(STUDIES)),
    st.floats(0, 75),
    st.lists(st.tuples(st.floats(0, 2), gestures), min_size=1, max_size=8),
)
@settings(phases=[Phase.generate], max_examples=30)
def test_no_touch_makes_a_jump_or_a_mess_and_the_script_comes_back(study, time, acts):
    player, alone, arrived = player_of(study), player_of(study), time + acts[0][0]
    for pause, gesture in acts:
        before = scene_at(player, time := time + pause)
        player.handle(gesture, time)
        after = scene_at(player, time)
        assert after.camera.matrix == pytest.approx(before.camera.matrix, abs=1e-6)
        assert sorted(written(after)) == sorted(written(before))
        assert_tidy(after, 16 / 9)
    back, expected = scene_at(player, time + IDLE_SECONDS + 3.99), scene_at(alone, arrived)
    assert back.camera.matrix == pytest.approx(expected.camera.matrix, abs=0.01)
    assert {text for text, _ in texts(expected, least=0.7)} <= set(written(back))
