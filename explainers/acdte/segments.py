"""Cutting a photo into segments: superpixels, the user's label masks, or a semantic model's regions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageOps

from pellucid.common.errors import UserError, suggest
from pellucid.common.photos.decoding import read_photo
from pellucid.explainers.acdte.detection import superpixels
from pellucid.explainers.acdte.masks import BACKGROUND_LABELS, VOID_ID, mask_names, read_mask
from pellucid.explainers.vision import require_explain_extra
from pellucid.explainers.vision.names import comparable_name
from pellucid.explainers.vision.networks.adapter import first_line
from pellucid.explainers.vision.networks.devices import choose_device
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.photos.photo import Photo, file_digest
from pellucid.explainers.vision.running.cache import digest

DEEPLAB = "google/deeplabv3_mobilenet_v2_1.0_513"
"""The model that `--segmenter deeplab` means."""
NO_SEGMENT = -1
_SEMANTIC_SIDE = 513
"""The side of the square that a semantic model is given, in pixels."""


@dataclass(frozen=True)
class Segmentation:
    """One photo, cut into segments."""

    ids: NDArray[np.integer[Any]]
    """Side x side: each pixel's segment number, over the square that the network sees. Negative where there is none."""
    labels: Mapping[int, str] = field(default_factory=dict)
    """What some of the numbers are called."""


class Segmenter(Protocol):
    """Anything that cuts photos into segments."""

    @property
    def name(self) -> str:
        """What a study calls it. It must hold no path, since studies are shared."""

    def key(self, photo: Photo) -> object:
        """Whatever the result depends on besides the photo, as JSON values, for the cache."""

    def segment(self, photo: Photo, pixels: Pixels) -> Segmentation:
        """The segments of `pixels`, which is the photo's square as the network sees it: side x side x 3 bytes."""


@dataclass(frozen=True)
class Slic:
    """About `count` SLIC superpixels. With a `labeller`, each is named after the label that covers most of it."""

    count: int = 15
    labeller: Segmenter | None = None

    @property
    def name(self) -> str:
        """What a study calls it."""
        return f"SLIC, named by {self.labeller.name}" if self.labeller else "SLIC"

    def key(self, photo: Photo) -> object:
        """The settings, for the cache."""
        return "slic", self.count, self.labeller and self.labeller.key(photo)

    def segment(self, photo: Photo, pixels: Pixels) -> Segmentation:
        """The superpixels of `pixels` (side x side x 3 bytes)."""
        ids = superpixels(pixels, self.count)
        if self.labeller is None:
            return Segmentation(ids)
        regions = self.labeller.segment(photo, pixels)
        labels = {}
        for number in np.unique(ids).tolist():
            covering, areas = np.unique(regions.ids[ids == number], return_counts=True)
            if label := regions.labels.get(int(covering[areas.argmax()])):
                labels[number] = label
        return Segmentation(ids, labels)


class LabelMasks:
    """A folder of PNGs named like the photos, in which a pixel's value is the number of its label."""

    name = "label masks"

    def __init__(
        self,
        folder: Path | str,
        names: Path | str | None = None,
        ignore: Sequence[int | str] = (),
        *,
        named: bool = True,
    ) -> None:
        """`names` is a file of the labels' names, and `ignore` lists labels, by name or number, that give no segment.

        Without `names`, a `classes.txt` in the folder or beside it is used. With `named` false, no names are read.
        """
        self._folder = Path(folder)
        self._owners: dict[Path, Photo] = {}
        # For each file name, the masks that have it, each with the names of the folders between `folder` and it.
        self._files: dict[str, dict[Path, list[str]]] = defaultdict(dict)
        for path in sorted(self._folder.rglob("*.[pP][nN][gG]")):
            self._files[comparable_name(path.stem)][path] = [
                comparable_name(part) for part in path.relative_to(self._folder).parts[:-1]
            ]
        if not self._files:
            raise UserError(f"{folder} holds neither PNG masks nor a model's config.json. Check --segmenter.")
        beside = [self._folder / "classes.txt", self._folder.resolve().parent / "classes.txt"]
        names = names or next((path for path in beside if path.is_file()), None)
        masks = [path for paths in self._files.values() for path in paths]
        self._labels = mask_names(Path(names), masks, ignore) if names and named else {}
        self.ignored = _ignored_ids(self._labels, ignore)
        self.ignored += [number for number, name in self._labels.items() if comparable_name(name) in BACKGROUND_LABELS]
        self.ignored += [VOID_ID] if named and VOID_ID not in self._labels else []

    def key(self, photo: Photo) -> object:
        """The mask's content and the labels, for the cache. Raises `UserError` if the photo has no mask."""
        return "masks", file_digest(self.mask_of(photo)), self._labels, self.ignored

    def mask_of(self, photo: Photo) -> Path:
        """The mask with the photo's name; of several, the one whose folders are most like the photo's."""
        own = [comparable_name(part) for part in photo.path.absolute().parent.parts]
        similarity = {
            path: (folders[-1:] == own[-1:], sum(part in own for part in folders))
            for path, folders in self._files.get(comparable_name(photo.path.stem), {}).items()
        }
        most = max(similarity.values(), default=None)
        found = [path for path in similarity if similarity[path] == most]
        if len(found) != 1:
            problem = "no mask" if not found else "several masks"
            raise UserError(
                f"There is {problem} for {photo.name} in {self._folder}. "
                f"Each photo needs one, as {Path(photo.name).with_suffix('.png')}."
            )
        if (owner := self._owners.setdefault(found[0], photo)).digest != photo.digest:
            raise UserError(
                f"{owner.name} and {photo.name} would share the mask {found[0]}. "
                "Give each its own, in class folders like the photos'."
            )
        return found[0]

    def segment(self, photo: Photo, pixels: Pixels) -> Segmentation:
        """One segment for each label in the photo's mask, which is cropped and scaled as `pixels` was."""
        path = self.mask_of(photo)
        values = read_mask(path)
        width, height = read_photo(photo.path, at_least=len(pixels)).size
        if abs(values.shape[1] / values.shape[0] * height / width - 1) > 0.02:
            raise UserError(
                f"The mask {path} has another shape than {photo.name}. Draw it on the whole, upright photo."
            )
        square = ImageOps.fit(Image.fromarray(values.astype(np.int32)), pixels.shape[:2], Image.Resampling.NEAREST)
        ids = np.asarray(square)
        return Segmentation(np.where(np.isin(ids, self.ignored), NO_SEGMENT, ids), self._labels)


class SemanticModel:
    """DeepLab, or any other semantic segmentation model that transformers loads, by its id or from its folder."""

    def __init__(self, source: str, ignore: Sequence[int | str] = (), device: str | None = None) -> None:
        require_explain_extra("transformers")
        from transformers import AutoImageProcessor, AutoModelForSemanticSegmentation

        self._device = choose_device(device)
        try:
            self._processor = AutoImageProcessor.from_pretrained(source, trust_remote_code=False)
            self._model, loading = AutoModelForSemanticSegmentation.from_pretrained(
                source, trust_remote_code=False, output_loading_info=True
            )
        except Exception as error:  # The hub's client raises its own kinds, and those of its HTTP library.
            raise UserError(
                f"Cannot load the segmenter {source} ({first_line(error)}). Check the name and the connection, "
                "or download it elsewhere and give its folder."
            ) from error
        if any(not key.endswith("num_batches_tracked") for key in loading["missing_keys"]):
            raise UserError(f"{source} has no trained segmentation head. Give a semantic segmentation model.")
        self.name = f"a {self._model.config.model_type} model" if Path(source).is_dir() else source
        self._model.to(self._device).eval()
        names = {int(number): name.partition(",")[0].strip() for number, name in self._model.config.id2label.items()}
        self.ignored = _ignored_ids(names, ignore)
        self._labels = {
            number: name for number, name in names.items() if comparable_name(name) not in BACKGROUND_LABELS
        }

    @cached_property
    def _fingerprint(self) -> str:
        weights = (value.cpu().float().numpy() for value in self._model.state_dict().values())
        return digest(self._processor.to_json_string(), *weights)

    def key(self, photo: Photo) -> object:
        """The model's fingerprint and the labels, for the cache."""
        return "semantic", self._fingerprint, self._labels, self.ignored

    def segment(self, photo: Photo, pixels: Pixels) -> Segmentation:
        """One segment for each label that the model finds, at the size of `pixels`."""
        # The same square as the network's, but with the detail that segmenters are trained on. A centre crop,
        # which MobileNet's processor makes by default, would shift every boundary.
        square = Image.fromarray(photo.square(_SEMANTIC_SIDE))
        inputs = self._processor(images=square, do_center_crop=False, return_tensors="pt").to(self._device)
        with torch.inference_mode():
            logits = self._model(**inputs).logits.float()
            ids = torch.nn.functional.interpolate(logits, pixels.shape[:2], mode="bilinear").argmax(1)[0].cpu().numpy()
        return Segmentation(np.where(np.isin(ids, self.ignored), NO_SEGMENT, ids), self._labels)


def choose_segmenter(
    source: str,
    shapes: str | None = None,
    names: Path | str | None = None,
    ignore: Sequence[int | str] = (),
    device: str | None = None,
    *,
    reference: bool = False,
) -> Segmenter:
    """The segmenter that the command line's options describe. `shapes` is "superpixels" or "regions"."""
    if source.lower() == "slic":
        if shapes == "regions" or names or ignore:
            raise UserError("SLIC has no labels. Give label masks or a model with --segmenter.")
        return Slic()
    labelled = labelled_segmenter(source, names, ignore, device)
    # Most models give a photo only a few regions, one of them all its background.
    regions = shapes == "regions" if shapes else reference or isinstance(labelled, LabelMasks)
    return labelled if regions else Slic(labeller=labelled)


def labelled_segmenter(
    source: str,
    names: Path | str | None = None,
    ignore: Sequence[int | str] = (),
    device: str | None = None,
    *,
    named: bool = True,
) -> LabelMasks | SemanticModel:
    """The segmenter that a user means by `deeplab`, a model's id, a model's folder, or a folder of masks."""
    folder = Path(source)
    if folder.is_dir() and not (folder / "config.json").is_file():
        return LabelMasks(folder, names, ignore, named=named)
    if names:
        raise UserError("--mask-labels names the numbers in label masks. Give their folder with --segmenter.")
    if source.lower() == "deeplab" and not folder.is_dir():
        source = DEEPLAB
    elif not folder.is_dir() and (len(folder.parts) != 2 or folder.parent.exists()):
        raise UserError(
            f"There is no folder {source}. --segmenter takes slic, deeplab, a folder of label masks, "
            "or a segmentation model's id (owner/name) or folder."
        )
    return SemanticModel(source, ignore, device)


def _ignored_ids(labels: Mapping[int, str], ignore: Sequence[int | str]) -> list[int]:
    ids = []
    for entry in map(str, ignore):
        named = [number for number, name in labels.items() if comparable_name(name) == comparable_name(entry)]
        if not named and not entry.isdecimal():
            raise UserError(f"There is no label '{entry}' to ignore. {suggest(entry, labels.values())}")
        ids += named or [int(entry)]
    return ids
