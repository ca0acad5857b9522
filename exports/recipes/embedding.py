"""A recipe as text inside an export, and finding it there again."""

import json
import mmap
import os
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from pellucid.common.errors import UserError
from pellucid.common.inputs import note_input
from pellucid.common.validation import validated_file
from pellucid.exports.recipes.schema import FORMAT_VERSION, Recipe

MAX_BYTES = 64 * 2**20
RECIPE_FILE = "recipe.json"
_RECIPE_START = b'{"pellucid_recipe"'
_SUFFIXES = ".png .tif .tiff .jpg .jpeg .pdf .mp4 .m4v .mov .mkv .gif .webp .json".split()  # noqa: SIM905
_XMP = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:pellucid="urn:pellucid:recipe/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:dc="http://purl.org/dc/elements/1.1/">
<pellucid:Recipe>{recipe}</pellucid:Recipe>
<xmp:CreatorTool>{tool}</xmp:CreatorTool>
<dc:source>{credits}</dc:source>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="r"?>"""


def as_json(recipe: Recipe) -> dict[str, Any]:
    """The recipe in JSON's types. Defaults are left out only of recorded events, where they take much room."""
    content = recipe.model_dump(mode="json", exclude=None if recipe.camera else {"camera"})
    if not recipe.venue.outputs:
        del content["venue"]["outputs"]
    if recipe.visit:
        content["visit"]["acts"] = [act.model_dump(exclude_defaults=True) for act in recipe.visit.acts]
    return content


def as_text(recipe: Recipe) -> str:
    """One line of ASCII that stands unchanged in XML, so that the same search finds it in any format."""
    text = json.dumps(as_json(recipe), separators=(",", ":"))
    text = text.translate({ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&\x7f"})
    if len(text) > MAX_BYTES:
        raise UserError(f"The recipe would take more than {MAX_BYTES // 2**20} MB. Use a shorter recorded visit.")
    return text


def as_xmp(recipe: Recipe, credits: str) -> bytes:
    """An XMP packet that holds the recipe, and the credits for the studies' data."""
    credits = "".join(letter if letter.isprintable() else " " for letter in credits)
    return _XMP.format(recipe=as_text(recipe), tool=escape(recipe.made_with), credits=escape(credits)).encode()


def sidecar_path(path: Path) -> Path:
    """Where the recipe goes if the file has no room for it."""
    return path.with_name(f"{path.name}.recipe.json")


def is_export(name: str) -> bool:
    """Whether this names a file or a folder that could hold a recipe. No file is read."""
    return Path(name).suffix.lower() in _SUFFIXES or os.path.isfile(Path(name, RECIPE_FILE))  # noqa: PTH113


def read_recipe(path: Path) -> Recipe:
    """The recipe in an export, a folder of frames or a .json file."""
    note_input(path)
    try:
        file = path / RECIPE_FILE if path.is_dir() else path
        content = _from_json(file) if file.suffix.lower() == ".json" else _from_within(file)
        if content is None and sidecar_path(file).is_file():
            content = _from_json(sidecar_path(file))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"The recipe in {path} is damaged ({error}). Mend it, or use another copy.") from error
    version = content.get("pellucid_recipe") if isinstance(content, dict) else None
    if version is None:
        raise UserError(f"{path} holds no recipe. Give a file as Pellucid wrote it: other programs may strip that.")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UserError(f"{path} was made by a newer Pellucid (recipe format {version}). Update Pellucid to remake it.")
    return validated_file(Recipe, content, path)


def _from_json(file: Path) -> object:
    # Indenting makes a recipe larger, but not by this much.
    if file.stat().st_size > 4 * MAX_BYTES:
        raise UserError(f"{file} is too large for a recipe. The limit is {4 * MAX_BYTES // 2**20} MB.")
    return json.loads(file.read_bytes())


def _from_within(file: Path) -> object:
    """Every format keeps its metadata near one end, so nothing is decoded, however large the export is."""
    if not file.stat().st_size:
        return None
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start = content.find(_RECIPE_START, 0, MAX_BYTES)
        start = start if start >= 0 else content.rfind(_RECIPE_START, max(len(content) - 2 * MAX_BYTES, 0))
        if start < 0:
            return None
        end = content.find(b"\0", start, start + MAX_BYTES)
        text = content[start : end if end >= 0 else start + MAX_BYTES].decode(errors="replace")
    return json.JSONDecoder().raw_decode(text)[0]
