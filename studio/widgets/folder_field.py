"""Picking a folder of photos, which is the one thing that the studio reads outside its own folder."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.studio.controls import Control
from pellucid.studio.files.folder import Folder
from pellucid.studio.files.photo_folders import subfolders, typed_folder
from pellucid.studio.widgets.field import Commit, Field
from pellucid.studio.widgets.tags import box, button, call_script, dialog, text


def folder_field(control: Control, studio: Folder, commit: Commit) -> Field:
    """A field in which a folder's path is typed, or chosen in a dialog. `commit` gets its `Path`, or None."""
    with box("with-button"):
        typed_in = replace(control, kind="text")
        field = Field(typed_in, None, lambda typed: commit(typed and typed_folder(studio, typed)), placeholder="")
        button("Browse…", lambda: _browse(studio, field), aria_label=f"Browse for {control.label.lower()}")
    return field


def _browse(studio: Folder, field: Field) -> None:
    shown, body = dialog("Choose a folder")

    async def choose(folder: Path) -> None:
        shown.close()
        call_script(field.element, "setValue", field.input.id, str(folder))
        await field.enter(str(folder))

    def look_into(folder: Path) -> None:
        with body.clear():
            text(str(folder), "path")
            with box("buttons"):
                up = button("↑ Up", partial(look_into, folder.parent), disabled=folder.parent == folder)
                button("Home", partial(look_into, Path.home()))
                button("The studio's folder", partial(look_into, studio.root))
            with box("listing"):
                try:
                    inner = [
                        button(one.name, partial(look_into, one), "quiet", dir="auto") for one in subfolders(folder)
                    ]
                    text("" if inner else "There are no folders in here.", "help")
                except UserError as error:
                    inner = []
                    text(str(error), "problem")
            with box("buttons"):
                button("Use this folder", partial(choose, folder), "main")
        call_script(body, "focus", (inner[0] if inner else up).id)

    look_into(Path(field.value) if field.value and Path(field.value).is_absolute() else studio.root)
