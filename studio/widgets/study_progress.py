"""A study that is being computed: its progress, and its pictures as they are finished."""

import asyncio
from contextlib import suppress
from functools import partial

from pellucid.common.errors import UserError
from pellucid.common.files import file_stamp
from pellucid.explainers.portraits import read_portraits
from pellucid.studio.files.study import read_study
from pellucid.studio.jobs.queue import Job, JobQueue
from pellucid.studio.widgets.content import image
from pellucid.studio.widgets.job_view import JobView
from pellucid.studio.widgets.tags import box, text

_MOST_PICTURES = 120


class StudyProgress:
    """Call `update` now and then. It reads the unfinished study that the command keeps writing."""

    def __init__(self, queue: JobQueue, job: Job) -> None:
        self._job, self._view = job, JobView(queue, job)
        self._pictures = box("strip")
        self._shown: set[str] = set()
        self._stamp: object = None

    async def update(self) -> None:
        """Show how far it is, and any new pictures."""
        self._view.update()
        if self._job.output and (stamp := file_stamp(self._job.output)) not in (None, self._stamp):
            self._stamp = stamp
            with suppress(UserError):  # The command may just have finished, and its file gone.
                for name, content in await asyncio.to_thread(self._new_pictures):
                    if not self._pictures.is_deleted:
                        with self._pictures, box("", "figure"):
                            image(partial(bytes, content), "", "concept")
                            text(name, "help", "figcaption", dir="auto")

    def _new_pictures(self) -> list[tuple[str, bytes]]:
        assert self._job.output
        study = read_study(self._job.output)
        new = {key: one.picture for key, one in read_portraits(study).items() if one.picture and key not in self._shown}
        keys = list(new)[: _MOST_PICTURES - len(self._shown)]
        self._shown.update(keys)
        return [(study.names[key].text, study.files[new[key]]) for key in keys]
