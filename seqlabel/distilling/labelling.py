"""Writes the teachers' corpus a part at a time, so that a run that is stopped loses little."""

import dataclasses
import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath, name_of, read_lines
from seqlabel.corpus.report import digest
from seqlabel.distilling.votes import LESSONS, Lesson
from seqlabel.errors import InputError, OptionError
from seqlabel.model import Model
from seqlabel.store.atomic import replacing, reporting
from seqlabel.store.recipe import Recipe
from seqlabel.tasks import task_of
from seqlabel.tasks.tagging import Tagging
from seqlabel.training.progress import Progress

PART = 50_000  # characters that are labelled between two bookmarks


@dataclass(frozen=True)
class Bookmark:
    """How far the corpus has come. It lies beside that, as JSON."""

    inputs: str  # a digest of the teachers and the text
    texts: int = 0
    left_out: int = 0
    size: int = 0  # in bytes
    sha256: str = hashlib.sha256().hexdigest()


class Labelling:
    def __init__(
        self, teachers: Sequence[Model], raw: Sequence[AnyPath], encoding: str | None, path: AnyPath
    ) -> None:
        self._teachers, self._raw, self._encoding = teachers, raw, encoding
        self.files = self._path, self._bookmark_path = Path(path), Path(f"{path}.bookmark")
        self.cards = list(map(_card_of, teachers))

    def run(self, recipe: Recipe, device: torch.device, progress: Progress) -> Corpus[Any]:
        lesson = self._lesson(recipe.task.kind)
        texts = [text for path in self._raw for text in self._texts(path, lesson)]
        choices = [_choices_of(each) for each in self._teachers]
        mark = self._bookmark(digest([json.dumps(self.cards), *choices, *texts]))
        if mark.texts:
            progress.note(f"{self._path} has {mark.texts:,} of {len(texts):,} texts already")
        if mark.texts < len(texts):
            progress.note(f"labelling {len(texts) - mark.texts:,} texts into {self._path}")
            mark = self._label(lesson, texts, mark, device, progress)
        if mark.left_out:
            progress.note(f"left out {mark.left_out:,} texts, for which there was no one answer")
        return task_of(recipe).read(self._path, lesson.format, "utf-8", {})

    def _lesson(self, task: str) -> Lesson:
        if task not in LESSONS:
            raise OptionError(f"raw text cannot teach {task}. It can teach {', '.join(LESSONS)}.")
        for teacher in self._teachers:
            if teacher._contents.recipe.task.kind != task:
                raise OptionError(f"{teacher!r} cannot teach {task}. Name a teacher of that task.")
        return LESSONS[task]

    def _texts(self, path: AnyPath, lesson: Lesson) -> list[str]:
        lines = filter(str.strip, read_lines(path, self._encoding))
        if not (texts := [text for line in lines for text in lesson.cut(line)]):
            raise InputError(f"{name_of(path)}: found no text. Expected a paragraph a line.")
        return texts

    def _bookmark(self, inputs: str) -> Bookmark:
        """The stored one, if it is of these inputs and the corpus is as it says."""
        try:
            mark = Bookmark(**json.loads(self._bookmark_path.read_bytes()))
            written = self._path.read_bytes()[: mark.size]
        except (OSError, ValueError, TypeError):
            return Bookmark(inputs)
        is_true = (mark.inputs, mark.sha256) == (inputs, hashlib.sha256(written).hexdigest())
        return mark if is_true else Bookmark(inputs)

    def _label(
        self,
        lesson: Lesson,
        texts: list[str],
        mark: Bookmark,
        device: torch.device,
        progress: Progress,
    ) -> Bookmark:
        teachers = [_at_work(each, device) for each in self._teachers]
        with (
            reporting(self._path),
            open(self._path, "a+b") as stream,
            progress.bar("labelling", mark.texts, len(texts)) as advance,
        ):
            stream.truncate(mark.size)
            stream.seek(0)
            sha256 = hashlib.sha256(stream.read())
            for part in _parts(texts[mark.texts :]):
                distinct = sorted(set(part), key=lambda text: (len(text), text))  # pads least
                found = dict(zip(distinct, lesson.label(teachers, distinct), strict=True))
                entries = [entry + "\n" for text in part if (entry := found[text]) is not None]
                sha256.update(content := "".join(entries).encode())
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
                done, left_out = mark.texts + len(part), mark.left_out + len(part) - len(entries)
                mark = Bookmark(mark.inputs, done, left_out, stream.tell(), sha256.hexdigest())
                with replacing(self._bookmark_path) as draft:
                    draft.write(json.dumps(dataclasses.asdict(mark)).encode())
                advance(len(part))
        return mark


def _parts(texts: list[str]) -> Iterator[list[str]]:
    start = size = 0
    for stop, text in enumerate(texts, 1):
        if (size := size + len(text)) >= PART or stop == len(texts):
            yield texts[start:stop]
            start, size = stop, 0


def _at_work(teacher: Model, device: torch.device) -> Model:
    """A window network is quicker without torch."""
    is_moved = device.type == "cuda" and not teacher._contents.runs_without_torch
    return teacher.with_options(
        device=str(device) if is_moved else None,
        split_lines=isinstance(teacher._task, Tagging) or None,
    )


def _choices_of(teacher: Model) -> str:
    choices = teacher._choices
    members = [each.archive().checksum for each in choices.ensemble or ()]
    return ascii((dataclasses.replace(choices, device=None, ensemble=None), members))


def _card_of(teacher: Model) -> dict[str, Any]:
    """What a student's card says of it."""
    card = teacher.card
    embedders = card["recipe"]["embedders"].values()
    return {
        "description": card.get("description", ""),
        "transformers": [each["model"] for each in embedders if each["kind"] == "transformer"],
        "terms": card.get("terms", ""),
        "sha256": teacher._contents.archive().checksum,
    }
