"""The mlp piece: that its picture and its sentences are true, and that visitors really teach it."""

import json
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from flash_oracle import most_flashes
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.optimize import linprog

from pellucid.engine import HOMING, Action, Drag, Frame, Hold, Leave, Sheets, Step, Tap, Text, Toggle
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.explainers.mlp.tasks import Task, generate
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.mlp.layout.plane import plane_of
from pellucid.sketches.mlp.params import MOST_EXAMPLES
from pellucid.sketches.mlp.words import WORDS

WIDE, TALL = 16 / 9, 9 / 16


@cache
def piece(seed=1, **changes):
    return load_piece(Description("mlp", seed=seed, settings=changes))


class Visit:
    """A player that has come to rest on one learnt task."""

    def __init__(self, aspect=WIDE, **changes):
        self.player = Player([piece(**{"task": "moons", "examples": 60} | changes)], aspect, live=True, thrifty=True)
        self.model, self.now = self.player.performance.model, self.player.performance.best_moment
        self.plane = plane_of(self.model, aspect)

    def wait(self, seconds=0.0):
        self.now += seconds
        return self.player.scenes(self.now)[0][0]

    def do(self, gesture):
        self.wait()
        self.player.handle(gesture, self.now)

    def tap(self, place, kind=Tap, **more):
        self.do(kind(x=place.real, y=place.imag, **more))

    def side(self, place):
        return self.wait().background.side_at(place.real, place.imag)

    def empty_place(self, side):
        """The place on that side that is furthest from every example."""
        grid = [self.plane.stage.at(complex(x, y)) for x in np.linspace(-0.7, 0.7, 9) for y in (-0.5, 0, 0.5)]
        examples = self.plane.to_world(self.model.script.examples.inputs)
        return max((place for place in grid if self.side(place) == side), key=lambda place: abs(examples - place).min())

    @property
    def examples(self):
        return self.player.state.lesson.examples.staying


def said(scene):
    return " ".join(dict.fromkeys(text for batch in scene.batches if isinstance(batch, Text) for text in batch.texts))


@pytest.mark.parametrize("size", [(320, 180), (180, 320)])
def test_the_ground_is_the_recorded_networks_answer_at_each_pixel(pellucid, size):
    pellucid("explain", "mlp", "--task", "rings", "--points", 40, "-o", "a.study")
    options = "--set", "boundaries=0", "--set", "captions=false", "--size", "{}x{}".format(*size)
    assert pellucid("still", "a.study", *options, "-o", "a.png").status == 0
    step = json.loads(pellucid("inspect", "a.study", "--json").out)["steps"][-1]
    model = load_piece(Description("a.study", settings={"captions": False})).perform().model
    (width, height), plane = size, plane_of(model, size[0] / size[1])
    places = (np.arange(width) + 0.5 - width / 2 - 1j * (np.arange(height)[:, None] + 0.5 - height / 2)) / (
        min(size) / 2
    )
    values = plane.to_inputs(places).T
    for matrix, biases in zip(step["weights"], step["biases"], strict=True):
        values = np.tanh(values @ matrix + biases)
    clear = abs(places[..., None] - plane.to_world(model.script.examples.inputs)).min(axis=2) > 0.07
    paper = np.asarray(Image.open("a.png").convert("L")) > 170
    assert (paper == (values.reshape(height, width) > 0))[clear].mean() > 0.995


def answers_by_hand(network, inputs):
    values = inputs.T
    for layer in network.layers:
        values = np.tanh(values @ layer[:-1] + layer[-1])
    return values[:, 0]


def a_line_parts(inputs, goals):
    signed = (np.vstack([inputs, np.ones(len(goals))]) * goals).T
    return linprog(np.zeros(3), -signed, -np.ones(len(goals)), bounds=(None, None)).success


@pytest.mark.parametrize(("seed", "examples"), [(1, 160), (2, 160), (3, 20)])
def test_eight_performances_differ_and_tell_the_truth(seed, examples):
    models = [piece(seed, examples=examples).perform(number).model for number in range(8)]
    for script in (model.script for model in models):
        spoken = [(cue, after.start) for cue, after in pairwise(script.timeline.cues) if cue.shown.key]
        assert [cue.shown.key for cue, _ in spoken[:5]] == ["sorting", "spots", "straight", "joining", "bending"]
        for (sentence, start, _), end in spoken:
            assert end - start >= 2 + 0.35 * len(WORDS[sentence.key].split())
            network, shown = script.learning.at(start + 3).shown, script.examples.present(start + 3)
            wrong, counts = (answers_by_hand(network, shown.inputs) * shown.goals <= 0).sum(), dict(sentence.counts)
            if "wrong" in counts:
                assert (wrong, len(shown)) == (counts["wrong"], counts["count"])
                assert (wrong == 0, wrong == 1) == (sentence.key == "all_right", sentence.key == "one_wrong")
            elif "right" in counts:
                assert (len(shown) - wrong, len(shown)) == (counts["right"], counts["count"])
            elif sentence.key == "odd_learnt":
                assert wrong == 0 and shown.emphasis[-1] > 1
            elif sentence.key == "straight":
                places = np.random.default_rng(0).uniform(-3, 3, (2, 500))
                line = network.layers[0][:, 0]
                assert ((answers_by_hand(network, places) > 0) == (line[:2] @ places + line[2] > 0)).all()
                assert not a_line_parts(shown.inputs, shown.goals)
        assert max(cue.start - end for (_, end), (cue, _) in pairwise([*spoken, (script.timeline.cues[-1], 0)])) > 7.9
        assert 60 <= script.duration <= 85 and script.best_moment < 42
    assert len({model.start.acts[0] for model in models}) == 8
    said = {cue.shown.key for model in models for cue in model.script.timeline.cues}
    assert {"opened", "another", "odd_learnt", "noisy", "tangle"} <= said and (examples == 20 or "some_wrong" in said)


@settings(max_examples=40)
@given(st.sampled_from(get_args(Task)[:8]), st.integers(20, 400), st.integers(0, 2**31))
def test_no_straight_cut_parts_a_first_task(task, count, seed):
    assert not a_line_parts(*generate(task, count, np.random.default_rng(seed)))


def test_a_sentence_steps_aside_from_the_straight_cut():
    player = Player([piece(2)], WIDE)
    start = next(cue.start for cue in player.performance.model.script.timeline.cues if cue.shown.key == "straight")
    for time in (start + 1, start + 2.5, start + 4):
        scene = player.scenes(time)[0][0]
        line = next(batch for batch in scene.batches if isinstance(batch, Text) and batch.is_sentence)
        left, bottom, right, top = line.extents(scene.camera)[0]
        assert len({scene.background.side_at(x, y) for x in (left, right) for y in (bottom, top)}) == 1


def test_it_ends_as_it_began_on_the_boundary_that_its_motif_traces(renderer):
    player = Player([shown := piece(task="moons")], WIDE)
    performance = player.performance
    first, last = (player.scenes(share * performance.duration)[0][0] for share in (0, 1 - 1e-9))
    assert abs(renderer.render(first, (160, 90)).astype(int) - renderer.render(last, (160, 90))).max() <= 1
    line = shown.sketch.motif(performance.model, shown.sketch.state, Frame(aspect=WIDE)).points[0]
    assert np.percentile(abs(first.background.field.at(line.real, line.imag)), 95) < 0.002


@pytest.mark.parametrize("aspect", [WIDE, TALL])
@pytest.mark.parametrize(("side", "goal", "kind"), [("left", 1, Tap), ("right", -1, Hold)])
def test_a_touch_drops_the_other_sides_example_and_the_ground_comes_to_it(aspect, side, goal, kind):
    visit = Visit(aspect)
    place, before = visit.empty_place(side), visit.wait().background.field.values
    visit.tap(place, kind)
    assert visit.examples.goals[-1] == goal
    assert visit.plane.to_world(visit.examples.inputs)[-1] == pytest.approx(place, abs=1e-4)
    # It goes on from its weights as they were, and the next picture shows that.
    assert 0 < ((visit.wait().background.field.values > 0) != (before > 0)).mean() < 0.01
    visit.wait(4)
    assert visit.side(place) != side
    assert "It has learnt every example." in said(visit.wait(20))


def test_a_touch_on_an_example_removes_it_and_clear_removes_all():
    visit = Visit()
    examples = visit.plane.to_world(visit.model.script.examples.inputs)
    visit.tap(examples[20] + 0.002)
    assert sorted(visit.plane.to_world(visit.examples.inputs)) == sorted(np.delete(examples, 20))
    visit.do(Action(name="clear"))
    assert not len(visit.examples)
    visit.wait(5)
    side = visit.side(0.3j)
    visit.tap(0.3j)
    visit.wait(8)
    assert visit.side(0.3j) != side


def test_two_fingers_each_sow_an_even_row_of_their_own_kind():
    visit = Visit()
    starts = visit.empty_place("left"), visit.empty_place("right")
    for step in range(1, 9):
        for finger, start in enumerate(starts):
            visit.tap(start + 0.056j * step, Drag, dy=0.056, finger=finger, start=(start.real, start.imag))
        visit.wait(0.3)
    sown = visit.examples[visit.examples.emphasis > 1]
    for start, goal in zip(starts, (1, -1), strict=True):
        row = visit.plane.to_world(sown.inputs[:, sown.goals == goal])
        assert row == pytest.approx(start + 0.1j * np.arange(5), abs=1e-3)


def test_a_touched_sheet_falls_silent_and_the_answer_changes():
    visit = Visit()
    visit.do(Toggle())
    scene = visit.wait(5)
    (sheets,) = (batch for batch in scene.batches if isinstance(batch, Sheets) and batch.name)
    script = visit.model.script
    scores = [script.keyframes[-1].shown.right(script.examples.inputs, script.examples.goals, [n]) for n in range(24)]
    neuron, right = np.argmin(scores), min(scores)
    x, y, _ = scene.camera.project(sheets.x[neuron], sheets.y[neuron], sheets.z[neuron])
    visit.tap(complex(x, y))
    silenced = visit.wait(4)
    assert len(sheets) == 24
    assert ((scene.background.field.values > 0) != (silenced.background.field.values > 0)).mean() > 0.002
    assert right < 60
    assert f"With 1 switched off, it has {right} of 60 examples right." in said(silenced)
    visit.tap(complex(x, y))
    assert visit.wait(4).background.field.values == pytest.approx(scene.background.field.values, abs=1e-3)


PLACES = st.builds(complex, st.floats(-1.7, 1.7), st.floats(-0.8, 1))
GESTURES = st.one_of(
    st.builds(lambda kind, at: kind(x=at.real, y=at.imag), st.sampled_from([Tap, Hold, Toggle, Step]), PLACES),
    st.builds(lambda at, to: Drag(x=to.real, y=to.imag, dx=0.1, start=(at.real, at.imag)), PLACES, PLACES),
    st.just(Leave()),
)


@settings(max_examples=8, phases=[Phase.generate])
@given(st.lists(st.tuples(GESTURES, st.floats(0, 2)), min_size=1, max_size=8))
def test_whatever_visitors_do_it_returns_to_its_script(renderer, acts):
    visit = Visit()
    for gesture, pause in acts:
        visit.do(gesture)
        visit.wait(pause)
    visit.do(Leave())
    visit.wait(HOMING)
    performance, time = visit.player.performance, visit.now
    frame = Frame(time, performance.best_moment, performance.length, words=piece().words, thrifty=True)
    visited, untouched = (performance.view(state, frame) for state in (visit.player.state, piece().sketch.state))
    pictures = [renderer.render(scene, (160, 90)).astype(int) for scene in (visited, untouched)]
    assert (abs(pictures[0] - pictures[1]) > 16).mean() < 0.002


def test_the_oldest_examples_make_room():
    visit = Visit()
    for step in range(20):
        visit.do(Drag(x=1.5 * (-1) ** step, y=step / 30, start=(-1.5, 0.3)))
    assert len(visit.examples) == MOST_EXAMPLES
    assert (visit.examples.emphasis > 1).all()


def test_a_recorded_visit_replays_exactly_whichever_frames_were_drawn(pellucid, renderer):
    player = Player([piece(task="moons", examples=60)], WIDE, records=True)
    rng = np.random.default_rng(0)
    for frame in range(24):
        player.scenes(time := 15 + frame / 8)
        if frame % 5 == 0:
            player.handle(Tap(x=rng.uniform(-1, 1), y=rng.uniform(0, 0.8)), time)
    watched = renderer.render(player.scenes(19), (320, 180))
    Path("visit.json").write_text(player.recorded.as_json())
    options = "--set", "task=moons", "--set", "examples=60", "--size", "320x180", "--time", 19
    assert pellucid("still", "mlp", *options, "--touches", "visit.json", "-o", "a.png").status == 0
    assert (np.asarray(Image.open("a.png").convert("RGB")) == watched).all()


def test_learning_a_hard_task_does_not_flash(renderer):
    player = Player([piece(task="tangle")], WIDE, thrifty=True)
    assert most_flashes([renderer.render(player.scenes(10 + frame / 30), (160, 90)) for frame in range(60)]) <= 3


def test_a_tables_study_names_its_classes_and_owns_up_to_its_components(pellucid):
    rng = np.random.default_rng(0)
    rows = (f"{a:.3f},{b:.3f},{c:.3f},{'cat' if a > b else 'dog'}" for a, b, c in rng.normal(size=(900, 3)))
    Path("pets.csv").write_text("\n".join(["a,b,c,kind", *rows]))
    pellucid("explain", "mlp", "pets.csv", "--steps", 30, "-o", "a.study")
    player = Player([load_piece(Description("a.study"))], WIDE)
    film = " ".join(said(player.scenes(time)[0][0]) for time in range(5, 30, 4))
    for phrase in ("one “cat”", "one “dog”", "Their 3 measurements are flattened", "400 of its 900"):
        assert phrase in film


def test_a_touch_while_the_script_opens_does_not_freeze_it_halfway():
    visit = Visit()
    visit.now = visit.model.script.opened.start + 1.3
    visit.tap(0.2j)
    assert visit.wait(10).camera.zoom == pytest.approx(1)


def test_a_double_tap_that_closes_it_teaches_nothing():
    visit = Visit()
    visit.do(Toggle())
    visit.wait(4)
    for _ in range(2):
        visit.tap(1.7 + 0.95j)
        visit.wait(0.2)
    assert visit.player.state.lesson is None


def test_a_touch_during_a_change_of_task_teaches_on_the_new_task_alone():
    visit = Visit(task=None)
    script = visit.model.script
    visit.now = script.examples.comes[60] + 0.3
    visit.tap(1.5 + 0.9j)
    assert visit.examples.inputs[:, :60] == pytest.approx(script.examples.present(visit.now + 5).inputs)
    assert len(visit.examples) == 61


def test_a_new_visitor_does_not_inherit_a_lesson_that_has_faded():
    visit = Visit()
    visit.do(Action(name="clear"))
    visit.do(Leave())
    visit.wait(2)
    visit.tap(visit.empty_place("left"))
    assert len(visit.examples) == 61


def test_a_few_more_mistakes_on_fresh_examples_are_not_called_learning_by_heart():
    scripts = (piece(task="noisy", examples=20).perform(number).model.script for number in range(8))
    rights = [{cue.shown.key: dict(cue.shown.counts).get("right") for cue in each.timeline.cues} for each in scripts]
    gaps = [right["memorised"] - right["fresh"] for right in rights if "fresh" in right]
    assert 0 < len(gaps) < 8 and min(gaps) > 4
