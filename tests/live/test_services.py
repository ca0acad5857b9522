import os
import plistlib
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from exhibits import plain

AWKWARD = 'Salle 2 "100%h" $HOME; é & <b>\\'


@pytest.fixture
def service(pellucid, tmp_path, monkeypatch):
    folder = tmp_path / (AWKWARD if os.name == "posix" else "Salle 2 é &")
    folder.mkdir()
    (folder / "art.py").write_text(plain())
    (folder / "show.toml").write_text('[[pieces]]\npiece = "art.py"')
    monkeypatch.chdir(folder)
    return folder, lambda manager: pellucid(
        "kiosk", "show.toml", "--status", "s.json", "--seed", 0, "--service", manager
    )


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit_and_reads_its_paths_as_they_are(service, tmp_path):
    folder, printed = service
    (tmp_path / "pellucid.service").write_text(printed("systemd").out, "utf-8")

    def verify(level):
        environment = {**os.environ, "XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": level}
        command = ["systemd-analyze", "verify", "--user", "--man=no", tmp_path / "pellucid.service"]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    assert "pellucid" not in verify("info").stderr
    understood = verify("debug").stdout
    assert f"WorkingDirectory: {folder}" in understood
    assert 'Salle 2 \\"100%h\\" \\$HOME; é & <b>\\\\/show.toml' in understood
    assert "Restart: on-failure" in understood


def test_the_launch_agent_restarts_after_a_crash_only_and_its_command_runs(service):
    folder, printed = service
    agent = plistlib.loads(printed("launchd").out.encode())
    assert agent["KeepAlive"] == {"SuccessfulExit": False} and agent["WorkingDirectory"] == str(folder)
    assert agent["ProgramArguments"][-3:] == [str(folder / "show.toml"), f"--status={folder / 's.json'}", "--seed=0"]
    again = subprocess.run([*agent["ProgramArguments"], "--service=launchd"], capture_output=True, check=True)
    assert plistlib.loads(again.stdout) == agent


def test_the_windows_task_has_no_time_limit(service):
    folder, printed = service
    task = ElementTree.fromstring(printed("windows").out.encode("ascii"))
    assert task.findtext(".//{*}ExecutionTimeLimit") == "PT0S"
    assert task.findtext(".//{*}WorkingDirectory") == str(folder)
    assert task.find(".//{*}LogonTrigger") is not None


def test_what_could_not_start_or_would_break_out_of_its_line_is_refused(pellucid):
    assert pellucid("kiosk", "perceptorn", "--service", "systemd").refused("Did you mean")
    assert pellucid("kiosk", "perceptron", "--status", "a\nExecStop=b", "--service", "systemd").refused("unprintable")
