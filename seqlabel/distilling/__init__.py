"""Teachers label raw text, and a student trains on that."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from seqlabel.errors import OptionError
from seqlabel.model import Model, loaded, several
from seqlabel.paths import AnyPath, listed
from seqlabel.store.recipe import Parts, Recipe


def distill(
    recipe: AnyPath | Mapping[str, Any],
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
) -> Model:
    """Train a student on raw text as a teacher labels it, and on any gold data.

    Args:
        recipe: the student's, for the teacher's task.
        teacher: a model, or several, which vote.
        raw: one file or several, with a paragraph a line; to classify, a text a line.
        train: gold corpora. If there is no `dev`, it is held out from these alone.
        labelled: the corpus that the teachers write. The default is `OUTPUT.labelled.txt`. What
            the same teachers have already written there from the same text is not done again.

    The other arguments are those of `train`.
    """
    from seqlabel.corpus.lines import name_of
    from seqlabel.distilling.labelling import Labelling
    from seqlabel.training.data import TrainingData
    from seqlabel.training.run import Outputs
    from seqlabel.training.setup import RunSetup
    from seqlabel.training.sources import Input

    named, texts = several(teacher), listed(raw)
    if not (named and texts):
        raise OptionError("teacher or raw is empty. Name at least one model, and one file of text.")
    teachers = [loaded(each, parts) for each in named]
    gold, dev_paths = listed(train or []), listed(dev or [])
    setup = RunSetup.of(recipe, init, parts, Outputs.of(output), resume, device, progress)
    if setup.processes.size > 1:
        raise OptionError("distill runs in one process. Train on its labelled file with torchrun.")
    labelling = Labelling(
        teachers, texts, encoding, labelled or f"{os.fspath(output)}.labelled.txt"
    )

    def read(recipe: Recipe) -> TrainingData:
        setup.check_outputs(recipe, [*gold, *dev_paths, *texts, *named], labelling.files)
        data = TrainingData.read(recipe, gold, dev_paths, format, encoding)
        corpus = labelling.run(recipe, setup.processes.device, setup.progress)
        inputs = [Input(name_of(path), "raw") for path in texts]
        for name, model in zip(named, teachers, strict=True):
            members = (model.data, *(model.overrides.ensemble or ()))
            inputs += [Input.of_model(name, "teacher", each.card) for each in members]
        return data.taught(corpus, labelling.cards, inputs)

    return setup.train(settings, data_terms, parts, read)
