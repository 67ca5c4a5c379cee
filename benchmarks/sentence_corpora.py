"""The corpora for sentence boundaries, and scoring any splitter on them."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from benchmarks import corpora, hard_sets
from benchmarks.sentence_peers import ends
from seqlabel.corpus.lines import read_lines
from seqlabel.corpus.snippets import Paragraph, paragraphs_of, read_snippets
from seqlabel.metrics.boundaries import score_boundaries

# WSJ has a test set alone. Nothing is trained or tuned on it.
ENGLISH = ("brown", "ewt", "gum", "europarl", "genia", "craft", "wescience")
GOLD = (*ENGLISH, "gsdsimp")


def gold(name: str, split: str) -> Path:
    if name == "gsdsimp":
        path: Path = getattr(corpora.segmented(name), split)
        return path
    if name == "gum-open":
        return corpora.folder() / name / f"{split}.conllu.xz"
    folder = f"{name}-sentences" if name in ("ewt", "gum") else name
    return corpora.folder() / folder / f"{split}.txt.xz"


def raw(names: Iterable[str], folder: Path) -> list[Path]:
    """Copies of raw corpora, without the paragraphs of the hard sets."""
    excluded = hard_sets.lines()
    paths = []
    for name in names:
        source = f"{name}.txt.xz"
        lines = enumerate(read_lines(corpora.folder() / source), 1)
        kept = (line + "\n" for number, line in lines if (source, number) not in excluded)
        paths.append(folder / f"{name.replace('/', '-')}.txt")
        paths[-1].write_text("".join(kept), encoding="utf-8")
    return paths


def paragraphs(name: str, split: str = "test") -> list[Paragraph]:
    if name not in hard_sets.SETS:
        return paragraphs_of(read_snippets(gold(name, split)).sentences)
    joined = (("".join(pieces), pieces) for pieces in hard_sets.read(name))
    return [Paragraph(text, tuple(ends(text, pieces))) for text, pieces in joined]


def score(split: Callable[[str], list[str]], test: Sequence[Paragraph]) -> dict[str, float]:
    return score_boundaries((each.ends, ends(each.text, split(each.text))) for each in test)
