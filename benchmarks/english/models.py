"""Trains `en-entities` and `en-pos`. A run that was stopped resumes, and a finished one is kept."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import seqlabel
from benchmarks import cache
from benchmarks.english import corpus, gold
from benchmarks.tagged_corpora import splits

_STEPS = 64  # to which a weight of 1 is rounded: the file is a fifth smaller, and scores the same
_SECOND = {
    "embedders.token.min_count": 1000,  # the vocabulary stays
    "training.averaged": True,
    "training.init_learning_rate": 0.003,
}


class Stage(NamedTuple):
    train: list[Path]
    settings: dict[str, Any]


class Tagger(NamedTuple):
    recipe: str
    former_recipe: str  # that of release 0.1.0, which commands that fine-tune the model may name
    test: str  # the corpus that it is chosen and tested on
    description: str
    stages: Callable[[], list[Stage]]  # each goes on from the model of the one before

    def model(self) -> seqlabel.Model:
        stages, outputs = self.stages(), []
        for stage in stages:
            outputs.append(self._trained(stage, outputs[-1] if outputs else None))
        first, last = (seqlabel.load(outputs[index]).data for index in (0, -1))
        training = dataclasses.replace(first.recipe.training, name_lists=())  # paths of the cache
        own = dataclasses.replace(first.recipe.card, description=self.description)
        recipe = dataclasses.replace(first.recipe, training=training, card=own)
        card = {**first.card, **own.table(), "scores": last.card["scores"]}
        card["former_recipes"] = {self.former_recipe: self.recipe}
        weights = {name: _rounded(array) for name, array in last.weights.items()}
        return seqlabel.Model(dataclasses.replace(last, recipe=recipe, card=card, weights=weights))

    def _trained(self, stage: Stage, init: Path | None) -> Path:
        key = [[path.stat().st_size for path in stage.train], stage.settings]
        if not (output := cache.path_for(self.recipe, key, ".safetensors")).exists():
            run = {"output": output, "resume": True, "device": "cpu", "progress": True}
            dev = splits(self.test).dev
            seqlabel.train(self.recipe, dev=dev, init=init, **stage._asdict(), **run)
        return output


def _rounded(weights: np.ndarray) -> np.ndarray:
    steps = np.rint(weights.astype(np.float32) * _STEPS).astype(np.int32)
    return (steps / _STEPS).astype(np.float16)


def _names() -> list[Stage]:
    """Train on everything, and then on the corpora that are nearest to the conventions."""
    files = {name: corpus.entities(name) for name in corpus.SHARES}
    near = [files["ewt"], files["wikigold"]]
    first = {
        "embedders.token.min_count": 6,
        "encoder.dropout": 0.2,
        "training.epochs": 3,
        "training.name_lists": corpus.name_lists(),
        "training.swapped_names": 0.5,
    }
    second = {"training.epochs": 1, "training.swapped_names": 0.3, "training.recased": 0.06}
    return [Stage([*files.values(), *near], first), Stage(sorted(near * 2), _SECOND | second)]


def _tags() -> list[Stage]:
    """Train on everything, and then on EWT alone."""
    ewt = gold.path_of("ewt")
    return [
        Stage([ewt, gold.path_of("gum"), corpus.raw_tags()], {"embedders.token.min_count": 3}),
        Stage([ewt], _SECOND | {"training.epochs": 3, "training.recased": 0.03}),
    ]


TAGGERS = {
    "en-pos": Tagger(
        "pos-english",
        "pos-fast",
        "ewt",
        "English universal parts of speech. Trained on UD English EWT (Silveira et al. 2014), the "
        "open genres of GUM (Zeldes 2017), and recent open text, model-labelled by a teacher built "
        "on spaCy's en_core_web_trf. Tested on EWT: blogs, e-mail, reviews and answers.",
        _tags,
    ),
    "en-entities": Tagger(
        "entities-english",
        "entities-fast",
        "uner",
        "English names of people, places and organisations, by the conventions of Universal NER "
        "(Mayhew et al. 2024), on whose EWT it was chosen and tested. Trained on open corpora of "
        "tweets, Wikipedia and other genres, and on EWT's training part and raw open text, both "
        "model-labelled by teachers built on spaCy's en_core_web_trf. NOTICE.md gives the credit.",
        _names,
    ),
}
