"""What a caller chooses for a run, besides its recipe and its data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import OptionError
from seqlabel.model import Model, loaded
from seqlabel.store.contents import Contents
from seqlabel.store.recipe import Parts, Recipe
from seqlabel.training import preparing
from seqlabel.training.data import Data
from seqlabel.training.progress import Progress
from seqlabel.training.run import Outputs, Run
from seqlabel.training.team import Team


@dataclass(frozen=True)
class Start:
    base: Contents | None
    outputs: Outputs
    resume: bool
    team: Team
    progress: Progress

    @classmethod
    def of(
        cls,
        init: Model | AnyPath | None,
        parts: Parts | None,
        outputs: Outputs,
        resume: bool,
        device: str | None,
        progress: bool,
    ) -> "Start":
        """The arguments are those of `train`."""
        if resume and outputs.model is None:
            raise OptionError("resume needs output: the checkpoint lies beside that file.")
        base, team = None if init is None else loaded(init, parts)._contents, Team(device)
        own = outputs if team.is_leader else Outputs.of(None)
        return cls(base, own, resume, team, Progress(progress and team.is_leader))

    def train(
        self,
        recipe: AnyPath | Mapping[str, Any],
        settings: Mapping[str, Any],
        parts: Parts | None,
        read: Callable[[Recipe], Data],
    ) -> Model:
        prepared, data = preparing.prepare(recipe, settings, parts, self.base, read)
        run = Run(prepared, self.base, self.outputs, self.team, self.progress)
        return run.train(data, self.resume)
