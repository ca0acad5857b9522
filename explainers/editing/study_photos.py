"""A study's photos as a curator sees them, and featuring some."""

from collections.abc import Iterable
from dataclasses import dataclass

from pellucid.common.errors import UserError
from pellucid.explainers import acdte, lens
from pellucid.explainers.editing.concept_edits import check_editable
from pellucid.explainers.edits import Caption, read_edits, with_edits
from pellucid.explainers.study import Study


@dataclass(frozen=True)
class StudyPhoto:
    """One photo of either kind of study."""

    key: str
    """What the editing functions take. It holds within one fit."""
    label: str
    """Its class and its number there, as "cats 12"."""
    name: str
    """Its path within the photos' folder, or "" unless the study keeps names."""
    group: str
    """The name of its class, or "" for ACDTE's query."""
    file: str | None
    """Its thumbnail's name in `Study.files`. None if it was withdrawn, or the study holds no photos."""
    caption: Caption | None
    featured: bool
    withdrawn: bool


def photos(study: Study) -> list[StudyPhoto]:
    """Every photo, in the study's order."""
    check_editable(study)
    edits = read_edits(study)
    featured, withdrawn = set(edits.featured), set(edits.withdrawn)

    def described(key: str, label: str, name: str, group: str) -> StudyPhoto:
        file = key if key in study.files else None
        return StudyPhoto(key, label, name, group, file, edits.captions.get(key), key in featured, key in withdrawn)

    if study.kind == "lens":
        return [
            described(key, f"{group.name} {row + 1}", group.photo_names[row] if group.photo_names else "", group.name)
            for group in lens.read_lens(study).classes
            for row, key in enumerate(group.photo_keys)
        ]
    found = acdte.read_explanation(study)
    names = found.facts.photo_names or [""] * len(found.photo_keys)
    groups = [found.classes[folder] if folder >= 0 else "" for folder in found.folders.tolist()]
    return list(map(described, found.photo_keys, found.photo_labels, names, groups))


def feature(study: Study, *keys: str) -> Study:
    """Let the pieces prefer these photos, besides any that are featured already."""
    check_present(study, keys)
    return with_edits(study, featured=tuple(dict.fromkeys((*read_edits(study).featured, *keys))))


def unfeature(study: Study, *keys: str) -> Study:
    """Treat these photos like any other again."""
    return with_edits(study, featured=tuple(key for key in read_edits(study).featured if key not in keys))


def check_present(study: Study, keys: Iterable[str]) -> None:
    """Refuse a key that is no photo's, or a withdrawn one's."""
    known = {photo.key: photo for photo in photos(study)}
    for key in keys:
        if key not in known:
            raise UserError(f"The study has no photo '{key}'.")
        if known[key].withdrawn:
            raise UserError(f"The photo {known[key].label} has been withdrawn.")
