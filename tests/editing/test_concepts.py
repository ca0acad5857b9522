"""Hiding concepts, and choosing their names, pictures and patches."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from edited_studies import acdte_study, lens_study, photo
from hypothesis import given
from hypothesis import strategies as st
from lens_fixtures import made_up_study
from PIL import Image

from pellucid.explainers import editing, load_study, read_explanation, read_lens
from pellucid.explainers.naming.suggestions import with_alternatives
from pellucid.explainers.portraits import open_picture, read_portraits
from pellucid.explainers.study import Study

STUDIES = [made_up_study(1, 5, 12, pictures=False, bias=bias) for bias in (0.1, -40.0)]


def test_the_samples_have_both_kinds_of_share():
    assert [read_lens(study).classes[0].shares_of_logit for study in STUDIES] == [True, False]


@given(st.sampled_from(STUDIES), st.sets(st.integers(0, 4), min_size=1, max_size=4))
def test_what_a_hidden_concept_added_joins_the_rest(study, ranks):
    before, shown = read_lens(study).classes[0], [rank for rank in range(5) if rank not in ranks]
    edited = editing.hide(study, *(before.concepts[rank].key for rank in ranks))
    after = read_lens(edited).classes[0]
    assert after.concepts == tuple(before.concepts[rank] for rank in shown)
    assert np.array_equal(after.heat, before.heat[:, shown])
    assert after.led_by_rest.tolist() == [rank in ranks for rank in before.importance.argmax(axis=1)]
    whole = (np.array([one.share for one in after.concepts]), after.unexplained, after.shares_of_logit)
    for parts, rest, of_logit in (whole, *map(after.photo_shares, range(12))):
        assert (parts if of_logit else abs(parts)).sum() + rest == pytest.approx(1, abs=1e-5)
    assert np.array_equal(after.photo_shares(3).concepts, before.photo_shares(3).concepts[shown])
    assert editing.show(edited, *(one.key for one in before.concepts)).facts == study.facts


def test_hiding_from_the_command_line_keeps_recipes_and_translations(pellucid):
    lens_study().save("a.study")
    assert pellucid("words", "a.study", "-o", "de.toml").status == 0
    Path("de.toml").write_text(Path("de.toml").read_text("utf-8").replace('"concept 2"', '"zwei"'), "utf-8")
    assert pellucid("still", "a.study", "--set", "concept=1", "--size", "64x36", "-o", "a.png").status == 0
    assert pellucid("edit", "a.study", "--hide", "thing_1-1", "--hide", "THING_2-2").status == 0
    first, second = json.loads(pellucid("inspect", "a.study", "--json").out)["classes"]
    assert [one["hidden"] for one in (*first["concepts"], *second["concepts"])] == [1, 0, 0, 0, 1, 0]
    assert first["unexplained"] + sum(one["share"] for one in first["concepts"][1:]) == pytest.approx(1)
    assert "Hidden, and counted as unexplained: thing_1-1" in pellucid("inspect", "a.study").out
    assert pellucid("still", "a.png", "-o", "b.png").status == 0
    assert pellucid("rename", "a.study", "de.toml").status == 0
    assert pellucid("words", "a.study", "--readable", "-o", "few.toml").status == 0
    names = tomllib.loads(Path("few.toml").read_text("utf-8"))["names"]
    assert names["thing_1-2"] == "zwei" and not {"thing_1-1", "thing_2-2"} & names.keys()


def test_the_tree_keeps_a_hidden_question_without_its_picture():
    before = read_explanation(acdte_study())
    asked = before.tree.nodes[0].concept
    after = read_explanation(editing.hide(acdte_study(), before.concepts[asked].name))
    assert before.concepts[asked].picture and after.concepts[asked].portrait is None
    assert (after.tree, after.fidelity) == (before.tree, before.fidelity)
    assert [one.hidden for one in after.concepts] == [index == asked for index in range(len(after.concepts))]


def test_names_pictures_and_patches_are_chosen_and_follow_a_refit(pellucid):
    key, study = "thing_1-2", with_alternatives(lens_study(), {"thing_1-2": ["fur", "whiskers"]})
    study.save("a.study")
    Image.fromarray(photo(99)).save("mine.png")
    options = f"--name {key}=#2 --picture {key}=mine.png --patches {key}=3,1 --hide thing_2-1 --feature secret-loan"
    assert pellucid("edit", "a.study", *options.split()).status == 0
    lens_study(shift=2).save("refit.study")
    assert pellucid("rename", "refit.study", "a.study").status == 0
    for file in ("a.study", "refit.study"):
        edited = load_study(file)
        found = {one.key: one for one in editing.concepts(edited)}
        assert (found[key].name, found[key].source, found["thing_2-1"].hidden) == ("whiskers", "model-labelled", True)
        assert (found[key].patches, found[key].spare_patches) == (
            (f"patches/{key}/2.webp", f"patches/{key}/0.webp"),
            (f"patches/{key}/1.webp",),
        )
        pixels = np.asarray(open_picture(edited, found[key].picture), int)
        assert abs(pixels[24:40, 24:40, :3] - photo(99)[24:40, 40:56]).mean() < 6 and not pixels[0, :, 3].any()
        assert [one.name for one in editing.photos(edited) if one.featured] == ["cats/secret-loan.jpg"]
        assert len(editing.variants(edited, key)) == 2
    assert (
        pellucid("edit", "a.study", "--picture", f"{key}=1", "--drop-variants", key, "--patches", f"{key}=all").status
        == 0
    )
    restored = load_study("a.study")
    assert dict(restored.files) == dict(study.files)
    assert read_portraits(restored)[key] == read_portraits(study)[key].model_copy(update={"chosen": True})


def test_a_variant_is_taken_from_a_redrawn_study():
    study, key = lens_study(), "thing_2-1"
    redrawn = replace(study, files={**study.files, f"pictures/{key}.webp": study.files["pictures/thing_1-1.webp"]})
    kept = editing.add_variant(editing.add_variant(study, key, redrawn), key, redrawn)
    assert [(one.number, one.current) for one in editing.variants(kept, key)] == [(1, True), (2, False)]
    assert editing.variants_by_concept(kept)[key] == editing.variants(kept, key)
    assert editing.choose_variant(kept, key, 2).files[f"pictures/{key}.webp"] == study.files["pictures/thing_1-1.webp"]


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("--hide thing_1-9", "no concept 'thing_1-9'"),
        ("--hide thing_1-1 --hide thing_1-2 --hide thing_1-3", "needs one concept"),
        ("--hide thing_1-1 --show thing_1-1", "both"),
        ("--hide thing_1-1 --picture thing_1-1=7", "no picture 7"),
        ("--picture thing_1-1=gone.png", "gone.png"),
        ("--patches thing_1-1=1,4", "'4' is not the number"),
        ("--name thing_1-1", "KEY=TEXT"),
        ("--withdraw öbject_1.jpg", "Several photos"),
        ("--withdraw nothing.jpg", "no photo 'nothing.jpg'"),
        ("--hide thing_1-1 -o taken.study", "already exists"),
    ],
)
def test_a_refused_edit_changes_nothing(pellucid, options, phrase):
    for file in ("a.study", "taken.study"):
        lens_study().save(file)
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert pellucid("edit", "a.study", *options.split()).refused(phrase)
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_failure_while_saving_keeps_the_original(tmp_path):
    lens_study().save(file := tmp_path / "a.study")
    before = file.read_bytes()

    def unwritable(study: Study):
        return replace(study, arrays={**study.arrays, "last": np.array([None])})

    with pytest.raises(ValueError, match="pickle"):
        editing.change_study(file, unwritable)
    assert list(tmp_path.iterdir()) == [file] and file.read_bytes() == before


def test_released_and_built_in_studies_are_edited_as_copies(pellucid):
    assert pellucid("edit", "lens", "--hide", "daisy-1").refused("-o FILE.study")
    released = Path(__file__).parents[1] / "fixtures/version-1"
    assert pellucid("edit", released / "table.study", "--hide", "x", "-o", "a.study").refused("Only LENS and ACDTE")
    assert pellucid("edit", released / "acdte.study", "--hide", "c48", "-o", "a.study").status == 0
    assert "(hidden)" in pellucid("edit", "a.study").out
