"""One run of the studio: all that its tabs share."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from pellucid.common.errors import UserError
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import CREDITS_CARD, ProgrammeLoader
from pellucid.sketches.catalog import load_piece
from pellucid.studio.files.exhibition import USUAL_NAME, ExhibitionFile, NoPieces, exhibitions_in
from pellucid.studio.files.folder import EXPORTS, Folder
from pellucid.studio.files.history import History, version_of
from pellucid.studio.files.references import check_inside, is_sketch, texts_in, without_outside
from pellucid.studio.jobs.queue import Job, JobQueue
from pellucid.studio.jobs.studies import StudyJobs
from pellucid.studio.preview.messages import Subject
from pellucid.studio.preview.worker import Worker

Commands = Mapping[str, Callable[..., None]]
"""The functions of the commands `still`, `video` and `print`, whose parameters give the forms for exports."""
_SEEN_IN_A_PREVIEW = ("idle", "controls", "screen", "style")
_BACKGROUND_PATIENCE = 120.0


class NotChosen(UserError):
    """A piece is a program, which the user has not yet chosen to run."""

    def __init__(self, sketch: str) -> None:
        super().__init__(f"{sketch} is a program, and runs only if you say so. Open that piece, and choose to run it.")
        self.sketch = sketch


class Session:
    """The folder and its history, the queues, the workers, and the sketches that the user has chosen to run."""

    def __init__(self, root: Path, commands: Commands) -> None:
        self.folder, self.commands = Folder(root), commands
        self.history = History(self.folder)
        self.exhibition_name = next(iter(exhibitions_in(self.folder)), USUAL_NAME)
        self.studies = StudyJobs(self.folder, self.history)
        self.exports = JobQueue(self.folder.root, yielding=True)
        self.shows = JobQueue(self.folder.root, yielding=False)
        self.stage_worker = Worker(self.folder.root)
        """Draws what the user is working on."""
        self.background_worker = Worker(self.folder.root, 5, _BACKGROUND_PATIENCE)
        """Draws small pictures and finds sentences, so that those never hold up a preview."""
        self._chosen: set[Path] = set()

    def close(self) -> None:
        """Stop all work, keep what unfinished studies have so far, and leave nothing else behind."""
        self.end_previews()
        for queue in (self.shows, self.exports, self.studies.queue):
            queue.close()
        self.history.close()
        self.folder.close()

    def end_previews(self) -> None:
        """End both workers."""
        self.stage_worker.close()
        self.background_worker.close()

    def open_exhibition(self) -> ExhibitionFile:
        """The exhibition as it is now."""
        return ExhibitionFile(self.folder, self.history, self.exhibition_name)

    def choose_sketch(self, name: str) -> None:
        """Let this program run, until the studio ends."""
        self._chosen.add(self.folder.path(name).resolve())

    def check_entry(self, entry: Mapping[str, Any]) -> None:
        """Refuse a piece that names a file outside the folder, or is a program that was not chosen."""
        check_inside(self.folder, entry)
        if is_sketch(piece := entry["piece"]) and self.folder.path(piece).resolve() not in self._chosen:
            raise NotChosen(piece)

    def subject(
        self, file: ExhibitionFile, name: str, entry: Mapping[str, Any] | None = None, language: int | None = 0
    ) -> Subject:
        """One piece in the exhibition's style and one of its languages, or untranslated. Only this gets to a worker.

        `entry` stands in for the piece's saved settings.
        """
        entry = file.entries[name] if entry is None else entry
        self.check_entry(entry)
        settings = without_outside(self.folder, file.content)
        content = {key: settings[key] for key in _SEEN_IN_A_PREVIEW if key in settings}
        content["languages"] = [] if language is None else settings.get("languages", [])[language : language + 1]
        content["pieces"] = [{**entry, "name": name}]
        if entry["piece"].lower() == CREDITS_CARD:  # It is made from the others' studies.
            content["pieces"] += [
                {**one, "name": key} for key, one in self.allowed_entries(file).items() if key != name
            ]
        named = (text for _, text in texts_in(content) if Path(text).suffix and self.folder.holds(text))
        return Subject(file.path, content, name, tuple(version_of(self.folder.path(text)) for text in named))

    def export(
        self, file: ExhibitionFile, name: str | None, language: int, command: str, output: Path, options: Sequence[str]
    ) -> Job:
        """Queue an export of one piece, or of the whole exhibition, as it is now."""
        if name is None:
            languages = file.content.get("languages", [])[language : language + 1]
            content = {key: file.content[key] for key in file.content.keys() - {"kiosk", "camera"}}
            self._check_whole(file, content := {**content, "languages": languages})
        else:
            content = self.subject(file, name, language=language).content
            if content["pieces"][1:]:
                content["pieces"] = [_credits_alone(file.checked(content), content["pieces"][0])]
        # --camera takes its framing and its list of answers from here. Its source holds visitors' pictures.
        camera = without_outside(self.folder, file.content).get("camera", {})
        content = {**content, "camera": {key: value for key, value in camera.items() if key != "source"}}
        # Checked, it names its files by their whole paths, and so can stand anywhere.
        settings = file.checked(content).model_dump(mode="json", exclude_unset=True, exclude_none=True)
        copy = self.folder.new_scratch() / file.path.name
        copy.write_text(tomli_w.dumps(settings), "utf-8")
        arguments = [command, str(copy), f"--output={output}", *options]
        job = Job(output.name, arguments, output, lambda *_: shutil.rmtree(copy.parent, ignore_errors=True))
        return self.exports.add(job)

    def export_path(self, stem: str, suffix: str) -> Path:
        """A name among the exports that neither a file nor a queued job has."""
        taken = {job.output for job in self.exports.jobs if job.is_active}
        stems = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3)))
        paths = (self.folder.new_file(one, suffix, EXPORTS) for one in stems)
        return next(path for path in paths if path not in taken)

    def run_on_exhibition(self, title: str, command: str, *options: str) -> Job:
        """Start `show`, `kiosk`, `doctor` or `calibrate` on the exhibition's own file."""
        file = self.open_exhibition()
        self._check_whole(file, file.content)
        if any(job.is_active for job in self.shows.jobs):
            raise UserError("Stop what is running first.")
        return self.shows.add(Job(title, [command, str(file.path), *options]))

    def _check_whole(self, file: ExhibitionFile, content: Mapping[str, Any]) -> None:
        if not file.entries:
            raise NoPieces
        check_inside(self.folder, content)
        for entry in file.entries.values():
            self.check_entry(entry)

    def allowed_entries(self, file: ExhibitionFile) -> dict[str, dict[str, Any]]:
        """The pieces that `check_entry` lets through, by name."""
        allowed = {}
        for name, entry in file.entries.items():
            try:
                self.check_entry(entry)
            except UserError:
                continue
            allowed[name] = entry
        return allowed


def _credits_alone(exhibition: Exhibition, entry: Mapping[str, Any]) -> dict[str, Any]:
    """A credits card that holds the other pieces' credits itself, and so can be exported without them."""
    exhibit = ProgrammeLoader(exhibition, load_piece).exhibit(entry["name"])
    assert exhibit
    return {**entry, "set": exhibit.piece.params.model_dump(mode="json", exclude_unset=True, exclude={"house_style"})}
