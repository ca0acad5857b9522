"""From a recipe to the work that it records. A recipe is data: it runs no file that the user has not named."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from pellucid.common.errors import UserError
from pellucid.common.identity import Identity, match
from pellucid.common.progress import SILENT, Progress
from pellucid.common.text import counted, listed, quoted
from pellucid.common.validation import validated_file
from pellucid.common.version import VERSION
from pellucid.engine import Sketch, Words
from pellucid.engine.camera.footage import Footage
from pellucid.engine.control_words import CONTROL_WORDS
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.venue.exhibition import Entry, Exhibition, Language
from pellucid.engine.venue.programme import Exhibit, Programme
from pellucid.engine.work import Work
from pellucid.explainers.revisions import as_exported, shares_concepts
from pellucid.explainers.study import Study
from pellucid.exports.recipes.schema import FileReference, PieceRecord, Recipe, WordsRecord, texts_in
from pellucid.exports.recipes.upgrade import upgraded_start
from pellucid.sketches import catalog
from pellucid.sketches.photographs.linked import shown_links


@dataclass(frozen=True)
class Overrides:
    """What the user gives along with an earlier export, in place of what its recipe holds."""

    seed: int | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    study: Path | None = None
    sketches: Sequence[Path] = ()
    camera: int | Path | None = None
    """Another source of pictures. It goes into the exhibition's settings, and is not opened."""


def remake(recipe: Recipe, export: Path, overrides: Overrides, progress: Progress = SILENT) -> Work:
    """Load the work that a recipe records. Its files are sought from `export`, where it was found."""
    if other_version := recipe.made_with != f"Pellucid {VERSION}":
        progress.note(
            f"{export} was made with {recipe.made_with}, and this is Pellucid {VERSION}, so the picture "
            "may differ. For the very same one, use that version: CHANGELOG.md says how to install each."
        )
    venue = recipe.venue
    overrides = replace(overrides, study=overrides.study and catalog.study_path(overrides.study))
    languages = max(len(venue.languages), 1)
    maker = _Remaker(recipe, export, overrides, progress)
    exhibits = tuple(maker.exhibit(record, languages) for record in recipe.pieces)
    if overrides.study and all(exhibit.piece.study_file != overrides.study for exhibit in exhibits):
        raise UserError(f"No piece in {export} was made from {overrides.study}, or from a study of that name.")
    exhibition = Exhibition(
        pieces=tuple(Entry(piece=exhibit.piece.name, seed=exhibit.piece.seed) for exhibit in exhibits),
        languages=tuple(Language(name=name) for name in dict.fromkeys(venue.languages)),
        camera=maker.camera(),
        **venue.model_dump(exclude={"languages", "wordings"}),
    )
    programme = Programme(exhibition, exhibits, maker.reworded(CONTROL_WORDS, venue.wordings, languages))
    work = Work(programme, recipe.visit, recipe.time, recipe.at_best_moment, recipe.aspect, recipe.export)
    if exhibition.camera.source is not None and overrides.camera is None:
        work = replace(work, footage=Footage.of(exhibition.camera, progress))
    if recipe.at_best_moment and (maker.changed or other_version):
        work = replace(work, time=None, at_best_moment=False)
    return work.varied(overrides.seed, overrides.settings)


@dataclass
class _Remaker:
    """Loads a recipe's pieces. `changed` tells afterwards whether any study or sketch is not the original one."""

    recipe: Recipe
    export: Path
    overrides: Overrides
    progress: Progress
    changed: bool = False

    def exhibit(self, record: PieceRecord, languages: int) -> Exhibit:
        if isinstance(record.sketch, str):
            if not (registered := catalog.PIECES.get(record.sketch)):
                raise UserError(f"{self.export} shows the piece {record.sketch!r}, which is not installed.")
            name, source, sketch = record.sketch, None, registered
        else:
            source = self._sketch_file(record.sketch)
            name, sketch = source.stem, catalog.users_sketch(source)
        study_file, study = self._study(record, name, sketch)
        study = study and self._with_photographs_of(record, study)
        record = self._in_keys_of(record, study)
        piece = catalog.piece_of(name, sketch, record.seed, self._settings(record, sketch), source, study_file, study)
        words = self.reworded(piece.words, record.wordings, languages)
        starts = {(start.seed, start.performance): start.numbers for start in record.starts}
        piece = replace(piece, words=words[0], starts=starts, duration=record.duration)
        return Exhibit(record.name, piece, record.stay, words)

    def camera(self) -> CameraSettings:
        record, source = self.recipe.camera, self.overrides.camera
        self.changed |= source is not None
        if record is None:
            return CameraSettings(source=source)
        if source is None and record.source is None:
            self.changed = True
            self.progress.note(f"{self.export} shows a camera's picture, which was not kept, so that is left out.")
        elif source is None and record.source:
            source = record.source.find(self._folder)
            if source is None or not source.is_file():  # Someone else's recipe must not open a folder or a device.
                raise self._not_found(record.source, "--camera FILE")
        weights = record.weights.find(self._folder) if record.weights else None
        return CameraSettings(source=source, weights=weights, **record.model_dump(exclude={"source", "weights"}))

    def _with_photographs_of(self, record: PieceRecord, study: Study) -> Study:
        """The study, without installed photographs if the export had none."""
        installed = len(shown_links(study))
        if installed and not record.photographs and record.study and not self.overrides.study:
            self.progress.note(f"{self.export} was made without {record.name}'s photographs, so they are left out.")
            return replace(study, shows_linked_photos=False)
        if record.photographs and installed != record.photographs:
            advice = " Run 'pellucid photos' first for the same one." * (installed < record.photographs)
            self.progress.note(
                f"{self.export} was made with {counted(record.photographs, 'installed photograph')} of {record.name}, "
                f"and there are now {installed}, so the picture may differ.{advice}"
            )
        return study

    def _in_keys_of(self, record: PieceRecord, study: Study | None) -> PieceRecord:
        """The record in the keys of the study that will be shown."""
        if study is None or record.study is None:
            unnamed = tuple(wording.model_copy(update={"names": {}}) for wording in record.wordings)
            return record.model_copy(update={"starts": (), "wordings": unnamed}) if study or record.study else record
        fits = study.identities_by_fit()
        earlier = fits.get(record.fit, {})
        starts = [
            one.model_copy(update={"numbers": upgraded_start(record.sketch, one.numbers, earlier)})
            for one in record.starts
        ]
        if study.fit == record.fit:
            return record.model_copy(update={"starts": tuple(starts)})

        earlier = {**earlier, **{key: Identity.parse(text) for key, text in record.identities.items()}}
        keys = match(earlier, fits[study.fit])
        mentioned = [{text for text in texts_in(one.numbers) if text in earlier} for one in starts]
        if lost := sorted({*texts_in(record.settings)}.union(*mentioned) & earlier.keys() - keys.keys()):
            self.progress.note(f"The study has no match for {listed(lost, 6)} any more, so something else is shown.")
        # Numbers that name no class or concept are rows of the earlier fit, and mean nothing in this one.
        kept = (one for one, named in zip(starts, mentioned, strict=True) if named and named <= keys.keys())
        wordings = (
            one.model_copy(update={"names": {keys[key]: text for key, text in one.names.items() if key in keys}})
            for one in record.wordings
        )
        return record.model_copy(
            update={
                "settings": _rekeyed(record.settings, keys),
                "starts": tuple(one.model_copy(update={"numbers": _rekeyed(one.numbers, keys)}) for one in kept),
                "wordings": tuple(wordings),
            }
        )

    def reworded(self, own: Words, wordings: Sequence[WordsRecord], languages: int) -> tuple[Words, ...]:
        versions = []
        for wording in (*wordings, *[WordsRecord()] * languages)[:languages]:
            # An exhibition may give a title or a wall text to a sketch that has none.
            widened = replace(own, sentences={**wording.words, **own.sentences})
            versions.append(widened.changed_by(self.export, wording.model_dump()))
        return tuple(versions)

    def _sketch_file(self, wanted: FileReference) -> Path:
        file = self._given(wanted, self.overrides.sketches)
        if file is None:
            place = wanted.find(self._folder) or wanted.name
            raise UserError(
                f"{self.export} was made by the sketch {wanted.name}, and a recipe never runs code unasked. "
                f"If you trust that file, add: --sketch {quoted(place)}"
            )
        return file

    def _study(self, record: PieceRecord, name: str, sketch: Sketch[Any, Any]) -> tuple[Path | None, Study | None]:
        """The study's file, and the study with the names that it had when the export was made."""
        given, wanted = self.overrides.study, record.study
        if wanted is None:
            self.changed |= bool(given)
            return (given, catalog.open_study(given)) if given and len(self.recipe.pieces) == 1 else (None, None)
        if file := self._given(wanted, [given] if given else []):
            return file, catalog.open_study(file)
        shipped = None
        if record.study_is_built_in:
            shipped = catalog.shipped_study(Path(wanted.name).stem) or catalog.default_study(sketch)
        if file := shipped if shipped and wanted.matches(shipped) else wanted.find(self._folder):
            return file, catalog.open_study(file)
        if found := self._later_state(record, wanted, [shipped] if shipped else []):
            return found
        if not record.study_is_built_in:
            raise self._not_found(wanted, "--study FILE")
        raise UserError(
            f"The study of the {name} piece has changed since {self.export} was made with {self.recipe.made_with}. "
            f"Give that version's {wanted.name} with --study"
            + (f", or today's: --study {quoted(shipped)}" if shipped else ".")
        )

    def _later_state(
        self, record: PieceRecord, wanted: FileReference, shipped: Sequence[Path]
    ) -> tuple[Path, Study] | None:
        """What the wanted study has become, by being renamed, redrawn or computed again."""
        expected, studies = [*shipped, *wanted.expected(self._folder)], {}
        for file in chain(shipped, wanted.candidates(self._folder)):
            with suppress(UserError):
                studies[file] = catalog.open_study(file)
        restored = ((file, as_exported(study, wanted.sha256 or "")) for file, study in studies.items())
        # One of Pellucid's own studies keeps its fit for as long as it is only added to.
        extended = [file for file in shipped if file.is_relative_to(catalog.FOLDER)]
        related = (
            (file, (study, False))
            for file, study in studies.items()
            if (file in expected and shares_concepts(study, record.fit))
            or (file in extended and study.fit == record.fit)
        )
        for file, state in chain(restored, related):
            if state:
                study, same = state
                if not same:
                    self.changed |= study.fit != record.fit
                    how = "has been edited" if study.fit == record.fit else "was computed again"
                    self.progress.note(f"{file} {how} since {self.export} was made, so the picture may differ.")
                return file, study
        return None

    def _settings(self, record: PieceRecord, sketch: Sketch[Any, Any]) -> dict[str, Any]:
        fields = {field.alias or name: field for name, field in sketch.params.model_fields.items()}
        settings = {}
        for name, value in record.settings.items():
            if name not in fields:
                self.progress.note(f"The recipe's {name!r} is no longer a parameter, so it is left out.")
            elif name in self.overrides.settings and _names_a_file(value):
                settings[name] = self.overrides.settings[name]
            # A default is never checked, so it need not be a value that could be set.
            elif name != "words" and value != fields[name].default:
                settings[name] = self._with_files(value, name)
        return settings

    def _with_files(self, value: Any, name: str) -> Any:
        if isinstance(value, dict) and value.keys() == FileReference.model_fields.keys():
            wanted = validated_file(FileReference, value, self.export)
            if not (file := wanted.find(self._folder)):
                if name == "house_style":
                    raise UserError(
                        f"{self.export} was made with {wanted.name} in its style, which is missing or has changed. "
                        "Put the original beside the export."
                    )
                raise self._not_found(wanted, f"--set {name}=FILE")
            return str(file)
        if isinstance(value, dict):
            return {key: self._with_files(inner, name) for key, inner in value.items()}
        return [self._with_files(inner, name) for inner in value] if isinstance(value, list) else value

    def _given(self, wanted: FileReference, files: Sequence[Path]) -> Path | None:
        """The one of the user's files that stands for this source. They may name a changed one on purpose."""
        if same := next(filter(wanted.matches, files), None):
            return same
        alone = len(self.recipe.pieces) == 1
        other = next((file for file in files if file.name == wanted.name), files[0] if files and alone else None)
        if other and other.is_file():
            self.changed = True
            self.progress.note(
                f"{other} differs from the file that {self.export} was made from, so the picture may too."
            )
        return other

    def _not_found(self, wanted: FileReference, option: str) -> UserError:
        if namesakes := wanted.expected(self._folder):
            return UserError(
                f"{namesakes[0]} has changed since {self.export} was made. Give the original with {option}, "
                "or name this one there to use it as it is now."
            )
        return UserError(
            f"{self.export} was made from {wanted.file}, which is missing. Put it beside the export, or add {option}."
        )

    @property
    def _folder(self) -> Path:
        return self.export if self.export.is_dir() else self.export.parent


def _rekeyed(value: Any, keys: Mapping[str, str]) -> Any:
    """JSON with each of these keys, wherever it stands as a value, replaced by its counterpart."""
    if isinstance(value, dict):
        return {name: _rekeyed(inner, keys) for name, inner in value.items()}
    if isinstance(value, list):
        return [_rekeyed(inner, keys) for inner in value]
    return keys.get(value, value) if isinstance(value, str) else value


def _names_a_file(value: Any) -> bool:
    if isinstance(value, dict):
        return value.keys() == FileReference.model_fields.keys() or any(map(_names_a_file, value.values()))
    return isinstance(value, list) and any(map(_names_a_file, value))
