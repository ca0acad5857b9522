import copy
import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lens_fixtures import made_up_study
from PIL import Image

from pellucid import sketches
from pellucid.common.errors import UserError
from pellucid.explainers import load_study, read_lens
from pellucid.explainers import study as study_file
from pellucid.explainers.lens import Findings
from pellucid.explainers.lens.writing import concept_keys
from pellucid.explainers.portraits import open_picture

SHIPPED = Path(sketches.__file__).parent / "lens" / "lens.study"


@pytest.fixture(scope="module")
def study():
    return made_up_study(thumbnails=True)


def test_inspect_prints_shares_that_add_up_and_pictures_that_exist(pellucid, study):
    study.save("a.study")
    found = json.loads(pellucid("inspect", "a.study", "--json").out)
    assert found["kind"] == "lens"
    for group in found["classes"]:
        added, logits = np.array(group["each_photo"]["importance"]), group["each_photo"]["logit"]
        shares = [concept["share"] for concept in group["concepts"]]
        np.testing.assert_allclose(shares, added.sum(axis=0) / sum(logits))
        assert sum(shares) + group["unexplained"] == pytest.approx(1)
        assert sum(concept["dominant"] for concept in group["concepts"]) == group["photos"] == 30
        for concept in group["concepts"]:
            assert concept["coloured"] == (concept["dominant"] >= 10)
            assert concept["picture"] in zipfile.ZipFile("a.study").namelist()
            assert len(concept["aligned"]) == 5


def test_the_tables_show_names_as_they_are(pellucid, study):
    study.renamed({"thing_1-2": "[red]fur[/]"}, "user").save("a.study")
    printed = pellucid("inspect", "a.study").out
    assert "[red]fur[/]" in printed and "unexplained" in printed


def test_shares_of_a_negative_logit_are_not_offered_as_such(pellucid):
    study = made_up_study(bias=-100, pictures=False)
    group = read_lens(study).classes[0]
    assert not group.shares_of_logit
    assert group.concepts[0].share > 0 and sum(abs(concept.share) for concept in group.concepts) <= 1
    study.save("a.study")
    assert "shares of the evidence" in pellucid("inspect", "a.study").out


def test_the_similar_concept_is_the_nearest_concept_of_another_class(study):
    twin = study.arrays["classes/1/bank"].copy()
    twin[3] = study.arrays["classes/0/bank"][1]
    (similar,) = read_lens(replace(study, arrays={**study.arrays, "classes/1/bank": twin})).similar_concepts(0, 1)
    assert similar == (1, "thing_2-4", pytest.approx(1))


@given(
    st.lists(
        st.sampled_from(["class", "output", "a", "A", "a2", "a-1", "猫", "犬", "Möwe", "../x"]) | st.text(), max_size=8
    )
)
def test_keys_are_distinct_safe_file_names_whatever_the_folders_are_called(names):
    keys = [key for keys in concept_keys([SimpleNamespace(name=name, bank="12") for name in names]) for key in keys]
    assert len(set(keys)) == len(keys)
    assert all(key.isascii() and key.replace("-", "").replace("_", "").isalnum() for key in keys)
    assert not any(key.startswith(("class-", "output-")) for key in keys)


def test_keys_keep_the_letters_that_have_a_plain_form():
    assert concept_keys([SimpleNamespace(name="Straßen, Möwen", bank="1")]) == [["strassen_mowen-1"]]


def test_each_missing_or_misshapen_part_is_refused(study):
    damaged = [replace(study, names={}), replace(study, facts={}), replace(study, files={}), replace(study, kind="x")]
    for name, array in study.arrays.items():
        for wrong in (array[None], array[:1], np.full(array.shape, np.nan)):
            damaged.append(replace(study, arrays={**study.arrays, name: wrong}))
        damaged.append(replace(study, arrays={key: value for key, value in study.arrays.items() if key != name}))
    for each in damaged:
        with pytest.raises(UserError):
            [group.heat for group in read_lens(each).classes]


def test_a_truncated_oversized_or_newer_study_is_refused(pellucid, study, monkeypatch):
    study.save("whole.study")
    Path("cut.study").write_bytes(Path("whole.study").read_bytes()[:5000])
    assert pellucid("inspect", "cut.study").refused("cut short")
    with monkeypatch.context() as patch:
        patch.setattr(study_file, "FORMAT_VERSION", study_file.FORMAT_VERSION + 1)
        study.save("newer.study")
    assert pellucid("inspect", "newer.study").refused("newer Pellucid")
    monkeypatch.setattr(study_file, "MAX_TOTAL_BYTES", 1000)
    assert pellucid("inspect", "whole.study").refused("too large")


def test_pictures_are_written_with_their_transparency_and_never_over_a_file(pellucid, study):
    study.save("a.study")
    Path("out").mkdir()
    Path("out/thing_2-4.png").write_text("mine")
    assert pellucid("inspect", "a.study", "--pictures", "out").refused("already exists")
    assert [path.name for path in Path("out").iterdir()] == ["thing_2-4.png"]
    assert pellucid("inspect", "a.study", "--pictures", "out", "--force").status == 0
    assert len(list(Path("out").iterdir())) == 9
    assert np.array_equal(Image.open("out/thing_2-4.png"), open_picture(study, "pictures/thing_2-4.webp"))
    assert np.asarray(Image.open("out/contact-sheet.png")).std() > 20


def test_many_concepts_get_several_sheets_and_none_is_refused(pellucid):
    made_up_study(concepts=13, pictures=False, thumbnails=True).save("many.study")
    assert pellucid("inspect", "many.study", "--pictures", "out").status == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["contact-sheet-1.png", "contact-sheet-2.png"]
    made_up_study(pictures=False).save("bare.study")
    assert pellucid("inspect", "bare.study", "--pictures", "none").refused("no concept pictures")


def test_a_key_cannot_lead_out_of_the_folder(pellucid, study):
    facts = copy.deepcopy(study.facts)
    facts["portraits"]["../outside"] = facts["portraits"]["thing_1-1"]
    replace(study, facts=facts, names={**study.names, "../outside": study.names["thing_1-1"]}).save("a.study")
    assert pellucid("inspect", "a.study", "--pictures", "out").refused("damaged")
    assert not Path("outside.png").exists()


def test_reading_needs_no_heavy_library():
    code = (
        "import sys; from pellucid.explainers import load_study, read_lens, write_pictures;"
        "read_lens(load_study(sys.argv[1])); assert not {'torch', 'sklearn', 'scipy', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, SHIPPED], check=True)


def test_the_shipped_study_is_small_named_credited_and_holds_no_photo():
    study = load_study(SHIPPED)
    lens = read_lens(study)
    assert SHIPPED.stat().st_size <= 17e6 and len(lens.classes) == 10 and Findings.of(study).as_json()["credits"]
    assert all(name.startswith(("pictures/", "snapshots/")) for name in study.files)
    for group in lens.classes:
        assert {concept.source for concept in group.concepts} == {"model-labelled"}
        sizes = [Image.open(io.BytesIO(study.files[concept.picture])).width for concept in group.concepts]
        assert sizes == [concept.portrait.size for concept in group.concepts] and len(sizes) == 6
        assert sizes[0] >= 2560 and min(sizes[:3]) >= 1024
    assert len({concept.name for group in lens.classes for concept in group.concepts}) == 60


def test_the_kinds_that_help_lists_import_nothing_heavy_and_reach_their_explainer_when_used():
    code = (
        "import sys; from pellucid.cli.kinds import acdte, lens;"
        "assert not {'numpy', 'pydantic', 'PIL'} & set(sys.modules);"
        "from pellucid.explainers import load_study;"
        "assert lens.kind.read(load_study(sys.argv[1])).lens.classes"
    )
    subprocess.run([sys.executable, "-c", code, SHIPPED], check=True)
