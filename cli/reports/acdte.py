"""An ACDTE study's rules and counterfactuals, as sentences."""

from typing import TYPE_CHECKING

from rich.table import Table

from pellucid.cli.terminal import console
from pellucid.common.text import counted, listed

if TYPE_CHECKING:  # `--help` imports this module.
    from pellucid.explainers.acdte.findings import Findings, PhotoFindings
    from pellucid.explainers.acdte.new_photo import AcdtePhotoFindings


def print_findings(findings: "Findings") -> None:
    """The summary, every rule with a counterfactual, the concepts and the credits."""
    print_summary(findings)
    console.print("\nRules, each with the smallest change that gives one of its photos another answer:")
    for rule, example in findings.rules:
        console.print(f"\n{rule['sentence']}")
        if example:
            console.print(f"    {example['photo']}: {example['counterfactual']['sentence']}")
    table, unused = Table("Key", "Concept", "Named by", "Segments", "Photos", box=None, pad_edge=False), []
    for index, concept in enumerate(findings.explanation.concepts):
        if index in findings.explanation.tree.concepts:
            table.add_row(concept.key, concept.name, concept.source, str(concept.segments), str(concept.photos))
        else:
            unused.append(concept.name)
    if table.rows:
        console.print()
        console.print(table)
    if unused:
        console.print(f"\nConcepts that the tree does not ask about: {listed(unused, 20, '; ')}.")
    if hidden := [f"{concept.key} ({concept.name})" for concept in findings.explanation.concepts if concept.hidden]:
        console.print(f"\nHidden, so that visitors see any question without name or picture: {', '.join(hidden)}.")
    for credit in findings.provenance.credits:
        console.print(f"\n{credit}")


def print_summary(findings: "Findings") -> None:
    """The network, the size of the tree, how often it gives the network's answer, and the query if there is one."""
    explanation = findings.explanation
    tree, fidelity = explanation.tree, explanation.fidelity
    head = " with a head fitted to the folders" if explanation.fitted_head else ""
    among = "only among" if explanation.restricted else "among"
    console.print(f"{findings.provenance.model}{head}, choosing {among} {', '.join(explanation.classes)}.")
    near = f", fitted to the {explanation.neighbours} photos nearest the query" if explanation.neighbours else ""
    console.print(
        f"A tree of depth {tree.depth} with {counted(len(tree.rules), 'rule')}{near}. "
        f"It asks about {len(tree.concepts)} of {len(explanation.concepts)} concepts."
    )
    training = f"{fidelity.training:.0%} of {fidelity.training_count} training photos"
    if fidelity.held_out is None:
        console.print(f"It gives the network's answer for {training}. No held-out photo is near enough to test it on.")
    else:
        console.print(
            f"It gives the network's answer for {fidelity.held_out:.0%} of {fidelity.held_out_count} held-out "
            f"photos, and {training}. Always giving the commonest answer would score {fidelity.baseline:.0%}."
        )
    if query := findings.query:
        console.print(f"\n{query['photo']}: {query['verdict']}")
        _print_reasons(query)


def print_photo(found: "AcdtePhotoFindings") -> None:
    """A new photo's answer, its rule and its counterfactual."""
    console.print(f"{found['photo']}: {found['verdict']}")
    if found["unrestricted"]:
        choices = ", ".join(found["choices"])
        console.print(f"It had to choose among {choices}. Of all its outputs it prefers '{found['unrestricted']}'.")
    _print_reasons(found)


def _print_reasons(found: "PhotoFindings") -> None:
    console.print(f"Rule: {found['rule']['sentence']}")
    change = found["counterfactual"]
    example = f" An example is {change['example']}." if change["example"] else ""
    console.print(f"Counterfactual: {change['sentence']}{example}")
