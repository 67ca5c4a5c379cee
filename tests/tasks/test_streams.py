"""A stream gives what the batch call gives, however its text is cut up."""

import functools
import itertools
import random
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seqlabel
from seqlabel import bundled
from seqlabel.text import markup
from tests import toy
from tests.frozen import FROZEN
from tests.strategies import DOCUMENT_PIECES, documents

STRUCTURE = FROZEN / "sentences-structure-1.safetensors"
MODELS = [*sorted(FROZEN.glob("sentences*.safetensors"))]
MODELS += [name for name in bundled.models() if name.startswith("sentences")]
# A threshold of 0 makes a sentence of each gap, so that every score is compared.
OPTIONS = [{}, {"threshold": 0}, {"split_lines": True}]
OPTIONS += [{"threshold": 0, "keep_quotes": True, "abbreviations": ["Dr"]}]
PROSE = " ".join(map(" ".join, toy.paragraphs(60, seed=0)))

load = functools.cache(seqlabel.load)


def cut_up(text, sizes):
    ends = itertools.accumulate(itertools.cycle(sizes))
    bounds = itertools.takewhile(lambda at: at < len(text), itertools.chain([0], ends))
    return [text[start:end] for start, end in itertools.pairwise([*bounds, len(text)])]


@pytest.mark.parametrize("name", MODELS, ids=lambda name: getattr(name, "stem", name))
def test_a_stream_gives_the_spans_of_the_whole_text(name):
    models = [load(name).with_options(**options) for options in OPTIONS]

    @settings(max_examples=40)
    @given(st.sampled_from(models), documents, st.lists(st.integers(0, 9), max_size=3))
    def check(model, text, sizes):
        assert list(model.stream(cut_up(text, [*sizes, 1]))) == model.spans(text)

    check()
    # A long paragraph, of which the stream keeps only the end.
    inline = [each for each in DOCUMENT_PIECES if not set(each) & set("\r\n\u2028\u2029")]
    for seed, model in enumerate(models):
        text = "".join(random.Random(seed).choices([*inline, "a\nb", "a\n- b"], k=1500))
        assert list(model.stream(cut_up(text, [61, 7, 150]))) == model.spans(text)


@pytest.mark.parametrize("embedder", ["bigram", "lexicon"])
def test_features_that_read_past_their_unit(write, embedder):
    corpus = write("\n\n".join(map("\n".join, toy.paragraphs(20, seed=0))))
    own = {f"embedders.{embedder}.width": 8, "training.epochs": 1, "task.threshold": 0.0}
    model = toy.train(corpus, own, "sentences-lstm").with_options(threshold=0)
    text = f"{PROSE[:150]}\n\n{PROSE[150:200]}"
    assert list(model.stream(iter(text))) == model.spans(text)


def test_a_sentence_comes_once_the_window_after_it_is_full():
    model = load(FROZEN / "sentences-1.safetensors")
    stream, sentence = model.open_stream(), "We met the baker."
    assert stream.push(sentence + " We" * model.predictor.options.after) == []
    assert [span.text for span in stream.push(" ")] == [sentence]


def test_a_blank_line_and_a_closing_fence_settle_all_before_them():
    stream = load(STRUCTURE).open_stream()
    assert stream.push("Run it.\n") == []
    assert [span.text for span in stream.push("\n")] == ["Run it."]
    assert stream.push("```\nIt rained. We left.\n\nWe met. They left.\n\n```") == []
    assert [span.end for span in stream.push("\n")] == [57]
    assert stream.close() == stream.close() == []
    with pytest.raises(seqlabel.OptionError, match="closed"):
        stream.push("More")


def test_a_line_waits_for_the_fence_that_may_make_it_the_last_of_its_paragraph():
    model = load(STRUCTURE).with_options(threshold=0)
    text = "We met the baker.\nThey thanked the baker today\n```\nx\n```"
    assert list(model.stream(iter(text))) == model.spans(text)


def test_a_fence_that_is_never_closed_is_given_up():
    model = load(STRUCTURE)
    text = "```\n" + (PROSE + "\n\n") * (markup.MAX_CODE // len(PROSE) + 2)
    stream = model.open_stream()
    found = [span for piece in cut_up(text, [5000]) for span in stream.push(piece)]
    assert found == model.spans(text)


@pytest.mark.parametrize("unit", ["no end ", "We met. ", "没有句号", "a", ". ", " ", "\n", "1 "])
def test_the_time_is_linear(monkeypatch, unit):
    model, read = load(STRUCTURE), []
    kinds_of = model.predictor.classifier.kinds_of  # each reading of what is kept begins with it
    monkeypatch.setattr(
        model.predictor.classifier,
        "kinds_of",
        lambda text: read.append(len(text)) or kinds_of(text),
    )
    text = "It " + unit * (600_000 // len(unit))
    assert list(model.stream(cut_up(text, [10_000]))) == model.spans(text)
    assert sum(read) < 8 * len(text)


def test_the_memory_is_bounded():
    model = load(STRUCTURE)
    list(model.stream([PROSE]))
    tracemalloc.start()
    count = sum(1 for _ in model.stream(PROSE[:2000] + " " for _ in range(150)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count > 3000
    assert peak < 200_000  # the text has 300,000 characters


def test_misuse_is_refused_at_once():
    with pytest.raises(seqlabel.OptionError, match="expected a model of sentences"):
        load(FROZEN / "words-1.safetensors").stream(["我们"])
    with pytest.raises(TypeError, match="Decode bytes"):
        list(load(STRUCTURE).stream([b"It rained."]))
