"""Whole processes: stopped, short of room, long-running, and without a display."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from export_fixtures import names_in, probe, sketch

from pellucid.cli.export import exporting
from pellucid.engine.venue.exhibition import BUILT_IN_PIECES
from pellucid.exports.threads import threaded_map

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or resource limits")
PELLUCID = (sys.executable, "-m", "pellucid.cli")
KILL = getattr(signal, "SIGKILL", None)
BRIEFLY = """
from pellucid.cli import main
from pellucid.exports import samples
from pellucid.engine.venue.exhibition import BUILT_IN_PIECES
samples._FILM = samples._FILM.model_copy(update={"duration": 0.5})
main()
"""


@posix_only
@pytest.mark.parametrize(
    ("arguments", "stop"),
    [
        ("video -o a.mp4 --duration 600", signal.SIGINT),
        ("video -o a.mp4 --duration 600", KILL),
        ("print -o a.tif --page A0 --compression zip", signal.SIGTERM),
        ("video -o a --preset frames --duration 600", signal.SIGINT),
        ("video -o a --preset frames --duration 600", KILL),
    ],
)
def test_a_stopped_export_leaves_the_earlier_one_alone(pellucid, arguments, stop):
    command, _, output, *options = arguments.split()
    earlier = Path("a/recipe.json" if output == "a" else output)
    earlier.parent.mkdir(exist_ok=True)
    earlier.write_text("earlier")
    line = [*PELLUCID, command, sketch("orbit"), "-o", output, *options, "--force"]
    # A shell that runs tests in the background has them ignore Ctrl-C.
    with subprocess.Popen(
        line, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as export:
        while export.poll() is None and not any(file.stat().st_size for file in Path().glob(".*.partial")):
            time.sleep(0.02)
        encoders = psutil.Process(export.pid).children()
        export.send_signal(stop)
        assert "Traceback" not in export.communicate(timeout=60)[1] and export.returncode != 0
    assert earlier.read_text() == "earlier"
    if stop == KILL:  # The next export to that name clears up.
        again = pellucid(
            command, "orbit.py", "-o", output, *options[:-2], "--force", "--duration", 0.1, "--size", "32x32"
        )
        assert again.status == 0
    else:
        assert not any(map(psutil.Process.is_running, encoders))
    assert names_in() == [output, "orbit.py"]


def test_a_stop_while_a_writer_is_starting_still_waits_for_it(monkeypatch):
    start, began, written = threading.Thread.start, threading.Event(), []

    def interrupted(thread):
        start(thread)
        began.wait()
        raise KeyboardInterrupt

    def write(frame):
        began.set()
        time.sleep(0.05)
        written.append(frame)

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with pytest.raises(KeyboardInterrupt):
        list(threaded_map(write, [1, 2], threads=2))
    assert written == [1]


def test_a_stop_that_a_library_swallows_still_ends_the_export():
    with pytest.raises(SystemExit, match="143"), exporting() as progress:
        with suppress(SystemExit):
            signal.raise_signal(signal.SIGTERM)
        progress.update("Rendering", 1, 2)


@posix_only
@pytest.mark.parametrize("output", ["a.mp4", "a.gif", "a.tif", "a.png", "a.pdf", "a.jpg", "a --preset frames"])
def test_running_out_of_room_is_one_line_and_harms_nothing(pellucid, output):
    import resource

    name, *options = output.split()
    film = name in ("a.mp4", "a.gif", "a")
    command = ("video" if film else "still", sketch("snow"), "-o", name, *options, "--size", "320x180", "--force")
    command += ("--duration", 0.2) * film
    assert pellucid(*command).status == 0
    file = Path("a/frame-000001.tif" if name == "a" else name)
    earlier, limits = file.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (len(earlier) // 2, len(earlier) - 200):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            outcome = pellucid(*command)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert outcome.refused(f"Cannot write {name}", "too large")
        assert file.read_bytes() == earlier and names_in() == [name, "snow.py"]


def test_a_print_that_the_disk_has_no_room_for_is_refused_at_once(pellucid, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: psutil.disk_usage(str(folder))._replace(free=10**8))
    assert pellucid("print", sketch("red"), "-o", "a.tif", "--page", "A0").refused("837 MB", "100 MB free")


def peak_megabytes(*arguments):
    """Of the command's largest process. A small one stands between, since a child inherits its parent's peak."""
    code = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
    printed = subprocess.check_output([sys.executable, "-c", code, *PELLUCID, *map(str, arguments)], text=True)
    assert "Wrote" in printed
    return int(printed.split()[-1]) / (2**20 if sys.platform == "darwin" else 2**10)


@posix_only
@pytest.mark.parametrize("file", ["a.mp4", "a.gif"])
def test_memory_does_not_grow_with_a_films_length(pellucid, file):
    command = ("video", sketch("red"), "-o", file, "--size", "480x270", "--fps", 25, "--force", "--duration")
    assert peak_megabytes(*command, 12) < peak_megabytes(*command, 2) + 25


@posix_only
def test_a_b0_is_written_in_little_memory_and_can_be_remade(pellucid):
    assert peak_megabytes("print", sketch("red"), "-o", "a.png", "--page", "B0") < 500
    assert (probe("a.png", "-show_streams")["streams"][0]["height"]) == 16_701
    assert pellucid("still", "a.png", "--sketch", "red.py", "-o", "b.png", "--size", "10x14").status == 0


def test_long_work_shows_its_progress(pellucid, monkeypatch):
    monkeypatch.setattr("pellucid.cli.terminal._SECONDS_BETWEEN_LOG_LINES", 0)
    assert "Rendering: 50%" in pellucid("video", sketch("red"), "-o", "a.mp4", "--size", "32x32", "--fps", 4).err
    assert "Rendering: 50%" in pellucid("still", "red.py", "-o", "a.png", "--size", "8x8", "--each", "seed=1,2").err


def test_without_a_display_pellucid_writes_samples_and_can_run_twice(pellucid):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    if sys.platform != "linux":
        pytest.skip("only on Linux can the display be hidden")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    Path("out").mkdir()
    Path("out/perceptron.png").write_text("mine")
    for _ in range(2):
        done = subprocess.run(
            [sys.executable, "-c", BRIEFLY], env=environment, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0 and "no display" in done.stderr, done.stderr
        assert set(names_in("out")) == {
            "perceptron-2.png",
            "perceptron.mp4",
            *(f"{name}.png" for name in BUILT_IN_PIECES),
        }
    assert Path("out/perceptron.png").read_text() == "mine"
    assert int(probe("out/perceptron.mp4")["nb_read_frames"]) == 12
