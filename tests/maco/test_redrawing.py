import pytest
from photo_fixtures import write_classes

pytest.importorskip("torch")

import photo_fixtures

from pellucid.explainers import PhotoOptions, explain_lens, load_study
from pellucid.explainers.editing import variants

MODEL = f"{photo_fixtures.__file__}:tiny_network"


def test_variants_are_kept_in_a_study_and_the_shown_picture_stays(pellucid, tmp_path):
    options = PhotoOptions(model=MODEL, draft=True, picture_steps=1, device="cpu")
    study = explain_lens(write_classes(tmp_path / "photos", {"berry": ("red",)}), options, concepts=2, picture_size=64)
    study.save("a.study")
    start = ("--concept", "berry-1", "--model", MODEL, "--variants", 2)
    assert pellucid("redraw", "a.study", *start, "--seed", 5, "-o", "b.study").status == 0
    assert pellucid("redraw", "b.study", *start, "--seed", 7, "-o", "b.study", "--force").status == 0
    kept = variants(changed := load_study("b.study"), "berry-1")
    assert [one.seed for one in kept[1:]] == [5, 6, 7, 8] and kept[0].current
    assert changed.files["pictures/berry-1.webp"] == study.files["pictures/berry-1.webp"]
