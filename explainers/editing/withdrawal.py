"""Withdrawing a photo: its pixels, its name and its caption go, and the numbers that it took part in stay."""

import copy
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image

from pellucid.common.errors import UserError
from pellucid.common.inputs import forget_input
from pellucid.common.photos.decoding import SUFFIXES
from pellucid.explainers.acdte.schema import segment_map_file
from pellucid.explainers.editing.concept_edits import concept_groups
from pellucid.explainers.editing.fingerprints import PhotoSearch, fingerprint, fingerprint_of_file, is_among
from pellucid.explainers.editing.patch_sources import is_cut_from
from pellucid.explainers.editing.study_photos import check_present, photos
from pellucid.explainers.editing.variant_edits import is_withdrawn
from pellucid.explainers.edits import read_edits, with_edits
from pellucid.explainers.lens import read_lens
from pellucid.explainers.lens.schema import array_name
from pellucid.explainers.portraits import open_picture, read_portraits, with_portraits
from pellucid.explainers.study import Lazy, Study, load_study

_NO_PICTURE = {"picture": None, "size": 0, "snapshots": (), "colour": None, "chosen": False, "imported": ""}


def withdraw(study: Study, *keys: str) -> Study:
    """Remove all that shows or names these photos, and any copies of them. It cannot be undone from the result."""
    edits, every = read_edits(study), photos(study)
    check_present(study, keys := tuple(key for key in keys if key not in edits.withdrawn))
    if not keys:
        return study
    contents = {study.files[key] for key in keys if key in study.files}
    asked = set(keys)
    gone = dict.fromkeys(
        one.key for one in every if one.key in asked or (one.file and study.files[one.file] in contents)
    )
    pictures = {key: open_picture(study, key) for key in gone if key in study.files}
    study = _without_patches(study, pictures)
    study = _without_names(study, {row for row, one in enumerate(every) if one.key in gone})
    study = _without_heat(study, gone) if study.kind == "lens" else study
    study = with_edits(
        study,
        featured=tuple(key for key in edits.featured if key not in gone),
        captions={key: caption for key, caption in edits.captions.items() if key not in gone},
        withdrawn=(*edits.withdrawn, *gone),
        withdrawn_fingerprints=tuple(
            dict.fromkeys((*edits.withdrawn_fingerprints, *map(fingerprint, pictures.values())))
        ),
    )
    return without_imported_copies(study)


def files_holding(files: Iterable[Path], study: Study) -> list[Path]:
    """The pictures, studies and backups such as `a.study.bak` among these that hold a photo withdrawn from `study`."""
    wanted, found = read_edits(study).withdrawn_fingerprints, []
    search = PhotoSearch(wanted)
    for file in filter(Path.is_file, files) if wanted else ():
        with suppress(UserError):
            if file.suffix.lower() in SUFFIXES:
                found += [file] if is_among(fingerprint_of_file(file), wanted) else []
            elif ".study" in file.name.lower():
                found += [file] if search.finds_any_in(load_study(file)) else []
            forget_input(file)
    return found


def _without_patches(study: Study, pictures: Mapping[str, Image.Image]) -> Study:
    """A LENS concept's patches come from its own class's photos, and an ACDTE concept's from any."""
    portraits, changed = read_portraits(study), {}
    sources = [group.photo_keys for group in read_lens(study).classes] if study.kind == "lens" else [list(pictures)]
    for keys, own_photos in zip(concept_groups(study), sources, strict=True):
        suspects = [pictures[photo] for photo in own_photos if photo in pictures]
        for key in (key for key in keys if key in portraits and suspects):
            shown, spare = (
                tuple(file for file in files if not any(map(partial(is_cut_from, open_picture(study, file)), suspects)))
                for files in (portraits[key].patches, portraits[key].spare_patches)
            )
            changed[key] = portraits[key].model_copy(update={"patches": shown, "spare_patches": spare})
    return with_portraits(study, changed, {}, {}) if changed else study


def without_imported_copies(study: Study) -> Study:
    """The network draws from noise, but a concept's picture from a user's file may be a withdrawn photo itself."""
    is_copy = partial(is_withdrawn, study=study)
    blank = {key: one.model_copy(update=_NO_PICTURE) for key, one in read_portraits(study).items() if is_copy(one)}
    variants = {key: tuple(one for one in each if not is_copy(one)) for key, each in read_edits(study).variants.items()}
    study = with_portraits(study, blank, {}, {}) if blank else study
    return _with_needed_files_only(with_edits(study, variants=variants))


def _without_names(study: Study, rows: Collection[int]) -> Study:
    """`rows` count through all the study's photos."""
    facts, first = copy.deepcopy(study.facts[study.kind]), 0
    for holder in facts["classes"] if study.kind == "lens" else [facts]:
        holder["photo_names"] = ["" if row in rows else name for row, name in enumerate(holder["photo_names"], first)]
        first += len(holder["photo_names"])
    if digests := facts.get("name_digests"):
        digests["photos"] = [[] if row in rows else tails for row, tails in enumerate(digests["photos"])]
    return replace(study, facts={**study.facts, study.kind: facts})


def _without_heat(study: Study, gone: Collection[str]) -> Study:
    """A heat map is a rough picture of its photo. It becomes even, at its mean, which is all that the shares use."""
    evened = {}
    for group in read_lens(study, with_hidden=True).classes:
        if rows := [row for row, key in enumerate(group.photo_keys) if key in gone]:
            heat = evened[array_name(group.index, "heat")] = group.heat.copy()
            heat[rows] = group.values[rows, :, None, None]
    return replace(
        study, arrays=Lazy(study.arrays, lambda name: evened[name] if name in evened else study.arrays[name])
    )


def _with_needed_files_only(study: Study) -> Study:
    """A file that nothing refers to, as another program may have left in the zip, could show any photo."""
    variants = (one for each in read_edits(study).variants.values() for one in each)
    needed = {file for portrait in (*read_portraits(study).values(), *variants) for file in portrait.files()}
    for row, photo in enumerate(photos(study)):
        needed |= set() if photo.withdrawn else {photo.key, segment_map_file(row)}
    return replace(study, files=Lazy((name for name in study.files if name in needed), study.files.__getitem__))
