"""Playing an exhibition without a screen, in a process of its own, to see what it needs."""

import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

from pellucid.bundle.distributions import distributions_of
from pellucid.bundle.reads import LIBRARIES, Read, Source, Watcher, is_installed
from pellucid.bundle.references import Reference, absolute, check_present, references_in
from pellucid.bundle.startup import use_bundled_files
from pellucid.common.errors import UserError
from pellucid.common.inputs import guarding_inputs
from pellucid.common.typesetting.faces import FONT_SUFFIXES, font_folders
from pellucid.common.typesetting.missing import check_letters
from pellucid.common.typesetting.shaping import ShapedLine, shape
from pellucid.engine import Frame, Images
from pellucid.engine.camera.schedule import load_reader
from pellucid.engine.live.child import Child, ParentLink
from pellucid.engine.params import LookParams, fonts_of
from pellucid.engine.piece import Piece, blamed_on
from pellucid.engine.text.batch import check_scenes
from pellucid.engine.text.language import in_language, language_of
from pellucid.engine.venue.exhibition import read_exhibition
from pellucid.engine.venue.programme import Exhibit, Programme, ProgrammeLoader
from pellucid.engine.venue.proofreading import proofread
from pellucid.engine.words import Words, read_toml
from pellucid.explainers.study import Study
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.photographs.data_sets import DATA_SETS
from pellucid.sketches.photographs.installed import CREDITS, photos_folder
from pellucid.sketches.photographs.linked import links_of
from pellucid.sketches.photographs.links import Link

LONGEST_SECONDS = 600
"""For loading and trying one piece, which is as long as the kiosk would wait."""
_MOMENTS = 24
"""At how many moments of its performance a user's sketch is asked for its scene."""
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_SYSTEM = re.compile(r"^/(proc|sys|dev|etc|usr|System|Library)/|/(\.[^/]+|AppData|Library)/|^\w:/Windows/")


@dataclass
class Survey:
    """What an exhibition was seen to need. All paths are absolute."""

    references: list[Reference] = field(default_factory=list)
    """The parameters that are paths, which only a piece's own code can tell."""
    reads: dict[Path | None, set[Read]] = field(default_factory=dict)
    """The user's files, by the sketch that read them, or by None if Pellucid did."""
    fonts: set[Path] = field(default_factory=set)
    """The installed ones that were drawn with."""
    weights: set[Path] = field(default_factory=set)
    """Files in the cache of the model hub."""
    photographs: set[Link] = field(default_factory=set)
    """The published photos that its studies link, whether installed or not."""
    distributions: set[str] = field(default_factory=set)
    """The names of the installed packages that its pieces import or come from."""
    uses_camera: bool = False
    titles: list[str] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def survey_of(file: Path, bundle: Path | None = None, originals: Collection[Path] = ()) -> Survey:
    """Load each piece of this exhibition, prepare it, and set its words.

    With a `bundle`, do so as that would. Nothing is then imported from the folders of the `originals` of its sketches.
    """
    with tempfile.TemporaryDirectory() as scratch:
        child, piece, since = (
            Child(partial(_report, file, bundle, set(originals)), Path(scratch)),
            file.name,
            time.monotonic(),
        )
        try:
            while not child.gone and time.monotonic() < since + LONGEST_SECONDS:
                match message := child.receive(0.1):
                    case str():
                        piece, since = message, time.monotonic()
                    case Survey():
                        return message
                    case UserError():
                        raise message
        finally:
            child.end()
    raise UserError(f"Loading '{piece}' {'crashed' if child.gone else 'hung'}. Try it with 'pellucid doctor'.")


def _report(file: Path, bundle: Path | None, originals: set[Path], link: ParentLink) -> None:
    """Send the name of each piece as it is begun, and then the survey or an error."""
    os.chdir(file.parent)
    sys.dont_write_bytecode, sys.stdout = True, sys.stderr
    if bundle:
        use_bundled_files(str(bundle))
        folders = {sketch.resolve().parent for sketch in originals}
        sys.path = [entry for entry in sys.path if Path(entry).resolve() not in folders]
    try:
        with guarding_inputs() as inputs:
            link.send(_Surveyor(file, inputs, link).run())
    except UserError as error:
        link.send(UserError(str(error)))


class _Surveyor:
    def __init__(self, file: Path, inputs: set[Path], link: ParentLink) -> None:
        self._file, self._inputs, self._link = file, inputs, link
        self._watcher, self._survey, self._modules = Watcher(), Survey(), set[str]()
        self._exhibition, self._written = read_exhibition(file), read_toml(file)
        self._seen, self._packaged = set(sys.modules), list[Path]()

    def run(self) -> Survey:
        loader, exhibits = ProgrammeLoader(self._exhibition, load_piece), []
        self._collect(None)
        for index, name in enumerate(loader.entries):
            self._link.send(name)
            exhibit = loader.exhibit(name)
            assert exhibit
            self._try(index, exhibit, loader.programme([exhibit]))
            exhibits.append(exhibit)
        survey = self._survey
        survey.notes += [text for level, _, text in proofread(loader.programme(exhibits)) if level == "fix"]
        # Last, since the first use of published weights downloads them.
        for exhibit in exhibits:
            if exhibit.piece.sketch.camera and self._exhibition.camera.source is not None:
                self._link.send(exhibit.name)
                self._load_reader(exhibit)
        self._collect(None)
        modules = self._modules - sys.stdlib_module_names - {"pellucid"}
        survey.distributions |= {name for module in modules for name in distributions_of(module)}
        return survey

    def _try(self, index: int, exhibit: Exhibit, alone: Programme) -> None:
        piece, survey = exhibit.piece, self._survey
        settings = self._written["pieces"][index].get("set", {}) if "pieces" in self._written else {}
        survey.references += references_in(settings, piece.params, ("pieces", index, "set"))
        check_present(survey.references, self._file)
        source = Source(absolute(piece.source)) if piece.source else None
        # A study's captions and a sketch's own texts are not among the words, and may never be shown.
        others = [json.dumps(self._written, ensure_ascii=False, default=str), *(source.texts if source else ())]
        if isinstance(study := piece.study, Study):
            others += [json.dumps(study.facts, ensure_ascii=False, default=str), *study.provenance.credits]
            others += piece.words.credits.photographers
            survey.photographs.update(links_of(study))
            survey.credits += [line for line in study.provenance.credits if line not in survey.credits]
        try:
            _view(piece, exhibit.words)
            for words, controls in zip(exhibit.words, alone.control_words, strict=True):
                shown = [*words.sentences.values(), *words.names.values()]
                check_letters(_set(piece, words, shown) + _set(piece, controls, controls.sentences.values()))
                check_letters(_set(piece, controls, [language.name for language in self._exhibition.languages]))
                _set(piece, words, dict.fromkeys(_BEYOND_ASCII.findall(" ".join(others))))
        except UserError as error:
            raise UserError(f"In the piece '{exhibit.name}': {error}") from error
        survey.titles.append(exhibit.words[0].sentences.get("title") or exhibit.name)
        if not piece.source:
            self._add_plug_ins("pellucid.pieces", piece.name)
        if isinstance(study, Study):
            self._add_plug_ins("pellucid.studies", study.kind)
        self._collect(piece.source and absolute(piece.source), source)

    def _add_plug_ins(self, group: str, name: str) -> None:
        points = (point for point in entry_points(group=group) if point.name.lower() == name.lower())
        self._survey.distributions |= {point.dist.name for point in points if point.dist}

    def _load_reader(self, exhibit: Exhibit) -> None:
        piece, self._survey.uses_camera = exhibit.piece, True
        # The bundle has no torch unless a sketch imports it, so nothing here may lean on it.
        if "torch" not in self._modules:
            sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            load_reader(piece, self._exhibition.camera)
        except UserError as error:
            remark = " A bundle has no torch, even if this computer has." * ("torch" in str(error))
            raise UserError(f"In the piece '{exhibit.name}': {error}{remark}") from error
        if hub := sys.modules.get("huggingface_hub.constants"):
            cache = absolute(hub.HF_HUB_CACHE)
            kept = (path for path in self._watcher.opened if path.is_relative_to(cache) and path.is_file())
            self._survey.weights |= {path for path in kept if path.relative_to(cache).parts[1:2] == ("snapshots",)}
        self._collect(piece.source and absolute(piece.source))

    def _collect(self, sketch: Path | None, source: Source | None = None) -> None:
        """File what has been read since the last call under this sketch."""
        survey, homes = self._survey, [self._file.parent, *([sketch.parent] if sketch else [])]
        # Libraries read the system's and the user's settings, which each computer has for itself.
        seen = self._watcher.take()
        reads = {one for one in seen if any(map(one.path.is_relative_to, homes)) or not _is_system(one.path)}
        self._take_modules(source)
        for path in map(absolute, self._inputs):
            if library := next((one for one in LIBRARIES if path.is_relative_to(one)), None):
                self._modules.add(path.relative_to(library).parts[0])
            elif path.suffix.lower() in FONT_SUFFIXES and any(map(path.is_relative_to, font_folders())):
                survey.fonts.add(path)
            elif not is_installed(path) and Read(path, True) not in reads:
                reads.add(Read(path))
        self._inputs.clear()
        if source:
            reads |= source.reads
            self._modules |= source.imports
        own = {one for one in reads - {Read(path) for path in survey.weights} if one.path != self._file}
        # Installed photographs have their own place in a bundle.
        elsewhere = [*self._packaged, *(photos_folder() / part for part in (*DATA_SETS, CREDITS))]
        survey.reads.setdefault(sketch, set()).update(
            one for one in own if not any(map(one.path.is_relative_to, elsewhere))
        )

    def _take_modules(self, source: Source | None) -> None:
        """Give a sketch the loose modules that it has imported, and note where those of editable packages are."""
        for name in sys.modules.keys() - self._seen:
            self._seen.add(name)
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if not isinstance(file, str) or is_installed(path := absolute(file)) or not path.is_file():
                continue
            if distributions_of(top := name.partition(".")[0]):
                self._packaged.append(path.parent if path.stem == "__init__" else path)
                self._modules.add(top)
            elif source:
                source.add(path)


def _is_system(path: Path) -> bool:
    temporary = path.is_relative_to(tempfile.gettempdir())
    return not temporary and bool(_SYSTEM.search(path.as_posix()))


def _view(piece: Piece, versions: Iterable[Words]) -> None:
    """Ask for scenes in each language. Pellucid's own pieces have read all their files by the first."""
    performance = piece.perform()
    steps = range(_MOMENTS if piece.source else 0)
    for words in versions:
        for moment in (performance.best_moment, *(performance.length * step / _MOMENTS for step in steps)):
            with in_language(language_of(words)):
                frame = Frame(moment, moment, performance.length, live=True, words=words)
                scene = performance.view(piece.sketch.state, frame)
            check_scenes([(scene, 1.0)])
            shown = (batch.pictures for batch in scene.batches if piece.source and isinstance(batch, Images))
            with blamed_on(piece.source):
                for picture in {picture for pictures in shown for picture in pictures}:
                    picture.load()


def _set(piece: Piece, words: Words, texts: Iterable[str]) -> list[ShapedLine]:
    """These texts in each of the piece's fonts, in the language of these words."""
    fonts = [*fonts_of(piece.params), *([piece.params.sans_font] if isinstance(piece.params, LookParams) else [])]
    return [shape(text, replace(font, language=language_of(words))) for text in texts for font in fonts]
