"""How an export was made."""

from pellucid.cli.reports.sketch import as_typed
from pellucid.cli.terminal import console
from pellucid.common.text import counted
from pellucid.engine.recipe import Recipe, Source


def print_recipe(recipe: Recipe) -> None:
    options = dict(recipe.export)
    _line(f"A {options.pop('command', 'recipe')} made with {recipe.made_with}")
    options.pop("format", None)
    if isinstance(size := options.get("size"), list):
        options["size"] = "x".join(map(str, size))
    _line("  " + _listed({**options, "aspect": f"{recipe.aspect:.4g}"}))
    if recipe.time is not None:
        _line(f"  at {recipe.time:.2f} s" + (", its best moment" if recipe.at_best_moment else ""))
    if recipe.visit:
        _line(f"  with a visit of {counted(len(recipe.visit.acts), 'gesture')} in {recipe.visit.duration:.1f} s")
    for part in recipe.pieces:
        _line(f"{part.name}, seed {part.seed}")
        if isinstance(part.sketch, Source):
            _line(f"  sketch: {_named(part.sketch)}, which runs only if you name it with --sketch")
        if part.study:
            _line(f"  study: {'the built-in ' * part.study_is_built_in}{_named(part.study)}")
        if part.starts:
            _line(f"  starting numbers of {counted(len(part.starts), 'generated run')}")
        if settings := _listed(dict(part.settings)):
            _line(f"  {settings}")


def _named(source: Source) -> str:
    return f"{source.file} (SHA-256 {source.sha256})"


def _listed(values: dict[str, object]) -> str:
    return "  ".join(f"{name}={as_typed(value)}" for name, value in values.items() if as_typed(value))


def _line(text: str) -> None:
    # An export may come from anyone, and a terminal obeys control codes.
    console.print("".join(letter if letter.isprintable() else "?" for letter in text))
