"""What a touch does to the perceptron piece."""

import math

import numpy as np
import pytest
from exhibits import scene_at
from flash_oracle import most_flashes
from hypothesis import given, settings
from hypothesis import strategies as st
from perceptron_scenes import aspects, centres, player_of, seeds, written
from stage import FRAME

from pellucid.engine import Drag, Frame, Hold, Pinch, Step, Tap, Targets, Toggle
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.engine.playing.recording import read_recording
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.perceptron.state import Touchable


def place_of(scene, name, row=0):
    seen = next(batch for batch in scene.batches if isinstance(batch, Targets) and batch.name == name).outlines(
        scene.camera
    )
    return {"x": float(seen.x[row]), "y": float(seen.y[row])}


def choose(player, word, time):
    piece, performance = player.performance.piece, player.performance
    frame = Frame(time, 3, performance.length, words=piece.words)
    player.handle(piece.sketch.actions(performance.model, player.state, frame)[word], time)


def dragged(player, start, path):
    """Take hold of the goal, and go through these positions a frame apart. Yields each frame's time."""
    x, y = landed = tuple(place_of(scene_at(player, start), Touchable.GOAL).values())
    for frame, to in enumerate(path):
        player.handle(Drag(x=to, y=y, dx=to - x, start=landed), start + frame * FRAME)
        x = to
        yield start + frame * FRAME


@settings(max_examples=15)
@given(seeds, aspects, st.booleans(), st.floats(-2, 2), st.floats(0.3, 4))
def test_the_split_tells_each_sign_whatever_the_camera_does(seed, aspect, opened, drag, pinch):
    player = player_of(aspect, seed)
    start = player.performance.best_moment
    for gesture in [Toggle()] * opened + [Drag(dx=drag, dy=drag), Pinch(x=0.7, scale=pinch)]:
        player.handle(gesture, start)
    for later in (0.4, 5):
        scene = scene_at(player, start + later)
        assert np.array_equal(
            np.sign(centres(scene).x - scene.background.x), np.sign(player.performance.model.run.trace.guess)
        )


def test_a_visitor_opens_reads_steps_and_closes(worked_example):
    player = player_of(sketch=worked_example)
    player.handle(Tap(x=0.3, y=0.9), 3)
    assert np.ptp(centres(scene := scene_at(player, 5.7)).y) > 1
    assert "=" not in " ".join(written(scene))
    choose(player, "Show the sums", 5.7)
    scene = scene_at(player, 8)
    assert {"Guess 1 of 34", "0.500 × 0.800 + 1 × (−0.200) = 0.200", "−0.600 − 0.200 = −0.800"} <= set(written(scene))
    assert "0.800 → 0.760  and  −0.200 → −0.280" in written(scene)
    choose(player, "Later guess", 8)
    assert "0.100 → 0.100" in written(scene := scene_at(player, 10))
    player.handle(Tap(**place_of(scene, Touchable.LAYERS, 20)), 10)
    player.handle(Step(by=-1), 11)
    assert "Guess 20 of 34" in written(scene_at(player, 13))
    player.handle(Tap(x=0.3, y=0.9), 13)
    assert np.ptp(centres(scene_at(player, 18)).y) < 0.6


def test_a_second_tap_closes_even_where_a_layer_has_come_to_lie():
    place = place_of(scene_at(player_of(layer=1)), Touchable.LAYERS, 5)
    player = player_of()
    player.handle(Tap(**place), 3)
    assert scene_at(player, 9).pick(**place).name is Touchable.LAYERS
    player.handle(Tap(**place), 9)
    assert not player.state.handling.is_open()


@pytest.mark.parametrize(("seed", "aspect", "x"), [(1, 16 / 9, -0.6), (4, 9 / 16, 0.4), (5, 16 / 9, 0.9)])
def test_a_hold_really_trains_toward_the_finger_from_the_current_weights(seed, aspect, x):
    player = player_of(aspect, seed)
    start, first = player.performance.best_moment, player.performance.model.run.trace
    player.handle(Hold(x=x), start)
    lesson = player.state.lesson.run.trace
    inputs, weights = first.inputs_at(0), first.final_weights
    for guess in lesson.guess:
        assert guess == pytest.approx(math.tanh(inputs @ weights))
        weights = weights + first.rate * (lesson.goal[0] - guess) * inputs
    assert lesson.ending == "solved"
    assert centres(scene_at(player, start + 15)).x[-1] == pytest.approx(x, abs=0.03)


@pytest.mark.parametrize(("seed", "aspect", "to"), [(1, 16 / 9, -0.8), (7, 9 / 16, 0.4), (3, 32 / 9, 1.5)])
def test_it_chases_a_dragged_goal_by_really_learning(seed, aspect, to):
    player = player_of(aspect, seed)
    start, first = player.performance.best_moment, player.performance.model.run.trace
    before = place_of(scene_at(player, start), Touchable.GOAL)["x"]
    for time in dragged(player, start, np.linspace(before, to, 70)[1:]):
        if time == start:
            assert 0 < (place_of(scene_at(player, time + FRAME), Touchable.GOAL)["x"] - before) / (to - before) < 1
    chase = player.state.lesson.run.trace
    inputs, weights = first.inputs_at(0), first.final_weights
    for iteration, (goal, guess) in enumerate(zip(chase.goal, chase.guess, strict=True)):
        assert guess == pytest.approx(math.tanh(inputs @ weights))
        assert chase.weights_at(iteration) == pytest.approx(weights)
        weights = weights + first.rate * (goal - guess) * inputs
    scene = scene_at(player, start + 15)
    assert len(set(chase.goal)) > 3 and "It has caught up. Move the goal again." in written(scene)
    assert place_of(scene, Touchable.GOAL)["x"] == pytest.approx(to, abs=0.01)
    assert centres(scene).x[-1] == pytest.approx(to, abs=0.05)


def test_a_long_chase_stays_small_and_replays_exactly(renderer, tmp_path):
    piece = load_piece(Description("perceptron", seed=5))
    player = Player([piece], 16 / 9, live=True, records=True)
    *_, end = dragged(player, 8, np.sin(np.arange(400) / 40))
    assert len(player.state.lesson.run) <= 40 and len(player.state.lessons) == 1
    player.scenes(end + 1)
    (tmp_path / "visit.json").write_text(player.recorded.as_json())
    replay = Player([piece], 16 / 9, recording=read_recording(tmp_path / "visit.json"))
    replay.scenes(end + 1)
    assert np.array_equal(replay.state.lesson.run.trace.guess, player.state.lesson.run.trace.guess)
    assert (replay.state.lesson.began, replay.state.lesson.goal) == (
        player.state.lesson.began,
        player.state.lesson.goal,
    )


@pytest.mark.parametrize(("seed", "hertz"), [(2, 0), (3, 1.6), (11, 5)])
def test_neither_swings_nor_a_shaken_goal_flash(renderer, seed, hertz):
    player, steps = player_of(seed=seed), np.arange(round(2.5 / FRAME)) * FRAME
    times = dragged(player, 17, 1.5 * np.sin(math.tau * hertz * steps)) if hertz else 17 + steps
    assert most_flashes([renderer.render(player.scenes(time), (96, 54)) for time in times]) <= 3


def test_it_can_be_given_a_goal_without_aiming():
    player = player_of()
    scene_at(player, start := player.performance.best_moment)
    before = centres(scene_at(player, start)).x[-1]
    choose(player, "Move the goal", start)
    assert player.state.lesson.run.trace.ending == "solved" and centres(scene_at(player, start + 15)).x[-1] * before < 0


def test_a_hold_during_the_second_run_teaches_from_that_runs_weights():
    player = player_of(seed=4)
    script = player.performance.model.script
    player.handle(Hold(x=0.5), script.ends - 1)
    assert (player.state.lesson.run.trace.weights_at(0) == script.runs[1].trace.final_weights).all()
    assert centres(scene_at(player, script.ends + 15)).x[-1] == pytest.approx(0.5, abs=0.03)


@settings(max_examples=12)
@given(seeds, aspects, st.sampled_from(["tanh", "identity", "sign"]), st.sampled_from([2, 40, 200]))
def test_any_mix_of_gestures_leaves_a_picture_with_one_goal_in_reach(seed, aspect, activation, layers):
    player, rng, time = player_of(aspect, seed, activation=activation, layers=layers), np.random.default_rng(seed), 3.0
    for _ in range(6):
        x, time = rng.uniform(-4, 4), time + rng.uniform(0.5, 4)
        if rng.random() < 0.6 and any(batch.name is Touchable.GOAL for batch in scene_at(player, time).batches):
            *_, time = dragged(player, time, [x / 2, x])
        else:
            player.handle([Hold(x=x), Toggle(), Step()][rng.integers(3)], time)
    player.handle(Hold(x=4), time + 2)
    goals = [batch for batch in scene_at(player, time + 9).batches if batch.name is Touchable.GOAL]
    assert len(goals) == 1 and player.state.lesson.run.trace.goal[-1] > 0
