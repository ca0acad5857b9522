"""Changing a TOML file's text so that its comments and its layout stay."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import InlineTable, Table

Place = tuple[str | int, ...]
"""The way to a value, such as ("pieces", 2, "set", "theme")."""
_INLINE = ("set", "dates")
"""Tables that the manual writes on one line."""


def with_value(text: str, place: Place, value: object) -> str:
    """The text with this value at this place. None removes it."""
    document = tomlkit.parse(text)
    table: Any = document
    parents = []
    for key in place[:-1]:
        if isinstance(key, str) and key not in table:
            if value is None:
                return text
            inline = key in _INLINE or isinstance(table, InlineTable)
            _add(table, key, tomlkit.inline_table() if inline else tomlkit.table())
        parents.append(table)
        table = table[key]
    if value is None:
        table.pop(place[-1], None)
        if not table and isinstance(table, InlineTable) and isinstance(place[-2], str):
            del parents[-1][place[-2]]
    elif place[-1] in table:
        table[place[-1]] = _item(value)
    else:
        _add(table, str(place[-1]), _item(value))
    return tomlkit.dumps(document)


def with_sections(text: str, key: str, order: Sequence[int | Mapping[str, Any]]) -> str:
    """The text with its `[[key]]` sections rearranged. Each item is a present section's index, or a new one's values.

    Comments that touch a section go with it. Those between blank lines stay where they are.
    """
    present = tomllib.loads(text).get(key, [])
    wanted = [present[item] if isinstance(item, int) else dict(item) for item in order]
    lines = (text if text.endswith("\n") or not text else text + "\n").splitlines(keepends=True)
    blocks = _blocks(lines, key)
    if len(blocks) == len(present):
        texts = ["".join(lines[slice(*blocks[one])]) if isinstance(one, int) else _section(key, one) for one in order]
        result = _rearranged(lines, blocks, texts)
        try:
            if tomllib.loads(result).get(key, []) == wanted:
                return result
        except ValueError:
            pass
    # They are written as a list on one line, or in some other way that has no sections to move.
    document = tomlkit.parse(text)
    document[key] = wanted
    return tomlkit.dumps(document)


class _Block(NamedTuple):
    start: int
    end: int


def _item(value: object) -> Any:
    if isinstance(value, str):
        return tomlkit.string(value, multiline="\n" in value.strip() and value == value.strip() and "\r" not in value)
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update(value)
        return table
    return value


def _add(table: Any, key: str, item: object) -> None:
    """Add a key above the comments at a table's end, since those introduce whatever comes next."""
    body = table.value.body if isinstance(table, Table) and not isinstance(item, Table) else []
    ending: list[Any] = []
    while body and body[-1][0] is None:
        ending.insert(0, body.pop())
    table[key] = item
    body.extend(ending)


def _section(key: str, values: Mapping[str, Any]) -> str:
    return f"[[{key}]]\n" + tomlkit.dumps({name: _item(value) for name, value in values.items()})


def _blocks(lines: list[str], key: str) -> list[_Block]:
    """The lines of each `[[key]]` section, with its subsections and the comments that touch it."""

    def is_outside_strings(number: int) -> bool:
        try:
            tomllib.loads("".join(lines[:number]))
        except ValueError:
            return False
        return True

    def is_comment(number: int) -> bool:
        return lines[number].lstrip().startswith("#") and is_outside_strings(number)

    headings = [number for number, line in enumerate(lines) if line.lstrip()[:1] == "[" and is_outside_strings(number)]
    headings = [number for number in headings if not re.match(rf"\s*\[+\s*{key}\s*\.", lines[number])]
    blocks: list[_Block] = []
    for heading, following in zip(headings, [*headings[1:], len(lines)], strict=False):
        if not re.match(rf"\s*\[\[\s*{key}\s*\]\]", lines[heading]):
            continue
        start, end = heading, following
        while start > 0 and is_comment(start - 1):
            start -= 1
        if start == 0:  # Those are about the whole file.
            start = heading
        while following < len(lines) and is_comment(following - 1):
            following = end = following - 1
        while not lines[end - 1].strip() or is_comment(end - 1):
            end -= 1
        while end < following and is_comment(end):
            end += 1
        blocks.append(_Block(start, end))
    return blocks


def _rearranged(lines: list[str], blocks: list[_Block], texts: list[str]) -> str:
    """Put the texts in the blocks' places, and any more after the last."""
    result, done = "", 0
    for number, block in enumerate(blocks or [_Block(len(lines), len(lines))]):
        result += "".join(lines[done : block.start])
        done = block.end
        if not blocks and result.strip() and not result.endswith("\n\n"):
            result += "\n"
        result += "\n".join(texts[number : None if number >= len(blocks) - 1 else number + 1])
        if number >= len(texts) and result.endswith("\n\n"):
            result = result[:-1]
    return result + "".join(lines[done:])
