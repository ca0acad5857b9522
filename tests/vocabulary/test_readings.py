from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, special

from pellucid.common.errors import UserError
from pellucid.explainers.inference import GRAPH, Activations
from pellucid.explainers.mirror import MirrorFindings, MirrorReader, StoredReading, schema
from pellucid.explainers.mirror.answers import AnswerList, everyday_outputs
from pellucid.explainers.mirror.everyday import EVERYDAY_THINGS
from pellucid.explainers.mirror.grids import grid_shape, interpolated
from pellucid.explainers.mirror.smoothing import AnswerSmoother, StageSmoother
from pellucid.explainers.mirror.stored import Votes
from pellucid.explainers.study import load_study

SHIPPED = files("pellucid.sketches.mirror") / "mirror.study"
OUTPUTS = ["wig", "coffee mug", "cup", "banana", "gorilla", "Ming vase"]
ANSWERS = AnswerList({1: "cup", 2: "cup", 3: "banana"})


@pytest.fixture(scope="module")
def study():
    return load_study(str(SHIPPED))


def said(answer):
    return answer and answer.name


def test_the_shipped_study_is_small_and_holds_no_photo_and_no_weights(study):
    findings = MirrorFindings(study)
    assert len(SHIPPED.read_bytes()) <= 3_000_000 and study.arrays[GRAPH].size < 200_000
    assert list(study.files) == [f"pictures/stage-{number}.webp" for number in (1, 2, 3, 4)]
    assert "CC BY 4.0" in findings.credits[0]
    assert all(len(stage.pictures) == len(stage.colors) > 30 for stage in findings.stages)
    words = [said(stored.reading.answer) for stored in findings.stored]
    assert len(set(words[:16])) == 16 and all(words) and {*words[:16], *findings.words} <= set(EVERYDAY_THINGS)


def test_each_picture_of_the_first_stage_has_its_concepts_colour(study):
    first = MirrorFindings(study).stages[0]
    assert np.abs(first.pictures.mean(axis=(1, 2)) / 255 - first.colors).mean() < 0.02


@given(st.integers(0, 11), st.integers(1, 50), st.integers(1, 50))
def test_rubbing_out_nothing_keeps_the_answer_and_everything_leaves_none(study, index, rows, columns):
    stored = schema.read_stored(study, schema.read_facts(study))[index]
    answer = stored.answer_without(np.zeros((rows, columns)))
    assert (answer.name, answer.probability) == (stored.reading.answer.name, stored.reading.answer.probability)
    assert stored.answer_without(np.ones((rows, columns))) is None


def test_rubbing_out_one_thing_leaves_the_other():
    cells = np.array([[[14, 0], [0, 10]]], np.float32)
    stored = StoredReading((), 2, Votes((2, 3), cells, (1, 2)), ANSWERS)
    assert stored.reading.answer.probability == pytest.approx(special.softmax([7, 5, 2])[0])
    assert [said(stored.answer_without(np.array([mask]))) for mask in ([0, 0, 1, 1], [1, 1, 0, 0])] == ["cup", "banana"]


@pytest.mark.parametrize(
    ("probabilities", "word"),
    [
        ([0.1, 0.3, 0.3, 0.2, 0.1, 0], "cup"),
        ([0.4, 0.3, 0.3, 0, 0, 0], None),
        ([0.2, 0.1, 0.1, 0.4, 0.2, 0], None),
        ([0, 0, 0, 0, 1, 0], None),
    ],
)
def test_only_a_listed_and_confident_first_choice_is_said(probabilities, word):
    assert said(ANSWERS.answer(np.array(probabilities))) == word


def test_a_users_labels_are_said_only_if_they_are_everyday_things():
    assert everyday_outputs([*OUTPUTS, "Teddy_Bear", "Ann"]) == {"banana": (3,), "cup": (1, 2), "teddy bear": (6,)}


def test_an_exhibitions_answers_replace_the_list():
    assert ANSWERS.replaced(["ming_vase", "Coffee mug"], OUTPUTS).words == {5: "Ming vase", 1: "cup"}
    assert ANSWERS.replaced(["cup"], OUTPUTS).words == {1: "cup", 2: "cup"}
    assert ANSWERS.replaced([], OUTPUTS).answer(np.eye(6)[3]) is None
    with pytest.raises(UserError, match="'bannana'.*banana"):
        ANSWERS.replaced(["bannana"], OUTPUTS)


def test_an_answer_outlasts_a_waver_and_follows_a_change():
    def cup(probability):
        return np.array([0.25, 0, 0, 0.25, 0.25, 0.25]) * (1 - probability) + probability * np.eye(6)[2]

    smoother = AnswerSmoother(ANSWERS)
    assert [said(smoother.answer(cup(p))) for p in (0.45, 0.45, 0.9, 0.4, 0.4, 0.4, 0.4)] == [None] * 2 + ["cup"] * 5
    assert [said(smoother.answer(np.eye(6)[3])) for _ in range(2)][-1] == "banana"


@given(st.integers(1, 9), st.integers(1, 9), st.integers(1, 30), st.integers(1, 30))
def test_interpolation_agrees_with_scipy(rows, columns, new_rows, new_columns):
    values = np.random.default_rng(0).random((rows, columns, 2), np.float32)
    factors = (new_rows / rows, new_columns / columns, 1)
    expected = ndimage.zoom(values, factors, order=1, mode="nearest", grid_mode=True)
    assert np.allclose(interpolated(values, (new_rows, new_columns)), expected, atol=1e-5)


def test_grids_follow_the_pictures_shape_within_limits():
    assert [grid_shape(3600, aspect) for aspect in (16 / 9, 9 / 16, 1000)] == [(45, 80), (80, 45), (30, 120)]


def test_noise_changes_no_concepts_and_motion_comes_through_at_once(study):
    vocabulary, rng = schema.read_vocabulary(study, schema.read_facts(study), 2), np.random.default_rng(0)

    def maps(standard):
        return (standard * vocabulary.deviation + vocabulary.mean).astype(np.float32).transpose(2, 0, 1)

    def alone(standard):
        return StageSmoother(vocabulary).reading(maps(standard), 16 / 9).concepts

    scene, other = 0.2 * vocabulary.weights.T @ rng.normal(size=(2, 12, 20, len(vocabulary.weights), 1))
    scene, other = scene[..., 0] / scene.std(), other[..., 0] / other.std()
    frames, smoother = [scene + rng.normal(0, 0.25, scene.shape) for _ in range(8)], StageSmoother(vocabulary)
    smoothed = [smoother.reading(maps(frame), 16 / 9).concepts for frame in frames]
    raw_changes, changes = (np.diff(each, axis=0).astype(bool).mean() for each in ([*map(alone, frames)], smoothed))
    assert raw_changes > 0.03 and changes < raw_changes / 10
    assert (smoother.reading(maps(other), 16 / 9).concepts == alone(other)).mean() > 0.9


class Recorder:
    """A classifier that keeps what it is shown."""

    any_size, size, output_names = True, 224, OUTPUTS

    def read(self, picture, stages):
        self.seen = picture
        maps = [np.zeros((channels, 4, 6), np.float32) for channels in (64, 128, 256, 512)]
        return Activations(maps, np.zeros(512), np.zeros(1000))


def test_the_network_sees_the_whole_picture_without_what_is_rubbed_out(study):
    reader, picture = MirrorReader(study, network := Recorder()), np.full((720, 1280, 3), 250, np.uint8)
    reading = reader(picture, np.array([[1.0, 1, 0, 0]]))
    assert network.seen.shape == (180, 320, 3) and (picture == 250).all()
    assert (network.seen[:, :110] == 118).all() and (network.seen[:, 210:] == 250).all()
    assert [stage.concepts.shape for stage in reading.stages] == [(45, 80), (27, 48), (15, 26), (6, 10)]
    assert reader(picture.swapaxes(0, 1), None).stages[0].concepts.shape == (80, 45)


@pytest.mark.parametrize(
    "change",
    [
        {"stage-2/colors": np.zeros((3, 3))},
        {"stored-1/stage-4": np.full((2, 3, 3), 999)},
        {"stored-2/votes": np.full((2, 2, 12), np.nan)},
    ],
)
def test_a_damaged_study_is_refused(study, change):
    with pytest.raises(UserError, match="damaged"):
        MirrorFindings(replace(study, arrays={**study.arrays, **change}))
