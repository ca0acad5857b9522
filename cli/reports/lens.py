"""A LENS study's findings, as tables."""

from typing import TYPE_CHECKING

from rich.table import Column, Table
from rich.text import Text

from pellucid.cli.terminal import console
from pellucid.common.text import counted

if TYPE_CHECKING:  # `--help` imports this module.
    from pellucid.explainers.lens import Findings, Lens, LensClass
    from pellucid.explainers.lens.new_photo import LensPhotoFindings


def print_findings(findings: "Findings") -> None:
    """A table of concepts for each class, with its legend and the credits."""
    from pellucid.explainers.naming.suggestions import SUGGESTED

    lens, provenance = findings.lens, findings.provenance
    head = " with a head fitted to the folders" if lens.fitted_head else ""
    draft = (
        " A draft, from a sample of any large class, with rough pictures." if provenance.settings.get("draft") else ""
    )
    console.print(f"The concepts of {provenance.model}{head}.{draft}")
    if provenance.settings.get("unfinished"):
        console.print("It is unfinished. If its command was stopped, run that again with --force.")
    suggested = {concept.key for group in lens.classes for concept in group.concepts if concept.source == SUGGESTED}
    for group in lens.classes:
        _print_class(lens, group, suggested)
    console.print("\nThe numbers after 'leans toward' and 'most like' are cosines.")
    if suggested:
        console.print("~ is model-labelled, from the concept's patches. 'pellucid words' lists alternatives.")
    console.print(f"* has a colour, since it leads in at least {counted(lens.colour_from, 'photo')}.")
    if not any(concept.coloured for group in lens.classes for concept in group.concepts):
        console.print("No concept does. Add photos, or lower --colour-from.")
    for credit in provenance.credits:
        console.print(credit)


def print_photo(found: "LensPhotoFindings") -> None:
    """What each concept adds to one photo's logit, largest first."""
    console.print(f"{found['photo']}: a logit of {found['logit']:.2f} for {found['class']}.")
    if not found["agrees"]:
        console.print(f"That is not the network's answer. Of all its outputs it prefers '{found['top_answer']}'.")
    table = _table("Key", "Concept", ">Adds", ">Sobol", ">Value")
    for concept in sorted(found["concepts"], key=lambda concept: -concept["importance"]):
        numbers = f"{concept['importance']:+.2f}", f"{concept['sobol']:.2f}", f"{concept['value']:.2f}"
        _add_row(table, concept["key"], concept["name"], *numbers)
    _add_row(table, "", "no concept", f"{found['rest']:+.2f}")
    _add_row(table, "", "bias", f"{found['bias']:+.2f}")
    console.print(table)


def _print_class(lens: "Lens", group: "LensClass", suggested: set[str]) -> None:
    console.print(f"\n{group.name}, {group.photos} photos")
    if not group.shares_of_logit:
        console.print("These are shares of the evidence, for and against, since shares of its logits would mislead.")
    table = _table("Key", ">Share", ">Sobol", ">Leads", "Concept")
    shares = group.rounded_shares(decimals=1)
    for rank, concept in enumerate(group.concepts):
        lines = [concept.name + " ~" * (concept.key in suggested)]
        if outputs := [f"{output.name} {output.cosine:.2f}" for output in concept.aligned[:2] if output.cosine > 0]:
            lines.append(f"  leans toward {', '.join(outputs)}")
        if similar := lens.similar_concepts(group.index, rank):
            lines.append(f"  most like {similar[0].key} {similar[0].cosine:.2f}")
        leads = f"{concept.dominant}{'*' if concept.coloured else ' '}"
        _add_row(table, concept.key, f"{shares.concepts[rank]:z.1%}", f"{concept.sobol:.2f}", leads, "\n".join(lines))
    _add_row(table, "", f"{'>' * shares.more}{shares.unexplained:.1%}", "", "", "unexplained")
    console.print(table)
    if hidden := [f"{one.key} ({one.name}, {one.share:z.1%})" for one in group.whole.concepts if one.hidden]:
        console.print(f"Hidden, and counted as unexplained: {', '.join(hidden)}.")


def _table(*headers: str) -> Table:
    """An empty table. A header that starts with > is of a column of numbers, which is aligned right."""
    columns = [
        Column(header.lstrip(">"), justify="right" if header[0] == ">" else "left", overflow="fold", no_wrap=i == 0)
        for i, header in enumerate(headers)
    ]
    return Table(*columns, box=None, pad_edge=False)


def _add_row(table: Table, *cells: str) -> None:
    """Add cells as plain text, so that brackets in a user's names are not read as markup."""
    table.add_row(*map(Text, cells))
