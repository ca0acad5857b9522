"""The opening hours, and all other sections of the exhibition that describe the room and its machines."""

from functools import partial

from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.outputs import MOST_OUTPUTS, Output
from pellucid.studio.controls import sections_of
from pellucid.studio.files.exhibition import ExhibitionFile
from pellucid.studio.pages.sections import section_fields
from pellucid.studio.pages.shell import Page
from pellucid.studio.widgets.field import more
from pellucid.studio.widgets.tags import box, button, heading, text

_TITLES = {"tuio": "Touch tracker (TUIO)", "osc": "Show control (OSC)", "kiosk": "Running unattended"}
_HOURS = (
    "Write “10:00-18:00”, “10:00-13:00, 14:00-21:00” or “closed”. "
    "An empty day is as Daily. Outside these hours the screen is black."
)
_OUTPUTS = "To spread the picture over several, add an output for each. Their corners are aligned under Start the show."


async def build(page: Page) -> None:
    """The hours and the visit at once, and the technician's sections folded away."""
    file, sections = page.exhibition(with_pieces=True), sections_of(Exhibition)
    heading("Venue", "When the exhibition is open, and the screen that it plays on.")
    with box("columns"):
        with box("stack hours", "section"):
            text("Opening hours", tag="h2")
            text(_HOURS, "help")
            section_fields(page, file, ("hours",), sections.pop("hours"))
        with box("stack", "section"):
            text("A visit", tag="h2")
            section_fields(page, file, (), Exhibition)
            for name, model in sections.items():
                if name != "style":
                    with more(_TITLES.get(name, name.capitalize())):
                        section_fields(page, file, (name,), model)
            with more("Projectors and displays", unfolded="outputs" in page.query):
                _outputs(page, file)


def _outputs(page: Page, file: ExhibitionFile) -> None:
    present = list(range(len(file.settings.outputs)))

    async def arrange(label: str, order: list[int | dict[str, object]]) -> None:
        page.query["outputs"] = ""
        await page.act(partial(file.arrange_sections, "outputs", label, order))

    text(_OUTPUTS, "help")
    for index in present:
        title = f"Output {index + 1}"
        with box("sheet stack", "section", aria_label=title):
            with box("spread"):
                text(title, tag="h3")
                label, others = f"Take out output {index + 1}", [one for one in present if one != index]
                button("Take out", partial(arrange, label, [*others]), "quiet", aria_label=label)
            section_fields(page, file, ("outputs", index), Output)
    with box("buttons"):
        add = partial(arrange, "Add an output", [*present, {}])
        button("Add an output", add, data_key="add an output", disabled=len(present) == MOST_OUTPUTS)
