"""What a student keeps of a term list's gain, on medical forum posts. An argument names a teacher.

The raw text is the training set without its spaces. The list stands for a user who knows the
domain: the training set's words that the teacher mostly misses, and that are mostly words.
"""

import collections
import sys
import tempfile
from pathlib import Path
from typing import Any

import seqlabel
from benchmarks import corpora, measure
from seqlabel.corpus.segmented import read_segmented


def main(name: str = "zh-words-open") -> None:
    train, test = (
        corpora.folder() / f"medical-forum-cws/{part}.txt.xz" for part in ("train", "test")
    )
    teacher, sentences = seqlabel.load(name), read_segmented(train).sentences
    text = "\n".join(each.text for each in sentences)
    gold = collections.Counter(word for each in sentences for word in each.words)
    found = collections.Counter(teacher.split(text))
    terms = [
        word
        for word, count in gold.items()
        if len(word) > 1 and word.isalnum() and 2 * found[word] <= count > text.count(word) * 2 / 3
    ]

    def row(label: str, model: seqlabel.Model) -> None:
        coarsest = model.with_options(grain=(None, *model.predictor.options.grains)[-1])
        other = seqlabel.evaluate(coarsest, corpora.segmented("msr").test)
        measure.row(label, seqlabel.evaluate(model, test)["f1"], other["f1"])

    measure.heading(f"F1, with {len(terms):,} terms", "forum", "MSR, coarse")
    row("the teacher", teacher)
    for kind in ("preferred_words", "user_words"):
        lists: dict[str, Any] = {kind: terms}
        row(f"the teacher, with `{kind}`", teacher.with_options(**lists))
        with tempfile.TemporaryDirectory() as folder:
            raw, output = Path(folder, "raw.txt"), Path(folder, "student")
            raw.write_text(text, encoding="utf-8")
            seqlabel.distill(teacher=teacher, raw=raw, output=output, **lists)
            student = seqlabel.load(output)
        row("its student", student)
        row(
            "its student, with the list switched off",
            student.with_options(**dict.fromkeys(lists, ())),
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
