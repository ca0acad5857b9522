"""The studio as its user meets it, in Chromium. Every test also checks that no request leaves and nothing fails."""

import base64
import io
import shutil
import time
import tomllib

import numpy as np
import psutil
import pytest
from PIL import Image

pytest.importorskip("nicegui")
pytest.importorskip("playwright")

import edited_studies
from playwright.sync_api import expect
from studio_driver import PATIENCE_MS, Studio, chromium, chromium_path, enter, field, press, problem_beside

from pellucid.engine.venue.exhibition import read_exhibition
from pellucid.explainers import editing
from pellucid.explainers.study import load_study

pytestmark = pytest.mark.skipif(not chromium_path(), reason="needs Chromium on the PATH")

MARKUP = '<img src=x onerror="alert(1)">{{ 6*7 }}</script>'
TITLE_CARD = '# Our hall\n[[pieces]]\npiece = "title"  # first\ntitle = "Welcome"\n'
SKETCH = '''
from pathlib import Path
from pydantic import Field
from pellucid.engine import BaseParams, Scene, Sketch, Tap

Path(__file__).with_suffix(".ran").touch()

class Params(BaseParams):
    red: int = Field(10, ge=0, le=255)
    """How red it is."""

def view(params, side, frame):
    return Scene(background=f"#{params.red:02x}{min(int(frame.playhead * 20), 255):02x}{side:02x}")

def react(params, side, gesture):
    return (200 if gesture.x > 1 and gesture.y > 0.5 else 100) if isinstance(gesture, Tap) else side

sketch = Sketch(view, params=Params, state=0, react=react)
'''


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("museum")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened, opened.new_context(viewport={"width": 1024, "height": 768}) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.fixture
def folder(studio):
    for entry in studio.folder.glob("[!.]*"):
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    return studio.folder


@pytest.fixture
def visit(studio, browser, folder):
    """Opens a page of the studio in a new tab."""
    requests, faults, earlier_errors = [], [], studio.errors

    def opened(path=""):
        page = browser.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("websocket", lambda socket: requests.append(socket.url.replace("ws:", "http:")))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(studio.address + path)
        page.wait_for_function("window.did_handshake")
        return page

    yield opened
    for page in browser.pages:
        page.close()
    assert requests and [url for url in requests if not url.startswith((studio.address, "data:"))] == []
    assert faults == [] and "Traceback" not in studio.errors.removeprefix(earlier_errors), studio.errors


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def saved(folder, name="exhibition.toml"):
    return tomllib.loads((folder / name).read_text("utf-8")) if (folder / name).exists() else {}


def shown(page):
    encoded = page.locator("canvas").evaluate("canvas => canvas.toDataURL()").partition(",")[2]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB"), int)


def expect_ground(page, colour):
    eventually(lambda: np.abs(shown(page)[20, 20] - colour).max() <= 3)


def test_an_empty_wall_can_begin_from_the_built_in_exhibition(visit, folder):
    page = visit()
    press(page, "Begin from Learn, See, Doubt")
    expect(page.locator(".work")).to_have_count(7)
    assert saved(folder)["joined"] and [one["name"] for one in saved(folder)["languages"]][1] == "Deutsch"
    page = visit("languages?language=1")
    press(page, "Reword them")
    expect(field(page, "Learn, See, Doubt")).to_have_attribute("placeholder", "Lernen, Sehen, Zweifeln")


def test_from_an_empty_folder_to_a_running_show(studio, visit, folder, tmp_path):
    rows = [f"{n % 7 + 5 * (n % 3)},{n % 5},{['oak', 'ash, grey', '-elm'][n % 3]!r}" for n in range(45)]
    (tmp_path / "-trees.csv").write_text("height,girth,species\n" + "\n".join(rows).replace("'", '"'))
    page = visit()
    page.get_by_role("link", name="Start a study").click()
    page.get_by_role("heading", name="Perceptron").click()
    with page.expect_file_chooser() as chooser:
        press(page, "Add a file… for Table")
    chooser.value.set_files(tmp_path / "-trees.csv")
    expect(page.get_by_role("button", name="ash, grey")).to_have_attribute("aria-pressed", "true")
    enter(page, "Name", "../trees")
    expect(problem_beside(page, "Name")).to_contain_text("A file cannot be called that")
    enter(page, "Name", "")
    press(page, "Start")
    page.get_by_role("link", name="Preview").click()
    assert {"-elm", "ash, grey"} <= {name.text for name in load_study(folder / "-trees.study").names.values()}
    press(page, "Add to the exhibition")
    expect(page.locator(".poster img[src]")).to_be_visible()
    assert saved(folder) == {"pieces": [{"piece": "-trees.study"}]}

    page.get_by_role("link", name="Start the show").click()
    press(page, "Try it in a window")
    expect(page.get_by_text("The show is running.")).to_be_visible()
    (show,) = (one for one in psutil.Process(studio.process.pid).children() if "show" in one.cmdline())
    if psutil.LINUX:  # Its window is open once it has loaded a driver.
        eventually(lambda: any("libEGL" in part.path or "libGL" in part.path for part in show.memory_maps()))
    press(page, "Stop Try it in a window")
    expect(page.get_by_role("button", name="Try it in a window", exact=True)).to_be_enabled()
    assert not show.is_running() and page.locator(".problem").all_inner_texts() == [""]


def test_a_users_sketch_runs_only_when_chosen_and_gets_controls_a_timeline_and_touch(visit, folder):
    (folder / "art.py").write_text(SKETCH)
    (folder / "exhibition.toml").write_text('[[pieces]]\npiece = "art.py"\n')
    page = visit()
    page.get_by_text("art.py is a program").click()
    expect(page.get_by_role("heading", name="Run art.py?")).to_be_visible()
    assert not (folder / "art.ran").exists()
    press(page, "Run this sketch")
    expect_ground(page, (10, 100, 0))
    assert (folder / "art.ran").exists() and shown(page).shape == (720, 1280, 3)

    expect(page.get_by_text("How red it is.")).to_be_visible()
    enter(page, "Red", "300")
    expect(problem_beside(page, "Red")).to_have_text("It should be less than or equal to 255.")
    field(page, "Red slider").fill("150")
    field(page, "Time").fill("2")
    expect_ground(page, (150, 40, 0))
    eventually(lambda: saved(folder)["pieces"][0].get("set") == {"red": 150})

    area = page.locator("canvas").bounding_box()
    page.mouse.click(area["x"] + 0.95 * area["width"], area["y"] + 0.1 * area["height"])
    eventually(lambda: abs(shown(page)[20, 20, 2] - 200) <= 3)
    page.keyboard.press("Escape")
    press(page, "9:16")
    eventually(lambda: shown(page).shape == (1280, 720, 3))
    expect_ground(page, (150, 40, 0))

    (folder / "art.py").write_text(SKETCH.replace("def view", "1 / 0\ndef view"))
    expect(page.locator(".screen .problem")).to_contain_text("art.py, line 12: ZeroDivisionError")


def test_arranging_by_keyboard_keeps_comments_and_can_be_undone(visit, folder):
    (folder / "exhibition.toml").write_text(original := f'{TITLE_CARD}\n[[pieces]]\npiece = "title"\ntitle = "End"\n')
    page = visit()
    page.get_by_role("button", name="Move Welcome later").press("Enter")
    expect(page.locator(".name")).to_have_text(["End", "Welcome"])
    assert [piece["title"] for piece in saved(folder)["pieces"]] == ["End", "Welcome"]
    assert all(comment in (folder / "exhibition.toml").read_text() for comment in ("# Our hall", "# first"))
    page.keyboard.press("Control+z")
    expect(page.locator(".name")).to_have_text(["Welcome", "End"])
    assert (folder / "exhibition.toml").read_text() == original
    expect(page.get_by_role("button", name="Move Welcome later")).to_be_focused()


def test_a_second_tab_overwrites_nothing_and_loses_no_typing(visit, folder):
    (folder / "exhibition.toml").write_text(TITLE_CARD)
    first, second = visit("venue"), visit("venue")
    field(second, "Monday").fill("9:00-12:00")
    enter(first, "Monday", "all day")
    expect(problem_beside(first, "Monday")).to_contain_text("Write hours like")
    enter(first, "Monday", "closed")
    expect(second.get_by_text("This was changed in another tab")).to_be_visible()
    field(second, "Monday").press("Enter")
    expect(problem_beside(second, "Monday")).to_contain_text("has been changed elsewhere")
    expect(field(second, "Monday")).to_have_value("9:00-12:00")
    assert saved(folder)["hours"] == {"monday": "closed"}
    press(second, "Reload")
    expect(field(second, "Monday")).to_have_value("closed")


def test_the_venues_machines_can_be_set_and_their_corners_survive(visit, folder):
    corners = "corners = [[0.1, 0], [1, 0], [1, 1], [0, 1]]  # aligned\n"
    (folder / "exhibition.toml").write_text(f'{TITLE_CARD}duration = "30"\n\n[[outputs]]\n{corners}')
    page = visit()
    expect(page.get_by_text("1 of 1 · 30 s")).to_be_visible()
    page.get_by_role("link", name="Venue").click()
    for title in ("Camera", "Sound", "Show control (OSC)", "Running unattended", "Projectors and displays"):
        page.locator("summary", has_text=title).click()
    for label, typed in {"Source": "0", "Answers": "cup\nmug", "Volume": "0.5", "Send": "9001", "Logs": "logs"}.items():
        enter(page, label, typed)
    enter(page, "Region", "0, 0, 0.6, 1")
    press(page, "Add an output")
    page.get_by_role("region", name="Output 2").get_by_label("Region").fill("0.4, 0, 1, 1")
    page.keyboard.press("Enter")
    eventually(lambda: saved(folder)["outputs"][1:] == [{"region": [0.4, 0, 1, 1]}])
    read = read_exhibition(folder / "exhibition.toml")
    assert (read.camera.source, read.camera.answers, read.sound.volume) == (0, ("cup", "mug"), 0.5)
    assert (read.osc.send, read.kiosk.logs, read.outputs[0].region) == (("9001",), folder / "logs", (0, 0, 0.6, 1))
    assert corners in (folder / "exhibition.toml").read_text()
    page.get_by_role("link", name="Start the show").click()
    expect(page.get_by_role("button", name="Align the projectors")).to_be_enabled()


def test_curating_names_hides_captions_and_withdraws(visit, folder):
    (study := edited_studies.lens_study()).save(path := folder / "a.study")
    one, other = (concept.key for concept in editing.concepts(study)[:2])
    page = visit("study?file=a.study")
    enter(page, f"Name of {one}", MARKUP)
    press(page, f"Hide {other}")
    expect(page.get_by_role("button", name=f"Show {other}")).to_be_visible()
    first, second = editing.concepts(load_study(path))[:2]
    assert (first.name, second.hidden) == (MARKUP, True)

    press(page, f"Picture and patches of {one}")
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    press(page, "Patch 1")
    expect(page.get_by_role("button", name="Patch 1")).to_have_attribute("aria-pressed", "false")
    assert editing.concepts(load_study(path))[0].patches == first.patches[1:]
    press(page, "Close")

    press(page, "Photos")
    press(page, "thing 1 2")
    press(page, "Caption…")
    enter(page, "Accession", "1999.10")
    enter(page, "Title", MARKUP)
    press(page, "Close")
    expect(page.get_by_text(MARKUP)).to_be_visible()
    assert editing.photos(load_study(path))[1].caption == editing.Caption(title=MARKUP, accession="1999.10")

    address = page.get_by_role("button", name="thing 1 4").locator("img").evaluate("image => image.src")
    assert page.request.get(address).body() == (pixels := study.files["photos/0/3.webp"])
    press(page, "thing 1 4")
    press(page, "Withdraw…")
    press(page, "Withdraw")
    expect(page.get_by_text("7 photos, and 1 withdrawn")).to_be_visible()
    assert pixels not in path.read_bytes() and page.request.get(address).status == 404
    expect(page.get_by_text("cache may hold a reduced copy")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(1)  # The question fades out, and has a Close of its own.
    press(page, "Close")
    press(page, "Undo")
    expect(page.get_by_role("button", name="thing 1 4")).to_be_visible()
    assert pixels in path.read_bytes()


def test_style_translation_and_export_agree_with_the_command_line(visit, folder, pellucid):
    (folder / "exhibition.toml").write_text(TITLE_CARD)
    page = visit("style")
    enter(page, "Ground", "greenish")
    expect(problem_beside(page, "Ground")).not_to_be_empty()
    enter(page, "Ground", "#103020")
    expect_ground(page, (16, 48, 32))
    previewed = shown(page)
    assert pellucid("still", folder / "exhibition.toml", "-o", "a.png", "--size", "1280x720").status == 0
    assert np.abs(np.asarray(Image.open("a.png"), int) - previewed).mean() < 1.5

    page.get_by_role("link", name="Languages").click()
    press(page, "Add a language")
    field(page, "Its name").fill("Deutsch")
    field(page, "Its name").press("Enter")
    enter(page, "Welcome", "Willkommen")
    expect(page.get_by_text("1 of 1 translated")).to_be_visible()
    expect(page.locator(".poster img[src]")).to_be_visible()
    assert saved(folder, "words-deutsch.toml") == {"title": {"words": {"title": "Willkommen"}}}

    page.get_by_role("link", name="Export").click()
    field(page, "Language").select_option(label="Deutsch")
    enter(page, "Size", "huge")
    press(page, "Add to the queue")
    expect(problem_beside(page, "Size")).to_contain_text("a width and a height in pixels")
    enter(page, "Size", "320x180")
    press(page, "Add to the queue")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download Welcome.png").click()
    assert download.value.path().read_bytes() == (folder / "exports/Welcome.png").read_bytes()
    german = TITLE_CARD.replace("Welcome", "Willkommen") + '[style]\nground = "#103020"\n'
    (folder / "german.toml").write_text(german)
    assert pellucid("still", folder / "german.toml", "-o", "b.png", "--size", "320x180").status == 0
    assert np.array_equal(Image.open("b.png"), Image.open(folder / "exports/Welcome.png"))


def test_broken_and_foreign_files_get_a_plain_page(visit, folder):
    (folder / "exhibition.toml").write_text("idle = soon")
    (folder / "cut.study").write_bytes(b"PK")
    page = visit()
    expect(page.get_by_text("exhibition.toml has a mistake")).to_be_visible()
    (folder / "exhibition.toml").write_text(TITLE_CARD)
    expect(page.locator(".name")).to_have_text(["Welcome"])
    page.get_by_role("link", name="Studies").click()
    expect(page.get_by_text("is not a study, or it was cut short")).to_be_visible()
    page.goto(page.url.replace("studies", "study?file=../other.study"))
    expect(page.get_by_text("lies outside the studio's folder")).to_be_visible()
