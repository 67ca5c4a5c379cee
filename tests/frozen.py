"""A tiny stored model of each task, and one way to ask any of them."""

from pathlib import Path

FROZEN = Path(__file__).parent / "data" / "frozen"
MODELS = sorted(FROZEN.rglob("*.safetensors"))


def answer(model, text):
    call = model.predictor.call
    return model.rank(text, [text, "我们"]) if call == "rank" else getattr(model, call)(text)
