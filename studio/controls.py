"""What a form needs to know of a setting, read from its declaration: a pydantic field, or a command's parameter."""

import csv
import inspect
import io
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from pellucid.common.errors import UserError
from pellucid.engine.setting_types import FontName, HexColor

Kind = Literal["text", "prose", "integer", "number", "switch", "choice", "colour", "font", "file", "table", "names"]
"""`prose` has several lines. A `table` maps texts to texts, and `names` are some of the choices, as one text."""
_COLLECTIONS = (list, tuple, set, frozenset)
_LONGEST_LINE = 300
_MOST_SLIDER_STEPS = 1000


@dataclass(frozen=True)
class Control:
    """One setting. With `several` its value is a list of that kind. None as a value always means the default."""

    name: str
    kind: Kind = "text"
    help: str = ""
    default: Any = None
    low: float | None = None
    high: float | None = None
    choices: tuple[Any, ...] = ()
    several: bool = False
    title: str = ""
    count: int | None = None
    """With `several`, how many there must be."""

    @property
    def label(self) -> str:
        """Its name for people."""
        return self.title or self.name.replace("_", " ").replace("-", " ").capitalize()

    @property
    def slider(self) -> tuple[float, float, float] | None:
        """The least and greatest value and the step of a slider, if one can cover its range."""
        if self.kind not in ("integer", "number") or self.several or self.low is None or self.high is None:
            return None
        if not 0 < (span := self.high - self.low) <= _MOST_SLIDER_STEPS:
            return None
        return self.low, self.high, 1 if self.kind == "integer" else 10 ** math.floor(math.log10(span / 50))

    def as_text(self, value: Any) -> str:
        """A value as it is typed."""
        if isinstance(value, list | tuple):
            return ("\n" if self.kind == "prose" else ", ").join(map(self.as_text, value))
        return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)

    def parse(self, text: str) -> Any:
        """The value of what was typed. Only its form is checked here, and its meaning by whatever declared it."""
        if not text.strip():
            return None
        if self.several:
            items = text.splitlines() if self.kind == "prose" else text.split(",")
            values = [self._parse_one(item.strip()) for item in items if item.strip()]
            if self.count not in (None, len(values)):
                between = "one to a line" if self.kind == "prose" else "with commas between them"
                raise UserError(f"Type {self.count} values, {between}.")
            return values or None
        return self._parse_one(text.strip())

    def _parse_one(self, text: str) -> Any:
        if self.kind == "colour" and len(text) in (3, 6) and set(text.lower()) <= set("0123456789abcdef"):
            return f"#{text}"
        if self.kind not in ("integer", "number"):
            return text
        if self.kind == "number" and re.fullmatch(r"[-−]?[1-9]\d{0,2},\d{3}", text):
            raise UserError(f"That may mean two numbers. Type {text.replace(',', '')} or {text.replace(',', '.')}.")
        try:
            digits = text.replace("−", "-")
            number = int(digits) if self.kind == "integer" else float(digits.replace(",", "."))
            if not abs(number) < 2**63:
                raise ValueError(text)
        except ValueError:
            raise UserError("Type a whole number." if self.kind == "integer" else "Type a number.") from None
        return int(number) if number == int(number) else number


def controls_of(model: type[BaseModel]) -> list[Control]:
    """A control for each field of a model, but for those that are sections. Its own come before those it inherits."""
    declared = (name for base in model.__mro__ for name in inspect.get_annotations(base))
    fields = {name: model.model_fields[name] for name in (*declared, *model.model_fields) if name in model.model_fields}
    found = (_of_field(field.alias or name, field) for name, field in fields.items())
    return [control for control in found if control]


def sections_of(model: type[BaseModel]) -> dict[str, type[BaseModel]]:
    """The fields of a model that are one section each, with that section's model."""
    kinds = ((name, kind) for name, field in model.model_fields.items() for kind, _ in _members(field.annotation, ()))
    return {name: kind for name, kind in kinds if _is_model(kind)}


def controls_of_command(command: Callable[..., None]) -> tuple[Control | None, list[Control]]:
    """A command's first argument, if it has one, and its options, under their names without dashes."""
    from cyclopts import App

    app, first, options = App(), None, []
    app.default(command)
    for argument in app.assemble_argument_collection(parse_docstring=True):
        default = None if argument.required else argument.field_info.default
        name = argument.name.removeprefix("--").lower()
        control = _control(name, argument.hint, (), argument.parameter.help or "", default)
        if control and argument.show and not argument.children:
            if argument.name.startswith("--"):
                options.append(control)
            else:
                first = first or control
    return first, options


def command_options(command: Callable[..., None], values: Mapping[str, Any]) -> list[str]:
    """The words that give a command these values. Each is joined to its name, so it may begin with a dash."""
    known = {control.name for control in controls_of_command(command)[1]}
    given = {name: value for name, value in values.items() if value is not None and name in known}
    items = ((name, item) for name, value in given.items() for item in (value if isinstance(value, list) else [value]))
    return [f"--{name}={str(item).lower() if isinstance(item, bool) else item}" for name, item in items]


def joined_names(names: list[str]) -> str:
    """Names as an option takes them: with commas between them, and quotes round any that holds one."""
    csv.writer(line := io.StringIO(), lineterminator="").writerow(names)
    return line.getvalue()


def summary_of(documented: object) -> str:
    """The first paragraph of a docstring."""
    return " ".join((inspect.getdoc(documented) or "").split("\n\n")[0].replace("`", "").split())


def _of_field(name: str, field: FieldInfo) -> Control | None:
    default = None if field.is_required() else field.get_default(call_default_factory=True, validated_data={})
    return _control(name, field.annotation, tuple(field.metadata), field.description or "", default)


def _control(name: str, annotation: Any, marks: tuple[Any, ...], description: str, default: Any) -> Control | None:
    members = list(_members(annotation, marks))
    several = len(members) == 1 and get_origin(members[0][0]) in _COLLECTIONS
    count = None
    if several:
        items = get_args(members[0][0])
        count = len(items) if get_origin(members[0][0]) is tuple and items and ... not in items else None
        members = list(_members(items[0] if items else str, ()))
    if not members or any(_is_model(kind) or (several and get_origin(kind) in _COLLECTIONS) for kind, _ in members):
        return None
    kind, marks = members[0] if len(members) == 1 else (str, ())
    form, choices = _kind_of(kind, marks)
    if form == "switch" and default is None:
        form, choices = "choice", (True, False)
    if several and form not in ("integer", "number", "colour"):
        form = "prose"  # One to a line, since a text may hold commas.
    low, high = (_mark(marks, *names) for names in (("ge", "gt"), ("le", "lt")))
    default = to_jsonable_python(default, fallback=str)
    return Control(
        name, form, " ".join(description.replace("`", "").split()), default, low, high, choices, several, count=count
    )


def _kind_of(kind: Any, marks: tuple[Any, ...]) -> tuple[Kind, tuple[Any, ...]]:
    plain = get_origin(kind) or kind
    if plain is Literal:
        return "choice", get_args(kind)
    if get_args(HexColor)[1] in marks:
        return "colour", ()
    if get_args(FontName)[1] in marks:
        return "font", ()
    if not isinstance(plain, type):
        return "text", ()
    if issubclass(plain, Enum):
        return "choice", tuple(member.value for member in plain)
    kinds: dict[type, Kind] = {bool: "switch", int: "integer", float: "number", PurePath: "file", Mapping: "table"}
    text: Kind = "prose" if (_mark(marks, "max_length") or 0) > _LONGEST_LINE else "text"
    return next((form for base, form in kinds.items() if issubclass(plain, base)), text), ()


def _members(annotation: Any, marks: tuple[Any, ...]) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """The types that an annotation allows, other than None, each with all that `Annotated` says of it."""
    if get_origin(annotation) is Annotated:
        inner, *more = get_args(annotation)
        flat = (one for mark in more for one in (mark.metadata if isinstance(mark, FieldInfo) else [mark]))
        yield from _members(inner, (*marks, *flat))
    elif get_origin(annotation) in (Union, UnionType):
        for member in get_args(annotation):
            yield from _members(member, marks)
    elif annotation is not NoneType:
        yield annotation, marks


def _mark(marks: tuple[Any, ...], *names: str) -> float | None:
    values = (getattr(mark, name, None) for mark in marks for name in names)
    return next((value for value in values if isinstance(value, int | float)), None)


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and not get_args(kind) and issubclass(kind, BaseModel)
