"""A sketch's timing and parameters."""

from typing import Any

from rich.table import Table

from pellucid.cli.terminal import console
from pellucid.engine.piece import Piece


def summary_of(piece: Piece) -> dict[str, Any]:
    performance, values = piece.perform(), piece.params.model_dump(mode="json")
    fields = {field.alias or name: field for name, field in type(piece.params).model_fields.items()}
    return {
        "sketch": piece.name,
        "seed": piece.seed,
        "duration": performance.length,
        "best_moment": performance.best_moment,
        "parameters": {
            name: {"value": values[name], "help": field.description or ""} for name, field in fields.items()
        },
    }


def print_summary(summary: dict[str, Any]) -> None:
    console.print(
        "{sketch}, seed {seed}: {duration:.1f} s long, with its best moment at {best_moment:.1f} s".format(**summary)
    )
    table = Table("--set", "value", "meaning", box=None, pad_edge=False)
    for name, parameter in summary["parameters"].items():
        table.add_row(name, as_typed(parameter["value"]), parameter["help"])
    console.print(table, soft_wrap=False)


def as_typed(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(as_typed, value))
    if isinstance(value, dict) and "sha256" in value:
        return str(value.get("file"))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
