"""Teachers label raw text, and a student trains on that."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from typing import Any

from seqlabel.errors import OptionError
from seqlabel.loading import loaded
from seqlabel.model import Model, several
from seqlabel.paths import AnyPath, listed
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Parts, Recipe
from seqlabel.text.entry import WordSource


def distill(
    recipe: AnyPath | Mapping[str, Any] | None = None,
    *,
    teacher: Model | AnyPath | Sequence[Model | AnyPath],
    raw: AnyPath | Sequence[AnyPath],
    output: AnyPath,
    train: AnyPath | Sequence[AnyPath] | None = None,
    dev: AnyPath | Sequence[AnyPath] | None = None,
    labelled: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    parts: Parts | None = None,
    init: Model | AnyPath | None = None,
    resume: bool = False,
    format: str | None = None,
    encoding: str | None = None,
    device: str | None = None,
    progress: bool = False,
    data_terms: str | Mapping[Any, Any] | None = None,
    user_words: WordSource | None = None,
    preferred_words: WordSource | None = None,
) -> Model:
    """Train a student on raw text as a teacher labels it, and on any gold data.

    Args:
        recipe: the student's recipe, for the teacher's task. Without one, the student is `init`,
            or else the first teacher, fine-tuned with its own recipe.
        teacher: a model, or several, which vote.
        raw: one file or several, with a paragraph a line; to classify, a text a line.
        train: gold corpora. If there is no `dev`, it is held out from these alone.
        labelled: the corpus that the teachers write. The default is `OUTPUT.labelled.txt`. What
            the same teachers have already written there from the same text is not done again.
        user_words: a word list, as for `load`. The teachers label with it, and the student is
            saved with it.
        preferred_words: the same, for words that are only evidence.

    The other arguments are those of `train`.
    """
    from seqlabel.corpus.lines import name_of
    from seqlabel.corpus.wordlist import read_entries
    from seqlabel.distilling.labelling import Labelling
    from seqlabel.training.data import TrainingData
    from seqlabel.training.run import Outputs
    from seqlabel.training.setup import RunSetup
    from seqlabel.training.sources import Input

    named, texts = several(teacher), listed(raw)
    if not (named and texts):
        raise OptionError("teacher or raw is empty. Name at least one model, and one file of text.")
    teachers = [loaded(each, parts) for each in named]
    if recipe is None:
        start = teachers[0] if init is None else loaded(init, parts)
        recipe, init = _for_adapting(start.data.recipe), init or named[0]
    given = {"user_words": user_words, "preferred_words": preferred_words}
    # A list may be an iterator or a pipe, so it is read once for all the teachers.
    lists = {name: tuple(read_entries(each)) for name, each in given.items() if each is not None}
    teachers = [_with_lists(each, lists) for each in teachers]
    gold, dev_paths = listed(train or []), listed(dev or [])
    setup = RunSetup.of(recipe, init, parts, Outputs.of(output), resume, device, progress)
    if setup.processes.size > 1:
        raise OptionError("distill runs in one process. Train on its labelled file with torchrun.")
    target = os.fspath(labelled or f"{os.fspath(output)}.labelled.txt")
    labellings = [
        Labelling(own, texts, encoding, f"{target}.{grain}" if number else target, grain)
        for number, (grain, own) in enumerate(_by_grain(teachers, setup.base).items())
    ]

    def read(recipe: Recipe) -> TrainingData:
        files = [file for each in labellings for file in each.files]
        setup.check_outputs(recipe, [*gold, *dev_paths, *texts, *named, *given.values()], files)
        has_lexicon = any(part.is_built_in("lexicon") for part in recipe.embedders.values())
        if lists.get("preferred_words") and not has_lexicon:
            raise OptionError(
                "preferred words need a student with a lexicon embedder, such as words-fast. "
                "Choose such a recipe, or give them as user words, which are forced."
            )
        data = TrainingData.read(recipe, gold, dev_paths, format, encoding)
        corpora = [each.run(recipe, setup.processes.device, setup.progress) for each in labellings]
        sentences = [sentence for corpus in corpora for sentence in corpus.sentences]
        inputs = [Input(name_of(path), "raw") for path in texts]
        for name, model in zip(named, teachers, strict=True):
            members = (model.data, *(model.overrides.ensemble or ()))
            inputs += [Input.of_model(name, "teacher", each.card) for each in members]
        return data.taught(
            dataclasses.replace(corpora[0], sentences=sentences), labellings[0].cards, inputs
        )

    return setup.train(settings, data_terms, parts, read, lists)


def _for_adapting(recipe: Recipe) -> dict[str, Any]:
    """Return a model's recipe with gentle training. Its own labels have little to teach it, and at
    the usual rate it forgets other domains."""
    table = recipe.table()
    rate = min(recipe.training.init_learning_rate, 0.0003)
    gentle = {"epochs": 2, "refit": False, "init_learning_rate": rate}
    return {**table, "training": {**table["training"], **gentle}, "card": {}}


def _with_lists(teacher: Model, lists: Mapping[str, Any]) -> Model:
    return (
        Model(teacher.data, dataclasses.replace(teacher.overrides, **lists)) if lists else teacher
    )


def _by_grain(teachers: list[Model], base: ModelData | None) -> dict[str, list[Model]]:
    """Return the teachers of each grain of a starting model that they all have, as a grain that
    gets no labels drifts. Otherwise they teach the default grain, under the key ""."""
    grains = base.recipe.task.options.get("grains", ()) if base else ()
    if chosen := teachers[0].overrides.grain:
        return {chosen if chosen in grains else "": teachers}
    return {
        grain: [each.with_options(grain=grain) for each in teachers]
        for grain in grains
        if all(grain in each.data.recipe.task.options.get("grains", ()) for each in teachers)
    } or {"": teachers}
