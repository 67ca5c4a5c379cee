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
from seqlabel import Document, Frame, OptionError, Pipeline, Span, bundled
from seqlabel.loading import shared
from seqlabel.text.upos import UNIVERSAL
from tests.cli.running import run
from tests.frozen import FROZEN
from tests.strategies import texts

TEXT = "Barack Obama didn't visit\nParis.  江泽民昨天访问了上海。\n\nShe gave him a book."


def labelled(spans):
    return [(span.text, span.label) for span in spans]


def test_without_probabilities_only_the_scores_differ():
    def spans(document):
        roles = (span for frame in document.roles for span in (frame.predicate, *frame.arguments))
        return [*document.pos, *document.entities, *roles]

    weighed = seqlabel.analyze(TEXT)
    assert weighed.entities
    assert weighed.roles
    wanted = [dataclasses.replace(span, score=None) for span in spans(weighed)]
    assert spans(seqlabel.analyze(TEXT, probabilities=False)) == wanted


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


@pytest.mark.parametrize("name", ["zh-pos", "zh-entities"])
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


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("联系人：张三\n李四负责这个项目。", ["张三", "李四"]),
        ("负责人：王芳\n刘洋负责这个项目。", ["王芳", "刘洋"]),
        ("主办单位：北京大学\n清华大学协办。", ["北京大学", "清华大学"]),
        ("今天欧阳\n修来了。", ["欧阳\n修"]),
    ],
)
def test_a_line_end_within_a_sentence_parts_two_names(text, names):
    assert shared("zh-entities").split(text) == names
    assert [each.text for each in seqlabel.analyze(text, roles=False).entities] == names


def test_a_pipeline_gives_each_model_the_language_that_it_cuts():
    splitter, tagger = shared("sentences-open"), seqlabel.load(FROZEN / "entities-1.safetensors")
    pipeline = Pipeline(sentences=splitter, entities={"zh": tagger, "en": False}, roles="en-roles")
    document = pickle.loads(pickle.dumps(pipeline))(TEXT)
    assert document.sentences == splitter.spans(TEXT)
    assert labelled(document.entities) == labelled(tagger.spans(document.sentences[1].text))
    assert document.roles == seqlabel.analyze(TEXT).roles


def test_parts_of_speech_label_the_words_of_the_pipeline():
    words = shared("zh-words-open").with_options(grain="coarse", user_words=["天访"])
    text = "江泽民昨天访问了上海。"
    tagged, bare = (Pipeline(words=words, pos=pos, roles=False)(text) for pos in (None, False))
    assert [each.text for each in tagged.pos] == words.split(text)
    assert (bare.pos, bare.words) == ([], tagged.words)
    assert [each["upos"] for each in conllu.parse(bare.to_conllu())[0]] == ["_"] * len(bare.words)
    assert Pipeline(pos={"en": False}, roles=False)(TEXT).words == seqlabel.analyze(TEXT).words


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ({"pos": "en-entities"}, "a model of entities. Expected a model of pos"),
        ({"pos": {"zh": "en-pos"}}, "cuts its tokens as English"),
        ({"entities": {"ORG": ["OpenAI"]}}, "Give your own names to `with_options`"),
        ({"sentences": "sentences", "terms": "open"}, "the terms of sentences are research"),
        ({"terms": "free"}, "unknown terms"),
        ({"sentences": False}, "every document has sentences"),
        ({"roles": True}, "expected a model, its name or its file"),
    ],
)
def test_models_that_do_not_fit_are_refused_at_once(models, message):
    with pytest.raises(OptionError, match=message):
        Pipeline(**models)


def test_overlapping_words_and_tokenised_models_are_refused():
    with pytest.raises(OptionError, match="overlap"):
        Pipeline(words=shared("zh-words-open").with_options(grain="search"))
    with pytest.raises(OptionError, match="raw text"):
        Pipeline(pos=shared("en-pos").with_options(tokenised=True))


@pytest.mark.filterwarnings("ignore:no open model")
def test_open_terms_load_no_other_model(monkeypatch):
    used = []
    monkeypatch.setattr("seqlabel.pipeline.shared", lambda name: used.append(name) or shared(name))
    assert Pipeline(terms="open")(TEXT) == seqlabel.analyze(TEXT, terms="open")
    assert {"sentences-open", "en-pos", "en-entities", "en-roles"} <= {*used}
    assert {shared(name).terms for name in used} == {"open"}


def test_a_layer_with_no_open_model_is_left_out_with_a_warning(monkeypatch):
    models = {name: path for name, path in bundled.models().items() if name != "zh-entities-open"}
    monkeypatch.setattr(bundled, "models", lambda: models)
    with pytest.warns(seqlabel.InputWarning, match="no open model stands for zh-entities"):
        document = Pipeline(terms="open", pos=False, roles=False)("李明访问了上海。")
    assert document.entities == []
    assert "".join(word.text for word in document.words) == document.text


def test_the_commands_take_terms_and_names(tmp_path):
    text, drugs = "毛泽东吃了布洛芬。", tmp_path / "drugs.txt"
    (path := tmp_path / "text.txt").write_text(text, encoding="utf-8")
    drugs.write_text("布洛芬\n", encoding="utf-8")
    assert run("words", path, "--terms", "open").split() == shared("zh-words-open").split(text)
    assert "[DRUG 布洛芬]" in run("tag", path, "--entities", f"DRUG={drugs}")
    assert "expected an open model" in run(
        "words", path, "--terms=open", "--model=zh-words", status=1
    )
