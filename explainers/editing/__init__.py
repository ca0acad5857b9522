"""A curator's changes to a LENS or ACDTE study. None of them refits it, and all work in the base install.

    change_study(Path("a.study"), lambda study: hide(study, "daisy-3"))

Each function gives a changed copy of a study, and `change_study` saves one. What they decide is kept as
`explainers.edits` describes, and the studies' readers act on it.
"""

from pellucid.explainers.editing.captions import CaptionReport, attach_captions, caption
from pellucid.explainers.editing.concept_edits import Concept, choose_patches, concepts, hide, name, show
from pellucid.explainers.editing.finding import PhotoFinder
from pellucid.explainers.editing.following import follow
from pellucid.explainers.editing.saving import change_study
from pellucid.explainers.editing.study_photos import StudyPhoto, feature, photos, unfeature
from pellucid.explainers.editing.variant_edits import (
    Variant,
    add_variant,
    choose_variant,
    drop_variants,
    variants,
    variants_by_concept,
)
from pellucid.explainers.editing.withdrawal import files_holding, withdraw
from pellucid.explainers.edits import Caption

__all__ = [
    "Caption",
    "CaptionReport",
    "Concept",
    "PhotoFinder",
    "StudyPhoto",
    "Variant",
    "add_variant",
    "attach_captions",
    "caption",
    "change_study",
    "choose_patches",
    "choose_variant",
    "concepts",
    "drop_variants",
    "feature",
    "files_holding",
    "follow",
    "hide",
    "name",
    "photos",
    "show",
    "unfeature",
    "variants",
    "variants_by_concept",
    "withdraw",
]
