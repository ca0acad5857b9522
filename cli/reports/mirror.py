"""A mirror study's findings, in a few lines."""

from typing import TYPE_CHECKING

from pellucid.cli.terminal import console
from pellucid.common.text import counted, listed

if TYPE_CHECKING:  # `--help` imports this module.
    from pellucid.explainers.mirror import MirrorFindings

_MOST_WORDS_LISTED = 8


def print_findings(findings: "MirrorFindings") -> None:
    """The size of each stage's vocabulary, the stored readings' answers, what may be said, and the credits."""
    draft = " A draft, with rough pictures." if findings.provenance.settings.get("draft") else ""
    console.print(f"The vocabulary of {findings.network}, from {counted(findings.facts.photos, 'photo')}.{draft}\n")
    for number, stage in enumerate(findings.facts.stages, 1):
        concepts = counted(stage.concepts, "concept")
        console.print(f"Stage {number}: {concepts} of {stage.picture_size} pixels, for about {stage.cells:,} cells")
    answers = [stored.reading.answer for stored in findings.stored]
    named = (f"{answer.name} ({answer.probability:.0%})" if answer else "no word" for answer in answers)
    said = ", ".join(f"{number} {name}" for number, name in enumerate(named, 1))
    console.print(f"\n{counted(len(answers), 'stored reading')}: {said}.")
    if words := findings.words:
        console.print(f"It may say {counted(len(words), 'word')}: {listed(words, _MOST_WORDS_LISTED)}.")
    else:
        console.print("It names nothing unless an exhibition gives answers.")
    for credit in findings.credits:
        console.print(credit)
