"""Reads corpora of labelled spans, and spells their spans as a tag for each unit."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.spans import check_labels, layers_of, read_spans
from seqlabel.errors import InputError, excerpt
from seqlabel.features.base import TrainingText
from seqlabel.metrics.segmentation import score_words
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.examples import SEGMENTERS, DistillSpec, Examples, cutting_for, sample_of
from seqlabel.tasks.base.gold import TaggedUnits
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.base.voting import in_sentences, voted_records
from seqlabel.tasks.cutting import Cutter, bundled_data
from seqlabel.tasks.rows import Row, units_of
from seqlabel.tasks.tagging.predict import MAX_LABELS, TaggingPredictor
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.text.language import is_chinese
from seqlabel.text.normalise import Normaliser
from seqlabel.text.tags import GOES_ON, Segment, without_overlaps

Example = tuple[Row, Sequence[Segment]]  # the segments count units


def _voted_spans(teachers: Sequence[TaggingPredictor], texts: list[str]) -> Iterator[str | None]:
    return voted_records(teachers, texts, "spans", lambda teacher, text: teacher.spans(text))


class TaggingExamples(Examples):
    name: ClassVar[str]  # of the task, which tells the readers what to look for
    predictor: ClassVar[type[TaggingPredictor]] = TaggingPredictor
    unit_of_chinese: ClassVar[str] = "token"  # where a corpus gives words
    distill = DistillSpec("jsonl", in_sentences, _voted_spans)

    check = staticmethod(check_labels)

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Labelled]:
        return read_spans(path, cls.name, options.get("column", 0), format, encoding)

    @classmethod
    def settings_for(
        cls, recipe: Recipe, sentences: Sequence[Labelled], base: Recipe | None
    ) -> dict[str, Any]:
        options = cls.predictor.options_of(recipe)
        found = {s.label for each in sentences for layer in layers_of(each) for s in layer}
        inherited = base.task.options if base else {}
        labels = list(
            dict.fromkeys([*inherited.get("labels", ()), *options.labels, *sorted(found)])
        )
        if len(labels) > MAX_LABELS:
            raise InputError(
                f"the training data has {len(labels):,} labels, such as {excerpt(labels[-1])}; "
                f"expected {MAX_LABELS} at most. Name the column of tags, as task.column."
            )
        sample = sample_of(sentences, 1000)
        has_words = 2 * sum(isinstance(each.tokens, str) for each in sample) <= len(sample)
        texts, unit = (each.text for each in sample), cls.unit_of_chinese if has_words else "char"
        cutting = cutting_for(recipe, base, texts, unit, lambda: _nearest_segmenter(sentences))
        return cutting | {"task.labels": labels}

    @classmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Labelled],
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> TaggedUnits:
        cutter = cls.predictor.cutter_of(recipe, segmenter, PredictOptions())
        tagset = cls.predictor.tagset_of(cls.predictor.options_of(recipe))
        rows, tags, is_first = [], [], []
        for sentence in sentences:
            row = _training_row(cutter, sentence, itertools.chain(*layers_of(sentence)))
            for index, (own, segments) in enumerate(cls.examples(sentence, row) if row else ()):
                rows.append(own)
                tags += tagset.tags_of(segments, len(own))
                is_first.append(not index)
        normaliser = base.normaliser if base else Normaliser.keeping_case()
        units = units_of(rows, normaliser)
        gold = np.eye(len(tagset), dtype=bool)[tags]
        allowed = cls.predictor.allowed_tags(tagset, rows)
        starts = tagset.kinds[tags] != GOES_ON
        is_seen = np.repeat(is_first, units.lengths)
        labels = tagset.label_numbers[tags]
        text = TrainingText(units, starts, np.ones_like(starts), is_seen, normaliser, labels)
        everything = np.broadcast_to(True, gold.shape)
        return TaggedUnits(text, gold, everything if allowed is None else allowed | gold)

    @classmethod
    def examples(cls, sentence: Labelled, row: Row) -> Iterator[Example]:
        yield row, row.over(without_overlaps(longest_first(sentence.segments)))


class EntityExamples(TaggingExamples):
    name = "entities"
    unit_of_chinese = "char"  # a segmenter's mistakes gather at names


class ChunkExamples(TaggingExamples):
    name = "chunks"


def gold_row(cutter: Cutter, sentence: Labelled) -> Row:
    """A model of characters never sees the gold tokens."""
    if not sentence.tokens:
        return cutter.row(sentence.text)
    if cutter.unit == "token":
        return _tokens_of(sentence)
    row = Row.of_characters(sentence.text)
    if len(row) < len(sentence.text) and is_chinese(sentence.text):  # the spaces are ours
        row.marks = Row.of_characters("".join(row.units)).marks
    if len(sentence.columns) > 1:
        row.columns = _tokens_of(sentence).in_characters(keeps_tokens=False).columns
    return row


def _training_row(cutter: Cutter, sentence: Labelled, segments: Iterable[Segment]) -> Row:
    """Tokens that the file does not give are also cut where a segment begins or ends."""
    row = gold_row(cutter, sentence)
    if sentence.tokens or cutter.unit == "char":
        return row
    cuts = {*row.starts, *(offset for each in segments for offset in each[:2])}
    bounds = sorted(cuts | {len(sentence.text)})
    pieces = (sentence.text[a:b].strip() for a, b in itertools.pairwise(bounds))
    return Row.of_tokens(list(filter(None, pieces)), sentence.text)


def _tokens_of(sentence: Labelled) -> Row:
    return Row(list(sentence.tokens), sentence.starts, columns=sentence.columns)


def _nearest_segmenter(sentences: Sequence[Labelled]) -> str:
    """The bundled one whose words are most like those of a sample."""
    sample = [each.tokens for each in sample_of(sentences, 200) if each.tokens]

    def agreement(name: str) -> float:
        split = WordPredictor(bundled_data(name), PredictOptions()).split
        return score_words(((each, split("".join(each))) for each in sample), ()).get("f1", 0)

    return max(SEGMENTERS, key=agreement)


def longest_first(segments: Iterable[Segment]) -> list[Segment]:
    return sorted(segments, key=lambda each: each.start - each.end)
