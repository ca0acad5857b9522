"""Driving ffmpeg. Left to itself it would rescale, round the frame rate, and write untagged BT.601."""

import re
import subprocess
import sys
import tempfile
import wave
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import imageio_ffmpeg

from pellucid.common.errors import UserError
from pellucid.engine.render import Window
from pellucid.engine.sound.synthesiser import RATE
from pellucid.exports.dither import dithered
from pellucid.exports.formats.spec import Pixels
from pellucid.exports.presets import GIF, Preset
from pellucid.exports.threads import threaded_map

Frames = Iterable[Pixels]
"""Whole frames in a preset's `drawn_as` format. A yuv420p one holds its three planes one after another."""

_CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska", ".gif": "gif", ".webp": "webp"}
_SOUND_ENCODINGS = {"mp4": "aac -b:a 256k", "mov": "pcm_s24le", "matroska": "flac"}
_AAC_CONTEXT = 2048
"""The samples on either side on which a block of AAC depends."""
_BT709 = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
_ROTATIONS = {0: [], 90: ["transpose=clock"], 180: ["hflip", "vflip"], 270: ["transpose=cclock"]}
_WEBP_FLAGS_AT, _WEBP_HAS_XMP = 20, 4
_OLDEST_FFMPEG = (5, 1)
"""The first with -fps_mode."""
_FULL_BUILD = {"win32": "winget install Gyan.FFmpeg", "darwin": "brew install ffmpeg-full"}.get(
    sys.platform, "sudo apt install ffmpeg"
)
_HOW_TO_INSTALL = (
    f"Install a full build ({_FULL_BUILD}), and set the environment variable IMAGEIO_FFMPEG_EXE to its path."
)


@dataclass(frozen=True)
class Encoder:
    """The settings of one film, and the ffmpeg runs that write it. Sizes are in pixels."""

    path: Path
    """The film's final name, which gives its container."""
    preset: Preset
    size: tuple[int, int]
    """As it is watched."""
    area: Window
    """The part that is drawn. The rest is black."""
    fps: Fraction
    rotate: int

    @property
    def stored_size(self) -> tuple[int, int]:
        """Width and height in the file, after `rotate` (degrees clockwise)."""
        width, height = self.size
        return (height, width) if self.rotate % 180 else (width, height)

    @property
    def has_margins(self) -> bool:
        """Whether the picture leaves some of the frame black."""
        return self.area[2:] != self.size

    def check(self, *, sound: bool = False) -> None:
        """Refuse an ffmpeg that is missing, too old, or built without the encoders that this film needs."""
        listing = ffmpeg_output(["-encoders"])
        # Builds from between releases have no number, and are taken to be recent.
        version = re.search(r"^ffmpeg version n?(\d+)\.(\d+)", listing, re.MULTILINE)
        if version and (int(version[1]), int(version[2])) < _OLDEST_FFMPEG:
            oldest = ".".join(map(str, _OLDEST_FFMPEG))
            raise UserError(f"Films need ffmpeg {oldest} or later, not {version[1]}.{version[2]}. {_HOW_TO_INSTALL}")
        options = self.preset.encoding(self.stored_size, self.fps).split()
        name = options[options.index("-c:v") + 1]
        if not re.search(rf"^ V\S+ {name} ", listing, re.MULTILINE):
            raise UserError(f"This ffmpeg has no '{name}' encoder, which {self.preset.codec} needs. {_HOW_TO_INSTALL}")
        if sound and not re.search(rf"^ A\S+ {(name := self._sound_encoding[0])} ", listing, re.MULTILINE):
            raise UserError(f"This ffmpeg has no '{name}' encoder, which the sound needs. {_HOW_TO_INSTALL}")

    def encode(
        self,
        file: Path,
        frames: Frames,
        palette_frames: Frames,
        tags: dict[str, str],
        xmp: bytes,
        sound: Path | None = None,
    ) -> None:
        """Write the frames, in the preset's `drawn_as` format, and any .wav, with `tags` or `xmp` as the file allows.

        Only a GIF reads `palette_frames`, a few of the frames, to choose its colours without holding the whole film.
        """
        container = _CONTAINERS[self.path.suffix.lower()]
        encoding = self.preset.encoding(self.stored_size, self.fps).split()
        frames = map(dithered, frames) if self.preset.needs_dither else frames
        with tempfile.TemporaryDirectory() as scratch:
            second = Path(scratch, "palette.png" if self.preset is GIF else "tags.txt")
            if self.preset is GIF:
                # Nothing else can start until the palette is chosen, and a ninth of the pixels give as good a one.
                choice = self._filters("scale=ceil(iw/3):ceil(ih/3):flags=neighbor", "palettegen")
                self._run(["-vf", choice, "-update", "1", f"file:{second}"], palette_frames)
                graph = f"[0]{self._filters()}[film];[film][1]paletteuse=dither=bayer:bayer_scale=3"
                options = ["-i", f"file:{second}", "-filter_complex", graph]
            else:
                second.write_text(_as_metadata(tags), "utf-8")
                options = ["-i", f"file:{second}"]
                options += self._sound_options(sound) if sound else []
                options += ["-map_metadata", "1", "-vf", self._filters(*self._conversion())]
            if container in ("mp4", "mov"):
                options += ["-movflags", "+faststart+write_colr+use_metadata_tags"]
                # Otherwise each track's length is rounded to milliseconds.
                options += ["-movie_timescale", str(RATE)] if sound else []
            options += [*encoding, "-fps_mode", "passthrough", "-f", container, f"file:{file}"]
            self._run(options, frames)
        if container == "gif":
            _add_xmp_to_gif(file, xmp)
        elif container == "webp":
            _add_xmp_to_webp(file, xmp, self.stored_size)

    @property
    def _sound_encoding(self) -> list[str]:
        return _SOUND_ENCODINGS[_CONTAINERS[self.path.suffix.lower()]].split()

    def _sound_options(self, sound: Path) -> list[str]:
        options = ["-i", f"file:{sound}", "-c:a", *self._sound_encoding]
        with wave.open(str(sound)) as opened:
            count = opened.getnframes()
        if "aac" not in options or count < _AAC_CONTEXT:
            return options
        # AAC would click at a loop's seam. So it gets a little of the laps on either side, which the file skips.
        around = f"atrim=start_sample={count - _AAC_CONTEXT}:end_sample={2 * count + _AAC_CONTEXT}"
        cut = rf"noise=amount=0:drop=gte(pts\,{count}),setts=duration=min(DURATION\,{count}-PTS)"
        return ["-stream_loop", "2", *options, "-af", f"{around},asetpts=N-{_AAC_CONTEXT}", "-bsf:a", cut]

    def _filters(self, *last: str) -> str:
        tagged = [_BT709] if self.preset.drawn_as == "yuv420p" else []
        framed = [f"pad={self.size[0]}:{self.size[1]}:{self.area.x}:{self.area.y}"] * self.has_margins
        return ",".join([*tagged, *framed, *_ROTATIONS[self.rotate], "setsar=1", *last])

    def _conversion(self) -> list[str]:
        drawn, stored = self.preset.drawn_as, self.preset.stored_as
        if drawn == stored or not stored.startswith("yuv"):
            return [f"format={stored}"]
        # Tags alone would only mislabel BT.601.
        return ["scale=out_color_matrix=bt709:out_range=tv:flags=bilinear+accurate_rnd", f"format={stored}", _BT709]

    def _run(self, options: Sequence[str], frames: Frames) -> None:
        source = f"-f rawvideo -pix_fmt {self.preset.drawn_as} -s {self.area.width}x{self.area.height}"
        if self.preset.drawn_as == "yuv420p":
            source += " -chroma_sample_location left"  # The setparams filter takes this only from ffmpeg 7.1.
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            arguments = [*f"-v error -y {source} -framerate {self.fps} -i -".split(), *options]
            ffmpeg = _start(arguments, stdin=subprocess.PIPE, stderr=log)
            fed = _feed(ffmpeg, frames)
            log.seek(0)
            lines = [re.sub(r"^(\[.*?\] )+", "", line).strip().rstrip(".") for line in log]
        # Some failures to write a file's last bytes are logged, but leave the status at 0.
        unwritten = [line for line in lines if re.match("Error (writing|closing|submitting|muxing)", line)]
        if ffmpeg.returncode != 0 or unwritten or not fed:
            reason = unwritten[0].rpartition(": ")[2] if unwritten else next(iter(lines), "the encoder was stopped")
            raise UserError(f"Cannot write {self.path}: {reason}.")


def ffmpeg_output(arguments: Sequence[str]) -> str:
    """All that ffmpeg prints when it is run with these arguments."""
    with _start(arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as ffmpeg:
        return ffmpeg.communicate()[0].decode(errors="replace")


def _start(arguments: Sequence[str], **streams: Any) -> subprocess.Popen[bytes]:
    try:
        # Its signals stay as Python has them, so a file-size limit is an error that it reports.
        return subprocess.Popen([imageio_ffmpeg.get_ffmpeg_exe(), *arguments], restore_signals=False, **streams)
    except (RuntimeError, OSError) as error:
        raise UserError(f"ffmpeg was not found. {_HOW_TO_INSTALL}") from error


def _feed(ffmpeg: subprocess.Popen[bytes], frames: Frames) -> bool:
    """Whether it took every frame. Either way it has ended."""
    pipe = ffmpeg.stdin
    assert pipe

    def took(frame: Pixels) -> bool:
        with suppress(OSError):
            return pipe.write(frame.data) == frame.nbytes
        return False

    try:
        fed = all(threaded_map(took, frames))
        with suppress(OSError):
            pipe.close()
        ffmpeg.wait()
        return fed
    finally:
        ffmpeg.kill()
        with suppress(OSError):
            pipe.close()
        ffmpeg.wait()


def _as_metadata(tags: dict[str, str]) -> str:
    lines = (name + "=" + re.sub(r"[=;#\\\n\r]", r"\\\g<0>", text) for name, text in tags.items() if text)
    return "\n".join([";FFMETADATA1", *lines, ""])


def _add_xmp_to_gif(file: Path, xmp: bytes) -> None:
    """XMP's own way: a reader that takes the text for blocks runs down the falling bytes to their end."""
    with file.open("rb+") as gif:
        gif.seek(-len(b";"), 2)
        gif.write(b"\x21\xff\x0bXMP DataXMP" + xmp + bytes([1, *range(255, -1, -1), 0]) + b";")


def _add_xmp_to_webp(file: Path, xmp: bytes, size: Sequence[int]) -> None:
    with file.open("rb+") as webp:
        head = webp.read(_WEBP_FLAGS_AT + 1)
        if head[12:16] != b"VP8X":  # A film of one frame lacks the extended header.
            sides = b"".join((side - 1).to_bytes(3, "little") for side in size)
            whole = head[:12] + b"VP8X" + (10).to_bytes(4, "little") + bytes(4) + sides + head[12:] + webp.read()
            webp.seek(0)
            webp.write(head := whole)
        webp.seek(_WEBP_FLAGS_AT)
        webp.write(bytes([head[_WEBP_FLAGS_AT] | _WEBP_HAS_XMP]))
        webp.seek(0, 2)
        webp.write(b"XMP " + len(xmp).to_bytes(4, "little") + xmp + bytes(len(xmp) % 2))
        if (length := webp.tell() - 8) >= 2**32:
            raise UserError("A WebP holds at most 4 GB. Make the film smaller or shorter, or write an .mp4.")
        webp.seek(4)
        webp.write(length.to_bytes(4, "little"))
