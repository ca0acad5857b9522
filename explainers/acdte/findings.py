"""What `inspect` reports of an ACDTE study, and what is reported of one photo.

The TypedDicts are the JSON that is printed. In them, a class is its name and a concept is its key.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypedDict

import numpy as np

from pellucid.explainers.acdte.schema import KIND, Explanation, read_explanation
from pellucid.explainers.acdte.sentences import counterfactual_sentence, rule_sentence
from pellucid.explainers.acdte.tree import Bits, Rule, Test
from pellucid.explainers.naming.suggestions import read_alternatives
from pellucid.explainers.study import Provenance, Study


class ConceptTest(TypedDict):
    """That a photo has a concept, or lacks it."""

    concept: str
    name: str
    present: bool


RuleFindings = TypedDict(
    "RuleFindings",
    {"sentence": str, "class": str, "leaf": int, "tests": list[ConceptTest], "agreeing": int, "photos": int},
)
"""A `Rule`, with its sentence."""
CounterfactualFindings = TypedDict(
    "CounterfactualFindings",
    {"sentence": str, "class": str | None, "leaf": int | None, "flips": list[ConceptTest], "example": str | None},
)
"""A `Counterfactual`, with a training photo at its leaf as `example`. If there is none, only `sentence` is filled."""


class PhotoFindings(TypedDict):
    """One photo: the network's and the tree's answers, the rule that applies, and the smallest counterfactual."""

    photo: str
    network: str
    tree: str
    agrees: bool
    verdict: str
    """A sentence that says whether the two answers agree."""
    concepts: list[str]
    """Those that the photo has."""
    rule: RuleFindings
    counterfactual: CounterfactualFindings


@dataclass(frozen=True)
class Findings:
    """A study's tree and concepts, and how it was made."""

    explanation: Explanation
    provenance: Provenance

    @classmethod
    def of(cls, study: Study) -> "Findings":
        """The findings in a study, under the names that it has now."""
        return cls(read_explanation(study), study.provenance)

    @property
    def rules(self) -> list[tuple[RuleFindings, PhotoFindings | None]]:
        """Each rule with its clearest training photo, by class and then with the most photos first."""
        explanation = self.explanation
        rules = sorted(explanation.tree.rules.values(), key=lambda rule: (rule.answer, -rule.photos))
        return [(_rule_findings(explanation, rule), self._photo(explanation.example(rule.leaf))) for rule in rules]

    @property
    def query(self) -> PhotoFindings | None:
        """The photo that the user asked about, if any."""
        return self._photo(self.explanation.query)

    def as_json(self) -> dict[str, Any]:
        """What `inspect --json` prints."""
        explanation, alternatives = self.explanation, read_alternatives(self.explanation.study)
        return {
            "kind": KIND,
            "model": self.provenance.model,
            "credits": self.provenance.credits,
            "classes": list(explanation.classes),
            "restricted": explanation.restricted,
            "fitted_head": explanation.fitted_head,
            "segmenter": explanation.facts.segmenter,
            "depth": explanation.tree.depth,
            "neighbours": explanation.neighbours,
            "fidelity": asdict(explanation.fidelity),
            "concepts": [
                {
                    "key": concept.key,
                    "name": concept.name,
                    "source": concept.source,
                    "hidden": concept.hidden,
                    "alternatives": list(alternatives.get(concept.key, ())),
                    "in_tree": index in explanation.tree.concepts,
                    "segments": concept.segments,
                    "picture": concept.picture,
                    **explanation.facts.concepts[index].model_dump(mode="json"),
                }
                for index, concept in enumerate(explanation.concepts)
            ],
            "rules": [{**rule, "example": example} for rule, example in self.rules],
            "disagreements": [
                {
                    "photo": explanation.photo_name(row),
                    "held_out": bool(explanation.held_out[row]),
                    "network": explanation.classes[explanation.answers[row]],
                    "tree": explanation.classes[explanation.predictions[row]],
                }
                for row in np.flatnonzero(~explanation.agrees).tolist()
            ],
            "query": self.query,
            **explanation.edits.photos_as_json(explanation.photo_keys, explanation.photo_name),
        }

    def _photo(self, row: int | None) -> PhotoFindings | None:
        if row is None:
            return None
        stored = self.explanation
        return photo_findings(stored, stored.photo_name(row), stored.bits[row], int(stored.answers[row]))


def photo_findings(
    explanation: Explanation, name: str, bits: Bits, answer: int, toward: int | None = None
) -> PhotoFindings:
    """The findings for the photo called `name`. `answer` is the network's, and `toward` the counterfactual's goal.

    Both are indices of classes. Without `toward`, any other class will do.
    """
    rule, change = explanation.tree.rule(bits), explanation.tree.counterfactual(bits, toward)
    network, tree = explanation.classes[answer], explanation.classes[rule.answer]
    example = explanation.example(change.rule.leaf) if change else None
    return {
        "photo": name,
        "network": network,
        "tree": tree,
        "agrees": rule.answer == answer,
        "verdict": f"The network says {network}, and the tree agrees."
        if rule.answer == answer
        else f"The network says {network}, but the tree says {tree}, so this rule is not the network's reason.",
        "concepts": [explanation.concepts[index].key for index in np.flatnonzero(bits)],
        "rule": _rule_findings(explanation, rule),
        "counterfactual": {
            "sentence": counterfactual_sentence(explanation, change, toward),
            "class": explanation.classes[change.rule.answer] if change else None,
            "leaf": change.rule.leaf if change else None,
            "flips": _concept_tests(explanation, change.flips) if change else [],
            "example": None if example is None else explanation.photo_name(example),
        },
    }


def concept_photos(study: Study) -> dict[str, list[str]]:
    """For each concept's key, the files of the photos that have it: featured, then strongest, first."""
    explanation, found = read_explanation(study), {}
    for index, concept in enumerate(explanation.concepts):
        order = dict.fromkeys([*explanation.featured, *(-explanation.strengths[:, index]).argsort().tolist()])
        rows = (row for row in order if explanation.bits[row, index])
        found[concept.key] = [file for row in rows if (file := explanation.thumbnail(row))]
    return found


def _rule_findings(explanation: Explanation, rule: Rule) -> RuleFindings:
    return {
        "sentence": rule_sentence(explanation, rule),
        "class": explanation.classes[rule.answer],
        "leaf": rule.leaf,
        "tests": _concept_tests(explanation, rule.tests),
        "agreeing": rule.agreeing,
        "photos": rule.photos,
    }


def _concept_tests(explanation: Explanation, tests: Sequence[Test]) -> list[ConceptTest]:
    concepts = [explanation.concepts[test.concept] for test in tests]
    return [
        {"concept": concept.key, "name": concept.name, "present": test.present}
        for concept, test in zip(concepts, tests, strict=True)
    ]
