"""Rules when it is left alone: its story, its numbers and its look."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from acdte_scenes import (
    all_written,
    answers_in,
    at_rest,
    both_answers,
    images,
    leaf_of,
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
from acdte_studies import made_up_study
from exhibits import scene_at
from hypothesis import given, settings
from hypothesis import strategies as st

from pellucid.common.errors import UserError
from pellucid.engine import (
    Action,
    Ellipses,
    Frame,
    Images,
    Strokes,
    Tap,
    Targets,
    Text,
    rgb,
)
from pellucid.engine.shapes.color import contrast, to_linear
from pellucid.explainers.acdte import read_explanation
from pellucid.sketches.acdte import sketch
from pellucid.sketches.acdte.drawing.cache import cached_by_value
from pellucid.sketches.acdte.sentences import sentence
from pellucid.sketches.acdte.shot import OpeningStep


def test_every_photo_is_a_thread_in_the_networks_colour_that_ends_at_its_leaf():
    explanation, palette = read_explanation(study_of("usual")), ["#f00", "#0f0", "#00f", "#ff0", "#0ff", "#f0f"]
    scene = scene_at(player_of(palette=palette))
    assert sum(map(len, threads(scene))) == 200
    nodes = next(batch for batch in scene.batches if isinstance(batch, Targets))
    for batch in threads(scene):
        leaf = leaf_of(batch, explanation)
        assert batch.color[:, 0] == pytest.approx(rgb(palette)[explanation.answers[explanation.leaves == leaf]])
        assert np.hypot(batch.x[:, -1] - nodes.x[leaf], batch.y[:, -1] - nodes.y[leaf]).max() < 1.5 * nodes.rx[leaf]
    tips = next(batch for batch in scene.batches if type(batch) is Ellipses and len(batch) == 200)
    assert ((tips.width > 0) == ~explanation.agrees).all()


def test_merged_threads_keep_every_colour_of_every_leaf():
    study = made_up_study(20, 10, 8000)
    performance, explanation = piece_of(study).perform(), read_explanation(study)
    frame = Frame(
        0, performance.best_moment, performance.length, live=True, words=performance.piece.words, thrifty=True
    )
    batches = threads(performance.view(sketch.state, frame))
    assert sum(map(len, batches)) < 260
    for batch in batches:
        assert len(np.unique(batch.color[:, 0], axis=0)) == len(
            set(explanation.answers[explanation.leaves == leaf_of(batch, explanation)])
        )


@pytest.mark.parametrize("aspect", [9 / 16, 16 / 9, 32 / 9])
@pytest.mark.parametrize("study", ["usual", "arabic", "shipped"])
def test_the_tree_grows_upward_with_yes_on_the_right(study, aspect):
    scene, nodes = scene_at(player_of(study, aspect)), read_explanation(study_of(study)).tree.nodes
    seen = next(batch for batch in scene.batches if isinstance(batch, Targets))
    assert seen.y.argmin() == 0
    assert all(seen.x[node.children[0]] < seen.x[node.children[1]] for node in nodes if node.children)


@given(st.integers(0, 199))
@settings(max_examples=8)
def test_the_rule_and_both_answers_are_the_photos_own(row):
    explanation = read_explanation(study_of("usual"))
    scene = scene_at(player_of(photo=row + 1))
    assert rule_in(scene) == set(walk(explanation, explanation.bits[row])[0])
    assert answers_in(scene) == both_answers(explanation, row)


@pytest.mark.parametrize("study", ["usual", "arabic", "shipped", "lone root", "faithful"])
def test_every_sentence_is_true_of_the_study_and_stays_long_enough_to_read(study):
    explanation, player = read_explanation(study_of(study)), player_of(study)
    performance, held, real = player.performance, explanation.held_out, study in ("arabic", "faithful")
    tree_says = np.array([walk(explanation, bits)[1] for bits in explanation.bits])
    agree = tree_says == np.array(explanation.classes)[explanation.answers]
    seconds = Counter(
        re.sub("[\u2066-\u2069]", "", performance.sentence(sketch.state, Frame(0, at, words=performance.piece.words)))
        for at in np.arange(0, performance.length, 0.1)
    )
    said = {text: count / 10 for text, count in seconds.items() if text.endswith((".", "say?"))}
    expected = {
        f"These threads follow {len(agree)} photographs, coloured by the big machine’s answers."
        if real
        else f"These threads are {len(agree)} answers that the big machine gave.",
        f"The two machines agreed with each other on {agree[held].sum()} of {held.sum()} new photographs."
        if held.any()
        else f"The two machines agree on {agree.sum()} of the {len(agree)} photographs that the copy learnt from.",
    }
    if (stray := performance.model.start.stray) is not None:
        (_, big), (_, small) = both_answers(explanation, stray)
        assert big != small
        has_yes = any(clause.endswith("yes") for clause in walk(explanation, explanation.bits[stray])[0])
        expected.add(
            f"The big machine says {big}, but its small copy says {small}."
            if has_yes or study == "lone root"
            else f"Every answer was no, so the copy falls back on {small}."
        )
        if real or study == "shipped":
            expected.add(f"The big machine says {big}. What will its copy say?")
        if any(text.startswith("This answer leads") for text in said):
            expected.add(f"This answer leads the copy away from {big}.")
            turn = next(cue.shown for cue in performance.model.script.cues if cue.shown.topic == "wrong_turn")
            bits = explanation.bits[stray].copy()
            bits[explanation.tree.nodes[turn.active_fork].concept] ^= True
            assert walk(explanation, bits)[1] == big
    assert expected <= set(said)
    assert any("beads" in text for text in said) == (study == "shipped")
    assert any("disagree" in text for text in said) != agree.all()
    if study == "shipped":
        assert performance.length <= 102
        assert [text for text in said if said[text] < 2 + 0.35 * len(text.split()) - 0.5] == []


@pytest.mark.parametrize("study", ["arabic", "shipped"])
def test_both_machines_are_introduced_with_their_answers_to_the_first_photo(study):
    player = player_of(study)
    answers = both_answers(read_explanation(study_of(study)), player.performance.model.start.followed)
    photo = scene_at(player, at_rest(player, opening=OpeningStep.PHOTO))
    assert answers[0][1] in written(photo) and max(each.size[0] for each in images(photo)) >= 2
    big = scene_at(player, at_rest(player, opening=OpeningStep.BIG_MACHINE))
    assert answers_in(big) == answers[:1]
    assert ("a photograph, redrawn in beads" in written(big)) == (study == "shipped")
    assert answers_in(scene_at(player, at_rest(player, topic="copy"))) == answers


@pytest.mark.parametrize("study", ["usual", "arabic", "shipped"])
def test_it_ends_with_only_the_strays_lit_and_both_answers_over_each(study):
    player, explanation = player_of(study), read_explanation(study_of(study))
    scene = scene_at(player, at_rest(player, topic="moral"))
    lit = {photo for batch in threads(scene) if batch.gain > 0.5 for photo in batch.name.photos}
    assert lit == set(np.flatnonzero(~explanation.agrees).tolist())
    (cards,) = (batch for batch in scene.batches if batch.space == "screen" and batch.name)
    assert (
        isinstance(cards, Images) == (study != "usual")
        and len(cards) == min(len(lit), 3)
        and set(cards.name.photos) <= lit
    )
    assert written(scene)[1:] == [name for photo in cards.name.photos for _, name in both_answers(explanation, photo)]


@pytest.mark.parametrize("by_action", [False, True])
def test_a_guess_stands_beside_both_machines_answers(by_action):
    player, explanation = player_of("arabic"), read_explanation(study_of("arabic"))
    model, time = player.performance.model, at_rest(player, topic="guess") - 1
    frame, answers = (
        Frame(time, time, words=player.performance.piece.words),
        both_answers(explanation, model.start.stray),
    )
    scene, offered = scene_at(player, time), sketch.actions(model, sketch.state, frame)
    assert {name for _, name in answers} <= set(offered) <= set(written(scene)) and not answers_in(scene)
    guess, box = next((text, box) for text, box in texts(scene) if text == [*offered][-1])
    player.handle(Tap(x=-1.7, y=0.9), time)  # A miss changes nothing.
    player.handle(offered[guess] if by_action else Tap(x=box[0], y=box[1]), time + 1)
    assert answers_in(scene_at(player, time + 3)) == [("your guess", guess)]
    assert answers_in(scene_at(player, time + 20)) == [*answers, ("your guess", guess)]
    player.handle(Action(name="guess"), time + 20)
    assert written(scene_at(player, time + 23))[0].endswith("What will its copy say?")
    assert player.state.requested.journey.photo != model.start.stray


def test_seven_performances_repeat_no_photo():
    starts = [piece_of("shipped").perform(number).model.start for number in range(7)]
    assert len({each.followed for each in starts}) == len({each.stray for each in starts}) == 7


def test_the_default_still_has_few_words():
    assert sum(len(text.split()) for text in written(scene_at(player_of("shipped")))) <= 45


def test_the_motifs_are_marks_of_the_first_and_last_picture():
    player = player_of()
    performance, scene = player.performance, scene_at(player, 0)
    first, last = (performance.motif(sketch.state, Frame(0, at)) for at in (0, performance.length))
    sparks = next(batch for batch in scene.batches if type(batch) is Ellipses)
    lines = next(batch for batch in scene.batches if isinstance(batch, Strokes))
    assert first.points == pytest.approx(sparks.x + 1j * sparks.y) and last.points == pytest.approx(
        lines.x + 1j * lines.y
    )


# Machado, Oliveira and Fernandes (2009), at full severity, on linear light.
EYES = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]])
TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


@pytest.mark.parametrize("theme", ["dark", "paper"])
def test_no_two_answers_have_like_colours_for_any_eye(theme):
    colors = to_linear(player_of("shipped", theme=theme).performance.model.assets.colors)
    for eye in EYES.values():
        seen = np.cbrt((colors @ np.transpose(eye)).clip(0, 1) @ TO_CONES.T) @ TO_OKLAB.T
        assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 0.09


def test_the_counterfactual_that_is_told_really_changes_the_answer():
    explanation, told = read_explanation(study_of("usual")), 0
    for row in range(4):
        for text in all_written(player_of(photo=row + 1)):
            if found := re.fullmatch(r"With a (yes|no) to “(\D+)”, the copy would say (.+)\.", text):
                bits, concept = (
                    explanation.bits[row].copy(),
                    [each.name for each in explanation.concepts].index(found[2]),
                )
                assert bits[concept] == (found[1] == "no")
                bits[concept] ^= True
                assert walk(explanation, bits)[1] == found[3] != walk(explanation, explanation.bits[row])[1]
                told += 1
    assert told >= 3


def test_a_mixed_leaf_is_named_as_mixed():
    said = written(scene_at(player_of(made_up_study(2, 4, 120))))
    assert any(re.fullmatch(r"\w+(, \w+)? or \w+", text) for text in said)


def test_class_and_toward_choose_the_photo_and_its_counterfactual():
    explanation = read_explanation(study_of("usual"))
    player = player_of(toward="Cougar", **{"class": "flamingo"})
    assert explanation.classes[explanation.answers[player.performance.model.start.followed]] == "flamingo"
    assert any(text.endswith("would say cougar.") for text in all_written(player))
    assert player_of("one fork", photo="photo_7.jpg").performance.model.start.followed == 7


@pytest.mark.parametrize(
    ("setting", "phrase"), [("class=flamingoo", "flamingo"), ("photo=201", "1 to 200"), ("toward=0", "1 to 6")]
)
def test_a_wrong_choice_is_refused_in_one_line(pellucid, setting, phrase):
    study_of("usual").save("a.study")
    assert pellucid("still", "a.study", "-o", "a.png", "--set", setting).refused(phrase)


def test_the_segment_that_answers_a_question_is_torn_out_and_later_lit():
    explanation = read_explanation(study_of("one fork"))
    row = int(np.flatnonzero(explanation.bits[:, explanation.tree.nodes[0].concept])[0])
    player = player_of("one fork", photo=row + 1)
    (patch,) = player.performance.model.opening.patches
    assert patch.box.centre == pytest.approx(-0.5, abs=0.05)  # Every concept wins on the left half.
    assert images(scene_at(player, at_rest(player, opening=OpeningStep.TORN)))[-1].pictures == [patch.picture]
    player.handle(Tap(**node_at(scene_at(player), 0)), time := player.performance.best_moment)
    (lit,) = images(scene_at(player, time + 3))
    pixels = lit.pictures[0].load()
    assert (pixels[len(pixels) // 2, len(pixels) // 4 :: len(pixels) // 2, 0] > 150).tolist() == [True, False]


def test_a_performance_ends_as_the_next_begins_and_has_no_cuts(renderer):
    first, second = (piece_of().perform(number) for number in (0, 1))

    def picture(performance, playhead, time):
        scene = performance.view(sketch.state, Frame(time, playhead, performance.length, words=performance.piece.words))
        return renderer.render(scene, (128, 72)).astype(float)

    assert first.model.start != second.model.start
    assert abs(picture(first, first.length, first.length) - picture(second, 0, 0)).max() <= 1
    for cue in first.model.script.cues[1::3]:
        assert abs(np.subtract(*(picture(first, at, at) for at in (cue.start - 0.005, cue.start + 0.005)))).mean() < 1


@pytest.mark.parametrize("theme", ["dark", "paper"])
def test_all_text_has_contrast_even_in_a_poor_palette(theme):
    for palette in ({}, {"palette": "#101020,#f0f0e0"}):
        scene = scene_at(player_of("dense", theme=theme, **palette))
        for batch in scene.batches:
            if isinstance(batch, Text):
                assert contrast(batch.color, scene.background.left).min() >= 4.5


def test_without_captions_there_are_no_words():
    assert not all_written(player_of(captions=False))


def test_a_result_is_reused_only_for_arrays_of_equal_values():
    scaled, values = cached_by_value(np.multiply), np.arange(3.0)
    first = scaled(values, 2)
    assert scaled(values.copy(), 2) is first
    assert scaled(values, 3).tolist() == [0, 3, 6]
    values[0] = 5
    assert scaled(values, 3).tolist() == [15, 3, 6]


def test_a_damaged_picture_is_named(renderer):
    study = study_of("one fork")
    damaged = replace(study, files=study.files | {file: b"no picture" for file in study.files if "pictures/" in file})
    with pytest.raises(UserError, match="damaged in pictures/"):
        renderer.render(scene_at(player_of(damaged)), (64, 36))


def test_one_stray_and_one_answer_are_spoken_of_in_the_singular():
    study = study_of("faithful")
    answers = study.arrays["answers"].copy()
    answers[0] ^= 1
    for one, topic, expected in (
        (replace(study, arrays={**study.arrays, "answers": answers}), "disagreements", "This is a photograph on"),
        ("lone root", "visitor_few", "has only one answer"),
    ):
        piece = piece_of(one)
        assert expected in sentence(piece.perform().model.assets, piece.words, topic)
