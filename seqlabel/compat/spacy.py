"""A Chinese tokenizer and a sentence component for spaCy, which finds them by entry points.

spaCy builds a saved pipeline from its config before it reads the saved data, and by then the files
that the config names may be gone. So nothing is read until it is needed, and a saved component
holds its model and its words.
"""

import functools
import json
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np

from seqlabel.errors import MissingExtraError, OptionError
from seqlabel.loading import load, load_of
from seqlabel.model import Model
from seqlabel.paths import AnyPath
from seqlabel.store.archive import building, check_format, checking
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.text.entry import Entry

try:
    from spacy.language import Language
    from spacy.scorer import Scorer
    from spacy.tokens import Doc
    from spacy.training import Example
    from spacy.vocab import Vocab
except ModuleNotFoundError as error:
    raise MissingExtraError.of("spacy", "spacy") from error

_Self = TypeVar("_Self", bound="_Component")
_Words = str | list[str] | None  # a file, or the words themselves

_MODEL_FILE, _OPTIONS_FILE = "model.safetensors", "options.json"
_FORMAT = 1  # of the options. A word is a list of its text, frequency and tag.


class _Component:
    """A model and its options, saved in the four ways that spaCy expects."""

    task: ClassVar[str]

    def __init__(self, name: str, **options: Any) -> None:
        self._name = name
        self._options = options

    @functools.cached_property
    def _model(self) -> Model:  # not `model`, which spaCy reads as it builds the pipeline
        return load_of(self.task, self._name).with_options(**self._options)

    def to_disk(self, path: AnyPath, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        folder.mkdir(exist_ok=True)
        self._model.save(folder / _MODEL_FILE)
        options = {name: getattr(self._model.overrides, name) for name in self._options}
        (folder / _OPTIONS_FILE).write_text(json.dumps({"format": _FORMAT} | options))

    def from_disk(self: _Self, path: AnyPath, *, exclude: Iterable[str] = ()) -> _Self:
        folder = Path(path)
        data = load(folder / _MODEL_FILE).data
        with checking(str(folder / _OPTIONS_FILE), "spaCy component"):
            options: dict[str, Any] = {
                name: tuple(Entry(*each) for each in value) if isinstance(value, list) else value
                for name, value in json.loads((folder / _OPTIONS_FILE).read_text()).items()
            }
            check_format(folder, "spaCy component", options.pop("format", 1), _FORMAT)
            overrides = PredictOptions(**options)
        with building(str(folder / _OPTIONS_FILE), "spaCy component"):
            self._model = Model(data, overrides)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The options, which are one line, and then the model."""
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder)
            files = (Path(folder, name).read_bytes() for name in (_OPTIONS_FILE, _MODEL_FILE))
            return b"\n".join(files)

    def from_bytes(self: _Self, data: bytes, *, exclude: Iterable[str] = ()) -> _Self:
        options, _, model = data.partition(b"\n")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, _OPTIONS_FILE).write_bytes(options)
            Path(folder, _MODEL_FILE).write_bytes(model)
            return self.from_disk(folder)


class _Tokenizer(_Component):
    task = "words"

    def __init__(self, vocab: Vocab, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        """As everywhere in spaCy, a word owns one space after it, and other white space is a token.

        `spacy.util.get_words_and_spaces` does the same, in quadratic time.
        """
        tokens: list[tuple[str, bool]] = []
        end = 0
        for word in self._model.split(text):
            start = text.index(word, end)
            if start > end:
                tokens.append((text[end:start], False))
            has_space = text.startswith(" ", start + len(word))
            tokens.append((word, has_space))
            end = start + len(word) + has_space
        if end < len(text):
            tokens.append((text[end:], False))
        return Doc(self.vocab, [each[0] for each in tokens], [each[1] for each in tokens])

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return Scorer.score_tokenization(examples)


class _Sentences(_Component):
    task = "sentences"

    def __call__(self, doc: Doc) -> Doc:
        """Settle `is_sent_start` for each token that an earlier component left open.

        White space stays with the sentence before it, and so does a token that spans a boundary.
        """
        if not len(doc):
            return doc
        if doc.has_annotation("DEP"):
            raise OptionError(
                "the text is parsed, so its sentences are settled. Add seqlabel_sentences with "
                "before='parser'."
            )
        # Arrays, because setting a token's attribute takes a pass over the whole Doc.
        offsets, settled = doc.to_array(["IDX", "SENT_START"]).astype(np.int64).T
        starts = [span.start for span in self._model.spans(doc.text)[1:]]
        is_first = np.isin(np.arange(len(doc)), [0, *np.searchsorted(offsets, starts)])
        values: Any = np.where(settled, settled, np.where(is_first, 1, -1))
        return doc.from_array(["SENT_START"], values.astype(np.uint64))

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        scores = Scorer.score_spans(
            examples, "sents", has_annotation=lambda doc: doc.has_annotation("SENT_START")
        )
        return {name: scores[name] for name in ("sents_p", "sents_r", "sents_f")}


def create_tokenizer(
    model: str = "zh-words", user_words: _Words = None, preferred_words: _Words = None
) -> Callable[[Language], _Tokenizer]:
    """The tokenizer `seqlabel.ChineseTokenizer.v1`. The settings are those of `seqlabel.load`."""

    def create(nlp: Language) -> _Tokenizer:
        return _Tokenizer(nlp.vocab, model, user_words=user_words, preferred_words=preferred_words)

    return create


@Language.factory(
    "seqlabel_sentences",
    assigns=["token.is_sent_start", "doc.sents"],
    default_config={
        "model": "sentences",
        "abbreviations": None,
        "threshold": None,
        "split_lines": False,
    },
    default_score_weights={"sents_f": 1.0, "sents_p": 0.0, "sents_r": 0.0},
)
def create_sentences(
    nlp: Language,
    name: str,
    model: str,
    abbreviations: _Words,
    threshold: float | None,
    split_lines: bool,
) -> _Sentences:
    """The component `seqlabel_sentences`. The settings are those of `Model.with_options`."""
    return _Sentences(
        model, abbreviations=abbreviations, threshold=threshold, split_lines=split_lines
    )
