import warnings

import pytest

from seqlabel.compat.jieba import Tokenizer


@pytest.fixture
def ours():
    return Tokenizer()


@pytest.fixture(scope="session")
def original():
    """The installed jieba, with its dictionary read and no cache file written."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        jieba = pytest.importorskip("jieba")
        pytest.importorskip("jieba.analyse")  # and with it posseg
    jieba.dt.FREQ, jieba.dt.total = jieba.dt.gen_pfdict(jieba.dt.get_dict_file())
    jieba.dt.initialized = True
    return jieba
