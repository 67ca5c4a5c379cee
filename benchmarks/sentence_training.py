"""The files that the bundled splitters are trained on."""

import itertools
import json
import random
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks import corpora, documents, hard_sets
from benchmarks import sentence_corpora as data
from benchmarks import sentence_variants as variants
from seqlabel.corpus.lines import read_lines
from seqlabel.corpus.snippets import Paragraph

# PubMed ids of the articles that are for non-commercial use, by CRAFT's own notices.
NON_COMMERCIAL = ("15917436", "16221973", "16870721")

# How often each corpus is seen. Every copy is augmented and laid out in another way.
OPEN_GOLD = {"ewt": 6, "gum-open": 6, "wescience": 3, "craft": 1, "gsdsimp": 3}
GOLD = {"brown": 2.5, "ewt": 6, "gum": 6, "europarl": 0.2, "genia": 0.5, "craft": 1}
GOLD |= {"wescience": 3, "gsdsimp": 3}
# The share of each file. Those that overlap the held-out documents are left out.
OPEN_RAW = {
    "wiki-raw/paragraphs": 0.4,
    "arxiv-raw/abstracts": 0.4,
    "arxiv-raw/fulltext": 1,
    "arxiv-raw/references": 1,
    "en-raw-open/news-events": 0.2,
    "en-raw-open/news-wikinews": 1,
    "en-raw-open/government-press": 0.5,
    "en-raw-open/business-reports": 1,
    "en-raw-open/business-textbook": 1,
    "en-raw-open/forums": 0.4,
    "en-raw-open/law-terms": 1,
    "en-raw-open/fiction-sf": 1,
    "en-raw-open/fiction-children": 1,
    "zh-raw/science": 0.3,
    "zh-raw/stories": 1,
    "zh-raw/wikipedia": 1,
    "zh-raw-open/fiction": 1,
    "zh-raw-open/law": 0.03,
    "zh-raw-open/dialogue": 0.3,
    "zh-raw-open/everyday": 0.5,
}
RAW = OPEN_RAW | {"zh-raw/general": 1, "zh-raw/news": 0.2}
SPEECH_GOLD = {"gum-open": 1, "ewt": 1, "wescience": 1, "gsdsimp": 1}
SPEECH_RAW = {
    "wiki-raw/paragraphs": 0.7,
    "arxiv-raw/abstracts": 0.2,
    "en-raw-open/business-calls": 1,
    "en-raw-open/business-textbook": 1,
    "en-raw-open/fiction-children": 1,
    "en-raw-open/fiction-sf": 1,
    "en-raw-open/forums": 1,
    "en-raw-open/government-blog": 1,
    "en-raw-open/government-press": 0.5,
    "en-raw-open/news-events": 0.1,
    "en-raw-open/news-wikinews": 1,
    "en-raw-open/tech-articles": 1,
    "en-raw-open/tech-blogs": 0.6,
    "zh-raw/stories": 1,
    "zh-raw/wikipedia": 1,
    "zh-raw-open/counselling": 0.3,
    "zh-raw-open/dialogue": 0.5,
    "zh-raw-open/fiction": 0.6,
    "zh-raw-open/news": 1,
    "zh-raw-open/tech-blogs": 0.35,
    "zh-raw-open/wikipedia": 1,
}
# The model of speech goes on for an epoch on this, in which the gold weighs more.
TUNING_GOLD = SPEECH_GOLD | {"gum-open": 2, "wescience": 0.3, "gsdsimp": 2}
TUNING_RAW = {name: 0.1 * share for name, share in SPEECH_RAW.items()}
# The later lines are Common Voice's prompts, of which many are clauses that were given a full stop.
_LAST_LINES = {"zh-raw-open/wikipedia": 40_714}
_RUN = 5  # lines of Chinese that run on in a transcript, as most lines are one sentence
_DEV = {*GOLD, *OPEN_GOLD} - {"europarl"}  # whose labels are another splitter's
_SPEECH_DEV = {"gum-open", "gsdsimp"}
DATA = {
    "sentences": (GOLD, RAW),
    "sentences-open": (OPEN_GOLD, OPEN_RAW),
    "sentences-speech": (SPEECH_GOLD, SPEECH_RAW),
    "sentences-speech-tuning": (TUNING_GOLD, TUNING_RAW),
}


def files(model: str, folder: Path, scale: float = 1.0) -> tuple[list[Path], list[Path]]:
    """Write a model's training files and dev files. `scale` thins the text that has no labels."""
    gold, raw = DATA[model]
    is_speech = "speech" in model
    train = [
        _write_gold(folder / f"{name}.txt", _repeated(gold_paragraphs(name, "train"), times))
        for name, times in gold.items()
    ]
    for name, share in raw.items():
        run = _RUN if is_speech and name.startswith("zh-raw-open") else 1
        train.append(_write_raw(folder, name, share * scale, run))
    if not is_speech:
        train.append(documents.write_corpus(folder / "documents.jsonl", "train", 0.7 * scale))
        train.append(_write_variants(folder / "variants.jsonl"))
    dev = [
        _write_gold(folder / f"{name}-dev.txt", gold_paragraphs(name, "dev"))
        for name in gold
        if name in (_SPEECH_DEV if is_speech else _DEV)
    ]
    return train, dev


def gold_paragraphs(name: str, split: str) -> list[Paragraph]:
    """Return a corpus's paragraphs; CRAFT's without its non-commercial articles."""
    paragraphs = data.paragraphs(name, split)
    if name != "craft":
        return paragraphs
    rows = (line.split("\t") for line in read_lines(corpora.folder() / "craft/documents.tsv.xz"))
    articles = [row[1] for row in rows if row[0] == split for _ in range(int(row[2]))]
    pairs = zip(articles, paragraphs, strict=True)
    return [paragraph for article, paragraph in pairs if article not in NON_COMMERCIAL]


def sample(texts: Iterable[str], share: float) -> Iterator[str]:
    """Yield about a share of the texts, the same ones on every run."""
    return (text for text in texts if _is_drawn(text, share))


def _is_drawn(text: str, share: float) -> bool:
    return zlib.crc32(text.encode()) < share * 2**32


def _repeated(paragraphs: list[Paragraph], times: float) -> Iterator[Paragraph]:
    """The copies of a paragraph lie together, so that no fold of `usage` learns it from another."""
    for each in paragraphs:
        yield from itertools.repeat(each, int(times) + _is_drawn(each.text, times % 1))


def _write_gold(path: Path, paragraphs: Iterable[Paragraph]) -> Path:
    """A list's marker, which some corpora make a sentence of, goes with its item."""
    text = "".join("\n".join(each.sentences) + "\n\n" for each in paragraphs)
    path.write_text(re.sub(r"(?m)^(\d{1,2}\.?|[A-Za-z]\.)\n(?=.)", r"\1 ", text), "utf-8")
    return path


def _write_variants(path: Path) -> Path:
    draw = random.Random(0)
    english = [*gold_paragraphs("gum-open", "train"), *gold_paragraphs("wescience", "train")]
    stories = [*_raw_lines("zh-raw/stories"), *_raw_lines("zh-raw-open/fiction")]
    news = ("news-wikinews", "news-events", "government-press")
    paragraphs = itertools.chain(
        variants.dialogues(stories, 5000, draw),
        variants.abbreviated_names([s for n in news for s in _raw_lines(f"en-raw-open/{n}")]),
        variants.bilingual(english, gold_paragraphs("gsdsimp", "train"), 1500, draw),
        variants.measures(english, 2500, draw),
    )
    path.write_text("".join(json.dumps({"sentences": each}) + "\n" for each in paragraphs), "utf-8")
    return path


def _raw_lines(name: str) -> Iterator[str]:
    """Yield the paragraphs of a raw corpus, without those of the hard sets."""
    source, excluded = f"{name}.txt.xz", hard_sets.lines()
    lines = itertools.islice(read_lines(corpora.folder() / source, "utf-8"), _LAST_LINES.get(name))
    return (line for at, line in enumerate(lines, 1) if line and (source, at) not in excluded)


def _write_raw(folder: Path, name: str, share: float, run: int) -> Path:
    """Write a sample of a raw corpus, with `run` lines to a paragraph."""
    texts = list(sample(_raw_lines(name), share))
    runs = (texts[at : at + run] for at in range(0, len(texts), run))
    path = folder / f"{name.replace('/', '-')}.jsonl"
    records = (json.dumps({"text": "".join(each), "blocks": each}) + "\n" for each in runs)
    path.write_text("".join(records), "utf-8")
    return path
