"""Whole bundles, through the command line, with the real tools and made-up packages."""

import hashlib
import json
import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
import tomllib
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image

pytest.importorskip("rattler")

from bundle_fixtures import CHECKOUT, PYTHON, write_channel, write_wheels
from linked_photos import write_stand_ins

from pellucid.bundle import wheels, writing
from pellucid.bundle.distributions import packages_for
from pellucid.bundle.manifest import Manifest
from pellucid.bundle.page import write_page
from pellucid.bundle.runtime import fetch_runtime
from pellucid.bundle.startup import use_bundled_files
from pellucid.bundle.survey import Survey, survey_of
from pellucid.bundle.targets import targets_for
from pellucid.cli.app import run
from pellucid.cli.in_bundle import act
from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.engine.venue.exhibition import read_exhibition
from pellucid.sketches.photographs import photograph_of
from pellucid.sketches.photographs.links import link_table

DEJAVU = Path("/usr/share/fonts/truetype/dejavu")
linux = pytest.mark.skipif(sys.platform != "linux" or platform.machine() != "x86_64", reason="runs Linux's scripts")
SITE = f"python-x86_64/lib/python{PYTHON}/site-packages"
EXHIBITION = """\
# The autumn show.
[style]
sans = "DejaVu Sans"    # The house's own.
logo = 'marks\\logo.png'

[[pieces]]
piece = "../Client 1984/art/waves.py"    # Ours.
title = "<script>alert(1)</script> & 100%"
wall_text = "שלום"
set = { photos = "../Client 1984/photos", serif = "../Client 1984/type/DejaVuSerif.ttf" }

[[pieces]]
piece = "../Client 1984/what?.png"

[[languages]]
name = "Deutsch"
words = "de.toml"

[camera]
source = "scans"

[kiosk]
logs = "../logs"
"""
SKETCH = """\
from pathlib import Path
import tides
from pellucid.engine import LookParams, Scene, Sketch, Text

HERE = Path(__file__).parent
CAPTION = (HERE / ".." / ("shared" + ".txt")).read_text()
SHELLS = [file.name for file in HERE.glob("*.shell")]

class Params(LookParams):
    photos: Path

def react(model, state, gesture):
    import after_touch
    return (HERE / "notes" / "later.txt").read_text()

def view(params, state, frame):
    count = Text(str(len(SHELLS)), y=0.5, font=params.sans_font)
    return Scene(Text(CAPTION + tides.NAME, font=params.italic_font), count)

sketch = Sketch(view, params=Params, react=react)
"""
PLAIN = "from pellucid.engine import Scene, Sketch\n{}\nsketch = Sketch(lambda model, state, frame: Scene())\n"


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")


def files_of(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module", autouse=True)
def mirrors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirrors")
    write_channel(folder)
    write_wheels(folder / "wheels")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
            patch.delenv(name)
        patch.setenv("HOME", str(folder))
        patch.setenv("CONDA_CHANNEL_ALIAS", folder.as_uri())
        patch.setenv("PIP_CONFIG_FILE", os.devnull)
        patch.setenv("PIP_NO_INDEX", "1")
        patch.setenv("PIP_FIND_LINKS", str(folder / "wheels"))
        patch.setenv("UV_OFFLINE", "1")
        wheels.pip_settings.cache_clear()
        if not wheels.pip_settings():
            pytest.skip("needs pip")
        yield folder
        wheels.pip_settings.cache_clear()


@pytest.fixture(scope="module")
def made(tmp_path_factory, mirrors):
    """A Linux bundle that has been moved, and whose originals are gone, beside a still of those."""
    if not (DEJAVU / "DejaVuSerif-Italic.ttf").exists():
        pytest.skip("needs the DejaVu fonts")
    folder = tmp_path_factory.mktemp("made")
    show, client = folder / "originals/show", folder / "originals/Client 1984"
    write(show, {"de.toml": '[controls.words]\nabout = "Über"', "scans/visitor.jpg": "", "marks/.hidden": ""})
    (show / "Fall & Co.toml").write_text(EXHIBITION, "utf-16", newline="\r\n")
    write(client, {"shared.txt": "Waves", "photos/a.txt": "", "photos/more/b.txt": "", "type/invoice.txt": ""})
    beside = {"waves.py": SKETCH, "tides/__init__.py": "NAME = 'ebb'", "after_touch.py": "", "notes/later.txt": ""}
    write(client / "art", {**beside, "one.shell": "", "unrelated.txt": "", "wanted.bin": ""})
    for name in ("DejaVuSerif.ttf", "DejaVuSerif-Italic.ttf"):
        shutil.copy(DEJAVU / name, client / "type")
    Image.new("RGB", (40, 20), "red").save(client / "what?.png")
    (show / "marks/logo.png").symlink_to(client / "what?.png")
    file, more = str(show / "Fall & Co.toml"), [f"--include={show}", f"--include={client / 'art/wanted.bin'}"]
    assert run(["still", file, "--size", "320x180", "-o", str(folder / "original.png")]) == 0
    assert run(["bundle", file, "--for", "linux", "-o", str(folder / "bundle"), *more]) == 0
    shutil.rmtree(folder / "originals")
    return (folder / "bundle").rename(folder / "Müller & $öhne 100%")


def test_it_holds_what_the_exhibition_needs_and_nothing_private(made):
    beside = ("waves.py", "tides/__init__.py", "after_touch.py", "notes/later.txt", "one.shell", "wanted.bin")
    names = {path.rpartition("/")[2] for path in files_of(made / "exhibition")}
    assert names == {
        *("Fall & Co.toml", "de.toml", "logo.png", "what_.png", "shared.txt", "a.txt", "b.txt", "DejaVuSerif.ttf"),
        "DejaVuSerif-Italic.ttf",
        *(path.rpartition("/")[2] for path in beside),
    }
    assert {f"files/waves/art/{path}" for path in beside} < files_of(made / "exhibition")
    assert (made / "exhibition/scans").is_dir() and "DejaVuSans.ttf" in files_of(made / "fonts")
    assert not any(path.is_symlink() for path in made.rglob("*"))
    texts = [
        path for path in made.rglob("*") if path.is_file() and path.suffix != ".study" and "pellucid/" not in str(path)
    ]
    assert not [path for path in texts if b"Client 1984" in path.read_bytes() or b"originals" in path.read_bytes()]


def test_only_the_paths_change_in_the_exhibition(made):
    text = (made / "exhibition/Fall & Co.toml").read_text("utf-8")
    assert all(comment in text for comment in ("# The autumn show.\n", "    # The house's own.\n", "    # Ours.\n"))
    settings = tomllib.loads(text)
    assert settings["style"] == {"sans": "DejaVu Sans", "logo": "marks/logo.png"}
    assert settings["kiosk"] == {"logs": "logs"} and settings["camera"] == {"source": "scans"}
    assert [piece["name"] for piece in settings["pieces"]] == ["waves", "what?"]


def test_the_copy_of_pellucid_draws_the_same_picture_from_the_bundles_files_alone(made):
    program = (
        f"import sys; sys.path += [{str(made / SITE)!r}, {sysconfig.get_path('purelib')!r}];"
        f"from pellucid.bundle.startup import use_bundled_files; use_bundled_files({str(made)!r});"
        "import pellucid.common.typesetting.faces as faces; assert 'Müller' in faces.__file__;"
        "own = next(faces.font_folders()); faces.font_folders = lambda: [own];"
        "import pellucid.cli; pellucid.cli.main()"
    )
    arguments = ["still", made / "exhibition/Fall & Co.toml", "--size", "320x180", "-o", "copy.png"]
    done = subprocess.run([sys.executable, "-SB", "-c", program, *arguments], cwd=made.parent, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert Image.open(made.parent / "copy.png").tobytes() == Image.open(made.parent / "original.png").tobytes()


def test_python_comes_without_links_and_wheels_without_this_computers_commands(made):
    runtime = {path for path in files_of(made / "python-x86_64") if "site-packages" not in path}
    assert runtime == {f"bin/python{PYTHON}", "lib/libz.so.1", "licences/python/LICENSE"}
    assert (made / SITE / "numpy.txt").read_text() == "manylinux_2_28_x86_64" and not (made / SITE / "bin").exists()
    packages = json.loads((made / "bundle.json").read_text())["packages"]["x86_64"]
    assert "only-windows" not in packages and "onnxruntime" not in packages, "no piece uses the camera"
    listed = (made / "LICENCES.txt").read_text("utf-8")
    assert all(f"\n{name.removeprefix('conda:')} {version}\n" in listed for name, version in packages.items())
    assert "fonts/DejaVuSans.ttf\n    Copyright (c) 2003 by Bitstream" in listed


def test_the_page_shows_users_text_as_text(made):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed((made / "READ-ME-FIRST.html").read_text("utf-8"))
    assert "script" not in tags and {"<script>alert(1)</script> & 100%", "Fall & Co", "Ctrl+Alt+Q"} < set(texts)
    assert {path.name for path in made.glob("*.sh")} - {"pellucid.sh"} < set(texts)


def test_the_page_and_the_scripts_know_of_projectors_sound_and_show_control(tmp_path, monkeypatch):
    room = '[sound]\nenabled = true\ndevice = "Amp"\n[osc]\nenabled = true\nsend = "9001"\n'
    room += '[kiosk]\ncounts = "visits.csv"\n'
    write(tmp_path, {"exhibition/a.toml": room + "[[outputs]]\ndisplay = 2\n[[outputs]]\n"})
    (manifest := Manifest("exhibition/a.toml", "linux", "1", "2030-05-06", {})).write(tmp_path)
    file = tmp_path / manifest.exhibition
    write_page(tmp_path, manifest, targets_for("linux", None), read_exhibition(file), Survey())
    page = (tmp_path / "READ-ME-FIRST.html").read_text("utf-8")
    for fact in ("Displays 1, 2", ">Amp<", "port 9000, and from here to 9001", ">exhibition/visits.csv<"):
        assert fact in page
    calibrated = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["in_bundle"])
    monkeypatch.setattr("pellucid.cli.main", lambda: run(sys.argv[1:]))
    monkeypatch.setattr("pellucid.engine.live.calibration.window.calibrate", lambda file, *_: calibrated.append(file))
    act(tmp_path, "calibrate")
    assert calibrated == [file]


@linux
def test_a_script_finds_its_python_through_a_link_and_after_a_stick_forgot_the_permissions(made, tmp_path):
    for file in (*made.glob("*.sh"), made / f"python-x86_64/bin/python{PYTHON}"):
        file.chmod(0o644)
    (tmp_path / "on the desktop").symlink_to(made / "start.sh")
    done = subprocess.run(["sh", "on the desktop", "a  $b"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "-I -m pellucid.cli.in_bundle start a  $b\n" and os.access(made / "verify.sh", os.X_OK)


def test_checksums_cover_every_file_and_notice_damage_but_not_logs(made, tmp_path, capsys):
    listed = dict(line.split("  ", 1)[::-1] for line in (made / "SHA256SUMS").read_text("utf-8").splitlines())
    found = files_of(made) - {"SHA256SUMS"}
    assert listed == {path: hashlib.sha256((made / path).read_bytes()).hexdigest() for path in found}
    shutil.copytree(made, copy := tmp_path / "copy")
    write(copy, {"exhibition/logs/kiosk.log": "", "._start.sh": "", f"{SITE}/__pycache__/a.pyc": ""})
    act(copy, "verify")
    assert capsys.readouterr().out.splitlines()[1:] == [
        "  exhibition/logs/kiosk.log",
        f"Every file is as it was made ({len(found):,} in all).",
    ]
    write(copy, {"exhibition/Fall & Co.toml": ""})
    with pytest.raises(UserError, match="Only the exhibition's settings"):
        act(copy, "verify")
    (copy / "fonts/DejaVuSans.ttf").unlink()
    with pytest.raises(UserError, match="2 files differ"):
        act(copy, "verify")
    assert "Missing or unreadable:\n  fonts/DejaVuSans.ttf" in capsys.readouterr().out


def test_nothing_that_exists_is_lost(made, pellucid, monkeypatch):
    write(Path(), {"show.toml": '[[pieces]]\npiece = "title"', "thesis/one.txt": "Mine."})
    shutil.copytree(made, "earlier")

    def bundle(output, *more):
        return pellucid("bundle", "show.toml", "--for", "windows", "-o", output, *more)

    assert bundle("thesis", "--force").refused("not a bundle") and bundle("thesis/one.txt").refused("not a bundle")
    assert bundle(".", "--force").refused("the exhibition itself") and bundle("earlier").refused("--force")
    write(Path("earlier"), {"exhibition/logs/kiosk.log": ""})
    assert bundle("earlier", "--force").refused("exhibition/logs/kiosk.log", "not replaced")
    shutil.rmtree("earlier/exhibition/logs")
    with monkeypatch.context() as patch:
        patch.setattr(writing, "_try_copy", lambda *_: signal.raise_signal(signal.SIGTERM))
        with pytest.raises(SystemExit):
            bundle("earlier", "--force")
    assert files_of(Path("earlier")) == files_of(made) and len(list(Path().iterdir())) == 3

    assert bundle("earlier", "--force").status == 0
    assert Path("earlier/python-x86_64/Lib/site-packages/only_windows.txt").exists()
    assert Path("earlier/python-x86_64/Lib/site-packages/numpy.txt").read_text() == "win_amd64"
    script = Path("earlier/start.cmd").read_bytes()
    assert script.isascii() and script.count(b"\r\n") == script.count(b"\n") and not Path("earlier/start.sh").exists()


def test_each_mac_gets_its_own_wheels_and_one_that_lacks_some_is_left_out(tmp_path):
    def resolved(extras, wanted):
        found = writing._resolve(packages_for(extras, wanted), targets_for("macos"), tmp_path, progress)
        return {target.processor: versions for target, versions in found.items()}

    notes, progress = [], Progress()
    progress.note = notes.append
    both = resolved(["camera"], [])
    assert (both["arm64"]["moderngl"], both["x86_64"]["moderngl"]) == ("5.13", "5.12.0")
    assert "onnxruntime" in both["arm64"] and "torch" not in both["arm64"] and not notes
    assert list(resolved([], ["iniconfig"])) == ["arm64"] and "iniconfig" in notes[0] and "Apple silicon" in notes[0]
    with pytest.raises(UserError, match="Not every package has a wheel.*nowhere"):
        resolved([], ["nowhere"])


def test_a_damaged_download_is_refused_and_a_good_one_is_kept(mirrors, tmp_path, monkeypatch):
    shutil.copytree(mirrors / "conda-forge", tmp_path / "conda-forge")
    monkeypatch.delenv("CONDA_CHANNEL_ALIAS")
    write(tmp_path, {"condarc": f"custom_channels:\n  conda-forge: {tmp_path.as_uri()}\n"})
    monkeypatch.setenv("CONDARC", str(tmp_path / "condarc"))
    [target] = targets_for("windows")
    first = fetch_runtime(target, tmp_path / "cache", SILENT)
    next(tmp_path.glob("conda-forge/win-64/python-*")).write_text("Cut short.")
    assert fetch_runtime(target, tmp_path / "cache", SILENT) == first
    with pytest.raises(UserError, match="arrived damaged"):
        fetch_runtime(target, tmp_path / "other", SILENT)
    assert not list(tmp_path.glob("other/win-64/*"))


@pytest.mark.parametrize(
    ("exhibition", "code", "phrases"),
    [
        ('study = "a.study"\n[camera]\nweights = "w.safetensors"', "", ["a.study (pieces.1.study)", "camera.weights"]),
        ("", "open(__file__ + '.gone')", ["a.py, line 2", "a.py.gone"]),
        ("", "open({here!r} + '/data.txt')", ["a.py reads", "data.txt", "venue will not have"]),
        ('title = "\\U0010FFF0"', "", ["No font has U+10FFF0"]),
        ("", "import os; os._exit(1)", ["'a' crashed"]),
        ('[camera]\nsource = "/dev/video0"', "", ["a name for Linux"]),
    ],
)
def test_what_is_missing_stops_it_before_any_download(pellucid, monkeypatch, exhibition, code, phrases):
    for name in ("resolve", "fetch_runtime"):
        monkeypatch.setattr(writing, name, lambda *_: pytest.fail("It went to the network."))
    files = {"show.toml": f'[[pieces]]\npiece = "a.py"\n{exhibition}', "data.txt": ""}
    write(Path(), files | {"a.py": PLAIN.format(code.format(here=str(Path.cwd())))})
    outcome = pellucid("bundle", "show.toml", "--for", "windows", "-o", "out")
    assert outcome.refused(*phrases), outcome.err
    assert len(list(Path().iterdir())) == 3


def test_it_carries_the_installed_photographs_that_its_studies_show(pellucid, monkeypatch):
    shown, unshown = link_table().travelling[0][0], next(one for one in link_table().links if one.folder == "daisy")
    monkeypatch.setenv("PELLUCID_PHOTOS", str(write_stand_ins(Path("installed"), [shown, unshown]).absolute()))
    write(Path(), {"show/a.toml": '[[pieces]]\npiece = "mirror"'})
    outcome = pellucid("bundle", "show/a.toml", "--for", "linux", "-o", "out")
    assert outcome.status == 0 and "20 of the studies' 21 photographs are not installed" in outcome.err
    assert files_of(Path("out/photos")) == {shown.path, "credits.csv"}
    assert files_of(Path("out/exhibition")) == {"a.toml"}
    assert "photos/caltech-101\n    Caltech 101, by Fei-Fei Li" in Path("out/LICENCES.txt").read_text("utf-8")
    shutil.rmtree("installed")
    monkeypatch.setattr(os, "environ", dict(os.environ))
    use_bundled_files("out")
    assert photograph_of(shown).real


def test_a_plug_in_is_copied_and_what_sketches_import_is_asked_for(tmp_path, monkeypatch):
    info, example = "site/pellucid_means-1.0.dist-info", CHECKOUT / "examples/pellucid-means"
    origin = {"url": example.as_uri(), "dir_info": {"editable": True}}
    metadata = {
        "METADATA": "Name: pellucid-means\nVersion: 1.0\nRequires-Dist: pellucid[camera]\nRequires-Dist: rare\n",
        "direct_url.json": json.dumps(origin),
        "entry_points.txt": "[pellucid.pieces]\nmeans = pellucid_means.piece:sketch\n",
    }
    metadata["RECORD"] = "".join(f"{Path(info).name}/{name},,\n" for name in metadata)
    write(tmp_path / info, metadata)
    write(tmp_path, {"a.py": PLAIN.format("import pellucid_means\ndef later():\n    import iniconfig, json")})
    write(tmp_path, {"show.toml": '[[pieces]]\npiece = "a.py"'})
    monkeypatch.syspath_prepend(example)
    monkeypatch.syspath_prepend(tmp_path / "site")
    survey = survey_of(tmp_path / "show.toml")
    assert survey.distributions == {"fontpkg-eb-garamond", "iniconfig", "pellucid-means"}
    assert [read.path.name for read in survey.reads[tmp_path / "a.py"]] == ["a.py"]
    packages = packages_for([], survey.distributions)
    asked = " ".join(packages.requirements)
    assert "pellucid" not in asked and all(name in asked for name in ("rare", "iniconfig", "onnxruntime"))
    packages.local[1].copy_to(tmp_path / "copy")
    expected = {"pellucid_means/piece.py", "pellucid_means-1.0.dist-info/entry_points.txt"}
    assert expected < files_of(tmp_path / "copy") and not list(tmp_path.glob("copy/*/direct_url.json"))
