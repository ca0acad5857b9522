"""What LENS chooses by itself, and what it writes while it works."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")

import photo_fixtures
from hypothesis import given
from hypothesis import strategies as st
from lens_fixtures import made_up_study
from lens_scenes import perform, resting_on, rows_of
from photo_fixtures import Notes, painting, write_classes
from PIL import Image

from pellucid.cli import previews
from pellucid.cli.previews import PreviewWriter
from pellucid.common.errors import UserError
from pellucid.engine import Images
from pellucid.explainers import PhotoOptions, explain_lens, load_study, read_lens
from pellucid.explainers.lens import craft, features
from pellucid.explainers.lens.concepts import principal_coordinates
from pellucid.explainers.lens.defaults import Effort, picture_efforts
from pellucid.explainers.lens.pictures import PicturePlan
from pellucid.explainers.portraits import open_picture
from pellucid.explainers.vision.photos.decoding import read_square, read_whole
from pellucid.sketches.lens.pictures import lit_photo
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.photographs import album_of

OPTIONS = PhotoOptions(model=f"{photo_fixtures.__file__}:tiny_network", picture_steps=0, device="cpu")


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    monkeypatch.setattr(craft, "umap_layout", lambda importances, seed: -principal_coordinates(importances))
    monkeypatch.setattr(previews, "_REST_FACTOR", 0)


@pytest.fixture
def passed(monkeypatch):
    """The corners of the patches that went through the network, for each photo."""
    corners, real = [], features._pass_patches
    monkeypatch.setattr(features, "_pass_patches", lambda *given: corners.extend(given[1]) or real(*given))
    return corners


def test_settings_follow_each_class_and_a_draft_is_the_start_of_the_full_run(tmp_path, monkeypatch, passed):
    monkeypatch.setenv("PELLUCID_CACHE", str(tmp_path / "cache"))
    write_classes(tmp_path / "photos", {"berry": ("red", "green")}, count=40)
    write_classes(tmp_path / "photos", {"sky": ("blue",)}, count=100)
    draft = read_lens(explain_lens(tmp_path / "photos", replace(OPTIONS, draft=True)))
    assert [group.photos for group in draft.classes] == [40, 64] and len(passed) == 104
    full = read_lens(explain_lens(tmp_path / "photos", OPTIONS))
    assert [len(corners) for corners in passed] == [4] * 140
    for lens in (draft, full):
        assert [len(group.concepts) for group in lens.classes] == [6, 8] and lens.colour_from == 2
    np.testing.assert_array_equal(draft.classes[0].importance, full.classes[0].importance)


@pytest.mark.parametrize(("count", "all_patches"), [(8, False), (20, True)])
def test_every_patch_is_passed_for_a_small_class_or_on_request(tmp_path, passed, count, all_patches):
    write_classes(tmp_path, {"berry": ("red",)}, count=count)
    explain_lens(tmp_path, replace(OPTIONS, cache=False), all_patches=all_patches)
    assert passed == [features.patch_corners(64, 23)] * count


@given(st.lists(st.integers(0, 3), min_size=4, max_size=16))
def test_representatives_take_one_of_each_kind_and_stand_for_all(kinds):
    chosen, counts = features.representatives(np.eye(4)[kinds], 4)
    assert len(set(chosen)) == 4 and counts.min() >= 1
    assert np.array_equal(np.bincount(np.take(kinds, chosen), counts), np.bincount(kinds))


def test_small_blank_and_repeated_concepts_get_less_and_come_last():
    busy, flat = [np.random.default_rng(0).integers(256, size=(9, 9, 3))] * 3, [np.full((9, 9, 3), (9, 90, 250))] * 3
    shares, bank = np.array([0.4, 0.2, 0.1, 0.05, 0.01, -0.3]), np.eye(20)[[0, 1, 2, 3, 0, 5]]
    efforts = picture_efforts(shares, bank, [busy, flat, busy, busy, busy, busy])
    assert efforts == [Effort.FULL, Effort.HALF, Effort.FULL, Effort.HALF, Effort.LITTLE, Effort.FULL]
    graded = PicturePlan.of(PhotoOptions(), None, None).drawings(["abcdef"], [efforts], 0)
    assert list(graded) == list("acfbde")
    assert graded["a"].size > graded["b"].size > graded["e"].size and graded["a"].steps > graded["b"].steps
    chosen = PicturePlan.of(PhotoOptions(), 300, 900).drawings(["abcdef"], [efforts], 0)
    assert [chosen[key].size for key in "abcdef"] == [900] * 3 + [300] * 3


@pytest.mark.parametrize("shape", [(64, 64), (101, 64), (64, 150), (400, 64)])
def test_the_centre_of_a_whole_photo_is_what_the_network_sees(tmp_path, shape):
    painting(("red", "blue", "green"), np.random.default_rng(0)).resize(shape).save(tmp_path / "a.png")
    whole, square = read_whole(tmp_path / "a.png", 32), read_square(tmp_path / "a.png", 32)
    top, left = (np.array(whole.shape[:2]) - 32) // 2
    assert whole.shape[1] / whole.shape[0] == pytest.approx(min(shape[0] / shape[1], 3), rel=0.03)
    assert abs(whole[top : top + 32, left : left + 32].astype(int) - square).mean() < 2


@pytest.mark.parametrize("margins", [(0, 32), (16, 0)], ids=["wide", "tall"])
def test_a_photo_is_shown_whole_and_lit_where_its_object_is(tmp_path, margins):
    for path in write_classes(tmp_path, {"berry": ("red",)}, count=8).rglob("*.png"):
        padding = [(margin, margin) for margin in (*margins, 0)]
        Image.fromarray(np.pad(np.array(Image.open(path)), padding, constant_values=128)).save(path)
    study = explain_lens(tmp_path, OPTIONS, concepts=2)
    (berry,) = read_lens(study).classes
    for row in range(3):
        shown = lit_photo(berry, album_of(berry).photograph(row), row, np.zeros(3)).load()
        assert shown.shape[:2] == tuple(8 * (64 + 2 * margin) for margin in margins)
        stored = np.asarray(open_picture(study, berry.thumbnail(row)).resize(shown.shape[1::-1]))
        red, light = stored[..., 1] < 70, shown[..., 0] / stored[..., 0]
        assert np.mean(light[red] > 0.9) > 0.85 and np.mean(light[~red] > 0.5) < 0.05
    batches = rows_of(resting_on(perform(study), Shot("photo", 0, 0, 1)), Images)
    assert any(batch.pictures[row].aspect == shown.shape[1] / shown.shape[0] for batch, row in batches)


def test_previews_are_playable_and_gain_a_picture_at_a_time(tmp_path):
    write_classes(tmp_path, {"berry": ("red", "green")}, count=8)
    seen, options = [], replace(OPTIONS, picture_steps=1)
    study = explain_lens(tmp_path, options, concepts=2, picture_size=32, preview=seen.append)
    pictures = [sum(bool(each.picture) for each in read_lens(one).classes[0].concepts) for one in seen]
    assert pictures == [0, 0, 1, 2] and all(one.fit == study.fit for one in seen)
    assert seen[-1].provenance.settings == {**study.provenance.settings, "unfinished": True}
    assert (read_lens(seen[0]).layout, read_lens(study).layout) == ("pca", "umap")
    assert rows_of(resting_on(perform(seen[0]), Shot("constellation")), Images)


def test_a_preview_is_replaced_by_the_finished_study_and_passes_on_typed_names(tmp_path):
    early, finished, notes = made_up_study(pictures=False), made_up_study(), Notes()
    writer = PreviewWriter(path := tmp_path / "a.study", False, notes)
    writer.write(early)
    assert not load_study(path, in_memory=True).files and "pellucid show" in notes.lines[0]
    writer.write(finished)
    assert load_study(path, in_memory=True).files and len(notes.lines) == 1
    early.renamed({"thing_1-1": "fur"}, "user").save(path, force=True)
    writer.write(finished)
    assert load_study(path, in_memory=True).names["thing_1-1"].text == "fur"
    writer.finish(finished)
    assert load_study(path).files and load_study(path).names["thing_1-1"].text == "fur"


def test_a_preview_never_replaces_another_study(tmp_path):
    other, ours = made_up_study(classes=1), made_up_study()
    other.save(path := tmp_path / "a.study")
    before = path.read_bytes()
    PreviewWriter(path, True, Notes()).write(ours)
    assert path.read_bytes() == before

    writer = PreviewWriter(path := tmp_path / "b.study", False, Notes())
    writer.write(ours)
    other.save(path, force=True)
    writer.write(ours)
    with pytest.raises(UserError, match="kept as"):
        writer.finish(ours)
    assert path.read_bytes() == before and load_study(tmp_path / "b-2.study").fit == ours.fit


def test_a_stopped_command_leaves_a_study_that_says_it_is_unfinished(pellucid, monkeypatch):
    def stop(importances, seed):
        raise UserError("Stopped.")

    write_classes(Path("photos"), {"berry": ("red",)}, count=8)
    command = (
        "explain",
        "lens",
        "photos",
        "--model",
        OPTIONS.model,
        "--picture-steps",
        0,
        "--no-cache",
        "-o",
        "a.study",
    )
    with monkeypatch.context() as patch:
        patch.setattr(craft, "umap_layout", stop)
        assert pellucid(*command).status != 0
    assert "unfinished" in pellucid("inspect", "a.study").out
    assert pellucid(*command, "--force").status == 0
    assert "unfinished" not in pellucid("inspect", "a.study").out
