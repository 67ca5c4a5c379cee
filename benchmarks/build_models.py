"""Rebuilds bundled models, and writes each one's sources and test scores on its card."""

import argparse
import dataclasses
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import seqlabel
from benchmarks import cache, corpora
from benchmarks import sentence_corpora as data
from benchmarks.bundle import bundle
from benchmarks.chinese import models as chinese
from benchmarks.english import models as english
from benchmarks.model_sources import SOURCES, stamped
from benchmarks.segmenters.models import open_model, pku_model
from benchmarks.sentence_models import speech_splitter, splitter
from benchmarks.tagged_corpora import pretrained, splits
from benchmarks.teachers import TEACHERS
from seqlabel.metrics.spans import overall
from seqlabel.store.recipe import Recipe

# Each model's description.
MODELS = {
    "zh-words": (
        "Chinese words by the PKU standard. Trained on the People's Daily of January 1998, as "
        "segmented by the Institute of Computational Linguistics, Peking University: a near copy "
        "of the SIGHAN 2005 training file. Also on model-labelled text of many kinds, a little of "
        "it model-written. Tested on that bakeoff's PKU test set."
    ),
    "zh-words-open": (
        "Chinese words at two grains: fine, the Universal Dependencies standard, and coarse, with "
        "names and terms whole. Trained on UD Chinese GSD 2.16 (Google; Mo Shen, Ryan McDonald, "
        "Daniel Zeman, Peng Qi), converted to simplified characters, and on 17 million characters "
        "of open text, model-labelled by teachers built on Baidu's LAC; a little is model-written. "
        "NOTICE.md gives the credit. Chosen and tested on UD Chinese GSDSimp (Peng Qi, Koichi "
        "Yasuoka)."
    ),
    "sentences": (
        "English and Chinese sentences, in prose and in documents with headings, lists and wrapped "
        "lines. Trained on Brown, UD English EWT and GUM, Europarl, GENIA, CRAFT, WeScience and UD "
        "Chinese GSD, on the blocks of Markdown and reST documents, and by weak labels on raw "
        "text. NOTICE.md gives the credit. Tested on the Penn Treebank's WSJ sample."
    ),
    "sentences-open": (
        "English and Chinese sentences, in prose and in documents with headings, lists and wrapped "
        "lines. Trained on UD English EWT, WeScience, UD Chinese GSD and the open parts of GUM and "
        "CRAFT, on the blocks of Markdown and reST documents, and by weak labels on openly "
        "licensed text. NOTICE.md gives the credit. Tested on the Penn Treebank's WSJ sample."
    ),
    "sentences-speech": (
        "English and Chinese sentences in text with no punctuation or case, such as a transcript. "
        "Trained on openly licensed text that was stripped of both, most of it written rather than "
        "spoken. NOTICE.md gives the credit. Tested on UD English GUM, stripped likewise."
    ),
}
# How each word model is trained, and the corpus that it is tested on.
SEGMENTERS = {"zh-words": (pku_model, "pku"), "zh-words-open": (open_model, "gsdsimp")}


class Tagger(NamedTuple):
    recipe: str
    train: tuple[str, ...]
    dev: tuple[str, ...]
    test: str
    description: str
    pretrained: tuple[str, ...] = ()  # the embedders that start from vectors
    changes: tuple[tuple[str, Any], ...] = ()  # to the recipe


_WIKIPEDIA = "Its word vectors were learnt on English Wikipedia."
_ROLES = "benchmarks/roles trains it, and does not use the recipe's training options."
_FEW = {
    "token": {"width": 32, "dropout": 0.15},
    "prefix": {"length": 1, "width": 16, "dropout": 0.05},
    "suffix": {"length": 1, "width": 16, "dropout": 0.05},
    "shape": {"width": 16},
}
TAGGERS = {
    "zh-pos": Tagger(
        "pos-fast",
        ("pd1998",),
        (),
        "pd1998",
        "Chinese words and parts of speech, by the PKU standard. Trained on nine tenths of the "
        "People's Daily of January 1998 (Institute of Computational Linguistics, Peking "
        "University), and tested on the last tenth, given the gold words. It also knows the kinds "
        "of 80,000 newer words, from lists and from model-labelled text. Expect less on informal "
        "or technical text.",
        # A Chinese word says much of its own tag, so speed costs little accuracy.
        changes=(
            ("objective", "softmax"),
            ("encoder.size", 3),
            ("encoder.hidden", 64),
            ("encoder.dropout", 0.05),
            ("embedders", _FEW),
        ),
    ),
    "zh-entities": Tagger(
        "entities-fast",
        ("msra",),
        (),
        "msra",
        "Chinese names of people, places and organisations. Trained and tested on the MSRA corpus "
        "of the SIGHAN 2006 bakeoff (Levow 2006): news of the 1990s. Also trained on 3.8 million "
        "model-labelled characters, half of them the People's Daily of 1998 and half newer text. "
        "Its lexicon also has today's names, from open lists, a teacher and a model-written list. "
        "Expect far less on social media and fiction.",
        changes=(
            ("embedders.bigram.min_count", 14),
            ("embedders.lexicon.dropout", 0.1),
            ("encoder.dropout", 0.2),
            ("training.epochs", 10),
        ),
    ),
    "zh-roles": Tagger(
        "roles-chinese",
        ("up-zh",),
        ("up-zh",),
        "up-zh",
        "Chinese semantic roles of verbs, with English PropBank's labels. Trained on Universal "
        "Propositions 2.0 (IBM Research; Jindal et al. 2022), on the trees of UD Chinese GSD, and "
        "on open text that was model-labelled by a teacher on eight layers of bert-base-chinese, "
        "whose states it also learnt to give. The labels of Universal Propositions, on which "
        "it is tested, were projected by a program, and lack most verbs and many "
        f"arguments. {_ROLES}",
    ),
    "en-roles": Tagger(
        "roles-fast",
        ("propbank",),
        ("propbank",),
        "propbank",
        "English semantic roles of verbs, nouns and adjectives. Trained and tested on PropBank's "
        "annotation of the English Web Treebank (Martha Palmer's group, University of Colorado). "
        "Also trained on that treebank's syntax, and on open text that was model-labelled by "
        f"teachers built on spaCy's en_core_web_trf. Its word vectors began as BERT's. {_ROLES}",
    ),
}


def trained(name: str, recipe: str, folder: Path, **arguments: Any) -> seqlabel.Model:
    """With a teacher, if it has one, whose labels are cached."""
    arguments |= {"device": "cpu", "progress": True}
    if not (teacher := TEACHERS.get(name)):
        return seqlabel.train(recipe, **arguments)
    arguments |= {"output": folder / name, "labelled": cache.FOLDER / f"{name}.labelled.txt"}
    return seqlabel.distill(recipe, teacher=teacher.model(), raw=teacher.raw(folder), **arguments)


def build_tagger(name: str, folder: Path) -> None:
    tagger = TAGGERS[name]
    settings = card_of(tagger.description)
    settings |= pretrained(tagger.recipe, name[:2], tagger.pretrained) | dict(tagger.changes)
    model = trained(
        name,
        tagger.recipe,
        folder,
        train=[splits(each).train for each in tagger.train],
        dev=[splits(each).dev for each in tagger.dev],
        settings=settings,
    )
    if name in chinese.LAST_STEPS:
        model = seqlabel.Model(chinese.LAST_STEPS[name](model.data))
    save(name, model, overall(seqlabel.evaluate(model, splits(tagger.test).test)))


def build_english(name: str, folder: Path) -> None:
    tagger = english.TAGGERS[name]
    model = tagger.model()
    save(name, model, overall(seqlabel.evaluate(model, splits(tagger.test).test)))


def build_roles(name: str, folder: Path) -> None:
    from benchmarks.roles.models import role_model

    model = role_model(name[:2], TAGGERS[name].description)
    save(name, model, overall(seqlabel.evaluate(model, splits(TAGGERS[name].test).test)))


def build_segmenter(name: str, folder: Path) -> None:
    train, corpus_name = SEGMENTERS[name]
    model, corpus = train(folder, card_of(MODELS[name])), corpora.segmented(corpus_name)
    save(name, model, seqlabel.evaluate(model, corpus.test, vocabulary=corpus.vocabulary))


def build_open_chinese(name: str, folder: Path) -> None:
    tagger = chinese.TAGGERS[name]
    model = tagger.train(folder, card_of(tagger.description))
    save(name, model, overall(seqlabel.evaluate(model, splits(tagger.test).test)))


def build_splitter(name: str, folder: Path) -> None:
    model = splitter(name, folder, card_of(MODELS[name]))
    save(name, model, seqlabel.evaluate(model, data.gold("wsj", "test")))


def build_speech(name: str, folder: Path) -> None:
    model = speech_splitter(name, folder, card_of(MODELS[name]))
    save(name, model, seqlabel.evaluate(model, data.gold("gum", "test")))


def card_of(description: str) -> dict[str, Any]:
    return {"card.description": description}


def save(name: str, model: seqlabel.Model, scores: dict[str, float]) -> None:
    """A file of vectors or words keeps its name in the recipe, without its folder."""
    model_data = model.data
    table = model_data.recipe.table()
    for options in table["embedders"].values():
        options["vectors"] = Path(options["vectors"]).name
        if "sources" in options:
            options["sources"] = [Path(source).name for source in options["sources"]]
    lists = model_data.recipe.training.lists_by_label
    table["training"]["name_lists"] = [f"{label}={Path(path).name}" for label, path in lists]
    card = {**model_data.card, "scores": model_data.card["scores"] | {"test": scores}}
    card.pop("continued_from", None)  # SOURCES has those of every stage
    final = dataclasses.replace(model_data, recipe=Recipe.of(table), card=card)
    bundle(name, stamped(final.archive(), SOURCES[name]))
    print(f"{name}: test F1 {scores['f1']:.2f}")


BUILDERS = {
    **dict.fromkeys(SEGMENTERS, build_segmenter),
    **dict.fromkeys(["sentences", "sentences-open"], build_splitter),
    **dict.fromkeys(chinese.TAGGERS, build_open_chinese),
    "sentences-speech": build_speech,
    **dict.fromkeys(TAGGERS, build_tagger),
    **dict.fromkeys(english.TAGGERS, build_english),
    **dict.fromkeys(["zh-roles", "en-roles"], build_roles),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=BUILDERS)
    for name in parser.parse_args().names:
        with tempfile.TemporaryDirectory() as folder:
            BUILDERS[name](name, Path(folder))
