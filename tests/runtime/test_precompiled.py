"""The precompiled file answers as its model does. If not, run `python -m benchmarks.precompile`."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqlabel
from seqlabel import bundled
from seqlabel.runtime.batching import STRETCH
from seqlabel.runtime.precompiled import precompiled
from seqlabel.text.records import spans_of
from tests.strategies import PIECES

PROSE = "國務院總理2024-03-15在北京大学用C++和三点五万元写了一封信给a@b.cn，中华人民共和国万岁！"


@pytest.fixture(scope="module")
def splitter():
    return precompiled("zh-words")


def test_it_has_the_models_probabilities(native, splitter, zh_words):
    found = spans_of(PROSE, splitter.records(PROSE, True), ("WORD",))
    wanted = zh_words.spans(PROSE)
    assert [span.text for span in found] == [span.text for span in wanted]
    # Another processor may round a few of the folded weights the other way.
    assert [span.score for span in found] == pytest.approx([s.score for s in wanted], abs=1e-2)
    assert splitter.split(("好" * STRETCH + "\n") * 3)
    assert splitter.split("好" * (STRETCH + 1)) is None


@given(st.lists(st.sampled_from([*PIECES, *PROSE])).map("".join))
def test_words_gives_the_models_words(zh_words, text):
    assert seqlabel.words(text) == zh_words.split(text)


def test_words_leaves_long_texts_and_other_types_to_the_model(zh_words):
    for text in (PROSE * 200, f"{PROSE} " * 200, f"{PROSE} " * 1000, f"{PROSE} {PROSE * 200} "):
        parts = zh_words.predictor.split_lazily(text)  # which takes no shortcut
        assert seqlabel.words(text) == [word for part in parts for word in part]
    with pytest.raises(TypeError, match="expected text as a str, not bytes"):
        seqlabel.words(b"x")


@pytest.mark.parametrize("suffix", [".safetensors", ".precompiled"])
def test_it_is_not_used_once_a_file_has_changed(native, tmp_path, monkeypatch, suffix):
    (folder := tmp_path / "models").mkdir()
    for path in (bundled.models()["zh-words"], bundled.precompiled("zh-words")):
        shutil.copy(path, folder)
    monkeypatch.setattr(bundled, "_ROOT", tmp_path)
    assert precompiled("zh-words")
    path = folder / f"zh-words{suffix}"
    for content in (path.read_bytes()[:-100], b""):
        path.write_bytes(content)
        assert precompiled("zh-words") is None
    path.unlink()
    assert precompiled("zh-words") is None
