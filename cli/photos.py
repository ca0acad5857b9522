"""`pellucid photos`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from pellucid.cli.terminal import console, terminal_progress
from pellucid.common.errors import UserError
from pellucid.common.signals import leave, on_stop
from pellucid.common.text import counted, listed

if TYPE_CHECKING:
    from pellucid.sketches.photographs.installing.installer import Installation


def photos(
    *sources: Annotated[
        Path,
        Parameter(
            name="ARCHIVE_OR_FOLDER",
            help="Copies of Caltech 101 and flower_photos, to work offline. By default both are downloaded (366 MB).",
        ),
    ],
) -> None:
    """Install the photographs of the shipped studies, which the pieces then show in place of beads."""
    from pellucid.sketches.photographs.installing.installer import install

    with terminal_progress() as progress, on_stop(leave):
        made = install(sources, progress)
    if made.pixels:
        _report(made)
    if made.failures:
        raise UserError(" ".join(made.failures))


def _report(made: "Installation") -> None:
    from pellucid.sketches.photographs.data_sets import DATA_SETS
    from pellucid.sketches.photographs.installed import CREDITS
    from pellucid.sketches.photographs.links import link_table

    for name, data_set in DATA_SETS.items():
        links = [link for link in link_table().links if link.data_set == name]
        missing = [f"{link.folder}/{link.file}" for link in links if link not in made.pixels]
        count, new = len(links) - len(missing), len(made.added.intersection(links))
        console.print(
            f"{data_set.title}: {count} of {len(links)} photographs are installed, {new or 'none'} of them new."
        )
        if missing and count:
            console.print(f"  Not found: {listed(missing, 3)}.")
    if made.uncredited:
        whose = counted(len(made.uncredited), "photograph")
        console.print(f"The licence asks who took {whose}. Run this again with the folder that holds LICENSE.txt.")
    console.print(f"They are in {made.folder}, with their credits in {CREDITS}.")
    if len(made.pixels) < len(link_table().links):
        console.print("For the rest, the pieces show beads. 'pellucid photos' alone downloads what is missing.")
