"""Wheels for another system, through uv, which judges each requirement's markers for that system as pip does not."""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from uv import find_uv_bin

from pellucid.bundle.distributions import installed_versions
from pellucid.bundle.targets import OLDEST, PYTHON, SYSTEM_NAMES, Target
from pellucid.common.errors import UserError

_UV_VARIABLES = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_INDEX",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
}
"""By the setting of pip that each stands for."""
_LONGEST_REASON = 600


class NoWheels(UserError):
    """The requirements cannot be met on a target."""


def resolve(requirements: Sequence[str], target: Target, cache: Path) -> dict[str, str]:
    """The version of each wheel that is needed: the one that this computer has, if the target has it too."""
    with tempfile.TemporaryDirectory() as scratch:
        # uv prefers the versions that are in its output file already.
        preferred = "".join(f"{name}=={version}\n" for name, version in installed_versions().items())
        (pins := Path(scratch, "pins.txt")).write_text(preferred, "utf-8")
        _uv(["compile", "-", "--output-file", str(pins), "--no-header", "--no-annotate"], requirements, target, cache)
        lines = (line.partition(";")[0].strip() for line in pins.read_text("utf-8").splitlines())
        pairs = (line.partition("==") for line in lines if line and not line.startswith("#"))
        return {name: version for name, _, version in pairs}


def unpack_wheels(versions: Mapping[str, str], target: Target, site_packages: Path, cache: Path) -> None:
    """Download these wheels, unless they are in the cache, and unpack them."""
    pins = [f"{name}=={version}" if version else name for name, version in versions.items()]
    options = ["--target", str(site_packages), "--no-deps", "--link-mode", "copy", "--no-compile-bytecode"]
    _uv(["install", "--requirements", "-", *options], pins, target, cache)
    # The packages' commands hold the path of this computer's Python.
    for folder in ("bin", "Scripts"):
        shutil.rmtree(site_packages / folder, ignore_errors=True)
    (site_packages / ".lock").unlink(missing_ok=True)


def uv_environment(pip: Mapping[str, str]) -> dict[str, str]:
    """The variables that make uv look where pip does with these settings. uv does not read pip's by itself."""
    variables = {variable: pip[key].split() for key, variable in _UV_VARIABLES.items() if pip.get(key)}
    environment = {name: ("," if name == "UV_FIND_LINKS" else " ").join(words) for name, words in variables.items()}
    environment |= {_UV_VARIABLES[key]: pip[key] for key in ("cert", "client-cert") if pip.get(key)}
    return environment | ({"UV_INDEX_STRATEGY": "unsafe-best-match"} if "UV_INDEX" in environment else {})


@cache
def pip_settings() -> dict[str, str]:
    """Those that `pip install` would use, from its files and variables. There are none if pip is not installed."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", "pip", "config", "list"]
    lines = subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stdout.splitlines()
    settings = {}
    for section in ("global.", "install.", ":env:."):
        for key, _, value in (line.removeprefix(section).partition("=") for line in lines if line.startswith(section)):
            with suppress(ValueError, SyntaxError):
                settings[key] = ast.literal_eval(value)
    return settings


def _uv(arguments: list[str], requirements: Sequence[str], target: Target, cache: Path) -> None:
    command = [find_uv_bin(), "pip", *arguments, "--quiet", "--color", "never", "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--python-version", PYTHON, "--python-platform", target.uv_platform]
    command += ["--no-index"] * (pip_settings().get("no-index", "").lower() in ("1", "true", "yes", "on"))
    environment = {"UV_CACHE_DIR": str(cache), **uv_environment(pip_settings()), **os.environ}
    environment["MACOSX_DEPLOYMENT_TARGET"] = OLDEST["macos"]
    reasons = []
    # In an empty folder, no project's settings apply. With no network, the cache may still hold all that is needed.
    with tempfile.TemporaryDirectory() as empty:
        for offline in ([], ["--offline"]):
            done = subprocess.run(
                [*command, *offline],
                input="\n".join(requirements),
                cwd=empty,
                env=environment,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
            if not done.returncode:
                return
            reasons.append(" ".join(done.stderr.translate(dict.fromkeys(map(ord, "×╰├─▶│"))).split()))
    where, reason = f"{SYSTEM_NAMES[target.system]} on {target.description}", reasons[0][:_LONGEST_REASON]
    if "No solution found" in reason:
        raise NoWheels(f"Not every package has a wheel for {where}. {reason}")
    raise UserError(f"Cannot get the wheels for {where}. Check the network, and pip's settings. {reason}")
