"""The LENS piece's script: what it visits, how a photograph tears, and each sentence against the study's numbers."""

import re
from dataclasses import replace

import numpy as np
import pytest
from exhibits import piece_showing
from hypothesis import given, settings
from hypothesis import strategies as st
from lens_scenes import perform, resting_on, rows_of, scripted, seen, study_called, texts, widths

from pellucid.engine import Box, Ellipses, Frame, Images
from pellucid.explainers import load_study, read_lens
from pellucid.explainers.editing.study_photos import feature
from pellucid.sketches.lens import sketch
from pellucid.sketches.lens.sentences import plate_note
from pellucid.sketches.lens.state import State
from pellucid.sketches.lens.tearing import Tear

WORDS = sketch.words


@pytest.fixture(scope="module")
def shipped():
    return load_study(sketch.shipped_study)


def said(performance, kind):
    return texts(resting_on(performance, scripted(performance, kind)))


def with_array(study, name, values):
    return replace(study, arrays={**study.arrays, f"classes/0/{name}": values})


@settings(max_examples=15, deadline=None)
@given(st.floats(0.3, 3), st.integers(0, 6), st.integers(0, 6))
def test_the_patches_make_up_the_photograph_and_the_first_holds_the_peak(aspect, row, column):
    bounds, heat = Box.about(0j, 2 * max(aspect, 1), 2 / min(aspect, 1)), np.zeros((7, 7))
    heat[row, column] = 1
    tear, scale = Tear.of(bounds, heat), 35
    whole = np.full((round(scale * bounds.height), round(scale * bounds.width), 4), 255, np.uint8)
    covered = np.zeros((len(tear.boxes), *whole.shape[:2]))
    for number, box in enumerate(tear.boxes):
        alpha = tear.patch(whole, bounds, number)[..., 3] / 255
        top = round((bounds.top - box.top) / bounds.height * whole.shape[0])
        left = round((box.left - bounds.left) / bounds.width * whole.shape[1])
        covered[number, top : top + alpha.shape[0], left : left + alpha.shape[1]] = alpha
    assert abs(covered.sum(axis=0) - 1).mean() < 0.03
    peak = np.add(whole.shape[:2], 2 * scale * (2 * np.array([row, column]) - 6) / 7).astype(int) // 2
    assert covered[0][*peak] > 0.9 and tear.counting == 1


@pytest.mark.parametrize("study", ("photos", "usual", "no pictures"))
def test_it_first_says_what_the_machine_does_and_every_sentence_can_be_read(study):
    performance, step = perform(study), 0.25
    times = np.arange(0, performance.length, step)
    shown = [
        next((batch.texts[0] for batch in scene.batches if getattr(batch, "is_sentence", 0) and batch.gain > 0.3), "")
        for scene in (seen(performance, time) for time in times)
    ]
    assert next(filter(None, shown)) == WORDS["names"] and performance.length <= 110
    for sentence in set(shown) - {""}:
        assert step * shown.count(sentence) >= 2 + 0.35 * len(sentence.split()) - step, sentence
    wall = next(cue.start for cue in performance.model.script.cues if cue.shown.kind == "wall")
    assert wall < 39 and not any(texts(seen(performance, wall + time)) for time in np.arange(1, 9.5))
    assert max(widths(seen(performance, wall + 9)).values()) > 4


def test_every_class_opens_once_before_any_opens_again(shipped):
    count = len(read_lens(shipped).classes)
    piece = piece_showing(shipped, sketch, layout="concept")
    tours = [[visit.class_index for visit in piece.perform(number).model.tour] for number in range(count)]
    assert sorted(first for first, _ in tours) == list(range(count))
    assert len(set(np.ravel(tours[: -(-count // 2)]))) == count
    openings = [piece_showing(shipped, sketch, seed, layout="concept").perform(0).model.tour[0] for seed in range(12)]
    assert np.bincount([visit.class_index for visit in openings]).max() <= 3


def test_an_exhibition_shows_every_class_within_eight_rounds(shipped):
    for seed in range(3):
        piece = piece_showing(shipped, sketch, seed, travelling=True, layout="concept")
        visited = {visit.class_index for number in range(8) for visit in piece.perform(number).model.tour}
        assert len(visited) == len(read_lens(shipped).classes)


def test_only_a_travelling_photograph_is_called_the_same(shipped):
    assert said(perform(shipped, travelling=True), "photograph") == [WORDS["again_beads"]]
    assert said(perform("photos", travelling=True), "photograph") == [WORDS["names"]]


def test_every_shipped_opening_is_rightly_named_in_beads_and_led_by_the_concept_that_it_melts_into(shipped):
    for group in read_lens(shipped).classes:
        performance = perform(shipped, tour=1, **{"class": group.index + 1})
        ((_, rank, row),) = performance.model.tour
        assert shipped.arrays[f"classes/{group.index}/right"][row]
        assert rank == (group.values[row] * (group.bank @ group.weights)).argmax()
        everything = [text for kind in ("photograph", "torn", "sparks") for text in said(performance, kind)]
        assert {WORDS["names_beads"], WORDS["torn"], WORDS["shrinks"].format(others=group.photos - 1)} <= set(
            everything
        )


def test_a_misnamed_photograph_is_not_given_the_machines_word():
    study = study_called("photos")
    assert {WORDS["says"], "thing 1", WORDS["named"]} == set(said(perform(study, **{"class": 1}), "named"))
    wrong = int(np.argmin(study.arrays["classes/0/right"]))
    featuring = feature(study, read_lens(study).classes[0].photo_keys[wrong])
    assert {"thing 1", WORDS["misnamed"]} == set(said(perform(featuring, **{"class": 1}), "named"))


def test_patches_of_a_concept_that_did_not_lead_do_not_claim_to():
    study = study_called("photos")
    group = read_lens(study).classes[0]
    featuring = feature(study, group.photo_keys[int(np.argmax(group.importance.argmax(axis=1) == 0))])
    assert said(perform(featuring, concept=1), "torn") == [WORDS["torn"]]
    assert said(perform(featuring, concept=2), "torn") == [WORDS["torn_lesser"]]


def test_without_a_photograph_or_a_picture_nothing_is_called_one():
    performance = perform("no pictures")
    assert said(performance, "melting") == [WORDS["stand_in"]] and WORDS["sparks_unseen"] in said(performance, "sparks")
    assert WORDS["reminder"] not in said(performance, "reminder")
    assert WORDS["no_name"] in said(performance, "our_name") and WORDS["says"] not in said(performance, "named")


def test_the_reminder_is_the_best_aligned_output_besides_the_class_itself(shipped):
    legs = perform(shipped, **{"class": "flamingo"})
    legs = replace(legs, model=sketch.restart(shipped, legs.piece.params, {"tour": [["class-1", "flamingo-1"]]}))
    assert {WORDS["we_call"], "“a curved neck”", WORDS["leans"], f"“{shipped.names['output-111'].text}”"} <= set(
        said(legs, "reminder")
    )
    first, second = read_lens(shipped).classes[0].concepts[0].aligned[:2]
    assert first.name == "daisy" and second.cosine > 0
    assert {WORDS["leans_besides"].format(name="daisy"), f"“{second.name}”"} <= set(
        said(perform(shipped, concept=1), "reminder")
    )


def test_the_fog_is_as_large_as_what_the_concepts_leave():
    study = study_called("usual")
    group = read_lens(study).classes[0]
    for rest in (0.2, 0.6):
        logits = group.importance.sum(axis=1) / (1 - rest)
        performance = perform(with_array(study, "logits", logits), **{"class": 1})
        scene = resting_on(performance, scripted(performance, "unexplained"))
        ((ring, _),) = rows_of(scene, Ellipses)
        first = group.importance[:, 0].sum() / logits.sum()
        # What shows of a drawn picture is as large as a disc with 0.32 of its side as radius.
        ratio = ring.rx[0] / (0.32 * widths(scene)[group.concepts[0].key])
        assert ratio**2 == pytest.approx(rest / first, rel=0.05)
        assert f"{rest:.0%} of the answer" in texts(scene)


def test_the_first_spark_comes_alone_while_its_photograph_still_shows():
    performance = perform("photos")
    scene = resting_on(performance, scripted(performance, "first_spark"))
    sparks = next(batch for batch in scene.batches[::-1] if batch.name)
    assert np.flatnonzero(sparks.opacity).tolist() == [performance.model.tour[0].row]
    assert widths(scene)["the photo"] > 0.4 and WORDS["first_spark"] in texts(scene)


def test_the_photograph_shrinks_to_its_own_spark():
    performance = perform("photos")
    before, after = (resting_on(performance, scripted(performance, kind)) for kind in ("gathering", "sparks"))
    assert widths(before)["the photo"] > 0.4 and widths(after).get("the photo", 0) == 0
    (ring,) = (batch for batch in after.batches if type(batch) is Ellipses and batch.width.any())
    sparks, row = next(batch for batch in after.batches[::-1] if batch.name), performance.model.tour[0].row
    assert (sparks.x[row], sparks.y[row]) == pytest.approx((ring.x[0], ring.y[0]))


@pytest.mark.parametrize("aspect", (9 / 16, 16 / 9))
def test_its_motif_is_the_first_picture_and_the_last(aspect):
    performance = perform("photos")
    for time in (0, performance.length):
        scene, frame = seen(performance, time, aspect), Frame(time, time, performance.length, aspect)
        ((dust, _), *_), motif = rows_of(scene, Ellipses), sketch.motif(performance.model, State(), frame)
        assert dust.x + 1j * dust.y == pytest.approx(motif.points) and not rows_of(scene, Images)


def test_the_plate_gives_the_fogs_figure_or_none(shipped):
    assets, seen_with_figure = (performance := perform(shipped)).model.assets, set()
    for index in range(len(assets)):
        values, bank, weights, logits = (
            shipped.arrays[f"classes/{index}/{name}"].astype(float) for name in ("values", "bank", "weights", "logits")
        )
        note = plate_note(performance.piece.words, assets[index])
        assert re.findall(r"\d+%", note) in ([], [f"{1 - (values @ bank @ weights).sum() / logits.sum():.0%}"])
        seen_with_figure.add("%" in note)
    assert seen_with_figure == {True, False}


def test_a_reminder_is_none_of_the_outputs_that_stand_for_the_class(shipped):
    assets = perform(shipped).model.assets
    for name, own in (("elephant", {101, 385, 386}), ("sailboat", {780, 914})):
        group = assets[[each.name for each in assets.lens.classes].index(name)]
        assert group.concepts[0].aligned[0].output in own
        assert group.concepts[group.doubted(0)].reminder.output not in own
