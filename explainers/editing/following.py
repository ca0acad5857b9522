"""How a curator's edits pass from a study to the one that succeeds it."""

from collections.abc import Mapping
from dataclasses import replace

from pellucid.common.identity import match
from pellucid.common.text import counted, listed
from pellucid.explainers.editing.concept_edits import KINDS, best_first, choose_patches, concept_groups
from pellucid.explainers.editing.fingerprints import Fingerprints, fingerprint
from pellucid.explainers.editing.variant_edits import MOST_VARIANTS, is_withdrawn, stored_variants, with_variant
from pellucid.explainers.editing.withdrawal import withdraw, without_imported_copies
from pellucid.explainers.edits import read_edits, with_edits
from pellucid.explainers.portraits import open_picture, read_portraits
from pellucid.explainers.revisions import Inheritance, inherit
from pellucid.explainers.study import Study


def follow(study: Study, earlier: Study) -> Inheritance:
    """Give `study` the names, pictures and edits of `earlier`. Concepts are matched by cosine, and photos by sight."""
    inheritance = inherit(study, earlier)
    if study.kind not in KINDS or earlier.kind not in KINDS:
        return inheritance
    keys = match(earlier.identified().identities, study.identified().identities) if study.kind == earlier.kind else {}
    notes: list[str] = []
    study = _follow_hidden(inheritance.study, earlier, keys, notes)
    study = _follow_patches_and_variants(study, earlier, keys)
    return replace(inheritance, study=_follow_photos(study, earlier, notes), notes=tuple(notes))


def _follow_hidden(study: Study, earlier: Study, keys: Mapping[str, str], notes: list[str]) -> Study:
    if not (before := read_edits(earlier).hidden):
        return study
    own, groups = read_edits(study).hidden, concept_groups(study)
    hidden = {*own, *(keys[key] for key in before if key in keys)}
    for group in groups:
        if study.kind == "lens" and hidden.issuperset(group):
            hidden.remove(first := next(key for key in group if key not in own))
            notes.append(f"{first} is shown, since all other concepts of its class are hidden.")
    if lost := [f"{key} ({earlier.names[key].text})" for key in before if key not in keys and key in earlier.names]:
        notes.append(f"Found no match for the hidden {listed(lost, 12)}. Look whether anything like it is shown now.")
    notes.append(f"{counted(len(hidden), 'concept is', 'concepts are')} hidden.")
    return with_edits(study, hidden=tuple(key for group in groups for key in group if key in hidden))


def _follow_patches_and_variants(study: Study, earlier: Study, keys: Mapping[str, str]) -> Study:
    """A patch counts as the same if its bytes are. New ones come after those that were chosen."""
    present, with_variants = read_portraits(study), read_edits(earlier).variants
    for old, portrait in read_portraits(earlier).items():
        if (key := keys.get(old, "")) not in present:
            continue
        if portrait.spare_patches or list(portrait.patches) != sorted(portrait.patches, key=best_first):
            files = {study.files[file]: file for file in (*present[key].patches, *present[key].spare_patches)}
            chosen, spare = (
                [files[content] for file in each if (content := earlier.files[file]) in files]
                for each in (portrait.patches, portrait.spare_patches)
            )
            study = choose_patches(study, key, [*chosen, *(one for one in present[key].patches if one not in spare)])
        for variant in stored_variants(earlier, old) if old in with_variants else ():
            if not is_withdrawn(variant, study) and len(stored_variants(study, key)) < MOST_VARIANTS - 1:
                study, _ = with_variant(study, key, variant, earlier)
    return study


def _follow_photos(study: Study, earlier: Study, notes: list[str]) -> Study:
    before, own, photos = read_edits(earlier), read_edits(study), Fingerprints(study)
    marked = {
        key: fingerprint(open_picture(earlier, key)) for key in {*before.featured, *before.captions} & {*earlier.files}
    }
    moved = {key: found[0] for key, wanted in marked.items() if (found := photos.find(wanted))}
    if lost := len({*before.featured, *before.captions} - moved.keys()):
        notes.append(f"Found no match for {counted(lost, 'captioned or featured photo')}.")
    # Withdrawals are remembered even where they match nothing, since a later fit may have those photos again.
    withdrawn = tuple(dict.fromkeys((*own.withdrawn_fingerprints, *before.withdrawn_fingerprints)))
    study = with_edits(
        study,
        featured=tuple(dict.fromkeys((*own.featured, *(moved[key] for key in before.featured if key in moved)))),
        captions={moved[key]: one for key, one in before.captions.items() if key in moved} | own.captions,
        withdrawn_fingerprints=withdrawn,
    )
    new = (wanted for wanted in before.withdrawn_fingerprints if wanted not in own.withdrawn_fingerprints)
    if again := list(dict.fromkeys(key for wanted in new for key in photos.find(wanted))):
        notes.append(f"Withdrew {counted(len(again), 'photo')} again. Take such photos out of their folder too.")
    return without_imported_copies(withdraw(study, *again)) if withdrawn else study
