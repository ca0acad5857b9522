"""`pellucid words` and `pellucid rename`."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from pellucid.cli.options import Force, Output
from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions
from pellucid.cli.studies import open_to_change, print_inheritance, print_unmatched, replace_study
from pellucid.cli.terminal import console
from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, check_destination, check_kind, locked
from pellucid.common.inputs import forget_input, note_input
from pellucid.common.text import counted, quoted
from pellucid.explainers.kinds import kind_named

if TYPE_CHECKING:
    from pellucid.common.identity import Identities
    from pellucid.explainers.study import Study


def words(
    piece: PieceName,
    /,
    *,
    output: Output,
    readable: Annotated[
        bool, Parameter(negative="", help="List only what visitors can read, for a translator.")
    ] = False,
    language: Annotated[
        str | None, Parameter(help="Begin from the machine translation into this language: de or fr.")
    ] = None,
    options: PieceOptions = DEFAULTS,
    force: Force = False,
) -> None:
    """Write every sentence and name of a piece or an exhibition to a .toml file, to rename or translate."""
    from pellucid.common.validation import validated
    from pellucid.engine.venue.exhibition import Language, is_exhibition
    from pellucid.engine.venue.programme import load_programme
    from pellucid.engine.venue.translations import TAGS, machine_translated, shipped_translation
    from pellucid.exports.recipes.writing import study_of
    from pellucid.sketches.catalog import load_piece

    check_destination(output, force=force)
    check_kind(output, "a words file", _is_words_file)
    if language and not shipped_translation(language):
        raise UserError(f"There is no machine translation into '{language}', only into {' and '.join(TAGS)}.")
    languages = (validated(Language, {"name": language, "language": language}),) if language else ()
    if is_exhibition(piece):
        exhibition, load = options.exhibition(piece)
        # Its languages' files may be the very ones that are yet to be written. One that is there is a translation.
        for file in filter(None, (spoken.words for spoken in exhibition.languages)):
            note_input(file)
        programme = load_programme(exhibition.model_copy(update={"languages": languages}), load)
        text, pieces = programme.words_toml(readable=readable), programme.pieces
    else:
        pieces = [options.load(piece)]
        own = pieces[0].words
        own = machine_translated(replace(own, language=language), pieces[0], load_piece) if language else own
        text = (own.readable() if readable else own).as_toml()
    text = _with_suggestions_marked(text, filter(None, map(study_of, pieces)))
    with atomic_file(output, force=force) as scratch:
        scratch.write_text(text, "utf-8")
    console.print(f"Wrote {output}")


def rename(
    study: Annotated[Path, Parameter(help="The study, which is changed in place.")],
    names: Annotated[
        Path,
        Parameter(help="A file from 'pellucid words' with its names edited, or an earlier study of the same photos."),
    ],
    /,
    *,
    source: Annotated[str, Parameter(help="Who or what chose a words file's names, for the record.")] = "user",
    accept: Annotated[
        bool, Parameter(negative="", help="Let the names that are still the suggested ones follow a refit too.")
    ] = False,
) -> None:
    """Keep the names from a words file in the study itself, or take over an earlier study's names and edits."""
    from pellucid.explainers.editing import follow
    from pellucid.explainers.naming.suggestions import accepted
    from pellucid.explainers.study import load_study

    if study.suffix.lower() != ".study":
        as_setting = quoted("--set", f"words={names}")
        raise UserError(f"'{study}' is not a .study file. To rename things in any other piece, use {as_setting}")
    earlier = load_study(names) if names.suffix.lower() == ".study" else None
    with locked(study):
        before = open_to_change(study)
        if earlier:
            print_inheritance(inheritance := follow(before, earlier))
            after = inheritance.study
        else:
            after = _with_names_from(names, before, study, source)
        after = accepted(after) if accept else after
        old, new = (
            (one.names, one.facts, one.earlier_fits.keys(), dict(one.identities))
            for one in (before.identified(), after.identified())
        )
        if old != new:
            replace_study(study, before, after)
    changed = sum(before.names[key] != name for key, name in after.names.items())
    console.print(f"Changed {counted(changed, 'name')} in {study}")


def _with_suggestions_marked(text: str, studies: "Iterable[Study]") -> str:
    """A words file with a comment beside each name that has alternatives: who gave it, and what they are."""
    import tomli_w

    from pellucid.explainers.naming.suggestions import read_alternatives

    comments = {}
    for study in studies:
        for key, others in read_alternatives(study).items():
            name = study.names[key]
            comment = f"{name.source}. Or: {' | '.join(others)}" if others else name.source
            # A study may come from anyone, and a line break would end the comment.
            comments[tomli_w.dumps({key: name.text}).strip()] = "".join(filter(str.isprintable, comment))
    return "\n".join(f"{line}  # {comments[line]}" if line in comments else line for line in text.split("\n"))


def _with_names_from(file: Path, study: "Study", path: Path, source: str) -> "Study":
    from pellucid.engine.words import read_toml
    from pellucid.explainers.naming.suggestions import reconciled
    from pellucid.explainers.study import Name
    from pellucid.sketches.catalog import PIECES
    from pellucid.sketches.study_words import words_of

    content = read_toml(file)
    if "identities" not in content and (fit := content.get("fit", study.fit)) not in tuple(study.identities_by_fit()):
        study = replace(study, earlier_fits={**study.earlier_fits, **_fit_nearby(fit, (file.parent, path.parent))})
    sketch = PIECES.get(kind_named(study.kind).piece)
    own = replace(words_of(sketch.words, study), retired=sketch.retired_words) if sketch else words_of({}, study)
    changed = own.changed_by(file, content)
    print_unmatched(own.names_from(file, content)[1])
    if changed.sentences != own.sentences:
        console.print(f"A study keeps no sentences. For those that you changed, use {quoted('--set', f'words={file}')}")
    outdated = _outdated_keys(content, study)
    typed = {key: text for key, text in changed.names.items() if text != study.names[key].text and key not in outdated}
    return reconciled(study, {key: Name(text=text, source=source) for key, text in typed.items()})


def _outdated_keys(content: Mapping[str, Any], study: "Study") -> set[str]:
    """The lines of a words file for this fit that still hold an automatic name, where the study now has another."""
    from pellucid.common.identity import Identity

    present, outdated = study.identified().identities, set()
    if content.get("fit") == study.fit:
        for key in present:
            with suppress(LookupError, TypeError, ValueError):
                written = Identity.parse(content["identities"][key])
                if written.first_name != present[key].first_name and written.is_first_name(content["names"][key]):
                    outdated.add(key)
    return outdated


def _fit_nearby(fit: object, folders: Iterable[Path]) -> "dict[str, Identities]":
    """A words file without identities needs those of the study that it was written for, which is often beside it."""
    from pellucid.explainers.study import load_study

    for file in (file for folder in dict.fromkeys(folders) for file in sorted(folder.glob("*.study"))):
        with suppress(UserError):
            other = load_study(file)
            forget_input(file)
            if other.fit == fit:
                return {other.fit: other.identified().identities}
    return {}


def _is_words_file(file: Path) -> bool:
    from pellucid.engine.words import read_toml

    content = read_toml(file)
    forget_input(file)
    tables = [content, *(section for section in content.values() if isinstance(section, dict))]
    return not content or any(isinstance(table.get(name), dict) for table in tables for name in ("words", "names"))
