"""An answer depends on its text and its model alone."""

import functools
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seqlabel
from seqlabel.runtime import batching
from seqlabel.tasks.base import spans
from seqlabel.text import excerpt
from tests import toy
from tests.frozen import FROZEN, MODELS, answer
from tests.strategies import prose, texts

TEXTS = ["".join(each) * 12 for each in toy.sentences(4, seed=5)]
TEXTS += [" ".join(each)[:80] for each in toy.paragraphs(4, seed=5)]


@pytest.fixture(scope="module")
def models():
    return list(map(seqlabel.load, MODELS))


def answers(model):
    return [answer(model, text) for text in TEXTS]


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_sixteen_threads_on_a_new_model_answer_as_one(path, request):
    request.addfinalizer(functools.partial(sys.setswitchinterval, sys.getswitchinterval()))
    sys.setswitchinterval(1e-4)
    with ThreadPoolExecutor(16) as pool:
        found = list(pool.map(answers, [seqlabel.load(path)] * 16))
    assert found == [answers(seqlabel.load(path))] * 16


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_another_process_answers_as_this_one(models, method, one_thread):
    expected = list(map(answers, models))
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(answers, models, timeout=300)) == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_does_not_wait_for_the_threads_that_torch_had(one_thread):
    import torch

    torch.set_num_threads(2)
    model, text = (
        seqlabel.load("en-roles").with_options(device="cpu"),
        "She gave him a book, and left the old house. " * 20,
    )
    expected = placed(model.spans(text))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert placed(pool.apply_async(model.spans, [text]).get(60)) == expected


def placed(found, offset=0):
    return [(span.start + offset, span.end + offset, span.label) for span in found]


@pytest.mark.parametrize("task", ["words", "sentences", "entities", "pos", "roles"])
def test_paragraphs_are_answered_together_as_each_is_alone(task):
    model = seqlabel.load(FROZEN / f"{task}-1.safetensors")

    @settings(max_examples=30)
    @given(st.lists(texts | prose | st.sampled_from(TEXTS), min_size=2, max_size=4))
    def check(paragraphs):
        alone, whole = [], ""
        for text in paragraphs:
            alone += placed(model.spans(text), len(whole))
            whole += text + "\n\n\n"
        assert placed(model.spans(whole)) == alone

    check()


@pytest.mark.parametrize("task", ["words", "sentences", "entities", "pos", "roles"])
@pytest.mark.parametrize("join_lines", [None, True])
def test_every_way_of_asking_gives_one_answer(engine, monkeypatch, task, join_lines):
    model = seqlabel.load(FROZEN / f"{task}-1.safetensors")
    if task != "sentences":
        model = model.with_options(join_lines=join_lines)
    monkeypatch.setattr(spans, "BATCH", 150)
    monkeypatch.setattr(excerpt, "EXCERPT", 60)

    @settings(max_examples=12)
    @given(st.lists(texts | prose | st.sampled_from([*TEXTS, "北\n京。\n他"]), max_size=5))
    def check(batch):
        alone, table = list(map(model.spans, batch)), model.table(iter(batch))
        for found in (table.spans(), model.pipe(batch), model.pipe(iter(batch))):
            assert list(map(placed, found)) == list(map(placed, alone))
        strings = [[span.text for span in each] for each in alone]
        assert list(table.strings()) == list(map(model.split, batch)) == strings
        assert table.row.tolist() == [row for row, each in enumerate(alone) for _ in each]
        scores = [span.score for each in alone for span in each]
        assert table.score.tolist() == pytest.approx(scores, abs=1e-4)

    check()


@given(st.lists(texts, min_size=3, max_size=8).map("".join), st.integers(49, 110))
def test_words_do_not_depend_on_where_a_stream_is_cut(zh_words, monkeypatch, text, stretch):
    expected = zh_words.split(text)
    with monkeypatch.context() as patch:
        patch.setattr(batching, "STRETCH", stretch)
        patch.setattr(batching, "MARGIN", 48)
        assert zh_words.split(text) == expected
