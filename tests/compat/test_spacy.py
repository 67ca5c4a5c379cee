import json
import pickle
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqlabel
from seqlabel import bundled
from tests.frozen import FROZEN

spacy = pytest.importorskip("spacy")

TEXT = "1998年我在学C++和双鹿。  It is at Abt. Five.\n\n好"
LOAD = """
import json, sys
sys.modules["torch"] = None  # which spaCy would take seconds to import
import spacy
doc = spacy.load(sys.argv[1])(sys.argv[2])
print(json.dumps([[token.text for token in sentence] for sentence in doc.sents]))
"""


def pipeline(sentences=None, **tokenizer):
    tokenizer["@tokenizers"] = "seqlabel.ChineseTokenizer.v1"
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
    nlp.add_pipe("seqlabel_sentences", config=sentences or {})
    return nlp


def cuts(nlp):
    return [[token.text for token in sentence] for sentence in nlp(TEXT).sents]


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@given(
    st.lists(st.sampled_from(["北京", "。", "Go.", " ", "  ", "\n", "\u3000", "👍"])).map("".join)
)
def test_tokens_are_the_words_with_spacys_white_space(nlp, text):
    doc = nlp(text)
    words, spaces = spacy.util.get_words_and_spaces(seqlabel.words(text), text)
    assert doc.text == text
    assert [(each.text, bool(each.whitespace_)) for each in doc] == [
        *zip(words, spaces, strict=True)
    ]


def test_sentences_in_any_pipeline(nlp):
    english = spacy.blank("en")
    english.add_pipe("seqlabel_sentences")
    text = "\n Dr. Hill left at 5 p.m.  Nobody saw him.\n\nThe end "
    for each in (nlp, english):
        assert [sentence.text.strip() for sentence in each(text).sents] == seqlabel.sentences(text)


def test_earlier_boundaries_hold_and_a_parse_is_refused(nlp):
    doc = nlp.make_doc("下雨了。我们走了。")
    doc[1].is_sent_start, doc[3].is_sent_start = True, False
    assert [each.text for each in nlp(doc).sents] == ["下雨", "了。我们走了。"]
    with pytest.raises(seqlabel.OptionError, match="before='parser'"):
        nlp(spacy.tokens.Doc(nlp.vocab, ["好"], heads=[0], deps=["ROOT"]))


def test_scores(nlp):
    gold = {"words": ["下雨", "了", "。", "走", "吧"], "sent_starts": [1, 0, 0, 1, 0]}
    example = spacy.training.Example.from_dict(
        nlp.make_doc("下雨了。走吧"), gold | {"spaces": [False] * 5}
    )
    scores = nlp.evaluate([example])
    assert scores["token_f"] == scores["sents_f"] == 1


def test_a_model_of_another_task_is_refused():
    with pytest.raises(seqlabel.OptionError, match="expected a model of words"):
        pipeline(model="sentences")("好")


def test_a_saved_pipeline_needs_none_of_its_files(nlp, tmp_path):
    own = tmp_path / "own"
    own.mkdir()
    (own / "terms.txt").write_text("双鹿 5000 n\n", encoding="utf-8")
    (own / "short.txt").write_text("Five\nAbt.\n")
    models = bundled.models()
    custom = pipeline(
        {
            "model": str(shutil.copy(models["sentences-open"], own)),
            "abbreviations": str(own / "short.txt"),
            "threshold": 0.01,
        },
        model=str(shutil.copy(models["zh-words-open"], own)),
        user_words=["C++", "我在"],
        preferred_words=str(own / "terms.txt"),
    )
    custom.to_disk(tmp_path / "saved")
    shutil.rmtree(own)

    expected = cuts(custom)
    assert expected[0] == ["1998", "年", "我在", "学", "C++", "和", "双鹿", "。", " "]
    assert len(expected) == 3
    output = subprocess.check_output([sys.executable, "-c", LOAD, tmp_path / "saved", TEXT])
    assert json.loads(output) == expected
    assert cuts(pipeline().from_bytes(custom.to_bytes())) == expected
    assert cuts(pickle.loads(pickle.dumps(custom))) == expected


def test_a_component_that_an_earlier_release_saved_opens():
    options, model = (FROZEN / name for name in ("spacy-1.json", "words-1.safetensors"))
    saved = options.read_bytes().strip() + b"\n" + model.read_bytes()
    tokenizer = pipeline().tokenizer
    assert "在北" in [token.text for token in tokenizer.from_bytes(saved)("我们在北京")]
    with pytest.raises(seqlabel.ModelError, match=r"format 2.*Upgrade"):
        tokenizer.from_bytes(saved.replace(b'"format": 1', b'"format": 2', 1))
