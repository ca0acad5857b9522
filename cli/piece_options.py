"""The options of every command that takes a piece."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from pellucid.cli.options import SEED
from pellucid.cli.terminal import terminal_progress
from pellucid.common.errors import UserError

if TYPE_CHECKING:
    from pellucid.engine.piece import Description, Piece
    from pellucid.engine.venue.exhibition import Exhibition
    from pellucid.engine.venue.programme import Loader
    from pellucid.engine.work import Work

PieceName = Annotated[
    str,
    Parameter(help="A built-in piece, learn-see-doubt, a .study, a sketch's .py, an exhibition's .toml, or an export."),
]


@Parameter(name="*")
@dataclass(frozen=True)
class PieceOptions:
    """The options that choose a piece's seed, study and parameters, and the loading of a piece with them."""

    seed: Annotated[int | None, SEED] = None
    study: Annotated[
        Path | None, Parameter(help="A study for the piece to show, or 'lens' or 'acdte' for the built-in ones.")
    ] = None
    set: Annotated[list[str], Parameter(negative="", show_default=False, help="name=value; see 'inspect'.")] = field(
        default_factory=list
    )
    sketch: Annotated[
        list[Path],
        Parameter(
            negative="",
            show_default=False,
            help="Allow an export, or an exhibition under 'inspect', to run this .py file. No other is run.",
        ),
    ] = field(default_factory=list)

    @property
    def settings(self) -> dict[str, str]:
        """The values of --set, by name."""
        settings = {}
        for setting in self.set:
            name, equals, value = setting.partition("=")
            if not equals:
                raise UserError(f"--set takes name=value, such as open=1, not '{setting}'.")
            settings[name.strip()] = value
        return settings

    @property
    def camera_source(self) -> int | Path | None:
        """The value of --camera, in the commands that have it."""
        return None

    def exhibition(self, piece: str | None) -> tuple["Exhibition", "Loader"]:
        """The exhibition that this names, and a loader for its pieces, so that one that is broken stops no other."""
        from pellucid.engine.venue.exhibition import exhibition_of
        from pellucid.sketches.catalog import load_piece

        if piece and names_an_export(piece):
            return self._with_camera(exhibition_of(piece)), partial(_remade, self)
        if self.sketch:
            raise UserError(f"--sketch goes with an earlier export. To draw {self.sketch[0]}, give it as the piece.")
        return self._with_camera(exhibition_of(piece, self.study, self.seed, self.settings)), load_piece

    def _with_camera(self, exhibition: "Exhibition") -> "Exhibition":
        if (source := self.camera_source) is None:
            return exhibition
        return exhibition.model_copy(update={"camera": exhibition.camera.model_copy(update={"source": source})})

    def load_all(self, piece: str | None) -> "Work":
        """Load a piece, an exhibition or an earlier export as a work. None stands for the built-in exhibition."""
        from pellucid.engine.venue.programme import load_programme
        from pellucid.engine.work import Work

        if not (piece and names_an_export(piece)):
            return Work(load_programme(*self.exhibition(piece)))

        from pellucid.exports.recipes.embedding import read_recipe
        from pellucid.exports.recipes.remake import Overrides, remake

        overrides = Overrides(self.seed, self.settings, self.study, self.sketch, self.camera_source)
        with terminal_progress() as progress:
            return remake(read_recipe(Path(piece)), Path(piece), overrides, progress)

    def load(self, piece: str) -> "Piece":
        """The one piece that this names, in its first language. An exhibition of several is refused."""
        first, *others = self.load_all(piece).programme.exhibits
        if others:
            raise UserError(f"{piece} holds several pieces. Name just one of them.")
        return replace(first.piece, words=first.words[0])


@Parameter(name="*")
@dataclass(frozen=True)
class PlayOptions(PieceOptions):
    """The options of the commands that play a piece, and so can show it a camera's pictures."""

    camera: Annotated[
        str | None, Parameter(help="Show the piece a device's number, a video, a picture or a watched folder.")
    ] = None

    @property
    def camera_source(self) -> int | Path | None:
        """A device's number, or a path."""
        from pellucid.engine.venue.camera import parse_source

        try:
            return None if self.camera is None else parse_source(self.camera)
        except ValueError as error:
            raise UserError(f"--camera: {error}.") from None

    def check_camera(self) -> None:
        """Refuse a --camera that names no file or folder, or a device without the extra that opens it."""
        if (source := self.camera_source) is not None:
            from pellucid.engine.camera.sources import check_source

            check_source(source)

    def load_all(self, piece: str | None) -> "Work":
        """As `PieceOptions.load_all`. It refuses a --camera that no piece would use."""
        work = super().load_all(piece)
        if self.camera is not None and not any(one.sketch.camera for one in work.programme.pieces):
            raise UserError(f"{piece} does not use a camera, so leave out --camera.")
        return work


DEFAULTS, PLAY_DEFAULTS = PieceOptions(), PlayOptions()
"""The defaults of each command's `options`."""


def _remade(options: PieceOptions, description: "Description") -> "Piece":
    return options.load(description.sketch)


def names_an_export(piece: str) -> bool:
    """Whether this argument is an earlier export. An installed piece's name wins over a folder of frames called so."""
    from pellucid.exports.recipes.embedding import is_export
    from pellucid.sketches.catalog import PIECES

    return is_export(piece) and piece not in PIECES


def parse_size(text: str) -> tuple[int, int]:
    """Width and height in pixels, from the likes of 1920x1080."""
    if not (sides := re.fullmatch(r"\s*([1-9]\d{0,8})\s*[xX×]\s*([1-9]\d{0,8})\s*", text)):
        raise UserError(f"--size takes a width and a height in pixels, such as 1920x1080, not '{text}'.")
    return int(sides[1]), int(sides[2])
