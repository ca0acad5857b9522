"""The opening hours, and all other sections of the exhibition that describe the room and its machines."""

from pellucid.engine.venue.exhibition import Exhibition
from pellucid.studio.controls import sections_of
from pellucid.studio.pages.sections import section_fields
from pellucid.studio.pages.shell import Page
from pellucid.studio.widgets.field import more
from pellucid.studio.widgets.tags import box, heading, text

_TITLES = {"tuio": "Touch tracker (TUIO)", "osc": "Show control (OSC)", "kiosk": "Running unattended"}
_HOURS = (
    "Write “10:00-18:00”, “10:00-13:00, 14:00-21:00” or “closed”. "
    "An empty day is as Daily. Outside these hours the screen is black."
)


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
