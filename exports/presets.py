"""What each kind of venue wants of a film."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal

from pellucid.common.errors import UserError, suggest

LONGEST_SIDE = 8192
_MOST_BLOCKS, _MOST_BLOCKS_A_SECOND = 139_264, 16_711_680
"""Of 16 x 16 pixels, at the highest level of both H.264 and HEVC."""

Size = tuple[int, int]
Encoding = Callable[[Size, Fraction], str]


@dataclass(frozen=True)
class Preset:
    """A codec with its settings, the files that can hold it, and its limits. Sizes are in pixels."""

    codec: str
    """Its name in messages."""
    suffixes: tuple[str, ...]
    drawn_as: Literal["yuv420p", "rgb24", "rgb48le"]
    """The pixel format that is given to ffmpeg. `stored_as` is the one in the file."""
    stored_as: str = ""
    encoding: Encoding = lambda size, fps: ""
    """ffmpeg's options, for the file's size and rate."""
    step: int = 1
    """Both sides are multiples of this."""
    smallest_side: int = 1
    has_levels: bool = False
    """Whether the codec's levels limit size and rate together, as H.264's and HEVC's do."""
    needs_dither: bool = False
    usual_size: Size = (1920, 1080)
    usual_fps: int = 30
    most_fps: int = 240
    has_sound: bool = True
    """Whether its files can hold any."""

    def check(self, size: Size, fps: Fraction) -> None:
        """Refuse a size or a frame rate that this codec cannot hold or its players cannot show."""
        shown, blocks = f"{size[0]}x{size[1]}", math.ceil(size[0] / 16) * math.ceil(size[1] / 16)
        if not all(self.smallest_side <= side <= LONGEST_SIDE for side in size):
            raise UserError(f"The sides of {self.codec} are {self.smallest_side} to {LONGEST_SIDE:,} px, not {shown}.")
        if any(side % self.step for side in size):
            need = "an even width and height" if self.step == 2 else f"sides that are multiples of {self.step}"
            nearest = "x".join(str(side + -side % self.step) for side in size)
            raise UserError(f"{self.codec} needs {need}, not {shown}. Try --size {nearest}.")
        if not 1 <= fps <= self.most_fps:
            raise UserError(f"The frame rate of {self.codec} is from 1 to {self.most_fps}, not {fps}.")
        if self.has_levels and (blocks > _MOST_BLOCKS or blocks * fps > _MOST_BLOCKS_A_SECOND):
            raise UserError(f"No {self.codec} player can show {shown} at {fps} fps. Lower one, or use --preset prores.")


def _capped(size: Size) -> str:
    """Signage players take 25 Mbit in any second up to HD, and 40 up to 4K: the rate and its buffer together."""
    pixels = size[0] * size[1]
    rate, buffer = (18, 7) if pixels <= 2048 * 1200 else (28, 12) if pixels <= 4096 * 2304 else (56, 24)
    return f"-maxrate {rate}M -bufsize {buffer}M"


# Bands show first in dark gradients. Spending bits there, and on colour, keeps the dither from being smoothed away.
_X264 = "-c:v libx264 -profile:v high -preset veryfast -x264-params aq-mode=3:open-gop=0"


def _player(size: Size, fps: Fraction) -> str:
    return f"{_X264}:scenecut=0:chroma-qp-offset=-4 -crf 8 -g {round(fps)} {_capped(size)}"


def _web(size: Size, fps: Fraction) -> str:
    return f"{_X264}:aq-strength=1.4:chroma-qp-offset=-6 -crf 16 -g {round(2 * fps)}"


def _hevc(size: Size, fps: Fraction) -> str:
    group = f"keyint={round(fps)}:min-keyint={round(fps)}:scenecut=0:open-gop=0"
    settings = f"-x265-params log-level=error:aq-mode=3:high-tier=0:{group}"
    return f"-c:v libx265 -profile:v main10 -preset superfast -crf 9 {settings} {_capped(size)} -tag:v hvc1"


def _prores(profile: int) -> Encoding:
    # prores_aw is four times quicker than prores_ks and nearer to the frames, but it refuses an odd width.
    return lambda size, fps: f"-c:v prores_{'ks' if size[0] % 2 else 'aw'} -profile:v {profile} -vendor apl0"


_MPEG = (".mp4", ".m4v", ".mov", ".mkv")
_SMALL = (960, 540)
FRAMES = Preset("a frame sequence", ("",), "rgb48le")
GIF = Preset(
    "GIF",
    (".gif",),
    "rgb24",
    encoding=lambda *_: "-c:v gif -loop 0",
    usual_size=_SMALL,
    usual_fps=25,
    most_fps=50,
    has_sound=False,
)
PRESETS = {
    "player": Preset("H.264", _MPEG, "yuv420p", "yuv420p", _player, step=2, smallest_side=2, has_levels=True),
    "web": Preset("H.264", _MPEG, "yuv420p", "yuv420p", _web, step=2, smallest_side=2, has_levels=True),
    "hevc": Preset("HEVC", _MPEG, "rgb48le", "yuv420p10le", _hevc, step=2, smallest_side=32, has_levels=True),
    "prores": Preset("ProRes 422 HQ", (".mov",), "rgb48le", "yuv422p10le", _prores(3), step=2, smallest_side=2),
    "prores4444": Preset("ProRes 4444 XQ", (".mov",), "rgb48le", "yuv444p10le", _prores(5)),
    "hap": Preset(
        "HAP Q", (".mov",), "rgb24", "rgba", lambda *_: "-c:v hap -format hap_q -chunks 4", step=4, needs_dither=True
    ),
    "gif": GIF,
    "webp": Preset(
        "WebP",
        (".webp",),
        "rgb24",
        "bgra",
        # The libwebp_anim encoder would keep the whole film in memory.
        lambda *_: "-c:v libwebp -quality 98 -compression_level 2 -loop 0",
        usual_size=_SMALL,
        usual_fps=25,
        most_fps=60,
        has_sound=False,
        needs_dither=True,
    ),
    "frames": FRAMES,
}


def preset_name(name: str | None, path: Path) -> str:
    """The preset that was asked for, or else the first that writes such a file."""
    suffix = path.suffix.lower()
    fitting = [each for each, preset in PRESETS.items() if suffix in preset.suffixes]
    if name is None:
        if not (suffix and fitting):
            raise UserError(
                f"Cannot write a film to {path}. End its name with .mp4, .mov, .mkv, .gif or .webp, "
                "or name a folder and add --preset frames."
            )
        return fitting[0]
    if (name := name.lower()) not in PRESETS:
        raise UserError(f"There is no preset '{name}'. {suggest(name, PRESETS)}")
    if name not in fitting:
        ending = PRESETS[name].suffixes[0]
        advice = f"End its name with {ending}." if ending else "Name a folder, without a dot."
        raise UserError(f"The preset {name} cannot write {path}. {advice}")
    return name
