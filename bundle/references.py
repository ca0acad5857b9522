"""The settings of an exhibition that name files, found by comparing what is written with what it was read as."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, NamedTuple

import tomlkit
from pydantic import BaseModel

from pellucid.bundle.targets import SYSTEM_NAMES, System
from pellucid.common.errors import UserError
from pellucid.common.text import listed
from pellucid.engine.camera.sources import is_device

Place = tuple[str | int, ...]
"""The keys and indices that lead to a setting, such as ("pieces", 2, "study")."""
Role = Literal["read", "written", "watched"]
"""Only what is read is copied. A watched folder holds visitors' pictures, so the bundle gets an empty one."""
_CAMERA_SOURCE, _WRITING_SECTION = ("camera", "source"), "kiosk"
_MOST_NAMED = 5


class Reference(NamedTuple):
    """One setting that names a file or a folder."""

    place: Place
    text: str
    """As it is written."""
    path: Path
    """Absolute, with its links as they are."""

    @property
    def key(self) -> str:
        """What messages call the setting, such as pieces.3.study."""
        return ".".join(str(part + 1 if isinstance(part, int) else part) for part in self.place)

    @property
    def role(self) -> Role:
        """What the exhibition does with it."""
        if self.place[0] == _WRITING_SECTION:
            return "written"
        return "watched" if self.place == _CAMERA_SOURCE and not os.path.isfile(self.path) else "read"  # noqa: PTH113


def absolute(path: Path | str) -> Path:
    """The path without "..", and with its links as they are."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def references_in(written: object, read: object, place: Place = ()) -> Iterator[Reference]:
    """Each text in the `written` settings that, once `read` and checked, is a path or the full path of a file."""
    if isinstance(read, BaseModel):
        read = {field.alias or name: getattr(read, name) for name, field in type(read).model_fields.items()}
    if isinstance(written, Mapping) and isinstance(read, Mapping):
        for key in written:
            yield from references_in(written[key], read.get(key), (*place, key))
    elif isinstance(written, list) and isinstance(read, list | tuple):
        for index, (one, other) in enumerate(zip(written, read, strict=False)):
            yield from references_in(one, other, (*place, index))
    elif isinstance(written, str) and written and (isinstance(read, Path) or _became_a_file(written, read)):
        yield Reference(place, written, absolute(str(read)))


def _became_a_file(written: str, read: object) -> bool:
    """Settings such as `piece` and fonts are a name or a file. Reading makes the path of a file absolute."""
    return isinstance(read, str) and os.path.isabs(read) and (read != written or os.path.isfile(read))  # noqa: PTH113, PTH117


def is_at_the_venue(reference: Reference, system: System) -> bool:
    """Whether it names a device, or a folder that only the venue's computer has. Such a setting is left as it is."""
    if reference.role == "read":
        return False
    if is_device(reference.path) or reference.text.startswith(("/dev/video", "/dev/v4l/")):
        if system != "linux":
            raise UserError(f"{reference.text} is a name for Linux. For {SYSTEM_NAMES[system]}, number the camera.")
        return True
    on_a_drive = system == "windows" and os.name != "nt" and PureWindowsPath(reference.text).is_absolute()
    return on_a_drive or reference.text.startswith("~")


def check_present(references: list[Reference], file: Path) -> None:
    """Refuse an exhibition, in this file, that names files which are not there."""
    needed = (one for one in references if one.role != "written")
    if missing := [f"{one.text} ({one.key})" for one in needed if not os.path.exists(one.path)]:  # noqa: PTH110
        raise UserError(f"{file} names what cannot be found: {listed(missing, _MOST_NAMED)}. Put that right first.")


def with_values(text: str, values: Mapping[Place, str]) -> str:
    """A TOML file's text with these settings changed. Its comments and layout stay."""
    document = tomlkit.parse(text)
    for (*way, key), value in values.items():
        table: Any = document
        for step in way:
            table = table[step]
        table[key] = value
    return tomlkit.dumps(document)
