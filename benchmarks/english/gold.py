"""The open corpora of English names, reconciled to the conventions of Universal NER.

A name has no title, article or possessive. Nationalities, products, works, addresses on the net
and user names are not names, and buildings are places.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks import corpora
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.lines import read_lines
from seqlabel.text.tags import Segment, segments_of

FILES = {
    "btc": "btc/{}.conll.xz",
    "wnut17": "wnut17/{}.conll.xz",
    "wikigold": "wikigold/{}.conll.xz",
    "redocred": "redocred-ner/{}.conll.xz",
    "litbank": "litbank-ner/{}.conll.xz",
    "uner": "uner-en-ewt/{}.iob2.xz",
    "ctetex": "ud-en-small/en_ctetex-ud-{}.conllu.xz",
    "gum": "gum-open/{}.conllu.xz",
    "ewt": "ud-en-ewt/{}.conllu.xz",
}
LABELS = {
    **dict.fromkeys(["PER", "PERSON", "person"], "PER"),
    **dict.fromkeys(["LOC", "GPE", "FAC", "location", "place"], "LOC"),
    **dict.fromkeys(["ORG", "corporation", "group", "organization"], "ORG"),
}
_TITLES = re.compile(
    r"(?i)(?:mrs?|ms|miss|dr|prof|rev|sen|rep|gov|gen|lt|col|capt|sgt)\.?|sir|lord|lady|dame|madame?"
    r"|president|vice|prime|minister|senator|governor|secretary|professor|doctor|judge|justice|chief"
    r"|general|captain|colonel|mayor|king|queen|prince|princess|pope|uncle|aunt|congressman|\."
)
_EDGES = re.compile(r"(?i)the|['’]s?|[\"“”,:(#-]")  # no name begins or ends with these
_NATIONALITY = re.compile(r"[A-Z][a-z]{3,}(?:ese|ish|ians?)")
_ADDRESS = re.compile(r"(?i)\S*(?:\w@\w|://|www\.)\S+")  # of e-mail or of a page
_JOINERS = ("-", "de", "of", "for", "the", "&")  # within a name; the first two within a person's
_MENTION = re.compile(r"\((\d+)-(\w+)[^()]*(\))?|(\d+)\)")
FORM, UPOS, XPOS, HEAD, RELATION, MISC = 1, 3, 4, 6, 7, 9  # columns of CoNLL-U

Row = list[str]
Named = tuple[list[str], list[Segment]]  # tokens, and spans that count in tokens


def path_of(corpus: str, split: str = "train") -> Path:
    return corpora.folder() / FILES[corpus].format(split)


@functools.cache
def rows_of(corpus: str, split: str = "train") -> list[list[Row]]:
    """Return the columns of each token of each sentence."""
    is_token = re.compile("(?!-DOCSTART-)." if ".conll." in FILES[corpus] else r"\d+\t").match
    blocks = "\n".join(read_lines(path_of(corpus, split))).split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n") if is_token(line)] for block in blocks)
    return list(filter(None, rows))


def named(corpus: str, split: str = "train") -> Iterator[Named]:
    """Yield a corpus's sentences, with names of all kinds under the corpus's own labels."""
    for rows in rows_of(corpus, split):
        if corpus == "gum":
            yield [row[FORM] for row in rows], _gum_names(rows)
        else:
            rows = [row[1:3] for row in rows] if corpus == "uner" else rows
            rows = list(_without_user_names(rows)) if corpus in ("btc", "wnut17") else rows
            yield [row[0] for row in rows], list(segments_of([row[1] for row in rows]))


def tagged(corpus: str, split: str = "train", column: int = UPOS) -> list[Labelled]:
    """Return a treebank's sentences, with their parts of speech."""
    return [
        Labelled.of_tokens([row[FORM] for row in rows], 0).with_labels(r[column] for r in rows)
        for rows in rows_of(corpus, split)
    ]


def reconciled(tokens: Sequence[str], spans: Iterable[Segment]) -> list[Segment]:
    """Return the spans that are names by Universal NER's conventions, with its ends and labels."""
    found = []
    for start, end, own in _hyphenated(tokens, spans):
        label = LABELS.get(own)
        while start < end and _EDGES.fullmatch(tokens[start]):
            start += 1
        while start < end and _EDGES.fullmatch(tokens[end - 1]):
            end -= 1
        while label == "PER" and start < end - 1 and _TITLES.fullmatch(tokens[start]):
            start += 1
        is_nationality = label != "PER" and end - start < 3 and _is_nationality(tokens[end - 1])
        is_title = (
            label == "PER" and _TITLES.fullmatch(tokens[end - 1]) and len(tokens[end - 1]) < 4
        )
        is_address = any(map(_ADDRESS.fullmatch, tokens[start:end]))
        if label and start < end and not (is_nationality or is_title or is_address):
            found.append(Segment(start, end, label))
    return found


def _hyphenated(tokens: Sequence[str], spans: Iterable[Segment]) -> list[Segment]:
    """Join an Arabic article to the name after its hyphen, where the two are labelled apart."""
    joined: list[Segment] = []
    for span in spans:
        end = joined[-1].end if joined else 0
        if end and [each.lower() for each in tokens[end - 1 : span.start]] == ["al", "-"]:
            span = span._replace(start=joined.pop().start)
        joined.append(span)
    return joined


def _is_nationality(word: str) -> bool:
    return bool(_NATIONALITY.fullmatch(word)) or word.lower() in _nationalities()


@functools.cache
def _nationalities() -> set[str]:
    """Return the treebanks' capitalised adjectives that end as nationalities do, and plurals."""
    rows = [row for corpus in ("ewt", "gum") for each in rows_of(corpus) for row in each]
    adjectives = {row[FORM] for row in rows if row[UPOS] == "ADJ" and row[FORM].istitle()}
    words = {each.lower() for each in adjectives if each.endswith(("an", "i", "ch", "sh", "se"))}
    words = (words | {"arab", "greek", "swiss", "soviet", "democrat"}) - {"caribbean"}
    return words | {each + "s" for each in words}


def _without_user_names(rows: list[Row]) -> Iterator[Row]:
    """Make each `@name` one token, as it is in raw text, with no label."""
    for before, (word, tag) in zip([[""], *rows], rows, strict=False):
        if before[0] == "@":
            yield ["@" + word, "O"]
        elif word != "@":
            yield [word, "O" if word.startswith("@") else tag]


def _gum_names(rows: list[Row]) -> list[Segment]:
    """GUM marks whole noun phrases. Take the name of each one whose head is a proper noun."""
    opened: dict[str, list[tuple[int, str]]] = {}
    mentions = []
    for index, row in enumerate(rows):
        field = next((each for each in row[MISC].split("|") if each.startswith("Entity=")), "")
        for number, kind, closes, closed in _MENTION.findall(field):
            if number:
                opened.setdefault(number, []).append((index, kind))
            if (closes or closed) and opened.get(number or closed):
                start, kind = opened[number or closed].pop()
                mentions.append(Segment(start, index + 1, kind))
    names: list[Segment] = []
    for mention in sorted(mentions, key=lambda each: each.start - each.end):
        name = _name_in(rows, mention)
        if name and not any(each.start < name.end and name.start < each.end for each in names):
            names.append(name)
    return sorted(names)


def _name_in(rows: list[Row], mention: Segment) -> Segment | None:
    inside = range(mention.start, mention.end)
    head = next(at for at in inside if int(rows[at][HEAD]) - 1 not in inside)
    if not rows[head][XPOS].startswith("NNP"):
        return None
    is_person = mention.label == "person"
    if is_person and rows[head][XPOS] == "NNPS":
        return None
    joiners = _JOINERS[:2] if is_person else _JOINERS
    pattern = "".join(
        "N" if row[XPOS].startswith("NNP") else "j" if row[FORM] in joiners else "."
        for row in rows[mention.start : mention.end]
    )
    runs = re.finditer("N+(?:j{1,2}N+)*", pattern)
    run = next(each for each in runs if each.end() > head - mention.start)
    start, end = head if is_person else mention.start + run.start(), mention.start + run.end()
    is_title = is_person and _TITLES.fullmatch(rows[end - 1][FORM])
    return None if is_title else Segment(start, end, mention.label)
