"""The files that an exhibition names. It may come from anyone, so none outside the studio's folder is opened."""

import copy
import os
from collections.abc import Iterator, Mapping
from typing import Any

from pellucid.common.errors import UserError
from pellucid.common.toml_text import Place
from pellucid.studio.files.folder import Folder

_PROSE = ("name", "title", "subtitle", "wall_text", "part", "part_text")


def texts_in(value: object, place: Place = ()) -> Iterator[tuple[Place, str]]:
    """Every text in nested settings that might name a file, with its place."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            if key not in _PROSE or "set" in place:
                yield from texts_in(inner, (*place, key))
    elif isinstance(value, list | tuple):
        for index, inner in enumerate(value):
            yield from texts_in(inner, (*place, index))
    elif isinstance(value, str):
        yield place, value


def leading_outside(folder: Folder, settings: object) -> dict[Place, str]:
    """The texts that name something outside the folder. A parameter may be any text, so it counts only if it does."""
    return {
        place: text
        for place, text in texts_in(settings)
        if not folder.holds(text) and ("set" not in place or _looks_like_a_file(folder, text))
    }


def check_inside(folder: Folder, settings: object) -> None:
    """Refuse settings that name anything outside the folder."""
    for text in leading_outside(folder, settings).values():
        raise UserError(f"{text} lies outside the studio's folder. Copy it into {folder.root}, and choose it there.")


def check_option(folder: Folder, value: object) -> None:
    """Refuse a command's option that names anything outside the folder, also as file.py:function."""
    check_inside(folder, {"set": [value, value.rpartition(":")[0] if isinstance(value, str) else None]})


def without_outside(folder: Folder, content: Mapping[str, Any]) -> dict[str, Any]:
    """An exhibition without the settings that lead outside. Pieces stay whole: checking them opens nothing."""
    kept = copy.deepcopy(dict(content))
    for place in reversed(leading_outside(folder, {**kept, "pieces": []})):
        table: Any = kept
        for key in place[:-1]:
            table = table[key]
        del table[place[-1]]
    return kept


def is_sketch(piece: object) -> bool:
    """Whether this value of `piece` names a program."""
    return str(piece).lower().rstrip("/\\. ").endswith(".py")


def _looks_like_a_file(folder: Folder, text: str) -> bool:
    if text.startswith(("\\\\", "//")) and len(text) > 2 or os.path.splitext(text)[1]:  # noqa: PTH122
        return True
    place = os.path.join(folder.root, os.path.expanduser(text.replace("\0", "")))  # noqa: PTH111, PTH118
    return bool(text.strip("/\\.~")) and os.path.lexists(place)
