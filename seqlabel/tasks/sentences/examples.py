"""Reads corpora of sentences, and labels each gap as a boundary or not."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.snippets import (
    Snippet,
    check_format,
    check_snippets,
    paragraphs_of,
    read_snippets,
)
from seqlabel.errors import InputError
from seqlabel.features.base import TrainingText
from seqlabel.runtime.classifier import TAGS
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.examples import DistillSpec, Examples
from seqlabel.tasks.base.gold import TaggedGaps, TaggedUnits
from seqlabel.tasks.base.voting import majority, whole_line
from seqlabel.tasks.sentences import layouts, noise, speech, weak_labels
from seqlabel.tasks.sentences.predict import BATCH, SentencePredictor
from seqlabel.text.normalise import Normaliser
from seqlabel.text.screen import Screen
from seqlabel.text.windows import Windows

_BEYOND = 3.3  # the network also trains on the gaps that the screen settles by less than this logit
_MIN_SAMPLE = 20_000  # gaps
_END, _PAUSE = 1, 2  # tags


def _voted_sentences(
    teachers: Sequence[SentencePredictor], paragraphs: list[str]
) -> Iterator[str | None]:
    for text in paragraphs:
        yield majority(["\n".join(each.split(text)) + "\n" for each in teachers])


class SentenceExamples(Examples):
    distill = DistillSpec("sentences", whole_line, _voted_sentences)

    check = staticmethod(check_snippets)
    check_format = staticmethod(check_format)

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Snippet]:
        return read_snippets(path, format, encoding)

    @classmethod
    def settings_for(
        cls, recipe: Recipe, sentences: Sequence[Snippet], base: Recipe | None
    ) -> dict[str, Any]:
        """A window network can neither gain structure nor lose it, so it keeps its shape."""
        if not (base and base.encoder.kind == recipe.encoder.kind == "window"):
            return {}
        old, new = map(SentencePredictor.options_of, (base, recipe))
        if old.has_structure == new.has_structure:
            return {}
        kept: tuple[str, ...] = ("unit", "at", "before", "after", "opener")
        kept += ("screen", "marked_screen", "blend", "min_unmarked")
        return {f"task.{key}": getattr(old, key) for key in kept} | {
            "embedders": base.table()["embedders"],
            "encoder.hidden": base.encoder.options["hidden"],
        }

    @classmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Snippet],
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> TaggedGaps | TaggedUnits:
        options = SentencePredictor.options_of(recipe)
        structure = options.learns_structure
        paragraphs = weak_labels.labelled(paragraphs_of(sentences), join=True, structure=structure)
        if not any(each.ends for each in paragraphs):
            raise InputError(
                "the training data has no sentence boundary within a paragraph. Expected a "
                "sentence a line with blank lines between paragraphs only, or running text."
            )
        if options.augment:
            paragraphs = noise.altered(paragraphs, options.augment, random, structure)
        if options.augment and options.has_structure:
            paragraphs = layouts.laid_out(paragraphs, options.augment, random)
        if options.speech:
            paragraphs = speech.transcripts(paragraphs, random)
        normaliser = base.normaliser if base else Normaliser.keeping_case()
        windows = Windows.of([each.text for each in paragraphs], options, normaliser)
        ends = _shifted(windows.starts, (p.ends for p in paragraphs))
        is_end = np.isin(windows.gaps, ends)
        is_unsure = np.isin(windows.gaps, _shifted(windows.starts, (p.unsure for p in paragraphs)))
        # Where the gold cuts before a stray closing bracket, the gap after it is not to blame.
        is_unsure |= ~is_end & np.isin(windows.gaps - 2, np.setdiff1d(ends, windows.gaps))
        windows, is_end = windows.only(~is_unsure), is_end[~is_unsure]
        if options.sequence:
            tags = is_end.astype(np.int8)
            if options.pauses:
                pauses = _shifted(windows.starts, (p.pauses for p in paragraphs))
                tags[np.isin(windows.gaps, pauses) & ~is_end] = _PAUSE
            return _tagged_units(windows, tags, options.tags, normaliser)

        tables = {}
        if options.has_screen:
            keys = windows.screen_keys()
            old = Screen(base.tables["screen"]) if base and base.tables else None
            smoothing = recipe.objective.options.get("smoothing", 0.0)
            screen = Screen.fit(keys, is_end * (1 - smoothing) + smoothing / TAGS, old)
            is_taught = _taught(np.abs(screen.odds(keys)) < windows.margins + _BEYOND, random)
            windows, is_end = windows.only(is_taught), is_end[is_taught]
            tables["screen"] = screen.weights

        is_seen = np.zeros(len(windows.units), bool)
        for chosen in np.array_split(
            np.arange(len(is_end)), 1 + len(is_end) * options.size // BATCH
        ):
            is_seen[windows.units_at(chosen)] = True
        starts = np.ones(len(windows.units), bool)
        text = TrainingText(windows.units, starts, starts, is_seen, normaliser)
        return TaggedGaps(text, windows, is_end.astype(np.int8), tables=tables)


def _tagged_units(windows: Windows, tags: Ints, count: int, normaliser: Normaliser) -> TaggedUnits:
    """Tag each unit by the gap after it. One with no labelled gap after it may have any tag."""
    units = windows.units
    gold = np.ones((len(units), count), bool)
    gold[windows.nexts - 1] = tags[:, None] == np.arange(count)
    everywhere, starts = np.ones(len(units), bool), np.zeros(len(units), bool)
    starts[units.offsets[:-1]] = starts[windows.nexts[tags == _END]] = True
    text = TrainingText(units, starts, everywhere, everywhere, normaliser)
    return TaggedUnits(text, gold, np.ones_like(gold))


def _taught(is_doubtful: Bools, random: "np.random.Generator") -> Bools:
    """Choose the gaps that the network trains on: all that the screen leaves in doubt, and a sample
    of the others, since on new text it will meet some gaps like those."""
    sample = max(is_doubtful.sum() / 4, _MIN_SAMPLE)
    return is_doubtful | (random.random(len(is_doubtful)) * (~is_doubtful).sum() < sample)  # type: ignore[no-any-return]


def _shifted(starts: Ints, offsets: Iterable[Sequence[int]]) -> Ints:
    pairs = zip(starts.tolist(), offsets, strict=True)
    return np.array([start + offset for start, each in pairs for offset in each], np.int64)
