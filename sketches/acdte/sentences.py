"""Choosing among the sentences of `words.py`, and filling their blanks from the study."""

from pellucid.engine import Words, shortened
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.photo_tree import Journey, PhotoTree, VisitorThread
from pellucid.sketches.acdte.shot import Topic

_MOST_LETTERS = 64
_LEAST_PURITY = 0.75
"""The share of a leaf's photos that the classes in its name must account for."""


def class_name(tree: PhotoTree, words: Words, index: int) -> str:
    """What visitors read for a class."""
    return shortened(words.name(tree.explanation.class_keys[index]), _MOST_LETTERS)


def leaf_name(tree: PhotoTree, words: Words, leaf: int) -> str:
    """The tree's answer, and with it the network's commonest other where the photos that end here are mixed."""
    answer, others = tree.nodes[leaf].answer, tree.class_counts[leaf].copy()
    enough, own = _LEAST_PURITY * others.sum(), others[answer]
    if own >= enough:
        return class_name(tree, words, answer)
    others[answer] = 0
    return words(
        "leaf_mixed" if own + others.max() >= enough else "leaf_very_mixed",
        first=class_name(tree, words, answer),
        second=class_name(tree, words, int(others.argmax())),
    )


def answers_of(tree: PhotoTree, journey: Journey) -> tuple[int, int] | None:
    """The big machine's class and the small one's, or None for a visitor's picture that may not be named."""
    big = journey.visitor.answer if journey.visitor else int(tree.explanation.answers[journey.photo])
    return None if big is None else (big, journey.rule.answer)


def question(tree: PhotoTree, words: Words, concept: int, present: bool | None) -> str:
    """The question about a concept, followed by its answer unless that is None."""
    key = "question" if present is None else "clause_yes" if present else "clause_no"
    return words(key, concept=_concept_name(tree, words, concept))


def sentence(assets: Assets, words: Words, topic: Topic, journey: Journey | None = None) -> str:
    """The sentence on a topic that is true of this study, its pictures and this journey."""
    tree, pictures = assets.tree, assets.pictures
    explanation, fidelity = tree.explanation, tree.explanation.fidelity
    key: str = topic
    match topic, journey:
        case "guess" | "wrong_turn", Journey(photo):
            return words(key, network=class_name(tree, words, int(explanation.answers[photo])))
        case "disagreements", _ if len(assets.shown_strays) == 1:
            key = "disagreement_beads" if pictures.in_beads(assets.shown_strays[0]) else "disagreement_photo"
        case "disagreements", _ if assets.shown_strays:
            key = "disagreements_beads" if any(map(pictures.in_beads, assets.shown_strays)) else "disagreements_photos"
        case "threads", _:
            key = "photo_threads" if pictures.album.real else "answer_threads"
        case "no_questions", _:
            return words(key, answer=class_name(tree, words, tree.nodes[0].answer))
        case "fidelity", _ if fidelity.held_out is None:
            key = "fidelity_untested"
        case "fidelity", _ if explanation.neighbours is not None:
            key = "fidelity_near"
        case "verdict", Journey(rule=rule, visitor=VisitorThread() as visitor):
            if visitor.answer is None:
                return words("visitor_unnamed" if visitor.among_classes else "visitor_unlike")
            answer, network = (class_name(tree, words, each) for each in (rule.answer, visitor.answer))
            return words("agrees" if rule.answer == visitor.answer else "disagrees", answer=answer, network=network)
        case "visitor_few", _:
            return words(
                key if len(tree.main_leaves) > 1 else "visitor_one", answers=words.number(len(tree.main_leaves))
            )
        case "verdict", Journey(photo, rule):
            answer, network = (class_name(tree, words, int(each)) for each in (rule.answer, explanation.answers[photo]))
            if rule.tests and not any(test.present for test in rule.tests):
                return words("all_no", answer=answer)
            return words("agrees" if explanation.agrees[photo] else "disagrees", answer=answer, network=network)
        case "outcome", Journey(_, rule, flips, counterfactual) if counterfactual:
            one_flip = ("with", "with_same") if flips[0].present else ("without", "without_same")
            if_other, if_same = one_flip if len(flips) == 1 else ("changed", "changed_same")
            return words(
                if_same if counterfactual.answer == rule.answer else if_other,
                concept=_concept_name(tree, words, flips[0].concept),
                flips=words.number(len(flips)),
                other=class_name(tree, words, counterfactual.answer),
            )
    share, tested = fidelity.held_out, fidelity.held_out_count
    if share is None:
        share, tested = fidelity.training, fidelity.training_count
    numbers = {"count": len(tree), "tested": tested, "matched": share * tested}
    return words(key, **{name: words.number(number) for name, number in numbers.items()})


def _concept_name(tree: PhotoTree, words: Words, index: int) -> str:
    concept = tree.explanation.concepts[index]
    return shortened(words("hidden_concept") if concept.hidden else words.name(concept.key), _MOST_LETTERS)
