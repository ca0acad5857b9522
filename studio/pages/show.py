"""Starting the exhibition on this computer's screen, and checking it first."""

from functools import partial

from pellucid.studio.pages.shell import Page
from pellucid.studio.widgets.job_view import JobView
from pellucid.studio.widgets.tags import box, button, heading, text

_RUNNING = {"doctor": "Checking…", "calibrate": "The grid is on the projectors."}


async def build(page: Page) -> None:
    """A button for each way to start it, and how the last one is going."""
    file, session = page.exhibition(with_pieces=True), page.session
    staff_keys = "+".join(key.capitalize() for key in file.settings.kiosk.staff_keys.split("+"))
    ways = {
        "Try it in a window": ("show", "Opening hours are ignored. F fills the screen, and Escape ends it."),
        "Open to visitors": (
            "kiosk",
            f"It fills the screen, keeps the hours, and recovers by itself. {staff_keys} ends it.",
        ),
        "Check everything": (
            "doctor",
            "Tests this computer, times each piece, and looks for missing words and letters.",
        ),
    }
    if file.settings.outputs:
        ways["Align the projectors"] = ("calibrate", "Drag each one's corners on a grid. S saves, and Escape ends it.")
    heading(
        "Start the show",
        "It plays on this computer for as long as the studio runs. Later changes show when you start it again.",
    )
    job = next(reversed(session.shows.jobs), None)
    with box("choices"):
        for title, (command, explanation) in ways.items():
            with box("choice"):
                start = partial(page.act, partial(session.run_on_exhibition, title, command))
                button(title, start, "main" if command == "show" else "", disabled=bool(job and job.is_active))
                text(explanation, "lead")
    if job is None:
        return
    with box("stack sheet"):
        text(job.title, tag="h2")
        report = box("stack tight")
        view = JobView(session.shows, job, _RUNNING.get(job.arguments[0], "The show is running."), bar=False)
    was_active, shown = job.is_active, list[str]()

    def show_report() -> None:
        if (lines := list(job.printed)) != shown:
            shown[:] = lines
            with report.clear():
                for line in lines:
                    _line(line)

    async def follow() -> None:
        view.update()
        show_report()
        if was_active and not job.is_active:
            await page.rebuild()

    show_report()
    page.on_tick(follow)


def _line(line: str) -> None:
    """One of the doctor's findings with its level set apart, or any other line as it is."""
    level, _, finding = line.partition(" ")
    if level in ("ok", "note", "fix"):
        with box(f"finding {level}"):
            text(level, "level")
            text(finding.strip())
    else:
        text(line, "help")
