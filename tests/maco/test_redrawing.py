import numpy as np
import pytest
from photo_fixtures import write_classes
from PIL import Image

pytest.importorskip("torch")

import photo_fixtures

from pellucid.explainers import PhotoOptions, explain_lens, load_study
from pellucid.explainers.editing import variants

MODEL = f"{photo_fixtures.__file__}:tiny_network"


@pytest.fixture
def study(tmp_path):
    options = PhotoOptions(model=MODEL, draft=True, picture_steps=1, device="cpu")
    return explain_lens(write_classes(tmp_path / "photos", {"berry": ("red",)}), options, concepts=2, picture_size=64)


def test_variants_are_kept_in_a_study_and_the_shown_picture_stays(pellucid, study):
    study.save("a.study")
    start = ("--concept", "berry-1", "--model", MODEL, "--variants", 2)
    assert pellucid("redraw", "a.study", *start, "--seed", 5, "-o", "b.study").status == 0
    assert pellucid("redraw", "b.study", *start, "--seed", 7, "-o", "b.study", "--force").status == 0
    kept = variants(changed := load_study("b.study"), "berry-1")
    assert [one.seed for one in kept[1:]] == [5, 6, 7, 8] and kept[0].current
    assert changed.files["pictures/berry-1.webp"] == study.files["pictures/berry-1.webp"]


def test_a_surface_changes_only_the_fine_detail_and_may_come_from_another_study(pellucid, study):
    study.save("a.study")
    start = ("redraw", "a.study", "--concept", "berry-1", "--model", MODEL, "--steps", 24)
    for name, more in {
        "own": (),
        "other": ("--surface", "berry-2"),
        "far": ("--surface", "berry-2", "--surface-from", "a.study"),
    }.items():
        assert pellucid(*start, "--size", 128, *more, "-o", f"{name}.png").status == 0
    own, other, far = (np.asarray(Image.open(f"{name}.png"), float)[..., :3] for name in ("own", "other", "far"))
    coarse = (own - other).reshape(4, 32, 4, 32, 3).mean(axis=(1, 3))
    assert np.array_equal(other, far) and abs(coarse).mean() < abs(own - other).mean() / 3

    assert pellucid(*start, "--surface", "berry-2", "-o", "a.png").refused("--size")
    start += ("--size", 128, "-o", "a.png")
    assert pellucid(*start, "--surface", "berry-2", "--seed", 1).refused("no seed")
    assert pellucid(*start, "--surface-from", "a.study").refused("Name that concept")
    assert pellucid(*start, "--surface", "daisy-1", "--surface-from", "lens").refused("another network")
