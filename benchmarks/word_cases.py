"""Hard cases of segmentation. They are model-written and model-labelled, and never trained on."""

import json
from pathlib import Path

import seqlabel


def read_cases(name: str) -> list[dict]:
    path = Path(__file__).parents[1] / "tests" / "data" / f"{name}.jsonl"
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def passes(model: seqlabel.Model, case: dict) -> bool:
    """`whole` strings are words, no cut is inside an `unbroken` one, and one parts each pair."""
    text = case["text"]
    spans = model.with_options(user_words=case.get("user_words")).spans(text)
    cuts = {offset for span in spans for offset in (span.start, span.end)}
    unbroken = ((text.index(each), len(each)) for each in case.get("unbroken", ()))
    return (
        {*case.get("whole", ())} <= {span.text for span in spans}
        and all(cuts.isdisjoint(range(start + 1, start + length)) for start, length in unbroken)
        and all(text.index(a + b) + len(a) in cuts for a, b in case.get("cuts", ()))
    )
