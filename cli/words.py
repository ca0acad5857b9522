"""`pellucid words` and `pellucid rename`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pellucid.cli.options import Force, Output
from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions


def words(piece: PieceName, /, *, output: Output, options: PieceOptions = DEFAULTS, force: Force = False) -> None:
    """Write every sentence and name of a piece or an exhibition to a .toml file, to rename or translate."""
    from pellucid.cli.kiosk import exhibition_and_loader
    from pellucid.cli.terminal import console
    from pellucid.common.files import whole_file
    from pellucid.engine.venue.exhibition import is_exhibition
    from pellucid.engine.venue.programme import load_programme

    if is_exhibition(piece):
        exhibition, load = exhibition_and_loader(piece, options)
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
    from pellucid.explainers.study import load_study
    from pellucid.sketches.catalog import load_piece

    piece = load_piece(Description(str(study), settings={"words": names}))
    before, chosen = load_study(study), piece.words.names
    after = before.renamed(chosen, source)
    after.save(study, force=True)
    console.print(f"Changed {sum(before.names[key] != name for key, name in after.names.items())} names in {study}")
