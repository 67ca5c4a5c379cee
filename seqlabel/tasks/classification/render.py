"""The output formats of `seqlabel classify`."""

from seqlabel.corpus.writing import json_of, on_one_line
from seqlabel.tasks.classification import Prediction


def as_text(text: str, prediction: Prediction, top: int | None) -> str:
    best = list(prediction.probabilities.items())[: top or 1]
    return "\t".join(f"{on_one_line(label)}\t{score:.4f}" for label, score in best)


def as_jsonl(text: str, prediction: Prediction, top: int | None) -> str:
    best = list(prediction.probabilities.items())[:top]
    rounded = {label: round(score, 4) for label, score in best}
    label = prediction.label
    return json_of(
        {"text": text, "label": label, "score": rounded[label], "probabilities": rounded}
    )


# Each format comes with what is printed for a blank line.
FORMATS = {"text": (as_text, ""), "jsonl": (as_jsonl, "null")}
