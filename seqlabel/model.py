"""A trained model, and loading one."""

import copy
import dataclasses
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from seqlabel import bundled
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.wordlist import Entry, WordSource, read_entries
from seqlabel.errors import ModelError, OptionError, suggest
from seqlabel.features import lexicon
from seqlabel.options import look_up
from seqlabel.runtime.tagger import Tagger
from seqlabel.runtime.window import is_foldable, window_tagger
from seqlabel.store.archive import Archive, checking
from seqlabel.store.contents import Contents
from seqlabel.tasks import TASKS
from seqlabel.text.forced import ForcedWords
from seqlabel.text.span import Span


@dataclass(frozen=True)
class _Options:
    user_words: tuple[Entry, ...] = ()
    preferred_words: tuple[Entry, ...] = ()
    device: str | None = None


class Model:
    """Comes from `load` or `train`. It never changes, so threads and processes may share it."""

    __slots__ = ("_contents", "_options", "_task")

    def __init__(self, contents: Contents, options: _Options | None = None) -> None:
        self._contents = contents
        self._options = options = options or _Options()
        task = look_up(TASKS, contents.recipe.task, "task")

        # The network has learnt nothing about words with spaces or symbols, so those are forced.
        forced = {entry.word for entry in options.user_words}
        preferred = []
        for entry in options.preferred_words:
            if not entry.word.isalnum() or len(entry.word) > lexicon.LENGTHS[-1]:
                forced.add(entry.word)
            elif len(entry.word) in lexicon.LENGTHS:
                preferred.append(entry)
        if options.preferred_words:
            contents = _preferring(contents, preferred)

        tagger: Tagger
        if options.device is None and is_foldable(contents):
            tagger = window_tagger(contents)
        else:
            from seqlabel.nn.tagger import TorchTagger

            tagger = TorchTagger(contents, task.allowed_transitions, options.device or "cpu")
        self._task = task(tagger, ForcedWords(forced) if forced else None)

    def split(self, text: str) -> list[str]:
        """The text of each span."""
        return self._task.split(_checked(text))

    def spans(self, text: str) -> list[Span]:
        """The spans of `text`, in order, with offsets and probabilities."""
        return self._task.spans(_checked(text))

    def pipe(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        """The spans of each text, lazily."""
        if isinstance(texts, str):
            raise TypeError("pipe takes an iterable of strings; for one string, use spans")
        return map(self.spans, texts)

    def with_options(
        self,
        *,
        user_words: WordSource | None = None,
        preferred_words: WordSource | None = None,
        device: str | None = None,
    ) -> "Model":
        """A copy in which the options that are given replace this model's.

        The word lists are as for `load`. With a `device` (`cpu`, `cuda`), torch runs the network.
        """
        changes: dict[str, Any] = {} if device is None else {"device": device}
        for name, words in (("user_words", user_words), ("preferred_words", preferred_words)):
            if words is not None:
                changes[name] = tuple(read_entries(words))
        if not changes:
            return self
        return Model(self._contents, dataclasses.replace(self._options, **changes))

    @property
    def card(self) -> dict[str, Any]:
        """What the model was trained on, its terms, its scores, and its recipe."""
        return copy.deepcopy({**self._contents.card, "recipe": self._contents.recipe.table()})

    def save(self, path: AnyPath) -> None:
        """Write the model's file. User words and other options are not part of it."""
        self._contents.archive().write(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._contents.archive(), self._options)

    def __repr__(self) -> str:
        recipe = self._contents.recipe
        parts = f"{', '.join(recipe.embedders)} > {recipe.encoder.kind} > {recipe.objective.kind}"
        return f"<seqlabel.Model for {recipe.task}: {parts}>"


def load(
    name_or_path: AnyPath,
    *,
    user_words: WordSource | None = None,
    preferred_words: WordSource | None = None,
) -> Model:
    """A bundled model, such as `zh-words`, or a model file.

    Each word list is a file or a list of strings. `user_words` always come out whole;
    `preferred_words` are evidence that the model weighs against the context.
    """
    models = bundled.models()
    path = models.get(name_or_path, name_or_path) if isinstance(name_or_path, str) else name_or_path
    name = os.fspath(path)
    if os.path.isdir(path):
        raise ModelError(f"{name}: this is a folder. Expected a model file.")
    if not os.path.exists(path):
        raise ModelError(f"{name}: no such file or bundled model. {suggest(name, models)}")
    archive = Archive.read(path, "model")
    with checking(name, "model"):
        model = Model(Contents.of(archive))
    return model.with_options(user_words=user_words, preferred_words=preferred_words)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected text as a str, not {type(text).__name__}")
    return text


def _preferring(contents: Contents, entries: list[Entry]) -> Contents:
    lexicons = {
        name: feature.preferring(entries, contents.normaliser)
        for name, feature in contents.features.items()
        if isinstance(feature, lexicon.Lexicon)
    }
    if not lexicons:
        raise OptionError(
            "preferred words need a model with a lexicon embedder, and this one has none. "
            "Give them as user words, which are forced."
        )
    return dataclasses.replace(contents, features={**contents.features, **lexicons})


def _unpickle(archive: Archive, options: _Options) -> Model:
    return Model(Contents.of(archive), options)
