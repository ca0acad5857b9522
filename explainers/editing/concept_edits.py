"""A study's concepts as a curator sees them: hiding and naming them, and choosing their patches."""

from collections.abc import Sequence
from dataclasses import dataclass

from pellucid.common.errors import UserError, suggest
from pellucid.explainers import acdte, lens
from pellucid.explainers.edits import read_edits, with_edits
from pellucid.explainers.naming.suggestions import SUGGESTED, read_alternatives, reconciled
from pellucid.explainers.portraits import NamedConcept, Portrait, find_concept, read_portraits, with_portraits
from pellucid.explainers.study import Name, Study

KINDS = ("lens", "acdte")
"""The kinds of study that can be edited."""
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Concept(NamedConcept):
    """A concept of either kind of study. It has its portrait even if it is hidden."""

    group: str
    """The name of its class, or "" where all classes share their concepts."""
    share: float | None
    """In LENS, its own share of its class's score, hidden or not."""
    in_use: bool
    """False for a concept that ACDTE's tree never asks about."""
    suggestions: tuple[str, ...]
    """Other names for it, best first."""

    @property
    def spare_patches(self) -> tuple[str, ...]:
        """The names in `Study.files` of the patches that are not shown."""
        return self.portrait.spare_patches if self.portrait else ()


def check_editable(study: Study) -> None:
    """Refuse a study of a kind that has no concepts and photos to edit."""
    if study.kind not in KINDS:
        raise UserError(f"Only LENS and ACDTE studies can be edited, and this is a {study.kind} study.")


def concepts(study: Study) -> list[Concept]:
    """Every concept, hidden or not, in the study's order."""
    check_editable(study)
    portraits, others = read_portraits(study), read_alternatives(study)

    def described(one: NamedConcept, group: str, share: float | None, in_use: bool) -> Concept:
        named = one.key, one.name, one.source, portraits.get(one.key)
        return Concept(*named, group, share, in_use, others.get(one.key, ()), hidden=one.hidden)

    if study.kind == "lens":
        classes = lens.read_lens(study, with_hidden=True).classes
        return [described(one, group.name, one.share, True) for group in classes for one in group.concepts]
    explanation = acdte.read_explanation(study)
    asked = explanation.tree.concepts
    return [described(one, "", None, index in asked) for index, one in enumerate(explanation.concepts)]


def concept_key(study: Study, wanted: str) -> str:
    """The key of the concept with this key or name."""
    return find_concept(study, wanted, [key for group in concept_groups(study) for key in group])


def concept_groups(study: Study) -> list[list[str]]:
    """The concepts' keys: a list for each class in LENS, and one list in ACDTE."""
    check_editable(study)
    if study.kind == "lens":
        return [[one.key for one in group.whole.concepts] for group in lens.read_lens(study).classes]
    return [[one.key for one in acdte.read_explanation(study).concepts]]


def hide(study: Study, *wanted: str) -> Study:
    """Keep these concepts, given by key or name, from visitors. Each LENS class must keep one."""
    groups = concept_groups(study)
    keys = [key for group in groups for key in group]
    hidden = {*read_edits(study).hidden, *(find_concept(study, one, keys) for one in wanted)}
    for group in groups if study.kind == "lens" else ():
        if hidden.issuperset(group):
            raise UserError(f"That would hide all of {', '.join(group)}. A class needs one concept to show.")
    return with_edits(study, hidden=tuple(key for key in keys if key in hidden))


def show(study: Study, *wanted: str) -> Study:
    """Let visitors see these hidden concepts again."""
    keys = {concept_key(study, one) for one in wanted}
    return with_edits(study, hidden=tuple(key for key in read_edits(study).hidden if key not in keys))


def name(study: Study, key: str, text: str) -> Study:
    """Rename a class or a concept. A suggestion stays marked as model-labelled, but now follows a refit."""
    if key not in study.names:
        raise UserError(f"The study has nothing called '{key}'. {suggest(key, study.names)}")
    if not 0 < len(text := " ".join(text.split())) <= _LONGEST_NAME:
        raise UserError(f"A name has from 1 to {_LONGEST_NAME} letters.")
    if text == study.names[key].text:
        return reconciled(study, {key: study.names[key]})
    source = SUGGESTED if text in read_alternatives(study).get(key, ()) else "user"
    return reconciled(study, {key: Name(text=text, source=source)})


def choose_patches(study: Study, wanted: str, files: Sequence[str]) -> Study:
    """Show just these of a concept's patches, in this order. The others stay in the study as spare ones."""
    key, portrait = portrait_of(study, wanted)
    every = (*portrait.patches, *portrait.spare_patches)
    if unknown := [file for file in files if file not in every]:
        raise UserError(f"{unknown[0]} is not a patch of {key}.")
    spare = tuple(file for file in every if file not in files)
    chosen = portrait.model_copy(update={"patches": tuple(dict.fromkeys(files)), "spare_patches": spare})
    return with_portraits(study, {key: chosen}, {}, {})


def best_first(patch: str) -> tuple[int, str]:
    """The key that sorts a concept's patches as its explainer ranked them: their files are numbered so."""
    return len(patch), patch


def portrait_of(study: Study, wanted: str) -> tuple[str, Portrait]:
    """The key and the portrait of the concept with this key or name."""
    portraits = read_portraits(study)
    if (key := wanted if wanted in portraits and study.kind in KINDS else concept_key(study, wanted)) not in portraits:
        raise UserError(f"The study has neither a picture nor patches of {key}, since nothing shows it.")
    return key, portraits[key]
