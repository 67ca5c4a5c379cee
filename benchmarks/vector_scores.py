"""The raw texts, analogy sets and similarity sets of each language."""

from pathlib import Path

import seqlabel
from benchmarks import corpora

TEXTS = {"en": "wiki-raw", "zh": "zh-raw"}
SIMILARITY = {"en": ("wordsim353", "simlex999"), "zh": ("wordsim240", "wordsim297")}
ANALOGIES = {"en": ("questions-words",), "zh": ("cwe-analogy", "ca8-semantic", "ca8-morphological")}


def text(language: str) -> list[Path]:
    return corpora.raw_files(TEXTS[language])


def scores(vectors: seqlabel.Vectors, language: str) -> dict[str, float]:
    """Spearman's correlations and accuracies, on the pairs and questions that the vectors cover."""
    found = {}
    for name in SIMILARITY[language]:
        path = corpora.folder() / f"wordsim-{language}" / f"{name}.tsv.xz"
        found[name] = vectors.score_similarity(path)["spearman"]
    for name in ANALOGIES[language]:
        each = vectors.score_analogies(corpora.folder() / f"analogy-{language}" / f"{name}.txt.xz")
        if language == "en":
            found |= {"analogies": each["accuracy"]} | {
                k: each[k] for k in ("semantic", "syntactic")
            }
        else:
            found[name] = each.get("accuracy", float("nan"))
        found[f"{name} covered"] = each["coverage"]
    return found
