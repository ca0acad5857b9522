from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

from network_fixtures import family
from photo_fixtures import tiny_network, write_classes

from pellucid.explainers import explain_acdte, explain_photo
from pellucid.explainers.acdte import read_explanation, writing
from pellucid.explainers.acdte.candidates import discriminants, evidence_weights
from pellucid.explainers.acdte.growing import MAX_COVER, Questions, grow_tree
from pellucid.explainers.acdte.method import Method, PhotoFeatures, fit_tree
from pellucid.explainers.acdte.stages import KMeansClusters
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.networks.loading import restore_network

ANSWERS = np.arange(60) % 2


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return write_classes(tmp_path_factory.mktemp("photos"), {"berry": ("red",), "sky": ("blue",)}, count=12)


def explain(photos, module, input_size=None, **settings):
    options = PhotoOptions(model=module, input_size=input_size, fit_head=True, picture_steps=0, keep_names=True)
    return explain_acdte(photos, options, **settings)


def assert_sees_its_photos_again(study, photos, module):
    explanation, network = read_explanation(study), restore_network(study, module)
    assert explanation.tree.concepts
    for row in (0, 7, 20):
        found = explain_photo(study, photos / explanation.facts.photo_names[row], network)
        assert found["concepts"] == [f"c{number}" for number in np.flatnonzero(explanation.bits[row])]
        assert found["network"] == explanation.classes[explanation.answers[row]]
        assert found["tree"] == explanation.classes[explanation.predictions[row]]


def grown(scores, answers=ANSWERS, *, textures=False, depth=4):
    """The tree for photos x segments x concepts, and which segments pass each concept's cut-off."""
    classes, concepts = answers.max() + 1, scores.shape[2]
    questions = Questions.of(list(np.float32(scores)), classes)
    tree, cut_offs = grow_tree(questions, np.full(concepts, textures), answers, classes, depth, 0)
    return tree, np.float32(scores) > np.float32([cut_offs.get(concept, np.inf) for concept in range(concepts)])


def test_a_cut_off_lies_in_the_gap_between_the_answers():
    scores = np.random.default_rng(0).random((60, 10, 1))
    scores[:, 0, 0] += 5 * ANSWERS
    tree, shown = grown(scores)
    assert len(tree.rules) == 2 and (shown[..., 0].sum(axis=1) == ANSWERS).all()


def test_the_tree_chooses_a_cut_off_for_the_photos_that_reach_it():
    answers, scores = np.arange(120) % 4, np.random.default_rng(0).random((120, 10, 3))
    # By itself, concept 1 is best cut between 4 and 9. Below the first fork, only a cut between 0 and 4 is of use.
    scores[:, 0] += np.array([[0, 0, 0], [0, 4, 0], [9, 9, 0], [9, 9, 9]])[answers]
    tree, shown = grown(scores, answers, depth=2)
    assert (tree.predict(shown.any(axis=1)) == answers).all()


def test_what_fills_a_photo_is_asked_about_only_as_a_texture_and_for_want_of_parts():
    scores = np.zeros((60, 10, 2))
    scores[..., 0] = ANSWERS[:, None]
    assert grown(scores)[0].concepts == ()
    assert grown(scores, textures=True)[0].concepts == (0,)
    scores[4:, 0, 1] = ANSWERS[4:]
    assert grown(scores, textures=True)[0].concepts == (1,)


def test_one_of_a_photos_two_regions_is_a_part():
    assert grown(ANSWERS[:, None, None] * np.array([[1.0], [0.0]]))[0].concepts == (0,)


@pytest.mark.parametrize("seed", range(6))
def test_a_tree_keeps_to_its_depth_to_parts_and_to_its_counts(seed):
    rng, depth = np.random.default_rng(seed), 2 + seed
    answers = rng.integers(5, size=150)
    scores = rng.normal(size=(150, 10, 8)) + rng.normal(size=(5, 1, 8))[answers]
    tree, shown = grown(scores, answers, depth=depth)
    bits = shown.any(axis=1)
    assert 1 <= tree.depth <= depth and tree.counted(bits, answers) == tree
    for rule in tree.rules.values():
        here = np.array([tree.rule(row).leaf == rule.leaf for row in bits])
        assert (rule.photos, rule.agreeing) == (here.sum(), np.bincount(answers[here]).max()) and rule.photos >= 3
    assert all(shown[bits[:, concept], :, concept].mean() <= MAX_COVER + 1e-9 for concept in tree.concepts)


def test_evidence_is_the_linear_head_that_gave_the_scores():
    rng = np.random.default_rng(0)
    vectors, head = np.float32(rng.normal(size=(300, 5, 6))), rng.normal(size=(3, 6))
    found = evidence_weights(vectors.reshape(-1, 6), np.repeat(np.arange(300), 5), vectors.mean(axis=1) @ head.T + 7)
    assert found == pytest.approx(head - head.mean(axis=0), abs=0.02)


@pytest.mark.parametrize("threshold", [0.8, 0.6])
def test_a_faint_part_that_decides_is_found_among_loud_clutter(threshold):
    rng, answers = np.random.default_rng(0), np.arange(200) % 2
    vectors = rng.normal(size=(200, 8, 12)) / 10 + np.pad(3 * rng.normal(size=(200, 8, 6)), ((0, 0), (0, 0), (6, 0)))
    vectors[np.arange(200), 0, answers] += 1.5
    features = [
        PhotoFeatures({-2: np.float16(photo)}, photo.mean(axis=0), photo.mean(axis=0)[:2], f"{row:x}")
        for row, photo in enumerate(vectors)
    ]
    fit = fit_tree(features, np.arange(120), Method(threshold=threshold), 0)
    assert (fit.tree.predict(fit.bits) == answers)[120:].mean() >= 0.95
    assert (fit.winners[fit.strengths[:, 0] > 0.8, 0] == 0).mean() >= 0.95


def test_a_discriminant_finds_its_members_through_loud_shared_noise():
    rng = np.random.default_rng(0)
    vectors = np.float32(rng.normal(size=(600, 4)) / 10 + 3 * rng.normal(size=(600, 1)))
    vectors[:100, 0] += 2
    scores = vectors @ discriminants(vectors, [np.arange(100)])[0]
    assert scores[:100].min() > scores[100:].max()


@pytest.mark.parametrize("name", ["convnext", "efficientnet", "vit", "swin"])
def test_any_network_sees_its_own_photos_as_its_study_did(photos, name):
    assert_sees_its_photos_again(explain(photos, family(name), 64), photos, family(name))


def test_the_reference_method_takes_a_transformer(photos):
    assert_sees_its_photos_again(explain(photos, family("vit"), 64, reference=True), photos, family("vit"))


def test_a_study_with_detectors_for_one_stage_gives_the_same_answers(photos):
    study = explain(photos, tiny_network(), clusterer=KMeansClusters())
    facts = {key: value for key, value in study.facts["acdte"].items() if key != "both_stages"}
    arrays = {**study.arrays, "probe_weights": study.arrays["probe_weights"][:, :8]}
    assert_sees_its_photos_again(
        replace(study, facts=study.facts | {"acdte": facts}, arrays=arrays), photos, tiny_network()
    )


def test_a_study_can_be_played_before_its_pictures_are_drawn(photos):
    states = []
    options = PhotoOptions(model=tiny_network(), fit_head=True, draft=True, picture_steps=1)
    study = explain_acdte(photos, options, preview=states.append)
    first, last = (read_explanation(each) for each in (states[0], study))
    assert first.tree == last.tree and first.concepts[0].patches and not first.concepts[0].picture
    assert last.concepts[0].picture in study.files
    assert states[-1].provenance.settings["unfinished"] and "unfinished" not in study.provenance.settings


def test_names_are_suggested_for_the_trees_concepts(photos, monkeypatch):
    asked = []
    monkeypatch.setattr(writing, "with_suggested_names", lambda study, groups, *_: asked.extend(groups) or study)
    tree = read_explanation(explain(photos, tiny_network())).tree
    assert [[concept.key for concept in group] for group in asked] == [[f"c{index}" for index in tree.concepts]]
    assert all(patch.shape[2] == 4 for patch in asked[0][0].patches)
