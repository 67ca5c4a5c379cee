"""The user's own names, forced or preferred."""

import itertools
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seqlabel
from seqlabel import OptionError
from seqlabel.loading import shared
from seqlabel.runtime.decoder import Decoder
from seqlabel.tasks.tagging import names
from seqlabel.text.entry import Entry
from seqlabel.text.normalise import Normaliser
from seqlabel.text.records import view
from seqlabel.text.rows import Rows
from seqlabel.text.tags import Tagset, segments_of
from tests.frozen import FROZEN
from tests.strategies import texts

OWN = {
    "org": ["Zorblat Labs", "Yahoo! Japan", "McDonald's", "字节跳动"],
    "DRUG": ["布洛芬", "Co-Codamol", "GLP-1", "Ne\u0301o"],
}


@pytest.fixture(scope="module")
def own():
    return {code: shared(f"{code}-entities").with_options(entities=OWN) for code in ("en", "zh")}


def labelled(spans):
    return [(span.text, span.label) for span in spans]


@pytest.mark.parametrize(
    ("code", "text", "name", "label"),
    [
        ("en", "She left Zorblat  Labs for Paris.", "Zorblat  Labs", "ORG"),
        ("en", "She left for Zorblat\nLabs in May.", "Zorblat\nLabs", "ORG"),
        ("en", "He joined Yahoo! Japan in May.", "Yahoo! Japan", "ORG"),
        ("en", "We ate at McDonald’s.", "McDonald’s", "ORG"),
        ("en", "Take Co-Codamol twice.", "Co-Codamol", "DRUG"),
        ("en", "Take N\u00e9o twice.", "N\u00e9o", "DRUG"),
        ("zh", "他吃了布洛芬。", "布洛芬", "DRUG"),
        ("zh", "他吃了布洛\n芬以后好了。", "布洛\n芬", "DRUG"),
        ("zh", "他在字節跳動工作。", "字節跳動", "ORG"),
        ("zh", "他在Zorblat Labs工作。", "Zorblat Labs", "ORG"),
        ("zh", "医生开了ＧＬＰ－１类药。", "ＧＬＰ－１", "DRUG"),
    ],
)
def test_a_forced_name_comes_out_however_it_is_asked_for(own, code, text, name, label):
    found = own[code].spans(text)
    assert (name, label) in labelled(found)
    assert next(s.score for s in found if s.text == name) == pytest.approx(1)
    assert labelled(list(own[code].pipe(["Yahoo!", "Japan", text]))[2]) == labelled(found)
    document = seqlabel.analyze(text, language=code, roles=False, entities=OWN)
    assert (name, label) in labelled(document.entities)
    assert len(document.sentences) == 1


def test_a_forced_name_is_whole_words_in_its_own_case(own):
    for code, text in itertools.product(own, ["他 co-codamol", "Co-Codamols", "Co-Coda mol"]):
        assert "DRUG" not in [span.label for span in own[code].spans(text)]
    assert own["en"].tag(["Take", "Co", "-", "Codamol"])[1:] == ["B-DRUG", "I-DRUG", "I-DRUG"]


def test_a_text_without_the_names_gets_the_models_own_answer(own):
    plain, text = shared("zh-entities"), "李明访问了北京大学。"
    assert own["zh"].spans(text) == plain.spans(text)
    assert labelled(next(own["zh"].pipe([text, "布洛芬"]))) == labelled(plain.spans(text))


def test_no_name_is_lost_in_a_long_line(own):
    assert own["zh"].split("他吃了布洛芬，" * 1500).count("布洛芬") == 1500


def test_a_preferred_name_yields_to_its_context():
    model = shared("zh-entities").with_options(
        preferred_entities={"LOC": ["北京"], "DRUG": ["布洛芬"]}
    )
    assert labelled(model.spans("李明在北京大学吃了布洛芬。"))[1:] == [
        ("北京大学", "ORG"),
        ("布洛芬", "DRUG"),
    ]


@pytest.mark.parametrize("scheme", ["BIO", "BIOES"])
@pytest.mark.parametrize("is_forced", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_the_path_is_the_best_with_the_name_as_a_mask_or_a_bonus(scheme, is_forced, seed):
    tagset, random = Tagset(["A", "B"], scheme), np.random.default_rng(seed)
    scores = 5 * random.normal(size=(4, len(tagset)))
    steps = random.normal(size=tagset.allowed_transitions.shape)
    steps[~tagset.allowed_transitions] = -np.inf
    data = SimpleNamespace(normaliser=Normaliser(np.arange(128, dtype=np.uint32)))
    scorer = SimpleNamespace(
        scores=lambda _: scores, transitions=steps, has_probabilities=True, data=data
    )
    lists = ([Entry("xy", None, "B")], [])[:: 1 if is_forced else -1]
    decoder = names.NameDecoder(Decoder(scorer, tagset, False), *lists)
    found = view(decoder.decode(Rows("wxyz", bytearray(4)), False)).tolist()

    paths = np.array([*itertools.product(range(len(tagset)), repeat=4)])
    edged = np.pad(paths, ((0, 0), (1, 1)), constant_values=-1)
    totals = scores[range(4), paths].sum(1) + steps[edged[:, :-1], edged[:, 1:]].sum(1)
    tags = [f"{place}-{label}" if label else place for place, label in tagset.numbers]

    def weighed(path, total):
        spans = segments_of([tags[tag] for tag in path])
        if is_forced:
            return (total if (1, 3, "B") in spans else -np.inf), spans
        bonus = names.EXACT * ((1, 3, "B") in spans) + names.INSIDE * np.count_nonzero(path[1:3])
        return total + bonus, spans

    _, best = max(map(weighed, paths[totals > -np.inf], totals[totals > -np.inf]))
    assert [(start, end, decoder.labels[label]) for start, end, label, *_ in found] == best


@settings(max_examples=25)
@given(texts, st.data())
def test_any_piece_of_any_text_may_be_a_name(text, data):
    start = data.draw(st.integers(0, len(text)))
    model = seqlabel.load(FROZEN / "entities-1.safetensors")
    found = model.with_options(entities={"NEW": [text[start : start + 3]]}).spans(text)
    assert all(text[span.start : span.end] == span.text for span in found)
    assert all(one.end <= other.start for one, other in itertools.pairwise(found))


def test_names_are_saved_and_pickled(own, tmp_path):
    own["zh"].save(tmp_path / "model", with_lists=True)
    for copy in (seqlabel.load(tmp_path / "model"), pickle.loads(pickle.dumps(own["zh"]))):
        assert labelled(copy.spans("吃布洛芬")) == [("布洛芬", "DRUG")]


@pytest.mark.parametrize(
    ("model", "entities", "message"),
    [
        ("en-entities", {"ORG": ["Ford"], "PER": ["Ford"]}, "listed as ORG and as PER"),
        ("en-entities", {"ORG": "OpenAI"}, "is no file"),
        ("en-entities", ["OpenAI"], "names by their label"),
        ("en-pos", {"ORG": ["OpenAI"]}, "no option entities"),
    ],
)
def test_a_mistake_is_explained(model, entities, message):
    with pytest.raises(OptionError, match=message):
        shared(model).with_options(entities=entities)
