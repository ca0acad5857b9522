"""`pellucid print` and `pellucid sheet`."""

import re
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from pellucid.cli.export_options import (
    Bits,
    Each,
    Landscape,
    Ppi,
    Relayout,
    Time,
    Touches,
    exporting,
    staged,
    write_all,
)
from pellucid.cli.options import Force, Output
from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions, parse_size
from pellucid.common.errors import UserError
from pellucid.common.files import check_destination


def print_(
    piece: PieceName,
    /,
    *,
    output: Output,
    page: Annotated[str | None, Parameter(help="Such as A0, B1, Letter, 600x400mm or 24x36in. By default A2.")] = None,
    landscape: Landscape = None,
    ppi: Ppi = None,
    bleed: Annotated[str | None, Parameter(help="More picture past each edge, to be cut off, such as 3mm.")] = None,
    margin: Annotated[str | None, Parameter(help="A border within the page, such as 2cm.")] = None,
    margin_color: Annotated[str | None, Parameter(help="Such as '#06070c'. By default, bare paper.")] = None,
    caption: Annotated[bool | None, Parameter(help="A line below the picture, with its title and seed.")] = None,
    title: Annotated[str | None, Parameter(help="The caption's title, if not the piece's own.")] = None,
    edition: Annotated[str | None, Parameter(help="For the caption, such as 3/25. A series counts on.")] = None,
    bits: Bits = None,
    compression: Annotated[Literal["none", "lzw", "zip"] | None, Parameter(help="Of a .tif. By default none.")] = None,
    profile: Annotated[Path | None, Parameter(help="Convert to this RGB or CMYK ICC profile.")] = None,
    intent: Annotated[
        Literal["relative", "perceptual", "saturation", "absolute"] | None,
        Parameter(help="How colours are fitted into the profile. By default relative."),
    ] = None,
    time: Time = None,
    touches: Touches = None,
    each: Each = None,
    relayout: Relayout = False,
    options: PieceOptions = DEFAULTS,
    force: Force = False,
) -> None:
    """Write a piece at a physical size for a print shop, as a .tif, .pdf, .png or .jpg."""
    from pellucid.exports.prints import PrintOptions, plan_prints
    from pellucid.exports.profiles import read_profile

    paper = {"page": page, "landscape": landscape, "bleed": bleed, "margin": margin, "margin_color": margin_color}
    line = {"caption": caption, "title": title, "edition": edition}
    wanted = PrintOptions.given(**paper, **line, ppi=ppi, bits=bits, compression=compression, intent=intent)
    work = staged(options, piece, time, touches, relayout)
    with exporting() as progress:
        plans = plan_prints(work, output, wanted, each or (), read_profile(profile) if profile else None, progress)
        write_all(plans, force, progress)


def sheet(
    piece: PieceName,
    /,
    *,
    output: Output,
    each: Each = None,
    columns: Annotated[int | None, Parameter(help="By default, whatever fills the sheet best.")] = None,
    aspect: Annotated[str | None, Parameter(help="The shape of each picture, such as 9:16. By default 16:9.")] = None,
    size: Annotated[str | None, Parameter(help="Of the whole sheet, in pixels. By default 3000 long.")] = None,
    page: Annotated[str | None, Parameter(help="Instead of a size, a page such as A3.")] = None,
    landscape: Landscape = None,
    ppi: Ppi = None,
    time: Time = None,
    touches: Touches = None,
    options: PieceOptions = DEFAULTS,
    force: Force = False,
) -> None:
    """Lay variations of a piece out on one labelled page. Without --each, twelve seeds."""
    from pellucid.exports.sheet import SheetOptions, plan_sheet

    shape = {"aspect": aspect and _parse_aspect(aspect), "size": size and parse_size(size), "columns": columns}
    wanted = SheetOptions.given(**shape, each=each, page=page, landscape=landscape, ppi=ppi)
    check_destination(output, force=force)
    work = staged(options, piece, time, touches, relayout=False)
    with exporting() as progress:
        write_all([plan_sheet(work, output, wanted)], force, progress)


def _parse_aspect(text: str) -> float:
    sides = re.fullmatch(r"\s*(\d*\.?\d+)\s*(?:[:/xX×]\s*(\d*\.?\d+)\s*)?", text)
    if not sides or not float(sides[2] or 1):
        raise UserError(f"--aspect takes a width and a height, such as 9:16, not '{text}'.")
    return float(sides[1]) / float(sides[2] or 1)
