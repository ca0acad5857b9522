"""The kiosk's supervisor: real processes that crash or hang, and whom it blames and restarts."""

import os
import signal
import socket
import sys

import psutil
import pytest
from exhibits import plain
from hypothesis import given
from hypothesis import strategies as st
from running import FAULTY, kiosk, until

from pellucid.engine.live.child import Child
from pellucid.engine.live.kiosk.blame import culprits
from pellucid.engine.live.kiosk.supervisor import pause_before_restart

posix = pytest.mark.skipif(sys.platform == "win32", reason="it uses signals")
SMALL = "[screen]\nrender_scale = 0.1\n"
STAGES = """
import ctypes, os, re, sys, time
from pathlib import Path
from pellucid.engine import Scene, Sketch

def interrupt():
    raise KeyboardInterrupt

def wait_for(name):
    while not Path(__file__).with_name(name).exists():
        time.sleep(0.02)

prepared = []

def prepare(study, params, rng):
    {prepare}
    if prepared:
        {again}
    prepared.append(rng)

def view(model, state, frame):
    {view}
    return Scene()

{load}
sketch = Sketch(view, prepare=prepare, duration=0.3, generative=True)
"""


def faulty(**faults):
    """The source of a sketch that runs these statements when it does `load`, `prepare`, prepare `again` or `view`."""
    return STAGES.format(**dict.fromkeys(("load", "prepare", "again", "view"), "pass") | faults)


def pieces(folder, **sources):
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source)
    return "".join(f'[[pieces]]\npiece = "{name}.py"\n' for name in sources) + SMALL


def ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_it_draws_again_after_a_kill(tmp_path):
    # These names would hide Python's own modules from a process that has the working folder on its path.
    with kiosk(tmp_path, pieces(tmp_path, signal=plain()), settings="hang_seconds = 60") as running:
        for name in ("random", "socket", "struct", "threading"):
            (tmp_path / f"{name}.py").write_text(plain())
        first = running.reaches(piece="signal", restarts=0)
        psutil.Process(first["pid"]).kill()
        again = running.reaches(piece="signal", restarts=1)
        assert again["pid"] != first["pid"] and again["frames"] > first["frames"]
    assert "ended with status" in running.log


def test_a_process_that_dies_between_two_polls_is_only_found_to_be_gone(tmp_path):
    child = Child(id, tmp_path)
    child.process.kill()
    child.process.join()
    child.send("too late")
    assert child.receive() is None and child.gone and child.end().killed


def test_sketches_that_hang_or_end_while_loading_delay_no_other_and_a_slow_one_joins_later(tmp_path):
    exhibition = pieces(
        tmp_path,
        hanging=faulty(load="time.sleep(1000)"),
        slow=faulty(prepare="wait_for('go')"),
        ending=faulty(load="os._exit(0)"),
        fine=plain(duration=0.3),
    )
    with kiosk(tmp_path, "transition = 0\n" + exhibition, settings="hang_seconds = 60") as running:
        running.reaches(piece="fine")
        until(lambda: all(f"{name} is still loading" in running.log for name in ("hanging", "slow")))
        until(lambda: "ending is left out: It ended its process with status 0" in running.log)
        (tmp_path / "go").touch()
        assert running.reaches(piece="slow")["restarts"] == 0
        family = psutil.Process(running.process.pid).children(recursive=True)
        running.process.kill()
        until(lambda: all(ended(member.pid) for member in family))


def test_a_crash_in_the_background_is_blamed_on_its_own_piece_and_not_on_the_one_in_view(tmp_path):
    exhibition = pieces(tmp_path, fine=plain(duration=0.3), ending=faulty(again="os._exit(1)"))
    with kiosk(tmp_path, "transition = 0.1\n" + exhibition, settings="hang_seconds = 60") as running:
        running.reaches(piece="fine", restarts=2)
    assert "ending is left out" in running.log and "fine is left out" not in running.log


def test_a_piece_that_only_ran_beside_the_culprit_is_cleared():
    assert culprits([("a", "b")]) == set()
    assert culprits([("a", "b")] * 2) == {"a"}
    assert culprits([("a", "b"), ("a", "b"), ("b",)]) == {"b"}
    assert culprits([("a", "c"), ("b", "c")] * 2) == {"a", "b"}


@given(st.sets(st.sampled_from("abcd"), min_size=1), st.data())
def test_blame_settles_on_every_guilty_piece_and_leaves_the_one_in_view(guilty, data):
    failures = []
    while playing := sorted(guilty - culprits(failures)):
        failures.append((data.draw(st.sampled_from(playing)), *data.draw(st.sampled_from([(), ("z",)]))))
    assert culprits(failures) == guilty and len(failures) == 2 * len(guilty)


@posix
def test_it_draws_again_after_being_hung_and_stopped_and_ends_cleanly(tmp_path):
    with kiosk(tmp_path, pieces(tmp_path, art=FAULTY), settings="hang_seconds = 2") as running:
        first = running.reaches(piece="art", restarts=0)
        assert first["pid"] != running.process.pid and first["memory_mb"] > 20
        (tmp_path / "next").write_text("hang")
        (tmp_path / "next").rename(tmp_path / "art.fault")
        stopped = running.reaches(restarts=1)["pid"]
        os.kill(stopped, signal.SIGSTOP)
        last = running.reaches(restarts=2)
        assert ended(stopped)
        until(lambda: running.status["frames"] > last["frames"] > first["frames"] and running.status["fps"] > 0)
        running.process.terminate()
        assert running.process.wait(20) == 0
    assert ended(last["pid"]) and running.status["state"] == "stopped"
    for phrase in ("hung during art", 'art.py", line', "stopped answering", "by a signal"):
        assert phrase in running.log


def test_broken_pieces_are_logged_and_left_out_and_no_orphan_draws_on(tmp_path):
    (tmp_path / "crashing.fault").write_text("always")
    raising = plain().replace("Scene(", "1 / 0 or Scene(")
    exhibition = pieces(tmp_path, crashing=FAULTY, unreadable="def", raising=raising, fine=plain(duration=0.3))
    with kiosk(tmp_path, "transition = 0.1\n" + exhibition, settings="hang_seconds = 60") as running:
        last = running.reaches(piece="fine", restarts=2)
        phrases = ("unreadable is left out", "raising.py, line 2: ZeroDivisionError", "crashing is left out")
        until(lambda: all(phrase in running.log for phrase in phrases))
        running.process.kill()
        until(lambda: ended(last["pid"]))


@posix
def test_it_waits_for_a_display_and_keeps_systemd_informed(tmp_path, tmp_path_factory):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(address := str(tmp_path_factory.mktemp("s") / "notify"))
        manager.settimeout(180)
        environment = {**os.environ, "SDL_VIDEODRIVER": "dummy", "NOTIFY_SOCKET": address}
        with kiosk(tmp_path, pieces(tmp_path, art=plain()), environment) as running:
            running.reaches("waiting for a display", restarts=0)
            assert [manager.recv(99), manager.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
    assert running.process.returncode == 0 and running.log.count("There is no display") == 1


def test_mistakes_end_it_at_once_and_harm_no_file(pellucid, tmp_path, offscreen):
    (tmp_path / "show.toml").write_text('[[pieces]]\npiece = "perceptorn"\n[kiosk]\nlogs = "logs"')
    assert pellucid("kiosk", "show.toml", "--status", "show.toml").refused("not a kiosk's status file")
    assert pellucid("kiosk", "show.toml").refused("Did you mean 'perceptron'")
    assert pellucid("kiosk", "missing.toml").refused("missing.toml")


def test_restarts_back_off_but_stay_quick_while_there_is_a_picture():
    assert [pause_before_restart(failures, drew=False) for failures in (1, 2, 3, 6, 10**6)] == [0, 0.25, 0.5, 4, 30]
    assert pause_before_restart(10**6, drew=True) == 1
