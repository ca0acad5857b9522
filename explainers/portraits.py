"""How a study of any kind keeps each concept's picture, the steps that led to it, and its best patches."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel, Field, TypeAdapter

from pellucid.common.choices import matching
from pellucid.common.errors import UserError, suggest
from pellucid.explainers.maco.settings import MAX_SIZE, Target
from pellucid.explainers.study import Study, damage_in, damaged

_FACT = "portraits"
_Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9._-]{0,99}$")]
"""Keys become file names."""


class Snapshot(BaseModel, frozen=True):
    """A picture as it was after `step` steps of its optimisation. `file` is its name in `Study.files`."""

    step: int
    file: str


class Portrait(BaseModel, frozen=True):
    """One concept's picture, snapshots and patches, by their names in `Study.files`, and how it was drawn."""

    stage: int
    focus: float = Field(gt=0, allow_inf_nan=False)
    trait_stages: tuple[int, ...] = ()
    """With `stage` and `focus`, the parts of its `Target` that are not arrays."""
    picture: str | None = None
    """Square, with straight alpha that is 0 at its edge."""
    size: int = 0
    """The picture's side in pixels, or 0 without one."""
    steps: int = 0
    settings: dict[str, int | float] = {}
    """The seed, smoothness, contrast and saturation that it was drawn with."""
    colour: str | None = Field(default=None, pattern="^#[0-9a-f]{6}$")
    """The picture's typical colour."""
    snapshots: tuple[Snapshot, ...] = ()
    """Small, framed like the picture, from the noise of step 0 on."""
    patches: tuple[str, ...] = ()
    """Cuttings from the photos that show the concept, best first. There are none in a study without photos."""
    spare_patches: tuple[str, ...] = ()
    """Those that a curator has chosen not to show."""
    chosen: bool = False
    """Whether someone asked for this picture with `redraw` or `edit`. It then follows its concept to a later fit."""
    imported: str = Field(default="", pattern="^([0-9a-f]{64})?$")
    """For a picture from a user's file, its fingerprint, which tells whether it is a photo that is withdrawn later."""

    def picture_files(self) -> list[str]:
        """The names of its picture and snapshots."""
        return [*filter(None, [self.picture]), *(snapshot.file for snapshot in self.snapshots)]

    def files(self) -> list[str]:
        """The names of all its files."""
        return [*self.picture_files(), *self.patches, *self.spare_patches]


@dataclass(frozen=True)
class NamedConcept:
    """What a concept has in a study of any kind: its key in `Study.names`, its present name, and its portrait."""

    key: str
    name: str
    source: str
    """Who or what gave the name, such as "numbered", "appearance" or "user"."""
    portrait: Portrait | None
    hidden: bool = field(default=False, kw_only=True)
    """Whether a curator has decided that visitors do not see it."""

    @property
    def picture(self) -> str | None:
        """The name in `Study.files` of its MACO picture, if one was drawn."""
        return self.portrait.picture if self.portrait else None

    @property
    def patches(self) -> tuple[str, ...]:
        """The names in `Study.files` of the cuttings from photos that show it, best first."""
        return self.portrait.patches if self.portrait else ()


_PORTRAITS = TypeAdapter(dict[_Key, Portrait])


def read_portraits(study: Study) -> dict[str, Portrait]:
    """The study's portraits, checked, by each concept's key in `Study.names`."""
    with damage_in("its list of pictures"):
        portraits = _PORTRAITS.validate_python(study.facts.get(_FACT, {}))
    for key, portrait in portraits.items():
        if key not in study.names or any(name not in study.files for name in portrait.files()):
            raise damaged(f"the pictures of {key}")
    return portraits


def with_portraits(
    study: Study, portraits: Mapping[str, Portrait], targets: Mapping[str, Target], files: Mapping[str, bytes]
) -> Study:
    """A copy with these portraits added or replaced."""
    earlier = read_portraits(study)
    stale = {name for key in portraits if key in earlier for name in earlier[key].files()}
    stale -= {name for portrait in portraits.values() for name in portrait.files()}
    arrays = dict(study.arrays)
    for key, target in targets.items():
        arrays[f"directions/{key}"] = target.direction.astype(np.float32)
        arrays |= {f"traits/{key}/{stage}": trait.astype(np.float32) for stage, trait in target.traits.items()}
        arrays |= {f"baselines/{key}/{stage}": rows.astype(np.float32) for stage, rows in target.baselines.items()}
    return replace(
        study,
        facts=study.facts | {_FACT: _PORTRAITS.dump_python({**earlier, **portraits}, mode="json")},
        arrays=arrays,
        files={name: study.files[name] for name in study.files if name not in stale} | dict(files),
    )


def with_chosen_pictures(study: Study, earlier: Study, keys: Mapping[str, str]) -> tuple[Study, list[str], list[str]]:
    """Take over the chosen pictures of `earlier`. `keys` gives, for its concepts, their keys in `study`.

    Returns the study, the keys that got a picture, and the earlier keys whose picture matches no concept now.
    """
    own, taken, unmatched = read_portraits(study), {}, []
    files: dict[str, bytes] = {}
    for old_key, portrait in read_portraits(earlier).items():
        if not (portrait.chosen and portrait.picture):
            continue
        if (key := keys.get(old_key, "")) not in own:
            unmatched.append(old_key)
            continue
        taken[key], copies = with_picture_of(own[key], key, portrait, earlier)
        files |= copies
    return with_portraits(study, taken, {}, files) if taken else study, list(taken), unmatched


def with_picture_of(own: Portrait, stem: str, other: Portrait, source: Study) -> tuple[Portrait, dict[str, bytes]]:
    """`own` with the picture and snapshots of `other`, a portrait in `source`, and their files, named after `stem`.

    The target and the patches stay its own.
    """
    snapshots = tuple(Snapshot(step=one.step, file=snapshot_file(stem, one.step)) for one in other.snapshots)
    kept = own.model_dump(include={"stage", "focus", "trait_stages", "patches", "spare_patches"})
    portrait = other.model_copy(update={**kept, "picture": picture_file(stem), "snapshots": snapshots})
    names = zip(other.picture_files(), portrait.picture_files(), strict=True)
    return portrait, {new: source.files[old] for old, new in names}


def picture_file(key: str) -> str:
    """The name of a concept's picture in `Study.files`."""
    return f"pictures/{key}.webp"


def snapshot_file(key: str, step: int) -> str:
    """The name in `Study.files` of a concept's picture as it was at this step."""
    return f"snapshots/{key}/{step}.webp"


def read_target(study: Study, key: str, portrait: Portrait) -> Target:
    """What a concept's picture is optimised for, so that it can be drawn again."""
    traits = {stage: study.checked_array(f"traits/{key}/{stage}", (None,)) for stage in portrait.trait_stages}
    names = {stage: f"baselines/{key}/{stage}" for stage in (*portrait.trait_stages, portrait.stage)}
    baselines = {stage: study.checked_array(name, (2, None)) for stage, name in names.items() if name in study.arrays}
    return Target(study.checked_array(f"directions/{key}", (None,)), portrait.stage, portrait.focus, traits, baselines)


def find_concept(study: Study, wanted: str, among: Sequence[str] = ()) -> str:
    """The key of the concept with this key or name, `among` these keys or else those that can be drawn."""
    keys = list(among or read_portraits(study))
    if not keys:
        raise UserError(f"This {study.kind} study has no concepts to draw.")
    for names in (keys, [study.names[key].text for key in keys]):
        found = [keys[index] for index in matching(wanted, names)]
        if len(found) > 1:
            raise UserError(f"Several concepts are called '{wanted}'. Give one of their keys: {', '.join(found)}.")
        if found:
            return found[0]
    raise UserError(f"The study has no concept '{wanted}'{'' if among else ' to draw'}. {suggest(wanted, keys)}")


def encode_picture(pixels: NDArray[np.uint8], quality: int = 90, file_format: str = "WEBP") -> bytes:
    """The bytes of a picture file, from grey, RGB or RGBA pixels. WebP keeps alpha exactly, and PNG everything."""
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, file_format, quality=quality)
    return content.getvalue()


def picture_pixels(study: Study, name: str) -> NDArray[np.uint8]:
    """One of a study's files, as RGBA bytes, (rows, columns, 4)."""
    try:
        picture = Image.open(io.BytesIO(content := study.files[name]), formats=["WEBP", "PNG", "JPEG"])
        if max(picture.size) > MAX_SIZE:
            raise damaged(f"{name}, which is larger than {MAX_SIZE} pixels")
        if picture.format == "WEBP":
            # Pillow keeps Python's lock while it decodes WebP, so a large picture would stop the drawing for 0.1 s.
            return imagecodecs.webp_decode(content, hasalpha=True)
        return np.array(picture.convert("RGBA"))
    except (OSError, ValueError, Image.DecompressionBombError, imagecodecs.WebpError) as error:
        raise damaged(name) from error


def open_picture(study: Study, name: str) -> Image.Image:
    """The same as an RGBA image."""
    return Image.fromarray(picture_pixels(study, name))
