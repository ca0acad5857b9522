"""The studio's files: what it may open, how it changes them, and undoing."""

import os
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import pytest

pytest.importorskip("nicegui")

import edited_studies
import lens_fixtures
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydantic import Field

from pellucid.cli.app import app
from pellucid.cli.export import print_, still, video
from pellucid.common.errors import UserError
from pellucid.common.toml_text import with_sections, with_value
from pellucid.engine import BaseParams, HexColor, Palette
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.venue.exhibition import read_exhibition
from pellucid.engine.venue.programme import load_programme
from pellucid.explainers import editing
from pellucid.sketches.catalog import load_piece, words_of
from pellucid.studio.controls import command_options, controls_of
from pellucid.studio.files.history import Conflict
from pellucid.studio.files.photo_folders import photo_counts
from pellucid.studio.files.study import StudyFile, editing_of
from pellucid.studio.files.translation import TranslationFile
from pellucid.studio.session import NotChosen, Session

EXAMPLE = (Path(__file__).resolve().parents[2] / "examples/exhibition.toml").read_text("utf-8")
PIECES = tomllib.loads(EXAMPLE)["pieces"]
TEXTS = st.text() | st.text(alphabet='ab"\\\n\r#[] ') | st.just('x\n[[pieces]]\n# y\npiece = "z"')


@pytest.fixture
def session(tmp_path):
    opened = Session(tmp_path / "museum", {"still": still, "video": video, "print": print_})
    yield opened
    opened.close()


def exhibition(session, text, encoding="utf-8"):
    (session.folder.root / "exhibition.toml").write_bytes(text.encode(encoding))
    return session.open_exhibition()


def comments(text):
    return {line.partition("#")[2].strip() for line in text.splitlines()}


@given(st.permutations(range(len(PIECES))), TEXTS)
def test_any_text_and_any_order_are_saved_exactly_and_keep_every_comment(order, text):
    changed = with_value(EXAMPLE, ("pieces", 0, "wall_text"), text)
    changed = with_sections(changed, "pieces", [*order, {"piece": "title", "title": text}])
    pieces = [{**PIECES[0], "wall_text": text}, *PIECES[1:]]
    expected = [*(pieces[index] for index in order), {"piece": "title", "title": text}]
    assert tomllib.loads(changed) == {**tomllib.loads(EXAMPLE), "pieces": expected}
    assert comments(EXAMPLE) <= comments(changed)


def test_a_comment_moves_with_its_piece_and_one_between_pieces_stays():
    a, b = '# On loan\n[[pieces]]\npiece = "a"\n[pieces.set]\nx = 1\n', '[[pieces]]\npiece = "b" # Ours\n'
    assert with_sections(f"\n{a}\n# Upstairs\n\n{b}", "pieces", [1, 0]) == f"\n{b}\n# Upstairs\n\n{a}"


@pytest.mark.parametrize(
    "text", ['pieces = [{piece = "lens"}, {piece = "mlp"}]', '[[pieces]]\npiece="lens"\n[[ "pieces" ]]\npiece="mlp"']
)
def test_pieces_that_are_written_in_other_ways_can_be_arranged(session, text):
    file = exhibition(session, text)
    file.set("", ("pieces", 0, "set", "theme"), "paper")
    file.arrange("", ["mlp", "lens"])
    assert file.content["pieces"] == [{"piece": "mlp"}, {"piece": "lens", "set": {"theme": "paper"}}]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_keeps_its_line_ends_and_undo_restores_its_bytes(session, encoding):
    original = '# Große Halle\r\n[[pieces]]\r\npiece = "mlp"\r\n'
    file = exhibition(session, original, encoding)
    file.set("Seed", ("pieces", 0, "seed"), 4)
    assert file.path.read_bytes() == (changed := f"{original}seed = 4\r\n".encode())
    assert session.history.undo() == "Seed" and file.path.read_bytes() == original.encode(encoding)
    assert session.history.redo() == "Seed" and file.path.read_bytes() == changed


def test_a_file_without_pieces_keeps_playing_the_usual_ones(session):
    exhibition(session, "idle = 9\n").set("", ("pieces", 1, "seed"), 2)
    saved = read_exhibition(session.folder.path("exhibition.toml"))
    assert [(one.piece, one.seed) for one in saved.pieces] == [("perceptron", 1), ("lens", 2), ("acdte", 1)]


def test_two_pieces_of_one_sort_keep_their_names_and_so_their_translations(session):
    file = exhibition(session, '[[pieces]]\npiece = "mlp"\nseed = 1\n[[pieces]]\npiece = "mlp"\nseed = 2\n')
    file.arrange("", ["mlp-2", "mlp"])
    names = file.arrange("", ["mlp-2", "mlp", {"piece": "mlp", "seed": 3}])
    assert names[:2] == ["mlp-2", "mlp"] and [entry["seed"] for entry in file.entries.values()] == [2, 1, 3]


def test_a_change_elsewhere_is_neither_overwritten_nor_undone(session):
    first = exhibition(session, "idle = 1\n")
    second = session.open_exhibition()
    first.set("", ("idle",), 2)
    with pytest.raises(Conflict):
        second.set("", ("idle",), 3)
    first.path.write_text("idle = 4\n")
    with pytest.raises(UserError, match="changed elsewhere"):
        session.history.undo()
    session.open_exhibition().set("", ("idle",), 5)
    session.history.undo()
    assert session.history.undo() is None and first.path.read_text() == "idle = 4\n"


def test_a_bad_value_changes_nothing(session):
    file = exhibition(session, EXAMPLE)
    with pytest.raises(UserError, match="write hours like"):
        file.set("", ("hours", "monday"), "all day")
    assert file.path.read_text("utf-8") == EXAMPLE and session.history.next_undo is None


def test_what_a_job_adds_to_a_study_is_no_conflict_and_is_kept(session):
    edited_studies.lens_study().save(path := session.folder.path("a.study"))
    file = StudyFile(session.history, path)
    one, other = (concept.key for concept in editing.concepts(file.study)[:2])
    session.history.add_to("", path, editing_of(path, lambda study: editing.name(study, one, "by the job")))
    file.edit("", lambda study: editing.name(study, other, "by the user"))
    assert [file.study.names[key].text for key in (one, other)] == ["by the job", "by the user"]


def test_a_withdrawal_can_be_undone_although_no_file_holds_the_photo(session, tmp_path):
    study = edited_studies.lens_study()
    study.save(path := session.folder.path("a.study"))
    before, pixels = path.read_bytes(), study.files["photos/0/3.webp"]
    StudyFile(session.history, path).edit("", lambda study: editing.withdraw(study, "photos/0/3.webp"))
    assert pixels in before and not any(pixels in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    session.history.undo()
    assert path.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege there")
@pytest.mark.parametrize(
    "name", ["../secret.study", "..\\secret.study", "link.study", "door/secret.study", "./~/a.study", "{whole}"]
)
@pytest.mark.parametrize("where", ["piece", "study", "set"])
def test_no_path_in_an_exhibition_leads_out_of_the_folder(session, tmp_path, name, where):
    (tmp_path / "secret.study").touch()
    (session.folder.root / "link.study").symlink_to(tmp_path / "secret.study")
    (session.folder.root / "door").symlink_to(tmp_path)
    name = name.format(whole=tmp_path / "secret.study")
    entry = {"piece": "lens", where: {"words": name} if where == "set" else name}
    file = exhibition(session, with_sections("", "pieces", [entry]))
    output = session.export_path("a", ".png")
    for attempt in (
        lambda: session.subject(file, next(iter(file.entries))),
        lambda: session.export(file, None, 0, "still", output, []),
        lambda: session.run_on_exhibition("", "show"),
        lambda: session.folder.path(name),
    ):
        with pytest.raises(UserError, match="outside the studio's folder"):
            attempt()
    assert session.folder.files([".study"]) == []


def test_other_settings_that_lead_outside_are_not_used(session):
    file = exhibition(session, '[style]\nlogo = "../missing.png"\nground = "#102030"\n[kiosk]\nlogs = "../logs"\n')
    assert session.subject(file, "lens").content["style"] == {"ground": "#102030"}
    with pytest.raises(UserError, match="outside"):
        session.run_on_exhibition("", "kiosk")
    with pytest.raises(UserError, match="outside"):
        file.set("", ("kiosk", "status"), "../status.json")


def test_the_other_files_that_hold_a_withdrawn_photo_are_found_within_the_folder(session, tmp_path):
    root = session.folder.root
    (root / "old").mkdir()
    for path in (root / "a.study", root / "a.study.bak", root / "old/b.study", tmp_path / "outside.study"):
        edited_studies.lens_study().save(path)
    for number in (2, 3):
        Image.fromarray(edited_studies.photo(number, (600, 400))).save(root / f"{number}.jpg")
    file = StudyFile(session.history, root / "a.study")
    file.edit("", lambda study: editing.withdraw(study, "photos/0/3.webp"))
    assert sorted(file.other_holders(session.folder)) == ["3.jpg", "a.study.bak", "old/b.study"]


def test_an_export_keeps_the_cameras_answers_but_not_its_source(session, monkeypatch):
    monkeypatch.setattr(session.exports, "add", lambda job: job)
    file = exhibition(session, '[[pieces]]\npiece = "mirror"\n[camera]\nsource = 0\nanswers = ["cup"]\n')
    for name in ("mirror", None):
        job = session.export(file, name, 0, "still", session.export_path("a", ".png"), [])
        camera = read_exhibition(Path(job.arguments[1])).camera
        assert (camera.source, camera.answers) == (None, ("cup",))


def test_a_sketch_that_an_exhibition_names_runs_nowhere_until_it_is_chosen(session):
    file = exhibition(session, '[[pieces]]\npiece = "credits"\n[[pieces]]\npiece = "Art.PY"\n')
    for attempt in (
        lambda: session.subject(file, "Art"),
        lambda: session.export(file, None, 0, "video", session.export_path("a", ".mp4"), []),
        lambda: session.run_on_exhibition("", "doctor"),
    ):
        with pytest.raises(NotChosen):
            attempt()
    assert len(session.subject(file, "credits").content["pieces"]) == 1
    session.choose_sketch("Art.PY")
    assert session.subject(file, "Art").name == "Art"


@pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege there")
def test_a_picked_folder_gives_no_way_into_another(session, tmp_path):
    for name in ("picked/cats", "private"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "a.jpg").touch()
    assert photo_counts(session.folder, tmp_path / "picked") == {"cats": 1}
    (tmp_path / "picked/dogs").symlink_to(tmp_path / "private")
    with pytest.raises(UserError, match="leads out of this folder"):
        photo_counts(session.folder, tmp_path / "picked")


@pytest.mark.parametrize("stem", ["", "../a", "a/b", "a\\b", ".hidden", "nul", "a\0", "a" * 300])
def test_a_typed_name_is_one_plain_file(session, stem):
    with pytest.raises(UserError):
        session.folder.new_file(stem, ".study")


def test_translations_are_what_the_engine_then_shows(session):
    (study := lens_fixtures.made_up_study()).save(session.folder.path("a.study"))
    file = exhibition(session, '[[pieces]]\npiece = "a.study"\n[[languages]]\nname = "D"\nwords = "de.toml"\n')
    words = TranslationFile(session.history, session.folder.path("de.toml"), ["a"])
    original = words_of({"title": "Lens"}, study)
    words.set("", "a", original, "title", 'Linse "1"')
    words.set("", "a", original, "class-0", "Ding")
    with pytest.raises(UserError, match="has no blank {nothing}"):
        words.set("", "a", original, "title", "{nothing}")
    shown = load_programme(read_exhibition(file.path), load_piece).exhibits[0].words[0]
    assert (shown("title"), shown.name("class-0")) == ('Linse "1"', "Ding")
    assert words.texts("a", original) == {"title": 'Linse "1"', "class-0": "Ding"}


def test_translating_after_a_refit_keeps_the_earlier_names_with_their_concepts(session):
    before = words_of({}, lens_fixtures.made_up_study())
    one, other, third = [key for key, identity in before.identities[before.fit].items() if identity.signature][:3]
    identities = dict(before.identities[before.fit])
    identities[one], identities[other] = identities[other], identities[one]
    after = replace(before, fit="later", identities={"later": identities})
    words = TranslationFile(session.history, session.folder.path("de.toml"), ["a"])
    words.set("", "a", before, one, "Flosse")
    words.set("", "a", after, third, "Panzer")
    assert words.texts("a", after) == {other: "Flosse", third: "Panzer"}


def test_a_crop_of_three_numbers_is_told_how_many_it_needs():
    (crop,) = (control for control in controls_of(CameraSettings) if control.name == "crop")
    with pytest.raises(UserError, match="Type 4 values, with commas"):
        crop.parse("0, 0, 1")


def test_controls_follow_a_sketchs_declarations():
    class Params(BaseParams):
        count: int = Field(3, ge=1, le=9)
        """How many."""
        blur: Annotated[float, Field(ge=0, le=1)] | None = None
        mood: Literal["calm", "wild"] = "calm"
        glow: bool = True
        ink: HexColor = "#fff"
        palette: Palette | None = None
        sizes: tuple[int, ...] = (1, 2)

    found = {control.name: control for control in controls_of(Params)}
    kinds = ["file", "integer", "number", "choice", "switch", "colour", "colour", "integer"]
    assert [found[name].kind for name in ("words", *Params.__annotations__)] == kinds
    assert (found["count"].slider, found["blur"].slider, found["count"].help) == ((1, 9, 1), (0, 1, 0.01), "How many.")
    typed = {"blur": " 0,5", "ink": "a0b1c2", "palette": "#f00, #0f0", "sizes": "4, 5"}
    params = Params(**{name: found[name].parse(text) for name, text in typed.items()})
    assert (params.blur, params.ink, params.palette, params.sizes) == (0.5, "#a0b1c2", ("#f00", "#0f0"), (4, 5))
    for bad in ("many", "nan", "inf", "1e999"):
        with pytest.raises(UserError, match="Type a number"):
            found["blur"].parse(bad)
    with pytest.raises(UserError, match="Type 1200 or 1.200"):
        found["blur"].parse("1,200")


@pytest.mark.parametrize("title", ["--force", "-o x", "a=b; $(c) `d`", "--", "-h", "--help"])
def test_a_typed_option_reaches_its_command_as_that_text(title):
    options = command_options(print_, {"title": title, "landscape": False, "caption": True, "ppi": None})
    _, bound, _ = app.parse_args(["print", "a.toml", "--output=a.pdf", *options], exit_on_error=False)
    given = {name: bound.arguments.get(name) for name in ("title", "landscape", "caption", "force")}
    assert given == {"title": title, "landscape": False, "caption": True, "force": None}
