"""The folder's studies: those being computed, those that can be resumed, and the finished ones."""

import asyncio
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pellucid.common.errors import UserError
from pellucid.common.text import counted
from pellucid.explainers.portraits import read_portraits
from pellucid.studio.files.study import read_study
from pellucid.studio.pages.shell import Page
from pellucid.studio.pages.titles import title_of
from pellucid.studio.widgets.content import image
from pellucid.studio.widgets.study_progress import StudyProgress
from pellucid.studio.widgets.tags import address, box, button, heading, link, text
from pellucid.studio.widgets.uploads import upload_button

_MOST_PICTURES = 8


class _Summary(NamedTuple):
    description: str
    pictures: list[bytes]
    readable: bool = True


async def build(page: Page) -> None:
    """A row for each study."""
    folder, jobs = page.session.folder, page.session.studies
    active = {name for name, job in jobs.latest.items() if job.is_active}
    files = folder.files([".study"])
    summaries = await asyncio.to_thread(lambda: {name: _summary(folder.path(name)) for name in files})
    with heading("Studies", "A study holds what a model made of your photos or your table. Pieces are drawn from it."):
        upload_button("Add a study's file…", folder, [".study"], lambda _: page.rebuild())
        link("Start a study", address("new-study"), "button main")
    names = list(
        dict.fromkeys([*jobs.unfinished, *(name for name, job in jobs.latest.items() if job.state == "failed"), *files])
    )
    for name in names:
        with box("sheet stack", "section", aria_label=Path(name).stem):
            _row(page, name, summaries.get(name))
    if not names:
        text("There is none in this folder yet. The pieces that come with Pellucid have their own.", "help")

    async def follow() -> None:
        if active != {name for name, job in jobs.latest.items() if job.is_active}:
            await page.rebuild()

    page.on_tick(follow)


def _row(page: Page, name: str, summary: _Summary | None) -> None:
    """One study, with what can be done next. `summary` is None while it has no file."""
    jobs, stem = page.session.studies, Path(name).stem
    job = jobs.latest.get(name)
    active = bool(job and job.is_active)
    with box("spread"):
        with box("grow"):
            text(stem, tag="h2", dir="auto")
            resumable = name in jobs.unfinished and not active
            text(" · ".join(filter(None, [summary and summary.description, "Unfinished" * resumable])), "help")
        with box("buttons"):
            if resumable:
                button("Resume", partial(page.act, partial(jobs.resume, name)), "main", aria_label=f"Resume {stem}")
            if resumable or (job and job.state == "failed"):
                label = "Leave as it is" if summary else "Discard"
                button(label, partial(page.act, partial(jobs.give_up, name)), "quiet", aria_label=f"{label}: {stem}")
            if summary and summary.readable:
                link("Curate", address("study", file=name), "button", aria_label=f"Curate {stem}")
                link("Preview", address("piece", piece=name), "button", aria_label=f"Preview {stem}")
    if job and (active or job.state == "failed"):
        page.on_tick(StudyProgress(jobs.queue, job).update)
    elif summary and summary.pictures:
        with box("strip"):
            for content in summary.pictures:
                image(partial(bytes, content), "", "concept")


def _summary(path: Path) -> _Summary:
    try:
        study = read_study(path)
        portraits = read_portraits(study)
        drawn = [portrait.picture for portrait in portraits.values() if portrait.picture]
        pictures = [study.files[file] for file in drawn[:: max(len(drawn) // _MOST_PICTURES, 1)][:_MOST_PICTURES]]
    except UserError as error:
        return _Summary(str(error), [], readable=False)
    facts = [title_of(study.kind), *([counted(len(portraits), "concept")] if portraits else []), study.provenance.model]
    facts = facts[:-1] if study.provenance.model == study.kind else facts
    return _Summary(" · ".join(facts), pictures)
