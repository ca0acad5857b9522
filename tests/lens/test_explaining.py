import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")

import photo_fixtures
import torch
from photo_fixtures import painting, tiny_network, write_classes
from PIL import Image
from scipy.optimize import linear_sum_assignment

from pellucid.common.errors import UserError
from pellucid.common.progress import Progress
from pellucid.explainers import PhotoOptions, explain_lens, explain_photo, load_study, read_lens
from pellucid.explainers.lens import craft
from pellucid.explainers.lens.concepts import principal_coordinates, unit_rows
from pellucid.explainers.lens.factorising import factorise
from pellucid.explainers.lens.features import patch_corners
from pellucid.explainers.maco import illustrating
from pellucid.explainers.portraits import open_picture, read_portraits

MODEL = f"{photo_fixtures.__file__}:tiny_network"
CLASSES = {"berry": ("red", "red", "green"), "sky": ("blue", "blue", "green")}
QUICK = ("--model", MODEL, "--concepts", 3, "--picture-steps", 3, "--picture-size", 64, "--device", "cpu")
real_umap_layout = craft.umap_layout


@pytest.fixture(scope="module", autouse=True)
def without_umap():
    """It compiles for half a minute, which only its own test waits for."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(craft, "umap_layout", lambda importances, seed: principal_coordinates(importances))
        yield


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return write_classes(tmp_path_factory.mktemp("photos"), CLASSES)


@pytest.fixture(scope="module")
def saved(photos, tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "a.study"
    explain_lens(photos, PhotoOptions(model=MODEL, picture_steps=6, keep_names=True), concepts=3, picture_size=64).save(
        path
    )
    return path


def test_planted_concepts_are_recovered():
    rng = np.random.default_rng(0)
    planted = unit_rows(rng.random((6, 200)) * (rng.random((6, 200)) < 0.4))
    mixtures = rng.exponential(size=(400, 6)) * (rng.random((400, 6)) < 0.35)
    cosines = factorise(mixtures @ planted + 0.005 * rng.random((400, 200)), 6, seed=0) @ planted.T
    assert cosines[linear_sum_assignment(-cosines)].min() > 0.99


def test_the_planted_colour_leads_and_is_found_where_it_was_painted(saved, photos):
    study = load_study(saved)
    berry = read_lens(study).classes[0]
    leader = berry.concepts[0]
    assert leader.share > 0.6 and leader.dominant == 12 and leader.coloured and leader.aligned[0].output == 0
    for name in leader.portrait.patches:
        assert np.asarray(open_picture(study, name))[..., :3].mean((0, 1)).argmax() == 0
    red = np.asarray(Image.open(photos / berry.photo_names[0]).resize((8, 8), Image.BOX))[..., 0] > 180
    assert berry.heat[0, 0][red].min() > berry.heat[0, 0][~red].max()
    assert np.asarray(open_picture(study, leader.picture))[24:40, 24:40, :3].mean((0, 1)).argmax() == 0


def test_concepts_rest_and_bias_equal_the_modules_own_logit(saved, photos):
    study = load_study(saved)
    sky = read_lens(study).classes[1]
    for row in (0, 7):
        path = photos / sky.photo_names[row]
        inputs = (torch.tensor(np.array(Image.open(path))).permute(2, 0, 1)[None] / 255 - 0.5) / 0.25
        logit = tiny_network()(inputs)[0, 2].item()
        found = explain_photo(study, path, MODEL, device="cpu")
        added = [concept["importance"] for concept in found["concepts"]]
        assert found["class"] == "sky" and found["agrees"]
        assert sum(added) + found["rest"] + found["bias"] == pytest.approx(logit, rel=0.01)
        assert sum(added) + found["rest"] + found["bias"] == pytest.approx(found["logit"], rel=0.01)
        assert sky.logits[row] == pytest.approx(logit, rel=0.01)
        np.testing.assert_allclose(sky.importance[row], added, atol=0.02)


def test_the_cluster_graph_keeps_strategies_apart():
    rng = np.random.default_rng(0)
    importances = np.repeat(5 * np.eye(3), 20, axis=0) + rng.normal(0, 0.3, (60, 3))
    places = real_umap_layout(importances, seed=0)
    nearest = (np.linalg.norm(places[:, None] - places, axis=2) + 1e9 * np.eye(60)).argmin(axis=1)
    assert np.array_equal(nearest // 20, np.arange(60) // 20)
    assert np.array_equal(places, real_umap_layout(importances, seed=0))
    for awkward in (importances[:8, :2], np.ones((8, 3))):
        assert np.isfinite(real_umap_layout(awkward, seed=0)).all()


@pytest.mark.parametrize(("size", "patch", "count"), [(224, 64, 16), (224, 80, 9), (224, 200, 4), (64, 23, 9)])
def test_patches_cover_the_whole_photo(size, patch, count):
    covered = np.zeros((size, size), bool)
    for top, left in patch_corners(size, patch):
        covered[top : top + patch, left : left + patch] = True
    assert covered.all() and len(patch_corners(size, patch)) == count


def test_one_seed_gives_one_study_with_or_without_the_cache(pellucid, photos):
    for name, more in {"a": ["--no-cache"], "b": [], "c": [], "d": ["--seed", 1]}.items():
        assert pellucid("explain", "lens", photos, *QUICK, *more, "-o", f"{name}.study").status == 0
    a, b, c, d = (Path(f"{name}.study").read_bytes() for name in "abcd")
    assert a == b == c != d


def test_a_killed_run_resumes_where_it_stopped(photos, tmp_path, monkeypatch):
    monkeypatch.setenv("PELLUCID_CACHE", str(tmp_path))
    options = PhotoOptions(model=MODEL, draft=True, picture_steps=2, device="cpu")
    code = f"""
import os
from pellucid.common.progress import Progress
from pellucid.explainers import PhotoOptions, explain_lens
class Dies(Progress):
    def update(self, task, done, total):
        if task == "Drawing concepts" and done > 0.55 * total:
            os._exit(9)
explain_lens({str(photos)!r}, {options!r}, concepts=3, picture_size=64, progress=Dies())
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    draw, seeds = illustrating.draw, []
    monkeypatch.setattr(illustrating, "draw", lambda *given: seeds.append(given[2].seed) or draw(*given))
    resumed = explain_lens(photos, options, concepts=3, picture_size=64)
    assert len(seeds) == 3
    assert resumed.files == explain_lens(photos, replace(options, cache=False), concepts=3, picture_size=64).files


def test_without_photos_the_fit_is_the_same_and_nothing_of_them_is_kept(saved, photos, tmp_path):
    study = explain_lens(photos, PhotoOptions(model=MODEL, picture_steps=0, keep_photos=False), concepts=3)
    assert study.fit == load_study(saved).fit and not study.files
    assert ".png" not in json.dumps(study.facts) and str(photos) not in json.dumps(study.facts)


def test_a_draft_takes_few_photos_and_says_what_it_is(pellucid, tmp_path):
    write_classes(tmp_path / "many", {"berry": ("red",)}, count=70)
    outcome = pellucid("explain", "lens", "many/berry", *QUICK, "--draft", "--colour-from", 65, "-o", "a.study")
    assert "berry, 64 photos" in outcome.out and "A draft" in outcome.out and "No concept does" in outcome.out


def test_a_fitted_head_is_the_one_that_is_explained(photos):
    notes = []
    progress = type("Notes", (Progress,), {"note": lambda self, message: notes.append(message)})()
    options = PhotoOptions(model=tiny_network(), fit_head=True, picture_steps=0)
    study = explain_lens(photos, options, concepts=3, progress=progress)
    found = explain_photo(study, photos / "sky" / "000.png", tiny_network())
    assert found["top_answer"] == "sky" and any("Fitting a linear head" in note for note in notes)
    assert found["logit"] == pytest.approx(read_lens(study).classes[1].logits[0], rel=0.01)
    renamed = read_lens(study.renamed({"class-1": "heaven"}, "user"))
    assert renamed.classes[1].concepts[0].aligned[0].name == "heaven"
    for group in renamed.classes:
        assert group.has_zero and group.concepts[0].aligned[1].cosine < 0
        assert min(concept.share for concept in group.concepts) >= 0
    assert sum(concept["importance"] for concept in found["concepts"]) + found["rest"] == pytest.approx(
        found["logit"], rel=0.01
    )


def test_scores_that_no_linear_layer_gives_are_refused_unless_a_head_is_fitted(photos):
    options = PhotoOptions(model=tiny_network().append(torch.nn.Softsign()), picture_steps=0)
    with pytest.raises(UserError, match="linear layer.*--fit-head"):
        explain_lens(photos, options, concepts=3)
    lens = read_lens(explain_lens(photos, replace(options, fit_head=True), concepts=3))
    assert lens.fitted_head and [group.concepts[0].aligned[0].name for group in lens.classes] == ["berry", "sky"]


def test_the_shares_of_a_users_head_of_few_classes_do_not_depend_on_its_bias(photos):
    def shares(shift):
        module = tiny_network()
        module[-1].bias.data += shift
        groups = read_lens(explain_lens(photos, PhotoOptions(model=module, picture_steps=0), concepts=3)).classes
        assert not any(group.shares_of_logit for group in groups)
        assert [group.concepts[0].aligned[0].name for group in groups] == ["berry", "sky"]
        return [concept.share for group in groups for concept in group.concepts]

    assert shares(-20) == pytest.approx(shares(30), abs=0.01)


@pytest.mark.parametrize(
    ("more", "phrase"),
    [
        (("--concepts", 1), "from 2 to 64"),
        (("--concepts", 9), "only 8 last features"),
        (("--concepts", 60), "Too few photos"),
        (("--concepts", 3, "--patch", 64), "--patch"),
        (("--picture-size", 9000), "4096"),
        (("--colour-from", 0), "--colour-from"),
    ],
)
def test_bad_settings_are_refused(pellucid, photos, more, phrase):
    assert pellucid("explain", "lens", photos, "--model", MODEL, *more, "-o", "a.study").refused(phrase)
    assert not Path("a.study").exists()


def test_a_head_that_pools_by_the_maximum_is_explained_exactly(photos):
    module = tiny_network()
    module[3] = torch.nn.AdaptiveMaxPool2d(1)
    study = explain_lens(photos, PhotoOptions(model=module, picture_steps=0), concepts=3)
    found = explain_photo(study, path := photos / "sky" / "000.png", module)
    logit = module((torch.tensor(np.array(Image.open(path))).permute(2, 0, 1)[None] / 255 - 0.5) / 0.25)[0, 2].item()
    added = sum(concept["importance"] for concept in found["concepts"])
    assert added + found["rest"] + found["bias"] == pytest.approx(logit, rel=0.01) and added > logit / 2


def test_a_new_photo_from_the_command_line(pellucid, saved):
    painting(("green", "green"), np.random.default_rng(5)).save("new.png")
    outcome = pellucid("explain", "photo", saved, "new.png", "--model", MODEL, "--toward", "sky")
    assert "for sky" in outcome.out and "prefers 'output 1'" in outcome.out and "sky-1" in outcome.out
    assert pellucid("explain", "photo", saved, "new.png").refused("--model")
    assert pellucid("explain", "photo", saved, "gone.png").refused("gone.png")
    assert pellucid("explain", "photo", saved, "new.png", "--model", MODEL, "--toward", "ski").refused("sky")


def test_a_larger_picture_keeps_its_composition_and_all_else(pellucid, saved):
    arguments = ("--concept", "berry-1", "--size", 192, "--steps", 20, "--model", MODEL)
    assert pellucid("redraw", saved, *arguments, "-o", "b.study").status == 0
    before, after, name = load_study(saved), load_study("b.study"), "pictures/berry-1.webp"
    assert open_picture(after, name).size == (192, 192) and read_portraits(after)["berry-1"].size == 192
    small, large = (np.asarray(open_picture(each, name).resize((16, 16)), float) for each in (before, after))
    assert abs(small - large)[small[..., 3] > 128].mean() < 4
    assert [key for key in before.files if before.files[key] != after.files[key]] == [name]
    assert (after.fit, after.names, after.facts["lens"]) == (before.fit, before.names, before.facts["lens"])
    assert "already" in pellucid("redraw", "b.study", *arguments, "-o", "b.study", "--force").err


def test_a_variant_on_the_sheet_is_the_one_that_its_seed_gives(pellucid, saved):
    load_study(saved).renamed({"sky-1": "Azure"}, "user").save("a.study")
    start = ("redraw", "a.study", "--concept", "azure", "--model", MODEL)
    assert pellucid(*start, "--variants", 2, "--seed", 5, "-o", "sheet.png").status == 0
    assert pellucid(*start, "--seed", 6, "--no-cache", "-o", "six.png").status == 0
    sheet, six = np.asarray(Image.open("sheet.png"), float), np.asarray(Image.open("six.png").resize((480, 480)), float)
    first, second = (abs(sheet[68:548, x : x + 480] - six[..., :3])[six[..., 3] == 255].mean() for x in (24, 528))
    assert second < 2 < 10 < first
    assert pellucid(*start, "--steps", 2, "-o", "b.study").status == 0
    study = load_study("b.study")
    assert {name for name in study.files if "/sky-1" in name} == set(read_portraits(study)["sky-1"].files())


@pytest.mark.parametrize(
    ("more", "phrase"),
    [
        (("--concept", "sky-9", "-o", "b.study"), "Did you mean"),
        (("--concept", "concept 1", "-o", "b.study"), "berry-1, sky-1"),
        (("--concept", "sky-1", "--size", 5000, "-o", "b.study"), "4096"),
        (("--concept", "sky-1", "--variants", 2, "-o", "b.gif"), ".png"),
        (("--concept", "sky-1", "--concept", "sky-2", "-o", "b.png"), "one concept"),
    ],
)
def test_redraw_refuses(pellucid, saved, more, phrase):
    assert pellucid("redraw", saved, *more).refused(phrase)


@pytest.mark.parametrize("fine_tuned", [False, True])
def test_a_real_network_on_real_photos(pellucid, real_data, fine_tuned):
    import timm

    try:
        module = timm.create_model("resnet18.tv_in1k", pretrained=True).eval()
    except Exception as error:
        pytest.skip(f"the network cannot be downloaded ({type(error).__name__})")
    for name in ("flamingo", "starfish"):
        Path("photos", name).mkdir(parents=True)
        for path in sorted((real_data / "photos" / name).iterdir())[:10]:
            Path("photos", name, path.name).write_bytes(path.read_bytes())
    network, output = ["--model", "resnet18.tv_in1k"], 327
    if fine_tuned:
        head, output = module.fc, 0
        module.reset_classifier(2)
        module.fc.load_state_dict({"weight": head.weight[[327, 130]] + 0.01, "bias": torch.tensor([1.0, -1.0])})
        torch.save({"state_dict": {f"module.{key}": value for key, value in module.state_dict().items()}}, "ours.pt")
        network += ["--weights", "ours.pt"]
    settings = ("--concepts", 3, "--picture-steps", 1, "--picture-size", 64, "--patch", 160, "--input-size", 192)
    assert (
        pellucid("explain", "lens", "photos", *network, *settings, *["--draft"] * fine_tuned, "-o", "a.study").status
        == 0
    )
    starfish = read_lens(load_study("a.study")).classes[1]
    assert starfish.concepts[0].aligned[0].output == output and abs(starfish.unexplained) < 0.4

    Image.open(sorted((real_data / "photos" / "starfish").iterdir())[20]).resize((192, 192)).save("new.png")
    found = json.loads(pellucid("explain", "photo", "a.study", "new.png", *network, "--json").out)
    pixels = (np.array(Image.open("new.png")) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    logit = module(torch.tensor(pixels, dtype=torch.float32).permute(2, 0, 1)[None])[0, output].item()
    added = sum(concept["importance"] for concept in found["concepts"])
    assert found["class"] == "starfish" and added > logit / 2
    assert added + found["rest"] + found["bias"] == pytest.approx(logit, rel=0.02)
