"""What the studio calls pieces and kinds of study."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

_KNOWN = {"lens": "LENS", "acdte": "ACDTE", "mlp": "Network", "title": "Title card", "credits": "Credits card"}


def title_of(name: str) -> str:
    """A registered piece's or kind's name for people, or a file's without its suffix."""
    return Path(name).stem if Path(name).suffix else _KNOWN.get(name, name.capitalize())


def entry_title(entry: Mapping[str, Any]) -> str:
    """The title that an exhibition gives a piece, or else the piece's name."""
    return str(entry.get("title") or title_of(entry["piece"]))


def distinct_titles(entries: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """The pieces' names, each under a title that is numbered by its place, and so differs from all others."""
    return {f"{place}. {entry_title(entry)}": name for place, (name, entry) in enumerate(entries.items(), 1)}
