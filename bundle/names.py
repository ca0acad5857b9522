"""File names that survive Windows, macOS, Linux and a FAT or exFAT stick."""

import re
import unicodedata
from pathlib import PurePosixPath

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]|[. ]$')
"""The surrogates stand for bytes that are not UTF-8."""
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)|\._", re.IGNORECASE)
"""Windows' devices, and the files in which macOS keeps another file's attributes."""


def portable(name: str) -> str:
    """The name, with an underscore for whatever some system refuses."""
    name = _FORBIDDEN.sub("_", name)
    return f"_{name}" if _RESERVED.match(name) else name


def folded(path: object) -> str:
    """The same for two paths that some file system takes for one, since it ignores case or how accents are encoded."""
    return unicodedata.normalize("NFC", str(path)).casefold()


class Names:
    """The paths that are taken in one folder."""

    def __init__(self) -> None:
        self._taken: dict[str, PurePosixPath] = {}

    def fault(self, path: PurePosixPath) -> str:
        """Why this path cannot be added, or the empty string."""
        for step in (path, *path.parents[:-1]):
            if other := self._taken.get(folded(step)):
                return "" if other == step else f"some systems take '{step}' and '{other}' for the same name"
            if portable(step.name) != step.name:
                return f"some systems refuse the name '{step.name}'"
        return ""

    def add(self, path: PurePosixPath) -> None:
        """Take this path, and its folders."""
        while path.name and folded(path) not in self._taken:
            self._taken[folded(path)], path = path, path.parent

    def add_free(self, wanted: PurePosixPath) -> PurePosixPath:
        """Take and return the first of `wanted`, such as a.png, then a-2.png and so on, that is free and portable."""
        first = path = wanted.with_name(portable(wanted.name))
        number = 1
        while folded(path) in self._taken:
            path = first.with_name(portable(f"{first.stem}-{(number := number + 1)}{first.suffix}"))
        self.add(path)
        return path
