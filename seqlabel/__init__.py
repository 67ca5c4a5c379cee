"""Sequence labelling for Chinese and English: neural accuracy at dictionary speed.

What `__all__` lists is the public interface, with what the docs describe of `chain`, `features`
and `nn`. The rest is internal.
"""

from seqlabel.corpus.lines import AnyPath as _AnyPath
from seqlabel.decomposition import radicals, report_parts
from seqlabel.distilling import distill
from seqlabel.document import Document
from seqlabel.errors import (
    InputError,
    MissingExtraError,
    ModelError,
    OptionError,
    OutputError,
    SeqlabelError,
    TrainingError,
)
from seqlabel.evaluation import Mistake, evaluate, mistakes
from seqlabel.model import Model, load
from seqlabel.pipeline import analyze
from seqlabel.pipeline import shared as _shared
from seqlabel.pretraining import pretrain
from seqlabel.tasks.classification import Prediction
from seqlabel.tasks.ranking import Candidate
from seqlabel.text.span import Frame, Span
from seqlabel.training import train
from seqlabel.vectors.files import load_vectors
from seqlabel.vectors.vectors import Vectors
from seqlabel.version import __version__

__all__ = [
    "Candidate",
    "Document",
    "Frame",
    "InputError",
    "MissingExtraError",
    "Mistake",
    "Model",
    "ModelError",
    "OptionError",
    "OutputError",
    "Prediction",
    "SeqlabelError",
    "Span",
    "TrainingError",
    "Vectors",
    "__version__",
    "analyze",
    "distill",
    "errors_to_html",
    "evaluate",
    "load",
    "load_vectors",
    "mistakes",
    "pretrain",
    "radicals",
    "report_parts",
    "sentences",
    "train",
    "words",
]


def words(text: str) -> list[str]:
    """The words of Chinese text, by the model `zh-words`. White space separates and is dropped."""
    return _shared("zh-words").split(text)


def sentences(text: str) -> list[str]:
    """The sentences of English, Chinese or mixed text, by the model `sentences`, each stripped."""
    return _shared("sentences").split(text)


def errors_to_html(
    model: Model | _AnyPath,
    gold: _AnyPath,
    *,
    column: int | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> str:
    """A whole web page of a model's errors beside the gold. The arguments are `evaluate`'s."""
    from seqlabel.view.errors import errors_page

    return errors_page(model, gold, column, format, encoding)
