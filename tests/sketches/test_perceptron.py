import math
import re
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from flash_oracle import most_flashes
from hypothesis import given, settings
from hypothesis import strategies as st
from stage import FRAME

from pellucid.engine import Drag, Ellipses, Frame, Hold, Pinch, Scene, Step, Strokes, Tap, Targets, Text, Toggle
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.engine.playing.recording import read_recording
from pellucid.explainers.perceptron import random_runs, study_of, train_point
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.perceptron.sentences import text as sentence_text
from pellucid.sketches.perceptron.state import Touchable
from pellucid.sketches.sides import draw_ring

seeds, aspects = st.integers(0, 10_000), st.floats(9 / 16, 32 / 9)


def player_of(aspect=16 / 9, seed=1, sketch="perceptron", live=True, **settings):
    return Player([load_piece(Description(str(sketch), seed=seed, settings=settings))], aspect, live=live)


def scene_at(player, time=None):
    return player.scenes(player.performance.best_moment if time is None else time)[0][0]


def written(scene):
    return [line for batch in scene.batches if isinstance(batch, Text) and batch.gain for line in batch.texts]


def centres(scene):
    """Where the last run's centre points appear."""
    points = [batch for batch in scene.batches if type(batch) is Ellipses and batch.space == "facing"][-1]
    return scene.camera.project(points.x, points.y, points.z)


def place_of(scene, name, row=0):
    seen = next(batch for batch in scene.batches if isinstance(batch, Targets) and batch.name == name).outlines(
        scene.camera
    )
    return {"x": float(seen.x[row]), "y": float(seen.y[row])}


def choose(player, word, time):
    piece, performance = player.performance.piece, player.performance
    frame = Frame(time, 3, performance.length, words=piece.words)
    player.handle(piece.sketch.actions(performance.model, player.state, frame)[word], time)


@pytest.fixture
def worked_example(tmp_path):
    trace = train_point(0.5, -0.6, (0.8, -0.2), rate=0.1, activation="identity")
    study_of(trace, 0).save(path := tmp_path / "example.study")
    return path


def test_position_is_the_guess_and_blur_is_the_error(worked_example):
    scene = scene_at(player_of(sketch=worked_example))
    errors = -0.8 * 0.875 ** np.arange(34)
    rings = next(batch for batch in scene.batches if isinstance(batch, Ellipses) and batch.width.all())
    assert rings.x / rings.x[0] == pytest.approx((-0.6 - errors) / 0.2)
    assert rings.blur / rings.blur[0] == pytest.approx(errors / errors[0])


def test_layers_arrive_one_by_one():
    player = player_of()
    shown = [int((scene_at(player, time).batches[1].opacity > 0).sum()) for time in np.arange(2.5, 25, 0.1)]
    assert set(np.diff(shown)) == {0, 1} and shown[-1] == len(player.performance.model.run.trace)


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


def test_left_alone_it_goes_on_to_new_runs_without_a_cut(renderer):
    player, goals, start = player_of(), set(), 0.0
    for _ in range(3):
        goals.add(player.performance.model.run.trace.goal[0])
        start += player.performance.duration
        before, after = (
            renderer.render(scene_at(player, start + step), (160, 90)).astype(int) for step in (-1e-3, 1e-3)
        )
        assert abs(before - after).max() <= 2
    assert len(goals) == 3


@given(seeds)
def test_every_run_for_a_study_is_a_journey(seed):
    trace = random_runs.generate(np.random.default_rng(seed))
    assert trace.ending == "solved" and 12 <= len(trace) <= 40 and np.ptp(trace.guess) > 0.6


def test_frames_are_equal_in_any_order(renderer):
    times = [0.0, 4.0, 12.0, 23.0, 30.0, 60.0]
    player = player_of()
    ordered = {time: renderer.render(player.scenes(time), (160, 90)) for time in times}
    for time in np.random.default_rng(0).permutation(times):
        assert np.array_equal(renderer.render(player.scenes(time), (160, 90)), ordered[time])


@settings(max_examples=25)
@given(seeds, aspects)
def test_words_never_overlap_or_leave_the_picture(seed, aspect):
    player = player_of(aspect, seed)
    for time in np.linspace(0, player.performance.duration, 24, endpoint=False):
        scene = scene_at(player, time)
        texts = [batch for batch in scene.batches if isinstance(batch, Text) and batch.opacity[0] * batch.gain > 0.3]
        boxes = [batch.extents(scene.camera)[0] for batch in texts if batch.side != "left"]
        assert all((abs(box) <= [max(aspect, 1), max(1 / aspect, 1)] * 2).all() for box in boxes)
        assert not any((a[:2] < b[2:]).all() and (b[:2] < a[2:]).all() for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("start", "settings", "sentence"),
    [
        ({"goal": math.tanh(0.2)}, {}, "very first guess"),
        ({"rate": 9}, {}, "too bold: after 2,000 guesses it is still swinging"),
        ({"rate": 3, "activation": "identity"}, {}, "flew apart"),
        ({"rate": 0.001}, {"layers": 3000}, "still short.$"),
        ({"rate": 0.001}, {}, "Shown here: 40"),
        ({"goal": -1, "rate": 0.01, "activation": "sign"}, {}, "the number −1"),
    ],
)
def test_awkward_runs_are_drawn_in_view_and_told_truly(renderer, tmp_path, start, settings, sentence):
    trace = train_point(**{"x": 0.5, "goal": -0.6, "weights": (0.8, -0.2), "rate": 0.1, **start})
    study_of(trace, 0).save(path := tmp_path / "a.study")
    player = player_of(sketch=path, **settings)
    scene = scene_at(player)
    assert any(re.search(sentence, text) for text in written(scene))
    assert abs(centres(scene).x).max() < 16 / 9
    for time, gesture in ((30, Toggle()), (34, Step()), (36, Hold(x=-1))):
        player.handle(gesture, time)
        assert len(np.unique(renderer.render(player.scenes(time + 2), (96, 54)))) > 30


def test_a_table_is_shown_under_its_own_names(pellucid):
    rows = np.random.default_rng(0).normal(size=(60, 2)) + np.arange(60)[:, None] % 2 * 4
    Path("t.csv").write_text(
        "a,b,kind\n" + "".join(f"{a},{b},{['ant', 'bee'][n % 2]}\n" for n, (a, b) in enumerate(rows))
    )
    assert pellucid("explain", "perceptron", "t.csv", "-o", "t.study").status == 0
    player = player_of(sketch="t.study", layer=40)
    assert {"ant", "bee"} <= set(texts := written(scene_at(player)))
    assert f"Guess {len(player.performance.model.run.trace):,} of {len(player.performance.model.run.trace):,}" in texts
    player.handle(Hold(), 30)
    assert player.state.lesson is None


def test_the_wall_gives_the_commonest_answers_score_beside_its_own(pellucid):
    Path("t.csv").write_text("a,kind\n" + "".join(f"{n % 7},{'bee' if n % 25 else 'ant'}\n" for n in range(50)))
    assert pellucid("explain", "perceptron", "t.csv", "-o", "t.study").status == 0
    wall = " ".join(written(scene_at(player_of(sketch="t.study", live=False))))
    assert "of the 50 examples it learnt from. Always saying “bee” would get 48." in wall


def test_captions_and_hints_can_be_left_out():
    times = np.arange(0, 45, 1.5)
    assert not any(written(scene_at(player_of(captions=False, live=False), time)) for time in times)
    for live in (True, False):
        player = player_of(live=live)
        assert any("Drag the goal" in text for time in times for text in written(scene_at(player, time))) == live


def dragged(player, start, path):
    """Take hold of the goal, and go through these positions a frame apart. Yields each frame's time."""
    x, y = landed = tuple(place_of(scene_at(player, start), Touchable.GOAL).values())
    for frame, to in enumerate(path):
        player.handle(Drag(x=to, y=y, dx=to - x, start=landed), start + frame * FRAME)
        x = to
        yield start + frame * FRAME


def test_two_discs_pull_with_areas_and_threads_in_proportion_to_the_weights(worked_example):
    player = player_of(sketch=worked_example, live=False)
    # By hand: the sum must fall by 0.8, and x = 0.5 gives its weight a fifth of that and the bias the rest.
    pulls = np.array([0.4, -0.2]) - 0.8 * (1 - 0.875**33) * np.array([0.2, 0.8])
    scene = scene_at(player)
    discs = next(batch for batch in scene.batches if type(batch) is Ellipses and len(batch) == 2)
    threads = next(batch for batch in scene.batches if isinstance(batch, Strokes))
    assert np.array_equal(np.sign(discs.x - scene.background.x), np.sign(pulls)) and discs.y[0] > discs.y[1]
    assert (discs.rx[0] / discs.rx[1]) ** 2 == pytest.approx(abs(pulls[0] / pulls[1]))
    assert [threads.opacity[threads.x[:, 0] == x, 0].sum() for x in discs.x] == pytest.approx(16 * abs(pulls))


def test_the_ring_bears_its_guess_and_the_goal_its_number(worked_example):
    player = player_of(sketch=worked_example)
    run, start = player.performance.model.run, player.performance.model.script.captions[0].start - 0.5
    # By hand: 0.5 × 0.8 − 0.2, and then an eighth of the way to the goal.
    for layer, guess in enumerate(("+0.20", "+0.10")):
        assert {guess, "hidden goal: −0.60", "weight"} <= set(
            written(scene_at(player, start + run.arrivals[layer + 1]))
        )


def test_the_film_always_names_both_sides_and_shows_no_sums():
    player = player_of(live=False)
    told = [written(scene_at(player, time)) for time in np.arange(4, player.performance.duration - 2, 0.5)]
    assert all({"minus", "plus"} <= set(texts) for texts in told)
    said = " ".join({text for texts in told for text in texts})
    assert "Only we see the goal" in said and "called weights" in said and not re.search("[=×]", said)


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


def guesses_by_hand(trace):
    (x, _), (weight, bias), guesses = trace.inputs_at(0), trace.weights_at(0), []
    for goal in trace.goal:
        guesses.append(math.tanh(weight * x + bias))
        weight, bias = weight + trace.rate * (goal - guesses[-1]) * x, bias + trace.rate * (goal - guesses[-1])
    return np.array(guesses)


@settings(max_examples=10)
@given(seeds)
def test_eight_performances_differ_struggle_and_say_so_truly(seed):
    piece, stories = load_piece(Description("perceptron", seed=seed)), set()
    for number in range(8):
        script = piece.perform(number).model.script
        first, second = (run.trace for run in script.runs)
        said = [sentence_text(caption.keys, caption.run, piece.words) for caption in script.captions]
        for caption, sentence in zip(script.captions, said, strict=True):
            misses = caption.run.trace.goal - guesses_by_hand(caption.run.trace)
            found, passes = abs(misses[-1]) <= 0.01, np.count_nonzero(np.diff(np.sign(misses)))
            claims = {
                r"close enough|settled|got there|crept": found,
                r"failed|still": not found,
                r"overshot|swinging|too bold": passes >= 3,
                r"still short|timid": passes == 0,
                r"\d guesses": f" {len(misses)} guesses" in sentence,
                "stuck|hardly move": np.count_nonzero(abs(guesses_by_hand(caption.run.trace)) > 0.9) >= 5,
                "gentler": second.rate < first.rate and second.goal[0] == first.goal[0],
                "bolder": second.rate > first.rate and second.goal[0] == first.goal[0],
                "move the goal": second.goal[0] != first.goal[0]
                and (second.weights_at(0) == first.final_weights).all(),
            }
            assert all(true for claim, true in claims.items() if re.search(claim, sentence)), sentence
            assert caption.end - caption.start >= 2 + 0.35 * len(sentence.split())
        pauses = [later.start - earlier.end for earlier, later in pairwise(script.captions)]
        assert min(pauses) >= 0 and max(pauses) > 7.99 and 60 <= script.duration <= 80
        stories.add(re.sub(r"\d+", "", " ".join(said)))
    assert len(stories) >= 5 and any(re.search("failed|still", story) for story in stories)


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


@pytest.mark.parametrize(("seed", "aspect"), [(1, 16 / 9), (2, 9 / 16)])
def test_it_begins_and_ends_on_the_bare_ring_and_its_last_ring_glides_there(renderer, seed, aspect):
    player, size = player_of(aspect, seed, live=False), (2 * round(60 * aspect), 120)
    model, end = player.performance.model, player.performance.duration
    assert "Perceptron" in written(scene_at(player, 1.5))
    title = Scene(draw_ring(model.sides), background=model.sides.split())
    assert np.array_equal(renderer.render(scene_at(player, 0), size), renderer.render(title, size))
    leaving = scene_at(player, end - 3.3)
    ring = [batch for batch in leaving.batches if type(batch) is Ellipses and batch.width.all()][-1]
    assert (ring.x[0], ring.y[0]) == pytest.approx((centres(leaving).x[-1], centres(leaving).y[-1]))
    assert (
        abs(renderer.render(scene_at(player, end - 1e-4), size) - renderer.render(title, size).astype(int)).max() <= 1
    )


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


@pytest.mark.parametrize(("goal", "outcome"), [(math.tanh(0.2), "solved_at_once"), (-0.6, "limit_at_once")])
def test_a_single_guess_is_told_as_one_and_no_nudge_is_judged(tmp_path, goal, outcome):
    study_of(train_point(0.5, goal, (0.8, -0.2), rate=0.1, max_steps=1), 0).save(path := tmp_path / "a.study")
    keys = [key for caption in player_of(sketch=path).performance.model.script.captions for key in caption.keys]
    assert keys[-2:] == [outcome, "sheets"]


def test_a_table_of_one_column_has_one_input(pellucid):
    Path("t.csv").write_text("a,kind\n" + "".join(f"{n / 7},{['ant', 'bee'][n > 9]}\n" for n in range(20)))
    assert pellucid("explain", "perceptron", "t.csv", "-o", "t.study").status == 0
    assert any(
        text.startswith("the input from row") for text in written(scene_at(player_of(sketch="t.study", layer=2)))
    )
