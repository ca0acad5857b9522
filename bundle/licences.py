"""The list of everything in a bundle that others made, with its licence and where the text of that is."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path, PurePosixPath

from pellucid.bundle.checksums import files_in
from pellucid.bundle.runtime import CHANNEL, LICENCES, CondaPackage
from pellucid.bundle.startup import PHOTOS, WEIGHTS
from pellucid.bundle.targets import Target
from pellucid.common.typesetting.faces import faces_in, open_face
from pellucid.sketches.photographs.data_sets import DATA_SETS
from pellucid.sketches.photographs.installed import CREDITS

LIST = "LICENCES.txt"
_TEXT = re.compile(r"licen[cs]e|copying|notice|copyright|\bOFL\b|GPL", re.IGNORECASE)
_OPEN_FONT = re.compile(
    r"Open Font Licen|\bOFL\b|Apache Licen|Bitstream|Ubuntu Font Licen|General Public|public domain"
)
_TERMS = (0, 13, 14)
"""The copyright, the licence and its address, in OpenType's `name` table."""
_HEADING = """\
What this folder holds, and under which licences

Each entry gives a part, its licence as its makers state it, and the files here that hold the text.
The ffmpeg program in imageio-ffmpeg is under the GNU General Public License, and some libraries are under the LGPL.
Whoever passes this folder on must keep these texts, and be able to give the source code of those parts.
The exhibition's own words, pictures, studies and sketches belong to their makers.
"""


def write_licences(
    bundle: Path,
    runtimes: Mapping[Target, Sequence[CondaPackage]],
    credits: Iterable[str],
    fonts: Mapping[PurePosixPath, Path],
) -> None:
    """Write the list, from what is in the bundle now. `fonts` gives the original of each font in it."""
    sections = {}
    for target, packages in runtimes.items():
        sections[f"Python and its libraries, from {CHANNEL} ({target.folder})"] = [
            _entry(f"{one.name} {one.version}", one.licence, _below(bundle, f"{target.folder}/{LICENCES}/{one.name}"))
            for one in packages
        ]
        sections[f"Python packages ({target.folder})"] = sorted(_wheels(bundle, target), key=str.lower)
    sections["Fonts"] = [_entry(str(path), _terms(font), []) for path, font in fonts.items()]
    sections["Published weights"] = [
        _entry(folder.name.removeprefix("models--").replace("--", "/"), "See its page on the Hugging Face hub.", [])
        for folder in sorted((bundle / WEIGHTS).glob("models--*"))
    ]
    sections["Photographs"] = [
        _entry(f"{PHOTOS}/{name}", data_set.credit, [f"{PHOTOS}/{CREDITS}"])
        for name, data_set in DATA_SETS.items()
        if (bundle / PHOTOS / name).is_dir()
    ]
    sections["Credits of the studies"] = list(credits)
    parts = (f"\n\n{title}\n{'-' * len(title)}\n" + "\n".join(lines) for title, lines in sections.items() if lines)
    (bundle / LIST).write_text(_HEADING.rstrip() + "".join(parts) + "\n", "utf-8", "replace", newline="\n")


def restricted_fonts(fonts: Iterable[Path]) -> list[str]:
    """The families of those files that state no well-known open licence."""
    return sorted({face.family for font in fonts if not _OPEN_FONT.search(_terms(font)) for face in faces_in(font)[:1]})


def _entry(name: str, licence: str, texts: Iterable[str]) -> str:
    lines = [*(licence.strip() or "No licence is stated.").splitlines(), *texts]
    return "\n".join([name, *(f"    {line}" for line in lines if line.strip())])


def _below(bundle: Path, folder: str) -> list[str]:
    return [f"{folder}/{path}" for path in files_in(bundle / folder)]


def _wheels(bundle: Path, target: Target) -> Iterator[str]:
    for folder in (bundle / target.site_packages).glob("*.dist-info"):
        found = metadata.Distribution.at(folder)
        headers = found.metadata
        classes = [line.rpartition(":: ")[2] for line in headers.get_all("Classifier", []) if line.startswith("Licen")]
        stated = [*headers.get_all("License-Expression", []), ", ".join(classes), *headers.get_all("License", [])]
        paths = {*(line.partition(",")[0] for line in (found.read_text("RECORD") or "").splitlines())}
        paths |= {f"{folder.name}/{path}" for path in files_in(folder)}
        texts = (path for path in sorted(paths) if _TEXT.search(path) and not path.endswith((".py", ".pyi")))
        licence = next((text.strip().splitlines()[0] for text in stated if text.strip()), "")
        yield _entry(f"{found.name} {found.version}", licence, (f"{target.site_packages}/{path}" for path in texts))


def _terms(font: Path) -> str:
    """What a font says of its copyright and its licence."""
    faces = (open_face(face, 400, False).face for face in faces_in(font)[:1])
    return "\n".join(text for face in faces for entry in _TERMS if (text := face.get_name(entry)))
