"""How many of the errors of `zh-roles` are errors of the projected labels that it is tested on.

Prints a seeded sample of the errors, each with the verdict in `verdicts.txt`, and the shares. The
verdicts are model-labelled: `noise` where the labels are at fault and the answer is right, `both`
where neither is right, and `model` where the labels are right.
"""

import random
from collections import Counter
from pathlib import Path

import seqlabel
from benchmarks.roles import text

SAMPLE = 60


def errors() -> list[str]:
    """Return a line for each role of a gold predicate on which the model and the labels differ."""
    model, lines = seqlabel.load("zh-roles").with_options(tokenised=True), []
    for sentence in text.gold("zh", "test"):
        words = " ".join(sentence.tokens)
        for predicate, arguments in sentence.propositions if words == sentence.text else ():
            [frame] = model.frames(words, [predicate.start])
            gold = {(each.label, words[each.start : each.end]) for each in arguments}
            found = {(each.label, each.text) for each in frame.arguments}
            marked = f"{words[: predicate.start]}【{frame.predicate.text}】{words[predicate.end :]}"
            for role in sorted({label for label, _ in gold ^ found}):
                sides = (
                    "|".join(sorted(t for at, t in own if at == role)) for own in (gold, found)
                )
                lines.append("\t".join([marked, role, *(each or "-" for each in sides)]))
    return [line.replace(" ", "") for line in lines]


if __name__ == "__main__":
    verdicts = Path(__file__).with_name("verdicts.txt").read_text(encoding="utf-8").split()
    for verdict, line in zip(verdicts, random.Random(0).sample(errors(), SAMPLE), strict=True):
        print(verdict, line, sep="\t")
    print(dict(Counter(verdicts)))
