"""The types of a file's path and of a corpus, as users may give them."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from seqlabel.errors import OptionError

AnyPath = str | os.PathLike[str]
AnyCorpus = AnyPath | Iterable[Any]  # a file, or the sentences themselves
Corpora = AnyCorpus | Iterable[AnyCorpus] | Mapping[str, AnyCorpus | Iterable[AnyCorpus]]

GRAIN_NAME = r"[^\W\d][\w-]*"

_FILE_NAME = r"[!-~]+|.*\.[a-z][a-z0-9]{1,6}"


class InMemory(os.PathLike[str]):
    """Sentences from Python, which stand in for a file: `corpus.objects` gives them its lines."""

    def __init__(self, name: str, sentences: Any) -> None:
        self.name = name
        self.features: Mapping[str, Any] = {}  # of a Hugging Face dataset
        if isinstance(sentences, Mapping):
            raise OptionError(
                f"{name} is a mapping, with the keys {', '.join(map(str, sentences))[:60]}; "
                'expected sentences. Pass one split, as in dataset["train"], or a list of records.'
            )
        if hasattr(sentences, "to_records"):  # iterating a DataFrame gives its columns' names
            sentences = sentences.to_dict("records")
        elif isinstance(features := getattr(sentences, "features", None), Mapping):
            self.features = features
        self.items = list(sentences)

    def __fspath__(self) -> str:
        return self.name


class GrainPath(os.PathLike[str]):
    """The path of a segmented corpus, with the name of the standard that the corpus follows."""

    def __init__(self, grain: str, path: AnyPath) -> None:
        self.grain, self.path = grain, path

    def __fspath__(self) -> str:
        return os.fspath(self.path)


def corpus_path(corpus: AnyCorpus, role: str) -> AnyPath:
    """Return a corpus's file, or else its sentences, which messages call `<role>`."""
    if isinstance(corpus, str | os.PathLike):
        return corpus
    return InMemory(f"<{role}>", corpus)


def corpus_paths(corpora: Corpora, role: str) -> list[AnyPath]:
    """Return one corpus, several, or those of each grain as a list."""
    if isinstance(corpora, Mapping) and not hasattr(corpora, "column_names"):  # of a DatasetDict
        return [
            GrainPath(grain, path)
            for grain, own in corpora.items()
            for path in corpus_paths(own, f"{role} {grain}")
        ]
    if isinstance(corpora, str) and not corpora:
        return []
    whole = corpus_path(corpora, role)
    if not isinstance(whole, InMemory) or not are_corpora(whole.items):
        return [whole]
    return [corpus_path(each, f"{role} {number}") for number, each in enumerate(whole.items, 1)]


def are_corpora(items: list[Any]) -> bool:
    """Tell a list of files or datasets from a list of sentences. Strings are files if one of them
    names a file, or if all of them look like names."""

    def is_corpus(item: Any) -> bool:
        if isinstance(item, str):
            return os.path.isfile(item)
        return any(hasattr(item, each) for each in ("__fspath__", "features", "to_records"))

    return any(map(is_corpus, items[:20])) or all(
        isinstance(each, str) and re.fullmatch(_FILE_NAME, each) for each in items
    )


def listed(paths: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    """Return one path or several as a list."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
