"""A sketch's timing and parameters."""

from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python
from rich.table import Table

from pellucid.cli.terminal import console
from pellucid.common.text import quoted
from pellucid.engine.piece import Piece
from pellucid.engine.venue.exhibition import Entry


def summary_of(piece: Piece) -> dict[str, Any]:
    """A piece's name, seed, timing in seconds and parameters, as `inspect --json` prints them."""
    performance, values = piece.perform(), piece.params.model_dump(mode="json")
    fields = {field.alias or name: field for name, field in type(piece.params).model_fields.items()}
    return {
        "sketch": piece.name,
        "seed": piece.seed,
        "duration": performance.length,
        "best_moment": performance.best_moment,
        "parameters": {
            name: {"value": values[name], "help": field.description or ""}
            for name, field in fields.items()
            if name in values
        },
    }


def summary_without_running(entry: Entry) -> dict[str, Any]:
    """What an exhibition itself says of a user's sketch."""
    return {
        "sketch": Path(entry.piece).stem,
        "not_run": entry.piece,
        "seed": entry.seed,
        "duration": None,
        "best_moment": None,
        "parameters": {name: {"value": to_jsonable_python(value), "help": ""} for name, value in entry.set.items()},
    }


def print_summary(summary: dict[str, Any]) -> None:
    """Print a summary as one line and a table of parameters."""
    if file := summary.get("not_run"):
        timing = f"not run, since it is a program. If you trust that file, add: --sketch {quoted(file)}"
    else:
        timing = "{duration:.1f} s long, with its best moment at {best_moment:.1f} s".format(**summary)
    console.print(f"{summary['sketch']}, seed {summary['seed']}: {timing}")
    table = Table("--set", "value", "meaning", box=None, pad_edge=False)
    for name, parameter in summary["parameters"].items():
        table.add_row(name, as_typed(parameter["value"]), parameter["help"])
    console.print(table, soft_wrap=False)


def as_typed(value: object) -> str:
    """A parameter's JSON value as a user would give it to --set."""
    if isinstance(value, list):
        return ", ".join(map(as_typed, value))
    if isinstance(value, dict) and "sha256" in value:
        return str(value.get("file"))
    if isinstance(value, dict):
        return "; ".join(f"{name} = {as_typed(inner)}" for name, inner in value.items() if inner is not None)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
