"""From a piece's description to the piece."""

import sys
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from types import ModuleType

from pellucid.common.errors import UserError, suggest
from pellucid.engine import Sketch, Words
from pellucid.engine.params import validated
from pellucid.engine.piece import Description, Piece, blamed_on
from pellucid.engine.words import NUMBER_WORDS
from pellucid.explainers.study import Study, load_study

BUILT_IN = ("perceptron", "lens", "acdte")
"""Each is named after the kind of study that it shows."""


def study_kind(study: Study) -> str:
    if study.kind not in BUILT_IN:
        raise UserError(f"This Pellucid does not know studies of the kind '{study.kind}'. Update it to open them.")
    return study.kind


def load_piece(description: Description) -> Piece:
    name, source = description.sketch, None
    study = load_study(description.study) if description.study else None
    suffix = Path(name).suffix.lower()
    if suffix == ".py":
        source = Path(name)
        name, sketch = source.stem, _users_sketch(source)
    else:
        if suffix == ".study":
            if study:
                raise UserError(f"{name} is a study already, so leave out --study.")
            study = load_study(name)
            name = study_kind(study)
        sketch = _built_in(name)
        study = study or _shipped_study(name)
        if study and study.kind != name:
            raise UserError(f"The {name} piece cannot show a {study.kind} study. Give the study itself as the piece.")
    params = validated(sketch.params, description.settings)
    names = {key: given.text for key, given in study.names.items()} if study else {}
    words = Words({**sketch.words, **NUMBER_WORDS}, names, study.fit if study else "")
    words = words.changed_by(params.words) if params.words else words
    return Piece(name, sketch, params, words, study, description.seed, source=source)


def _built_in(name: str) -> Sketch:
    if name not in BUILT_IN:
        raise UserError(
            f"'{name}' is not a built-in piece, a .study file or a sketch's .py file. {suggest(name, BUILT_IN)}"
        )
    sketch: Sketch = import_module(f"pellucid.sketches.{name}").sketch
    return sketch


def _shipped_study(name: str) -> Study | None:
    file = files(f"pellucid.sketches.{name}") / f"{name}.study"
    return load_study(str(file)) if file.is_file() else None


def _users_sketch(source: Path) -> Sketch:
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
