"""Lists all that goes into a model, with the terms of each."""

import dataclasses
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from seqlabel.errors import OptionError, suggest
from seqlabel.features import FEATURES
from seqlabel.features.lexicon import is_training
from seqlabel.store.recipe import OTHER_FILES, Recipe
from seqlabel.terms import OPEN, RESEARCH, TERMS, UNKNOWN, Source, sources_of, statement, strictest

OPENCC = Source("OpenCC's character table", OPEN, "Apache-2.0", "table")

# What a recipe can name that is not a file of the user's.
_BERTS = [f"bert-base-{each}" for each in ("chinese", "cased", "uncased", "multilingual-cased")]
_NER = "dslim/bert-base-NER"
KNOWN = {
    "jieba": Source("jieba's dictionary", OPEN, "MIT"),
    "components": Source("Gavin Grover's CJK decomposition data", OPEN, "MIT"),
    "kangxi": Source("Unihan", OPEN, "Unicode-DFS-2016"),
    "cangjie": Source("Unihan", OPEN, "Unicode-DFS-2016"),
    "wubi": Source("pywubi's table"),
    "zh-chars": Source("bert-base-chinese", OPEN, "Apache-2.0"),
    "en-meanings": Source("the vectors en-meanings", OPEN, "CC BY-SA 4.0; from Explosion's (CC0)"),
    "en-words": Source("the vectors en-words", OPEN, "CC BY-SA 4.0; from Explosion's (CC0)"),
    _NER: Source(_NER, RESEARCH, "MIT, but it learnt from the Reuters news of CoNLL-2003"),
    **{name: Source(name, OPEN, "Apache-2.0") for name in _BERTS},
}


class Input(NamedTuple):
    """A file, a model or a table that goes into a model, by the name that the user gave."""

    name: str
    role: str
    sources: list[Source] | None = None  # None for a file, of which only the user knows

    @classmethod
    def of_model(cls, given: object, role: str, card: Mapping[str, Any]) -> "Input":
        name = os.fspath(given) if isinstance(given, str | os.PathLike) else f"the {role} model"
        return cls(name, role, sources_of(card))


def recipe_inputs(recipe: Recipe) -> Iterator[Input]:
    """Yield the word lists, tables, vectors and transformers that a recipe's embedders read."""
    for name, part in recipe.embedders.items():
        kind, options = part.resolve(FEATURES, f"embedders.{name}")
        named = dict.fromkeys(kind.files(options), "table")
        if part.is_built_in("lexicon"):
            named = {each: "lexicon" for each in options.sources if not is_training(each)}
        elif part.is_built_in("radical"):
            named = {options.source: "table"}
        elif part.is_built_in("transformer"):
            known = KNOWN.get(options.model.removeprefix("google-bert/"), Source(options.model))
            yield Input(options.model, "transformer", [known])
        if options.vectors:
            named[options.vectors] = "vectors"
        for each, role in named.items():
            yield Input(each, role, [KNOWN[each]] if each in KNOWN else None)
    if recipe.segmenter == "jieba":
        yield Input("jieba", "segmenter", [KNOWN["jieba"]])


def name_inputs(recipe: Recipe) -> list[Input]:
    """Return the lists of names that training swaps into its sentences."""
    return [Input(path, "lexicon") for _, path in recipe.training.lists_by_label]


def list_sources(
    inputs: Sequence[Input], declared: Mapping[str, Source], own_words: str
) -> list[Source]:
    """Return the distinct sources of the inputs. `declared` and `own_words` are a recipe's
    `card.data_terms` and `card.terms`."""
    if own_words in TERMS:
        declared, own_words = {OTHER_FILES: Source(terms=own_words), **declared}, ""
    for pattern in declared.keys() - {OTHER_FILES}:
        if not any(_matches(each.name, pattern) for each in inputs):
            raise OptionError(
                f"data_terms names {pattern!r}, which is no input of this run. "
                + suggest(pattern, [each.name for each in inputs])
            )
    found = [source for each in inputs for source in _sources(each, declared, own_words)]
    distinct: dict[tuple[str, str, str], Source] = {}
    for source in [*found, OPENCC]:
        distinct.setdefault((source.name, source.terms, source.licence), source)
    return list(distinct.values())


def terms_notes(sources: Sequence[Source], own_words: str) -> Iterator[str]:
    """Yield lines that tell the user the terms of the model that is about to be trained."""
    yield f"terms: {statement(sources, own_words)}"
    if strictest(sources) == UNKNOWN:
        yield "  to state them, pass --data-terms open, or --data-terms NAME=open (or research)"


def _sources(given: Input, declared: Mapping[str, Source], own_words: str) -> Iterator[Source]:
    """Yield an input's sources. A declaration replaces unknown terms, and never loosens known."""
    claims = [source for pattern, source in declared.items() if _matches(given.name, pattern)]
    sources = given.sources
    if sources is None:
        sources = [Source(licence=own_words)]
        claims = claims or [declared.get(OTHER_FILES, Source())]
    claim = max(claims, key=lambda each: TERMS.index(each.terms), default=None)
    for source in sources:
        if claim and (source.terms == UNKNOWN or claim.terms == RESEARCH):
            source = Source(claim.name or source.name, claim.terms, claim.licence or source.licence)
        name = source.name or os.path.basename(given.name)
        yield dataclasses.replace(source, name=name, role=given.role)


def _matches(name: str, pattern: str) -> bool:
    """Return whether `pattern` is the path `name`, or a glob that matches its end."""
    path = os.path.abspath(name)
    is_pattern = bool(PurePath(pattern).parts)
    return path == os.path.abspath(pattern) or (is_pattern and PurePath(path).match(pattern))
