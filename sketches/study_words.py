"""What a study gives a piece's words: its names, those of them that no visitor meets, and its credits."""

from collections.abc import Mapping

from pellucid.engine.words import NUMBER_WORDS, Credits, Words
from pellucid.explainers.acdte.schema import Facts as AcdteFacts
from pellucid.explainers.acdte.schema import concept_key
from pellucid.explainers.edits import Edits, read_edits
from pellucid.explainers.lens.schema import Facts as LensFacts
from pellucid.explainers.lens.schema import output_key
from pellucid.explainers.study import Study, damage_in, role_of
from pellucid.explainers.vision.schema import read_network_facts

_OUTPUTS_SHOWN = 3


def words_of(own: Mapping[str, str], study: Study | None, *, built_in: bool = False) -> Words:
    """A sketch's own sentences, with a study's own names. It is known which a `built_in` piece leaves out."""
    sentences = {**own, **NUMBER_WORDS}
    if study is None:
        return Words(sentences)
    names = {key: name.text for key, name in study.names.items()}
    # Another package's kind of study may use the same entries of its facts for something else.
    edits = read_edits(study) if study.kind in ("lens", "acdte") else Edits()
    unseen, credits = frozenset((*edits.hidden, *(_never_shown(study) if built_in else ()))), _credits_of(study, edits)
    return Words(sentences, names, study.fit, study.identities_by_fit(), unseen=unseen, credits=credits)


def _credits_of(study: Study, edits: Edits) -> Credits:
    """A network is named only if it is a published one, since a user's own may have a private name."""
    origin, names = None, {caption.photographer for caption in edits.captions.values()} - {""}
    if study.kind in ("lens", "acdte", "mirror"):
        from pellucid.sketches.photographs.linked import linked_photographers

        origin, names = read_network_facts(study).origin, names | linked_photographers(study)
    return Credits(
        data=tuple(study.provenance.credits),
        photographers=tuple(sorted(names, key=lambda name: (name.casefold(), name))),
        networks=(origin.model,) if origin and origin.stock else (),
    )


def _never_shown(study: Study) -> set[str]:
    """The concepts that ACDTE's tree does not ask about, or the outputs that no concept of LENS is shown leaning to."""
    with damage_in("its concepts"):
        if study.kind == "acdte":
            facts = AcdteFacts.model_validate(study.facts["acdte"])
            return set(map(concept_key, set(range(len(facts.concepts))) - set(facts.tree.concepts)))
        if study.kind == "lens":
            hidden, classes = read_edits(study).hidden, LensFacts.model_validate(study.facts["lens"]).classes
            shown = (one for group in classes for one in group.concepts if one.key not in hidden)
            leaned_to = {output_key(to.output) for one in shown for to in one.aligned[:_OUTPUTS_SHOWN] if to.cosine > 0}
            return {key for key in study.names if role_of(key) == "output"} - leaned_to
    return set()
