"""How a study of any kind keeps each concept's picture, the steps that led to it, and its best patches."""

import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from pellucid.common.errors import UserError, suggest
from pellucid.explainers.maco.settings import MAX_SIZE, Target
from pellucid.explainers.study import Study, damaged

_FACT = "portraits"
_Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9._-]{0,99}$")]
"""Keys become file names."""


class Snapshot(BaseModel, frozen=True):
    step: int
    file: str


class Portrait(BaseModel, frozen=True):
    """Files are named as in `Study.files`."""

    stage: int
    focus: float = Field(gt=0, allow_inf_nan=False)
    trait_stages: tuple[int, ...] = ()
    picture: str | None = None
    """Square, with straight alpha that is 0 at its edge."""
    size: int = 0
    steps: int = 0
    settings: dict[str, int | float] = {}
    """The seed and the look that it was drawn with."""
    colour: str | None = Field(default=None, pattern="^#[0-9a-f]{6}$")
    snapshots: tuple[Snapshot, ...] = ()
    """Small, framed like the picture, from the noise of step 0 on."""
    patches: tuple[str, ...] = ()
    """Best first. There are none in a study without photos."""

    def files(self) -> list[str]:
        return [*filter(None, [self.picture]), *(snapshot.file for snapshot in self.snapshots), *self.patches]


_PORTRAITS = TypeAdapter(dict[_Key, Portrait])


def read_portraits(study: Study) -> dict[str, Portrait]:
    """By each concept's key in `Study.names`."""
    try:
        portraits = _PORTRAITS.validate_python(study.facts.get(_FACT, {}))
    except ValidationError as error:
        raise damaged("its list of pictures") from error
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
    return replace(
        study,
        facts=study.facts | {_FACT: _PORTRAITS.dump_python({**earlier, **portraits}, mode="json")},
        arrays=arrays,
        files={name: study.files[name] for name in study.files if name not in stale} | dict(files),
    )


def read_target(study: Study, key: str, portrait: Portrait) -> Target:
    traits = {stage: study.checked_array(f"traits/{key}/{stage}", (None,)) for stage in portrait.trait_stages}
    return Target(study.checked_array(f"directions/{key}", (None,)), portrait.stage, portrait.focus, traits)


def find_concept(study: Study, wanted: str) -> str:
    """The key of the concept with this key or name."""
    keys = list(read_portraits(study))
    if not keys:
        raise UserError(f"This {study.kind} study has no concepts to draw.")
    for names in (keys, [study.names[key].text for key in keys]):
        found = [key for key, name in zip(keys, names, strict=True) if name.casefold() == wanted.strip().casefold()]
        if len(found) > 1:
            raise UserError(f"Several concepts are called '{wanted}'. Give one of their keys: {', '.join(found)}.")
        if found:
            return found[0]
    raise UserError(f"The study has no concept '{wanted}' to draw. {suggest(wanted, keys)}")


def encode_picture(pixels: NDArray[np.uint8], quality: int = 90) -> bytes:
    """RGB or RGBA as WebP. Alpha is kept exactly."""
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "WEBP", quality=quality)
    return content.getvalue()


def open_picture(study: Study, name: str) -> Image.Image:
    """One of a study's files, as RGBA."""
    try:
        picture = Image.open(io.BytesIO(study.files[name]), formats=["WEBP", "PNG", "JPEG"])
        if max(picture.size) > MAX_SIZE:
            raise damaged(f"{name}, which is larger than {MAX_SIZE} pixels")
        return picture.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise damaged(name) from error
