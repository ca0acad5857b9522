"""One moment of a piece, as an image file."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from pellucid.common.progress import SILENT, Progress
from pellucid.engine.camera.footage import Footage
from pellucid.engine.camera.sources import is_private
from pellucid.engine.playing.recording import Recording
from pellucid.engine.render import Window, check_size
from pellucid.engine.venue.programme import Programme
from pellucid.engine.work import Work
from pellucid.exports.canvas import Canvas, Placement, fitted, size_for
from pellucid.exports.formats import format_of
from pellucid.exports.formats.spec import Bits, ImageSpec
from pellucid.exports.options import ExportOptions, Size
from pellucid.exports.pictures import PicturePlan, moment_of, write_pictures
from pellucid.exports.recipes.writing import recipe_of
from pellucid.exports.series import file_word

USUAL_SIZE = (1920, 1080)


class StillOptions(ExportOptions):
    """The options of `pellucid still`: width and height in pixels, and bits for each channel."""

    command = "still"
    size: Size | None = None
    bits: Bits | None = None


def plan_still(work: Work, path: Path, options: StillOptions) -> PicturePlan:
    """Settle a still's size, time and recipe. A work of a fixed aspect gets black margins. Nothing is drawn."""
    options = options.completed(work, path)
    size, bits = options.size or size_for(work.aspect, USUAL_SIZE), options.bits or format_of(path).depths[0]
    check_size(size)
    aspect = size[0] / size[1]
    moment = moment_of(work, aspect)
    area = fitted(work.aspect, Window(0, 0, *size))
    canvas = Canvas(size, "#000000", [Placement(moment.mix, area)])
    recipe = recipe_of(moment.work, aspect, options.record(path, size=size, bits=bits))
    return PicturePlan(
        path, moment.work, canvas, ImageSpec(size, bits), recipe, moment.performance.piece, area[2:] != size
    )


def write_still(
    work: Work, path: Path, size: tuple[int, int] | None = None, *, force: bool = False, progress: Progress = SILENT
) -> None:
    """Draw a work's moment into a .png, .jpg, .tif or .pdf. `size` is in pixels, and `force` replaces the file."""
    list(write_pictures([plan_still(work, path, StillOptions.given(size=size))], force=force, progress=progress))


def save_view(programme: Programme, visit: Recording, time: float, size: tuple[int, int]) -> Path:
    """Save what a window shows, without hints or controls, under a free name in the working folder.

    A device or a watched folder is left out, since one key must not be enough to keep a visitor's picture.
    """
    work, camera = Work(programme, visit if visit.acts else None, time), programme.exhibition.camera
    player = work.player(size[0] / size[1])
    player.scenes(time)
    if (
        camera.source is not None
        and not is_private(camera.source)
        and any(one.sketch.camera for one in programme.pieces)
    ):
        work = replace(work, footage=Footage.of(camera))
    names = (Path(f"{file_word(player.name or 'view')}-{number}.png") for number in count(1))
    path = next(path for path in names if not path.exists())
    return next(write_pictures([plan_still(work, path, StillOptions(size=size))])).path
