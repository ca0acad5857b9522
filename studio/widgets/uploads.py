"""Bringing a file into the folder through the browser's own dialog, so that the studio reads nothing outside."""

import asyncio
import filecmp
import shutil
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path

from nicegui import events, ui

from pellucid.common.errors import UserError
from pellucid.studio.files.folder import Folder, as_stem
from pellucid.studio.widgets.tags import button

MOST_BYTES = 2 * 2**30


def upload_button(
    label: str,
    folder: Folder,
    suffixes: Collection[str],
    on_added: Callable[[str], Awaitable[object]],
    purpose: str = "",
) -> None:
    """A button that copies a file of the user's choice into the folder, and gives its name to `on_added`."""

    async def receive(event: events.UploadEventArguments) -> None:
        scratch = folder.new_scratch()
        try:
            await event.file.save(scratch / "upload")
            name = await asyncio.to_thread(_keep, folder, scratch / "upload", Path(event.file.name), suffixes)
        except (UserError, OSError) as error:
            ui.notify(str(error), type="negative")
            return
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            uploader.reset()
        await on_added(name)

    def refuse() -> None:
        kinds = f" that ends in {', '.join(sorted(suffixes))}" if suffixes else ""
        ui.notify(f"Choose a file{kinds} of at most {MOST_BYTES // 2**30} GB.", type="negative")

    uploader = ui.upload(on_upload=receive, on_rejected=refuse, auto_upload=True, max_file_size=MOST_BYTES)
    uploader.classes("hidden").props["accept"] = ",".join(suffixes)
    chooser = button(label, None, aria_label=f"{label} {purpose}".strip())
    chooser.on("click", js_handler=f"() => runMethod({uploader.id}, 'pickFiles', [])")


def _keep(folder: Folder, received: Path, name: Path, suffixes: Collection[str]) -> str:
    """Give the file a name of its own in the folder, unless the same file is there already."""
    suffix, stem = name.suffix.lower(), as_stem(name.stem, "file")
    # A program beside a chosen sketch could be imported by it without having been chosen itself.
    if (suffixes and suffix not in suffixes) or not suffix[1:].isalnum() or suffix in (".py", ".pyc", ".so", ".pyd"):
        raise UserError(f"{name.name} is not a kind of file that can be used here.")
    if folder.holds(same := folder.root / (stem + suffix)) and same.is_file() and filecmp.cmp(received, same, False):
        return same.name
    return received.rename(folder.new_file(stem, suffix)).name
