"""The house style, beside any of the pieces that it dresses."""

from pellucid.common.errors import UserError
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.studio.controls import Control, sections_of
from pellucid.studio.pages.sections import section_fields
from pellucid.studio.pages.shell import Page
from pellucid.studio.pages.titles import distinct_titles
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.stage import Stage
from pellucid.studio.widgets.tags import box, text


async def build(page: Page) -> None:
    """Fields for `[style]`, each of which shows at once."""
    file, session = page.exhibition(with_pieces=True), page.session
    names = {
        title: name for title, name in distinct_titles(file.entries).items() if name in session.allowed_entries(file)
    }
    if not names:
        raise UserError("None of the pieces can be shown yet. Open them on the exhibition's page to see why.")
    shown = next(iter(names))

    def show() -> None:
        stage.show(session.subject(file, names[shown]))
        say_adjustments()

    def say_adjustments() -> None:
        adjusted.set_text("\n".join(file.settings.style.adjustments()) if file.settings.style else "")

    async def choose(title: str) -> None:
        nonlocal shown
        shown = title
        show()

    with box("workbench"):
        with box("viewer"):
            stage = Stage(
                session.stage_worker,
                session.subject(file, names[shown]),
                upright=file.settings.screen.rotation in (90, 270),
            )
            adjusted = text("", "help lines", role="status")
        with box("panel stack"):
            text("House style", tag="h1")
            text("Your colours, fonts and logo, for every piece and the visitors' controls.", "lead")
            Field(Control("see it on", "choice", default=shown, choices=tuple(names)), shown, choose)
            section_fields(page, file, ("style",), sections_of(Exhibition)["style"], show)
    say_adjustments()
