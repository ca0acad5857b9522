"""A performance, an exhibition's round or a recorded visit, as a film."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, check_destination
from pellucid.common.progress import SILENT, Progress
from pellucid.engine.piece import DURATION_RANGE
from pellucid.engine.playing.player import Player
from pellucid.engine.render import Renderer, Window
from pellucid.engine.text import check_scenes
from pellucid.engine.work import Work
from pellucid.exports.canvas import MARGINS_NOTE, fitted, size_for
from pellucid.exports.encoder import Encoder
from pellucid.exports.formats.spec import Pixels
from pellucid.exports.options import ExportOptions, Size
from pellucid.exports.presets import FRAMES, PRESETS, preset_name
from pellucid.exports.recipes.embedding import as_text, as_xmp
from pellucid.exports.recipes.schema import Recipe
from pellucid.exports.recipes.writing import credits_of, recipe_of
from pellucid.exports.sequence import check_folder, write_sequence

_BROADCAST_RATES = {"23.976": "24000/1001", "23.98": "24000/1001", "29.97": "30000/1001", "59.94": "60000/1001"}
_FINEST_RATE = 10_000
_PALETTE_SAMPLES = 24
_TEXT_SAMPLES = 24
_MOST_KEPT_BYTES = 40 * 2**20


class VideoOptions(ExportOptions):
    """The options of `pellucid video`. `duration` is in seconds, and `rotate` in degrees clockwise."""

    command = "video"
    preset: str | None = None
    size: Size | None = None
    """As it is watched, before `rotate`."""
    fps: str | None = Field(default=None, max_length=24, pattern=r"^[^eE]*$")
    duration: float | None = Field(default=None, ge=DURATION_RANGE[0], le=DURATION_RANGE[1])
    rotate: Literal[0, 90, 180, 270] = 0
    once: bool = False
    """End on the moment that a still would show, instead of looping."""


@dataclass(frozen=True)
class VideoPlan:
    """Everything needed to write one film: what plays, when its frames fall, how it is encoded, and its recipe."""

    work: Work
    player: Player
    encoder: Encoder
    count: int
    """The number of frames."""
    step: float
    """The player's seconds from one frame to the next."""
    recipe: Recipe

    def frame(self, renderer: Renderer, number: int) -> Pixels:
        """Draw the frame with this number, from 0, in the pixel format that the preset is `drawn_as`."""
        size, pixels = self.encoder.area[2:], self.encoder.preset.drawn_as
        mix = self.player.scenes(number * self.step)
        check_scenes(mix)
        if pixels == "yuv420p":
            return renderer.render_yuv(mix, size)
        return renderer.render(mix, size, bits=8 if pixels == "rgb24" else 16)


def plan_video(work: Work, path: Path, options: VideoOptions) -> VideoPlan:
    """Settle a film's size, frames and recipe, and refuse one that cannot be written. Nothing is drawn."""
    options = options.completed(work, path)
    preset = PRESETS[name := preset_name(options.preset, path)]
    width, height = preset.usual_size
    size = options.size or size_for(work.aspect, (height, width) if options.rotate % 180 else (width, height), 4)
    fps = _rate(options.fps) if options.fps else Fraction(preset.usual_fps)
    preset.check(size, fps)
    area = fitted(work.aspect, Window(0, 0, *size), 2 if preset.step > 1 else 1)
    encoder = Encoder(path, preset, size, area, fps, options.rotate)
    if preset is not FRAMES:
        encoder.check()

    aspect = size[0] / size[1]
    work = work if work.recording else _performance_shown(work, aspect)
    player = work.without_footage.player(aspect, repeating=work.recording is None)
    seconds = work.best_moment(player) if work.recording or options.once else player.round_seconds
    if not 0 < (options.duration or seconds) <= DURATION_RANGE[1]:
        raise UserError(f"A film lasts from 0.01 seconds to a day, not {seconds:,.0f} seconds. Give a --duration.")
    count = max(round((options.duration or seconds) * fps), 1)
    # A loop stops one step short of its end, which is its first frame again.
    step = seconds / max(count - options.once, 1)
    # A letter that no font has should stop the film now, not minutes in.
    for number in range(0, count, max(count // _TEXT_SAMPLES, round(2 * fps))):
        check_scenes(player.scenes(step * number))
    # This meets every performance that will be shown, so that the recipe has their starting numbers.
    player.scenes(step * (count - 1))
    export = options.record(path, preset=name, size=size, fps=str(fps))
    recipe = recipe_of(replace(work.as_played_by(player), time=None, at_best_moment=False), aspect, export)
    if work.footage:
        player = work.player(aspect, repeating=work.recording is None)
    return VideoPlan(work, player, encoder, count, step, recipe)


def write_video(plan: VideoPlan, *, force: bool = False, progress: Progress = SILENT) -> None:
    """Draw and encode a planned film. It appears whole or not at all, and `force` replaces an earlier one."""
    encoder, text = plan.encoder, as_text(plan.recipe)
    (check_folder if encoder.preset is FRAMES else check_destination)(encoder.path, force=force)

    if encoder.has_margins:
        progress.note(MARGINS_NOTE)

    kept: dict[int, Pixels] = {}

    def palette_frames() -> Iterator[Pixels]:
        for number in range(0, plan.count, math.ceil(plan.count / _PALETTE_SAMPLES)):
            yield (sample := plan.frame(renderer, number))
            if len(kept) * sample.nbytes < _MOST_KEPT_BYTES:
                kept[number] = sample

    def frames() -> Iterator[Pixels]:
        for number in range(plan.count):
            yield kept.pop(number) if number in kept else plan.frame(renderer, number)
            progress.update("Rendering", number + 1, plan.count)

    with Renderer() as renderer:
        if encoder.preset is FRAMES:
            write_sequence(encoder.path, (_as_stored(frame, encoder) for frame in frames()), text, force=force)
            return
        tags = {"pellucid_recipe": text, "credits": credits_of(plan.work)}
        with atomic_file(encoder.path, force=force) as scratch:
            encoder.encode(scratch, frames(), palette_frames(), tags, as_xmp(plan.recipe, tags["credits"]))


def _rate(text: str) -> Fraction:
    number = text.strip().replace(",", ".")
    try:
        return Fraction(_BROADCAST_RATES.get(number, number)).limit_denominator(_FINEST_RATE)
    except (ValueError, ZeroDivisionError):
        raise UserError(f"--fps takes a number or a fraction, such as 25 or 30000/1001, not '{text}'.") from None


def _performance_shown(work: Work, aspect: float) -> Work:
    """The film of a still is that of the run which the still showed, even if it was not the first."""
    if work.time is None or len(work.programme.exhibits) > 1:
        return work
    player, (exhibit,) = work.without_footage.player(aspect), work.programme.exhibits
    player.scenes(work.time)
    piece = exhibit.piece
    start = piece.starts.get((piece.seed, player.performance.number))
    return work.with_exhibits(exhibit._replace(piece=replace(piece, starts={(piece.seed, 0): start} if start else {})))


def _as_stored(frame: Pixels, encoder: Encoder) -> Pixels:
    drawn, (width, height) = encoder.area, encoder.size
    whole = np.pad(frame, ((drawn.y, height - drawn.bottom), (drawn.x, width - drawn.right), (0, 0)))
    return np.ascontiguousarray(np.rot90(whole, -encoder.rotate // 90))
