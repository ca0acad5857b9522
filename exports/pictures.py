"""The steps that stills, prints and sheets share. A plan is checked in full before anything is drawn."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from pellucid.common.files import atomic_file, check_destination
from pellucid.common.progress import SILENT, Progress
from pellucid.engine.piece import Performance, Piece
from pellucid.engine.render import Renderer
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.text import check_scenes
from pellucid.engine.work import Work
from pellucid.exports.canvas import MARGINS_NOTE, Canvas
from pellucid.exports.enlargement import advice_on_enlargement
from pellucid.exports.formats import format_of
from pellucid.exports.formats.spec import ImageSpec, Pixels
from pellucid.exports.profiles import Intent
from pellucid.exports.recipes.embedding import as_text, as_xmp, sidecar_path
from pellucid.exports.recipes.schema import Recipe
from pellucid.exports.recipes.writing import credits_of
from pellucid.exports.threads import threaded_map


@dataclass(frozen=True)
class SettledMoment:
    """What a work shows at one time: the scenes, and the performance that they belong to."""

    work: Work
    """With its time settled, and its starting numbers kept."""
    mix: Mix
    performance: Performance


@dataclass(frozen=True)
class PicturePlan:
    """Everything needed to write one image file: where, what to draw, how to store it, and its recipe."""

    path: Path
    work: Work
    canvas: Canvas
    spec: ImageSpec
    recipe: Recipe
    piece: Piece
    """The piece that is showing at that moment."""
    has_margins: bool = False
    """Whether its recipe's shape leaves some of the room for it empty."""
    intent: Intent = "relative"


def moment_of(work: Work, aspect: float) -> SettledMoment:
    """Play a work up to its time, or else to its best moment, in a picture of this aspect (width over height)."""
    player = work.without_footage.player(aspect)
    if work.time is None:
        work = replace(work, time=work.best_moment(player), at_best_moment=work.recording is None)
    assert work.time is not None
    if work.footage:
        player = work.player(aspect, moment=work.time)
    mix = player.scenes(work.time)
    player.close()
    work = replace(work, recording=work.recording and work.recording.until(work.time))
    return SettledMoment(work.as_played_by(player), mix, player.performance)


def write_pictures(
    plans: Sequence[PicturePlan], *, force: bool = False, progress: Progress = SILENT, renderer: Renderer | None = None
) -> Iterator[PicturePlan]:
    """Check every plan, then draw and write each, yielding it once its file is in place. `force` replaces files."""
    for plan in plans:
        check_destination(plan.path, force=force)
        format_of(plan.path).check(plan.spec, plan.path)
        check_scenes([scene for placements in plan.canvas.placements for scene in placements.mix])
    if plans[0].has_margins:
        progress.note(MARGINS_NOTE)
    for advice in advice_on_enlargement([(plan.piece, plan.canvas) for plan in plans]):
        progress.note(advice)
    with ExitStack() as stack:
        renderer = renderer or stack.enter_context(Renderer())
        for number, plan in enumerate(plans):
            plan = _with_real_text(plan) if format_of(plan.path).holds_text else plan
            _write(plan, _bands(plan, renderer, progress, number, len(plans)), force)
            yield plan


def _with_real_text(plan: PicturePlan) -> PicturePlan:
    """The same plan, with its caption and labels left to the file's own text, in the file's colours."""
    (canvas, lines), profile = plan.canvas.text_apart(), plan.spec.profile
    for index, line in enumerate(lines):
        if line.color and profile.converts:
            pixel = profile.converted(np.rint(np.array([[line.color]]) * 65535).astype(np.uint16), plan.intent)
            lines[index] = line._replace(color=tuple((pixel.ravel() / 65535).tolist()))
    return replace(plan, canvas=canvas, spec=replace(plan.spec, lines=tuple(lines)))


def _write(plan: PicturePlan, bands: Iterator[Pixels], force: bool) -> None:
    kind, xmp = format_of(plan.path), as_xmp(plan.recipe, credits_of(plan.work))
    with ExitStack() as files:
        if len(xmp) > kind.most_xmp_bytes:
            xmp = b""
            files.enter_context(atomic_file(sidecar_path(plan.path), force=force)).write_text(as_text(plan.recipe))
        kind.write(files.enter_context(atomic_file(plan.path, force=force)), replace(plan.spec, xmp=xmp), bands)


def _bands(plan: PicturePlan, renderer: Renderer, progress: Progress, number: int, count: int) -> Iterator[Pixels]:
    bands, top = plan.canvas.bands(renderer, plan.spec.bits), 0
    if plan.spec.profile.converts:
        bands = threaded_map(partial(plan.spec.profile.converted, intent=plan.intent), bands, threads=2)
    for band in bands:
        yield band
        top += len(band)
        progress.update("Rendering", number + top / plan.canvas.size[1], count)
