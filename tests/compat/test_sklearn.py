import pickle

import pytest

import seqlabel

sklearn = pytest.importorskip("sklearn")
text = pytest.importorskip("sklearn.feature_extraction.text")


def test_a_vectoriser_is_cloned_and_pickled_with_its_words():
    model = seqlabel.load("zh-words", user_words=["在北"])
    vectoriser = sklearn.clone(text.CountVectorizer(tokenizer=model.split, token_pattern=None))
    restored = pickle.loads(pickle.dumps(vectoriser.fit(["我们在北京"])))
    assert restored.vocabulary_.keys() == {"我们", "在北", "京"}
    assert restored.transform(["在北京"]).sum() == 2
