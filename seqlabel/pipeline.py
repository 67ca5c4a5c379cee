"""Chains models of sentences, words, parts of speech, entities and roles, which share a text's
sentences, its marks and its tokens."""

import copy
import dataclasses
import functools
import itertools
import operator
import os
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, cast

import numpy as np

from seqlabel.document import Document, document_of
from seqlabel.errors import InputWarning, OptionError
from seqlabel.loading import check_terms, default_model, loaded, shared
from seqlabel.model import Model, name_options
from seqlabel.options import look_up
from seqlabel.paths import AnyPath
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.cutting import Cutter
from seqlabel.tasks.roles.predict import frames_of
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.terms import must_be_open
from seqlabel.text.entry import NameSource
from seqlabel.text.excerpt import Excerpt, excerpts, has_lines
from seqlabel.text.language import language_of
from seqlabel.text.records import RECORD, Records, editable, pairs_of, relabelled, spans_of
from seqlabel.text.rows import Rows
from seqlabel.text.span import Frame, Span
from seqlabel.text.tags import WORD_TAGS

LANGUAGES = {"zh": "Chinese", "en": "English"}

Choice = Model | AnyPath | Literal[False] | None  # None stands for the bundled model
Choices = Choice | Mapping[str, Choice]  # by language


class _Layers(NamedTuple):
    """What works on the sentences of one language."""

    words: Cutter | None  # None where the words are those that `pos` finds
    pos: TaggingPredictor | None
    entities: TaggingPredictor | None
    roles: TaggingPredictor | None


class Pipeline:
    """Runs `analyze` with models of your choice. Threads and processes may share a pipeline.

    Each layer takes a model, its name or its file; False, to leave the layer out; or one of these
    for each language, as in `{"en": "my.safetensors", "zh": False}`. A single model serves the
    language whose text it cuts. What is not given is the bundled model, loaded when first needed.

    Args:
        words: cuts the Chinese words that `pos` labels. By default `pos` cuts its own.
        terms: `open` uses only models that allow commercial use. A layer with no such bundled
            model is left out, with a warning.

    Raises:
        OptionError: if a model is of another task, language or terms, or does not fit the rest.
    """

    def __init__(
        self,
        *,
        sentences: Model | AnyPath | None = None,
        words: Model | AnyPath | None = None,
        pos: Choices = None,
        entities: Choices = None,
        roles: Choices = None,
        terms: str | None = None,
    ) -> None:
        must_be_open(terms)
        self._terms = terms
        self._sentences = _checked("sentences", sentences or self._default("sentences"), terms)
        if any(each is False for each in cast(list[object], [sentences, words])):
            raise OptionError("every document has sentences and words. Expected a model, or None.")
        self._chosen: dict[tuple[str, str], Model | None] = {}  # by language and layer
        for layer, choices in {"pos": pos, "entities": entities, "roles": roles}.items():
            self._choose(layer, choices)
        if words is not None:
            self._chosen["zh", "words"] = _checked("words", words, terms)
            _check_words(cast(Model, self._model("zh", "words")), self._model("zh", "pos"))
        self._names: dict[str, Any] = {}
        self._loaded: dict[tuple[str, bool], _Layers] = {}

    def analyze(
        self,
        text: str,
        *,
        language: str | None = None,
        roles: bool | None = None,
        join_lines: bool = False,
        probabilities: bool = True,
    ) -> Document:
        """Return all the layers of a text. The options are those of `seqlabel.analyze`."""
        if language is not None:
            look_up(LANGUAGES, language, "language")
        if not isinstance(text, str):
            raise TypeError(f"expected text as a str, not {type(text).__name__}")
        splitter = cast(SpanPredictor, self._sentences.predictor)
        records = self._with_whole_names(text, splitter.records(text, weigh=True), language)
        sentences = spans_of(text, records, splitter.labels)
        by_language: dict[str, list[Records]] = {}
        for index, sentence in enumerate(sentences):
            own = records[index * RECORD.itemsize : (index + 1) * RECORD.itemsize]
            by_language.setdefault(language or language_of(sentence.text), []).append(own)

        # All are loaded first, as loading takes memory that the results would add to.
        layers = {code: self._layers(code, bool(roles or roles is None)) for code in by_language}
        weigh = bool(probabilities)
        untagged: list[Span] = []
        pos: list[Span] = []
        entities: list[Span] = []
        frames: list[Frame] = []
        for code, (cutter, of_pos, of_entities, of_roles) in layers.items():
            for wrapped in excerpts(text, b"".join(by_language[code]), join_lines=False):
                joined = wrapped.joined()
                cut = joined if join_lines else wrapped
                if of_pos:
                    pos += _spans(of_pos, text, cut, (cutter or of_pos).rows(cut), weigh)
                elif cutter:
                    words = cut.restore(cutter.rows(cut).tokens or b"")
                    untagged += spans_of(text, words, WORD_TAGS.labels)
                if of_entities:
                    entities += _spans(of_entities, text, joined, of_entities.rows(joined), weigh)
                if of_roles:
                    frames += frames_of(
                        _spans(of_roles, text, joined, of_roles.rows(joined), weigh)
                    )
        if len(by_language) > 1:
            pos.sort(key=_start)
            entities.sort(key=_start)
            frames.sort(key=operator.attrgetter("predicate.start"))
        if not untagged:
            return document_of(text, sentences, pos, entities, frames)
        every = sorted([*relabelled(pos, *WORD_TAGS.labels), *untagged], key=_start)
        return Document(text, sentences, every, pos, entities, frames)

    __call__ = analyze

    def with_options(
        self, *, entities: NameSource | None = None, preferred_entities: NameSource | None = None
    ) -> "Pipeline":
        """Return a copy that gives your own names to its models of entities, in both languages.
        The options are those of `Model.with_options`."""
        if not (names := name_options(entities, preferred_entities)):
            return self
        if all(self._chosen.get((code, "entities"), True) is None for code in LANGUAGES):
            raise OptionError("names need a model of entities, and this pipeline has none.")
        other = copy.copy(self)
        vars(other)["_names"] = {**self._names, **names}
        return other

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is loaded, from a pickle and from a copy."""
        return vars(self) | {"_loaded": {}}

    def _choose(self, layer: str, choices: Choices) -> None:
        if not isinstance(choices, Mapping):
            choices = dict.fromkeys(LANGUAGES, False) if choices is False else {"": choices}
        elif strays := choices.keys() - LANGUAGES.keys():
            advice = " Give your own names to `with_options`." * (layer == "entities")
            raise OptionError(
                f"{layer} has the key {strays.pop()!r}; expected a model for zh or en.{advice}"
            )
        for code, choice in choices.items():
            if choice is False:
                self._chosen[code, layer] = None
            elif choice is not None:
                model = _checked(layer, choice, self._terms)
                own = _language_of(model)
                if code and own and code != own:
                    raise OptionError(
                        f"{layer} for {code} is {_name_of(choice)}, which cuts its tokens as "
                        f"{LANGUAGES[own]}. Expected a model of {LANGUAGES[code]}."
                    )
                self._chosen[code or own or "zh", layer] = model

    def _default(self, name: str) -> Model | None:
        if found := default_model(name, self._terms):
            return shared(found)
        message = f"no open model stands for {name}, so that layer is left out."
        warnings.warn(message, InputWarning, stacklevel=2)
        return None

    def _model(self, language: str, layer: str) -> Model | None:
        if (language, layer) in self._chosen:
            return self._chosen[language, layer]
        return self._default(f"{language}-{layer}")

    def _layers(self, language: str, with_roles: bool) -> _Layers:
        if (language, with_roles) not in self._loaded:
            self._loaded[language, with_roles] = self._load(language, with_roles)
        return self._loaded[language, with_roles]

    def _load(self, language: str, with_roles: bool) -> _Layers:
        if with_roles:
            roles = _tagger(self._model(language, "roles"))
            return self._layers(language, False)._replace(roles=roles)
        pos, entities = (self._model(language, layer) for layer in ("pos", "entities"))
        if entities and self._names:
            entities = Model(entities.data, dataclasses.replace(entities.overrides, **self._names))
        cutter = None
        if not pos or (language, "words") in self._chosen:
            words = self._model(language, "words") if language == "zh" else None
            cutter = Cutter.of_words(words.predictor if words else None)
        return _Layers(cutter, _tagger(pos), _tagger(entities), None)

    def _with_whole_names(self, text: str, sentences: Records, language: str | None) -> Records:
        """Join two sentences where a name lies across them."""

        def finder(text: str) -> TaggingPredictor | None:
            return self._layers(language or language_of(text), False).entities

        def names_in(paragraph: str) -> list[Span]:
            return tagger.spans(paragraph) if (tagger := finder(paragraph)) else []

        if (self._names or self._chosen) and (tagger := finder(text)):
            sentences = tagger.with_whole_names(text, sentences)
        return _joined_at_line_ends(text, sentences, names_in) if has_lines(text) else sentences


def analyze(
    text: str,
    *,
    language: str | None = None,
    roles: bool | None = None,
    join_lines: bool = False,
    probabilities: bool = True,
    terms: str | None = None,
    entities: NameSource | None = None,
    preferred_entities: NameSource | None = None,
) -> Document:
    """Return the sentences, words, parts of speech, entities and semantic roles of a text.

    Args:
        language: `zh` or `en`. By default each sentence's language is worked out.
        roles: whether to find roles, which takes most of the time. The default is to find them.
        join_lines: whether a Chinese word may run on over the end of a wrapped line. Entities
            and roles always may.
        probabilities: whether tags, entities and roles have scores. Without, the call is faster.
        terms: `open` uses only models that allow commercial use. A layer that has none is left
            out, with a warning.
        entities: your own names, as for `Model.with_options`. They are read at each call, so for
            many texts use `Pipeline.with_options`.
        preferred_entities: the same, as evidence that the model weighs against the context.
    """
    pipeline = _bundled(terms, *name_options(entities, preferred_entities).items())
    return pipeline.analyze(
        text, language=language, roles=roles, join_lines=join_lines, probabilities=probabilities
    )


@functools.lru_cache(4)
def _bundled(terms: str | None, *names: tuple[str, Any]) -> Pipeline:
    if not names:
        return Pipeline(terms=terms)
    from seqlabel.corpus.namelist import by_label

    return _bundled(terms).with_options(**{option: by_label(each) for option, each in names})


def _checked(layer: str, choice: Any, terms: str | None) -> Model:
    """Load a model, and check what it must be by itself."""
    if not isinstance(choice, Model | str | os.PathLike):
        raise OptionError(f"{layer} is {choice!r}; expected a model, its name or its file.")
    model, name = loaded(choice), _name_of(choice)
    if (task := model.data.recipe.task.kind) != layer and (task, layer) != ("chunks", "entities"):
        raise OptionError(f"{layer} is {name}, a model of {task}. Expected a model of {layer}.")
    if model.overrides.tokenised:
        raise OptionError(f"{layer} is set to read tokenised text; a pipeline reads raw text.")
    check_terms(model, name, terms)
    return model


def _check_words(words: Model, pos: Model | None) -> None:
    if words.overrides.grain == "search":
        raise OptionError("words has the grain search, whose words overlap. Choose another grain.")
    if pos and pos.predictor.options.unit == "char":
        raise OptionError("pos is a model of characters, which finds its own words. Drop words.")
    if pos and (pos.overrides.user_words or pos.overrides.preferred_words):
        raise OptionError("pos has word lists, but words cuts the text. Give the lists to words.")


def _language_of(model: Model) -> str | None:
    """Return the language whose tokens a model cuts. A model of characters may read any."""
    if model.predictor.options.unit == "char":
        return None
    return "zh" if model.data.recipe.segmenter else "en"


def _name_of(choice: Any) -> str:
    return repr(choice) if isinstance(choice, Model) else os.fspath(choice)


def _tagger(model: Model | None) -> TaggingPredictor | None:
    return cast(TaggingPredictor, model.predictor) if model else None


def _joined_at_line_ends(
    text: str, sentences: Records, names_in: Callable[[str], list[Span]]
) -> Records:
    """Join two sentences where a name runs on from one line to the next: the splitter takes a
    short line with no end mark for a heading."""
    array, pairs = editable(sentences), pairs_of(sentences)
    is_kept = np.ones(len(array), bool)
    line_ends = [
        len(f"|{text[a[1] : b[0]]}|".splitlines()) - 1 for a, b in itertools.pairwise(pairs)
    ]
    paragraphs = [0, *(index + 1 for index, count in enumerate(line_ends) if count > 1), len(pairs)]
    for first, stop in itertools.pairwise(paragraphs):
        doubtful = [
            at
            for at in range(first, stop - 1)
            if line_ends[at] and text[pairs[at][1] - 1].isalnum()
        ]
        if not doubtful:
            continue
        start = pairs[first][0]
        names = names_in(text[start : pairs[stop - 1][1]])
        within = {start + offset for name in names for offset in range(name.start + 1, name.end)}
        for index in (at for at in doubtful if pairs[at][1] in within):
            is_kept[index] = False
            array["start"][index + 1] = array["start"][index]
    return array[is_kept].tobytes()


def _spans(
    predictor: TaggingPredictor, text: str, excerpt: Excerpt, rows: Rows, weigh: bool
) -> list[Span]:
    records = b"".join(predictor.find_in(rows, weigh))
    return spans_of(text, excerpt.restore(records), predictor.labels)


_start = operator.attrgetter("start")
