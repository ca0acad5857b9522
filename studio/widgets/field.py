"""A form's field for one `Control`: its label, its input, its help, and what is wrong with it."""

import re
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

from nicegui import ui

from pellucid.common.errors import UserError
from pellucid.common.typesetting.faces import FONT_SUFFIXES, installed_faces
from pellucid.engine import SANS, SERIF, rgb
from pellucid.studio.controls import Control
from pellucid.studio.files.folder import Folder
from pellucid.studio.widgets.tags import Element, box, button, call_script, set_attribute, text
from pellucid.studio.widgets.uploads import upload_button

Commit = Callable[[Any], Awaitable[object]]
"""Takes a new value, or None for the default. It raises `UserError` to refuse it."""
_VALUE = "(event) => emit(event.target.value)"
_DRAG_SECONDS = 0.08
_NEW_COLOUR = "#808080"


class Field:
    """Gives each finished change to `commit`, and a slider's values on the way to `try_out`.

    Files and fonts are offered from `folder`, the former only with these `suffixes`.
    """

    def __init__(
        self,
        control: Control,
        value: Any,
        commit: Commit,
        *,
        folder: Folder | None = None,
        suffixes: Collection[str] = (),
        try_out: Callable[[Any], object] | None = None,
        placeholder: str | None = None,
        bare: bool = False,
    ) -> None:
        self.control, self.value = control, value
        self._commit, self._try_out, self._folder, self._suffixes = commit, try_out, folder, suffixes
        self._placeholder = control.as_text(control.default) if placeholder is None else placeholder
        self._companion: Element | None = None
        self.refused = False
        """Whether what the field shows was refused, and so is not its `value`."""
        with box(f"field {control.kind}") as self.element:
            label = text(control.label, "unseen" if bare else "", "label", dir="auto")
            self._row = box("inputs")
            self._problem = text("", "problem", role="alert")
            if control.help:
                text(control.help, "help")
        self._label = label
        self._build()

    def complain(self, message: str) -> None:
        """Say beside the field what is wrong with it. An empty message means that nothing is."""
        if not self.element.is_deleted:
            self._problem.set_text(message)
            set_attribute(self.input, "aria-invalid", bool(message))

    async def enter(self, value: Any) -> None:
        """Put a value into the field, as if the user had."""
        if await self._accept(lambda: value) and not self.element.is_deleted:
            self._build()
            call_script(self.element, "refocus")

    async def _accept(self, read: Callable[[], Any]) -> bool:
        try:
            value = read()
            await self._commit(value)
        except UserError as error:
            self.refused = True
            self.complain(_about_this_field(str(error)))
            return False
        self.value, self.refused = value, False
        self.complain("")
        return True

    @property
    def _shown(self) -> Any:
        return self.control.default if self.value is None else self.value

    def _build(self) -> None:
        kind = self.control.kind
        builders = {"switch": self._switch, "choice": self._choice, "file": self._file, "names": self._names}
        with self._row.clear():
            self.input = {**builders, "table": self._table, "colour": self._colours}.get(kind, self._typed)()
        self.input.props.update({"aria-label": self.control.label, "aria-describedby": self._problem.html_id})
        self._label.props["for"] = self.input.html_id

    def _typed(self) -> Element:
        control, typed = self.control, self.control.as_text(self.value)
        slider = self._slider(*control.slider) if control.slider else None
        common = {"placeholder": self._placeholder, "dir": "auto", "autocomplete": "off"}
        if control.kind == "prose":
            element: Element = text(typed, "", "textarea", rows=2, **common)
        else:
            mode = {"integer": "numeric", "number": "decimal"}.get("" if control.several else control.kind)
            element = box("", "input", type="text", defaultValue=typed, inputmode=mode, spellcheck=False, **common)

        async def changed(typed: str) -> None:
            if await self._accept(lambda: control.parse(typed)):
                if slider and self._shown is not None:
                    call_script(element, "setValue", slider.id, self._shown)
                if control.kind == "colour" and self._companion and not self._companion.is_deleted:
                    with self._companion.clear():
                        self._swatches()

        element.on("change", lambda event: changed(str(event.args)), js_handler=_VALUE)
        if control.kind == "font" and self._folder:
            with box("", "datalist") as offered:
                for name in (*self._folder.files(FONT_SUFFIXES), *_families()):
                    box("", "option", value=name)
            element.props["list"] = offered.html_id
            upload_button("Add a file…", self._folder, FONT_SUFFIXES, self.enter, f"for {control.label}")
        return element

    def _slider(self, low: float, high: float, step: float) -> Element:
        start = low if self._shown is None else self._shown
        label = f"{self.control.label} slider"
        slider = box("", "input", type="range", min=low, max=high, step=step, defaultValue=start, aria_label=label)
        echo = "(event) => emit(event.target.nextElementSibling.value = event.target.value)"
        parse, try_out = self.control.parse, self._try_out or (lambda _: None)
        slider.on(
            "input",
            lambda event: try_out(parse(str(event.args))),
            js_handler=echo,
            throttle=_DRAG_SECONDS,
            trailing_events=False,
        )
        return slider.on("change", lambda event: self._accept(lambda: parse(str(event.args))), js_handler=_VALUE)

    def _switch(self) -> Element:
        element = box("", "input", type="checkbox", role="switch", defaultChecked=bool(self._shown))
        checked = "(event) => emit(event.target.checked)"
        return element.on("change", lambda event: self._accept(lambda: bool(event.args)), js_handler=checked)

    def _choice(self) -> Element:
        return self._select([None] * (self.control.default is None) + list(self.control.choices), "Automatic")

    def _file(self) -> Element:
        assert self._folder
        element = self._select([None, *self._folder.files(self._suffixes)], self._placeholder or "None")
        upload_button("Add a file…", self._folder, self._suffixes, self.enter, f"for {self.control.label}")
        return element

    def _select(self, choices: Sequence[Any], unset: str) -> Element:
        choices = [*choices, *([] if self._shown in choices else [self._shown])]
        with box("", "select") as element:
            for index, choice in enumerate(choices):
                label = (
                    unset if choice is None else "Yes" if choice is True else "No" if choice is False else str(choice)
                )
                text(label, "", "option", value=index, defaultSelected=index == choices.index(self._shown))
        return element.on("change", lambda event: self._accept(lambda: choices[int(event.args)]), js_handler=_VALUE)

    def _names(self) -> Element:
        picked = list(self.value or ())

        async def toggle(name: str) -> None:
            names = [one for one in picked if one != name] if name in picked else [*picked, name]
            names = names[-int(self.control.high or len(names)) :]  # One too many replaces the earliest.
            if await self._accept(lambda: names or None):
                picked[:] = names
                for one, chip in chips.items():
                    set_attribute(chip, "aria-pressed", one in names)

        with box("chips", role="group") as element:
            chips = {
                name: button(name, partial(toggle, name), "chip", aria_pressed=name in picked, dir="auto")
                for name in self.control.choices
            }
        return element

    def _colours(self) -> Element:
        with box("swatches") as self._companion:
            self._swatches()
        return self._typed()

    def _swatches(self) -> None:
        several = self.control.several
        colours = self._shown if several and isinstance(self._shown, list) else [self._shown]
        colours = [one.strip() for colour in colours if isinstance(colour, str) for one in colour.split(",")]

        async def pick(index: int, colour: str) -> None:
            await self.enter([*colours[:index], colour, *colours[index + 1 :]] if several else colour)

        for index, colour in enumerate([*colours, None] if several or not colours else colours):
            label = f"{self.control.label}: {'add a colour' if colour is None else f'colour {index + 1}'}"
            swatch = box(
                "" if colour else "unset", "input", type="color", defaultValue=_six_digits(colour), aria_label=label
            )
            swatch.on("change", lambda event, index=index: pick(index, str(event.args)), js_handler=_VALUE)

    def _table(self) -> Element:
        rows = {str(key): value for key, value in (self.value or {}).items()}
        with box("stack tight", role="group") as element:
            for key, value in rows.items():
                with box("inputs"):
                    text(f"{key}: {value}", "grow")
                    others = {other: said for other, said in rows.items() if other != key} or None
                    button("Remove", partial(self.enter, others), "quiet", aria_label=f"Remove {key}")
            with box("inputs"):
                is_dates = self.control.name == "dates"
                box("", "input", type="date" if is_dates else "text", aria_label=f"{self.control.label}: which")
                box(
                    "", "input", type="text", defaultValue="closed" * is_dates, aria_label=f"{self.control.label}: what"
                )
                both = (
                    "(event) => emit([...event.target.parentElement.querySelectorAll('input')].map((one) => one.value))"
                )

                async def add(key: str, value: str) -> None:
                    if key.strip() and value.strip():
                        await self.enter({**rows, key.strip(): value.strip()})
                    else:
                        self.complain("Fill in both first.")

                adder = button("Add", None, aria_label=f"Add to {self.control.label}")
                adder.on("click", lambda event: add(*map(str, event.args)), js_handler=both)
        return element


def more(title: str, *, unfolded: bool = False) -> ui.element:
    """A part of a form that can be folded away."""
    with box("", "details", open=unfolded or None):
        text(title, tag="summary")
        return box("stack")


def _about_this_field(message: str) -> str:
    """A message without its opening, "The parameter 'x' cannot be 'y':", which the field itself shows."""
    refusal = re.fullmatch(r"(?:.*: )??(?:The \w+ )?'[^']*' cannot be '.*?': (.+)", message, re.DOTALL)
    return refusal[1][:1].upper() + refusal[1][1:] if refusal else message


def _six_digits(colour: str | None) -> str:
    with suppress(ValueError, UserError):
        return "#" + bytes(round(255 * float(part)) for part in rgb(colour or _NEW_COLOUR)).hex()
    return _NEW_COLOUR


@cache
def _families() -> list[str]:
    """Noto has a family for each script, which is found without being chosen."""
    installed = {
        face.family for face in installed_faces() if not (face.family[:5] == "Noto " and face.family.count(" ") > 1)
    }
    return list(dict.fromkeys([SERIF.family, SANS.family, *sorted(installed)]))[:300]
