"""Which of the network's outputs may be said, in which words, and how sure the network has to be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pellucid.common.errors import UserError, suggest
from pellucid.explainers.mirror.everyday import EVERYDAY_THINGS
from pellucid.explainers.mirror.grids import Floats
from pellucid.explainers.mirror.reading import Answer
from pellucid.explainers.vision.names import comparable_name

CONFIDENT = 0.5
"""The least probability at which a word is said."""


def softmax(logits: Floats) -> Floats:
    """Probabilities from one picture's logits."""
    powers = np.exp(logits - logits.max())
    return np.asarray(powers / powers.sum(), np.float32)


def everyday_outputs(output_names: Sequence[str]) -> dict[str, tuple[int, ...]]:
    """For each everyday word that a network has, its outputs: those with ImageNet's name for it, or the word itself."""
    listed = {name: word for word, names in EVERYDAY_THINGS.items() for name in (word, *names)}
    words = {comparable_name(name): word for name, word in listed.items()}
    found: dict[str, tuple[int, ...]] = {}
    for output, name in enumerate(output_names):
        if word := words.get(comparable_name(name.partition(",")[0])):
            found[word] = (*found.get(word, ()), output)
    return dict(sorted(found.items()))


@dataclass(frozen=True)
class AnswerList:
    """The outputs that may be said, by number, each with its word. Outputs may share a word."""

    words: Mapping[int, str]

    def answer(self, probabilities: Floats, least: float = CONFIDENT) -> Answer | None:
        """The word for the network's first choice, if it has one and its outputs together are likely enough."""
        word = self.words.get(int(probabilities.argmax()))
        if word is None:
            return None
        probability = sum(float(probabilities[output]) for output, each in self.words.items() if each == word)
        return Answer(word, min(probability, 1)) if probability >= least else None

    def replaced(self, wanted: Sequence[str], output_names: Sequence[str]) -> "AnswerList":
        """The list of just the `wanted` answers, each a word of this list or the name of one of the outputs."""
        names = [comparable_name(name) for name in output_names]
        words: dict[int, str] = {}
        for each in wanted:
            name = comparable_name(each)
            outputs = [output for output, word in self.words.items() if comparable_name(word) == name]
            if not (outputs := outputs or [output for output, known in enumerate(names) if known == name]):
                hint = suggest(each, dict.fromkeys([*self.words.values(), *output_names]))
                raise UserError(f"The answers include '{each}', but the mirror's network has no such output. {hint}")
            words |= {output: self.words.get(output, output_names[output]) for output in outputs}
        return AnswerList(words)
