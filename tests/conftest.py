from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from pellucid.cli.app import run
from pellucid.engine.render import Renderer

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def refused(self, *phrases):
        """Whether the command ended as a user's mistake should, with these phrases in its last line."""
        last_line = self.err.strip().splitlines()[-1] if self.err.strip() else ""
        return self.status == 2 and "Traceback" not in self.err and all(phrase in last_line for phrase in phrases)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PELLUCID_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PELLUCID_DATA", str(tmp_path_factory.mktemp("data")))
        patch.delenv("PELLUCID_PHOTOS", raising=False)  # They are then sought in PELLUCID_DATA, which has none.
        patch.setenv("PELLUCID_NAMING_MODEL", "none")  # No test may download it.
        yield


@pytest.fixture(scope="session")
def renderer():
    with Renderer() as opened:
        yield opened


@pytest.fixture
def pellucid(capsys, tmp_path, tmp_path_factory, monkeypatch):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    # Or a recipe would find the files of another test.
    monkeypatch.setenv("PELLUCID_DATA", str(tmp_path_factory.mktemp("data")))

    def command(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return command


@pytest.fixture(scope="session")
def real_data():
    """Public data sets kept beside the checkout. Tests that need them skip without them."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside this checkout")
    return folder
