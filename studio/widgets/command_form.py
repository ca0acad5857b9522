"""A form for a command's options, made from the command's own declaration."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from pellucid.studio.controls import Control, command_options, controls_of_command, joined_names
from pellucid.studio.files.folder import Folder
from pellucid.studio.files.references import check_option
from pellucid.studio.widgets.field import Field, more
from pellucid.studio.widgets.tags import Element, box, call_script

_NEVER = ("output", "force", "cluster", "no-cache", "sketch")
"""The studio names what is written, sends photos to no other computer, and needs the cache in order to resume."""
_REPEATING = re.compile(r"(Repeat it for|Can be repeated)[^.]*\.")


class CommandForm:
    """Fields for the options in `chief`, and the rest folded away. `values` are those to begin with."""

    def __init__(
        self,
        command: Callable[..., None],
        folder: Folder,
        chief: Collection[str],
        left_out: Collection[str] = (),
        values: Mapping[str, Any] | None = None,
    ) -> None:
        self._command, self._folder = command, folder
        self.values = dict(values or {})
        self.fields: dict[str, Field] = {}
        self._places: dict[str, Element] = {}
        wanted = (one for one in controls_of_command(command)[1] if one.name not in (*_NEVER, *left_out))
        controls = [replace(one, help=_REPEATING.sub("One to a line.", without_dashes(one.help))) for one in wanted]
        self.controls = {control.name: control for control in controls}
        for name in (name for name in chief if name in self.controls):
            self._add(self.controls[name])
        with more("More options"):
            for control in (control for control in controls if control.name not in chief):
                self._add(control)

    def offer(self, control: Control, value: Any, on_change: Callable[[Any], object] = lambda value: None) -> None:
        """Put another field in the place of an option's, such as one with the choices that a table has."""

        async def commit(value: Any) -> None:
            await self._keep(control.name, value)
            on_change(value)

        self.values[control.name] = value
        with self._places[control.name].clear():
            self.fields[control.name] = Field(control, value, commit, folder=self._folder)

    def options(self) -> list[str] | None:
        """The words for the command line, or None while a field holds something that was refused."""
        for field in self.fields.values():
            if field.refused:
                call_script(field.element, "focus", field.input.id)
                return None
            field.complain("")
        named = {name for name, field in self.fields.items() if field.control.kind == "names" and self.values[name]}
        return command_options(self._command, self.values | {name: joined_names(self.values[name]) for name in named})

    def blame(self, message: str) -> None:
        """Show the command's refusal beside the field that it is about, if that can be told."""
        mentioned = [name for pair in re.findall(r"--([\w-]+)|option '(\w+)'", message) for name in pair]
        quoted = [name for name, value in self.values.items() if value is not None and f"'{value}'" in message]
        for name in (name.replace("_", "-") for name in (*mentioned, *quoted)):
            if field := self.fields.get(name):
                field.complain(without_dashes(message))
                call_script(field.element, "focus", field.input.id)
                return

    def _add(self, control: Control) -> None:
        with box() as self._places[control.name]:
            keep = partial(self._keep, control.name)
            self.fields[control.name] = Field(control, self.values.get(control.name), keep, folder=self._folder)

    async def _keep(self, name: str, value: Any) -> None:
        check_option(self._folder, value)
        self.values[name] = value


def without_dashes(message: str) -> str:
    """A command's message, with its options called what their fields are."""
    return re.sub(r"(?<![\w'-])--([a-z][\w-]*)", lambda option: f"“{Control(option[1]).label}”", message)
