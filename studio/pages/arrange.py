"""The first page: the exhibition's pieces, in their order."""

from functools import partial

from pellucid.studio.controls import Control
from pellucid.studio.files.exhibition import ExhibitionFile, exhibitions_in
from pellucid.studio.pages.shell import Page
from pellucid.studio.pages.titles import entry_title
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.posters import Posters
from pellucid.studio.widgets.tags import address, box, button, heading, link, text


async def build(page: Page) -> None:
    """A picture of each piece, with buttons that move and remove it."""
    _choice_of_file(page)
    file = page.exhibition()
    if not file.entries:
        _welcome(page, file)
        return
    with heading(
        "Exhibition", "The pieces play in this order, round and round. Open one to see it move and to change it."
    ):
        link("Add a piece", address("add"), "button main")
    posters = Posters(page.session.background_worker)
    with box("wall", "ol"):
        for name in file.entries:
            with box("work", "li"):
                _piece(page, file, name, posters)


def _welcome(page: Page, file: ExhibitionFile) -> None:
    with box("empty"):
        heading(
            "An empty wall",
            "An exhibition is a round of pieces. Everything that you do here is saved at once, and can be undone.",
        )
        with box("choices"):
            with box("choice", "a", href=address("add")):
                text("Add a piece", tag="h2")
                text("Begin with one that comes with Pellucid, a title card or a picture.", "lead")
            with box("choice", "a", href=address("new-study")):
                text("Start a study", tag="h2")
                text("See what a network makes of your own photos, or of your own table.", "lead")
        button("Begin from Learn, See, Doubt", partial(page.act, file.begin_from_built_in))


def _choice_of_file(page: Page) -> None:
    async def choose(name: str) -> None:
        page.session.exhibition_name = name
        await page.rebuild()

    if len(names := exhibitions_in(page.session.folder)) > 1:
        with box("narrow"):
            control = Control("exhibition's file", "choice", default=names[0], choices=tuple(names))
            Field(control, page.session.exhibition_name, choose)


def _piece(page: Page, file: ExhibitionFile, name: str, posters: Posters) -> None:
    names, entry = list(file.entries), file.entries[name]
    index, title, href = names.index(name), entry_title(entry), address("piece", name=name)
    others = [other for other in names if other != name]
    posters.add(href, f"Open {title}", partial(page.session.subject, file, name))
    with box("spread"):
        with box("grow"):
            link(title, href, "name", dir="auto", tabindex=-1)
            seconds = file.settings.pieces[index].duration
            facts = [f"{index + 1} of {len(names)}", entry.get("study"), f"{seconds:g} s" if seconds else None]
            text(" · ".join(filter(None, facts)), "help")
        with box("buttons tight"):
            for sign, word, place in (("←", "earlier", index - 1), ("→", "later", index + 1)):
                move = partial(file.arrange, f"Move {title} {word}", [*others[:place], name, *others[place:]])
                label, possible = f"Move {title} {word}", 0 <= place < len(names)
                button(
                    sign,
                    partial(page.act, move),
                    "quiet",
                    aria_label=label,
                    title=label,
                    data_key=f"{word} {name}",
                    disabled=not possible,
                )
            remove = partial(file.arrange, f"Take out {title}", others)
            said = f"{title} was taken out. Undo brings it back."
            button("Take out", partial(page.act, remove, said), "quiet", aria_label=f"Take out {title}")
