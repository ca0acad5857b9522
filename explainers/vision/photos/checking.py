"""Decoding a collection once: broken files and copies are left out, and photos of over 8 bits get one scale."""

import os
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image

from pellucid.common.errors import UserError
from pellucid.common.photos.bit_depth import Peak, white_levels
from pellucid.common.progress import Progress
from pellucid.common.text import counted, listed
from pellucid.explainers.vision.photos.decoding import read_peak
from pellucid.explainers.vision.photos.photo import RAW_SUFFIXES, Photo, PhotoFile, file_digest
from pellucid.explainers.vision.running.cache import Cache, digest
from pellucid.explainers.vision.schema import WhiteLevels

_DECODING_THREADS = min(4, os.cpu_count() or 1)
_NEARLY_BLACK = 1 / 16
"""As a share of white. 12-bit values reach no higher on a 16-bit scale."""


def check_photos(
    classes: Mapping[str, Sequence[PhotoFile]], size: int, cache: Cache, progress: Progress, white: float | None = None
) -> tuple[list[Photo], WhiteLevels]:
    """The photos that can be read as squares of `size` pixels, one of each set of identical files, and their scale.

    `white` is the user's own white level, in place of the one that the photos' values give.
    """
    names = list(classes)
    files = [(label, file) for label, group in enumerate(classes.values()) for file in group]
    kept: dict[str, Photo] = {}
    peaks: dict[Photo, Peak] = {}
    copies: Counter[int] = Counter()
    pool = ThreadPoolExecutor(_DECODING_THREADS)
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            for done, checked in enumerate(pool.map(partial(_check, size, cache), files), 1):
                progress.update("Checking photos", done, len(files))
                if isinstance(checked, str):
                    progress.note(f"Skipped: {checked}")
                    continue
                photo, peak = checked
                if (first := kept.setdefault(photo.digest, photo)).label != photo.label:
                    progress.note(f"Skipped: {photo.name} is the same file as {first.name}, in another class.")
                elif first is not photo:
                    copies[photo.label] += 1
                elif peak:
                    peaks[photo] = peak
    finally:
        pool.shutdown(cancel_futures=True)
    for label, count in copies.items():
        progress.note(f"Skipped {counted(count, 'exact copy', 'exact copies')} in {names[label]}.")
    levels = {kind: white or level for kind, level in white_levels(peaks.values()).items()}
    photos = list(kept.values())
    if not white:
        _refuse_black_classes(names, photos, peaks, levels)
    _note_scale(peaks, levels, progress)
    return [replace(photo, white=levels[peaks[photo].kind]) if photo in peaks else photo for photo in photos], levels


def _check(size: int, cache: Cache, labelled: tuple[int, PhotoFile]) -> tuple[Photo, Peak | None] | str:
    """A file's photo with its peak if it has more than 8 bits, or else the reason to skip it."""
    label, file = labelled
    if file.path.suffix.lower() in RAW_SUFFIXES:
        return f"{file.path} is in a camera's or editor's own format. Export it as JPEG or PNG."
    try:
        photo = Photo(file.path, file.name, label, file_digest(file.path), file.in_test_folder)
        key = digest("peak", 1, photo.digest)
        if (known := cache.load(key)) is not None:
            return photo, Peak(known["kind"].item(), known["value"].item())
        if peak := read_peak(file.path):
            cache.store(key, {"kind": np.array(peak.kind), "value": np.array(peak.value)})
        else:
            photo.pixels(size, cache)
    except UserError as error:
        return str(error)
    return photo, peak


def _nearly_black(peaks: Mapping[Photo, Peak], levels: WhiteLevels) -> list[Photo]:
    return [photo for photo, peak in peaks.items() if peak.value <= _NEARLY_BLACK * levels[peak.kind]]


def _refuse_black_classes(
    names: Sequence[str], photos: Sequence[Photo], peaks: Mapping[Photo, Peak], levels: WhiteLevels
) -> None:
    """Stop if the shared scale makes most of a class nearly black: it may be dark, or of another depth."""
    dark, sizes = _nearly_black(peaks, levels), Counter(photo.label for photo in photos)
    for label, count in Counter(photo.label for photo in dark).items():
        if 2 * count > sizes[label]:
            own = max((peaks[photo] for photo in dark if photo.label == label), key=lambda peak: peak.value)
            top = max((photo for photo in peaks if peaks[photo].kind == own.kind), key=lambda photo: peaks[photo].value)
            raise UserError(
                f"Most photos of {names[label]} would be nearly black: they reach {own.value:g}, but white is "
                f"{levels[own.kind]:g}, to hold the {peaks[top].value:g} in {top.name}. "
                "Save all photos at one bit depth, or give the value that is white with --white-level."
            )


def _note_scale(peaks: Mapping[Photo, Peak], levels: WhiteLevels, progress: Progress) -> None:
    """Tell the user which white level is used, and which photos it leaves nearly black."""
    for kind, white in levels.items():
        values = [peak.value for peak in peaks.values() if peak.kind == kind]
        bits = int(white).bit_length()
        depth = f" ({bits} bits)" if white > 1 and white == 2**bits - 1 else ""
        stored = "floating-point values" if kind == "float" else "more than 8 bits"
        progress.note(
            f"Reading {counted(len(values), 'photo')} of {stored} with {white:.10g} as white{depth}. "
            f"The largest value is {max(values):g}."
        )
    if dark := _nearly_black(peaks, levels):
        progress.note(f"Nearly black on that scale: {listed((photo.name for photo in dark), 3)}.")
