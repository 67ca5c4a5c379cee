"""What the tasks of labelled spans share. Each unit gets a tag, and the tags spell the spans."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from seqlabel.arrays import Bools
from seqlabel.chain.segments import Found, best_segments
from seqlabel.corpus.check_labels import check_labels, layers_of
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.spans import read_spans
from seqlabel.errors import InputError, excerpt
from seqlabel.features.base import TrainingText
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.options import between, check_distinct, one_of
from seqlabel.runtime.tagger import NetworkTagger
from seqlabel.runtime.window import window_tagger
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base import PredictOptions
from seqlabel.tasks.cutting import Cutter, cutting_for, nearest_segmenter, sample_of
from seqlabel.tasks.gold import TaggedUnits
from seqlabel.tasks.rows import Row, batches, units_of
from seqlabel.tasks.spanning import Spanning
from seqlabel.text import marks
from seqlabel.text.normalise import Normaliser
from seqlabel.text.span import Span, spans_of
from seqlabel.text.tags import GOES_ON, Segment, Tagset, bio_of, without_overlaps

MAX_LABELS = 500

# A longer row is decoded a stretch at a time. Each goes on from the last span before its margin.
STRETCH, MARGIN = 1 << 12, 1 << 8

Example = tuple[Row, Sequence[Segment]]  # the segments count units


@dataclass(frozen=True)
class TaggingOptions:
    unit: str = one_of(("auto", "char", "token"), default="auto")
    column: int = between(0, 1000, default=0)  # of a corpus's tags
    labels: tuple[str, ...] = ()  # training adds those of its corpora

    def __post_init__(self) -> None:
        check_distinct(self.labels, MAX_LABELS)


@dataclass(frozen=True)
class SpanOptions(TaggingOptions):
    scheme: str = one_of(("BIOES", "BIO"), default="BIOES")


class Tagging(Spanning):
    Options: ClassVar[type] = SpanOptions
    overridable = ("user_words", "preferred_words", "split_lines", "tokenised")
    main_scores: ClassVar[tuple[str, ...]] = ("f1",)
    is_cut_by_segmenter = True
    name: ClassVar[str]
    unit_of_chinese: ClassVar[str] = "token"  # where a corpus gives words
    needs_sentences: ClassVar[bool] = False  # even by character

    check = staticmethod(check_labels)

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        unit = self.options.unit
        if unit == "auto" or not self.options.labels:
            raise ValueError("its recipe lacks a unit or labels")
        self.tagset = self.tagset_of(self.options)
        self.cutter = self._cutter(data.recipe, data.segmenter, overrides)
        network = self._in_torch(data, overrides.device)
        allowed = self.tagset.allowed_transitions
        self.tagger = NetworkTagger(network) if network else window_tagger(data, allowed, unit)

    @classmethod
    def tagset_of(cls, options: Any) -> Tagset:
        return Tagset(options.labels, options.scheme)

    @classmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools:
        return cls.tagset_of(cls.options_of(recipe)).allowed_transitions

    @classmethod
    def _cutter(
        cls, recipe: Recipe, segmenter: ModelData | None, overrides: PredictOptions
    ) -> Cutter:
        unit = cls.options_of(recipe).unit
        by_line = unit == "char" and not cls.needs_sentences
        return Cutter(unit, recipe.segmenter, segmenter, overrides, by_line)

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Labelled]:
        return read_spans(path, cls.name, options.get("column", 0), format, encoding)

    @classmethod
    def settings_for(
        cls, recipe: Recipe, sentences: Sequence[Labelled], base: Recipe | None
    ) -> dict[str, Any]:
        options = cls.options_of(recipe)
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
        cutting = cutting_for(recipe, base, texts, unit, lambda: nearest_segmenter(sentences))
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
        cutter, tagset = (
            cls._cutter(recipe, segmenter, PredictOptions()),
            cls.tagset_of(cls.options_of(recipe)),
        )
        rows, tags, is_first = [], [], []
        for sentence in sentences:
            row = cutter.gold_for_training(sentence, itertools.chain(*layers_of(sentence)))
            for index, (own, segments) in enumerate(cls.examples(sentence, row) if row else ()):
                rows.append(own)
                tags += tagset.tags_of(segments, len(own))
                is_first.append(not index)
        normaliser = base.normaliser if base else Normaliser.keeping_case()
        units = units_of(rows, normaliser)
        gold = np.eye(len(tagset), dtype=bool)[tags]
        allowed = cls.allowed_tags(tagset, rows)
        starts = tagset.kinds[tags] != GOES_ON
        is_seen = np.repeat(is_first, units.lengths)
        labels = tagset.label_numbers[tags]
        text = TrainingText(units, starts, np.ones_like(starts), is_seen, normaliser, labels)
        everything = np.broadcast_to(True, gold.shape)
        return TaggedUnits(text, gold, everything if allowed is None else allowed | gold)

    @classmethod
    def examples(cls, sentence: Labelled, row: Row) -> Iterator[Example]:
        yield row, row.over(without_overlaps(longest_first(sentence.segments)))

    @classmethod
    def allowed_tags(cls, tagset: Tagset, rows: Sequence[Row]) -> Bools | None:
        """[unit, tag], or None if all are. No span begins or ends within a protected run."""
        settled = b"".join([row.marks for row in rows])
        if marks.JOIN not in settled:
            return None
        joined = np.flatnonzero(np.frombuffer(settled, np.uint8) == marks.JOIN)
        allowed = np.ones((len(settled), len(tagset)), bool)
        allowed[joined] = ~tagset.opens
        allowed[joined - 1] &= ~tagset.closes
        return allowed

    def split(self, text: str) -> list[str]:
        return [span.text for span in self.spans(text)]

    def spans(self, text: str) -> list[Span]:
        return self.spans_in(text, self.cutter.rows(text))

    def spans_in(self, text: str, rows: Iterable[Row]) -> list[Span]:
        return self.spans_from(text, self.decode(rows))

    def tag(
        self, tokens: Sequence[str], predicate: int | None, columns: Mapping[int, Sequence[str]]
    ) -> list[str]:
        given = Row.of_gold(Labelled.of_tokens([token or " " for token in tokens], 0))
        given.columns = columns
        row = self.cutter.given(given)
        start = None if predicate is None else given.starts[predicate]
        return self.tags_of(given.over(self._segments_for(row, start)), len(tokens))

    def tags_of(self, segments: Sequence[Segment], length: int) -> list[str]:
        return bio_of(segments, length)

    def _segments_for(self, row: Row, predicate: int | None) -> list[Segment]:
        """In characters, as is the predicate."""
        return [each for pair in self.decode([row]) for each in self._placed(*pair)]

    def decode(self, rows: Iterable[Row]) -> Iterator[tuple[Row, list[Found]]]:
        """Each row with its segments. Many go through the network at once."""
        for batch in batches(rows):
            if 0 < len(batch[0].units) <= STRETCH:
                yield from zip(batch, self._decode(batch), strict=True)
            else:
                yield batch[0], list(self._decode_in_stretches(batch[0]))

    def _decode(self, rows: Sequence[Row]) -> list[list[Found]]:
        tagger = self.tagger
        units = units_of(rows, tagger.data.normaliser)
        scores = tagger.scores(units)
        if (allowed := self.allowed_tags(self.tagset, rows)) is not None:
            scores = np.where(allowed[:, None] if scores.ndim == 3 else allowed, scores, -np.inf)
        return best_segments(
            scores, tagger.transitions, units.lengths, self.tagset.kinds, tagger.has_probabilities
        )

    def _decode_in_stretches(self, row: Row) -> Iterator[Found]:
        done = 0
        while done < len(row):
            limit = STRETCH - MARGIN if done + STRETCH < len(row) else STRETCH
            kept = [s for s in self._decode([row.part(done, done + STRETCH)])[0] if s[0] < limit]
            yield from ((done + first, done + stop, tag, p) for first, stop, tag, p in kept)
            done += max(limit, kept[-1][1] if kept else 0)

    def spans_from(self, text: str, decoded: Iterable[tuple[Row, Iterable[Found]]]) -> list[Span]:
        labels = self.tagset.labels
        fields = [
            (
                start := row.starts[first],
                end := row.starts[stop - 1] + len(row.units[stop - 1]),
                text[start:end],
                labels[tag],
                probability,
            )
            for row, found in decoded
            for first, stop, tag, probability in found
        ]
        return spans_of(*zip(*fields, strict=True)) if fields else []

    def _placed(self, row: Row, found: Iterable[Found]) -> list[Segment]:
        labels = self.tagset.labels
        return [Segment(*row.offsets(first, stop), labels[tag]) for first, stop, tag, _ in found]

    def score(
        self, gold: Sequence[Labelled], vocabulary: Set[str], strict: bool = False
    ) -> dict[str, float]:
        """In strict mode, illegal gold spans do not count. The model's are always legal."""
        pairs, right, total = [], 0, 0
        decoded = self.decode(map(self.cutter.gold, gold))
        for sentence, (row, found) in zip(gold, decoded, strict=True):
            expected, placed = (
                counted(sentence, sentence.segments, strict),
                self._placed(row, found),
            )
            pairs.append((expected, placed))
            tags = (bio_of(row.over(each), len(row)) for each in (sentence.segments, placed))
            right, total = right + sum(map(str.__eq__, *tags)), total + len(row)
        scores = score_segments(pairs)
        return overall(scores) | {"accuracy": 100 * right / max(total, 1)} | scores

    def tune(self, dev: Sequence[Labelled], vocabulary: Set[str]) -> dict[str, float]:
        return overall(self.score(dev, vocabulary))


def longest_first(segments: Iterable[Segment]) -> list[Segment]:
    return sorted(segments, key=lambda each: each.start - each.end)


def counted(sentence: Labelled, segments: Iterable[Segment], strict: bool) -> list[Segment]:
    return [each for each in segments if not (strict and each in sentence.illegal)]
