"""Make real bundles of a demanding exhibition, move them, and try them as a venue would. See docs/bundle.md.

    .venv/bin/python .ci/bundles.py [linux] [windows] [macos] [--keep FOLDER]

It needs the extras `bundle` and `camera`, the Debian packages of .ci/run, a network, and root for `unshare`.
The Linux bundle is run with no network, environment or installed fonts, and the Windows one under Wine.
The macOS one is only inspected.
"""

import argparse
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

CHECKOUT = Path(__file__).resolve().parents[1]
WINE = Path(os.environ.get("PELLUCID_WINDOWS") or Path.home() / ".cache/pellucid-windows")
VENUE = "Müller & Söhne 100% (it's new!)"
SIZE = ["--size", "480x270"]
EXHIBITION = """\
# Autumn & <winter>
[style]
serif = "DejaVu Serif"    # Installed here, and not at the venue.
logo = "../private/logo.png"

[[pieces]]
piece = "../private/Wellen für alle.py"
wall_text = "مرحبا بكم"

[[pieces]]
piece = "lens"

[[pieces]]
piece = "../private/hall.png"

[[languages]]
name = "English"

[[languages]]
name = "日本語"
words = "ja.toml"

[camera]
source = "visitor.png"

[screen]
render_scale = 0.25

[hours]
dates = { 2001-12-25 = "closed" }

[kiosk]
logs = "logs"
hang_seconds = 60
"""
SKETCH = """\
from pathlib import Path

import wave_colours
from pellucid.engine import Font, Scene, Sketch, Text

CAPTION = (Path(__file__).parent / "data" / "caption.txt").read_text("utf-8")


def view(model, state, frame):
    return Scene(Text(CAPTION, size=0.3, font=Font("DejaVu Serif")), background=wave_colours.SEA)


sketch = Sketch(view, duration=600)
"""
READING = """\
import sys
from pathlib import Path

import cv2, numpy, ssl, sqlite3, lzma, bz2, ctypes, imageio_ffmpeg
from pellucid.explainers.inference import load_classifier
from pellucid.sketches.catalog import open_study, shipped_study

assert load_classifier(open_study(shipped_study("lens"))).width and imageio_ffmpeg.get_ffmpeg_version()
files = {Path(getattr(module, "__file__", None) or "") for module in list(sys.modules.values())} - {Path(__file__)}
assert all(file.is_relative_to(sys.prefix) for file in files if file.is_file())
print("The network loads.")
"""


def run(*command, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, input=b"", **options)
    output = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == 0, f"{command} ended with {done.returncode}:\n{output}"
    return output


def write_exhibition(folder):
    """Write the exhibition and its files, and return its file."""
    show, private = folder / "show", folder / "private"
    for inner in (show, private / "data"):
        inner.mkdir(parents=True)
    (private / "Wellen für alle.py").write_text(SKETCH, "utf-8")
    (private / "wave_colours.py").write_text('SEA = "#12384f"\n')
    (private / "data/caption.txt").write_text("Waves 波 أمواج", "utf-8")
    (show / "ja.toml").write_text('[controls.words]\ninvitation = "さわってみてください"\n', "utf-8")
    gradient = Image.radial_gradient("L").convert("RGB")
    for file in (private / "logo.png", private / "hall.png", show / "visitor.png"):
        gradient.save(file)
    (file := show / "Herbst & Winter.toml").write_text(EXHIBITION, "utf-8")
    return file


def carried(bundle, folder):
    """Move it as a FAT stick would, which has no permissions and no links."""
    (moved := folder / VENUE / bundle.name).parent.mkdir(exist_ok=True)
    paths = list(bundle.rename(moved).rglob("*"))
    assert not any(path.is_symlink() for path in paths) and len({str(one).lower() for one in paths}) == len(paths)
    for path in filter(Path.is_file, paths):
        path.chmod(0o644)
    run("sha256sum", "--check", "--quiet", "SHA256SUMS", cwd=moved)
    # Nothing may lead back to the computer that made it.
    traces = [f"--regexp={path}" for path in (folder / "made", CHECKOUT, sys.prefix)]
    assert not subprocess.run(["grep", "-rlF", *traces, moved], capture_output=True).stdout
    return moved


def check_still(file, reference):
    """The bundle drew what the original did."""
    difference = np.abs(np.asarray(Image.open(file), float) - np.asarray(Image.open(reference), float)).max()
    assert difference <= 2, f"{file} differs from {reference} by {difference}"


def check_kiosk(command, bundle, **options):
    """Start it, wait until it plays with its camera, and end it."""
    status, seen = bundle / "exhibition/logs/status.json", {}
    with subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, **options) as process:
        try:
            deadline = time.monotonic() + 300
            while not (seen.get("frames", 0) > 5 and seen["camera"] == "ok"):
                assert process.poll() is None and time.monotonic() < deadline, seen
                time.sleep(0.5)
                with suppress(OSError, ValueError):
                    seen = json.loads(status.read_text())
        finally:
            for started in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    started.terminate()
    log = (bundle / "exhibition/logs/kiosk.log").read_text("utf-8")
    assert "ERROR" not in log and not seen["restarts"], log


def try_linux(bundle, folder):
    """Run it in namespaces of its own, with no network and no fonts."""
    (home := folder / "home").mkdir()
    hidden = 'mount -t tmpfs none /usr/share/fonts && exec env -i PATH=/usr/bin:/bin HOME="$0" "$@"'
    clean = ["unshare", "--net", "--mount", "sh", "-c", hidden, home]
    assert "Every file is as it was made" in run(*clean, "sh", bundle / "verify.sh")
    exhibition = bundle / "exhibition/Herbst & Winter.toml"
    run(*clean, bundle / "pellucid.sh", "still", exhibition, *SIZE, "-o", folder / "linux.png")
    check_still(folder / "linux.png", folder / "reference.png")
    run(*clean, next(bundle.glob("python-*/bin/python*")), "-I", folder / "reading.py")
    assert "autostart" in run(*clean, bundle / "start-at-login.sh")
    check_kiosk([*clean, "xvfb-run", "-a", bundle / "start.sh"], bundle, stderr=subprocess.DEVNULL)
    assert "no longer" in run(*clean, bundle / "do-not-start-at-login.sh")
    assert "Every file is as it was made" in run(*clean, bundle / "verify.sh")


def try_windows(bundle, folder):
    """Run it with no network, in a copy of the Windows that .ci/windows sets up."""
    if not (WINE / "wine_prefix.done").exists():
        run(CHECKOUT / ".ci/windows", "python", "-c", "pass")
    run("cp", "--archive", "--link", WINE / "wine", prefix := folder / "wine")
    for registry in WINE.glob("wine/*.reg"):
        run("cp", "--remove-destination", registry, prefix)
    # Windows has this library, and Wine 8 lacks it.
    shutil.copy(WINE / "python/bcryptprimitives.dll", prefix / "drive_c/windows/system32")
    overrides = "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b"
    settings = {"WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides, "LC_ALL": "C.UTF-8"}
    options = {"env": {**settings, "PATH": "/usr/bin:/bin", "HOME": folder}, "cwd": bundle}
    # Python under Wine starts only if its standard streams are pipes.
    piped = ': | { timeout 300 wine "$@"; echo "status $?"; wineserver --kill; } 2>&1 | cat'
    wine = ["unshare", "--net", "xvfb-run", "-a", "sh", "-c", piped, "wine"]

    def windows(*command):
        output = run(*wine, *command, **options)
        assert "status 0" in output, output
        return output

    assert "will start" in windows("cmd", "/c", r".\start-at-login.cmd")
    try:
        check_kiosk([*wine, "cmd", "/c", r".\start.cmd"], bundle, stdout=subprocess.DEVNULL, **options)
    finally:
        subprocess.run(["wineserver", "--kill"], **options)
    assert "no longer" in windows("cmd", "/c", r".\do-not-start-at-login.cmd")
    assert "Every file is as it was made" in windows("cmd", "/c", r".\verify.cmd")
    # Wine's cmd drops a % from the path of a script, so this one, which is run from elsewhere, needs another folder.
    bundle.rename(folder / "Größe & Co")
    options["cwd"] = folder
    still = ["still", "Größe & Co/exhibition/Herbst & Winter.toml", *SIZE, "-o", "windows.png"]
    windows("cmd", "/c", "call", "Größe & Co\\pellucid.cmd", *still)
    check_still(folder / "windows.png", folder / "reference.png")
    windows("Größe & Co/python-x86_64/python.exe", "-I", "reading.py")


def load_commands(content, processor):
    """A Mach-O file's load commands for this processor, as their kinds and bytes. None if it has no code for it."""
    wanted = {"x86_64": 0x01000007, "arm64": 0x0100000C}[processor]
    if content[:4] == b"\xca\xfe\xba\xbe":
        parts = (struct.unpack_from(">5I", content, 8 + 20 * at) for at in range(int.from_bytes(content[4:8])))
        content = next((content[start : start + size] for kind, _, start, size, _ in parts if kind == wanted), b"")
    if content[4:8] != wanted.to_bytes(4, "little"):
        return None
    commands, at = [], 32
    for _ in range(struct.unpack_from("<I", content, 16)[0]):
        kind, size = struct.unpack_from("<2I", content, at)
        commands.append((kind, content[at : at + size]))
        at += size
    return commands


def inspect_macos(bundle, folder):
    """Each program is for its processor and signed if that needs it, and finds each library that it names."""
    load, search_path, signature = 0xC, 0x8000001C, 0x1D
    for processor in ("arm64", "x86_64"):
        runtime, programs = bundle / f"python-{processor}", 0
        for file in filter(Path.is_file, runtime.rglob("*")):
            if (content := file.read_bytes())[:4] not in (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"):
                continue
            assert (commands := load_commands(content, processor)), f"{file} is not for {processor}"
            assert processor != "arm64" or signature in dict(commands), f"{file} is not signed"
            named = {
                wanted: [body[body[8] :].split(b"\0")[0].decode() for kind, body in commands if kind == wanted]
                for wanted in (load, search_path)
            }
            for name in named[load]:
                places = [name.replace("@rpath", path) for path in (*named[search_path], str(runtime / "lib"))]
                found = any(Path(place.replace("@loader_path", str(file.parent))).is_file() for place in places)
                assert found or name.startswith(("/usr/lib/", "/System/")), f"{file} lacks {name}"
            programs += 1
        assert programs > 100 and list(runtime.glob("lib/python*/site-packages/onnxruntime"))
    for script in bundle.glob("*.command"):
        run("sh", "-n", script)


def main():
    """Make all the bundles, delete what they were made from, and try each."""
    checks = {"linux": try_linux, "windows": try_windows, "macos": inspect_macos}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("systems", nargs="*", default=list(checks))
    parser.add_argument("--keep", type=Path, help="Work in this new folder, and leave it.")
    arguments = parser.parse_args()
    with nullcontext(arguments.keep) if arguments.keep else tempfile.TemporaryDirectory() as scratch:
        folder, pellucid = Path(scratch).absolute(), [sys.executable, CHECKOUT / "run.py"]
        file = write_exhibition(folder / "made")
        (folder / "reading.py").write_text(READING)
        run(*pellucid, "still", file, *SIZE, "-o", folder / "reference.png")
        for system in arguments.systems:
            began = time.monotonic()
            run(*pellucid, "bundle", file, "--for", system, "-o", folder / "made" / system)
            print(f"{system}: made in {time.monotonic() - began:.0f} s", flush=True)
        bundles = {system: carried(folder / "made" / system, folder) for system in arguments.systems}
        shutil.rmtree(folder / "made")
        for system, bundle in bundles.items():
            began, sizes = time.monotonic(), [path.stat().st_size for path in bundle.rglob("*") if path.is_file()]
            checks[system](bundle, folder)
            print(
                f"{system}: {len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB, right in {time.monotonic() - began:.0f} s"
            )


if __name__ == "__main__":
    main()
