"""Files that name a network's outputs, or the numbers in a mask."""

import json
import re
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.text import WESTERN, read_text

_MAX_BYTES = 16 * 2**20
_NUMBERED = re.compile(r"(\d{1,9})[\s:;,=.]+(\S.*)")


def read_labels(path: Path) -> dict[int, str]:
    """Names by number, in order: one a line, perhaps after its number; a JSON list; a JSON object either way round."""
    text = read_text(path, _MAX_BYTES, WESTERN)
    labels = _from_json(text, path) if path.suffix.lower() == ".json" else _from_lines(text)
    if not labels:
        raise UserError(f"{path} holds no names. Give a text file with one name a line.")
    return dict(sorted(labels.items()))


def _from_lines(text: str) -> dict[int, str]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    numbered = {int(found[1]): found[2] for found in map(_NUMBERED.fullmatch, lines) if found}
    # "1 euro" and "2 euro", or "1920s hat", are names. But a numbered list may repeat one, as ImageNet does "crane".
    first, distinct = min(numbered, default=2), len(set(numbered.values()))
    is_numbered = len(numbered) == len(lines) and (2 * distinct > len(lines) if first == 0 else distinct == len(lines))
    return numbered if is_numbered and first < 2 else dict(enumerate(lines))


def _from_json(text: str, path: Path) -> dict[int, str]:
    try:
        content = json.loads(text)
        pairs = enumerate(content) if isinstance(content, list) else content.get("id2label", content).items()
        ordered = (pair[::-1] if isinstance(pair[1], int) and isinstance(pair[0], str) else pair for pair in pairs)
        return {int(number): str(name[-1] if isinstance(name, list) else name) for number, name in ordered}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is not a JSON list of names, nor an object that numbers them.") from error
