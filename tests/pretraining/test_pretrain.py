import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqlabel
from seqlabel import InputError, OptionError, OutputError, TrainingError
from seqlabel.pretraining import units, word2vec
from seqlabel.pretraining.options import RATES

TOPICS = (["江河", "湖海", "波浪", "潮汐"], ["松柏", "杨柳", "桃李", "梧桐"])
NAMES = {"char": "江湖松", "radical": "江湖松"}


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    """Each line keeps to one topic."""
    draw, path = random.Random(0), tmp_path_factory.mktemp("raw") / "text.txt"
    lines = (" ".join(draw.choices(draw.choice(TOPICS), k=8)) for _ in range(400))
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def pretrain(method, unit, text, **settings):
    defaults = {"width": 10, "hidden": 16, "segmenter": "spaces", "sample": 0, "epochs": 3}
    return seqlabel.pretrain(
        method, unit=unit, train=text, settings=defaults | settings, device="cpu"
    )


@pytest.mark.parametrize(
    ("method", "unit"),
    [(method, unit) for method in RATES for unit in ("word", "trigram")]
    + [("skipgram", unit) for unit in ("char", "bigram", "radical", "subword")],
)
def test_units_of_one_topic_end_up_closer(text, method, unit):
    vectors = pretrain(
        method, unit, text, **{"window": 2, "epochs": 10} if method == "senna" else {}
    )
    first, same, other = NAMES.get(unit, ("江河", "湖海", "松柏"))
    assert vectors.similarity(first, same) > vectors.similarity(first, other) + 0.3


@pytest.mark.parametrize("method", RATES)
def test_one_thread_repeats_and_follows_the_seed(text, method):
    first, again, other = (
        pretrain(method, "word", text, seed=s, epochs=1).matrix for s in (0, 0, 1)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_several_threads_learn_too(text):
    assert pretrain("cbow", "word", text, threads=4).neighbours("江河", 1)[0][0] in TOPICS[0]


@pytest.mark.parametrize("method", ["cbow", "skipgram"])
def test_the_kernel_learns_what_numpy_does(native, write, monkeypatch, method):
    path = write("the cat sat on the mat\n\na banana\nrare the cats sat on a banana mat\n" * 20)
    compiled = pretrain(method, "trigram", path, width=20, sample=0.05)
    monkeypatch.setattr("seqlabel.kernel.native", None)
    plain = pretrain(method, "trigram", path, width=20, sample=0.05)
    assert np.abs(plain.matrix).max() > 0.2  # far from where it starts
    np.testing.assert_allclose(compiled.matrix, plain.matrix, atol=1e-4)


def test_a_step_follows_the_gradient_of_the_loss():
    """In the text `0 1`, all the noise is unit 2. The rate is small, so that steps add up."""
    import torch

    start = torch.randn(2, 3, 16, generator=torch.Generator().manual_seed(0), requires_grad=True)
    logits = start[0] @ start[1].T
    signed = torch.stack([logits[0, 1], -logits[0, 2], logits[1, 0], -logits[1, 2]])
    torch.nn.functional.logsigmoid(signed).sum().backward()
    tables = start.detach().double().numpy()
    model = (*tables, np.arange(4), np.arange(3), np.array([[0, 2]] * 3), False)
    word2vec.learn_in_numpy(*model, 1, 1, np.array([0, 1]), 1e-6, 0)
    np.testing.assert_allclose((tables - start.detach().numpy()) / 1e-6, start.grad, atol=1e-4)


@pytest.mark.parametrize(
    "change",
    [
        {2: np.array([0, 2, 1])},
        {3: np.int32([0, 2])},
        {4: np.uint32([[0, 0], [0, 2]])},
        {6: 65},
        {1: np.zeros((0, 16), np.float32), 2: np.arange(1), 3: np.int32([])}
        | {4: np.zeros((0, 2), np.uint32), 8: np.int32([])},
        {7: -1},
        {8: np.int32([2])},
        {8: np.int32([-2])},
    ],
)
def test_the_kernel_checks_what_it_indexes(native, change):
    arguments = [*np.zeros((2, 2, 16), np.float32), np.arange(3), np.int32([0, 1])]
    arguments += [np.zeros((2, 2), np.uint32), True, 5, 5, np.int32([0, -1, 1]), 0.1, 0]
    native.word2vec(*arguments)
    with pytest.raises(ValueError, match=r"do not fit|no vector"):
        native.word2vec(*(change.get(index, each) for index, each in enumerate(arguments)))


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=20))
def test_the_alias_table_draws_each_unit_as_often_as_it_should(counts):
    shares = np.array(counts) / sum(counts)
    kept, others = word2vec.alias_table(shares).T
    drawn = kept / 2**32 + np.bincount(others, 1 - kept / 2**32, len(counts))
    np.testing.assert_allclose(drawn / len(counts), shares, atol=1e-6)


def test_raw_text_is_cut_into_units():
    words = units.tokenizer_of("word", "zh-words", lower=True)
    assert words("The U.S. isn't 'big', 3.5!") == [
        "the",
        "u.s",
        ".",
        "isn",
        "'t",
        "'",
        "big",
        "'",
        ",",
        "3.5",
        "!",
    ]
    assert words("我们在北京 用GPU。") == ["我们", "在", "北京", "用", "gpu", "。"]
    assert units.tokenizer_of("bigram", "", lower=True)("我们 在A") == ["我们", "们在", "在A"]


def test_rare_units_are_left_out_and_the_commonest_comes_first(write):
    path = write("a b b c c c\nc b")
    assert pretrain("cbow", "word", path, min_count=2).names == ("c", "b")


def test_memory_does_not_grow_with_the_text(native, write):
    def peak(lines):
        path = write(("a b c d e f g h i j " * 50 + "\n") * lines)
        tracemalloc.start()
        pretrain("cbow", "char", path, epochs=1, sample=0.001)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(12_000) < 1.2 * peak(1200) + 2e6  # it would be 24 MB more


def test_mistakes_are_named(text, write, tmp_path):
    with pytest.raises(OptionError, match=r"unknown setting dim\. Expected one of: depth, epochs"):
        pretrain("cbow", "radical", text, dim=3)
    with pytest.raises(OptionError, match=r"^width is 0; expected"):
        pretrain("cbow", "word", text, width=0)
    with pytest.raises(OptionError, match="Did you mean 'skipgram'"):
        pretrain("skip-gram", "word", text)
    with pytest.raises(InputError, match="lower min_count"):
        pretrain("cbow", "word", write("too short"))
    with pytest.raises(OutputError, match="also an input"):
        seqlabel.pretrain("cbow", unit="char", train=text, output=text)
    with pytest.raises(OptionError, match=r"Drop \.gz"):
        seqlabel.pretrain("cbow", unit="char", train="absent", output=tmp_path / "v.txt.gz")
    with pytest.raises(TrainingError, match="Lower learning_rate"):
        pretrain("cbow", "word", text, learning_rate=10)
