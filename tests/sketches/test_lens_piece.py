"""The LENS piece: where things stand, what they say, how they move, and what a touch does."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from lens_fixtures import made_up_study
from PIL import Image

from pellucid.common.errors import UserError
from pellucid.engine import (
    DARK,
    HOMING,
    PAPER,
    Drag,
    Ellipses,
    Frame,
    Hold,
    Images,
    Leave,
    Pinch,
    Step,
    Tap,
    Text,
    Toggle,
    Words,
    cut_out,
    validated,
)
from pellucid.engine.piece import Piece
from pellucid.engine.shapes.color import contrast
from pellucid.explainers.lens import read_lens
from pellucid.sketches.lens import sketch
from pellucid.sketches.lens.shots import Cue, Shot
from pellucid.sketches.lens.visit import Visit, stops_of

ASPECTS = (9 / 16, 1 / 2**0.5, 1, 4 / 3, 16 / 9, 32 / 9)
AWKWARD_NAMES = (
    "a name that goes on for very much longer than any label should",
    "海龟的壳",
    "سلحفاة بحرية",
    "x" * 60,
    "",
)


def awkwardly_named(study):
    return study.renamed({key: AWKWARD_NAMES[row % 5] for row, key in enumerate(study.names)}, "test")


STUDIES = {
    "usual": lambda: made_up_study(3, 6, 60),
    "least": lambda: made_up_study(1, 2, 15),
    "one concept": lambda: made_up_study(2, 1, 3),
    "most": lambda: made_up_study(2, 25, 5000),
    "fifty classes": lambda: made_up_study(50, 3, 15),
    "photos": lambda: made_up_study(2, 4, 30, thumbnails=True),
    "no pictures": lambda: made_up_study(2, 4, 30, pictures=False),
    "patches only": lambda: made_up_study(2, 4, 30, pictures=False, thumbnails=True),
    "no score": lambda: made_up_study(2, 4, 30, bias=-100),
    "awkward names": lambda: awkwardly_named(made_up_study(5, 12, 40)),
}


@cache
def study_called(name):
    return STUDIES[name]()


def perform(study="usual", number=0, **settings):
    study = study_called(study) if isinstance(study, str) else study
    words = Words(sketch.words, {key: name.text for key, name in study.names.items()})
    return Piece("lens", sketch, validated(sketch.params, settings), words, study).perform(number)


def seen(performance, time=None, aspect=16 / 9, live=False):
    time = performance.best_moment if time is None else time
    return performance.view(Visit(), Frame(time, time, performance.length, aspect, live, performance.piece.words))


def resting_on(performance, shot, aspect=16 / 9):
    frame = Frame(9, 0, performance.length, aspect, True, performance.piece.words)
    return performance.view(Visit(cues=(Cue(shot, 0, 1),)), frame)


def rows_of(scene, kind):
    return [
        (batch, row)
        for batch in scene.batches
        if type(batch) is kind
        for row in np.flatnonzero(batch.opacity * batch.gain > 0.02)
    ]


def texts(scene):
    return [batch.texts[row] for batch, row in rows_of(scene, Text)]


def widths(scene):
    """Of each concept's finished picture, by its key."""
    return {
        batch.pictures[row].label: (batch.size * scene.camera.project(batch.x, batch.y, batch.z).scale)[row]
        for batch, row in rows_of(scene, Images)
    }


def assert_words_are_clear(scene, aspect):
    frame = Frame(aspect=aspect)
    boxes = [(batch.texts[row], batch.extents(scene.camera)[row]) for batch, row in rows_of(scene, Text)]
    for text, (left, bottom, right, top) in boxes:
        assert max(-left, right) < frame.half_width and top < frame.half_height, text
        assert bottom > 0.12 - frame.half_height, f"{text} lies where the installation's controls do"
    for (text, first), (other, second) in combinations(boxes, 2):
        assert (np.minimum(first[2:], second[2:]) - np.maximum(first[:2], second[:2])).min() < 1e-9, (text, other)


def weight(scene):
    """How much picture, spark and lettering there is, and where. A jump in any of them changes this."""
    total = np.zeros((3, 3))
    for batch in scene.batches:
        if type(batch) in (Images, Text, Ellipses):
            x, y, _ = batch.seen_by(scene.camera).project(batch.x, batch.y, batch.z)
            area = batch.size**2 / 4 if type(batch) is Images else 0.1 if type(batch) is Text else 1 / 200
            total[(Images, Text, Ellipses).index(type(batch))] += (
                np.array([x * 0 + 1, x, y]) * batch.opacity * batch.gain * area
            ).sum(axis=1)
    return total


class Visitor:
    """Makes gestures as the player would deliver them, while the playhead waits."""

    def __init__(self, performance, playhead=None):
        self.performance, self.state = performance, Visit()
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

    def taps(self, name, row=0):
        scene = self.scene
        target = next(batch for batch in scene.batches if batch.name == name)
        x, y, _ = target.seen_by(scene.camera).project(target.x[row], target.y[row], target.z[row])
        return self.does(Tap(x=float(x), y=float(y)))


@pytest.mark.parametrize("aspect", ASPECTS)
@pytest.mark.parametrize("study", STUDIES)
def test_no_words_overlap_or_leave_the_picture(study, aspect):
    performance = perform(study)
    stops = [shot.opened if is_open else shot for shot, is_open in stops_of(performance.model, 0)]
    for shot in (*stops[:8], *stops[-2:], Shot("plate"), Shot("title")):
        assert_words_are_clear(resting_on(performance, shot, aspect), aspect)


@pytest.mark.parametrize("aspect", (9 / 16, 16 / 9))
@pytest.mark.parametrize("kind", ("constellation", "plate"))
@pytest.mark.parametrize("study", ("usual", "least", "most"))
def test_every_concept_and_photo_is_in_view_and_no_pictures_collide(study, kind, aspect):
    scene, found = resting_on(perform(study), Shot(kind), aspect), read_lens(study_called(study)).classes[0]
    frame = Frame(aspect=aspect)
    concepts, sparks = (
        next(batch for batch in scene.batches if batch.name == name).outlines(scene.camera)
        for name in ("concepts 0", "sparks 0")
    )
    assert (len(concepts.x), len(sparks.x)) == (len(found.concepts), found.photos)
    for shapes in (concepts, sparks):
        assert abs(shapes.x).max() < frame.half_width and abs(shapes.y).max() < frame.half_height
    sizes = widths(scene)
    for first, second in combinations(range(len(found.concepts)), 2):
        apart = np.hypot(concepts.x[first] - concepts.x[second], concepts.y[first] - concepts.y[second])
        assert apart > 0.35 * (sizes[found.concepts[first].key] + sizes[found.concepts[second].key])


def test_areas_are_in_proportion_to_the_shares():
    concepts = read_lens(study_called("usual")).classes[0].concepts
    sizes = widths(resting_on(perform(), Shot("constellation")))
    ratios = [sizes[concept.key] ** 2 / abs(concept.share) for concept in concepts if abs(concept.share) > 0.04]
    assert len(ratios) > 3
    assert ratios == pytest.approx([ratios[0]] * len(ratios))


def test_sparks_take_the_colour_of_the_concept_that_counted_most():
    found = read_lens(study_called("usual")).classes[0]
    scene = resting_on(perform(theme="paper", palette="#f00,#0f0,#00f,#ff0,#0ff,#f0f"), Shot("constellation"))
    sparks = [batch for batch in scene.batches if type(batch) is Ellipses and len(batch) == found.photos][-1]
    leader = found.importance.argmax(axis=1)
    assert (sparks.color[leader == 0] == (1, 0, 0)).all() and (sparks.color[leader != 0] != (1, 0, 0)).any(axis=1).all()
    rare = np.bincount(leader)[leader] < 10
    assert rare.any() and np.ptp(sparks.color[rare]) < 0.1


def test_the_map_keeps_the_shape_of_the_cluster_graph():
    places = read_lens(study_called("usual")).classes[0].places
    scene = resting_on(perform(), Shot("map"))
    sparks = next(batch for batch in scene.batches if batch.name == "sparks 0").outlines(scene.camera)
    known = np.column_stack([places, np.ones(len(places))])
    drawn = np.column_stack([sparks.x, sparks.y])
    assert known @ np.linalg.lstsq(known, drawn)[0] == pytest.approx(drawn, abs=1e-4)


def test_captions_give_the_studys_numbers():
    found = read_lens(study_called("usual")).classes[0]
    share = found.importance[:, 1].sum() / found.logits.sum()
    leads = (found.importance.argmax(axis=1) == 1).sum()
    said = texts(resting_on(perform(), Shot("concept", 0, 1)))
    assert any(f"{share:.0%} of the machine’s score" in text for text in said)
    assert any(f"{leads} of 60 photographs" in text for text in said)
    assert found.concepts[1].aligned[0].name in said


def test_a_concept_that_speaks_against_its_class_says_so():
    study = study_called("usual")
    weights = study.arrays["classes/0/weights"] - 6 * study.arrays["classes/0/bank"][-1]
    study = replace(study, arrays={**study.arrays, "classes/0/weights": weights})
    assert read_lens(study).classes[0].concepts[-1].share < 0
    assert any("speaks against" in text for text in texts(resting_on(perform(study), Shot("concept", 0, 5))))
    assert any(text.startswith("−") for text in texts(resting_on(perform(study), Shot("plate"))))


def test_a_score_near_zero_gives_no_percentages():
    performance = perform("no score")
    for shot in (Shot("constellation"), Shot("concept"), Shot("plate"), performance.model.cast.family(0).shot_of(0)):
        assert not any("%" in text for text in texts(resting_on(performance, shot)))


def test_the_bridge_joins_the_two_most_similar_concepts():
    first, second = read_lens(study_called("usual")).classes[:2]
    cosines = {
        (own.key, theirs.key): a @ b
        for own, a in zip(first.concepts, first.bank, strict=True)
        for theirs, b in zip(second.concepts, second.bank, strict=True)
        if min(own.share, theirs.share) >= 0.01
    }
    performance = perform()
    scene = resting_on(performance, performance.model.cast.family(0).bridge_to(1))
    assert set(widths(scene)) == set(max(cosines, key=cosines.get))
    assert f"{max(cosines.values()):.0%} alike" in texts(scene)


@pytest.mark.parametrize("theme", ("dark", "paper"))
def test_words_are_legible_in_any_palette(theme):
    performance = perform(theme=theme, palette="#000,#fff,#808080")
    for shot, _ in stops_of(performance.model, 0):
        scene = resting_on(performance, shot)
        assert all(contrast(batch.color[row], scene.background.left) >= 4.5 for batch, row in rows_of(scene, Text))


@pytest.mark.parametrize(("study", "aspect"), (("usual", 16 / 9), ("photos", 9 / 16)))
def test_a_performance_has_no_jump_and_no_clash_of_words(study, aspect):
    performance = perform(study)
    scenes = [seen(performance, time, aspect, live=True) for time in np.arange(0, performance.length, 0.2)]
    for scene in scenes:
        assert_words_are_clear(scene, aspect)
    changes = abs(np.diff([weight(scene) for scene in scenes], axis=0)).max(axis=(1, 2))
    # The fastest fifths of a second must be steep slopes, not steps: looked at closely, they are gentle.
    for fifth in np.argsort(changes)[-8:]:
        close = [weight(seen(performance, time, aspect, True)) for time in np.linspace(fifth, fifth + 1, 21) / 5]
        assert abs(np.diff(close, axis=0)).max() < 0.25 * changes[fifth]


@pytest.mark.parametrize("settings", ({}, {"layout": "plate", "theme": "paper"}, {"open": 1}))
def test_each_performance_ends_as_the_next_begins(renderer, settings):
    first, second = perform(**settings), perform(number=1, **settings)
    pictures = [
        renderer.render(scene, (96, 54)) for scene in (seen(first, 0), seen(first, first.length), seen(second, 0))
    ]
    assert np.ptp(pictures[0]) > 50
    assert all((picture == pictures[0]).all() for picture in pictures)


@pytest.mark.parametrize("study", STUDIES)
def test_every_kind_of_study_plays_through(renderer, study):
    performance = perform(study)
    for time in np.arange(0, performance.length, 8.3):
        assert np.ptp(renderer.render(seen(performance, time, live=True), (64, 36))) > 10


def test_without_captions_there_are_no_words():
    for layout in ("auto", "plate"):
        performance = perform(captions=False, layout=layout)
        assert not any(texts(seen(performance, time, live=True)) for time in np.arange(0, performance.length, 2))


def test_touch_enters_a_concept_pulls_it_apart_and_comes_back():
    visitor = Visitor(perform(**{"class": 1}))
    assert list(widths(visitor.taps("concepts 0", 2).scene)) == ["thing_1-3"]
    opened = visitor.taps("concepts 0", 2).scene
    assert {"noise", "step 4", "step 16", "step 64"} <= set(texts(opened))
    depths = [batch.z[row] for batch, row in rows_of(opened, Images)]
    assert len(depths) == 4 and depths == sorted(depths)
    assert len(rows_of(visitor.does(Tap()).scene, Images)) == 1
    assert len(widths(visitor.does(Tap(x=1.7, y=0.95)).scene)) == 6


@pytest.mark.parametrize("study", ("usual", "photos"))
def test_touching_a_spark_shows_that_photos_mix(study):
    found = read_lens(study_called(study)).classes[0]
    scene = Visitor(perform(study, **{"class": 1})).taps("sparks 0", 7).scene
    assert f"{found.importance[7].max() / found.logits[7]:.0%}" in texts(scene)
    assert ("" in widths(scene)) == (study == "photos")


def test_touch_moves_between_classes_and_holding_shows_the_map():
    visitor = Visitor(perform(**{"class": 1}))
    assert "thing 3" in texts(visitor.taps("previous").scene)
    assert "thing 1" in texts(visitor.taps("next").scene)
    assert sketch.words["map"] in texts(visitor.does(Hold()).scene)


def test_steps_reach_everything_and_lead_back():
    visitor, stops = Visitor(perform("photos", **{"class": 1})), []
    while not stops or stops[-1] != (Shot("constellation"), False):
        state = visitor.does(Step(by=1)).state
        stops.append((state.shot, state.handling.is_open()))
    entered = {(shot.family, shot.concept, is_open) for shot, is_open in stops if shot.kind == "concept"}
    assert len(entered) == 2 * 4 * 2
    assert {shot.kind for shot, _ in stops} == {"constellation", "map", "concept", "photo", "bridge"}
    assert [visitor.does(Step(by=-1)).state.shot for _ in stops[1:]] == [shot for shot, _ in stops[-2::-1]]


_PLACES = {"x": st.floats(-1.7, 1.7), "y": st.floats(-1, 1)}
_GESTURES = st.one_of(
    st.builds(Tap, **_PLACES),
    st.builds(Hold, **_PLACES),
    st.builds(Toggle),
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
    assert weight(visitor.scene) == pytest.approx(weight(performance.view(Visit(), visitor.frame)), abs=0.01)


def test_a_long_visit_keeps_a_small_state():
    visitor = Visitor(perform())
    for _ in range(500):
        visitor.does(Step(), 0.2)
    assert len(visitor.state.cues) < 20


def test_pictures_are_announced_before_they_are_drawn():
    performance, announced = perform("photos"), set()
    announced |= {batch.pictures[row] for batch, row in rows_of(seen(performance, 0), Images)}
    for time in np.arange(0, performance.length, 0.5):
        scene = seen(performance, time, live=True)
        assert {batch.pictures[row] for batch, row in rows_of(scene, Images)} <= announced, time
        announced |= set(scene.upcoming)


def test_a_class_and_a_concept_are_chosen_by_name_or_number():
    for settings in ({"class": "Thing_2", "concept": "concept 3"}, {"class": 2, "concept": 3}):
        assert list(widths(seen(perform(**settings)))) == ["thing_2-3"]
    with pytest.raises(UserError, match="no class 'thnig 2'.*1 to 3"):
        perform(**{"class": "thnig 2"})
    with pytest.raises(UserError, match="no concept '7'"):
        perform(concept=7)


def test_a_recipe_repeats_its_tour():
    performance = perform("fifty classes", tour=4)
    again = sketch.restart(performance.piece.study, performance.piece.params, sketch.start(performance.model))
    assert again.script == performance.model.script
    assert len({cue.shot.family for cue in again.script.cues if cue.shot.kind == "constellation"}) == 4
    with pytest.raises(UserError, match="recipe"):
        sketch.restart(performance.piece.study, performance.piece.params, {"tour": [[0, 99]]})


def test_a_plate_comes_from_the_command_line(pellucid):
    study_called("usual").save("a.study")
    settings = ("--set", "layout=plate", "--set", "theme=paper", "--set", "class=2")
    assert pellucid("still", "a.study", "-o", "a.png", "--size", "210x297", *settings).status == 0
    with Image.open("a.png") as plate:
        pixels = np.asarray(plate.convert("RGB"), int)
    assert abs(pixels[1, 1] - (0xF2, 0xEE, 0xE6)).max() <= 1 and pixels[140, 105].min() < 200
    assert pellucid("still", "a.study", "-o", "b.png", "--set", "class=tulip").refused("no class 'tulip'")


def test_a_white_subject_keeps_an_outline_on_paper_and_loses_its_halo_on_dark():
    white = np.full((1, 256, 4), 255, np.uint8)
    white[0, :, 3] = np.arange(256)
    inked, lit = cut_out(white, PAPER)[0], cut_out(white, DARK)[0]
    assert inked[inked[:, 3] == 255, :3].min() < 200
    assert lit[25, 3] < 3
    assert [tuple(each[[0, -1], 3]) for each in (inked, lit)] == [(0, 255)] * 2
