"""Reads corpora of labelled spans, and spells their spans as a tag for each unit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from seqlabel.arrays import Bools, Ints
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
from seqlabel.tasks.cutting import bundled_data
from seqlabel.tasks.tagging.augment import Augmenter
from seqlabel.tasks.tagging.gold import GoldRows
from seqlabel.tasks.tagging.predict import MAX_LABELS, TaggingPredictor
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.text import english
from seqlabel.text.normalise import Normaliser
from seqlabel.text.tags import GOES_ON, Segment, Tagset, over_units, without_overlaps
from seqlabel.text.units import Units


class RowExamples(NamedTuple):
    gold: GoldRows
    spans: list[list[Segment]]  # of each row; of two that overlap, the first is learnt
    is_first: Bools  # [row], false where an earlier row has had its text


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
    def has_own_tokens(cls, recipe: Recipe, sentences: Sequence[Labelled]) -> bool:
        unit = cls.predictor.options_of(recipe).unit
        return unit == "token" and all(each.tokens for each in sentences)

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
        augment = Augmenter(recipe.training, cls.name_labels(tagset.labels), cls.tokens_of, random)
        sentences, are_copies = zip(*augment(sentences), strict=True)
        gold_rows = GoldRows.of(cutter, sentences, cut_at_spans=True)
        copies = gold_rows.origins[np.array(are_copies)]
        gold_rows, spans, is_first = cls.examples(gold_rows, sentences)
        is_original = ~np.isin(gold_rows.origins, copies)
        tags = []
        for (starts, ends), own in zip(gold_rows.units(), spans, strict=True):
            tags += tagset.tags_of(over_units(without_overlaps(own), starts, ends), len(starts))
        normaliser = base.normaliser if base else Normaliser.keeping_case()
        layout = gold_rows.rows.layout()
        units = gold_rows.rows.units(layout, normaliser)
        gold = np.eye(len(tagset), dtype=bool)[tags]
        begins = tagset.kinds[tags] != GOES_ON
        # No vocabulary or lexicon counts a copy, whose names are to be as strange as new ones.
        is_sure = np.repeat(is_original[layout.numbers], units.lengths)
        is_seen = np.repeat(is_first[layout.numbers], units.lengths) & is_sure
        labels = tagset.label_numbers[tags]
        text = TrainingText(units, begins, is_sure, is_seen, normaliser, labels)
        return TaggedUnits(text, gold, cls.allowed_tags(tagset, layout.marks, units) | gold)

    @staticmethod
    def name_labels(labels: Sequence[str]) -> Sequence[str]:
        """Return the labels whose spans are names, which `training.swapped_names` swaps."""
        return ()

    @staticmethod
    def tokens_of(name: str) -> list[str]:
        """Return the tokens of a name that is swapped in."""
        return english.tokens(name)

    @classmethod
    def examples(cls, gold: GoldRows, sentences: Sequence[Labelled]) -> RowExamples:
        """Return the rows to train on, given a row for each sentence."""
        spans = [longest_first(each.segments) for each in sentences]
        return RowExamples(gold, spans, np.ones(len(sentences), bool))

    @classmethod
    def allowed_tags(cls, tagset: Tagset, marks: Ints, units: Units) -> Bools:
        return tagset.allowed_tags(marks)


class EntityExamples(TaggingExamples):
    name = "entities"
    unit_of_chinese = "char"  # a segmenter's mistakes gather at names

    @staticmethod
    def name_labels(labels: Sequence[str]) -> Sequence[str]:
        return labels


class ChunkExamples(TaggingExamples):
    name = "chunks"


def _nearest_segmenter(sentences: Sequence[Labelled]) -> str:
    """The bundled one whose words are most like those of a sample."""
    sample = [each.tokens for each in sample_of(sentences, 200) if each.tokens]

    def agreement(name: str) -> float:
        split = WordPredictor(bundled_data(name), PredictOptions()).split
        return score_words(((each, split("".join(each))) for each in sample), ()).get("f1", 0)

    return max(SEGMENTERS, key=agreement)


def longest_first(segments: Iterable[Segment]) -> list[Segment]:
    return sorted(segments, key=lambda each: each.start - each.end)
