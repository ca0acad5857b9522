"""The pictures that a study keeps of one concept, and choosing the one that is shown."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from pellucid.common.errors import UserError
from pellucid.common.identity import match
from pellucid.common.pictures import read_picture
from pellucid.explainers.editing.concept_edits import portrait_of
from pellucid.explainers.editing.fingerprints import fingerprint, is_among
from pellucid.explainers.edits import read_edits, with_edits
from pellucid.explainers.maco.settings import MAX_SIZE
from pellucid.explainers.portraits import Portrait, encode_picture, read_portraits, with_picture_of, with_portraits
from pellucid.explainers.study import Study, damaged, load_study

MOST_VARIANTS = 48
_FADE = (0.98, 0.72)
"""The radii, as shares of half the side, between which a picture without transparency fades in."""


@dataclass(frozen=True)
class Variant:
    """One of a concept's pictures."""

    number: int
    """From 1. It stays the same until variants are dropped."""
    picture: str
    """Its name in `Study.files`."""
    seed: int | None
    """None for a picture from a file."""
    current: bool


def variants(study: Study, wanted: str) -> list[Variant]:
    """The pictures of the concept with this key or name, oldest first. The one that is shown is among them."""
    key, own = portrait_of(study, wanted)
    return _listed(study, own, stored_variants(study, key))


def variants_by_concept(study: Study) -> dict[str, list[Variant]]:
    """`variants` of every concept that has a portrait, by its key. The study is read only once for all."""
    stored = read_edits(study).variants
    portraits = read_portraits(study).items()
    return {key: _listed(study, own, _checked(study, key, stored.get(key, ()))) for key, own in portraits}


def _listed(study: Study, own: Portrait, stored: tuple[Portrait, ...]) -> list[Variant]:
    every = stored if not own.picture or _index_of(own, study, stored, study) is not None else (*stored, own)
    current = _index_of(own, study, every, study)
    return [
        Variant(
            index + 1, str(one.picture), int(one.settings["seed"]) if "seed" in one.settings else None, index == current
        )
        for index, one in enumerate(every)
    ]


def add_variant(study: Study, wanted: str, source: Study | Path) -> Study:
    """Keep another picture of a concept, as its last variant unless it has it already. The shown one stays.

    `source` is a picture file, or a study in which that concept was drawn again, or such a study's file.
    """
    key, _ = portrait_of(study, wanted)
    return with_variant(study, key, *_picture_in(source, study, key))[0]


def choose_variant(study: Study, wanted: str, choice: int | Study | Path) -> Study:
    """Show the variant of this number, or a new one from a source as in `add_variant`. The former picture is kept."""
    key, own = portrait_of(study, wanted)
    if isinstance(choice, int):
        study = _with_own_stored(study, key)
        if not 1 <= choice <= (count := len(stored_variants(study, key))):
            raise UserError(f"There is no picture {choice} of {key}, which has {count}.")
        index = choice - 1
    else:
        study, index = with_variant(study, key, *_picture_in(choice, study, key))
    portrait, files = with_picture_of(own, key, stored_variants(study, key)[index], study)
    return with_portraits(study, {key: portrait.model_copy(update={"chosen": True})}, {}, files)


def drop_variants(study: Study, wanted: str) -> Study:
    """Keep only the picture that is shown."""
    key, _ = portrait_of(study, wanted)
    stale = {file for one in stored_variants(study, key) for file in one.files()}
    study = with_edits(
        study, variants={other: each for other, each in read_edits(study).variants.items() if other != key}
    )
    return replace(study, files={name: study.files[name] for name in study.files if name not in stale})


def stored_variants(study: Study, key: str) -> tuple[Portrait, ...]:
    """The concept's entry in `Edits.variants`, checked."""
    return _checked(study, key, read_edits(study).variants.get(key, ()))


def _checked(study: Study, key: str, stored: tuple[Portrait, ...]) -> tuple[Portrait, ...]:
    if any(not one.picture or any(file not in study.files for file in one.files()) for one in stored):
        raise damaged(f"the variants of {key}")
    return stored


def with_variant(study: Study, key: str, portrait: Portrait, source: Study) -> tuple[Study, int]:
    """The study with the picture of a portrait in `source` among a concept's variants, and its index there."""
    return _stored(_with_own_stored(study, key), key, portrait, source)


def _with_own_stored(study: Study, key: str) -> Study:
    own = read_portraits(study)[key]
    return _stored(study, key, own, study)[0] if own.picture else study


def _stored(study: Study, key: str, portrait: Portrait, source: Study) -> tuple[Study, int]:
    stored = stored_variants(study, key)
    if (index := _index_of(portrait, source, stored, study)) is not None:
        return study, index
    if len(stored) >= MOST_VARIANTS:
        raise UserError(f"A study keeps at most {MOST_VARIANTS} pictures of one concept. Drop the variants of {key}.")
    stem = f"variants/{key}/{hashlib.sha256(source.files[str(portrait.picture)]).hexdigest()[:12]}"
    variant, files = with_picture_of(Portrait(stage=portrait.stage, focus=portrait.focus), stem, portrait, source)
    study = with_edits(study, variants={**read_edits(study).variants, key: (*stored, variant)})
    return replace(study, files={**study.files, **files}), len(stored)


def _index_of(portrait: Portrait, source: Study, among: Sequence[Portrait], study: Study) -> int | None:
    content = source.files[portrait.picture] if portrait.picture else None
    return next((index for index, one in enumerate(among) if study.files[str(one.picture)] == content), None)


def _picture_in(source: Study | Path, study: Study, key: str) -> tuple[Portrait, Study]:
    """A portrait with the picture that the source has of this concept, and a study that holds its files."""
    if isinstance(source, Path) and source.suffix.lower() != ".study":
        portrait, content = _imported(source, read_portraits(study)[key])
        other = replace(study, files={str(portrait.picture): content})
    else:
        other = load_study(source) if isinstance(source, Path) else source
        theirs = match(study.identified().identities, other.identified().identities).get(key, "")
        if not (found := read_portraits(other).get(theirs)) or not found.picture:
            raise UserError(f"The other study has no picture of the concept {key}.")
        portrait = found
    if is_withdrawn(portrait, study):
        raise UserError("That picture is a photo that has been withdrawn from this study.")
    return portrait, other


def is_withdrawn(portrait: Portrait, study: Study) -> bool:
    """Whether a portrait's picture came from a user's file, and is a photo that was withdrawn from this study."""
    return bool(portrait.imported) and is_among(portrait.imported, read_edits(study).withdrawn_fingerprints)


def _imported(file: Path, own: Portrait) -> tuple[Portrait, bytes]:
    """A file as a concept's picture: square, and clear at its edge. An opaque one becomes a disc."""
    picture = read_picture(file, MAX_SIZE)
    if opaque := np.asarray(picture.getchannel("A")).min() == 255:
        square = ImageOps.fit(picture, (min(picture.size),) * 2)
    else:
        square = ImageOps.pad(picture, (max(picture.size),) * 2, color=(0, 0, 0, 0))
    pixels = np.array(square)
    if opaque:
        across = np.linspace(-1, 1, len(pixels), dtype=np.float32)
        inside = ((np.hypot(across, across[:, None]) - _FADE[0]) / (_FADE[1] - _FADE[0])).clip(0, 1)
        pixels[..., 3] = 255 * inside**2 * (3 - 2 * inside)
    red, green, blue, _ = np.asarray(Image.fromarray(pixels).resize((1, 1), Image.Resampling.BOX))[0, 0].tolist()
    portrait = Portrait(
        stage=own.stage,
        focus=own.focus,
        picture="imported",
        size=len(pixels),
        colour=f"#{red:02x}{green:02x}{blue:02x}",
        imported=fingerprint(picture),
    )
    return portrait, encode_picture(pixels)
