"""What a caller chooses for a run, besides its recipe and its data."""

import dataclasses
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from seqlabel import bundled
from seqlabel.errors import OptionError
from seqlabel.loading import loaded
from seqlabel.model import Model
from seqlabel.paths import AnyPath
from seqlabel.store.atomic import check_outputs
from seqlabel.store.model_data import Lists, ModelData
from seqlabel.store.pictures import check_drawable
from seqlabel.store.recipe import Parts, Recipe, read_data_terms
from seqlabel.training import checkpoint, preparing
from seqlabel.training.data import TrainingData
from seqlabel.training.embedders import InitialParts, files_of
from seqlabel.training.process_group import ProcessGroup
from seqlabel.training.progress import Progress
from seqlabel.training.replaced import as_begun
from seqlabel.training.run import Outputs, Run
from seqlabel.training.sources import Input, list_sources, name_inputs, recipe_inputs


@dataclass(frozen=True)
class RunSetup:
    recipe: AnyPath | Mapping[str, Any]
    init: Model | AnyPath | None
    base: ModelData | None  # the content of `init`
    outputs: Outputs
    resume: bool
    begun_with: Mapping[str, Any]  # the inputs of the run that is resumed
    processes: ProcessGroup
    progress: Progress

    @classmethod
    def of(
        cls,
        recipe: AnyPath | Mapping[str, Any],
        init: Model | AnyPath | None,
        parts: Parts | None,
        outputs: Outputs,
        resume: bool,
        device: str | None,
        progress: bool,
    ) -> "RunSetup":
        """Load the starting model and join the processes. The arguments are those of `train`."""
        if resume and outputs.model is None:
            raise OptionError("resume needs output: the checkpoint lies beside that file.")
        base, processes = None if init is None else loaded(init, parts).data, ProcessGroup(device)
        own = outputs if processes.is_leader else Outputs.of(None)
        begun = processes.by_leader(lambda: checkpoint.inputs_of(own.checkpoint)) if resume else {}
        base = base and as_begun(base, begun.get("starting model"))
        shown = Progress(progress and processes.is_leader)
        return cls(recipe, init, base, own, resume, begun, processes, shown)

    def check_outputs(
        self, recipe: Recipe, inputs: Sequence[object], further: Sequence[AnyPath] = ()
    ) -> None:
        """Raise if an output would replace an input. Only the new model may replace `init`."""
        if self.outputs.plot:
            check_drawable(self.outputs.plot)
        vectors = [part.options["vectors"] for part in recipe.embedders.values()]
        read = [*inputs, recipe.segmenter, *vectors, *files_of(recipe)]
        read += (path for path in _paths([self.recipe]) if path not in bundled.recipes())
        others = _paths([*self.outputs._replace(model=None), *further])
        check_outputs(_paths([self.outputs.model, *others]), _paths(read))
        check_outputs(others, _paths([self.init]))

    def train(
        self,
        settings: Mapping[str, Any] | None,
        data_terms: str | Mapping[Any, Any] | None,
        parts: Parts | None,
        read: Callable[[Recipe], TrainingData],
        lists: Lists | None = None,
    ) -> Model:
        """Train a model, which keeps the word `lists`, and any others of the starting model."""
        declared = read_data_terms(data_terms or {})
        prepared, data = preparing.prepare(self.recipe, settings or {}, parts, self.base, read)
        given = InitialParts.read(prepared, self.base, self.begun_with.get("segmenter"))
        if self.base:  # which holds its segmenter, and all that its embedders once read
            inputs = [Input.of_model(self.init, "init", self.base.card)]
        else:
            inputs = list(recipe_inputs(prepared))
            if given.segmenter:
                inputs.append(Input.of_model(prepared.segmenter, "segmenter", given.segmenter.card))
        inputs += name_inputs(prepared)
        declared = {**prepared.card.data_terms, **declared}
        sources = list_sources([*data.inputs, *inputs], declared, prepared.card.terms)
        run = Run(prepared, given, sources, self.outputs, self.processes, self.progress)
        model = run.train(data, self.resume)
        if lists := {**(self.base.lists if self.base else {}), **(lists or {})}:
            model = Model(dataclasses.replace(model.data, lists=lists))
            if self.outputs.model:
                model.save(self.outputs.model)
        return model


def _paths(items: Sequence[object]) -> list[AnyPath]:
    return [each for each in items if isinstance(each, str | os.PathLike)]
