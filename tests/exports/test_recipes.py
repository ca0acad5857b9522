import json
import shutil
from dataclasses import replace
from pathlib import Path

import fontpkg
import numpy as np
import pytest
from export_fixtures import decoded, names_in, pixels_of, recipe_in, sketch
from lens_fixtures import made_up_study
from PIL import Image

from pellucid.cli.piece_options import DEFAULTS
from pellucid.common.version import VERSION
from pellucid.engine.playing.recording import RecordedEvent, Recording
from pellucid.explainers.perceptron import random_runs
from pellucid.exports.still import save_view
from pellucid.sketches import lens

SMALL = ("--size", "160x90")
FIRST_FORMAT = {
    "pellucid_recipe": 1,
    "made_with": "Pellucid 0.1.0",
    "pieces": [
        {
            "name": "perceptron",
            "sketch": "perceptron",
            "seed": 3,
            "settings": {"theme": "paper"},
            "starts": [
                {
                    "seed": 3,
                    "performance": 0,
                    "numbers": {
                        "x": 0.5,
                        "goal": 0.4,
                        "weights": [-1, 0],
                        "rate": 0.2,
                        "tolerance": 0.01,
                        "max_steps": 9,
                    },
                }
            ],
        }
    ],
    "aspect": 1.5,
    "time": 12,
    "export": {"command": "still", "format": ".png", "size": [90, 60], "bits": 8},
}


def same(one, other):
    return np.array_equal(pixels_of(one), pixels_of(other))


@pytest.fixture
def study(pellucid):
    assert pellucid("explain", "perceptron", "--seed", 5, "-o", "studies/a.study").status == 0
    return Path("studies/a.study")


@pytest.mark.parametrize("file", ["a.png", "a.tif", "a.jpg", "a.pdf"])
def test_a_remade_still_equals_its_original(pellucid, file):
    pellucid("still", "perceptron", "-o", file, *SMALL, "--seed", 7, "--set", "open=1", "--set", "positive=#f00,#00f")
    assert pellucid("still", file, "-o", f"again-{file}").status == 0
    assert Path(f"again-{file}").read_bytes() == Path(file).read_bytes()


def test_a_remade_print_keeps_its_page_and_caption(pellucid):
    page = (
        "--page",
        "A7",
        "--landscape",
        "--ppi",
        70,
        "--bleed",
        "2mm",
        "--title",
        "<Äther> & ]]>",
        "--edition",
        "2/9",
    )
    pellucid("print", "perceptron", "-o", "a.tif", *page)
    pellucid("print", "a.tif", "-o", "b.tif")
    assert Path("a.tif").read_bytes() == Path("b.tif").read_bytes()


def test_a_still_becomes_a_larger_print_of_the_same_picture(pellucid):
    pellucid("still", "perceptron", "-o", "a.png", "--size", "200x100", "--seed", 2, "--time", 9)
    assert "--relayout" in pellucid("print", "a.png", "-o", "b.png", "--page", "8x6in", "--ppi", 100).err
    page = pixels_of("b.png")
    assert (page[:100] == 255).all() and (page[500:] == 255).all()
    assert abs(page[100:500].reshape(100, 4, 200, 4, 3).mean(axis=(1, 3)) - pixels_of("a.png")).mean() < 2.5
    pellucid("print", "a.png", "-o", "c.png", "--page", "8x6in", "--ppi", 20, "--relayout")
    pellucid("still", "perceptron", "-o", "d.png", "--size", "160x120", "--seed", 2, "--time", 9)
    assert same("c.png", "d.png")


def test_a_named_page_turns_to_suit_the_recipe(pellucid):
    pellucid("still", "perceptron", "-o", "a.png", *SMALL)
    assert "297 x 210 mm" in pellucid("print", "a.png", "-o", "b.png", "--page", "A4", "--ppi", 10).out
    assert "210 x 297 mm" in pellucid("print", "a.png", "-o", "c.png", "--page", "A4", "--ppi", 10, "--portrait").out


def test_a_film_of_another_shape_is_letterboxed(pellucid):
    pellucid("still", sketch("red"), "-o", "a.png", "--size", "50x50")
    pellucid("video", "a.png", "--sketch", "red.py", "-o", "a.mp4", "--size", "128x64", "--fps", 1)
    frame = decoded("a.mp4")[0]
    assert frame[:, :28].max() <= 2 and frame[:, 100:].max() <= 2 and frame[:, 36:92, 0].min() >= 250


def test_a_recipe_outlasts_a_change_in_how_runs_are_chosen(pellucid, monkeypatch):
    pellucid("still", "perceptron", "-o", "a.png", *SMALL, "--time", 100)
    generate = random_runs.generate
    monkeypatch.setattr(random_runs, "generate", lambda rng, *rest: generate(np.random.default_rng(99), *rest))
    pellucid("still", "perceptron", "-o", "fresh.png", *SMALL, "--time", 100)
    pellucid("still", "a.png", "-o", "remade.png")
    assert same("a.png", "remade.png") and not same("a.png", "fresh.png")
    pellucid("video", "a.png", "-o", "a.mp4", "--duration", 0.1)
    shown, filmed = (recipe_in(pellucid, file)["pieces"][0]["starts"] for file in ("a.png", "a.mp4"))
    assert len(shown) > 1 and filmed[0]["numbers"] in [start["numbers"] for start in shown[1:]]


@pytest.mark.parametrize(("setting", "kept"), [("theme=dark", True), ("rate=0.3", False), ("activation=sign", False)])
def test_starting_numbers_outlast_only_changes_of_look(pellucid, setting, kept):
    Path("a.json").write_text(json.dumps(FIRST_FORMAT))
    assert pellucid("still", "a.json", "-o", "a.png", "--set", setting).status == 0
    assert (recipe_in(pellucid, "a.png")["pieces"][0]["starts"][0]["numbers"]["x"] == 0.5) == kept


def test_another_seed_has_its_own_best_moment(pellucid):
    pellucid("still", "perceptron", "-o", "a.png", *SMALL, "--seed", 3)
    pellucid("still", "a.png", "-o", "b.png", "--seed", 1)
    pellucid("still", "perceptron", "-o", "c.png", *SMALL)
    assert same("b.png", "c.png")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recipe_of_the_first_format_opens_as_editors_save_it(pellucid, encoding):
    Path("a.JSON").write_text(json.dumps(FIRST_FORMAT, indent=2), encoding, newline="\r\n")
    assert pellucid("still", "a.JSON", "-o", "a.png").status == 0
    assert pixels_of("a.png").shape == (60, 90, 3)
    assert json.loads(pellucid("inspect", "a.png", "--json").out)["time"] == 12
    assert "perceptron, seed 3" in pellucid("inspect", "a.png").out


def test_a_recipe_holds_no_absolute_path_and_moves_with_its_files(pellucid, study, tmp_path, monkeypatch):
    font = shutil.copy(fontpkg.path("Inter"), tmp_path / "studies" / "face.ttf")
    Path("de.toml").write_text('[words]\ngoal = "Ziel"')
    settings = ("--set", f"serif={font}", "--set", f"words={tmp_path / 'de.toml'}")
    assert pellucid("still", study.absolute(), "-o", tmp_path / "out/a.png", *SMALL, *settings).status == 0
    assert tmp_path.name.encode() not in Path("out/a.png").read_bytes()
    Path("de.toml").unlink()
    for folder in ("studies", "out"):
        shutil.move(folder, Path("archive", folder))
    assert pellucid("still", "archive/out/a.png", "-o", "b.png").status == 0
    assert same("archive/out/a.png", "b.png")
    Path("archive/studies/face.ttf").unlink()
    assert pellucid("still", "archive/out/a.png", "-o", "c.png").refused("face.ttf", "--set serif=FILE")
    assert pellucid("still", "archive/out/a.png", "-o", "c.png", "--set", "serif=Inter").status == 0


@pytest.mark.parametrize("export", ["still a.png", "print a.pdf --page A9", "video a.mp4 --duration 0.1 --size 32x32"])
def test_a_recipe_names_no_folder_and_its_files_are_found_all_the_same(pellucid, study, export, monkeypatch):
    command, file, *options = export.split()
    secret = Path("Clients/Secret/deep")
    secret.mkdir(parents=True)
    shutil.move(study, secret)
    (secret / "grey.txt").write_text("0.4")
    (secret / "mine.py").write_text(
        "from pellucid.engine import *\nclass Params(BaseParams):\n    note: str = ''\n    folder: str = ''\n"
        "sketch = Sketch(lambda *_: Scene(), params=Params, duration=0.1)"
    )
    given = ("--study", secret / "a.study", "--set", f"note={secret / 'grey.txt'}", "--set", f"folder={secret}")
    assert pellucid(command, secret / "mine.py", *given, "-o", f"out/{file}", *options).status == 0
    assert b"Secret" not in Path("out", file).read_bytes() and b"Clients" not in Path("out", file).read_bytes()
    again = (command, f"out/{file}", "--sketch", secret / "mine.py", "-o", f"again/{file}", "--force")
    assert pellucid(*again).status == 0
    monkeypatch.setenv("PELLUCID_DATA", "another computer")
    assert pellucid(*again).refused("a.study", "missing")


def test_a_remake_by_another_version_says_so(pellucid):
    Path("a.json").write_text(json.dumps(FIRST_FORMAT))
    note = pellucid("still", "a.json", "-o", "a.png").err
    assert "Pellucid 0.1.0" in note and f"Pellucid {VERSION}" in note and "CHANGELOG.md" in note
    assert recipe_in(pellucid, "a.png")["made_with"] == f"Pellucid {pellucid('--version').out.strip()}"
    assert pellucid("still", "a.png", "-o", "b.png").err == ""


def test_a_changed_or_missing_study_is_reported(pellucid, study):
    pellucid("still", study, "-o", "a.png", *SMALL)
    study.rename("kept.study")
    assert pellucid("still", "a.png", "-o", "b.png").refused("a.study", "missing", "--study")
    assert "a.study" in pellucid("inspect", "a.png").out
    pellucid("explain", "perceptron", "--seed", 6, "-o", study)
    assert pellucid("still", "a.png", "-o", "b.png").refused("a.study has changed")
    assert pellucid("still", "a.png", "-o", "b.png", "--study", "kept.study").err == ""
    assert "differs" in pellucid("still", "a.png", "-o", "c.png", "--study", study).err
    assert same("a.png", "b.png") and not same("a.png", "c.png")


def test_a_recipe_never_runs_a_sketch_that_the_user_has_not_named(pellucid):
    file = sketch("red")
    file.write_text(file.read_text() + "\nopen('ran', 'w').close()")
    pellucid("still", file, "-o", "a.png", *SMALL)
    Path("ran").unlink()
    for command in ("still -o b.png", "video -o b.mp4", "print -o b.tif", "sheet -o b.png", "words -o b.toml", "show"):
        name, *options = command.split()
        assert pellucid(name, "a.png", *options).refused("--sketch red.py")
    recipe = recipe_in(pellucid, "a.png")
    recipe["pieces"][0]["sketch"] = "red.py"
    Path("edited.json").write_text(json.dumps(recipe))
    assert pellucid("still", "edited.json", "-o", "b.png").refused("not installed")
    assert names_in() == ["a.png", "edited.json", "red.py"]
    assert pellucid("still", "a.png", "-o", "b.png", "--sketch", file).err == ""
    file.write_text(file.read_text() + "\n")
    assert "differs" in pellucid("still", "a.png", "-o", "c.png", "--sketch", file).err


def test_a_visit_is_kept_beside_a_jpeg_that_has_no_room_for_it(pellucid):
    acts = tuple(RecordedEvent(time=number / 1000, kind="tap", x=1 / 3, y=1 / 7) for number in range(1001))
    Path("visit.json").write_text(Recording(duration=2, acts=acts).as_json())
    pellucid("still", sketch("lamp"), "-o", "a.jpg", *SMALL, "--touches", "visit.json")
    Path("visit.json").unlink()
    pellucid("still", "a.jpg", "--sketch", "lamp.py", "-o", "b.png")
    assert names_in() == ["a.jpg", "a.jpg.recipe.json", "b.png", "lamp.py"]
    assert pixels_of("b.png").min() == 255


def test_a_saved_view_is_what_its_recipe_makes(pellucid):
    visit = Recording(
        duration=20, acts=(RecordedEvent(time=14, kind="toggle"), RecordedEvent(time=15, kind="drag", dy=0.2))
    )
    programme = DEFAULTS.load_all("perceptron").programme
    assert [save_view(programme, visit, 16, (160, 90)).name for _ in range(2)] == [
        "perceptron-1.png",
        "perceptron-2.png",
    ]
    pellucid("still", "perceptron-1.png", "-o", "again.png")
    pellucid("still", "perceptron", "-o", "untouched.png", *SMALL, "--time", 16)
    assert same("perceptron-1.png", "again.png") and not same("again.png", "untouched.png")


def test_an_exhibitions_title_and_language_are_in_the_recipe(pellucid):
    Path("de.toml").write_text('[words]\nsubtitle = "die einfachste Maschine"')
    Path("show.toml").write_text(
        '[[pieces]]\npiece = "perceptron"\ntitle = "Eins"\n[[languages]]\nname = "Deutsch"\nwords = "de.toml"'
    )
    pellucid("still", "show.toml", "-o", "a.png", *SMALL, "--time", 2)
    pellucid("still", "perceptron", "-o", "plain.png", *SMALL, "--time", 2)
    Path("de.toml").unlink(), Path("show.toml").unlink()
    pellucid("still", "a.png", "-o", "b.png")
    assert same("a.png", "b.png") and not same("a.png", "plain.png")


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        ({"pellucid_recipe": 3}, "newer Pellucid"),
        ({"aspect": 0}, "aspect"),
        ({"pieces": []}, "pieces"),
        ({"export": {"command": "still", "size": "large"}}, "size"),
        ({"study": {"file": "/studies/a.study", "sha256": None}}, "relative paths"),
        ({"settings": {"layers": 10**9}}, "layers"),
        ({"wordings": [{"words": {"goal": "{nothing}"}}]}, "no blank"),
        ({"starts": [{"seed": 3, "performance": 0, "numbers": {"x": 1}}]}, "starting number"),
    ],
)
def test_a_wrong_recipe_is_refused(pellucid, change, phrase):
    whole = change.keys() <= FIRST_FORMAT.keys()
    Path("a.json").write_text(
        json.dumps(FIRST_FORMAT | (change if whole else {"pieces": [FIRST_FORMAT["pieces"][0] | change]}))
    )
    assert pellucid("still", "a.json", "-o", "a.png").refused(phrase)


def test_a_file_without_a_whole_recipe_is_refused(pellucid):
    Image.new("RGB", (4, 4)).save("photo.png")
    Path("empty.mp4").touch()
    pellucid("still", "perceptron", "-o", "a.png", *SMALL)
    content = Path("a.png").read_bytes()
    Path("cut.png").write_bytes(content[: content.index(b"made_with")])
    reasons = {"photo.png": "no recipe", "empty.mp4": "no recipe", "cut.png": "damaged", "none.tif": "Cannot read"}
    for file, reason in reasons.items():
        assert pellucid("print", file, "-o", "b.tif").refused(file, reason)


def test_a_built_in_study_is_found_without_a_path_and_its_change_is_reported(pellucid, monkeypatch):
    shipped = Path("installed/sketches/lens/lens.study").absolute()
    made_up_study().save(shipped)
    monkeypatch.setattr("pellucid.sketches.lens.sketch", replace(lens.sketch, shipped_study=shipped))
    pellucid("still", "lens", "-o", "a.png", *SMALL)
    assert recipe_in(pellucid, "a.png")["pieces"][0]["study"]["file"] == "lens.study"
    assert pellucid("still", "a.png", "-o", "b.png").status == 0 and same("a.png", "b.png")
    made_up_study(concepts=3).save(shipped, force=True)
    assert pellucid("still", "a.png", "-o", "c.png").refused("study of the lens piece has changed", "--study")


def test_parameters_of_any_shape_come_back_from_a_recipe(pellucid, tmp_path):
    Path("grey.txt").write_text("0.4")
    Path("mine.py").write_text(
        """from pathlib import Path
from pydantic import Field
from pellucid.engine import *
class Params(BaseParams):
    grey: Path
    own: Path = Path(__file__).absolute()
    reach: float = float("inf")
    count: int = None
    pair: tuple[float, float] = (0.2, 0.6)
    from_: int = Field(1, alias="from")
def view(params, state, frame):
    return Scene(background=[float(params.grey.read_text()), params.pair[1], 1 / params.from_])
sketch = Sketch(view, params=Params)
"""
    )
    assert (
        pellucid(
            "still", "mine.py", "-o", "a.png", *SMALL, "--set", f"grey={tmp_path}/grey.txt", "--set", "from=5"
        ).status
        == 0
    )
    assert tmp_path.name.encode() not in Path("a.png").read_bytes()
    assert pellucid("still", "a.png", "--sketch", "mine.py", "-o", "b.png").status == 0
    assert pixels_of("b.png")[0, 0].tolist() == [102, 153, 51]
