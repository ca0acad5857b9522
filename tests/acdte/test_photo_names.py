import json
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import photo_fixtures
import pytest
from acdte_studies import made_up_study
from photo_fixtures import painting, write_classes
from PIL import Image

from pellucid.common.errors import UserError
from pellucid.explainers.acdte import Findings, read_explanation
from pellucid.explainers.study import load_study
from pellucid.explainers.vision.name_digests import NameDigests
from pellucid.sketches.acdte.model import Params, prepare, without_photo_name

NAMES = ["cats/Client_1984/scan_1.jpg", "cats/Zoë.jpg", "cats/1.jpg", "dogs/1.jpg", "1.jpg", "a/2.jpg", "b/2.jpg"]
NAMES += [f"{row}.png" for row in range(len(NAMES), 30)]


@pytest.fixture(scope="module", params=["names", "digests"])
def study(request):
    made = made_up_study(2, 2, len(NAMES), with_photos=True)
    digests = {"photo_names": [], "name_digests": NameDigests.of(NAMES, "salt").model_dump()}
    own = made.facts["acdte"] | ({"photo_names": NAMES} if request.param == "names" else digests)
    return replace(made, facts=made.facts | {"acdte": own})


def followed(study, params):
    return prepare(study, params, np.random.default_rng(0)).start.followed


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("cats/Client_1984/scan_1.jpg", 0),
        ("CATS/client 1984/SCAN_1.JPG", 0),
        ("scan_1.jpg", 0),
        ("Client_1984/scan_1.jpg", 0),
        (r".\photos\cats\Client_1984\scan_1.jpg", 0),
        (unicodedata.normalize("NFD", "zoë.jpg"), 1),
        ("dogs/1.jpg", 3),
        ("photos/dogs/1.jpg", 3),
        ("1.jpg", 4),
        ("7", 6),
    ],
)
def test_a_photo_is_found_by_its_name_and_passed_on_as_a_number(study, name, row):
    assert followed(study, Params(photo=name)) == row
    assert without_photo_name(study, Params(photo=name)) == Params(photo=row + 1)


@pytest.mark.parametrize(("name", "reason"), [("2.jpg", "Several photos"), ("dogs/scan_1.jpg", "no photo"), ("", "no")])
def test_a_name_that_means_no_one_photo_is_refused(study, name, reason):
    with pytest.raises(UserError, match=reason):
        followed(study, Params(photo=name))


def test_labels_and_names_pick_the_same_photo_within_a_class(study):
    explanation = read_explanation(study)
    row = np.flatnonzero(explanation.folders == 1)[-1]
    label = f"daisy {(explanation.folders == 1).sum()}"
    for name in (label, NAMES[row]):
        params = Params.model_validate({"photo": name, "class": "daisy"})
        assert followed(study, params) == followed(study, without_photo_name(study, params)) == row
    assert followed(study, Params(photo=label)) == row


def test_a_still_holds_the_photos_number_and_not_its_name(pellucid, study):
    study.save("a.study")
    assert pellucid("still", "a.study", "--set", f"photo={NAMES[0]}", "--size", "96x54", "-o", "a.png").status == 0
    with Image.open("a.png") as still:
        assert '"photo":1,' in str(still.text)
        assert "scan_1" not in str(still.text)


def test_digests_are_the_same_on_every_system_and_differ_between_studies():
    assert NameDigests.of(["cats/A.jpg"], "salt").photos == (("4982b9875274", "459593ed01db"),)
    assert NameDigests.of(["cats/A.jpg"], "pepper").photos[0][0] != "4982b9875274"


@pytest.mark.parametrize("kind", ["lens", "acdte"])
def test_a_study_holds_no_name_below_the_class_unless_asked(pellucid, tmp_path, kind):
    pytest.importorskip("torch")
    secret = tmp_path / "Secret"
    for path in list(write_classes(secret / "photos").glob("*/*.png")):
        for root in ("photos", "masks"):
            (secret / root / path.parent.name / "Secret_client").mkdir(parents=True, exist_ok=True)
        name = f"{path.parent.name}/Secret_client/secret_{path.name}"
        Image.fromarray((np.asarray(Image.open(path)).std(axis=2) > 30).astype(np.uint8)).save(secret / "masks" / name)
        path.rename(secret / "photos" / name)
    painting(("red",), np.random.default_rng(9)).save(secret / "secret_query.png")
    Image.new("L", (64, 64)).save(secret / "masks" / "secret_query.png")
    (secret / "net.py").write_bytes(Path(photo_fixtures.__file__).read_bytes())
    command = ["explain", kind, secret / "photos", "--model", f"{secret / 'net.py'}:tiny_network", "--draft"]
    command += ["--picture-steps", 0, *["--concepts", 3] * (kind == "lens")]
    command += ["--query", secret / "secret_query.png", "--segmenter", secret / "masks"] * (kind == "acdte")
    assert pellucid(*command, "-o", "a.study").status == 0
    with zipfile.ZipFile("a.study") as archive:
        assert not [name for name in archive.namelist() if b"secret" in (name.encode() + archive.read(name)).lower()]
    assert '"sky ' in pellucid("inspect", "a.study", "--json").out
    if kind == "acdte":
        study = load_study("a.study")
        assert followed(study, Params(photo="leaf/Secret_client/secret_002.png")) == 14
        assert followed(study, Params(photo="secret_query.png")) == 36
        assert Findings.of(study).as_json()["query"]["photo"] == "the query"
    assert pellucid(*command, "--keep-names", "-o", "b.study").status == 0
    assert "leaf/Secret_client/secret_002.png" in json.dumps(load_study("b.study").facts)
