"""The classes in a folder of photos and the files of each, also where it is split into `train` and `val`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.photos.decoding import SUFFIXES
from pellucid.common.progress import Progress
from pellucid.common.text import counted, listed
from pellucid.explainers.vision.names import comparable_name, find_class, portable_name
from pellucid.explainers.vision.photos.photo import RAW_SUFFIXES, PhotoFile

MAX_PHOTOS = 100_000
MAX_CLASSES = 1000
_IGNORED_PREFIXES = (".", "__MACOSX", "@eaDir", "$RECYCLE.BIN")
_TRAINING = {"train", "training"}
_HELD_OUT = {"val", "valid", "validation", "validate", "test", "testing", "dev", "eval", "evaluation", "holdout"}
_FILLER = re.compile("(data)?sets?|data|images?|imgs?|photos|files|split|seg")
"""Words that a split's name may hold besides, as in `training_set`."""
_MOST_NAMED = 10
"""How many folders a note lists by name."""

_Sources = dict[str, list[tuple[Path, bool]]]
"""Each class's folders, with whether their photos are held out."""


def list_classes(folder: Path, chosen: Sequence[str], limit: int, progress: Progress) -> dict[str, list[PhotoFile]]:
    """The photo files of each class, by its name, with those to learn from first. No file is opened yet.

    `chosen` names the classes to keep, or is empty for all. More than `limit` photos are refused.
    """
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Give a folder of photos, or one with a folder for each class.")
    sources = _split_sources(folder, chosen, progress) or _sources([(folder, False)])
    if chosen:
        names = list(sources) or [_name(folder.resolve())]
        picked = sorted({find_class(wanted, names) for wanted in chosen})
        sources = {names[i]: sources[names[i]] for i in picked if sources}
    classes: dict[str, list[PhotoFile]] = {name: [] for name in sources}
    count = 0
    for name, folders in sources.items():
        for source, held_out in folders:
            for file in _class_files(folder, source, held_out=held_out):
                classes[name].append(file)
                _check_count(folder, count := count + 1, limit, "photos")
    if not chosen:
        _note_left_out(progress, [name for name, files in classes.items() if not files], "no photos are there")
        classes = {name: files for name, files in classes.items() if files}
    loose = [_file(folder, entry, held_out=False) for entry in _entries(folder) if _is_photo(entry)]
    if not classes:
        if not loose:
            raise UserError(f"There are no photos in {folder}. Pellucid reads JPEG, PNG, HEIC, TIFF, WebP and AVIF.")
        _check_count(folder, len(loose), limit, "photos")
        return {_name(folder.resolve()): loose}
    if len(loose) > count and not chosen:
        raise UserError(
            f"{folder} holds both photos and folders of photos, so its classes are unclear. "
            "Move the loose photos into a folder of their own, or name the class folders with --classes."
        )
    if loose and not chosen:
        progress.note(f"Left out {counted(len(loose), 'photo')} beside the class folders, such as {loose[0].name}.")
    if (
        len(classes) == 1
        and not chosen
        and (only := sources[min(classes)][0][0]) != folder
        and _folders_with_photos(only)[1:]
    ):
        progress.note(f"{only} is the only class. If its subfolders are the classes, give that folder instead.")
    _check_count(folder, len(classes), MAX_CLASSES, "classes")
    return classes


def _split_sources(folder: Path, chosen: Sequence[str], progress: Progress) -> _Sources | None:
    """The classes inside a folder's splits, or None where its own subfolders are the classes."""
    root, seen = folder, {folder.resolve()}
    while (
        len(inside := _folders_with_photos(root)) == 1
        and not _split_word(inside[0])
        and inside[0].resolve() not in seen
    ):
        root = inside[0]  # An unpacked archive often adds a folder round the data set.
        seen.add(root.resolve())
    splits = {split: _unwrapped(split) for split in inside if _split_word(split)}
    labelled = {split: source for split, source in splits.items() if _folders_with_photos(source)}
    others = [entry for entry in inside if entry not in splits]
    inner = [comparable_name(_name(entry)) for source in labelled.values() for entry in _folders_with_photos(source)]
    asked = {comparable_name(name.rstrip("/\\")) for name in chosen}
    if asked and asked <= {comparable_name(_name(entry)) for entry in _subfolders(folder)} and not asked <= set(inner):
        return None
    if not labelled:
        one_class = root == folder and len(splits) > 1 and not others
        return {_name(folder.resolve()): [(folder, False)]} if one_class else None
    if others and len(set(inner)) == len(inner):  # No class recurs in two splits, so `train` may mean the vehicle.
        first = next(iter(labelled))
        if root == folder and len(inner) > 1 and not any(map(_folders_with_photos, others)) and not asked:
            raise UserError(
                f"It is unclear whether {first} is a class or holds the classes. Give that folder itself, "
                f"or name the classes with --classes {first.name},{others[0].name}."
            )
        if not asked or not asked <= set(inner):
            return None
    training = [split for split in labelled if _split_word(split) in _TRAINING] or list(labelled)
    held_out = [split for split in labelled if split not in training]
    _note_left_out(
        progress, [entry.name for entry in _subfolders(root) if entry not in labelled], "not a split of classes"
    )
    for split, source in labelled.items():
        if loose := [entry for entry in _entries(source) if _is_photo(entry)]:
            progress.note(f"Left out {counted(len(loose), 'photo')} beside the class folders in {split.name}.")
    sources = _sources([(labelled[split], split in held_out) for split in (*training, *held_out)])
    untrained = [name for name, folders in sources.items() if folders[0][1] and name not in chosen]
    _note_left_out(progress, untrained, f"not in {training[0].name}")
    holding = f" The photos in {_names(held_out)} are held out." if held_out else ""
    progress.note(f"The classes are the folders inside {_names(training)}.{holding}")
    return {name: folders for name, folders in sources.items() if name not in untrained}


def _sources(parents: Sequence[tuple[Path, bool]]) -> _Sources:
    """The parents' subfolders by name. `Cats` in a later parent joins `cats` in an earlier one."""
    sources: _Sources = {}
    for parent, held_out in parents:
        earlier = {comparable_name(name): name for name in sources}
        for entry in _subfolders(parent):
            name = _name(entry)
            sources.setdefault(name if name in sources else earlier.get(comparable_name(name), name), []).append(
                (entry, held_out)
            )
    return dict(sorted(sources.items()))


def _class_files(root: Path, folder: Path, *, held_out: bool) -> Iterator[PhotoFile]:
    """The photos in and below a class's folder, which may itself be split, as in `cats/train` and `cats/val`."""
    words = {entry: _split_word(entry) for entry in _subfolders(folder)}
    is_split = not _TRAINING.isdisjoint(words.values())
    tests = [entry for entry, word in words.items() if is_split and word in _HELD_OUT]
    visited = {entry.resolve() for entry in tests}
    yield from (_file(root, path, held_out=held_out) for path in _photo_paths(folder, visited))
    yield from (_file(root, path, held_out=True) for entry in tests for path in _photo_paths(entry, visited))


def _split_word(folder: Path) -> str | None:
    """The word that makes a folder's name that of a split: "train" in `Train2017`, but not in `steam_train`."""
    words = re.findall(r"[^\W\d_]+", _FILLER.sub(" ", folder.name.casefold()))
    return words[0] if len(words) == 1 and words[0] in _TRAINING | _HELD_OUT else None


def _unwrapped(split: Path) -> Path:
    """The folder that holds a split's classes: itself, or the inner one of `train/train` or `train/images`."""
    inside = _folders_with_photos(split)
    wraps = len(inside) == 1 and (inside[0].name == split.name or _FILLER.fullmatch(inside[0].name.casefold()))
    return inside[0] if wraps else split


def _file(root: Path, path: Path, *, held_out: bool) -> PhotoFile:
    return PhotoFile(path, portable_name(path.relative_to(root).as_posix()), held_out)


def _name(path: Path) -> str:
    return portable_name(path.name)


def _names(folders: Sequence[Path]) -> str:
    return " and ".join(map(_name, folders))


def _note_left_out(progress: Progress, folders: Sequence[str], reason: str) -> None:
    if folders:
        progress.note(f"Left out the folder{'s' * (len(folders) > 1)} {listed(folders, _MOST_NAMED)}: {reason}.")


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted((entry for entry in folder.iterdir() if not entry.name.startswith(_IGNORED_PREFIXES)), key=_name)
    except OSError as error:
        raise UserError(f"Cannot read the folder {folder}: {error.strerror}.") from error


def _subfolders(folder: Path) -> list[Path]:
    return [entry for entry in _entries(folder) if entry.is_dir()]


def _folders_with_photos(folder: Path) -> list[Path]:
    """The subfolders that hold a photo at any depth. One that cannot be read counts, and is refused if it is used."""

    def holds_photos(entry: Path) -> bool:
        try:
            return any(_photo_paths(entry, {folder.resolve()}))
        except UserError:
            return True

    return [entry for entry in _subfolders(folder) if holds_photos(entry)]


def _is_photo(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES | RAW_SUFFIXES and (path.is_file() or not path.exists())


def _photo_paths(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """The photos in and below a folder. Folders in `visited` are skipped, and those entered are added to it."""
    visited.add(folder.resolve())  # Links may lead in a circle.
    for entry in _entries(folder):
        if _is_photo(entry):
            yield entry
        elif entry.is_dir() and entry.resolve() not in visited:
            yield from _photo_paths(entry, visited)


def _check_count(folder: Path, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UserError(f"{folder} holds more than {limit:,} {what}, which is the limit. Choose some with --classes.")
