"""From a piece's description to the piece."""

import os
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakValueDictionary

from pellucid.common.errors import UserError, suggest
from pellucid.common.files import file_stamp
from pellucid.common.inputs import note_input
from pellucid.common.registry import Registry
from pellucid.common.validation import validated
from pellucid.engine import Sketch
from pellucid.engine.piece import Description, Piece, blamed_on
from pellucid.explainers.kinds import kind_named
from pellucid.explainers.study import Study, load_study
from pellucid.sketches.study_words import words_of

FOLDER = Path(__file__).parent
"""Where the built-in pieces and their studies are."""
PIECES: Registry[Sketch[Any, Any]] = Registry("pellucid.pieces", Sketch)
_OPEN_STUDIES: WeakValueDictionary[tuple[object, ...], Study] = WeakValueDictionary()


def load_piece(description: Description) -> Piece:
    """Load a registered piece, a user's sketch, a picture, or a study with the piece that shows its kind."""
    file, study_file = Path(description.sketch), description.study and study_path(description.study)
    name, source, settings = description.sketch.lower(), None, description.settings
    if file.suffix.lower() == ".study":
        if study_file:
            raise UserError(f"{file} is a study already, so leave out --study.")
        study = open_study(study_file := file)
        name = kind_named(study.kind).piece
    elif file.suffix.lower() == ".py":
        name, source = file.stem, file
    elif file.suffix and _is_a_picture(file):
        name, settings = "picture", {**settings, "file": file}
    if not (sketch := users_sketch(source) if source else PIECES.get(name)):
        raise _no_such_piece(description.sketch)
    return piece_of(name, sketch, description.seed, settings, source, study_file or default_study(sketch))


def piece_of(
    name: str,
    sketch: Sketch[Any, Any],
    seed: int,
    settings: Mapping[str, Any],
    source: Path | None,
    study_file: Path | None,
    study: Study | None = None,
) -> Piece:
    """`source` is a user's sketch file. `study` stands in for what `study_file` holds now."""
    study = study or (open_study(study_file) if study_file else None)
    wanted = sketch.study_kind
    if wanted and study and study.kind != wanted:
        raise UserError(f"The {name} piece cannot show a {study.kind} study. Give it a {wanted} study.")
    if wanted and not study and sketch.needs_study:
        raise UserError(f"The {name} piece needs a {wanted} study. Make one with 'pellucid explain {wanted}'.")
    with blamed_on(source):
        params = validated(sketch.params, settings)
    words = words_of(sketch.words, study, built_in=bool(study and not source and name == study.kind))
    words = replace(words, retired=sketch.retired_words)
    words = words.changed_by(params.words) if params.words else words
    return Piece(name, sketch, params, words, study, seed, source=source, study_file=study_file)


def open_study(file: Path) -> Study:
    """Opened once for as long as any piece holds it and the file is unchanged."""
    note_input(file)
    version = (file.absolute(), file_stamp(file))
    study = _OPEN_STUDIES[version] = _OPEN_STUDIES.get(version) or load_study(file)
    return study


def default_study(sketch: Sketch[Any, Any]) -> Path | None:
    """The study that ships with a sketch, or else with the usual piece for the kind that it needs."""
    if sketch.shipped_study or not (sketch.study_kind and sketch.needs_study):
        return sketch.shipped_study
    return shipped_study(kind_named(sketch.study_kind).piece)


def shipped_study(name: str) -> Path | None:
    """The file of the study that ships with the registered piece of this name, if there is one."""
    sketch = PIECES.get(name)
    return sketch.shipped_study if sketch else None


def study_path(given: Path) -> Path:
    """A study's file. A piece's name, unless a file is called so, stands for the study that ships with it."""
    return given if given.suffix or given.is_file() else shipped_study(str(given)) or given


def users_sketch(source: Path) -> Sketch[Any, Any]:
    """Run a sketch's file, and return the `sketch` that it defines."""
    note_input(source)
    try:
        code = source.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read the sketch {source}: {error.strerror}.") from error
    module = ModuleType(f"pellucid_sketch_{source.stem}")
    module.__file__ = str(source)
    # Dataclasses look their module up by name, and a sketch may import the files beside it.
    sys.modules[module.__name__] = module
    if (folder := str(source.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    with blamed_on(source):
        exec(compile(code, str(source), "exec"), vars(module))
    if not isinstance(sketch := getattr(module, "sketch", None), Sketch):
        raise UserError(f"{source} defines no sketch. End it with: sketch = Sketch(view, duration=10)")
    return sketch


def _is_a_picture(file: Path) -> bool:
    from pellucid.common.photos.decoding import SUFFIXES

    return file.suffix.lower() in SUFFIXES


def _no_such_piece(name: str) -> UserError:
    kinds = f"'{name}' is not a built-in piece, a .study, a sketch's .py, an exhibition's .toml or an export."
    if meant := [name + suffix for suffix in (".study", ".py", ".toml") if os.path.isfile(name + suffix)]:  # noqa: PTH113
        return UserError(f"{kinds} Did you mean '{meant[0]}'?")
    if os.path.isdir(name) or name.lower().endswith((".csv", ".tsv")):  # noqa: PTH112
        return UserError(f"{kinds} Photos and tables first become a study: see 'pellucid explain --help'.")
    return UserError(f"{kinds} {suggest(name, PIECES.names())}")
