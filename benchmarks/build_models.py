"""Rebuilds bundled models, and writes each one's test scores on its card."""

import argparse
import dataclasses
from pathlib import Path

import seqlabel
from benchmarks import corpora

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "models"

_TABLES = "Holds jieba's dictionary (MIT) and OpenCC's character table (Apache-2.0)."

# A model's corpus, description and terms.
MODELS = {
    "zh-words": (
        "pku",
        "Chinese words by the PKU standard. Trained on the People's Daily of January 1998, as "
        "segmented by the Institute of Computational Linguistics, Peking University: a near copy "
        "of the SIGHAN 2005 training file. Tested on that bakeoff's PKU test set.",
        f"Research use only, as its training data is. {_TABLES}",
    ),
    "zh-words-open": (
        "gsdsimp",
        "Chinese words by the Universal Dependencies standard. Trained on UD Chinese GSD 2.16 "
        "(Google; Mo Shen, Ryan McDonald, Daniel Zeman, Peng Qi), converted to simplified "
        "characters. Chosen and tested on UD Chinese GSDSimp (Peng Qi, Koichi Yasuoka).",
        f"CC BY-SA 4.0, as its training data is, which allows commercial use. {_TABLES}",
    ),
}


def build(name: str) -> None:
    corpus_name, description, terms = MODELS[name]
    corpus = corpora.segmented(corpus_name)
    model = seqlabel.train(
        "words-fast",
        train=corpus.train,
        dev=corpus.dev,
        settings={"card.description": description, "card.terms": terms},
        device="cpu",
        progress=True,
    )
    card = {**model._contents.card}
    test = seqlabel.evaluate(model, corpus.test, vocabulary=corpus.vocabulary)
    card["scores"] = card["scores"] | {"test": test}
    dataclasses.replace(model._contents, card=card).archive().write(FOLDER / f"{name}.safetensors")
    print(f"{name}: test F1 {test['f1']:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=MODELS)
    for name in parser.parse_args().names:
        build(name)
