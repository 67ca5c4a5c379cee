import functools
import itertools
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import seqlabel
from seqlabel import ModelError, OptionError, Span, parallel
from tests import toy

TEXTS = ["".join(words) * 9 for words in toy.sentences(200, seed=4)]


def test_the_first_use():
    assert seqlabel.words("我们在北京 学习。") == ["我们", "在", "北京", "学习", "。"]
    assert seqlabel.words("") == seqlabel.words(" \n") == []


def test_training_without_torch_says_what_to_install():
    program = (
        "import sys; sys.modules['torch'] = None; import seqlabel; seqlabel.train('', train='')"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "MissingExtraError" in result.stderr
    assert "pip install '.[train]'" in result.stderr


def test_pipe_is_lazy(zh_words):
    def texts():
        yield " 好"
        raise AssertionError("read too far")

    assert next(zh_words.pipe(texts())) == [Span(1, 2, "好", "WORD", 1.0)]


def test_processes_give_the_same_spans_and_read_only_a_little_ahead(zh_words, monkeypatch):
    monkeypatch.setattr(parallel, "_FIRST_BATCH", 25)
    monkeypatch.setattr(parallel, "_LARGEST_BATCH", 100)
    model = zh_words.with_options(user_words=["在北"])
    texts = ["", "我们在北京", "\ud800 \U00020000", *TEXTS[:40]]
    read = itertools.count()
    endless = (texts[index % len(texts)] for index in read)
    found = model.pipe(endless, jobs=2)
    assert list(itertools.islice(found, len(texts))) == list(model.pipe(texts))
    found.close()
    assert next(read) < len(texts) + 50
    assert not multiprocessing.active_children()


def test_processes_report_what_is_wrong(zh_words):
    assert list(zh_words.pipe([], jobs=2)) == []
    with pytest.raises(TypeError, match="not bytes"):
        list(zh_words.pipe(["好", b"a"], jobs=2))
    with pytest.raises(OptionError, match="jobs is 0"):
        zh_words.pipe([], jobs=0)


def test_a_model_in_torch_runs_in_processes_after_it_has_run_here(toy_model, request):
    import torch

    request.addfinalizer(functools.partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(2)
    model = seqlabel.load(toy_model).with_options(device="cpu")
    texts = ["我们在北京" * 2000] * 2
    expected = [model.split(text) for text in texts]
    assert [[span.text for span in each] for each in model.pipe(texts, jobs=2)] == expected


@pytest.mark.parametrize(("method", "argument"), [("split", b"a"), ("spans", None), ("pipe", "a")])
def test_the_wrong_type_is_refused(zh_words, method, argument):
    with pytest.raises(TypeError, match="str"):
        getattr(zh_words, method)(argument)


def test_what_is_not_there_is_named(tmp_path):
    with pytest.raises(ModelError, match="Did you mean 'zh-words'"):
        seqlabel.load("zh-word")
    with pytest.raises(ModelError, match="folder"):
        seqlabel.load(tmp_path)


def test_options_make_a_copy(zh_words, write):
    forced = zh_words.with_options(user_words=write("在北 3 n\n"))
    assert forced.split("我们在北京") == ["我们", "在北", "京"]
    assert forced.with_options(preferred_words=[]).split("在北京") == ["在北", "京"]
    assert forced.with_options(user_words=[]).split("在北京") == ["在", "北京"]
    assert zh_words.split("我们在北京") == ["我们", "在", "北京"]


def test_the_card_is_a_copy(zh_words):
    zh_words.card["scores"].clear()
    assert zh_words.card["scores"]


@pytest.mark.parametrize("kind", ["user_words", "preferred_words"])
def test_a_word_list_leaves_unrelated_text_alone(zh_words, kind):
    model = zh_words.with_options(**{kind: ["云原生", "C++", "GPUs", "13", "北京大雪"]})
    assert list(model.pipe(TEXTS[:40])) == list(zh_words.pipe(TEXTS[:40]))


def test_a_preferred_word_is_weighed_against_its_context(zh_words):
    model = zh_words.with_options(preferred_words=["云原生", "和服", "C++"])
    assert "云原生" not in zh_words.split("我们讨论云原生的问题")
    assert "云原生" in model.split("我们讨论云原生的问题")
    assert model.split("产品和服务") == ["产品", "和", "服务"]
    assert "C++" in model.split("我学C++了")


def test_preferred_words_need_a_lexicon(toy_train):
    model = toy.train(toy_train, {"embedders": {"char": {}}})
    with pytest.raises(OptionError, match="lexicon"):
        model.with_options(preferred_words=["云原生"])


def test_threads_may_share_a_model(zh_words):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(zh_words.split, TEXTS * 5)) == list(map(zh_words.split, TEXTS * 5))


def test_a_pickle_keeps_the_user_words_without_their_file(toy_model, write):
    path = write("在北\n")
    pickled = pickle.dumps(seqlabel.load(toy_model, user_words=path))
    path.unlink()
    assert pickle.loads(pickled).split("我们在北京")[1] == "在北"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_processes_may_share_a_model(toy_model, method):
    model = seqlabel.load(toy_model, user_words=["在北"], preferred_words=["了和"])
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(model.split, TEXTS, chunksize=999)) == list(map(model.split, TEXTS))
