"""The options of every command that takes a piece."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from pellucid.cli.options import Seed
from pellucid.common.errors import UserError

if TYPE_CHECKING:
    from pellucid.engine.piece import Piece

PieceName = Annotated[str, Parameter(help="A built-in piece's name, a .study file, or a sketch's .py file.")]
Size = Annotated[str, Parameter(help="Width and height in pixels.")]


@Parameter(name="*")
@dataclass(frozen=True)
class PieceOptions:
    seed: Seed = 1
    study: Annotated[Path | None, Parameter(help="A study for the piece to show.")] = None
    set: Annotated[list[str], Parameter(negative="", show_default=False, help="name=value; see 'inspect'.")] = field(
        default_factory=list
    )

    def load(self, piece: str) -> "Piece":
        from pellucid.engine.piece import Description
        from pellucid.sketches.catalog import load_piece

        settings = {}
        for setting in self.set:
            name, equals, value = setting.partition("=")
            if not equals:
                raise UserError(f"--set takes name=value, such as open=1, not '{setting}'.")
            settings[name.strip()] = value
        return load_piece(Description(piece, self.study, self.seed, settings))


DEFAULTS = PieceOptions()


def parse_size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*([1-9]\d{0,8})\s*[xX×]\s*([1-9]\d{0,8})\s*", text)):
        raise UserError(f"--size takes a width and a height in pixels, such as 1920x1080, not '{text}'.")
    return int(sides[1]), int(sides[2])
