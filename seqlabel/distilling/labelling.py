"""Writes the teachers' corpus a part at a time, so that a run that is stopped loses little."""

import contextlib
import dataclasses
import functools
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import name_of, read_lines
from seqlabel.errors import InputError, OptionError, OutputError
from seqlabel.model import Model
from seqlabel.paths import AnyPath, GrainPath
from seqlabel.store.atomic import replacing, reporting
from seqlabel.store.recipe import Recipe
from seqlabel.tasks import TASKS, task_of
from seqlabel.tasks.base.examples import DistillSpec
from seqlabel.tasks.base.predict import Predictor
from seqlabel.training.progress import Progress

PART = 50_000  # characters that are labelled between two bookmarks


@dataclass(frozen=True)
class Bookmark:
    """The progress of a teachers' corpus, which is kept beside the corpus as JSON."""

    inputs: str = ""  # a digest of the teachers, and of the texts so far
    sha256: str = ""  # of the corpus so far
    texts: int = 0
    left_out: int = 0
    size: int = 0  # in bytes


class _Digests:
    """A bookmark's two digests, as the corpus grows."""

    def __init__(self, teachers: Sequence[str]) -> None:
        self._inputs, self._corpus = hashlib.sha256(), hashlib.sha256()
        self.add(teachers, b"")

    def add(self, texts: Sequence[str], content: bytes) -> None:
        self._inputs.update("".join(text + "\n" for text in texts).encode(errors="surrogatepass"))
        self._corpus.update(content)

    @property
    def digests(self) -> tuple[str, str]:
        return self._inputs.hexdigest(), self._corpus.hexdigest()


class Labelling:
    """The corpus that teachers write from raw text, with the bookmark that resumes it."""

    def __init__(
        self,
        teachers: Sequence[Model],
        raw: Sequence[AnyPath],
        encoding: str | None,
        path: AnyPath,
        grain: str = "",
    ) -> None:
        """`grain` is the student's grain that the corpus teaches, if it has several."""
        self._grain = grain
        self._teachers, self._raw, self._encoding = teachers, raw, encoding
        self.files = self._path, self._bookmark_path = Path(path), Path(f"{path}.bookmark")
        self.cards = list(map(_card_of, teachers))

    def run(self, recipe: Recipe, device: torch.device, progress: Progress) -> Corpus[Any]:
        spec = self._spec(recipe.task.kind)
        texts = [text for path in self._raw for text in self._texts(path, spec)]
        self._claim()
        mark, sums = self._resumed(texts)
        if mark.texts:
            progress.note(f"{self._path} has {mark.texts:,} of {len(texts):,} texts already")
        if mark.texts < len(texts):
            progress.note(f"labelling {len(texts) - mark.texts:,} texts into {self._path}")
        label = functools.partial(spec.label, _predictors_of(self._teachers, device))
        with (
            reporting(self._path),
            open(self._path, "a+b") as stream,
            progress.bar("labelling", mark.texts, len(texts)) as advance,
        ):
            stream.truncate(mark.size)
            for part in _parts(texts[mark.texts :]):
                entries = _entries(label, part)
                stream.write(content := "".join(entries).encode())
                stream.flush()
                os.fsync(stream.fileno())
                sums.add(part, content)
                done, left_out = mark.texts + len(part), mark.left_out + len(part) - len(entries)
                mark = Bookmark(*sums.digests, done, left_out, stream.tell())
                self._keep(mark)
                advance(len(part))
        if mark.left_out:
            progress.note(f"left out {mark.left_out:,} texts, for which there was no one answer")
        path = GrainPath(self._grain, self._path) if self._grain else self._path
        return task_of(recipe).examples.read(path, spec.format, "utf-8", {})

    def _spec(self, task: str) -> DistillSpec:
        if not (spec := TASKS[task].examples.distill):
            teachable = ", ".join(name for name, each in TASKS.items() if each.examples.distill)
            raise OptionError(f"raw text cannot teach {task}. It can teach {teachable}.")
        for teacher in self._teachers:
            if teacher.data.recipe.task.kind != task:
                raise OptionError(f"{teacher!r} cannot teach {task}. Name a teacher of that task.")
        return spec

    def _texts(self, path: AnyPath, spec: DistillSpec) -> list[str]:
        lines = filter(str.strip, read_lines(path, self._encoding))
        if not (texts := [text for line in lines for text in spec.cut(line)]):
            raise InputError(f"{name_of(path)}: found no text. Expected a paragraph a line.")
        return texts

    def _claim(self) -> None:
        """Start a bookmark. A file that has content and no bookmark is the user's, so refuse it."""
        if self._bookmark_path.exists():
            return
        if self._path.exists() and self._path.stat().st_size:
            raise OutputError(
                f"{self._path} has no bookmark, so no teacher wrote it, and it would be lost. Name "
                "a new file for the teachers' labels. Gold data goes to --train."
            )
        self._keep(Bookmark())

    def _keep(self, mark: Bookmark) -> None:
        with replacing(self._bookmark_path) as stream:
            stream.write(json.dumps(dataclasses.asdict(mark)).encode())

    def _resumed(self, texts: list[str]) -> tuple[Bookmark, _Digests]:
        """Return the stored bookmark if these teachers wrote the corpus so far from the first of
        these texts, and otherwise a new one. So text may be added at the end."""
        teachers = list(map(_identity_of, self._teachers))
        with contextlib.suppress(OSError, ValueError, TypeError):
            mark, sums = (
                Bookmark(**json.loads(self._bookmark_path.read_bytes())),
                _Digests(teachers),
            )
            sums.add(texts[: mark.texts], self._path.read_bytes()[: mark.size])
            if sums.digests == (mark.inputs, mark.sha256):
                return mark, sums
        return Bookmark(), _Digests(teachers)


def _entries(label: Callable[[list[str]], Iterable[str | None]], texts: list[str]) -> list[str]:
    distinct = sorted(set(texts), key=lambda text: (len(text), text))  # pads least
    found = dict(zip(distinct, label(distinct), strict=True))
    return [entry + "\n" for text in texts if (entry := found[text]) is not None]


def _parts(texts: list[str]) -> Iterator[list[str]]:
    start = size = 0
    for stop, text in enumerate(texts, 1):
        if (size := size + len(text)) >= PART or stop == len(texts):
            yield texts[start:stop]
            start, size = stop, 0


def _predictors_of(teachers: Sequence[Model], device: torch.device) -> list[Predictor]:
    """Return the predictors that label. Translators form one ensemble, and window networks stay on
    the CPU, where they are quicker."""
    overridable = teachers[0].predictor.overridable
    if "ensemble" in overridable:
        teachers = [teachers[0].with_options(ensemble=teachers[1:] or None)]
    is_cuda = device.type == "cuda"
    return [
        each.with_options(
            device=str(device) if is_cuda and not _is_window(each) else None,
            split_lines="tokenised" in overridable or None,  # a tagger gets a sentence a line
        ).predictor
        for each in teachers
    ]


def _is_window(teacher: Model) -> bool:
    data = teacher.data
    return data.runs_without_torch and data.recipe.encoder.kind == "window"


def _identity_of(teacher: Model) -> str:
    """Describe all that a teacher's answers depend on. Options that are not set are left out, as
    later releases may add more."""
    members = [teacher.data, *(teacher.overrides.ensemble or ())]
    overrides = vars(dataclasses.replace(teacher.overrides, device=None, ensemble=None))
    given = {name: value for name, value in overrides.items() if value is not None}
    fingerprints = [each.fingerprint() for each in members]
    return json.dumps([fingerprints, given], sort_keys=True, default=str)


def _card_of(teacher: Model) -> dict[str, Any]:
    """Return what a student's card says of a teacher."""
    card = teacher.card
    embedders = card["recipe"]["embedders"].values()
    return {
        "description": card.get("description", ""),
        "transformers": [each["model"] for each in embedders if each["kind"] == "transformer"],
        "terms": card.get("terms", ""),
        "sha256": teacher.data.archive().checksum,
    }
