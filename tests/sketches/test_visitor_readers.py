"""The pieces' readers, which need no torch, against `explain photo`, which uses it."""

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("onnx")

from photo_fixtures import painting, tiny_network, write_classes
from safetensors.torch import save_file

from pellucid.engine import ReaderOptions
from pellucid.explainers import PhotoOptions, explain_acdte, explain_lens, explain_photo, read_explanation
from pellucid.explainers.inference import GRAPH
from pellucid.sketches import acdte, lens

CLASSES = {"berry": ("red",), "leaf": ("green",), "sky": ("blue",)}
QUICK = {"fit_head": True, "picture_steps": 0, "draft": True, "device": "cpu"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("visit")
    write_classes(folder / "photos", CLASSES, count=12)
    save_file({key: value.contiguous() for key, value in tiny_network().state_dict().items()}, folder / "a.safetensors")
    return folder


def new_pictures(folder):
    for number, colours in enumerate(CLASSES.values()):
        picture = painting(colours, np.random.default_rng(100 + number)).resize((150, 100))
        picture.save(folder / "new.png")
        yield np.asarray(picture), folder / "new.png"


def test_lens_reads_a_picture_as_explain_photo_does(folder):
    study = explain_lens(folder / "photos", PhotoOptions(model=tiny_network(), **QUICK), concepts=2)
    assert GRAPH in study.arrays
    read = lens.sketch.camera.reader(study, ReaderOptions(folder / "a.safetensors", answers=("berry", "sky")))
    for name, (pixels, file) in zip(CLASSES, new_pictures(folder), strict=True):
        reading, expected = read(pixels, None), explain_photo(study, file, tiny_network())
        mix = reading.photo.mix(reading.photo.likeliest)
        assert list(CLASSES)[reading.photo.likeliest] == expected["class"] == name
        assert reading.verdict == ("unnamed" if name == "leaf" else "named")
        heat = np.array([each["heat"] for each in expected["concepts"]])
        assert mix.heat == pytest.approx(heat, abs=0.02 * heat.max())
        assert mix.logit == pytest.approx(expected["logit"], rel=0.02)


def test_rules_reads_a_picture_as_explain_photo_does(folder):
    study = explain_acdte(folder / "photos", PhotoOptions(model=tiny_network(), **QUICK))
    read, known = acdte.sketch.camera.reader(study, ReaderOptions(folder / "a.safetensors")), read_explanation(study)
    for name, (pixels, file) in zip(CLASSES, new_pictures(folder), strict=True):
        reading, expected = read(pixels, None), explain_photo(study, file, tiny_network())
        assert known.classes[reading.found.answer] == expected["network"] == name
        assert known.tree.rule(reading.found.bits).leaf == expected["rule"]["leaf"]
        assert reading.named is None  # A study's own classes are on no written list.
