"""The published photos of a whole study, for its credits, its recipes, its edits, the doctor and bundles."""

from collections.abc import Collection
from pathlib import Path

from pellucid.explainers.acdte import Explanation, read_explanation
from pellucid.explainers.lens import LensClass, read_lens
from pellucid.explainers.mirror.schema import read_facts
from pellucid.explainers.study import Study
from pellucid.sketches.photographs.album import album_of
from pellucid.sketches.photographs.installed import (
    installed_among,
    is_linked,
    photographer_of,
    photos_folder,
    read_credits,
    read_if_sound,
)
from pellucid.sketches.photographs.links import Link
from pellucid.sketches.photographs.travelling import link_of_reading


def links_of(study: Study) -> list[Link]:
    """The published photos that it would show if they were installed. Most studies have none."""
    if study.kind != "mirror":
        return list(_links_by_key(study).values())
    return [link for index in range(len(read_facts(study).stored)) if (link := link_of_reading(study, index))]


def linked_key(study: Study, file: Path) -> str | None:
    """What `Edits` calls the linked photo that a picture file shows, if it shows one."""
    links = _links_by_key(study)
    image = read_if_sound(file) if links and file.suffix else None
    return next((key for key, link in links.items() if image and is_linked(image, link)), None)


def installed_files(study: Study, keys: Collection[str]) -> list[Path]:
    """The installed files of those linked photos that `Edits` calls by these keys."""
    links = (link for key, link in _links_by_key(study).items() if key in keys)
    return [photos_folder() / link.path for link in installed_among(links)]


def shown_links(study: Study) -> list[Link]:
    """Those of its published photos that it shows on this computer."""
    return installed_among(links_of(study)) if study.shows_linked_photos and photos_folder().exists() else []


def linked_photographers(study: Study) -> set[str]:
    """Who took those, as far as that is known."""
    credits = read_credits()
    return {photographer_of(link, credits) for link in shown_links(study)} - {""}


def _links_by_key(study: Study) -> dict[str, Link]:
    groups: tuple[LensClass | Explanation, ...] = ()
    if study.kind in ("lens", "acdte"):
        groups = read_lens(study).classes if study.kind == "lens" else (read_explanation(study),)
    return {group.photo_keys[row]: link for group in groups for row, link in album_of(group).links.items()}
