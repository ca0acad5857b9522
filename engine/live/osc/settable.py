"""Which parameters a message may set. Anyone who can reach the port can send one, so it must never name a file."""

from collections.abc import Iterator, Sequence
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import JsonValue

from pellucid.common.errors import UserError
from pellucid.engine.live.osc.inbox import Argument
from pellucid.engine.params import BaseParams
from pellucid.engine.setting_types import FontName

_PLAIN = (bool, int, float, str, NoneType)
_LISTS = (list, tuple)


def value_for(params: type[BaseParams], name: str, arguments: Sequence[Argument]) -> JsonValue:
    """The parameter's value in a message's arguments. Only numbers, switches, texts, choices and lists can be set.

    That leaves out fonts, paths and whole sections, whose very checking may open a file.
    """
    fields = {field.alias or key: field for key, field in params.model_fields.items()}
    if name not in fields:
        raise UserError(f"The piece has no parameter {name!r}.")
    kinds = set(_kinds(fields[name].rebuild_annotation()))
    if not kinds <= {*_PLAIN, *_LISTS}:
        raise UserError(f"{name!r} is a file, a font or a section, which only --set or an exhibition can give.")
    if not arguments:
        raise UserError("It needs a value.")
    whole = int in kinds and float not in kinds
    values: list[JsonValue] = [round(one) if whole and isinstance(one, float) else one for one in arguments]
    return values if len(values) > 1 or (kinds & {*_LISTS} and not isinstance(values[0], str | None)) else values[0]


def _kinds(annotation: Any) -> Iterator[object]:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        yield from [FontName] if get_args(FontName)[1] in inner[1:] else _kinds(inner[0])
    elif origin is Literal:
        yield from map(type, inner)
    elif origin in (Union, UnionType, *_LISTS):
        yield from [origin] if origin in _LISTS else []
        yield from (kind for one in inner if one is not Ellipsis for kind in _kinds(one))
    elif isinstance(annotation, type) and issubclass(annotation, Enum):
        yield from (type(member.value) for member in annotation)
    else:
        yield origin or annotation
