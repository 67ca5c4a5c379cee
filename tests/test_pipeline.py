"""`analyze` and the bundled taggers."""

import copy
import dataclasses
import json
import pickle
import subprocess
import sys

import conllu
import pytest
from hypothesis import given, settings

import seqlabel
from examples import entities
from seqlabel import Document, Frame, OptionError, Span
from seqlabel.model import shared
from seqlabel.text.upos import UNIVERSAL
from tests.cli.running import run
from tests.strategies import texts

TEXT = "Barack Obama didn't visit\nParis.  江泽民昨天访问了上海。\n\nShe gave him a book."


def labelled(spans):
    return [(span.text, span.label) for span in spans]


def test_each_sentence_gets_the_models_of_its_language():
    document = seqlabel.analyze(TEXT)
    assert [word.text for word in document.words][:7] == [
        "Barack",
        "Obama",
        "did",
        "n't",
        "visit",
        "Paris",
        ".",
    ]
    assert {("visit", "VERB"), ("访问", "v"), ("上海", "ns")} <= {*labelled(document.pos)}
    expected = [("Barack Obama", "PER"), ("Paris", "LOC"), ("江泽民", "PER"), ("上海", "LOC")]
    assert labelled(document.entities) == expected
    assert labelled(document.roles[-1].arguments) == [
        ("She", "ARG0"),
        ("him", "ARG2"),
        ("a book", "ARG1"),
    ]
    assert seqlabel.analyze(TEXT, roles=False).roles == []
    assert "江泽民昨天访问了上海" in [w.text for w in seqlabel.analyze(TEXT, language="en").words]
    with pytest.raises(OptionError, match="unknown language"):
        seqlabel.analyze(TEXT, language="fr")


@pytest.mark.parametrize("place", range(1, 10))
def test_a_wrapped_line_breaks_no_name(place):
    whole = "李明访问了北京大学。"
    text, model = f"{whole[:place]}\n{whole[place:]}", shared("zh-entities")
    document, joined = seqlabel.analyze(text), seqlabel.analyze(text, join_lines=True)
    for found in (model.spans(text), next(model.pipe([text])), document.entities, joined.entities):
        assert [(span.text.replace("\n", ""), span.label) for span in found] == [
            ("李明", "PER"),
            ("北京大学", "ORG"),
        ]
    assert not any("\n" in word.text for word in document.words)
    unwrapped = [(word.text.replace("\n", ""), word.label) for word in joined.pos]
    assert unwrapped == labelled(seqlabel.analyze(whole).pos)


def test_a_line_end_parts_listed_names_but_no_name():
    listed = ["北京大学", "清华大学", "复旦大学"]
    assert shared("zh-entities").split("\n".join(listed)) == listed
    assert [each.text for each in seqlabel.analyze("\n".join(listed)).entities] == listed
    document = seqlabel.analyze("Barack\nObama visited Paris. He left.")
    assert [each.text for each in document.entities] == ["Barack\nObama", "Paris"]
    assert [each.start for each in document.sentences] == [0, 28]


def test_a_blank_line_or_split_lines_ends_a_name():
    model = shared("zh-entities")
    assert "\n" not in "".join(model.split("他访问了北京\n\n大学"))
    assert "\n" not in "".join(model.with_options(split_lines=True).split("他访问了北京\n大学"))
    assert model.split("李明访问了北京\n大学") == ["李明", "北京\n大学"]


def test_info_says_which_models_are_off_the_fast_path(native):
    assert shared("zh-pos").predictor.describe_path() == "folded, on the compiled kernel"
    assert "off the fast path, as its encoder is bilstm" in run("info", "en-roles")


def test_a_document_is_whole_however_it_is_copied():
    words = seqlabel.analyze(TEXT).words
    for copied in (lambda d: pickle.loads(pickle.dumps(d)), copy.copy, dataclasses.replace):
        assert copied(seqlabel.analyze(TEXT, roles=False)).words == words
    assert {word.label for word in words} == {"WORD"}


def test_the_example_finds_names():
    assert ("北京大学", "ORG") in labelled(entities.document.entities)


@given(texts)
@settings(max_examples=60)
def test_any_text_is_conserved_in_every_layer_and_format(text):
    document = seqlabel.analyze(text)
    record = json.loads(document.to_json())
    frames = [span for each in record["roles"] for span in (each["predicate"], *each["arguments"])]
    for span in (
        *record["sentences"],
        *record["words"],
        *record["pos"],
        *record["entities"],
        *frames,
    ):
        assert json.dumps(text[span["start"] : span["end"]]) == json.dumps(span["text"])
    assert "".join(word.text for word in document.words) == "".join(text.split())

    sentences = conllu.parse(document.to_conllu())
    assert len(sentences) == len(document.sentences)
    for sentence in sentences:
        spaced = (w["form"] + " " * ("SpaceAfter" not in (w["misc"] or ())) for w in sentence)
        assert "".join(spaced).rstrip() == sentence.metadata["text"]
        assert {word["upos"] for word in sentence} <= {*UNIVERSAL.split()}


def test_a_span_takes_in_the_words_that_it_touches():
    text = "访美中国团"

    def span(start, end, label):
        return Span(start, end, text[start:end], label, None)

    words = [span(0, 2, "v"), span(2, 4, "ns"), span(4, 5, "n")]
    names = [span(1, 3, "LOC"), span(3, 5, "ORG")]
    roles = [Frame(span(0, 1, "V"), (span(2, 5, "A0"),))]
    document = Document(text, [span(0, 5, "SENTENCE")], words, words, names, roles)
    (sentence,) = conllu.parse(document.to_conllu("a"))
    assert sentence.metadata["sent_id"] == "a-1"
    assert [(w["upos"], w["xpos"], w["misc"]["NER"], w["misc"]["Roles"]) for w in sentence] == [
        ("VERB", "v", "B-LOC", "1:B-V"),
        ("PROPN", "ns", "I-LOC", "1:B-A0"),
        ("NOUN", "n", "B-ORG", "1:I-A0"),
    ]


@pytest.mark.parametrize("name", ["zh-pos", "en-pos", "zh-entities", "en-entities"])
def test_the_window_taggers_run_on_the_kernel(native, name):
    assert seqlabel.load(name).predictor.scorer.network


def test_roles_need_no_torch():
    program = (
        "import sys; sys.modules['torch'] = None; import seqlabel; "
        f"found = seqlabel.analyze({TEXT!a}); print(ascii(found.roles))"
    )
    roles = seqlabel.analyze(TEXT).roles
    assert roles
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"{roles!a}\n"


@pytest.mark.parametrize(
    ("name", "gold"),
    [
        ("en-pos", "ud-en-ewt/test.conllu.xz"),
        ("zh-entities", "msra-ner/test.txt.xz"),
        ("en-entities", "uner-en-ewt/test.iob2.xz"),
        ("zh-roles", "up-zh/zh_gsd-up-test.conllup.xz"),
        ("en-roles", "propbank-ewt/test.tsv.xz"),
    ],
)
def test_a_bundled_tagger_scores_what_its_card_says(corpora, name, gold):
    stated = seqlabel.load(name).card["scores"]["test"]["f1"]
    assert seqlabel.evaluate(name, corpora / gold)["f1"] == pytest.approx(stated, abs=0.1)
