"""A visitor's picture in LENS and Rules, with readings made up from the shipped studies' own numbers."""

import gc
import weakref
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from exhibits import piece_showing
from lens_scenes import assert_words_are_clear, rows_of, texts, weight

from pellucid.engine import Drag, Frame, Images, Leave, Sight, Tap
from pellucid.explainers import load_study, read_explanation, read_lens
from pellucid.explainers.acdte.new_photo import Detections
from pellucid.explainers.inference import Activations
from pellucid.explainers.inference.recognition import Recogniser
from pellucid.explainers.lens.new_photo import NewPhoto
from pellucid.sketches import acdte, lens
from pellucid.sketches.acdte.reader import MOST_THREADS, TreeReading
from pellucid.sketches.lens.layout.blend import ShotBlend
from pellucid.sketches.lens.layout.tables import positions_in
from pellucid.sketches.lens.reader import LensReading
from pellucid.sketches.lens.script import Shot

SKETCHES = {"lens": lens.sketch, "acdte": acdte.sketch}
both = pytest.mark.parametrize("name", SKETCHES)
NAMES = [{985: "daisy", 286: "cougar", 251: "dalmatian", 327: "gorilla"}.get(i, f"output {i}") for i in range(1000)]
ROW = 7
SEGMENTS = np.repeat(np.repeat(np.arange(1, 17, dtype=np.uint8).reshape(4, 4), 56, axis=0), 56, axis=1)


@cache
def study(name):
    return load_study(SKETCHES[name].shipped_study)


class FirstClass:
    """A classifier that finds in any picture what a photo of the first class has, times `gain`."""

    name, output_names, vector_is_mean, signed, transformer = "made up", NAMES, True, False, False

    def __init__(self, gain):
        self.gain = gain

    def read(self, picture, stages=(), cells=False):
        group = read_lens(study("lens")).classes[0]
        maps = self.gain * np.einsum("kc,kyx->cyx", group.bank, group.heat[ROW].astype(float))
        return Activations([], maps.mean(axis=(1, 2)), self.gain * group.logits[ROW] * np.eye(1000)[985], maps)


def reading(name, named=True):
    if name == "lens":
        photo = NewPhoto(read_lens(study(name)), FirstClass(1 if named else 0.05), None)
        return LensReading(photo, "named" if named else "unlike")
    known = read_explanation(study(name))
    answer = int(known.answers[ROW])
    found = Detections(known.bits[ROW], np.arange(len(known.concepts)) % 16, SEGMENTS, answer, np.zeros(1000))
    return TreeReading(found, answer if named else None, named)


class Visit:
    def __init__(self, name, aspect=16 / 9, live=True, **settings):
        self.name, self.aspect, self.live, self.sketch = name, aspect, live, SKETCHES[name]
        self.performance, self.state = piece_showing(study(name), self.sketch, **settings).perform(0), self.sketch.state

    def frame(self, time):
        length = self.performance.length
        return Frame(time, time % length, length, self.aspect, self.live, self.performance.piece.words)

    def give(self, time, event):
        self.state = self.performance.react(self.state, replace(event, frame=self.frame(time)))
        return self

    def take(self, time, named=True, picture=None, **fields):
        picture = np.full((90, 120, 3), 200, np.uint8) if picture is None else picture
        return self.give(time, Sight(picture=picture, reading=reading(self.name, named), **fields))

    def scene(self, time):
        return self.performance.view(self.state, self.frame(time))

    def said(self, times):
        return {text for time in times for text in texts(self.scene(time))}

    def pictures(self, time):
        found = [batch.pictures[row] for batch, row in rows_of(self.scene(time), Images)]
        return [picture for picture in found if picture.label == "the visitor's picture"]

    @property
    def end(self):
        return self.state.camera.showings[-1].end


def test_only_a_confident_first_choice_on_the_list_is_named():
    def named(name, scores, allowed=None):
        logits = np.zeros(1000, np.float32)
        logits[list(scores)] = list(scores.values())
        return Recogniser(study(name), NAMES, allowed).named(logits)

    assert (named("lens", {985: 12}), named("acdte", {251: 12})) == (0, 1)
    assert named("lens", {985: 5}) is None  # Best, but unsure.
    assert named("lens", {985: 12, 7: 12.1}) is None  # Best of the classes, but not of all.
    assert named("lens", {327: 20}) is None  # Sure, but not on the list.
    assert named("lens", {327: 20}, ["Gorilla", "teapot"]) == named("lens", {327: 20}, ["starfish"]) == 3
    assert named("lens", {985: 20}, ["teapot"]) is None


@both
def test_a_count_shows_the_live_picture_and_says_that_it_is_not_kept(name):
    visit, note = Visit(name), SKETCHES[name].words["camera_note"]
    for time in np.arange(20, 21.6, 0.2):
        visit.give(time, Sight(picture=np.zeros((9, 9, 3), np.uint8), countdown=23 - time, from_camera=True))
    assert {"2", note} <= visit.said([21.5]) and visit.pictures(21.5)
    visit.live = False  # A film of a live camera does keep it.
    assert note not in visit.said([21.5])
    visit.give(21.6, Sight()).give(25, Sight())
    assert visit.state == visit.sketch.state


@both
def test_it_invites_now_and_then_and_only_while_a_camera_watches(name):
    invitation = SKETCHES[name].words["camera_invitation"]
    visit = Visit(name).give(0, Sight(watching=True))
    assert [invitation in visit.said([time]) for time in (9, 17, 25, 41)] == [True, False, False, True]
    assert invitation not in visit.give(30, Sight()).said([41])


@both
def test_nothing_refers_to_the_picture_after_its_showing(name):
    picture = np.zeros((90, 120, 3), np.uint8)
    visit, left = Visit(name).take(20, picture=picture), weakref.ref(picture)
    del picture
    assert all(visit.pictures(time) for time in np.linspace(22, visit.end - 4, 6))
    assert visit.sketch.camera.busy(visit.state, 30) and not visit.sketch.camera.busy(visit.state, visit.end)
    assert visit.sketch.carry(visit.state).cues == visit.state.cues
    visit.give(visit.end, Sight())
    gc.collect()
    assert left() is None
    assert not visit.sketch.carry(visit.state).cues


@both
def test_a_picture_that_is_not_named_gets_no_answer(name):
    visit = Visit(name, **{"class": 2, "tour": 1} if name == "lens" else {}).take(20, named=False)
    said = visit.said(np.arange(23, visit.end - 3, 3.0))
    assert SKETCHES[name].words["visitor_unlike"] in said
    # LENS stays with the class that was on, and the nearest one is not mentioned.
    never = ["daisy"] if name == "lens" else [each.text for key, each in study(name).names.items() if "class" in key]
    assert not [text for text in said for word in [*never, "you are"] if word.replace("_", " ") in text.lower()]


def test_a_spark_settles_beside_the_photo_with_its_mix_unless_it_is_unlike_them():
    for named in (True, False):
        visit = Visit("lens", tour=1, **{"class": 1}).take(20, named)
        spark, assets = visit.state.camera.showings[0].subject, visit.performance.model.assets
        blend = ShotBlend(assets, visit.frame(0), visit.state.handling.pose(0), {})
        layout = blend.layout_of(Shot("visitor_spark", visitor=spark))
        distances = abs(positions_in(layout.sparks[0]) - layout.visitor_box.centre)
        assert distances[ROW] < 0.06 if named else distances.min() > 0.2
        if named:
            assert spark.importances == pytest.approx(assets[0].found.importance[ROW], abs=0.02)


def test_each_answer_lights_its_own_segment_and_a_mirror_turns_it():
    visit, known = Visit("acdte").take(20, mirrored=True), read_explanation(study("acdte"))
    answers = [cue for cue in visit.state.cues if cue.shown and cue.shown.topic in ("visitor_yes", "visitor_no")]
    for cue, test in zip(answers, known.tree.rule(known.bits[ROW]).tests, strict=True):
        (picture,) = visit.pictures(cue.start + cue.seconds + 0.1)
        middles = picture.load()[64::128, 64::128, 0][:, ::-1]
        assert np.flatnonzero(middles > 150).tolist() == [test.concept % 16]
        assert (cue.shown.topic == "visitor_yes") == test.present


def test_threads_outlast_performances_and_other_pieces_up_to_a_limit():
    visit, known = Visit("acdte"), read_explanation(study("acdte"))
    sight = Sight(picture=np.zeros((9, 9, 3), np.uint8), reading=reading("acdte"))
    before = len(visit.scene(52).batches)
    (first,) = visit.give(0, sight).state.threads
    visit.state = replace(visit.state, threads=tuple(first._replace(number=each) for each in range(MOST_THREADS)))
    assert visit.give(60, sight).state.threads[0].number == 1
    visit.state = visit.sketch.keep(visit.sketch.carry(visit.state))
    assert visit.state == replace(visit.sketch.state, threads=visit.state.threads)
    assert [each.leaf for each in visit.state.threads] == [known.leaves[ROW]] * MOST_THREADS
    assert len(visit.scene(52).batches) == before + 2


@both
def test_a_drag_or_an_idle_screen_leaves_the_picture_and_a_tap_on_something_ends_it(name):
    visit = Visit(name).take(20)
    visit.give(24, Drag(x=0, y=0, dx=0.01, dy=0)).give(25, Leave())
    assert visit.pictures(30)
    assert not visit.give(31, Tap(x=0, y=0)).pictures(35)


@both
@pytest.mark.parametrize("aspect", [9 / 16, 16 / 9])
def test_words_stay_in_the_picture_and_apart(name, aspect):
    visit = Visit(name, aspect).take(20, named=aspect < 1)
    for time in (20 + visit.sketch.camera.best_moment, visit.end - 2.6):
        assert_words_are_clear(visit.scene(time), aspect)


@both
def test_nothing_cuts_when_a_count_begins_a_picture_is_taken_or_its_showing_ends(name):
    visit, picture = Visit(name), np.full((90, 120, 3), 200, np.uint8)

    def change(time, event):
        before = weight(visit.scene(time))
        return abs(weight(visit.give(time, event).scene(time + 0.001)) - before).max()

    assert change(20, Sight(picture=picture, countdown=3)) < 0.01
    assert change(23, Sight(picture=picture, reading=reading(name))) < 0.01
    assert change(32, Sight(picture=picture, reading=reading(name, named=False))) < 0.01
    assert change(visit.end, Sight()) < 0.01


@both
@pytest.mark.parametrize("touched", [False, True])
def test_nothing_is_told_of_a_visitors_picture_though_it_is_heard(name, touched):
    visit = Visit(name)
    assert not visit.sketch.private(visit.state, visit.frame(1))
    end = visit.take(1).state.camera.showings[-1].end
    if touched:
        visit.give(3, Tap())
    frames = [visit.frame(time) for time in np.arange(1.01, end - 0.01, 0.5)]
    assert all(visit.sketch.private(visit.state, frame) for frame in frames)
    assert touched or any(note.gain > 0.1 for frame in frames for note in visit.performance.notes(visit.state, frame))
    assert not visit.sketch.private(visit.give(end, Leave()).state, visit.frame(end + 5))
