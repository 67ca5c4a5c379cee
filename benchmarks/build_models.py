"""Rebuilds bundled models, and writes each one's test scores on its card."""

import argparse
import dataclasses
import tempfile
from pathlib import Path

import seqlabel
from benchmarks import corpora
from benchmarks import sentence_corpora as data

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "models"

_OPENCC = "OpenCC's character table (Apache-2.0)"
_TABLES = f"Holds jieba's dictionary (MIT) and {_OPENCC}."
_RESEARCH = "Research use only, as its training data is."
_OPEN = "CC BY-SA 4.0, as its training data is, which allows commercial use."

# A model's description and terms.
MODELS = {
    "zh-words": (
        "Chinese words by the PKU standard. Trained on the People's Daily of January 1998, as "
        "segmented by the Institute of Computational Linguistics, Peking University: a near copy "
        "of the SIGHAN 2005 training file. Tested on that bakeoff's PKU test set.",
        f"{_RESEARCH} {_TABLES}",
    ),
    "zh-words-open": (
        "Chinese words by the Universal Dependencies standard. Trained on UD Chinese GSD 2.16 "
        "(Google; Mo Shen, Ryan McDonald, Daniel Zeman, Peng Qi), converted to simplified "
        "characters. Chosen and tested on UD Chinese GSDSimp (Peng Qi, Koichi Yasuoka).",
        f"{_OPEN} {_TABLES}",
    ),
    "sentences": (
        "English and Chinese sentences. Trained on Brown, UD English EWT and GUM, Europarl, GENIA, "
        "CRAFT, WeScience and UD Chinese GSD, and by weak labels on Wikipedia, arXiv and Chinese "
        "text. NOTICE.md gives the credit. Tested on the Penn Treebank's WSJ sample.",
        f"Research use only, as some of its training data is. Holds {_OPENCC}.",
    ),
    "sentences-open": (
        "English and Chinese sentences. Trained on UD English EWT, CRAFT, WeScience and UD Chinese "
        "GSD, and by weak labels on Wikipedia, arXiv and openly licensed Chinese text. NOTICE.md "
        "gives the credit. Tested on the Penn Treebank's WSJ sample.",
        f"{_OPEN} Holds {_OPENCC}.",
    ),
}


def build(name: str, folder: Path) -> None:
    if name.startswith("zh-words"):
        corpus = corpora.segmented("pku" if name == "zh-words" else "gsdsimp")
        recipe, train, dev = "words-fast", [corpus.train], [corpus.dev] if corpus.dev else []
        test, vocabulary = corpus.test, corpus.vocabulary
    else:
        gold, raw = (
            (data.GOLD, data.RAW) if name == "sentences" else (data.OPEN_GOLD, data.OPEN_RAW)
        )
        train, dev = ([data.gold(each, split) for each in gold] for split in ("train", "dev"))
        recipe, train = "sentences-fast", train + data.raw(raw, folder)
        test, vocabulary = data.gold("wsj", "test"), None

    settings = dict(zip(("card.description", "card.terms"), MODELS[name], strict=True))
    model = seqlabel.train(
        recipe, train=train, dev=dev, settings=settings, device="cpu", progress=True
    )
    card = {**model._contents.card}
    card["scores"] = card["scores"] | {
        "test": seqlabel.evaluate(model, test, vocabulary=vocabulary)
    }
    dataclasses.replace(model._contents, card=card).archive().write(FOLDER / f"{name}.safetensors")
    print(f"{name}: test F1 {card['scores']['test']['f1']:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=MODELS)
    for name in parser.parse_args().names:
        with tempfile.TemporaryDirectory() as folder:
            build(name, Path(folder))
