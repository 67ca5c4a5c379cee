"""Lists of names with their kinds: for the students' lexicons, and to put into sentences."""

import collections
import functools
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks import cache, corpora
from benchmarks.chinese import lac
from benchmarks.chinese.gold import Sentence
from benchmarks.segmenters import lists
from seqlabel.corpus.lines import read_lines
from seqlabel.text.tags import Segment

# The label of each kind of term in written.txt.
KINDS = dict.fromkeys(["firm", "homonym", "body", "press", "school", "team"], "ORG")
KINDS |= {"person": "PER", "place": "LOC"} | dict.fromkeys(["product", "term", "drug", "food"], "")
JIEBA_TAGS = {"PER": "nr", "LOC": "ns", "ORG": "nt"}
# A lexicon grades a word by its band of frequency. Here the bands say how sure its kind is.
_DOUBTFUL, _RARE, _COMMON, _HOMONYM, _CERTAIN = 1, 10, 100, 1000, 10_000
_LEGAL_FORM = re.compile(
    r",? (Inc|Corp|Corporation|Co|Company|Ltd|Limited|plc|Holdings?|Group)\b.*"
)
_ENDS_OF_DRUGS = "林芬平坦汀唑素星韦松嗪定宁酮胺啶利尔普隆特明洛辛因尼肽抗净班"
_NAMELESS = re.findall(
    r"\w+",
    "公司 该公司 这家企业 多家企业 对方 厂商 平台 官方 集团 银行 车企 我们 他们 供应商 投资方 "
    "母公司 子公司 竞争对手 监管部门 有关部门 学校 球队 媒体 该机构 这家店 老东家 新公司 大厂 "
    "外企 国企 政府 当局",
)
_ENGLISH_SPEAKING = ("United States", "United Kingdom", "Canada", "Australia", "New Zealand")
_SLOT = re.compile(r"\{(\w+)\}")


@functools.cache
def _written() -> tuple[dict[str, list[str]], list[str]]:
    """Return the terms of each kind, and the sentences."""
    terms, frames = collections.defaultdict(list), []
    for line in read_lines(Path(__file__).with_name("written.txt")):
        if line.startswith("="):
            _, kind, *own = line.split()
            terms[kind] += [term.replace("_", " ") for term in own]
        elif line and not line.startswith("#"):
            frames.append(line)
    return terms, frames


def written_kinds() -> dict[str, str]:
    """Return the kind of each written term that has only one sense."""
    pairs = ((term, kind) for kind, own in _written()[0].items() for term in own)
    return {
        term.replace(" ", ""): kind for term, kind in pairs if term not in _written()[0]["homonym"]
    }


@functools.cache
def certain() -> dict[str, str]:
    """Return the label of each such term, which is empty if the term is no name."""
    return {term: KINDS[kind] for term, kind in written_kinds().items()}


def typed_by_lac() -> dict[str, list[str]]:
    """Return the words that some list calls proper nouns, under the label that LAC gives each on
    its own. LAC learnt from search queries, so it needs no sentence round them."""

    def compute() -> dict[str, list[str]]:
        words = sorted(_proper_nouns())
        tagger, found = lac.tagger(), collections.defaultdict(list)
        for word, own in zip(words, tagger.words(words, tagger.read(words).tags), strict=True):
            if len(own) == 1:
                found[own[0].label].append(word)
        return found

    return cache.result("typed-names", 1, compute)  # type: ignore[no-any-return]


@functools.cache
def _proper_nouns() -> dict[str, int]:
    found = {word: _RARE for word, _, kind in lists.entries("cc-cedict") if kind == "proper"}
    found |= {
        w: _RARE for w, count, tag in lists.entries("cutword-long") if tag == "NR" and count > 1
    }
    return found | {word: _COMMON for word, _, tag in lists.entries("cutword") if tag == "NR"}


@functools.cache
def _latin_rows(name: str) -> list[list[str]]:
    """Return the rows of one of the lists of `names-open` whose names are a plain word or two."""
    lines = read_lines(corpora.folder() / f"names-open/{name}.tsv.xz")
    rows = (line.split("\t") for line in lines)
    bare = ([_LEGAL_FORM.sub("", first), *rest] for first, *rest in rows)
    return [row for row in bare if re.fullmatch(r"[A-Z][A-Za-z]{2,}( [A-Za-z]+)?", row[0])]


@functools.cache
def latin() -> dict[str, list[str]]:
    """Return companies, people and cities in Latin letters, by label. A given name or a surname is
    drawn the more often, the more countries list it."""
    draw, given, surnames = random.Random(0).choice, _latin_rows("given"), _latin_rows("surnames")
    people = [f"{draw(given)[0]} {draw(surnames)[0]}" for _ in range(4000)]
    firms, cities = ({row[0] for row in _latin_rows(name)} for name in ("companies", "cities"))
    return {"ORG": sorted(firms), "PER": people, "LOC": sorted(cities)}


def _common_latin() -> Iterator[tuple[str, tuple[int, str]]]:
    """Yield entries for the cities of some countries whose names Chinese often leaves in English,
    and for the surnames and given names that several countries list."""
    cities = (city for city, _, country in _latin_rows("cities") if country in _ENGLISH_SPEAKING)
    yield from ((city.replace(" ", ""), (_RARE, "ns")) for city in cities if len(city) > 4)
    for name, band in (("surnames", _DOUBTFUL), ("given", _COMMON)):
        counts = collections.Counter(row[0].replace(" ", "") for row in _latin_rows(name))
        yield from ((word, (band, "nrt")) for word, count in counts.items() if count > 3)


def lexicon() -> Iterator[str]:
    """Yield a line for each name, with its certainty as a frequency and its kind as jieba's tag."""
    entries: dict[str, tuple[int, str]] = {}
    for name in latin()["ORG"]:
        entries |= dict.fromkeys([name, name.title()], (_DOUBTFUL, "nt"))
    for label, tag in (JIEBA_TAGS | {"nz": "nz", "nw": "i"}).items():
        entries |= {word: (_proper_nouns()[word], tag) for word in typed_by_lac()[label]}
    for word, _, kind in lists.entries("china-divisions"):
        if kind != "township":
            entries[word] = _CERTAIN, "ns"
    entries |= dict.fromkeys(_written()[0]["homonym"], (_HOMONYM, "nt"))
    entries |= {term: (_CERTAIN, JIEBA_TAGS.get(own, "nz")) for term, own in certain().items()}
    return (f"{word.replace(' ', '')} {band} {tag}" for word, (band, tag) in entries.items())


def jieba_words() -> Iterator[str]:
    """Yield the lines of jieba's dictionary, less its rarest words unless they are names."""
    entries = lists.entries("jieba")
    return (f"{w} {n} {tag}" for w, n, tag in entries if n > 4 or tag in ("nrt", "ns", "nt"))


def modern_words() -> Iterator[str]:
    """Yield lines for the words of cutword's dictionary, for given names and for known people."""
    entries = {
        w: (_RARE, "nr") for w, _, kind in lists.entries("namemoe-names") if kind == "given-name"
    }
    tags = {"NR": "nz", "NN": "n", "VV": "v", "NT": "t", "CD": "m"}
    known = ((w, n, tags.get(tag, "l")) for w, n, tag in lists.entries("cutword") if len(w) < 5)
    entries |= {word: (count, tag) for word, count, tag in known if count > 1 or tag == "nz"}
    entries |= {w: (_COMMON, "nr") for w, _, kind in lists.entries("thuocl") if kind == "person"}
    entries |= _common_latin()
    return (f"{word} {count} {tag}" for word, (count, tag) in entries.items())


@functools.cache
def strangers() -> dict[str, list[str]]:
    """Return names of each label to swap into sentences. Many are in no lexicon of a student."""
    draw, typed = random.Random(0), typed_by_lac()
    given = [word for word, _, kind in lists.entries("namemoe-names") if kind == "given-name"]
    surnames = [word[0] for word in typed["PER"] if len(word) == 3 and word[0] in _SURNAMES]
    own = {
        "PER": [draw.choice(surnames) + draw.choice(given) for _ in range(3000)],
        "ORG": draw.sample([w for w, *_ in lists.entries("namemoe-companies") if len(w) > 2], 1000),
        "LOC": draw.sample([word for word, *_ in lists.entries("china-divisions")], 1500),
    }
    sizes = {"PER": 1500, "ORG": 1800, "LOC": 300}
    return {
        label: names + draw.sample(typed[label], 3000) + draw.sample(latin()[label], sizes[label])
        for label, names in own.items()
    }


_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦傅方白邹孟熊秦邱江尹薛阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严武戴莫孔汤"
)


def written_sentences(count: int) -> list[Sentence]:
    """Fill in the written sentences. Companies and people are often strangers, and so must be told
    by their context."""
    (terms, frames), draw, sentences = _written(), random.Random(0), []
    firms = [name for name in strangers()["ORG"] if len(name) < 6 or name.isascii()]
    # Foreign companies and drugs are spelled with the characters of foreign people.
    firms += draw.sample([word for word in typed_by_lac()["PER"] if word[0] not in _SURNAMES], 400)
    medical = (word for word, _, kind in lists.entries("thuocl") if kind == "medical")
    drugs = [word for word in medical if 2 < len(word) < 6 and word[-1] in _ENDS_OF_DRUGS]
    towns = draw.sample([word for word, (_, tag) in _common_latin() if tag == "ns"], 900)
    others = {
        "drug": drugs,
        "firm": firms,
        "person": strangers()["PER"] + latin()["PER"],
        "place": strangers()["LOC"] + draw.sample(latin()["LOC"], 900) + towns,
    }
    for frame in draw.choices(frames, k=count):
        text, segments = "", []
        for index, piece in enumerate(_SLOT.split(frame)):
            if index % 2:
                kind, start = piece, len(text.replace(" ", ""))
                is_strange = kind in others and draw.random() < 0.45
                piece = draw.choice((others if is_strange else terms)[kind])
                if KINDS[kind]:
                    segments.append(
                        Segment(start, start + len(piece.replace(" ", "")), KINDS[kind])
                    )
            is_glued = re.fullmatch("[A-Za-z0-9]{2}", text[-1:] + piece[:1])
            text += " " * bool(is_glued) + piece
        sentences.append(Sentence(text, segments))
    return sentences


def with_new_brands(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Give half of the organisations a name that hardly recurs, and that a lexicon lacks or takes
    for something else, as with a young company. A few give way to words that are no names."""
    typed, draw = typed_by_lac(), random.Random(0)
    brands = [word for word, *_ in lists.entries("namemoe-companies") if len(word) < 6]
    foreign = [word for word in typed["PER"] if word[0] not in _SURNAMES]
    pools = [brands, foreign, typed["nz"] + typed["n"] + typed["v"], _NAMELESS]
    for sentence in sentences:
        text, segments, end = "", [], 0
        for start, stop, label in sentence.segments:
            text += sentence.squeezed[end:start]
            name, pool = sentence.squeezed[start : (end := stop)], None
            if label == "ORG" and draw.random() < 0.55:
                name = draw.choice(pool := draw.choices(pools, (12, 3, 3, 2))[0])
            if pool is not _NAMELESS:
                segments.append(Segment(len(text), len(text) + len(name), label))
            text += name
        yield Sentence(text + sentence.squeezed[end:], segments)
