"""The kernel answers as NumPy does. These tests need no torch and start no process, so they also
run under an emulator, once for each instruction set: see `scripts/cross`."""

import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import seqlabel
from seqlabel import bundled, kernel
from seqlabel.runtime.dense.layers import Linear
from seqlabel.runtime.dense.twin import ACTIVATIONS
from tests import toy
from tests.frozen import FROZEN

# One character in 1, 2 and 4 bytes, and rows longer than a block of the kernel.
TEXTS = [
    "\n\n".join(map(" ".join, toy.paragraphs(4, seed=0))),
    "".join(word for words in toy.sentences(20, seed=0) for word in words[:-1]),
    "# 标题\n\n李明在𠮷野家见了 Dr. Hill。他用 GPT-4o 写了 3.5% 的代码！\n- 好",
]


def on_both_paths(make):
    with pytest.MonkeyPatch.context() as patch:
        compiled = make()
        patch.setattr(kernel, "native", None)
        return compiled, make()


MODELS = {f"bundled-{name}": path for name, path in sorted(bundled.models().items())}
MODELS |= {f"frozen-{path.stem}": path for path in sorted(FROZEN.glob("*.safetensors"))}
del MODELS["frozen-words-transformer-1"]  # which runs in torch


@pytest.mark.parametrize("name", MODELS)
def test_a_model_finds_the_same_spans(native, name):
    data = seqlabel.load(MODELS[name]).data
    compiled, plain = on_both_paths(lambda: seqlabel.Model(data).table(TEXTS))
    for column in ("row", "start", "end", "label"):
        np.testing.assert_array_equal(getattr(compiled, column), getattr(plain, column))
    np.testing.assert_allclose(compiled.score, plain.score, atol=1e-6)


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("inputs", "outputs"), [(1, 1), (7, 17), (66, 100)])
def test_a_dense_layer_gives_the_same_bits(native, bits, activation, inputs, outputs):
    random = np.random.default_rng(0)
    weight, bias = random.normal(size=(outputs, inputs)), random.normal(size=outputs)
    compiled, plain = on_both_paths(lambda: Linear(weight, bias, activation, bits))
    for count in (1, 2, 3, 4, 29):  # each size of tile, and two blocks
        vectors = random.normal(size=(count, inputs)).astype(np.float32)
        np.testing.assert_array_equal(compiled(vectors), plain(vectors))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="there is a GIL")
def test_threads_share_the_kernel_without_the_gil(native):
    random = np.random.default_rng(0)
    # Many different short words, which would wear out any table of strings.
    texts = ["".join(map(chr, random.integers(0x4E00, 0x5200, 300))) for _ in range(40)] + TEXTS
    words = seqlabel.load("zh-words-open")
    models = [words, words.with_options(grain="search"), seqlabel.load("sentences")]

    def answers(_):
        found = [(model.split(text), model.spans(text)) for model in models for text in texts]
        return found, [(seqlabel.passages(text, 50), seqlabel.analyze(text)) for text in TEXTS]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answers, range(16))) == [answers(0)] * 16
    assert not sys._is_gil_enabled()
