import re
import tomllib
from datetime import datetime
from pathlib import Path

import pytest
import tomli_w
from exhibits import plain
from PIL import Image

from pellucid.common.errors import UserError
from pellucid.engine.playing.recording import read_recording
from pellucid.engine.venue.exhibition import Exhibition, exhibition_of, read_exhibition
from pellucid.engine.venue.hours import Hours
from pellucid.engine.venue.programme import load_programme, names_of
from pellucid.engine.venue.proofreading import proofread
from pellucid.sketches.catalog import load_piece

EXAMPLE = Path(__file__).parents[2] / "examples" / "exhibition.toml"
PERCEPTRON = '[[pieces]]\npiece = "perceptron"\n'
GERMAN = '[[languages]]\nname = "English"\n[[languages]]\nname = "Deutsch"\nwords = "de.toml"\n'


@pytest.fixture
def read(tmp_path):
    def written(text, encoding="utf-8"):
        (tmp_path / "show.toml").write_text(text, encoding)
        return read_exhibition(tmp_path / "show.toml")

    return written


def test_an_empty_file_plays_the_three_pieces_and_listens_to_no_network(read):
    exhibition = read("")
    assert names_of(exhibition) == ["perceptron", "lens", "acdte"]
    assert not exhibition.tuio.enabled and exhibition.tuio.address.is_loopback


def test_the_example_is_valid_with_every_line_switched_on_and_names_every_setting(read, tmp_path):
    Image.new("RGB", (2, 1)).save(tmp_path / "logo.png")
    text = re.sub(r'(?m)^# (\w+ = |\[|.*"""$)', r"\1", EXAMPLE.read_text())
    assert read(text).hours.monday == "closed"
    assert read_exhibition(EXAMPLE).screen.diagonal_inches == 55
    content = tomllib.loads(text)
    assert content.keys() == Exhibition.model_fields.keys()
    for section in ("screen", "tuio", "kiosk"):
        assert content[section].keys() == Exhibition.model_fields[section].annotation.model_fields.keys()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(read, encoding):
    text = PERCEPTRON + 'wall_text = "Größe"\n'
    assert read(text.replace("\n", "\r\n"), encoding) == read(text)


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("idel = 3", ["'idel'", "Did you mean 'idle'"]),
        ("[screen]\nrotaton = 90", ["'screen.rotaton'", "Did you mean 'rotation'"]),
        ("[screen]\nidle = 9", ["'screen.idle'", "at the top"]),
        ("rotation = 90", ["'rotation'", "section 'screen'"]),
        ("[screen]\nrotation = 45", ["'screen.rotation'", "0, 90, 180 or 270"]),
        (PERCEPTRON + '[[pieces]]\npeice = "lens"', ["'pieces.2.peice'", "Did you mean 'piece'"]),
        ("[[pieces]]\nseed = 2", ["'pieces.1.piece' is missing"]),
        ('[pieces]\npiece = "lens"', ["[[pieces]]"]),
        ("pieces = []", ["at least 1"]),
        (PERCEPTRON + "duration = nan", ["'pieces.1.duration'"]),
        ('[hours]\nMonday = "closed"', ["Did you mean 'monday'"]),
        ('[hours]\ndaily = "10am-6pm"', ["'hours.daily'", "10:00-18:00"]),
        ('[hours.dates]\nchristmas = "closed"', ["christmas", "date"]),
        ('[kiosk]\nstaff_keys = "q"', ["ctrl+alt+q"]),
        ('[tuio]\naddress = "here"', ["'tuio.address'"]),
        ('[[languages]]\nname = "A"\n[[languages]]\nname = "A"', ["'A' is taken"]),
        ("idle = ", ["not valid TOML"]),
        ('[words]\ntitle = "Mine"', ["is a words file", "--set words="]),
        ('[controls.words]\nback = "zurück"', ["is a words file"]),
    ],
)
def test_a_mistake_is_named_with_its_cure(read, text, phrases):
    with pytest.raises(UserError) as refusal:
        read(text)
    assert all(phrase in str(refusal.value) for phrase in ["show.toml", *phrases]), refusal.value


def test_paths_are_beside_the_file_wherever_it_is_read_from(read, tmp_path):
    (tmp_path / "photo.png").touch()
    (entry,) = read(
        '[[pieces]]\npiece = "art/a.py"\nstudy = "b.study"\n'
        'set = { words = "w.toml", serif = "f.otf", picture = "photo.png", label = "Dr.No", size = 2 }'
    ).pieces
    assert (Path(entry.piece), entry.study) == (tmp_path / "art/a.py", tmp_path / "b.study")
    files = {"words": "w.toml", "serif": "f.otf", "picture": "photo.png"}
    assert entry.set == {**{name: str(tmp_path / file) for name, file in files.items()}, "label": "Dr.No", "size": 2}


def test_paths_written_on_windows_are_found_elsewhere(read, tmp_path):
    (entry,) = read("[[pieces]]\npiece = 'art\\a.py'\nstudy = 'new\\b.study'\nset = { words = 'de\\w.toml' }").pieces
    assert (Path(entry.piece), entry.study) == (tmp_path / "art/a.py", tmp_path / "new/b.study")
    assert Path(entry.set["words"]) == tmp_path / "de/w.toml"


def test_the_command_line_varies_every_piece(read, tmp_path):
    read(PERCEPTRON + "seed = 4\nset = { layers = 9 }\n" + PERCEPTRON)
    varied = exhibition_of(str(tmp_path / "show.toml"), seed=7, settings={"theme": "paper"})
    assert [(entry.seed, entry.set) for entry in varied.pieces] == [
        (7, {"layers": 9, "theme": "paper"}),
        (7, {"theme": "paper"}),
    ]
    assert names_of(varied) == ["perceptron", "perceptron-2"]


@pytest.mark.parametrize(
    ("moment", "is_open"),
    [
        ("2030-01-01 09:59", False),
        ("2030-01-01 10:00", True),
        ("2030-01-01 18:00", False),
        ("2030-01-02 12:00", False),  # The date that is closed.
        ("2030-01-04 13:30", False),  # A Friday, between its two spans.
        ("2030-01-04 23:59", True),
        ("2030-01-05 01:59", True),
        ("2030-01-05 02:00", False),
        ("2030-01-07 12:00", False),  # A Monday.
    ],
)
def test_opening_hours(moment, is_open):
    hours = Hours(daily="10.00 – 18", monday="Closed", friday="9:30-13:00, 20:00-02:00", dates={"2030-01-02": "closed"})
    assert hours.open_at(datetime.fromisoformat(moment)) == is_open
    assert Hours().open_at(datetime.fromisoformat(moment))


def test_a_broken_piece_is_named_or_left_out(read, tmp_path):
    (tmp_path / "fine.py").write_text(plain())
    exhibition = read(PERCEPTRON + 'set = { layrs = 3 }\n[[pieces]]\npiece = "fine.py"\ntitle = "Mine"')
    with pytest.raises(UserError, match="In the piece 'perceptron'.*Did you mean 'layers'"):
        load_programme(exhibition, load_piece)
    failed = []
    (left,) = load_programme(exhibition, load_piece, lambda name, error: failed.append(name)).exhibits
    assert (failed, left.words[0]("title")) == (["perceptron"], "Mine")


def test_one_words_file_translates_a_whole_exhibition_and_its_gaps_are_found(pellucid, read, tmp_path):
    exhibition = read(GERMAN + PERCEPTRON + PERCEPTRON + 'wall_text = "Ours."')
    assert pellucid("words", "show.toml", "-o", "de.toml").status == 0
    words = tomllib.loads((tmp_path / "de.toml").read_text("utf-8"))
    assert words["perceptron-2"]["words"]["wall_text"] == "Ours."
    words["perceptron-2"]["words"]["wall_text"], words["controls"]["words"]["about"] = "Unser.", "Über \ue123"
    words["perseptron"] = words.pop("perceptron")
    (tmp_path / "de.toml").write_text(tomli_w.dumps(words), "utf-8")

    loaded = load_programme(exhibition, load_piece)
    assert [language("wall_text") for language in loaded.exhibits[1].words] == ["Ours.", "Unser."]
    found = " ".join(finding.text for finding in proofread(loaded))
    for phrase in ("U+E123", "Did you mean 'perceptron'", "lacks title, ", "in [perceptron-2]", "invitation, stay"):
        assert phrase in found
    assert "U+00DC" not in found


def test_a_single_pieces_words_file_serves_an_exhibition_of_one(read, tmp_path):
    (tmp_path / "de.toml").write_text('[words]\ntitle = "Perzeptron"')
    assert load_programme(read(GERMAN + PERCEPTRON), load_piece).exhibits[0].words[1]("title") == "Perzeptron"
    with pytest.raises(UserError, match="is for one piece"):
        load_programme(read(GERMAN + PERCEPTRON * 2), load_piece)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("tap tap", "not a visit"),
        ("[" * 100_000, "not a visit"),
        ("[]", "dictionary"),
        ('{"duration": 1, "acts": [{"time": 0, "kind": "kick"}]}', "'acts.1.kind'"),
        ('{"duration": 1, "acts": [{"time": 0, "kind": "tap", "x": NaN}]}', "'acts.1.x'"),
    ],
    ids=range(5),
)
def test_a_damaged_visit_is_refused(tmp_path, text, phrase):
    (tmp_path / "visit.json").write_text(text)
    with pytest.raises(UserError, match=phrase):
        read_recording(tmp_path / "visit.json")
