"""What a network learns of a sentence: its frames, and beside them its syntax."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from benchmarks import corpora
from benchmarks.chinese import bert
from benchmarks.english import transformer
from benchmarks.roles import text
from seqlabel.arrays import Floats, Ints
from seqlabel.corpus.formats import conllu
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.source import Source
from seqlabel.tasks.tagging.examples import longest_first
from seqlabel.text.tags import PREDICATE, Segment, Tagset, over_units, without_overlaps

UNKNOWN = -100  # the target that torch's cross-entropy leaves out
_TREEBANKS = {"en": "ud-en-ewt/train.conllu.xz", "zh": "ud-zh-gsd/zh_gsd-ud-train.conllu.xz"}
# The role that a dependent of a Chinese verb most often has, by its relation or else by its word.
_ROLES = {
    "A0": "nsubj csubj obl:agent",
    "A1": "obj ccomp xcomp nsubj:pass obl:patient",
    "A2": "iobj",
    "AM-TMP": "nmod:tmod",
    "AM-NEG": "不 未 沒 沒有 並未 從未 別",
    "AM-MOD": "會 能 可 可以 能夠 要 應 應該 必須 可能 將 須 需",
}
_ROLE_OF = {key: role for role, keys in _ROLES.items() for key in keys.split()}


class Word(NamedTuple):
    form: str
    pos: str
    head: int  # the root is its own
    relation: str


@dataclass
class Example:
    tokens: Sequence[str]
    states: Floats  # [token, width], the transformer's
    syntax: Ints  # [token, 3]: part of speech, relation and head, or UNKNOWN
    is_predicate: Floats  # [token], a probability
    predicates: Ints  # [frame]
    tags: Ints | Floats  # [frame, token], or as probabilities [frame, token, tag]
    is_parsed: Ints  # [frame], 1 where the frame is read off the tree, and 0 where it is given


@functools.cache
def trees(language: str) -> dict[tuple[str, ...], list[Word]]:
    found = {}
    with Source.open(corpora.folder() / _TREEBANKS[language]) as source:
        for block, _ in conllu.blocks(source.lines):
            rows = (row.fields for row in conllu.words(block))
            words = [Word(f[1], f[3], (int(f[6]) or int(f[0])) - 1, f[7]) for f in rows]
            found[tuple(word.form for word in words)] = words
    return found


@functools.cache
def syntax_labels(language: str) -> tuple[list[str], list[str]]:
    """Return the parts of speech and the relations."""
    words = [word for tree in trees(language).values() for word in tree]
    return sorted({word.pos for word in words}), sorted({word.relation for word in words})


def unlabelled(language: str, sentences: Sequence[Sequence[str]]) -> list[Example]:
    states = (bert if language == "zh" else transformer).token_states(sentences)
    none = np.zeros(0, np.int64)
    return [
        Example(tokens, own, np.full((len(own), 3), UNKNOWN), np.zeros(len(own)), none, none, none)
        for tokens, own in zip(sentences, states, strict=True)
    ]


def gold(language: str, split: str, tagset: Tagset) -> list[Example]:
    """The projected Chinese labels lack two verbs in three. So every verb of a Chinese tree counts
    as a predicate, and has a second kind of frame, which is read off the tree."""
    sentences = text.gold(language, split)
    examples = unlabelled(language, [list(each.tokens) for each in sentences])
    pos, relations = syntax_labels(language)
    for sentence, example in zip(sentences, examples, strict=True):
        frames = [(0, frame) for frame in _given_frames(sentence)]
        if split == "train" and (tree := trees(language).get(tuple(sentence.tokens))):
            example.syntax[:] = [
                (pos.index(w.pos), relations.index(w.relation), w.head) for w in tree
            ]
            frames += [(1, frame) for frame in _parsed_frames(tree) if language == "zh"]
        size = len(example.tokens)
        example.is_parsed = np.array([is_parsed for is_parsed, _ in frames], np.int64)
        example.predicates = np.array([frame[0].start for _, frame in frames], np.int64)
        tags = [tagset.tags_of(without_overlaps(frame), size) for _, frame in frames]
        example.tags = np.array(tags, np.int64).reshape(len(frames), size)
        example.is_predicate[example.predicates] = 1
    return examples


def _given_frames(sentence: Labelled) -> Iterator[list[Segment]]:
    ends = [start + len(each) for start, each in zip(sentence.starts, sentence.tokens, strict=True)]
    for predicate, arguments in sentence.propositions:
        spans = [predicate, *longest_first(arguments)]
        yield [own for span in spans for own in over_units([span], sentence.starts, ends)]


def _parsed_frames(tree: list[Word]) -> Iterator[list[Segment]]:
    """Yield a frame for each verb and copula, whose arguments are the phrases that depend on it."""

    def dependents(head: int) -> list[int]:
        return [at for at, word in enumerate(tree) if word.head == head != at]

    def phrase(head: int) -> list[int]:
        return [head, *(each for at in dependents(head) for each in phrase(at))]

    def span(places: list[int], label: str) -> list[Segment]:
        words = [at for at in places if tree[at].pos != "PUNCT"]
        return [Segment(min(words), max(words) + 1, label)] if words else []

    for place, word in enumerate(tree):
        frame = [Segment(place, place + 1, PREDICATE)]
        if word.relation == "cop":
            for at in dependents(word.head):
                frame += span(phrase(at), "A1") if tree[at].relation.endswith("subj") else []
            inner = (at for at in dependents(word.head) if place < at < word.head)
            yield frame + span([word.head, *(each for at in inner for each in phrase(at))], "A2")
        elif word.pos == "VERB" and word.relation not in ("compound", "mark"):
            for at in dependents(place):
                role = _ROLE_OF.get(tree[at].relation) or _ROLE_OF.get(tree[at].form)
                frame += span(phrase(at), role) if role else []
            has_subject = any("subj" in tree[at].relation for at in dependents(place))
            if word.relation in ("advcl", "conj", "xcomp") and not has_subject:  # it shares one
                for at in dependents(word.head):
                    frame += span(phrase(at), "A0") * (tree[at].relation == "nsubj" and at < place)
            yield frame
