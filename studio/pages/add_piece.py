"""Choosing a piece to add: a registered one, or a study, a sketch or a picture in the folder."""

from functools import partial
from typing import Any

from pellucid.common.errors import UserError
from pellucid.sketches.catalog import PIECES
from pellucid.studio.files.exhibition import ExhibitionFile
from pellucid.studio.pages.shell import Page
from pellucid.studio.pages.titles import title_of
from pellucid.studio.widgets.posters import Posters
from pellucid.studio.widgets.tags import address, box, button, heading, link, text
from pellucid.studio.widgets.uploads import upload_button

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_CARDS = ("title", "credits")
_MOST_PICTURES = 24


async def build(page: Page) -> None:
    """A picture of each candidate, which opens its preview, and a button that adds it."""
    file, folder = page.exhibition(), page.session.folder
    with heading("Add a piece", "Open any of these to try it first."):
        link("Start a study", address("new-study"), "button")
        upload_button("Add a picture or a study…", folder, (*PICTURE_SUFFIXES, ".study"), partial(add, page, file))
    # A folder of photos within the studio's is not a set of pieces.
    pictures = [name for name in folder.files(PICTURE_SUFFIXES) if "/" not in name][:_MOST_PICTURES]
    groups = {
        "Your studies": folder.files([".study"]),
        "Pieces": [name for name in PIECES.names() if name not in (*_CARDS, "picture")],
        "Cards and pictures": [*_CARDS, *pictures],
        "Your sketches": folder.files([".py"]),
    }
    posters = Posters(page.session.background_worker)
    for group, pieces in groups.items():
        if pieces:
            text(group, tag="h2")
            with box("wall small"):
                for piece in pieces:
                    with box("work"):
                        subject = partial(page.session.subject, file, "new", new_entry(piece))
                        posters.add(address("piece", piece=piece), f"Try {title_of(piece)}", subject)
                        with box("spread"):
                            text(title_of(piece), "name", dir="auto")
                            button("Add", partial(add, page, file, piece), aria_label=f"Add {title_of(piece)}")


def new_entry(piece: str) -> dict[str, Any]:
    """The settings that a piece begins with. A title card has nothing to show without words."""
    return {"piece": piece, "title": "Your title"} if piece == "title" else {"piece": piece}


async def add(page: Page, file: ExhibitionFile, piece: str, entry: dict[str, Any] | None = None) -> None:
    """Put a piece at the end of the exhibition, and go there. A title card is opened, since it needs its words."""
    try:
        order: list[str | dict[str, Any]] = [*file.entries, entry or new_entry(piece)]
        names = await page.save(lambda: file.arrange(f"Add {title_of(piece)}", order))
    except UserError as error:
        page.say(str(error), problem=True)
    else:
        page.open(address("piece", name=names[-1]) if piece == "title" and not entry else address(""))
