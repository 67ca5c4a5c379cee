"""Sequence labelling for Chinese and English: neural accuracy at dictionary speed.

What `__all__` lists is the public interface, with what the docs describe of `chain`, `features`
and `nn`. The rest is internal. A name's module is imported when the name is first used.
"""

import functools
import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from seqlabel.errors import (
    InputError,
    InputWarning,
    MissingExtraError,
    ModelError,
    OptionError,
    OutputError,
    SeqlabelError,
    TrainingError,
)
from seqlabel.version import __version__

__all__ = [
    "Candidate",
    "Comparison",
    "Disagreement",
    "Document",
    "Frame",
    "InputError",
    "InputWarning",
    "MissingExtraError",
    "Mistake",
    "Model",
    "ModelError",
    "NewWord",
    "OptionError",
    "OutputError",
    "Passage",
    "Pipeline",
    "Prediction",
    "SentenceStream",
    "SeqlabelError",
    "Span",
    "SpanTable",
    "StudyResults",
    "TrainingError",
    "Vectors",
    "__version__",
    "analyze",
    "compare",
    "discover",
    "distill",
    "errors_to_html",
    "evaluate",
    "load",
    "load_vectors",
    "mistakes",
    "passages",
    "pretrain",
    "radicals",
    "report_parts",
    "sentences",
    "study",
    "train",
    "words",
]

# The public names that are not defined here, by module. Type checkers read the imports below.
_EXPORTS = {
    "chunking": ["Passage", "passages"],
    "comparing": ["compare"],
    "comparing.result": ["Comparison", "Disagreement"],
    "decomposition": ["radicals", "report_parts"],
    "discovery": ["NewWord", "discover"],
    "distilling": ["distill"],
    "document": ["Document"],
    "evaluation": ["Mistake", "evaluate", "mistakes"],
    "loading": ["load"],
    "model": ["Model"],
    "pipeline": ["Pipeline", "analyze"],
    "pretraining": ["pretrain"],
    "runtime.table": ["SpanTable"],
    "studies": ["StudyResults", "study"],
    "tasks.classification": ["Prediction"],
    "tasks.ranking": ["Candidate"],
    "tasks.sentences.stream": ["SentenceStream"],
    "text.span": ["Frame", "Span"],
    "training": ["train"],
    "vectors.files": ["load_vectors"],
    "vectors.vectors": ["Vectors"],
    "view.errors": ["errors_to_html"],
}

if TYPE_CHECKING:
    from seqlabel.chunking import Passage, passages
    from seqlabel.comparing import compare
    from seqlabel.comparing.result import Comparison, Disagreement
    from seqlabel.decomposition import radicals, report_parts
    from seqlabel.discovery import NewWord, discover
    from seqlabel.distilling import distill
    from seqlabel.document import Document
    from seqlabel.evaluation import Mistake, evaluate, mistakes
    from seqlabel.loading import load
    from seqlabel.model import Model
    from seqlabel.pipeline import Pipeline, analyze
    from seqlabel.pretraining import pretrain
    from seqlabel.runtime.table import SpanTable
    from seqlabel.studies import StudyResults, study
    from seqlabel.tasks.classification import Prediction
    from seqlabel.tasks.ranking import Candidate
    from seqlabel.tasks.sentences.stream import SentenceStream
    from seqlabel.text.span import Frame, Span
    from seqlabel.training import train
    from seqlabel.vectors.files import load_vectors
    from seqlabel.vectors.vectors import Vectors
    from seqlabel.view.errors import errors_to_html
else:

    def __getattr__(name):
        """Import a public name, or a subpackage such as `chain`."""
        for module, names in _EXPORTS.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        from importlib.util import find_spec

        if name.isidentifier() and not name.startswith("_") and find_spec(f"{__name__}.{name}"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def words(text: str) -> list[str]:
    """Split Chinese text into words, with the model `zh-words`. White space is dropped."""
    found = _word_splitter()(text)
    return _shared("zh-words").split(text) if found is None else found


def sentences(text: str) -> list[str]:
    """Split English, Chinese or mixed text into stripped sentences, with the model `sentences`."""
    return _shared("sentences").split(text)


@functools.cache
def _word_splitter() -> Callable[[str], list[str] | None]:
    """Return the quickest start for `zh-words`. What it gives None for needs the whole model."""
    from seqlabel.runtime.precompiled import precompiled

    return (precompiled("zh-words") or _shared("zh-words")).split


@functools.cache
def _shared(name: str) -> "Model":
    from seqlabel.loading import shared

    return shared(name)
