"""The parts of a bundle that need only the base install: starting at login, and names that travel."""

import configparser
import os
import plistlib
import re
import shlex
import subprocess
import sys
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pellucid.bundle import login
from pellucid.bundle.names import Names, portable
from pellucid.common.errors import UserError

COMMAND = ['/home/Zoë & "Co" 100%/$HOME `id` \\/python', "-I", "-m", "pellucid.cli.in_bundle", "start"]
posix = pytest.mark.skipif(os.name == "nt", reason="would change this computer's tasks")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user whose systemctl only notes what it is asked, and has a session if the file `session` exists."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "systemctl").write_text('#!/bin/sh\necho "$@" >>"$HOME/asked"\n[ -e "$HOME/session" ]\n')
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setattr(sys, "platform", "linux")
    return tmp_path


@posix
def test_linux_uses_systemd_where_a_session_has_it_and_never_starts_twice(home):
    entry, unit = home / ".config/autostart/pellucid.desktop", home / ".config/systemd/user/pellucid.service"
    login.start_at_login(COMMAND, home)
    assert entry.exists() and not unit.exists()
    (home / "session").touch()
    login.start_at_login(COMMAND, home)
    assert unit.exists() and not entry.exists() and "--user enable pellucid.service" in (home / "asked").read_text()
    assert login.do_not_start_at_login() and not unit.exists() and "disable" in (home / "asked").read_text()
    assert not login.do_not_start_at_login()


@posix
def test_a_mac_gets_a_launch_agent_and_anothers_file_is_left_alone(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    login.start_at_login(COMMAND, home)
    agent = home / "Library/LaunchAgents/pellucid.kiosk.plist"
    assert plistlib.loads(agent.read_bytes())["ProgramArguments"] == COMMAND
    assert login.do_not_start_at_login() and not agent.exists()
    agent.write_text("Someone else's.")
    with pytest.raises(UserError, match="not replaced"):
        login.start_at_login(COMMAND, home)
    assert not login.do_not_start_at_login() and agent.exists()


@posix
def test_an_autostart_entry_runs_exactly_the_command():
    entry = configparser.ConfigParser(interpolation=None)
    entry.read_string(login.desktop_entry(["printf", "%s\\n", *COMMAND]))
    # The specification's order: the string's escapes, then quoting as in a shell, then field codes.
    line = re.sub(r"\\\\", r"\\", entry["Desktop Entry"]["Exec"]).replace("%%", "%")
    assert shlex.split(line)[0] == "/bin/sh"
    assert subprocess.run(["sh", "-c", line], capture_output=True, text=True, timeout=20).stdout.splitlines() == COMMAND


@given(st.lists(st.text("aAéé́ß.:? \\nul", min_size=1, max_size=5).filter(lambda name: name != "."), max_size=12))
def test_any_names_become_distinct_ones_that_windows_takes(wanted):
    names = Names()
    given_names = [names.add_free(PurePosixPath("files", name)).name for name in wanted]
    assert len({name.lower() for name in given_names}) == len(wanted)
    for name in given_names:
        assert PureWindowsPath(name).name == name == name.rstrip(". ") == portable(name) and "?" not in name


@pytest.mark.parametrize("path", ["fonts/b.ttf", "Fonts/A.ttf", "Fonts/nul.txt", "aux/a", "Fonts/caf\u00e9"])
def test_names_that_a_stick_would_merge_or_refuse_are_noticed(path):
    names = Names()
    for taken in ("Fonts/a.ttf", "Fonts/cafe\u0301"):
        names.add(PurePosixPath(taken))
    assert names.fault(PurePosixPath(path)) and not names.fault(PurePosixPath("Fonts/b.ttf"))


def test_verifying_needs_none_of_the_bundles_packages():
    checkout = Path(__file__).parents[2]
    program = f"import runpy; runpy.run_path({str(checkout / 'run.py')!r}); import pellucid.cli.in_bundle"
    assert subprocess.run([sys.executable, "-S", "-c", program]).returncode == 0
