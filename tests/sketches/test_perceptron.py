"""What the perceptron piece draws and says, of its own runs and of users' studies."""

import math
import re
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from exhibits import scene_at
from hypothesis import given, settings
from perceptron_scenes import aspects, centres, player_of, seeds, written

from pellucid.engine import Ellipses, Hold, Scene, Step, Strokes, Text, Toggle
from pellucid.engine.piece import Description
from pellucid.explainers.perceptron import random_runs, study_of, train_point
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.perceptron.sentences import text as sentence_text
from pellucid.sketches.sides import draw_ring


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
