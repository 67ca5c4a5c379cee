"""Makes segmented sentences of the model-written terms and frames in `written.txt`."""

import random
from pathlib import Path

_USES = 12  # how often each term occurs, on average


def written_sentences() -> list[list[str]]:
    """Return the sentences in random order, so that each term is in several folds of a lexicon."""
    draw, sentences = random.Random(0), []
    for domain in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n\n"):
        lines = [line.split() for line in domain.splitlines() if not line.startswith("#")]
        terms = [term for line in lines if line[0] == "=" for term in line[1:]]
        frames = [line for line in lines if line[0] != "="]
        wanted = _USES * len(terms)
        while wanted > 0:
            frame = draw.choice(frames)
            sentences.append([draw.choice(terms) if word == "_" else word for word in frame])
            wanted -= frame.count("_")
    draw.shuffle(sentences)
    return sentences
