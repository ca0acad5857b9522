"""The published photos of a whole study, for its credits, its recipes, the doctor and bundles."""

from pellucid.explainers.acdte import read_explanation
from pellucid.explainers.lens import read_lens
from pellucid.explainers.mirror.schema import read_facts
from pellucid.explainers.study import Study
from pellucid.sketches.photographs.album import album_of
from pellucid.sketches.photographs.installed import installed_among, photographer_of, photos_folder, read_credits
from pellucid.sketches.photographs.links import Link
from pellucid.sketches.photographs.travelling import link_of_reading


def links_of(study: Study) -> list[Link]:
    """The published photos that it would show if they were installed. Most studies have none."""
    if study.kind == "lens":
        return [link for group in read_lens(study).classes for link in album_of(group).links.values()]
    if study.kind == "acdte":
        return list(album_of(read_explanation(study)).links.values())
    readings = len(read_facts(study).stored) if study.kind == "mirror" else 0
    return [link for index in range(readings) if (link := link_of_reading(study, index))]


def shown_links(study: Study) -> list[Link]:
    """Those of its published photos that it shows on this computer."""
    return installed_among(links_of(study)) if study.shows_linked_photos and photos_folder().exists() else []


def linked_photographers(study: Study) -> set[str]:
    """Who took those, as far as that is known."""
    credits = read_credits()
    return {photographer_of(link, credits) for link in shown_links(study)} - {""}
