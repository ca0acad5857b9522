"""How an export was made."""

from pellucid.cli.reports.sketch import as_typed
from pellucid.cli.terminal import console
from pellucid.common.text import counted
from pellucid.exports.recipes.schema import FileReference, Recipe


def print_recipe(recipe: Recipe) -> None:
    """Print the export's options, and each piece's seed, files and parameters."""
    options = dict(recipe.export)
    console.print(f"A {options.pop('command', 'recipe')} made with {recipe.made_with}")
    options.pop("format", None)
    if isinstance(size := options.get("size"), list):
        options["size"] = "x".join(map(str, size))
    console.print("  " + _listed({**options, "aspect": f"{recipe.aspect:.4g}"}))
    if recipe.time is not None:
        console.print(f"  at {recipe.time:.2f} s" + (", its best moment" if recipe.at_best_moment else ""))
    if recipe.visit:
        gestures = counted(len(recipe.visit.acts), "gesture")
        console.print(f"  with a visit of {gestures} in {recipe.visit.duration:.1f} s")
    if camera := recipe.camera:
        console.print(f"  camera: {_named(camera.source) if camera.source else 'a device, whose picture was not kept'}")
    for record in recipe.pieces:
        console.print(f"{record.name}, seed {record.seed}")
        if isinstance(record.sketch, FileReference):
            console.print(f"  sketch: {_named(record.sketch)}, which runs only if you name it with --sketch")
        if record.study:
            console.print(f"  study: {'the built-in ' * record.study_is_built_in}{_named(record.study)}")
        if record.photographs:
            console.print(f"  with {counted(record.photographs, 'installed photograph')}")
        if record.starts:
            console.print(f"  starting numbers of {counted(len(record.starts), 'generated run')}")
        if settings := _listed(dict(record.settings)):
            console.print(f"  {settings}")


def _named(source: FileReference) -> str:
    return f"{source.file} (SHA-256 {source.sha256})"


def _listed(values: dict[str, object]) -> str:
    return "  ".join(f"{name}={as_typed(value)}" for name, value in values.items() if as_typed(value))
