"""What a touch does to the LENS piece."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from lens_scenes import (
    assert_words_are_clear,
    perform,
    rows_of,
    study_called,
    texts,
    weight,
    widths,
)

from pellucid.engine import (
    HOMING,
    Action,
    Drag,
    Frame,
    Hold,
    Images,
    Leave,
    Pinch,
    Step,
    Tap,
    Toggle,
)
from pellucid.explainers.lens import read_lens
from pellucid.sketches.lens import sketch
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.state import ConceptTargets, SparkTargets, State


class Visitor:
    """Makes gestures as the player would deliver them, while the playhead waits."""

    def __init__(self, performance, playhead=None):
        self.performance, self.state = performance, State()
        self.time = self.playhead = performance.best_moment if playhead is None else playhead

    @property
    def frame(self):
        return Frame(self.time, self.playhead, self.performance.length, live=True, words=self.performance.piece.words)

    @property
    def scene(self):
        return self.performance.view(self.state, self.frame)

    def does(self, gesture, wait=5.0):
        hit = self.scene.pick(gesture.x, gesture.y) if isinstance(gesture, Tap | Hold) else None
        self.state = self.performance.react(self.state, replace(gesture, frame=self.frame, hit=hit))
        self.time += wait
        return self

    def chooses(self, word):
        return self.does(sketch.actions(self.performance.model, self.state, self.frame)[word])

    def taps(self, name, row=0):
        scene = self.scene
        target = next(batch for batch in scene.batches if batch.name == name)
        x, y, _ = target.seen_by(scene.camera).project(target.x[row], target.y[row], target.z[row])
        return self.does(Tap(x=float(x), y=float(y)))


def test_touch_enters_a_concept_pulls_it_apart_and_comes_back():
    visitor = Visitor(perform(**{"class": 1}))
    assert list(widths(visitor.taps(ConceptTargets(0), 2).scene)) == ["thing_1-3"]
    opened = visitor.taps(ConceptTargets(0), 2).scene
    assert {"noise", "step 4", "step 16", "step 64"} <= set(texts(opened))
    depths = [batch.z[row] for batch, row in rows_of(opened, Images)]
    assert len(depths) == 4 and depths == sorted(depths)
    assert len(rows_of(visitor.does(Tap()).scene, Images)) == 1
    assert len(widths(visitor.does(Tap(x=1.7, y=0.95)).scene)) == 6


@pytest.mark.parametrize("study", ("usual", "photos"))
def test_touching_a_spark_shows_that_photos_mix(study):
    found = read_lens(study_called(study)).classes[0]
    scene = Visitor(perform(study, **{"class": 1})).chooses("All patterns").taps(SparkTargets(0), 7).scene
    assert f"{found.importance[7].max() / found.logits[7]:.0%}" in texts(scene)
    assert ("the photo" in widths(scene)) == (study == "photos")


def test_its_own_words_lead_to_the_next_class_the_map_and_the_steps():
    visitor = Visitor(perform(**{"class": 3}))
    assert "thing 1" in texts(visitor.chooses("Next subject").scene)
    assert sketch.words["map"] in texts(visitor.chooses("Sort the sparks").scene)
    assert len(widths(visitor.chooses("All patterns").scene)) == 6
    assert "step 16" in texts(visitor.taps(ConceptTargets(0), 1).chooses("How it was drawn").scene)
    assert sketch.words["map"] in texts(visitor.does(Hold()).scene)


def test_steps_reach_everything_and_lead_back():
    visitor, stops = Visitor(perform("photos", **{"class": 1})), []
    while not stops or stops[-1] != (Shot("constellation"), False):
        state = visitor.does(Step(by=1)).state
        stops.append((state.requested, state.handling.is_open()))
    entered = {(shot.class_index, shot.rank, is_open) for shot, is_open in stops if shot.kind == "concept"}
    assert len(entered) == 2 * 4 * 2
    assert {shot.kind for shot, _ in stops} == {"constellation", "map", "concept", "photo"}
    assert [visitor.does(Step(by=-1)).state.requested for _ in stops[1:]] == [shot for shot, _ in stops[-2::-1]]


_PLACES = {"x": st.floats(-1.7, 1.7), "y": st.floats(-1, 1)}
_GESTURES = st.one_of(
    st.builds(Tap, **_PLACES),
    st.builds(Hold, **_PLACES),
    st.builds(Toggle),
    st.builds(Action, name=st.sampled_from(("next", "all", "sort"))),
    st.builds(Step, by=st.sampled_from((-1, 1))),
    st.builds(Drag, dx=st.floats(-2, 2), dy=st.floats(-2, 2)),
    st.builds(Pinch, scale=st.floats(0.3, 4), **_PLACES),
)


@hypothesis_settings(max_examples=30)
@given(
    st.sampled_from(("usual", "photos", "no pictures")),
    st.floats(0, 1),
    st.lists(st.tuples(_GESTURES, st.floats(0, 3)), min_size=1, max_size=8),
)
def test_no_gesture_makes_a_jump_and_leaving_undoes_them_all(study, progress, acts):
    performance = perform(study)
    visitor = Visitor(performance, progress * performance.length)
    for gesture, wait in (*acts, (Leave(), HOMING)):
        before = weight(visitor.scene)
        assert weight(visitor.does(gesture, 0).scene) == pytest.approx(before, abs=1e-6)
        visitor.time += wait
        assert_words_are_clear(visitor.scene, 16 / 9)
    assert weight(visitor.scene) == pytest.approx(weight(performance.view(State(), visitor.frame)), abs=0.01)


def test_a_long_visit_keeps_a_small_state():
    visitor = Visitor(perform())
    for _ in range(500):
        visitor.does(Step(), 0.2)
    assert len(visitor.state.cues) < 20
