"""From a work that is being exported to its recipe."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from pellucid.common.errors import UserError
from pellucid.common.hashes import sha256_of
from pellucid.common.typesetting.faces import FONT_SUFFIXES
from pellucid.common.version import VERSION
from pellucid.engine import Words
from pellucid.engine.camera.footage import Footage
from pellucid.engine.control_words import CONTROL_WORDS
from pellucid.engine.piece import Piece, blamed_on
from pellucid.engine.venue.camera import Framing
from pellucid.engine.venue.programme import Exhibit
from pellucid.engine.words import NUMBER_WORDS
from pellucid.engine.work import Work
from pellucid.explainers.study import Study
from pellucid.exports.recipes.schema import (
    FORMAT_VERSION,
    CameraRecord,
    ExhibitionRecord,
    FileReference,
    PieceRecord,
    Recipe,
    StartRecord,
    WordsRecord,
    texts_in,
)
from pellucid.sketches import catalog
from pellucid.sketches.photographs.linked import linked_photographers, shown_links


def recipe_of(work: Work, aspect: float, export: Mapping[str, Any]) -> Recipe:
    """The recipe of a work that holds the starting numbers of all that is shown (see `Work.as_played_by`)."""
    exhibition = work.programme.exhibition
    return Recipe(
        pellucid_recipe=FORMAT_VERSION,
        made_with=f"Pellucid {VERSION}",
        pieces=tuple(_piece_record(exhibit) for exhibit in work.programme.exhibits),
        aspect=work.aspect or aspect,
        time=work.time,
        at_best_moment=work.at_best_moment,
        visit=work.recording,
        venue=ExhibitionRecord(
            **exhibition.model_dump(include={"idle", "transition", "joined", "controls", "screen", "outputs"}),
            languages=tuple(language.name for language in exhibition.languages),
            wordings=_wordings(work.programme.control_words, CONTROL_WORDS),
        ),
        camera=_camera_record(work.footage) if work.footage else None,
        export=dict(export),
    )


def credits_of(work: Work) -> str:
    """The credits that the studies' data ask for, each once, with the photographers of installed photographs."""
    studies = list(filter(None, map(study_of, work.programme.pieces)))
    lines = [*dict.fromkeys(credit for study in studies for credit in study.provenance.credits)]
    names = sorted({name for study in studies for name in linked_photographers(study)})
    return " ".join(lines + [f"Photographs by {'; '.join(names)}."] * bool(names))


def study_of(piece: Piece) -> Study | None:
    """The piece's study, whose type the engine does not know."""
    return piece.study if isinstance(piece.study, Study) else None


def has_built_in_study(piece: Piece) -> bool:
    """Whether its study came with Pellucid or with its own package, and so can be found without a path."""
    file = piece.study_file
    return file is not None and (file == catalog.default_study(piece.sketch) or file.is_relative_to(catalog.FOLDER))


def _camera_record(footage: Footage) -> CameraRecord:
    settings = footage.settings
    return CameraRecord(
        source=FileReference.of(footage.file) if footage.file else None,
        weights=FileReference.of(settings.weights) if settings.weights else None,
        **settings.model_dump(include=set(Framing.model_fields)),
    )


def _piece_record(exhibit: Exhibit) -> PieceRecord:
    piece, study = exhibit.piece, study_of(exhibit.piece)
    if study and not piece.study_file:
        raise UserError("A recipe names its study by a file. Save the study, and load the piece from that.")
    names = {key: name.text for key, name in study.names.items()} if study else {}
    starts = (StartRecord(seed=seed, performance=number, numbers=one) for (seed, number), one in piece.starts.items())
    with blamed_on(piece.source):
        record = PieceRecord(
            name=exhibit.name,
            sketch=FileReference.of(piece.source) if piece.source else piece.name,
            study=_study_reference(piece, study),
            study_is_built_in=has_built_in_study(piece),
            photographs=len(shown_links(study)) if study else 0,
            fit=piece.words.fit,
            seed=piece.seed,
            settings=_settings(piece),
            wordings=_wordings(exhibit.words, Words({**piece.sketch.words, **NUMBER_WORDS}, names)),
            starts=tuple(starts),
            stay=exhibit.stay,
            duration=piece.duration,
        )
    if study is None or record.study_is_built_in:  # A built-in study knows its own earlier fits.
        return record
    mentioned = set(texts_in([record.settings, *piece.starts.values()])).union(*(one.names for one in record.wordings))
    identities = study.identified().identities
    texts = {key: identities[key].as_text() for key in names if key in mentioned}
    return record.model_copy(update={"identities": texts})


def _study_reference(piece: Piece, study: Study | None) -> FileReference | None:
    if piece.study_file is None or study is None:
        return None
    if has_built_in_study(piece):
        return FileReference(file=piece.study_file.name, sha256=sha256_of(piece.study_file))
    return FileReference.of(piece.study_file, study.exported_as)


def _settings(piece: Piece) -> dict[str, JsonValue]:
    recorded = piece.sketch.recorded_params
    params = recorded(piece.study, piece.params) if recorded else piece.params

    def portable(value: Any, dumped: Any) -> Any:
        if isinstance(dumped, dict):
            return {key: portable(*pair) for key, *pair in zip(dumped, value.values(), dumped.values(), strict=True)}
        if isinstance(dumped, list):
            return [portable(*pair) for pair in zip(value, dumped, strict=True)]
        if isinstance(value, float) and math.isinf(value):  # pydantic may have dumped it as null.
            return value
        return FileReference.of(Path(value)).model_dump() if _is_a_file(value) else dumped

    # The words file is not needed again: what it changed is in the recipe.
    values, dumps = (params.model_dump(mode=mode, exclude={"words"}, warnings=False) for mode in ("python", "json"))
    chosen = params.model_dump(exclude_unset=True, warnings=False)
    settings = {name: portable(value, dumps[name]) for name, value in values.items()}
    # Defaults that are files, or that JSON cannot hold, are left to the sketch.
    simple = (name for name, value in settings.items() if value == dumps[name] and value not in (math.inf, -math.inf))
    kept = {*chosen, *simple}
    return {name: value for name, value in settings.items() if name in kept}


def _is_a_file(value: object) -> bool:
    if not isinstance(value, str):
        return isinstance(value, Path)
    return (len(Path(value).parts) > 1 or value.lower().endswith(FONT_SUFFIXES)) and os.path.exists(value)  # noqa: PTH110


def _wordings(languages: tuple[Words, ...], own: Words) -> tuple[WordsRecord, ...]:
    wordings = tuple(
        WordsRecord(
            words=_changes(words.sentences, own.sentences),
            names=_changes(words.names, own.names),
            language=words.language,
        )
        for words in languages
    )
    return wordings if any(wording != WordsRecord() for wording in wordings) else ()


def _changes(now: Mapping[str, str], before: Mapping[str, str]) -> dict[str, str]:
    return {key: text for key, text in now.items() if before.get(key) != text}
