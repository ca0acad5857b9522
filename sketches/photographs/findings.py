"""What `pellucid doctor` says about the photographs."""

from collections.abc import Iterator

from pellucid.common.text import counted, listed
from pellucid.engine.venue.findings import Finding
from pellucid.engine.venue.programme import Programme
from pellucid.explainers.study import Study
from pellucid.sketches.photographs.installed import installed_among, photos_folder, read_installed
from pellucid.sketches.photographs.linked import links_of

_TOPIC = "Photographs"


def check_photographs(programme: Programme) -> Iterator[Finding]:
    """Whether the published photos that its studies link are installed and sound. Nothing, if they link none."""
    studies = (piece.study for piece in programme.pieces if isinstance(piece.study, Study))
    links = list(dict.fromkeys(link for study in studies for link in links_of(study)))
    present, folder = installed_among(links), photos_folder()
    if damaged := [link.path for link in present if read_installed(link) is None]:
        count = counted(len(damaged), "file is", "files are")
        yield Finding("fix", _TOPIC, f"In {folder}, {count} damaged: {listed(damaged, 3)}. Run 'pellucid photos'.")
    elif len(present) < len(links):
        state = f"Only {len(present)} of {len(links)} are" if present else "None are"
        advice = "Run 'pellucid photos', before you make any bundle."
        yield Finding("note", _TOPIC, f"{state} installed, so the pieces show beads instead. {advice}")
    elif links:
        yield Finding("ok", _TOPIC, f"All {len(links)} are installed, in {folder}.")
