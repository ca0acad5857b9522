"""Making this user's computer start a command at login, and undoing that. Neither needs an administrator."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, check_kind
from pellucid.engine.live.kiosk.services import SCHEDULED, service_file

_TASK, _UNIT = "Pellucid", "pellucid.service"
_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_LONGEST_RUN_COMMAND, _LONGEST_SECONDS = 260, 30


def start_at_login(command: Sequence[str], folder: Path) -> str:
    """Register the command, to run in this folder, in place of any earlier one. Return a sentence that says how."""
    if sys.platform == "win32":
        return _on_windows(command, folder)
    agent, unit, entry = _files()
    if sys.platform == "darwin":
        _write(agent, service_file("launchd", command, folder))
        return f"The launch agent is {agent}."
    # Only some desktops tell systemd that they have begun.
    if _succeeds("systemctl", "--user", "is-active", "graphical-session.target"):
        _write(unit, service_file("systemd", command, folder))
        if _succeeds("systemctl", "--user", "daemon-reload") and _succeeds("systemctl", "--user", "enable", _UNIT):
            _remove(entry)
            return f"The systemd unit is {unit}."
    _write(entry, desktop_entry(command))
    _remove_unit(unit)
    return f"The desktop's autostart entry is {entry}."


def do_not_start_at_login() -> bool:
    """Remove whatever `start_at_login` registered, and say whether there was anything."""
    if sys.platform == "win32":
        task = _succeeds("schtasks", "/query", "/tn", _TASK)
        if task and not _succeeds("schtasks", "/delete", "/f", "/tn", _TASK):
            raise UserError(f"Windows refuses to delete the task '{_TASK}'. Delete it in Task Scheduler.")
        return _set_run_command(None) or task
    agent, unit, entry = _files()
    return any([_remove(agent), _remove_unit(unit), _remove(entry)])


def desktop_entry(command: Sequence[str]) -> str:
    """An autostart file, by the Desktop Entry Specification. A shell starts the command again if it fails."""
    if unfit := next((word for word in command if not word.isprintable()), None):
        raise UserError(f"An autostart entry cannot hold {unfit!r}, which has an unprintable character. Rename it.")
    words = ["/bin/sh", "-c", 'until "$@"; do sleep 5; done', "pellucid", *command]
    # Each word is quoted, and then the whole line is escaped as a string.
    line = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in words)
    line = line.replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName=Pellucid exhibition\nExec={line}\n"


def _on_windows(command: Sequence[str], folder: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        (task := Path(scratch, "task.xml")).write_text(service_file("windows", command, folder), "ascii")
        if _succeeds("schtasks", "/create", "/f", "/tn", _TASK, "/xml", str(task)):
            _set_run_command(None)
            return f"The task in Task Scheduler is '{_TASK}'."
    line = f'"{Path(command[0]).with_name("pythonw.exe")}" {subprocess.list2cmdline([*command[1:], SCHEDULED])}'
    if len(line) > _LONGEST_RUN_COMMAND:
        raise UserError(f"The path of {folder} is too long for Windows to start it. Move it to a shorter one.")
    _set_run_command(line)
    return "Task Scheduler refused, so it is among this user's startup apps, which Windows starts only once a login."


def _set_run_command(line: str | None) -> bool:
    """Set or remove the command among the user's startup apps, and say whether that changed anything."""
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key, suppress(FileNotFoundError):
            if line:
                winreg.SetValueEx(key, _TASK, 0, winreg.REG_SZ, line)
            else:
                winreg.DeleteValue(key, _TASK)
            return True
    return False


def _files() -> tuple[Path, Path, Path]:
    """The launch agent, the systemd unit and the autostart entry."""
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    agent = Path.home() / "Library/LaunchAgents/pellucid.kiosk.plist"
    return agent, settings / "systemd/user" / _UNIT, settings / "autostart/pellucid.desktop"


def _is_ours(file: Path) -> bool:
    return file.is_file() and bool(re.search(rb"Pellucid exhibition|>pellucid\.kiosk<", file.read_bytes()))


def _write(file: Path, text: str) -> None:
    check_kind(file, "one of Pellucid's service files", _is_ours)
    with atomic_file(file, force=True) as scratch:
        scratch.write_text(text, "utf-8")


def _remove(file: Path) -> bool:
    if ours := _is_ours(file):
        file.unlink()
    return ours


def _remove_unit(unit: Path) -> bool:
    if _is_ours(unit):
        _succeeds("systemctl", "--user", "disable", _UNIT)
    return _remove(unit)


def _succeeds(*command: str) -> bool:
    try:
        # Not pipes, which a service that the command starts would hold open.
        return not subprocess.call(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, timeout=_LONGEST_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return False
