"""What passes from a study to the one that succeeds it: typed names, chosen pictures, and what earlier exports need."""

import base64
import hashlib
import zlib
from dataclasses import dataclass, replace

from pydantic import BaseModel

from pellucid.common.identity import match
from pellucid.explainers.naming.suggestions import ALTERNATIVES, reconciled
from pellucid.explainers.portraits import with_chosen_pictures
from pellucid.explainers.study import MAX_INDEX_BYTES, Name, Study, damage_in

_BESIDES_NUMBERS = ("provenance", "names", "earlier_fits")


@dataclass(frozen=True)
class Inheritance:
    """A study with what it took over from an earlier one."""

    study: Study
    names: dict[str, str]
    """For each typed name that found its counterpart, the earlier key and the present one."""
    pictures: list[str]
    """The present keys of concepts that took over a chosen picture."""
    unmatched: dict[str, str]
    """By earlier key, the names of things with a typed name or a chosen picture that have no counterpart."""
    notes: tuple[str, ...] = ()
    """Sentences about the other edits, which `editing.follow` passes on."""


class EarlierState(BaseModel, frozen=True):
    """What a study's file held before it was changed, as far as an export of that file needs to know."""

    fit: str
    names: dict[str, str]
    content: str
    """A digest of everything but the names."""


def inherit(study: Study, earlier: Study) -> Inheritance:
    """Give `study` the typed names and chosen pictures of `earlier`, wherever it has the same class or concept."""
    before = earlier.identities_by_fit()[earlier.fit]
    keys = match(before, study.identities_by_fit()[study.fit]) if study.kind == earlier.kind else {}
    typed = [key for key, name in earlier.names.items() if not before[key].is_first_name(name.text)]
    followed = {key: keys[key] for key in typed if key in keys}
    study, pictures, unplaced = with_chosen_pictures(study.identified(), earlier, keys)
    study = reconciled(study, {new: earlier.names[old] for old, new in followed.items()})
    if keys:
        fits = {**study.earlier_fits, **earlier.identities_by_fit()}
        study = replace(study, earlier_fits={fit: keyed for fit, keyed in fits.items() if fit != study.fit})
    unmatched = {key: earlier.names[key].text for key in (*(key for key in typed if key not in keys), *unplaced)}
    return Inheritance(study, followed, pictures, unmatched)


def with_history(study: Study, earlier: Study, earlier_sha256: str) -> Study:
    """Note in `study` the names of the file that it replaces, so that exports of that file can still be remade.

    The note is encrypted with that file's SHA-256, which its exports hold. So a name that was changed because it was
    private cannot be read from the study alone.
    """
    same_numbers = _content(study) == _content(earlier)
    if not (same_numbers or shares_concepts(study, earlier.fit)):
        return study
    if same_numbers and all(getattr(study, part) == getattr(earlier, part) for part in _BESIDES_NUMBERS):
        return replace(study, history=earlier.history)  # The same command again gives the same bytes.
    names = {key: name.text for key, name in earlier.names.items()}
    state = EarlierState(fit=earlier.fit, names=names, content=_content(earlier))
    sealed = base64.b64encode(_cipher(zlib.compress(state.model_dump_json().encode()), earlier_sha256)).decode()
    return replace(study, history={**earlier.history, **study.history, _entry(earlier_sha256): sealed})


def as_exported(study: Study, sha256: str) -> tuple[Study, bool] | None:
    """The study with the names that the file of this hash had, and whether all else is as it was then.

    None if that file is no earlier state of this study.
    """
    if (sealed := study.history.get(_entry(sha256))) is None:
        return None
    with damage_in("its history"):
        content = zlib.decompressobj().decompress(_cipher(base64.b64decode(sealed), sha256), MAX_INDEX_BYTES)
        state = EarlierState.model_validate_json(content)
    fits = study.identities_by_fit()
    before = fits.get(state.fit, {})
    keys = {key: key for key in study.names} if state.fit == study.fit else match(before, fits[study.fit])
    names = {
        new: Name(text=state.names[old], source=study.names[new].source)
        for old, new in keys.items()
        if old in state.names and (state.fit == study.fit or not before[old].is_first_name(state.names[old]))
    }
    restored = replace(study.identified(), names={**study.names, **names}, exported_as=sha256)
    return restored, state.content == _content(study)


def shares_concepts(study: Study, fit: str) -> bool:
    """Whether that fit is the study's own or one that it succeeds, and some of its concepts are still there."""
    fits = study.identities_by_fit()
    before = fits.get(fit, {})
    return any(before[key].signature for key in match(before, fits[study.fit]))


def _content(study: Study) -> str:
    facts = {name: fact for name, fact in study.facts.items() if name != ALTERNATIVES}
    digest = hashlib.sha256(repr((study.fit, facts)).encode())
    # A study without concepts has one `fit` for every run, so its numbers have to tell.
    for name in () if "portraits" in study.facts else study.arrays:
        digest.update(study.arrays[name].tobytes())
    return digest.hexdigest()


def _entry(sha256: str) -> str:
    return hashlib.sha256(f"entry {sha256}".encode()).hexdigest()[:32]


def _cipher(content: bytes, sha256: str) -> bytes:
    """Encrypts and decrypts. A hash stands for one content, so no key stream serves two messages."""
    stream = hashlib.shake_256(f"key {sha256}".encode()).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(stream)).to_bytes(len(content))
