"""--camera in stills and films, and their recipes."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from cameras import SEEING, room, stand_in, write_clip
from PIL import Image

SMALL = ("--size", "96x72")


@pytest.fixture
def run(pellucid):
    Path("see.py").write_text(SEEING)
    return pellucid


def pixels(file):
    return np.asarray(Image.open(file).convert("RGB")).astype(int)


def shows(file, picture):
    return np.abs(pixels(file) - picture)[4:-4, 4:-4].mean() < 4


def test_a_film_from_a_clip_is_the_same_each_time_and_from_its_recipe(run):
    write_clip(Path("a.mkv"), [room()] * 3 + [room(4 * number) for number in range(12)])
    for name in ("one.gif", "two.gif"):  # A GIF's palette takes a pass of its own, so the player rewinds.
        assert run("video", "see.py", "--camera", "a.mkv", "--fps", "5", *SMALL, "-o", name).status == 0
    assert run("video", "one.gif", "--sketch", "see.py", "-o", "again.gif").status == 0
    assert Path("one.gif").read_bytes() == Path("two.gif").read_bytes() == Path("again.gif").read_bytes()
    assert shows("one.gif", (0, 0, 255)) and Image.open("one.gif").n_frames > 6


def test_a_recipe_names_its_picture_with_the_crop_and_misses_it_when_it_is_gone(run):
    Path("private").mkdir()
    Image.fromarray(np.hstack([room(), room(10)])).save("private/cup.png")
    Path("show.toml").write_text(
        '[[pieces]]\npiece = "see.py"\n[camera]\nsource = "private/cup.png"\ncrop = [0.5, 0, 1, 1]'
    )
    assert run("still", "show.toml", *SMALL, "-o", "a.png").status == 0 and shows("a.png", room(10))
    recipe = run("inspect", "a.png", "--json").out
    assert (
        json.loads(recipe)["camera"]["source"]["file"] == "cup.png" and "private" not in recipe and len(recipe) < 3000
    )
    assert "camera: cup.png" in run("inspect", "a.png").out
    assert run("still", "a.png", "--sketch", "see.py", "-o", "b.png").status == 0
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
    Image.fromarray(np.hstack([room(), room(60)])).save("private/cup.png")
    assert run("still", "a.png", "--sketch", "see.py", "-o", "c.png").refused("has changed", "--camera FILE")
    assert run("still", "a.png", "--sketch", "see.py", "--camera", "private/cup.png", "-o", "c.png").status == 0
    assert shows("c.png", room(60))


def test_a_folder_stands_for_its_newest_picture_but_only_if_the_command_names_it(run):
    Path("scans").mkdir()
    for name, left in (("b.png", 10), ("a.png", 60)):
        Image.fromarray(room(left)).save(f"scans/{name}")
        os.utime(f"scans/{name}", (1e9 + left, 1e9 + left))
    Path("show.toml").write_text('[[pieces]]\npiece = "see.py"\n[camera]\nsource = "scans"')
    assert "left out" in run("still", "show.toml", *SMALL, "-o", "a.png").err and shows("a.png", (0, 0, 255))
    assert run("still", "see.py", "--camera", "scans", *SMALL, "-o", "b.png").status == 0 and shows("b.png", room(60))


def test_a_device_gives_one_picture_which_the_recipe_does_not_hold(run, tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, "visitor")
    assert "Taking one picture" in run("still", "see.py", "--camera", "0", *SMALL, "-o", "a.png").err
    assert pixels("a.png")[30, 45] == pytest.approx((220, 20, 20), abs=6)
    assert "not kept" in run("still", "a.png", "--sketch", "see.py", "-o", "b.png").err and shows("b.png", (0, 0, 255))
    assert run("still", "see.py", "--camera", "99", "-o", "c.png").refused("Camera 99 cannot be opened")


def test_mistakes_get_one_line(run, monkeypatch):
    Path("notes.mp4").write_text("not a film")
    Path("cut.jpg").write_bytes(b"\xff\xd8\xff\xe0")
    Path("empty").mkdir()
    Image.fromarray(room()).save("a.png")
    monkeypatch.setattr("pellucid.engine.camera.sources.find_spec", lambda name: None)
    for source, phrase in {
        "gone.mp4": "There is no video, picture or folder gone.mp4",
        "notes.mp4": "not a video",
        "cut.jpg": "cut.jpg",
        "empty": "no picture in empty",
        "https://camera.invalid/a.jpg": "never fetched",
        "0": "pip install '.[camera]'",
    }.items():
        assert run("still", "see.py", "--camera", source, "-o", "b.png").refused(phrase), source
    assert run("show", "see.py", "--camera", "gone.mp4").refused("gone.mp4")
    assert run("still", "perceptron", "--camera", "a.png", "-o", "b.png").refused("does not use a camera")
    assert run("still", "see.py", "--camera", "a.png", "-o", "a.png", "--force").refused("own inputs")
