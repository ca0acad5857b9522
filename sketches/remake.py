"""From a recipe to the work that it records. A recipe is data: it runs no file that the user has not named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.common.text import typed
from pellucid.engine import Sketch, Words
from pellucid.engine.recipe import Part, Recipe, Source, Wording
from pellucid.engine.venue.exhibition import Entry, Exhibition, Language
from pellucid.engine.venue.programme import CONTROL_WORDS, Exhibit, Programme
from pellucid.engine.venue.settings import checked
from pellucid.engine.work import Work
from pellucid.sketches import catalog


@dataclass(frozen=True)
class Changes:
    """What the user gives along with an earlier export."""

    seed: int | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    study: Path | None = None
    sketches: Sequence[Path] = ()


def remake(recipe: Recipe, export: Path, changes: Changes, progress: Progress = SILENT) -> Work:
    """`export` is where the recipe was found. The files that it names are looked for from there."""
    venue = recipe.venue
    languages = max(len(venue.languages), 1)
    maker = _Remaker(recipe, export, changes, progress)
    exhibits = tuple(maker.exhibit(part, languages) for part in recipe.pieces)
    if changes.study and all(exhibit.piece.study_file != changes.study for exhibit in exhibits):
        raise UserError(f"No piece in {export} was made from {changes.study}, or from a study of that name.")
    exhibition = Exhibition(
        pieces=tuple(Entry(piece=exhibit.piece.name, seed=exhibit.piece.seed) for exhibit in exhibits),
        languages=tuple(Language(name=name) for name in dict.fromkeys(venue.languages)),
        **venue.model_dump(exclude={"languages", "wordings"}),
    )
    programme = Programme(exhibition, exhibits, maker.reworded(CONTROL_WORDS, venue.wordings, languages))
    work = Work(programme, recipe.visit, recipe.time, recipe.at_best_moment, recipe.aspect, recipe.export)
    if recipe.at_best_moment and maker.changed:
        work = replace(work, time=None, at_best_moment=False)
    return work.varied(changes.seed, changes.settings)


@dataclass
class _Remaker:
    recipe: Recipe
    export: Path
    changes: Changes
    progress: Progress
    changed: bool = False

    def exhibit(self, part: Part, languages: int) -> Exhibit:
        if isinstance(part.sketch, str):
            if part.sketch not in catalog.BUILT_IN:
                raise UserError(f"{self.export} shows {part.sketch!r}, which is not built into this Pellucid.")
            name, source, sketch = part.sketch, None, catalog.built_in(part.sketch)
        else:
            source = self._sketch_file(part.sketch)
            name, sketch = source.stem, catalog.users_sketch(source)
        study = self._study_file(part, name)
        piece = catalog.piece_of(name, sketch, part.seed, self._settings(part, sketch), source, study)
        # Names that were chosen for one fit mean nothing for another.
        wordings = [one if piece.words.fit == part.fit else Wording(words=one.words) for one in part.wordings]
        words = self.reworded(piece.words, wordings, languages)
        starts = {(start.seed, start.performance): start.numbers for start in part.starts}
        starts = starts if bool(study) == bool(part.study) and piece.words.fit == part.fit else {}
        piece = replace(piece, words=words[0], starts=starts, duration=part.duration)
        return Exhibit(part.name, piece, part.stay, words)

    def reworded(self, own: Words, wordings: Sequence[Wording], languages: int) -> tuple[Words, ...]:
        versions = []
        for wording in (*wordings, *[Wording()] * languages)[:languages]:
            # An exhibition may give a title or a wall text to a sketch that has none.
            widened = replace(own, sentences={**wording.words, **own.sentences})
            versions.append(widened.changed_by(self.export, wording.model_dump()))
        return tuple(versions)

    def _sketch_file(self, wanted: Source) -> Path:
        file = self._given(wanted, self.changes.sketches)
        if file is None:
            place = wanted.among(wanted.places(self._folder)) or wanted.name
            raise UserError(
                f"{self.export} was made by the sketch {wanted.name}, and a recipe never runs code unasked. "
                f"If you trust that file, add: --sketch {typed(place)}"
            )
        return file

    def _study_file(self, part: Part, name: str) -> Path | None:
        given, wanted = self.changes.study, part.study
        if wanted is None:
            self.changed |= bool(given)
            return given if len(self.recipe.pieces) == 1 else None
        if file := self._given(wanted, [given] if given else []):
            return file
        if not part.study_is_built_in:
            return self._found(wanted, "--study FILE")
        shipped = catalog.shipped_study(name) if name in catalog.BUILT_IN else None
        if file := wanted.among([*filter(None, [shipped]), *wanted.places(self._folder)]):
            return file
        raise UserError(
            f"The study of the {name} piece has changed since {self.export} was made with {self.recipe.made_with}. "
            f"Give that version's {wanted.name} with --study" + (f", or today's: --study {shipped}" if shipped else ".")
        )

    def _settings(self, part: Part, sketch: Sketch) -> dict[str, Any]:
        fields = {field.alias or name: field for name, field in sketch.params.model_fields.items()}
        settings = {}
        for name, value in part.settings.items():
            if name not in fields:
                self.progress.note(f"The recipe's {name!r} is no longer a parameter, so it is left out.")
            elif name in self.changes.settings and _names_a_file(value):
                settings[name] = self.changes.settings[name]
            # A default is never checked, so it need not be a value that could be set.
            elif name != "words" and value != fields[name].default:
                settings[name] = self._with_files(value, name)
        return settings

    def _with_files(self, value: Any, name: str) -> Any:
        if isinstance(value, dict) and value.keys() == Source.model_fields.keys():
            return str(self._found(checked(Source, value, self.export), f"--set {name}=FILE"))
        if isinstance(value, dict):
            return {key: self._with_files(inner, name) for key, inner in value.items()}
        return [self._with_files(inner, name) for inner in value] if isinstance(value, list) else value

    def _given(self, wanted: Source, files: Sequence[Path]) -> Path | None:
        """The one of the user's files that stands for this source. They may name a changed one on purpose."""
        if same := wanted.among(files):
            return same
        alone = len(self.recipe.pieces) == 1
        other = next((file for file in files if file.name == wanted.name), files[0] if files and alone else None)
        if other and other.is_file():
            self.changed = True
            self.progress.note(
                f"{other} differs from the file that {self.export} was made from, so the picture may too."
            )
        return other

    def _found(self, wanted: Source, option: str) -> Path:
        places = wanted.places(self._folder)
        if file := wanted.among(places):
            return file
        if places:
            raise UserError(
                f"{places[0]} has changed since {self.export} was made. Give the original with {option}, "
                "or name this one there to use it as it is now."
            )
        raise UserError(
            f"{self.export} was made from {wanted.file}, which is missing. Put it beside the export, or add {option}."
        )

    @property
    def _folder(self) -> Path:
        return self.export if self.export.is_dir() else self.export.parent


def _names_a_file(value: Any) -> bool:
    if isinstance(value, dict):
        return value.keys() == Source.model_fields.keys() or any(map(_names_a_file, value.values()))
    return isinstance(value, list) and any(map(_names_a_file, value))
