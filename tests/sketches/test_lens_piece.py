"""The LENS piece: where things stand, what they say, and how they move."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from lens_scenes import (
    ASPECTS,
    STUDIES,
    assert_words_are_clear,
    perform,
    resting_on,
    rows_of,
    seen,
    study_called,
    texts,
    weight,
    widths,
)
from PIL import Image

from pellucid.common.errors import UserError
from pellucid.engine import (
    Ellipses,
    Frame,
    Images,
    Text,
)
from pellucid.engine.shapes.color import contrast
from pellucid.explainers import load_study, read_lens
from pellucid.sketches.lens import sketch
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.state import ConceptTargets, SparkTargets, stops_of


@pytest.mark.parametrize("aspect", ASPECTS)
@pytest.mark.parametrize("study", STUDIES)
def test_no_words_overlap_or_leave_the_picture(study, aspect):
    performance = perform(study)
    stops = [shot.opened if is_open else shot for shot, is_open in stops_of(performance.model.assets, 0)]
    script = [cue.shown for cue in performance.model.script.cues if not cue.shown.brief]
    for shot in (*stops[:6], *stops[-2:], Shot("plate"), *script):
        assert_words_are_clear(resting_on(performance, shot, aspect), aspect)


@pytest.mark.parametrize("aspect", (9 / 16, 16 / 9))
@pytest.mark.parametrize("kind", ("constellation", "plate"))
@pytest.mark.parametrize("study", ("usual", "least", "most"))
def test_every_concept_and_photo_is_in_view_and_no_pictures_collide(study, kind, aspect):
    scene, found = resting_on(perform(study), Shot(kind), aspect), read_lens(study_called(study)).classes[0]
    frame = Frame(aspect=aspect)
    concepts, sparks = (
        next(batch for batch in scene.batches if batch.name == name).outlines(scene.camera)
        for name in (ConceptTargets(0), SparkTargets(0))
    )
    assert (len(concepts.x), len(sparks.x)) == (len(found.concepts), found.photos)
    for shapes in (concepts, sparks):
        assert abs(shapes.x).max() < frame.half_width and abs(shapes.y).max() < frame.half_height
    sizes = widths(scene)
    for first, second in combinations(range(len(found.concepts)), 2):
        apart = np.hypot(concepts.x[first] - concepts.x[second], concepts.y[first] - concepts.y[second])
        assert apart > 0.35 * (sizes[found.concepts[first].key] + sizes[found.concepts[second].key])


@pytest.mark.parametrize("kind", ("constellation", "plate"))
def test_areas_are_in_proportion_to_the_shares(kind):
    study = load_study(sketch.shipped_study)
    concepts, sizes = read_lens(study).classes[1].concepts, widths(resting_on(perform(study), Shot(kind, 1)))
    ratios = [sizes[concept.key] ** 2 / abs(concept.share) for concept in concepts]
    assert min(abs(concept.share) for concept in concepts) < 0.003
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
    sparks = next(batch for batch in scene.batches if batch.name == SparkTargets(0)).outlines(scene.camera)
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


def test_a_score_near_zero_gives_shares_of_the_evidence():
    for shot in (Shot("constellation"), Shot("concept"), Shot("plate")):
        said = " ".join(texts(resting_on(perform("no score"), shot)))
        assert "of the evidence" in said and "score" not in said


@pytest.mark.parametrize("theme", ("dark", "paper"))
def test_words_are_legible_in_any_palette(theme):
    performance = perform(theme=theme, palette="#000,#fff,#808080")
    for shot, _ in stops_of(performance.model.assets, 0):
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
    assert len({cue.shown.class_index for cue in again.script.cues if cue.shown.kind == "wall"}) == 4
    with pytest.raises(UserError, match="recipe"):
        sketch.restart(
            performance.piece.study, performance.piece.params, {"tour": [["class-0", "thing_2-1"]], "mapped": []}
        )


def test_a_plate_comes_from_the_command_line(pellucid):
    study_called("usual").save("a.study")
    settings = ("--set", "layout=plate", "--set", "theme=paper", "--set", "class=2")
    assert pellucid("still", "a.study", "-o", "a.png", "--size", "210x297", *settings).status == 0
    with Image.open("a.png") as plate:
        pixels = np.asarray(plate.convert("RGB"), int)
    assert abs(pixels[1, 1] - (0xF2, 0xEE, 0xE6)).max() <= 1 and pixels[140, 105].min() < 200
    assert pellucid("still", "a.study", "-o", "b.png", "--set", "class=tulip").refused("no class 'tulip'")
