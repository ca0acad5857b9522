"""Fields for the settings of an exhibition's section, made from its declaration."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel

from pellucid.common.toml_text import Place
from pellucid.studio.controls import Control, controls_of
from pellucid.studio.files.exhibition import ExhibitionFile
from pellucid.studio.files.references import leading_outside
from pellucid.studio.pages.add_piece import PICTURE_SUFFIXES
from pellucid.studio.pages.shell import Page
from pellucid.studio.widgets.field import Field


def section_fields(
    page: Page,
    file: ExhibitionFile,
    section: Place,
    model: type[BaseModel],
    on_saved: Callable[[], object] = lambda: None,
) -> None:
    """A field for each of the model's settings, which is saved at once. The top of the file is the section ()."""

    async def commit(control: Control, value: Any) -> None:
        await page.save(partial(file.set, f"Change {control.label.lower()}", (*section, control.name), value))
        on_saved()

    for control in controls_of(model):
        if section == ("kiosk",) and control.kind == "file":  # These are written, so no present file is offered.
            control = replace(control, kind="text")
        value, folder = file.value_at((*section, control.name)), page.session.folder
        suffixes = PICTURE_SUFFIXES if control.name == "logo" else ()
        field = Field(control, value, partial(commit, control), folder=folder, suffixes=suffixes)
        if leading_outside(folder, [value]):
            field.complain("This lies outside the studio's folder, so the studio does not use it.")
