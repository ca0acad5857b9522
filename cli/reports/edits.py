"""What can be chosen in a study, and what has been."""

from rich.table import Table
from rich.text import Text

from pellucid.cli.terminal import console
from pellucid.common.text import counted, listed
from pellucid.explainers import editing
from pellucid.explainers.study import Study

_MOST_LISTED = 20


def print_choices(study: Study) -> None:
    """A row for each concept that can be shown, and a few lines about the photos."""
    table = Table("Key", "Name", "Picture", "Patches", "Suggestions", box=None, pad_edge=False)
    pictures = editing.variants_by_concept(study)
    for concept in (one for one in editing.concepts(study) if one.in_use or one.hidden):
        variants = pictures.get(concept.key, [])
        picture = next((f"{one.number} of {len(variants)}" for one in variants if one.current), f"0 of {len(variants)}")
        patches = f"{len(concept.patches)} of {len(concept.patches) + len(concept.spare_patches)}"
        suggestions = "  ".join(f"#{number} {text}" for number, text in enumerate(concept.suggestions, 1))
        name = concept.name + " (hidden)" * concept.hidden
        table.add_row(*map(Text, (concept.key, name, picture, patches, suggestions)))
    console.print(table, soft_wrap=False)
    photos = editing.photos(study)
    held, captioned = sum(bool(one.file) for one in photos), sum(bool(one.caption) for one in photos)
    console.print(f"\nIt holds {held:,} of its {counted(len(photos), 'photo')}, and has captions for {captioned:,}.")
    for what, some in (
        ("Featured", [one.name or one.label for one in photos if one.featured]),
        ("Withdrawn", [one.label for one in photos if one.withdrawn]),
    ):
        if some:
            console.print(f"{what}: {listed(some, _MOST_LISTED)}.")
