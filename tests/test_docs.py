"""The manual's links lead somewhere, its commands parse, and its examples run."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pellucid.cli.app import add_explain_commands, app
from pellucid.engine import Tap
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.engine.venue.exhibition import read_exhibition
from pellucid.sketches.catalog import load_piece

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line.split(" > ")[0], comments=True)[1:] for line in lines if line.startswith("pellucid ")]


WALK_STEPS = blocks(ROOT / "docs/first-sketch.md", "python")
SKETCHES = [*WALK_STEPS, *(code for code in blocks(ROOT / "docs/sketches.md", "python") if "Sketch(" in code)]


def test_the_front_page_leads_to_every_page():
    linked = re.findall(r"\]\(([\w-]+\.md)\)", (ROOT / "docs/README.md").read_text("utf-8"))
    assert {*linked, "README.md"} == {page.name for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=name_of)
def test_every_command_is_understood(page):
    for arguments in commands(page):
        add_explain_commands(arguments)
        command, _, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
        assert command.__name__.rstrip("_") in arguments[:2]


@pytest.mark.parametrize("name", ["README", "first-sketch", "perceptron", "sketches", "lens-piece", "acdte-piece"])
def test_commands_that_need_no_data_and_no_display_run(pellucid, name):
    page = next(page for page in PAGES if page.stem == name)
    Path("guesses.py").write_text(WALK_STEPS[-1])
    small = {"still": "--size 96x54", "sheet": "--size 400x300", "print": "--ppi 10", "words": ""}
    small["video"] = "--size 96x54 --duration 0.2"
    runnable = [words for words in commands(page) if words[0] in small and not words[1].endswith(".study")]
    assert runnable
    for arguments in runnable:
        sized = "--size" in arguments or arguments[0] == "sheet" and "--page" in arguments
        outcome = pellucid(*arguments, *([] if sized else small[arguments[0]].split()))
        assert outcome.status == 0, outcome.err


@pytest.mark.parametrize("name", ["sketches", "formats", "exports", "sound", "editing"])
def test_python_examples_run(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    examples = blocks(ROOT / f"docs/{name}.md", "python")
    assert examples
    for example in examples:
        exec(example, {})


@pytest.mark.parametrize("source", SKETCHES, ids=range(len(SKETCHES)))
def test_the_manuals_sketches_draw(pellucid, source):
    Path("a.py").write_text(source, "utf-8")
    assert pellucid("still", "a.py", "-o", "a.png", "--size", "160x90").status == 0
    assert np.asarray(Image.open("a.png")).std(axis=(0, 1)).max() > 10


@pytest.mark.parametrize("sketch", sorted((ROOT / "examples").glob("*.py")), ids=lambda file: file.name)
def test_example_sketches_draw(pellucid, sketch):
    assert pellucid("still", sketch, "-o", "a.png", "--size", "160x90").status == 0
    assert np.asarray(Image.open("a.png")).std(axis=(0, 1)).max() > 10


def test_the_touch_example_brings_the_tapped_ring_into_focus():
    player = Player([load_piece(Description(str(ROOT / "examples/focus.py")))], 1.0)
    player.handle(Tap(x=0.55, y=0), 0)
    assert player.scenes(9)[0][0].batches[0].blur.argmin() == 0


def test_the_first_sketch_follows_a_tap_and_goes_home_again(tmp_path):
    (file := tmp_path / "guesses.py").write_text(WALK_STEPS[-1], "utf-8")
    player = Player([load_piece(Description(str(file)))], 16 / 9)

    def sharpest_ring(time):
        rings = player.scenes(time)[0][0].batches[0]
        return rings.x[rings.blur.argmin()]

    player.handle(Tap(x=0.9, y=0), 0)
    assert sharpest_ring(3) == pytest.approx(0.9, abs=0.04)
    assert sharpest_ring(55) == pytest.approx(0, abs=0.04)


def test_the_first_shows_settings_can_be_added_to_a_new_exhibition(pellucid):
    assert pellucid("new", "exhibition.toml").status == 0
    with Path("exhibition.toml").open("a", encoding="utf-8") as file:
        file.write("\n" + "".join(blocks(ROOT / "docs/first-show.md", "toml")))
    assert read_exhibition(Path("exhibition.toml")).style.ground == "#0b1a2a"
