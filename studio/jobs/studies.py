"""Computing studies and variants of pictures. Commands write into the scratch folder, and results are then saved."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, free_name
from pellucid.common.locations import data_folder
from pellucid.explainers import editing
from pellucid.explainers.portraits import read_portraits
from pellucid.explainers.study import Study
from pellucid.studio.files.folder import Folder
from pellucid.studio.files.history import History
from pellucid.studio.files.study import editing_of, read_study
from pellucid.studio.jobs.queue import Job, JobQueue, State

_Commands = TypeAdapter(dict[str, list[str]])


class _Variant(NamedTuple):
    study: Path
    key: str
    seed: int


class StudyJobs:
    """The queue of studies and variants, and the studies that were begun but not finished.

    The commands of those are noted in the user's own data folder, and not in the studio's: they name private folders,
    and a folder from someone else must not bring a command with it.
    """

    def __init__(self, folder: Folder, history: History) -> None:
        self.queue = JobQueue(folder.root, yielding=True)
        self.latest: dict[str, Job] = {}
        """The last job for each study that was begun since the studio started, by its file's name."""
        self.unfinished: dict[str, list[str]] = {}
        """The words after `pellucid explain` that would finish each study, by its file's name."""
        self._folder, self._history = folder, history
        self._variants: dict[Job, _Variant] = {}
        self._notes = data_folder() / "studio" / f"{hashlib.sha256(os.fsencode(folder.root)).hexdigest()[:32]}.json"
        with suppress(OSError, ValueError):
            self.unfinished = _Commands.validate_json(self._notes.read_bytes())

    def start(self, stem: str, arguments: Sequence[str]) -> str:
        """Queue a new study, and return its file's name. `arguments` follow `pellucid explain`."""
        name = self._folder.name_of(self._folder.new_file(stem, ".study"))
        if name in self.unfinished:
            raise UserError(f"A study called {Path(name).stem} is unfinished. Choose another name, or resume that.")
        self._note(name, list(arguments))
        self._queue(name, resumed=False)
        return name

    def resume(self, name: str) -> None:
        """Run an unfinished study's command again. The cache holds what it had done."""
        if name in self.unfinished and not (name in self.latest and self.latest[name].is_active):
            self._queue(name, resumed=True)

    def give_up(self, name: str) -> None:
        """No longer offer to resume this study. Whatever it has so far stays."""
        self.latest.pop(name, None)
        self._note(name, None)

    def draw_variant(self, study: Path, key: str, title: str, seed: int, options: Sequence[str] = ()) -> None:
        """Queue another picture of a concept, to be added to its variants. `options` are further ones for `redraw`."""
        output = self._folder.new_scratch() / "variant.study"
        arguments = ["redraw", str(study), f"--concept={key}", f"--seed={seed}", f"--output={output}", *options]

        def keep(job: Job, state: State) -> None:
            try:
                if state == "done":
                    add = editing_of(study, lambda present: editing.add_variant(present, key, output))
                    self._history.add_to(f"Add a picture of “{title}”", study, add)
            finally:
                shutil.rmtree(output.parent, ignore_errors=True)

        job = Job(f"Another picture of “{title}”", arguments, output, keep)
        self._variants[self.queue.add(job)] = _Variant(study=study, key=key, seed=seed)

    def clear_cache(self, study: Path) -> Job:
        """Queue the emptying of the cache of results, which holds reduced copies of photos."""
        return self.queue.add(Job("Emptying the cache", ["edit", str(study), "--clear-cache"]))

    def variant_jobs(self, study: Path, key: str) -> dict[Job, int]:
        """The jobs that were asked to draw this concept, each with its seed."""
        return {job: one.seed for job, one in self._variants.items() if (one.study, one.key) == (study, key)}

    def _queue(self, name: str, resumed: bool) -> None:
        output = self._folder.new_scratch() / "new.study"
        arguments = ["explain", *self.unfinished[name], f"--output={output}"]
        self.latest[name] = self.queue.add(Job(Path(name).stem, arguments, output, partial(self._keep, name, resumed)))

    def _keep(self, name: str, resumed: bool, job: Job, state: State) -> None:
        """Save what a command has written, even if it was stopped: an unfinished study can be played and named."""
        assert job.output
        try:
            if job.output.exists():
                self._save(job.output, name, resumed)
            elif state == "failed" and not resumed:
                self._note(name, None)
        finally:
            shutil.rmtree(job.output.parent, ignore_errors=True)

    def _save(self, source: Path, name: str, resumed: bool) -> None:
        """This is no step in the history, or an Undo that was meant for something else could remove hours of work."""
        study, path, arguments = read_study(source), self._folder.path(name), self.unfinished.get(name)
        kept, problem = path, ""
        try:
            if resumed and path.is_file():
                _continue(path, study)
            else:
                _copy(source, path)
        except UserError as error:
            kept, problem = free_name(path), str(error)
            _copy(source, kept)
        self._note(name, None)
        self._note(self._folder.name_of(kept), arguments if _is_unfinished(study) else None)
        if problem:
            raise UserError(f"{problem} The result is {kept.name}, without the names and withdrawals of {path.name}.")

    def _note(self, name: str, arguments: list[str] | None) -> None:
        others = {other: words for other, words in self.unfinished.items() if other != name}
        self.unfinished = others if arguments is None else {**others, name: arguments}
        with suppress(OSError, UserError, ValueError):  # It can then be resumed only until the studio ends.
            self._notes.parent.mkdir(0o700, parents=True, exist_ok=True)
            with atomic_file(self._notes, force=True, disposable=True) as scratch:
                scratch.write_bytes(_Commands.dump_json(self.unfinished))
            if not self.unfinished:
                self._notes.unlink()


def _copy(source: Path, path: Path) -> None:
    if os.path.lexists(path):
        raise UserError(f"Another file is called {path.name} now.")
    with atomic_file(path, force=False) as scratch:
        shutil.copyfile(source, scratch)


def _continue(path: Path, study: Study) -> None:
    """Replace an unfinished study's file with a later state of it, which takes over its names and edits."""
    earlier = read_study(path)
    if earlier.kind != study.kind or not _is_unfinished(earlier):
        raise UserError(f"Another study is called {path.name} now.")
    if not _is_unfinished(study) or _picture_count(study) > _picture_count(earlier):
        editing.change_study(path, lambda present: editing.follow(study, present).study)


def _is_unfinished(study: Study) -> bool:
    return "unfinished" in study.provenance.settings


def _picture_count(study: Study) -> int:
    return sum(bool(portrait.picture) for portrait in read_portraits(study).values())
