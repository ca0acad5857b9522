"""Writing corners into an exhibition's file, whose comments and layout stay."""

from collections.abc import Sequence
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, locked
from pellucid.common.inputs import forget_input
from pellucid.common.text import read_text
from pellucid.common.toml_text import with_sections, with_value
from pellucid.engine.venue.exhibition import Exhibition, read_exhibition
from pellucid.engine.venue.outputs import Output, displays_of
from pellucid.engine.words import MAX_FILE_BYTES


def outputs_of(exhibition: Exhibition) -> tuple[Output, ...]:
    """Its outputs. One that has none has its one screen to pin."""
    return exhibition.outputs or (Output(display=exhibition.screen.display),)


def save_outputs(file: Path, outputs: Sequence[Output], earlier: Sequence[Output]) -> None:
    """Save the corners and gammas that differ from the `earlier` ones. All else stays as the file has it by now."""
    with locked(file):
        exhibition, text = read_exhibition(file), read_text(file, MAX_FILE_BYTES)
        if displays_of(outputs_of(exhibition)) != displays_of(outputs):
            raise UserError(f"The outputs in {file} have been changed meanwhile, so nothing is saved.")
        if not exhibition.outputs:
            text = with_sections(text, "outputs", [{"display": exhibition.screen.display}])
        for index, (before, after) in enumerate(zip(earlier, outputs, strict=True)):
            for name, value in after.model_dump(mode="json", include={"corners", "gamma"}).items():
                if getattr(before, name) != getattr(after, name):
                    text = with_value(text, ("outputs", index, name), value)
        line_end = "\r\n" if b"\r" in file.read_bytes() else "\n"
        forget_input(file)
        with atomic_file(file, force=True) as scratch:
            scratch.write_text(text, "utf-8", newline=line_end)
