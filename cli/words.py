"""`pellucid words` and `pellucid rename`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pellucid.cli.options import Force, Output
from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions
from pellucid.common.errors import UserError
from pellucid.common.text import counted, typed


def words(piece: PieceName, /, *, output: Output, options: PieceOptions = DEFAULTS, force: Force = False) -> None:
    """Write every sentence and name of a piece or an exhibition to a .toml file, to rename or translate."""
    from pellucid.cli.terminal import console
    from pellucid.common.files import whole_file
    from pellucid.engine.venue.exhibition import is_exhibition
    from pellucid.engine.venue.programme import load_programme

    if is_exhibition(piece):
        exhibition, load = options.exhibition(piece)
        # Its languages' files may be the very ones that are yet to be written.
        text = load_programme(exhibition.model_copy(update={"languages": ()}), load).words_toml()
    else:
        text = options.load(piece).words.as_toml()
    with whole_file(output, force=force) as scratch:
        scratch.write_text(text, "utf-8")
    console.print(f"Wrote {output}")


def rename(
    study: Annotated[Path, Parameter(help="The study, which is changed in place.")],
    names: Annotated[Path, Parameter(help="A file from 'pellucid words', with its names edited.")],
    /,
    *,
    source: Annotated[str, Parameter(help="Who or what chose the names, for the record.")] = "user",
) -> None:
    """Keep the names from a words file in the study itself."""
    from pellucid.cli.terminal import console
    from pellucid.engine.piece import Description
    from pellucid.engine.words import NUMBER_WORDS
    from pellucid.sketches.catalog import load_piece

    as_setting = typed("--set", f"words={names}")
    if study.suffix.lower() != ".study":
        raise UserError(f"'{study}' is not a .study file. To rename things in any other piece, use {as_setting}")
    piece = load_piece(Description(str(study), settings={"words": names}))
    before, after = piece.study, piece.study.renamed(piece.words.names, source)
    after.save(study, force=True)
    changed = sum(before.names[key] != name for key, name in after.names.items())
    console.print(f"Changed {counted(changed, 'name')} in {study}")
    if any(piece.words.sentences[key] != text for key, text in {**piece.sketch.words, **NUMBER_WORDS}.items()):
        console.print(f"A study keeps no sentences. For those that you changed, use {as_setting}")
