"""What every row of FEATURES must do, and then what each one means."""

import itertools

import numpy as np
import pytest

from seqlabel.features import FEATURES, grades
from seqlabel.features.base import OWN, UNKNOWN
from tests import toy
from tests.features.fitting import encode, fit, listed, units


# What these read is not in the text: see tests/tasks/test_tagging.py.
# The transformer has its own file.
@pytest.mark.parametrize("name", [name for name in FEATURES if FEATURES[name].unit != OWN])
class TestEveryFeature:
    TEXT = "我们在北京大学研究 GPU 𠮷\ud800生命"

    def test_gives_each_unit_a_bag_of_its_ids(self, name):
        feature, _ = fit(name, toy.sentences(99, 0))
        bags = encode(feature, self.TEXT)
        found = units(name, [self.TEXT])
        assert len(bags) == len(found.raw if name == "place" else found)
        assert 0 < max(itertools.chain(*bags)) < feature.size

    def test_does_not_look_into_the_next_sequence(self, name):
        feature, _ = fit(name, toy.sentences(99, 0))
        assert encode(feature, "在北", "京") == encode(feature, "在北") + encode(feature, "京")

    def test_survives_storage(self, name):
        feature, _ = fit(name, toy.sentences(99, 0))
        restored = FEATURES[name].restore(feature.options, feature.arrays())
        assert restored.size == feature.size
        assert encode(restored, self.TEXT) == encode(feature, self.TEXT)

    def test_keeps_a_base_features_ids_and_learns_new_ones(self, name):
        base, _ = fit(name, toy.sentences(99, 0))
        feature, _ = fit(name, [["鹦鹉", "kea"]] * 9, base)
        assert encode(feature, "我们在北京 GPU") == encode(base, "我们在北京 GPU")
        assert encode(feature, "鹦鹉 kea") != encode(base, "鹦鹉 kea") or not base.arrays()


def test_tokens_ignore_case_and_suffixes_their_start():
    sentences = [["walked", "Walked", "ran"]]
    assert encode(fit("token", sentences)[0], "WALKED talked ran")[:3] == [[1], [0], [0]]
    assert encode(fit("suffix", sentences)[0], "WALKED talked ran")[:3] == [[1], [1], [0]]
    assert encode(fit("prefix", sentences)[0], "wall talked wa")[:3] == [[1], [0], [0]]


def test_shapes_tell_case_dots_length_and_space_apart():
    shape, _ = fit("shape", [["a"]])
    ids = [bag[0] for bag in encode(shape, "Cat Cat cat CAT C.T Ca 000 Dog")[:8]]
    assert len(set(ids)) == 7
    assert ids[1] == ids[7]


def test_usage_is_alike_for_tokens_that_are_used_alike_and_is_learnt_from_other_folds():
    sentences = [["we saw Dr. Ames and Mr. Hill by the river."]] * 20 + [["a kea, a kea"]]
    usage, bags = fit("usage", sentences, folds=2)
    dr, mr, ames, hill, saw, kea = encode(usage, "Dr Mr Ames Hill saw kea")[:6]
    assert dr == mr != ames == hill != saw
    assert kea != listed(bags)[-2] == [UNKNOWN]


def test_ngrams_are_numbered_by_frequency_and_rare_ones_are_unknown():
    sentences = [["甲乙", "乙乙"], ["乙乙", "甲"], ["甲乙丙"]]
    assert encode(fit("char", sentences)[0], "甲乙丙") == [[2], [1], [UNKNOWN]]
    assert encode(fit("bigram", sentences)[0], "甲乙乙甲") == [[2], [1], [UNKNOWN], [UNKNOWN]]


def test_a_lexicon_id_tells_grade_length_and_place():
    feature, _ = fit("lexicon", [["甲乙丙"], ["丁", "乙丙"]])
    always, half = 13, 4  # each a word once: in all its occurrences, and in half of them
    three, two = (always * 4 + 1) * 3, (half * 4 + 0) * 3
    assert encode(feature, "甲乙丙丁") == [[three], [two, three + 1], [two + 2, three + 2], []]


def test_training_sees_only_the_words_of_other_folds():
    feature, bags = fit("lexicon", [["甲乙", "丙丁"], ["甲乙", "戊己"]], folds=2)
    assert [bool(bag) for bag in listed(bags)] == [True, True, False, False] * 2
    assert all(encode(feature, "甲乙丙丁"))


@pytest.mark.parametrize(("labels", "kinds"), [(1, 1), (4, 2)])
def test_a_lexicon_id_may_tell_a_words_commonest_label(labels, kinds):
    words = ["甲乙", "丙丁", "戊己"]
    unit_labels = np.repeat([[1, 2, 2], [1, 2, 1], [2, 2, 2]], 2)
    feature, _ = fit("lexicon", [words] * 3, unit_labels=unit_labels, labels=labels)
    first, second, third = (str(encode(feature, word)) for word in words)
    assert second == third
    assert len({first, second}) == kinds


def test_a_word_list_is_a_source(write):
    path = write("鹦鹉 2000 n\n鹦 9\nOK 9\n")
    feature, _ = fit("lexicon", [["甲", "乙"]], sources=(str(path),))
    assert dict(feature.words.items()) == {"鹦鹉": 1 + 9 * 5 + 4, "OK": 1 + 1}
    assert feature.size == grades.DICTIONARY_GRADES * 4 * 3
