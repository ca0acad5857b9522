"""A performance, an exhibition's round or a recorded visit, as a film."""

import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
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
from pellucid.engine.venue.warps import OutputLayout
from pellucid.engine.work import Work
from pellucid.exports.canvas import MARGINS_NOTE, fitted, size_for
from pellucid.exports.encoder import Encoder, Frames
from pellucid.exports.formats.spec import Pixels
from pellucid.exports.options import ExportOptions, Size
from pellucid.exports.presets import FRAMES, PRESETS, Preset, preset_name
from pellucid.exports.recipes.embedding import as_text, as_xmp
from pellucid.exports.recipes.schema import Recipe
from pellucid.exports.recipes.writing import credits_of, recipe_of
from pellucid.exports.sequence import check_folder, write_sequence
from pellucid.exports.soundtrack import USUAL_LOUDNESS, Soundtrack
from pellucid.exports.subtitles import as_webvtt, subtitle_paths, subtitles_of
from pellucid.exports.threads import fan_out

_BROADCAST_RATES = {"23.976": "24000/1001", "23.98": "24000/1001", "29.97": "30000/1001", "59.94": "60000/1001"}
_FINEST_RATE = 10_000
_PALETTE_SAMPLES = 24
_TEXT_SAMPLES = 24
_MOST_KEPT_BYTES = 40 * 2**20
_END_SLACK_SECONDS = 0.1
"""An excerpt may ask for this much more than there is, since messages round a film's length."""


class VideoOptions(ExportOptions):
    """The options of `pellucid video`. Times are in the film's seconds, and `rotate` in degrees clockwise."""

    command = "video"
    preset: str | None = None
    size: Size | None = None
    """As it is watched, before `rotate`. With `outputs`, that of each display."""
    fps: str | None = Field(default=None, max_length=24, pattern=r"^[^eE]*$")
    duration: float | None = Field(default=None, ge=DURATION_RANGE[0], le=DURATION_RANGE[1])
    rotate: Literal[0, 90, 180, 270] = 0
    once: bool = False
    """End on the moment that a still would show, instead of looping."""
    from_: float | None = Field(default=None, ge=0, le=DURATION_RANGE[1], alias="from")
    to: float | None = Field(default=None, gt=0, le=DURATION_RANGE[1])
    sound: bool | None = None
    loudness: float | None = Field(default=None, ge=-50, le=-10)
    """In LUFS."""
    outputs: bool | None = None
    """Write a film for each display of the exhibition's [[outputs]]."""


@dataclass(frozen=True)
class VideoPlan:
    """Everything needed to write one film: what plays, when its frames fall, how it is encoded, and its recipe."""

    work: Work
    player: Player
    encoders: tuple[Encoder, ...]
    """One, or with a `layout` one for each of its displays. They differ only in their paths."""
    count: int
    """The number of frames."""
    step: float
    """The player's seconds from one frame to the next."""
    recipe: Recipe
    first: int = 0
    """The number that an excerpt's first frame has in the whole film."""
    layout: OutputLayout | None = None
    soundtrack: Soundtrack | None = None
    subtitles: tuple[Path, ...] = ()
    """A file for each language."""

    @property
    def encoder(self) -> Encoder:
        """The first, whose file gets any sound."""
        return self.encoders[0]

    def time_of(self, number: int) -> float:
        """The player's time at the frame with this number, from 0."""
        return (self.first + number) * self.step

    def frames(self, renderer: Renderer, number: int) -> list[Pixels]:
        """Draw the frame with this number for each encoder, in the pixel format that the preset is `drawn_as`."""
        size, pixels, layout = self.encoder.area[2:], self.encoder.preset.drawn_as, self.layout
        mix = self.player.scenes(self.time_of(number))
        check_scenes(mix)
        if pixels == "yuv420p":
            return renderer.render_outputs_yuv(mix, layout) if layout else [renderer.render_yuv(mix, size)]
        bits: Literal[8, 16] = 8 if pixels == "rgb24" else 16
        return renderer.render_outputs(mix, layout, bits=bits) if layout else [renderer.render(mix, size, bits=bits)]


def plan_video(work: Work, path: Path, options: VideoOptions, subtitles: Path | None = None) -> VideoPlan:
    """Settle a film's size, frames and recipe, and refuse one that cannot be written. Nothing is drawn."""
    given, options = options, options.completed(work, path)
    preset = PRESETS[name := preset_name(options.preset, path)]
    loudness = _loudness(work, preset, given, options)
    work = replace(work, aspect=None) if options.outputs else work
    width, height = preset.usual_size
    size = options.size or size_for(work.aspect, (height, width) if options.rotate % 180 else (width, height), 4)
    fps = _rate(options.fps) if options.fps else Fraction(preset.usual_fps)
    preset.check(size, fps)
    area = fitted(work.aspect, Window(0, 0, *size), 2 if preset.step > 1 else 1)
    layout = _layout(work, preset, size) if options.outputs else None
    paths = [path.with_stem(f"{path.stem}-display-{one.number}") for one in layout.displays] if layout else [path]
    encoders = tuple(Encoder(each, preset, size, area, fps, options.rotate) for each in paths)
    if preset is not FRAMES:
        encoders[0].check(sound=loudness is not None)

    aspect = layout.size[0] / layout.size[1] if layout else size[0] / size[1]
    work = work if work.recording else _performance_shown(work, aspect)
    player = work.without_footage.player(aspect, repeating=work.recording is None)
    ends = bool(work.recording or options.once)
    seconds = work.best_moment(player) if ends else player.round_seconds
    if not 0 < (options.duration or seconds) <= DURATION_RANGE[1]:
        raise UserError(f"A film lasts from 0.01 seconds to a day, not {seconds:,.0f} seconds. Give a --duration.")
    whole = max(round((options.duration or seconds) * fps), 1)
    # A loop stops one step short of its end, which is its first frame again.
    step = seconds / max(whole - options.once, 1)
    numbers = _excerpt(options, whole, fps)
    # A letter that no font has should stop the film now, not minutes in.
    for number in numbers[:: max(len(numbers) // _TEXT_SAMPLES, round(2 * fps))]:
        check_scenes(player.scenes(step * number))
    # This meets every performance that will be shown, so that the recipe has their starting numbers.
    player.scenes(step * numbers[-1])
    export = options.record(path, preset=name, size=size, fps=str(fps), sound=loudness and True, loudness=loudness)
    recipe = recipe_of(replace(work.as_played_by(player), time=None, at_best_moment=False), aspect, export)
    if work.footage:
        player = work.player(aspect, repeating=work.recording is None)
    soundtrack = None
    if loudness is not None:
        start, length, loops = numbers.start / fps, len(numbers) / fps, len(numbers) == whole and not ends
        soundtrack = Soundtrack(player, float(start), float(length), float(step * fps), loops, loudness)
    files = tuple(subtitle_paths(subtitles, work.programme)) if subtitles else ()
    return VideoPlan(work, player, encoders, len(numbers), step, recipe, numbers.start, layout, soundtrack, files)


def write_video(plan: VideoPlan, *, force: bool = False, progress: Progress = SILENT) -> float | None:
    """Draw and encode a planned film. It appears whole or not at all, and `force` replaces an earlier one.

    Gives the loudness of its sound in LUFS, if it has any that can be measured.
    """
    for encoder in plan.encoders:
        (check_folder if encoder.preset is FRAMES else check_destination)(encoder.path, force=force)
    for file in plan.subtitles:
        if any(file.resolve().is_relative_to(encoder.path.resolve()) for encoder in plan.encoders):
            raise UserError(f"The frames need a folder of their own, so put {file.name} beside it.")
        check_destination(file, force=force)
    if plan.encoder.has_margins:
        progress.note(MARGINS_NOTE)

    with ExitStack() as stack:
        if plan.subtitles:
            _write_subtitles(
                plan, [stack.enter_context(atomic_file(each, force=force)) for each in plan.subtitles], progress
            )
        sound = loudness = None
        if plan.soundtrack:
            sound = Path(stack.enter_context(tempfile.TemporaryDirectory()), "sound.wav")
            loudness = plan.soundtrack.write(sound, progress)
            if loudness is not None and loudness < plan.soundtrack.loudness - 0.5:
                progress.note(f"The sound stays at {loudness:.1f} LUFS, since more would raise its peaks too far.")
        _write_frames(plan, sound, force, progress)
    return loudness


def _write_subtitles(plan: VideoPlan, files: list[Path], progress: Progress) -> None:
    def said() -> Iterator[list[str]]:
        for number in range(plan.count):
            yield plan.player.subtitles(plan.time_of(number))
            progress.update("Collecting sentences", number + 1, plan.count)

    tracks = subtitles_of(said(), len(files))
    if not any(tracks):
        progress.note("Nothing is said in this film, so its subtitles are empty.")
    for file, track in zip(files, tracks, strict=True):
        file.write_bytes(as_webvtt(track, plan.encoder.fps))


def _write_frames(plan: VideoPlan, sound: Path | None, force: bool, progress: Progress) -> None:
    text, credits = as_text(plan.recipe), credits_of(plan.work)
    kept: dict[int, list[Pixels]] = {}

    def palette_frames() -> Iterator[Pixels]:
        for number in range(0, plan.count, math.ceil(plan.count / _PALETTE_SAMPLES)):
            (sample,) = plan.frames(renderer, number)
            yield sample
            if len(kept) * sample.nbytes < _MOST_KEPT_BYTES:
                kept[number] = [sample]

    def frames() -> Iterator[list[Pixels]]:
        for number in range(plan.count):
            yield kept.pop(number) if number in kept else plan.frames(renderer, number)
            progress.update("Rendering", number + 1, plan.count)

    def writer(encoder: Encoder, sound: Path | None) -> Callable[[Frames], None]:
        if encoder.preset is FRAMES:
            stored = partial(_as_stored, encoder=encoder)
            return lambda frames: write_sequence(encoder.path, map(stored, frames), text, sound, force=force)
        scratch = stack.enter_context(atomic_file(encoder.path, force=force))
        tags, xmp = {"pellucid_recipe": text, "credits": credits}, as_xmp(plan.recipe, credits)
        return lambda frames: encoder.encode(scratch, frames, palette_frames(), tags, xmp, sound)

    with Renderer() as renderer, ExitStack() as stack:
        fan_out(frames(), [writer(encoder, None if index else sound) for index, encoder in enumerate(plan.encoders)])


def _loudness(work: Work, preset: Preset, given: VideoOptions, options: VideoOptions) -> float | None:
    """That of the sound, if the film gets any. Sound that only a recipe asks for is dropped where it cannot be had."""
    asked = given.sound or (given.sound is None and given.loudness is not None)
    if asked and not preset.has_sound:
        raise UserError(f"A {preset.codec} cannot hold sound. Write an .mp4, or leave out --sound.")
    if not (asked or (options.sound and preset.has_sound)):
        return None
    if not any(piece.sketch.sound for piece in work.programme.pieces):
        raise UserError(f"{work.programme.exhibits[0].name} has no sound, so leave out --sound, or give --no-sound.")
    return options.loudness or USUAL_LOUDNESS


def _layout(work: Work, preset: Preset, size: Size) -> OutputLayout:
    exhibition = work.programme.exhibition
    if not exhibition.outputs:
        raise UserError("--outputs needs an exhibition that has [[outputs]].")
    if not preset.has_sound:
        raise UserError(f"--outputs is for media servers, which do not play a {preset.codec}. Write an .mp4 or a .mov.")
    return OutputLayout.of(exhibition.outputs, exhibition.screen, size)


def _excerpt(options: VideoOptions, whole: int, fps: Fraction) -> range:
    """The numbers of the frames to write, in a film of `whole` frames."""
    seconds = float(whole / fps)
    start, end = options.from_ or 0.0, options.to or seconds
    if start >= seconds or end > seconds + _END_SLACK_SECONDS:
        late = f"--from {start:g}" if start >= seconds else f"--to {end:g}"
        raise UserError(f"The whole film lasts {seconds:.2f} seconds, so {late} lies past its end.")
    if end <= start:
        raise UserError(f"--to must be later than --from, but {end:g} is not later than {start:g}.")
    first = min(round(start * fps), whole - 1)
    return range(first, min(max(round(end * fps), first + 1), whole))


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
