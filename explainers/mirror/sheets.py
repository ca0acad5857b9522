"""A study's concepts on numbered sheets, by which to choose those to leave out."""

from pathlib import Path

from PIL import Image, ImageDraw

from pellucid.common.files import check_destination
from pellucid.explainers.contact_sheet import save_png
from pellucid.explainers.mirror.findings import MirrorFindings
from pellucid.explainers.study import Study

_WIDTH, _LEAST_SIDE, _LABEL = 1920, 96, 18
"""In pixels: a sheet's width, a picture's least side on it, and the height of the line under a picture."""


def write_sheets(study: Study, folder: Path, *, force: bool) -> list[Path]:
    """Write `stage-N.png` for each stage, with each concept's picture over the name that `--leave-out` takes."""
    stages = MirrorFindings(study).stages
    paths = [folder / f"stage-{number}.png" for number in range(1, len(stages) + 1)]
    for path in paths:
        check_destination(path, force=force)
    for number, (stage, path) in enumerate(zip(stages, paths, strict=True), 1):
        side = max(_LEAST_SIDE, stage.pictures.shape[1])
        columns = _WIDTH // side
        sheet = Image.new("RGB", (_WIDTH, -(-len(stage.pictures) // columns) * (side + _LABEL)))
        for index, picture in enumerate(stage.pictures):
            left, top = index % columns * side, index // columns * (side + _LABEL)
            sheet.paste(Image.fromarray(picture).resize((side, side)), (left, top))
            ImageDraw.Draw(sheet).text((left + 2, top + side), f"{number}-{index + 1}", font_size=_LABEL - 4)
        save_png(sheet, path, force=force)
    return paths
