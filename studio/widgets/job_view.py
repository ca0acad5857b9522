"""A job's progress, with the time left and a button that stops it."""

from pellucid.common.text import counted
from pellucid.studio.jobs.queue import Job, JobQueue
from pellucid.studio.widgets.command_form import without_dashes
from pellucid.studio.widgets.tags import box, button, set_attribute, text

_MOST_NOTES = 6
_STATES = {"waiting": "Waiting for its turn", "done": "Finished", "stopped": "Stopped", "failed": ""}


class JobView:
    """Call `update` now and then. `starting` is what it says until the command reports a task."""

    def __init__(self, queue: JobQueue, job: Job, starting: str = "Starting…", *, bar: bool = True) -> None:
        self._job, self._starting, self._has_bar = job, starting, bar
        with box("job"):
            with box("spread"):
                self._status = text("", "status")
                self._stop = button("Stop", lambda: queue.stop(job), aria_label=f"Stop {job.title}")
            self._bar = box("", "progress", max=1, aria_label=job.title)
            self._problem = text("", "problem", role="alert")
            self._notes = text("", "help lines")
        self.update()

    def update(self) -> None:
        """Show how far it is."""
        if self._status.is_deleted:
            return
        job = self._job
        self._status.set_text(_STATES.get(job.state, "Stopping…" if job.stopping else self._progress()))
        self._stop.set_visibility(job.is_active)
        self._bar.set_visibility(job.state == "running" and self._has_bar)
        set_attribute(self._bar, "value", round(job.fraction or 0, 3))
        self._problem.set_text(without_dashes(job.error) if job.state == "failed" else "")
        # A note that offers a command for the terminal names a scratch file.
        notes = [note for note in list(job.notes) if "pellucid show" not in note]
        self._notes.set_text(without_dashes("\n".join(notes[-_MOST_NOTES:])))

    def _progress(self) -> str:
        job = self._job
        if job.fraction is None:
            return self._starting
        if job.fraction >= 1:
            return f"{job.task}: done. Going on…"
        return f"{job.task}: {job.fraction:.0%}" + (f", {time_left(job.seconds_left)}" if job.seconds_left else "")


def time_left(seconds: float) -> str:
    """An estimate, no more exactly than it is known."""
    if seconds < 55:
        return f"about {max(round(seconds / 5), 1) * 5} seconds left"
    if seconds < 90 * 60:
        return f"about {counted(round(seconds / 60), 'minute')} left"
    return f"about {counted(round(seconds / 3600), 'hour')} left"
