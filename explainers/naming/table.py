"""Embeddings of texts: from the table that ships for the general list, from the cache, or else from the model.

The whole list would keep a first study waiting for minutes. Run this module to bring the table up to date.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.naming.model import DEFAULT_MODEL, PICTURES_AT_ONCE, Embeddings, ImageTextModel, find_model
from pellucid.explainers.naming.topics import PHRASES, SUBJECTS
from pellucid.explainers.portraits import picture_pixels, read_portraits
from pellucid.explainers.study import Study, load_study
from pellucid.explainers.vision.running.cache import Cache, digest

TABLE = Path(__file__).with_name("table.npz")
"""Holds `model` (its fingerprint), `texts`, their `embeddings`, and `usual` (see `usual_patches`)."""
CLOSE_UP, PHOTO = "a close-up of {}", "a photo of {}"
"""How a phrase, and a topic's subject, are put to the model."""
GENERAL_TEXTS = (*map(CLOSE_UP.format, PHRASES), *map(PHOTO.format, SUBJECTS))
_BATCH_TEXTS = 16


def text_embeddings(model: ImageTextModel, texts: Sequence[str], cache: Cache, progress: Progress) -> Embeddings:
    """A row for each text. Each is cached by itself, so that a changed list costs only its new lines."""
    found = _shipped(model)
    keys = {text: digest("text embedding", model.fingerprint, text) for text in texts if text not in found}
    found |= {text: arrays["row"] for text, key in keys.items() if (arrays := cache.load(key)) is not None}
    missing = [text for text in keys if text not in found]
    for start in range(0, len(missing), _BATCH_TEXTS):
        batch = missing[start : start + _BATCH_TEXTS]
        for text, row in zip(batch, model.embed_texts(batch), strict=True):
            found[text] = row
            cache.store(keys[text], {"row": row})
        progress.update("Reading phrases", start + len(batch), len(missing))
    return np.stack([found[text] for text in texts]).astype(np.float32)


def usual_patches(model: ImageTextModel) -> Embeddings:
    """The mean embedding of many concepts' patches, or 0 for a model that the table is not for.

    Some phrases, such as "a tail" and "deep shadow", are near any blurred cutting. Taking this off corrects for that.
    """
    with np.load(TABLE) as table:
        return np.asarray(table["usual"] if table["model"] == model.fingerprint else 0, np.float32)


def write_table(studies: Sequence[Study] = ()) -> None:
    """Embed the general list with the default model. With `studies`, measure `usual_patches` anew on their concepts."""
    model = ImageTextModel(find_model(DEFAULT_MODEL, SILENT))
    rows = text_embeddings(model, GENERAL_TEXTS, Cache(None), SILENT).astype(np.float16)
    seen = [
        model.embed_pictures([picture_pixels(study, name)[..., :3] for name in names[:PICTURES_AT_ONCE]])
        for study in studies
        for portrait in read_portraits(study).values()
        if (names := portrait.patches)
    ]
    usual = np.mean(seen, axis=0) if seen else usual_patches(model)
    np.savez_compressed(TABLE, model=model.fingerprint, texts=GENERAL_TEXTS, embeddings=rows, usual=usual)


def _shipped(model: ImageTextModel) -> dict[str, Embeddings]:
    with np.load(TABLE) as table:
        if table["model"] != model.fingerprint:
            return {}
        return dict(zip(table["texts"].tolist(), table["embeddings"], strict=True))


if __name__ == "__main__":
    write_table([load_study(file) for file in sys.argv[1:]])
