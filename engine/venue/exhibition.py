"""The exhibition file: the pieces, and the venue's settings."""

import math
import os
import re
from collections.abc import Mapping
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, IPvAnyAddress, ValidationInfo, model_validator

from pellucid.common.errors import UserError
from pellucid.common.typesetting.faces import FONT_SUFFIXES
from pellucid.common.typesetting.languages import checked_tag
from pellucid.common.validation import validated_file
from pellucid.engine.house_style import HouseStyle
from pellucid.engine.params import HOUSE_STYLE
from pellucid.engine.piece import DEFAULT_SEED, Description
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.venue.hours import Hours
from pellucid.engine.venue.osc import OscSettings
from pellucid.engine.venue.outputs import MOST_OUTPUTS, Output
from pellucid.engine.venue.sections import File, Rotation, Section, beside_the_file
from pellucid.engine.venue.sound import SoundSettings
from pellucid.engine.words import MAX_LETTERS, read_toml

BUILT_IN_PIECES = ("perceptron", "mlp", "mirror", "lens", "acdte")
BUILT_IN_FILE = Path(__file__).parent / "built_in" / "learn-see-doubt.toml"
"""The exhibition that plays when none is named. On the command line, its stem names it."""
_UNLISTED_PIECES = ("perceptron", "lens", "acdte")
"""What an exhibition file plays if it lists no pieces. Its translations and recordings depend on that, so it stays."""
IDLE_SECONDS = 45.0
ASSUMED_INCHES = 24.0
"""Controls sized for so small a screen are large enough on any larger one."""
REACH_MM = (380.0, 1220.0)
"""The heights that someone in a wheelchair can touch (ADA 308.2.1)."""
MOST_PIECES, MOST_LANGUAGES = 200, 12
_FILE_SUFFIX = re.compile(r".\.[A-Za-z]\w*$")
_MODIFIERS = ("ctrl", "alt", "shift")
_Side = Annotated[int, Field(ge=16, le=16_384)]


def _sketch_beside_the_file(sketch: str, info: ValidationInfo) -> str:
    return str(beside_the_file(Path(sketch), info)) if _FILE_SUFFIX.search(sketch) else sketch


def _files_beside_the_file(settings: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
    def placed(name: str, value: Any) -> Any:
        if name == HOUSE_STYLE:
            return _style_beside_the_file(value, info)
        if not (isinstance(value, str) and _FILE_SUFFIX.search(value)):
            return value
        file = Path(info.context, value.replace("\\", "/")) if info.context else Path(value)
        certain = name == "words" or value.lower().endswith(FONT_SUFFIXES)
        # Path.is_file raises for a sentence that is too long to be a file's name.
        return str(file) if certain or os.path.isfile(file) else value  # noqa: PTH113

    return {name: placed(name, value) for name, value in settings.items()}


def _style_beside_the_file(style: Any, info: ValidationInfo) -> Any:
    if not isinstance(style, dict):
        return style
    files = {
        name: str(beside_the_file(Path(value), info))
        for name, value in style.items()
        if isinstance(value, str) and (name == "logo" or value.lower().endswith(FONT_SUFFIXES))
    }
    return style | files


def _key_combination(text: str) -> str:
    *held, key = text.lower().replace(" ", "").split("+")
    if not (held and set(held) <= set(_MODIFIERS) and re.fullmatch(r"[a-z0-9]|f[1-9]|f1[0-2]", key)):
        raise ValueError('write any of ctrl, alt and shift, then a letter, digit or F key, like "ctrl+alt+q"')
    return "+".join([*(modifier for modifier in _MODIFIERS if modifier in held), key])


class Entry(Section):
    """One piece of the exhibition."""

    piece: Annotated[str, AfterValidator(_sketch_beside_the_file)]
    """A built-in piece, title, credits, or the file of a study, a picture or a sketch."""
    name: str | None = Field(default=None, min_length=1, max_length=80)
    """What translations and logs call it."""
    study: File | None = None
    """The study that it shows, in place of its own."""
    seed: int = Field(default=DEFAULT_SEED, ge=0, lt=2**63)
    """Another number gives another performance."""
    set: Annotated[dict[str, Any], AfterValidator(_files_beside_the_file)] = {}
    """Its own parameters."""
    duration: float | None = Field(default=None, ge=0.1, le=86_400)
    """Seconds until the next piece. Unset, it plays once."""
    title: str | None = Field(default=None, max_length=200)
    """Its title, in place of its own."""
    subtitle: str | None = Field(default=None, max_length=300)
    """The line under its title."""
    wall_text: str | None = Field(default=None, max_length=MAX_LETTERS)
    """What visitors read when they tap About."""
    part: str | None = Field(default=None, max_length=80)
    """The title of a part of the exhibition that begins with this piece. It is shown on the way to it."""
    part_text: str | None = Field(default=None, max_length=200)
    """The line under the part's title."""

    @model_validator(mode="after")
    def _part_has_a_title(self) -> Self:
        if self.part_text and not self.part:
            raise ValueError('part_text stands under a part\'s title, so give the piece a part = "..." too')
        return self

    @property
    def description(self) -> Description:
        """What the catalog needs to load it."""
        return Description(self.piece, self.study, self.seed, self.set)


class Language(Section):
    """One that visitors can choose, by a button that bears its `name`."""

    name: str = Field(min_length=1, max_length=40)
    """The language's own name for itself, such as Deutsch."""
    words: File | None = None
    """The file of its translation."""
    language: Annotated[str, AfterValidator(checked_tag)] = ""
    """A tag, such as "zh-Hant". With "de" or "fr", a machine translation supplies the lines that no words file has."""


class ScreenSettings(Section):
    """The screen as an object in the room."""

    display: int = Field(default=0, ge=0, le=63)
    """Which of the computer's screens, from 0."""
    rotation: Rotation = 0
    """Turns the picture clockwise, in degrees."""
    touch_rotation: Rotation | None = None
    """Turns the touches, if they do not follow the picture."""
    diagonal_inches: float | None = Field(default=None, ge=5, le=2000)
    """The screen's size, which keeps the controls wide enough for a finger."""
    bottom_edge_mm: float | None = Field(default=None, ge=0, le=20_000)
    """Its lower edge's height above the floor, which keeps the controls within reach."""
    render_scale: float = Field(default=1.0, ge=0.1, le=1)
    """Below 1, fewer pixels are drawn, so that a weak computer can fill a large screen."""
    picture_size: tuple[_Side, _Side] | None = None
    """With several outputs, the whole picture's width and height in pixels; unset, it follows from theirs."""

    @property
    def touch_quarter_turns(self) -> int:
        """How far the picture is turned clockwise against the touch sensor, from 0 to 3."""
        return (self.rotation if self.touch_rotation is None else self.touch_rotation) // 90

    def mm_per_unit(self, aspect: float) -> float:
        """The length on the glass of one picture unit, which is half the shorter side."""
        # A very long screen of unknown size is taken to be as tall as one of 16:9, or its controls would be huge.
        length = min(max(aspect, 1 / aspect), math.inf if self.diagonal_inches else 16 / 9)
        return (self.diagonal_inches or ASSUMED_INCHES) * 25.4 / math.hypot(1, length) / 2


class Tuio(Section):
    """Where to listen for a tracker's fingers. One that is silent for `expiry` seconds counts as lifted."""

    enabled: bool = False
    """Whether to take touches from a TUIO tracker."""
    address: IPvAnyAddress = IPv4Address("127.0.0.1")
    """Where to listen. 0.0.0.0 also takes touches from other computers."""
    port: int = Field(default=3333, ge=1, le=65_535)
    """The UDP port to which the tracker sends."""
    expiry: float = Field(default=15.0, ge=1, le=3600)
    """Seconds of silence after which a finger counts as lifted."""


class Kiosk(Section):
    """How an unattended exhibition is ended and watched, and where its logs and status file go."""

    staff_keys: Annotated[str, AfterValidator(_key_combination)] = "ctrl+alt+q"
    """The keys that end the exhibition."""
    hang_seconds: float = Field(default=5.0, ge=1, le=600)
    """With no new frame for so long, the drawing process is replaced."""
    logs: File | None = None
    """The folder for the logs."""
    status: File | None = None
    """A file that says how the exhibition is doing."""
    counts: File | None = None
    """The table of each day's visits, as a CSV file; unset, it is kept with the logs."""


class Exhibition(Section):
    """The whole file, with a default for everything. Times are in seconds. docs/exhibitions.md has each setting."""

    pieces: tuple[Entry, ...] = Field(
        default=tuple(Entry(piece=name) for name in _UNLISTED_PIECES),
        min_length=1,
        max_length=MOST_PIECES,
    )
    """They play in this order, for ever."""
    style: Annotated[HouseStyle | None, BeforeValidator(_style_beside_the_file)] = None
    """Colours, fonts and a logo for every piece and the controls."""
    idle: float = Field(default=IDLE_SECONDS, ge=1, le=3600)
    """Seconds without a touch, after which the piece plays on."""
    transition: float = Field(default=2.0, ge=0, le=30)
    """Seconds in which one piece dissolves into the next."""
    joined: bool = False
    """Whether the pieces are one work: each grows out of the last, and in one round they follow the same photograph."""
    controls: bool = True
    """Whether visitors get a row of words to tap."""
    languages: tuple[Language, ...] = Field(default=(), max_length=MOST_LANGUAGES)
    """Those that visitors can choose. Idleness returns to the first."""
    screen: ScreenSettings = ScreenSettings()
    outputs: tuple[Output, ...] = Field(default=(), max_length=MOST_OUTPUTS)
    """The projectors or displays over which the picture is spread; with none, it fills one screen."""
    hours: Hours = Hours()
    tuio: Tuio = Tuio()
    camera: CameraSettings = CameraSettings()
    sound: SoundSettings = SoundSettings()
    osc: OscSettings = OscSettings()
    kiosk: Kiosk = Kiosk()

    @property
    def styled_pieces(self) -> tuple[Entry, ...]:
        """The pieces with the style among their settings. What a piece sets under `house_style` itself comes first."""
        if self.style is None:
            return self.pieces

        def styled(entry: Entry, style: dict[str, Any]) -> Entry:
            own = entry.set.get(HOUSE_STYLE, {})
            merged = style | own if isinstance(own, dict) else own
            return entry.model_copy(update={"set": {**entry.set, HOUSE_STYLE: merged}})

        return tuple(styled(entry, self.style.model_dump(exclude_unset=True)) for entry in self.pieces)

    def with_sound(self, enabled: bool | None) -> Self:
        """The exhibition with its sound on or off, or for None as it is."""
        update = {} if enabled is None else {"sound": self.sound.model_copy(update={"enabled": enabled})}
        return self.model_copy(update=update)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        for names in ([one.name for one in self.languages], ["controls", *(one.name for one in self.pieces)]):
            if twice := [name for name in names if name and names.count(name) > 1]:
                raise ValueError(f"the name '{twice[0]}' is taken already, so choose another")
        return self


def is_exhibition_file(name: str) -> bool:
    """Whether this name on the command line is an exhibition's file."""
    return name.lower().endswith(".toml")


def is_exhibition(name: str) -> bool:
    """Whether it is such a file, or the name of the built-in exhibition."""
    return is_exhibition_file(name) or name.lower() == BUILT_IN_FILE.stem


def read_exhibition(file: Path) -> Exhibition:
    """Read and check the file. Its paths are taken from its own folder."""
    content = read_toml(file)
    if content.keys() & {"words", "names"} or (isinstance(content.get("controls"), dict) and "pieces" not in content):
        raise UserError(
            f"{file} is a words file. Use it with --set words=FILE, or under an exhibition's [[languages]]."
        )
    return validated_file(Exhibition, content, file)


def exhibition_of(
    name: str | None, study: Path | None = None, seed: int | None = None, settings: Mapping[str, Any] | None = None
) -> Exhibition:
    """An exhibition file, one piece, or else the built-in exhibition. Every piece gets the seed and settings."""
    if name and not is_exhibition(name):
        exhibition = Exhibition(pieces=(Entry(piece=name, study=study),))
    elif study:
        raise UserError("An exhibition names each piece's study itself, so leave out --study.")
    else:
        exhibition = read_exhibition(Path(name) if name and is_exhibition_file(name) else BUILT_IN_FILE)
    pieces = (
        one.model_copy(update={"seed": one.seed if seed is None else seed, "set": {**one.set, **(settings or {})}})
        for one in exhibition.pieces
    )
    return exhibition.model_copy(update={"pieces": tuple(pieces)})
