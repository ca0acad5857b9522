"""Withdrawing photos, and captioning them from a table."""

import hashlib
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter
from edited_studies import acdte_study, lens_study, photo, shows
from PIL import Image

from pellucid.cli.studies import save_study
from pellucid.common.errors import UserError
from pellucid.explainers import editing, load_study, read_lens
from pellucid.explainers.editing import Caption, finding

TABLE = (
    "File,Title,Accession number,Photographer\nsecret-loan.jpg,Lent vase,007,Ana Núñez\ndogs/öbject_2,Jug,1999.10,\n"
)
CAPTIONS = {
    3: Caption(title="Lent vase", accession="007", photographer="Ana Núñez"),
    10: Caption(title="Jug", accession="1999.10"),
}


def members(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def showing(file, number):
    pictures = {name: content for name, content in members(file).items() if not name.endswith((".npy", ".json"))}
    return {name for name, content in pictures.items() if shows(content, number)}


def captions(study):
    return {row: one.caption for row, one in enumerate(editing.photos(study)) if one.caption}


@pytest.mark.parametrize("make", [lens_study, acdte_study])
def test_nothing_of_a_withdrawn_photo_stays(pellucid, make):
    study = make()
    study.save("a.study")
    key = next(one.key for one in editing.concepts(study) if one.patches)
    Image.fromarray(photo(3)).save("copy.png")
    with zipfile.ZipFile("a.study", "a") as archive:
        archive.write("copy.png", "left/by-a-zip-tool.png")
    Path("t.csv").write_text(TABLE, "utf-8")
    options = f"--captions t.csv --feature secret-loan --patches {key}=1,3 --picture {key}=copy.png --name {key}=handle"
    assert pellucid("edit", "a.study", *options.split()).status == 0
    before, others = showing("a.study", 3), showing("a.study", 2)
    assert {name.split("/")[0] for name in before} == {"photos", "patches", "pictures", "left"}

    outcome = pellucid("edit", "a.study", "--withdraw", "SECRET-LOAN.JPG", "-o", "b.study")
    assert "a.study still holds" in outcome.out and "b.study still" not in outcome.out
    assert not showing("b.study", 3) and showing("b.study", 2) == others
    everything = b"".join(members("b.study").values()).decode("utf-8", "replace")
    assert "Jug" in everything and not any(text in everything for text in ("secret", "Lent vase", "Núñez"))
    assert "segments/3.png" not in members("b.study")
    old, new = (json.loads(pellucid("inspect", file, "--json").out) for file in ("a.study", "b.study"))
    if study.kind == "lens":
        heat = np.load(io.BytesIO(members("b.study")["arrays/classes/0/heat.npy"]))
        assert np.ptp(heat, axis=(2, 3)).any(axis=1).tolist() == [row != 3 for row in range(8)]
        assert [one["share"] for one in new["classes"][0]["concepts"]] == [
            one["share"] for one in old["classes"][0]["concepts"]
        ]
    else:
        assert new["fidelity"] == old["fidelity"]
    assert load_study("b.study").names == load_study("a.study").names
    assert pellucid("edit", "b.study", "--picture", f"{key}=copy.png").refused("withdrawn")
    assert pellucid("still", "b.study", "--size", "64x36", "-o", "b.png").status == 0


def test_no_later_fit_brings_a_withdrawn_photo_back(pellucid):
    lens_study(names="digests").save("a.study")
    lens_study().save("backup.study")
    Path("t.csv").write_text(TABLE, "utf-8")
    for file in ("a.study", "backup.study"):
        assert pellucid("edit", file, "--captions", "t.csv").status == 0
    assert pellucid("edit", "a.study", "--withdraw", "secret-loan.jpg").status == 0
    assert not editing.PhotoFinder(load_study("a.study")).named("secret-loan.jpg")
    assert pellucid("rename", "a.study", "backup.study").status == 0
    assert captions(load_study("a.study")) == {10: CAPTIONS[10]}
    for shift in (1, 5):
        refit = save_study(lens_study(shift), Path("a.study"), force=True)
        assert np.flatnonzero(read_lens(refit).classes[0].withdrawn).tolist() == [(3 - shift) % 8]
        assert captions(refit) == {8 + (2 - shift) % 8: CAPTIONS[10]}
        assert not showing("a.study", 3) and b"secret" not in members("a.study")["study.json"]


def test_a_study_without_names_knows_its_photos_by_sight(pellucid):
    lens_study(names="none").save("a.study")
    for name, number in (("cats/secret-loan.jpg", 3), ("dogs/Öbject_2.JPG", 10), ("dogs/other.jpg", 11)):
        Path("photos", name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(photo(number, (600, 400))).save(Path("photos", name))
    Path("t.csv").write_text(TABLE, "utf-8")
    assert pellucid("edit", "a.study", "--captions", "t.csv").refused("--originals")
    assert pellucid("edit", "a.study", "--captions", "t.csv", "--originals", "photos").status == 0
    assert captions(load_study("a.study")) == CAPTIONS
    assert pellucid("edit", "a.study", "--withdraw", "photos/dogs/other.jpg", "--withdraw", "Thing 1 1").status == 0
    assert [one.withdrawn for one in editing.photos(load_study("a.study"))] == [row in (0, 11) for row in range(16)]


@pytest.mark.parametrize("names", ["names", "digests"])
@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode(),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        ("Our objects, 2030\n\n" + TABLE.replace("007", '"=""007"""').replace("1999", "'1999") + ",,,\n").encode(
            "utf-8-sig"
        ),
        TABLE.replace("File", "FILE_NAME")
        .replace(" number", " No.")
        .replace("secret-loan.jpg", r"D:\cats\Secret-Loan.tif")
        .encode(),
    ],
)
def test_tables_as_people_save_them(tmp_path, content, names):
    (tmp_path / "t.csv").write_bytes(content)
    report = editing.attach_captions(lens_study(names=names), tmp_path / "t.csv")
    assert (captions(report.study), report.notes) == (CAPTIONS, ())


def test_a_whole_collections_table_costs_about_one_digest_a_row(tmp_path, monkeypatch):
    study, digested = lens_study(names="digests"), []
    monkeypatch.setattr(finding, "_THOROUGH_MISSES", 3)
    monkeypatch.setattr(hashlib, "scrypt", lambda *a, real=hashlib.scrypt, **k: digested.append(a) or real(*a, **k))
    others = "".join(f"stores/room/{row}.jpg,{'Long ' * 99},,\n" for row in range(60))
    (tmp_path / "t.csv").write_text(TABLE + others + f"1999.10.png,{'Long ' * 99},,\n", "utf-8")
    report = editing.attach_captions(study, tmp_path / "t.csv")
    assert captions(report.study) == CAPTIONS and len(digested) < 100
    assert "60 rows left out" in report.notes[0] and "title has more than 300 letters: row 64" in report.notes[1]


def test_a_workbook_and_the_rows_that_are_left_out(tmp_path):
    rows = [
        ["Bild", "Titel", "Inv. no"],
        ["1999.10", "Bowl", "1999.10"],
        ["secret-loan", "Vase", 7],
        ["gone.jpg", "A", ""],
    ]
    rows += [["Öbject_1.jpg", "Twice", ""], ["1999.10.png", "Another bowl", ""]]
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Read me")
        sheet = book.add_worksheet("Objects")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    report = editing.attach_captions(acdte_study(), tmp_path / "t.xlsx", columns={"file": "bild", "title": "Titel"})
    assert captions(report.study) == {
        12: Caption(title="Bowl", accession="1999.10"),
        3: Caption(title="Vase", accession="7"),
    }
    expected = ("no photo: row 4", "several photos", "earlier row has: row 6", "number or a date in row 3")
    assert all(phrase in note for phrase, note in zip(expected, report.notes, strict=True))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Bild,Titel\na.jpg,b\n", "--column"),
        ("file,title\nsecret-loan.jpg,Vase, blue\n", "row 2 has more than"),
        ('file,title\nsecret-loan.jpg,"Vase\n1999.10.png,Bowl\n', "row 2 is never closed"),
        ("file,title\na.jpg,b\n", "No row"),
        ("", "needs a row of headings"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, text, phrase):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(UserError, match=phrase):
        editing.attach_captions(lens_study(), tmp_path / "t.csv")
