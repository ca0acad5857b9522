from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("sklearn")

from pellucid.explainers.acdte import Node, Tree
from pellucid.explainers.acdte.stages import Cart, from_scikit_learn

CONCEPTS, CLASSES = 7, 4
EVERY_PHOTO = np.array(list(product([False, True], repeat=CONCEPTS)))


@st.composite
def fitted(draw):
    """A scikit-learn tree on noisy answers, in which one class may never occur, and ours made from it."""
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    bits = rng.random((draw(st.integers(1, 120)), CONCEPTS)) < 0.4
    answers = (bits @ rng.integers(0, 3, CONCEPTS) + (rng.random(len(bits)) < 0.2)) % draw(st.integers(1, 3)) + 1
    classifier = Cart(depth=draw(st.integers(1, 6)), rivals=2).classifier(bits, answers, seed=0)
    return classifier, from_scikit_learn(classifier, bits, answers, CLASSES)


@given(fitted())
def test_exactly_one_rule_fits_any_photo_and_it_gives_scikit_learns_answer(trees):
    classifier, tree = trees
    for bits, expected in zip(EVERY_PHOTO, classifier.predict(EVERY_PHOTO), strict=True):
        (rule,) = (rule for rule in tree.rules.values() if all(bits[t.concept] == t.present for t in rule.tests))
        assert rule == tree.rule(bits)
        assert rule.answer == expected


@given(fitted())
def test_no_question_is_asked_in_vain(trees):
    _, tree = trees
    for number, node in enumerate(tree.nodes):
        below = {rule.answer for rule in tree.rules.values() if number in [test.node for test in rule.tests]}
        assert len(below) > 1 or not node.children


@given(fitted(), st.sampled_from(list(EVERY_PHOTO)), st.none() | st.integers(0, CLASSES - 1))
def test_a_counterfactual_reaches_its_leaf_and_brute_force_finds_none_smaller(trees, bits, toward):
    classifier, tree = trees
    answers = classifier.predict(EVERY_PHOTO)
    wanted = answers != classifier.predict([bits])[0] if toward is None else answers == toward
    change = tree.counterfactual(bits, toward)
    if not wanted.any():
        assert change is None
        return
    assert tree.rule(change.apply(bits)) == change.rule
    assert change.rule.answer in answers[wanted]
    assert len(change.flips) == (EVERY_PHOTO[wanted] != bits).sum(axis=1).min()


@pytest.mark.parametrize(
    "nodes",
    [
        (),
        (Node((1,), 0, (0, 1)), Node((1,))),
        (Node((1,), None, (1, 2)), Node((1,)), Node((1,))),
        (Node((1,), 0, (1, 2)), Node((1,), 0, (3, 4)), Node((1,)), Node((1,)), Node((1,))),
    ],
)
def test_what_is_not_a_tree_is_refused(nodes):
    with pytest.raises(ValueError):
        Tree(nodes)
