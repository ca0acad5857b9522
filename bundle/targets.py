"""The computers that a bundle can be made for."""

import sys
from dataclasses import dataclass
from typing import Literal

from pellucid.common.errors import UserError

System = Literal["windows", "macos", "linux"]
Processor = Literal["x86_64", "arm64"]

PYTHON = "{}.{}".format(*sys.version_info)
"""A bundle gets the version of Python that makes it, since that is the one on which its sketches were tried."""
OLDEST: dict[System, str] = {"windows": "10", "macos": "13.0", "linux": "2.28"}
"""The oldest version of each system that the packages must run on. For Linux it is that of glibc."""
SYSTEM_NAMES: dict[System, str] = {"windows": "Windows", "macos": "macOS", "linux": "Linux"}


@dataclass(frozen=True)
class Target:
    """One system on one processor, with the names that conda and uv give it."""

    system: System
    processor: Processor
    conda_platform: str
    uv_platform: str
    description: str

    @property
    def folder(self) -> str:
        """That of its Python, in the bundle. The other paths are in the bundle too."""
        return f"python-{self.processor}"

    @property
    def python(self) -> str:
        """The interpreter."""
        return f"{self.folder}/python.exe" if self.system == "windows" else f"{self.folder}/bin/python{PYTHON}"

    @property
    def site_packages(self) -> str:
        """Where wheels are unpacked."""
        return f"{self.folder}/{'Lib' if self.system == 'windows' else f'lib/python{PYTHON}'}/site-packages"


_TARGETS = (
    Target("windows", "x86_64", "win-64", "x86_64-pc-windows-msvc", "a 64-bit Intel or AMD processor"),
    Target("macos", "arm64", "osx-arm64", "aarch64-apple-darwin", "Apple silicon"),
    Target("macos", "x86_64", "osx-64", "x86_64-apple-darwin", "an Intel processor"),
    Target("linux", "x86_64", "linux-64", "x86_64-manylinux_2_28", "a 64-bit Intel or AMD processor"),
    Target("linux", "arm64", "linux-aarch64", "aarch64-manylinux_2_28", "a 64-bit Arm processor"),
)


def targets_for(system: System, processor: Processor | None = None) -> list[Target]:
    """Unless one is chosen, both of the Mac's processors, and x86-64 for the other systems."""
    wanted = processor or (None if system == "macos" else "x86_64")
    if targets := [one for one in _TARGETS if one.system == system and wanted in (None, one.processor)]:
        return targets
    raise UserError(f"There is no bundle for {SYSTEM_NAMES[system]} on {processor}. Leave out --processor.")
