"""Other sentence splitters, each as a function from a paragraph to its pieces.

python -m nltk.downloader punkt_tab
python -m spacy download en_core_web_sm
python -m spacy download zh_core_web_sm
"""

import difflib
import itertools
import random
import re
from collections.abc import Callable
from functools import partial

from seqlabel.metrics.boundaries import baseline_ends

Splitter = Callable[[str], list[str]]

_CHINESE_SENTENCE = re.compile(r".*?[。！？][。！？”’」』）】》〉〕\])]*|.+", re.DOTALL)


def baseline(text: str) -> list[str]:
    bounds = itertools.pairwise([0, *baseline_ends(text), len(text)])
    return [text[start:end] for start, end in bounds]


def _punkt() -> Splitter:
    from nltk.tokenize import PunktTokenizer

    return PunktTokenizer("english").tokenize


def _pysbd(language: str) -> Splitter:
    import pysbd

    return pysbd.Segmenter(language=language, clean=False).segment


def _blingfire() -> Splitter:
    import blingfire

    return lambda text: blingfire.text_to_sentences(text).split("\n")


def _sentencex(language: str) -> Splitter:
    import sentencex

    return lambda text: list(sentencex.segment(language, text))


def _nupunkt() -> Splitter:
    import nupunkt

    return nupunkt.sent_tokenize


def _senter(model: str) -> Splitter:
    import spacy

    others = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner"]
    pipeline = spacy.load(model, exclude=others)
    pipeline.enable_pipe("senter")
    return lambda text: [sentence.text for sentence in pipeline(text).sents]


PEERS: dict[str, Callable[[], Splitter]] = {
    "Punkt": _punkt,
    "pySBD": partial(_pysbd, "en"),
    "blingfire": _blingfire,
    "sentencex": partial(_sentencex, "en"),
    "nupunkt": _nupunkt,
    "spaCy senter": partial(_senter, "en_core_web_sm"),
}
CHINESE_PEERS: dict[str, Callable[[], Splitter]] = {
    "regular expression": lambda: _CHINESE_SENTENCE.findall,
    "pySBD": partial(_pysbd, "zh"),
    "blingfire": _blingfire,
    "sentencex": partial(_sentencex, "zh"),
    "spaCy senter": partial(_senter, "zh_core_web_sm"),
}


def ends(text: str, pieces: list[str]) -> list[int]:
    """The offset in `text` just after each piece's last non-space character, bar the last piece."""
    offsets = [offset for offset, character in enumerate(text, 1) if not character.isspace()]
    solid = [squeezed for piece in pieces if (squeezed := "".join(piece.split()))]
    given, returned = "".join(text.split()), "".join(solid)
    counts = list(itertools.accumulate(map(len, solid[:-1])))
    if returned != given:
        # Some peers drop or rewrite characters, which would shift every later offset.
        matcher = difflib.SequenceMatcher(None, returned, given, autojunk=False)
        aligned = {}
        for _, start, stop, given_start, given_stop in matcher.get_opcodes():
            for count in range(start + 1, stop + 1):
                aligned[count] = min(given_start + count - start, given_stop)
        counts = sorted({aligned[count] for count in counts})
    return [offsets[count - 1] for count in counts if 0 < count < len(offsets)]


def trained_punkt(paragraphs: list[list[str]]) -> Splitter:
    """Punkt is unsupervised: it learns from the running text, and never sees the boundaries."""
    from nltk.tokenize.punkt import PunktSentenceTokenizer, PunktTrainer

    trainer = PunktTrainer()
    trainer.train("\n\n".join(" ".join(sentences) for sentences in paragraphs))
    return PunktSentenceTokenizer(trainer.get_params()).tokenize


def trained_senter(paragraphs: list[list[str]], epochs: int = 5, seed: int = 0) -> Splitter:
    import spacy
    from spacy.training import Example

    spacy.util.fix_random_seed(seed)
    pipeline = spacy.blank("en")
    pipeline.add_pipe("senter")
    examples = []
    for paragraph in paragraphs:
        if sentences := [sentence.strip() for sentence in paragraph if sentence.strip()]:
            starts = set(itertools.accumulate((len(each) + 1 for each in sentences), initial=0))
            tokens = pipeline.make_doc(" ".join(sentences))
            labels = [1 if token.idx in starts else -1 for token in tokens]
            examples.append(Example.from_dict(tokens, {"sent_starts": labels}))
    optimizer = pipeline.initialize(lambda: examples)
    generator = random.Random(seed)
    for _ in range(epochs):
        generator.shuffle(examples)
        for batch in spacy.util.minibatch(examples, 16):
            pipeline.update(batch, sgd=optimizer, drop=0.1)
    return lambda text: [sentence.text for sentence in pipeline(text).sents]
