"""A trained model."""

import copy
import dataclasses
import operator
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, overload

from seqlabel.arrays import Floats
from seqlabel.errors import OptionError
from seqlabel.paths import AnyPath
from seqlabel.store.model_data import LISTS, NAME_LISTS, ModelData
from seqlabel.store.model_files import opened_model
from seqlabel.tasks import task_of
from seqlabel.tasks.base.predict import MAX_BEAM, PredictOptions
from seqlabel.tasks.base.spans import BATCH, SpanPredictor
from seqlabel.tasks.classification import Prediction
from seqlabel.tasks.ranking import Candidate
from seqlabel.tasks.segmenters import with_segmenter
from seqlabel.terms import terms_of
from seqlabel.text.batch import text_batches
from seqlabel.text.entry import Entry, NameSource, WordSource
from seqlabel.text.span import Frame, Span

if TYPE_CHECKING:
    from seqlabel.runtime.table import SpanTable
    from seqlabel.tasks.sentences.stream import SentenceStream
    from seqlabel.vectors.vectors import Vectors


class Model:
    """A trained model, from `load` or `train`. It is immutable, so threads and processes may
    share it.

    Its attributes are for the rest of the package, and are no part of the public interface.
    """

    __slots__ = ("_spanning", "data", "overrides", "predictor", "task")

    def __init__(self, data: ModelData, overrides: PredictOptions | None = None) -> None:
        self.data = data = with_segmenter(data)
        self.overrides = (overrides or PredictOptions()).with_lists_of(data)
        self.task = task_of(data.recipe)
        self.predictor = self.task.predictor(data, self.overrides)
        self._spanning = self.predictor if isinstance(self.predictor, SpanPredictor) else None

    def split(self, text: str) -> list[str]:
        """Return the words, sentences or other spans that the model finds, as strings."""
        task = self._finder if self._spanning is None else self._spanning  # a call takes too long
        return task.split(text if type(text) is str else _checked(text))

    def spans(self, text: str) -> list[Span]:
        """Return the spans of `text`, in order, with offsets and probabilities."""
        task = self._finder if self._spanning is None else self._spanning
        return task.spans(text if type(text) is str else _checked(text))

    def table(self, texts: Iterable[str], *, probabilities: bool = True) -> "SpanTable":
        """Return the spans of all the texts as columns, without making an object of each span.

        Without `probabilities`, the scores are NaN and the call is faster.
        """
        if isinstance(texts, str):
            raise TypeError("table takes an iterable of strings; for one string, use spans")
        return self._finder.table(list(map(_checked, texts)), bool(probabilities))

    def tag(
        self,
        tokens: Sequence[str],
        *,
        predicate: int | None = None,
        columns: Mapping[int, Sequence[str]] | None = None,
    ) -> list[str]:
        """Return a part of speech or a BIO tag for each token or character of one sentence.

        Args:
            predicate: for roles, the index of the predicate's token. Without one, the predicates
                that the model finds are tagged V.
            columns: for a `column` embedder, a value for each token, by the column's number.
        """
        if isinstance(tokens, str) and getattr(self.predictor.options, "unit", "char") != "char":
            raise TypeError("tag takes a list of tokens; for raw text, use spans")
        tokens = list(map(_checked, tokens))
        if predicate is not None:
            self._method("frames", "knows no predicates")
            if not 0 <= operator.index(predicate) < len(tokens):
                raise OptionError(
                    f"predicate is {predicate}; expected the index of one of {len(tokens)} tokens."
                )
        for number, values in (columns or {}).items():
            if len(values) != len(tokens):
                raise OptionError(
                    f"column {number} has {len(values)} values; expected one for each token."
                )
        return self._finder.tag(tokens, predicate, columns or {}) if tokens else []

    def frames(self, text: str, predicates: Iterable[int | str] | None = None) -> list[Frame]:
        """Return the predicates of `text` with their arguments, from a model of roles.

        `predicates` are words, or offsets within words. Without them, the model finds its own.
        """
        if isinstance(predicates, str):
            predicates = [predicates]
        frames = self._method("frames", "knows no predicates")
        return frames(_checked(text), None if predicates is None else [*predicates])  # type: ignore[no-any-return]

    @property
    def _finder(self) -> SpanPredictor:
        if not self._spanning:
            raise OptionError(f"{self!r} finds no spans. Use its method {self.predictor.call}.")
        return self._spanning

    def _method(self, name: str, lack: str) -> Callable[..., Any]:
        """Return a method that only the predictors of some tasks have."""
        if not hasattr(self.predictor, name):
            raise OptionError(f"{self!r} {lack}. Use its method {self.predictor.call}.")
        return getattr(self.predictor, name)  # type: ignore[no-any-return]

    @overload
    def classify(self, texts: str) -> Prediction: ...  # type: ignore[overload-overlap]
    @overload
    def classify(self, texts: Iterable[str]) -> list[Prediction]: ...
    def classify(self, texts: str | Iterable[str]) -> Any:
        """Predict the label of a text, or of each of several, with every label's probability."""
        return _one_or_each(self._method("classify", "classifies nothing"), texts)

    def encode(self, texts: str | Iterable[str]) -> Floats:
        """Return a ranker's vector of a text, or a row for each of several texts.

        The vectors have the length 1, so a dot product is a cosine.
        """
        return _one_or_each(self._method("encode", "encodes no texts"), texts)  # type: ignore[no-any-return]

    def rank(self, query: str, documents: Iterable[str]) -> list[Candidate]:
        """Sort documents by their match with a query, the best first. Ties keep their order."""
        if isinstance(documents, str):
            raise TypeError("rank takes an iterable of documents, not one string")
        rank = self._method("rank", "ranks nothing")
        return rank(_checked(query), list(map(_checked, documents)))  # type: ignore[no-any-return]

    @overload
    def translate(self, texts: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, texts: Iterable[str]) -> list[str]: ...
    def translate(self, texts: str | Iterable[str]) -> Any:
        """Translate a sentence, or each of several. `with_options` sets the beam."""
        return _one_or_each(self._method("translate", "translates nothing"), texts)

    def pipe(self, texts: Iterable[str], *, jobs: int = 1) -> Iterator[list[Span]]:
        """Yield the spans of each text, lazily and in order.

        The texts of a list or another collection go through the network in batches. An iterator
        is not read ahead, as it may be waiting for an answer. With `jobs` above 1, that many
        processes share the texts, and each reads ahead by about half a million characters.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes an iterable of strings; for one string, use spans")
        if operator.index(jobs) < 1:
            raise OptionError(f"jobs is {jobs}; expected 1 or more.")
        task = self._finder
        if jobs > 1:
            from seqlabel.parallel import in_processes

            tables = in_processes(self.table, map(_checked, texts), jobs)
        elif isinstance(texts, Collection) and all(isinstance(text, str) for text in texts):
            tables = map(self.table, text_batches(texts, BATCH))
        else:
            return map(task.spans, map(_checked, texts))
        return (spans for table in tables for spans in table.spans())

    def stream(self, pieces: Iterable[str]) -> Iterator[Span]:
        """Yield the sentences of a text that arrives in pieces, each as soon as no more text can
        change it. The result equals `spans` of the whole text, however the text is cut up."""
        stream = self.open_stream()

        def sentences() -> Iterator[Span]:
            for piece in [pieces] if isinstance(pieces, str) else pieces:
                yield from stream.push(piece)
            yield from stream.close()

        return sentences()

    def open_stream(self) -> "SentenceStream":
        """Return a stream of sentences to which you push each piece, as async code needs."""
        from seqlabel.tasks.sentences.predict import SentencePredictor
        from seqlabel.tasks.sentences.stream import SentenceStream

        if not isinstance(self.predictor, SentencePredictor):
            raise OptionError(
                f"{self!r} cannot stream; expected a model of sentences. Stream with "
                f"load('sentences'), and give each sentence to this model's {self.predictor.call}."
            )
        return SentenceStream(self.predictor)

    def with_options(
        self,
        *,
        user_words: WordSource | None = None,
        preferred_words: WordSource | None = None,
        abbreviations: WordSource | None = None,
        entities: NameSource | None = None,
        preferred_entities: NameSource | None = None,
        threshold: float | None = None,
        split_lines: bool | None = None,
        keep_quotes: bool | None = None,
        tokenised: bool | None = None,
        beam: int | None = None,
        ensemble: "Iterable[Model | AnyPath] | None" = None,
        device: str | None = None,
        join_lines: bool | None = None,
        grain: str | None = None,
        tagset: str | None = None,
        patterns: str | re.Pattern[str] | Iterable[str | re.Pattern[str]] | None = None,
    ) -> "Model":
        """Return a copy of the model, with the given options in place of its own.

        Args:
            user_words: for words, a file or a list of words that always come out whole.
            preferred_words: the same, as evidence that the model weighs against the context.
            abbreviations: for sentences, a file or a list of words that never end a sentence.
            entities: for entities, your own names, which always come out with their labels: a
                file of names and labels, or a list or a file for each label, as in
                `{"ORG": ["OpenAI"]}`. A label may be new to the model.
            preferred_entities: the same, as evidence that the model weighs against the context.
            threshold: for sentences, the least probability of a boundary, from 0 to 1.
            split_lines: whether every line end also ends a sentence.
            keep_quotes: for sentences, whether quotations and brackets are kept whole.
            tokenised: for tagging, whether each line is a sentence with spaces between its tokens.
            beam: for translation, how many hypotheses the search keeps.
            ensemble: for translation, further models, whose probabilities are averaged.
            device: `cpu` or `cuda`, on which torch then runs the network.
            join_lines: whether a single line end in Chinese only wraps a line, so that a span may
                run on over it. The default is false for words and parts of speech, and else true.
            grain: for words and their parts of speech, which standard to follow, such as `fine` or
                `coarse`; or `search`, for the overlapping words that a search index needs.
            tagset: for parts of speech, which tags to give, such as `upos` or `jieba`.
            patterns: for words, regular expressions whose matches always come out whole.
        """
        if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise OptionError(f"threshold is {threshold!r}; expected a number from 0 to 1.")
        if beam is not None and not 1 <= operator.index(beam) <= MAX_BEAM:
            raise OptionError(f"beam is {beam}; expected a number from 1 to {MAX_BEAM}.")
        lists = {
            "user_words": user_words,
            "preferred_words": preferred_words,
            "abbreviations": abbreviations,
        }
        given: dict[str, Any] = {
            "threshold": threshold,
            "split_lines": split_lines,
            "keep_quotes": keep_quotes,
            "tokenised": tokenised,
            "beam": beam,
            "ensemble": None if ensemble is None else _members(ensemble),
            "device": device,
            "join_lines": join_lines,
            "grain": grain,
            "tagset": tagset,
            "patterns": None if patterns is None else _compiled(patterns),
        }
        given |= {name: _entries(each) for name, each in lists.items() if each is not None}
        given |= name_options(entities, preferred_entities)
        if not (changes := {name: value for name, value in given.items() if value is not None}):
            return self
        return Model(self.data, dataclasses.replace(self.overrides, **changes))

    @property
    def card(self) -> dict[str, Any]:
        """What the model was trained on, its terms, its scores, and its recipe."""
        return copy.deepcopy({**self.data.card, "recipe": self.data.recipe.table()})

    @property
    def terms(self) -> str:
        """The strictest terms of the model's sources: `open`, which allows commercial use,
        `unknown` or `research`."""
        return terms_of(self.data.card)

    def vectors(self, embedder: str | None = None) -> "Vectors":
        """Return an embedder's trained vectors: by default, the first whose ids have names."""
        from seqlabel.vectors.vectors import vectors_of_embedder

        return vectors_of_embedder(self.data, embedder)

    def save(self, path: AnyPath, *, with_lists: bool = False) -> None:
        """Write the model to a file, without its options but with any lists that its file had.

        Args:
            with_lists: also store its lists of words, abbreviations and entities, so that `load`
                brings them back.
        """
        data = self.data
        if with_lists:
            lists = {name: entries for name in LISTS if (entries := getattr(self.overrides, name))}
            data = dataclasses.replace(data, lists=lists)
        data.archive().write(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.data, self.overrides)

    def __repr__(self) -> str:
        recipe = self.data.recipe
        parts = f"{', '.join(recipe.embedders)} > {recipe.encoder.kind} > {recipe.objective.kind}"
        return f"<seqlabel.Model for {recipe.task.kind}: {parts}>"


def several(models: Model | AnyPath | Iterable[Model | AnyPath]) -> list[Model | AnyPath]:
    return [models] if isinstance(models, Model | str | os.PathLike) else list(models)


def name_options(
    entities: NameSource | None, preferred_entities: NameSource | None
) -> dict[str, tuple[Entry, ...]]:
    """Read the lists of names that are given, as `PredictOptions` holds them."""
    if entities is None and preferred_entities is None:
        return {}
    from seqlabel.corpus.namelist import read_names

    sources = zip(NAME_LISTS, (entities, preferred_entities), strict=True)
    return {name: tuple(read_names(each)) for name, each in sources if each is not None}


def _entries(source: WordSource) -> tuple[Entry, ...]:
    from seqlabel.corpus.wordlist import read_entries

    return tuple(read_entries(source))


def _compiled(
    patterns: str | re.Pattern[str] | Iterable[str | re.Pattern[str]],
) -> tuple[re.Pattern[str], ...]:
    compiled = []
    for pattern in [patterns] if isinstance(patterns, str | re.Pattern) else patterns:
        try:
            compiled.append(re.compile(pattern))
            compiled[-1].match("")  # a pattern of bytes fails here
        except (re.error, TypeError, OverflowError) as error:
            raise OptionError(
                f"the pattern {pattern!r} is not a regular expression for text: {error}. To match "
                "a string as it stands, give it as a user word."
            ) from None
    return tuple(compiled)


def _members(ensemble: Iterable[Model | AnyPath]) -> tuple[ModelData, ...]:
    members = []
    for member in several(ensemble):
        if not isinstance(member, Model):
            with opened_model(member, {}) as data:
                member = Model(data)
        members.append(member.data)
    return tuple(members)


def _one_or_each(function: Callable[[Iterable[str]], Any], texts: str | Iterable[str]) -> Any:
    return function([texts])[0] if isinstance(texts, str) else function(map(_checked, texts))


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected text as a str, not {type(text).__name__}")
    return text
