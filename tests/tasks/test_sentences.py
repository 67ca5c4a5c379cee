import json
import pickle
import re
import textwrap
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import regex
from hypothesis import given

import seqlabel
from seqlabel import InputError, Mistake, OptionError
from seqlabel.runtime.classifier import CompiledClassifier, NumpyClassifier
from tests import toy
from tests.frozen import FROZEN
from tests.strategies import prose, structured

# Model-written and model-labelled. No model is trained on them.
CASES = (Path(__file__).parents[1] / "data/sentences.jsonl").read_text(encoding="utf-8")
REPORTED = (Path(__file__).parents[1] / "data/reported-sentences.jsonl").read_text(encoding="utf-8")

OLDER = seqlabel.load(FROZEN / "sentences-1.safetensors")  # which looks only after end marks

QUICK = {"training.epochs": 4, "training.min_batches": 30, "task.augment": 0}
SMALL = {"encoder.hidden": 64, "training.learning_rate": 0.02}


@pytest.fixture(scope="module")
def model():
    return seqlabel.load("sentences")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prose")
    texts = {
        "train": "\n\n".join(map("\n".join, toy.paragraphs(200, seed=0))),
        "test": "\n\n".join(map("\n".join, toy.paragraphs(40, seed=1))),
        "raw": "\n".join(map(" ".join, toy.paragraphs(300, seed=2))),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return {name: folder / name for name in texts}


def train(path, settings=(), recipe="sentences-structure", **arguments):
    settings = QUICK | dict(settings)
    return seqlabel.train(recipe, train=path, settings=settings, device="cpu", **arguments)


@pytest.mark.parametrize("name", ["sentences", "sentences-open"])
@pytest.mark.parametrize(
    ("lines", "share"), [(CASES, 0.05), (REPORTED, 0.1)], ids=["hard", "reported"]
)
def test_the_hard_cases(name, lines, share):
    split, cases = seqlabel.load(name).split, [json.loads(line) for line in lines.splitlines()]
    wrong = [case for case in cases if split(case["text"]) != case["sentences"]]
    assert len(wrong) <= share * len(cases), wrong


@pytest.mark.parametrize("name", ["sentences", "sentences-open"])
def test_a_document_is_cut_by_its_structure(engine, name):
    pieces = [
        "Care of Planes\n==============",
        "\nA plane that is put away wet will rust within a week, and so the sole\nneeds oil.",
        " Ask at New\nHaven Tools for the right kind.",
        "\n## What you need",
        "\n- a rag",
        "\n- camellia oil, or any other that does not\n  turn sticky",
        "\n```sh\noil --sole. Then\n\nwipe\n```",
        "\n| part | oil |",
        "\n|---|---|",
        "\n| sole | yes |",
        "\n\n27. Storage of Blades.",
        " Call os.Exit or use ASP.NET here.",
        "\n\n刨子用完以后应当擦干净，再涂上一层薄\n薄的油。",
    ]
    assert seqlabel.load(name).split("".join(pieces)) == [each.strip() for each in pieces]


def test_a_fence_within_a_quotation_is_one_span(engine):
    split, code = seqlabel.load("sentences").split, "> ```sh\n> oil. Then\n>\n> wipe\n> ```"
    assert split(f"> Run this:\n{code}\n> It is dry.") == ["> Run this:", code, "> It is dry."]
    assert split("> ```\n\nIt rained. We left.\n\n> ```")[1:3] == ["It rained.", "We left."]


@pytest.mark.parametrize("name", ["sentences", "sentences-open"])
@pytest.mark.parametrize(
    "pieces",
    [["See Fig. 2.", " 很清楚。"], ["他喊： “快走！ ”", "大家都跑了。"]],
    ids=["mixed", "spaced"],
)
def test_chinese_after_a_reference_or_a_spaced_quote(name, pieces):
    assert seqlabel.load(name).split("".join(pieces)) == [each.strip() for each in pieces]


def test_a_marker_stays_with_its_item(model):
    for number in range(1, 100):
        assert len(model.split(f"{number}. Payment of Fees.")) == 1
        lines = [f"{number}. Payment of Fees.", f"{number + 1}. The Term of this Lease."]
        assert model.split("\n".join(lines)) == lines


def test_the_bundled_model_of_speech(engine):
    model = seqlabel.load("sentences-speech")
    english = [
        "we moved here about ten years ago",
        "it was a very small town in those days",
        "do you remember that",
    ]
    assert model.split(" ".join(english)) == english
    assert [each.lower() for each in model.split("\n".join(english).upper())] == english
    chinese = ["这座桥建于明代全长三百米是当地最古老的石桥", "张明毕业后回到家乡当了一名教师"]
    assert model.split("".join(chinese)) == chinese

    @given(prose)
    def check(text):
        assert "".join("".join(model.split(text)).split()) == "".join(text.split())

    check()


def test_no_text_is_lost_or_changed(engine):
    model = seqlabel.load("sentences")

    @given(prose)
    def check(text):
        spans = model.spans(text)
        assert [span.text for span in spans] == model.split(text)
        assert "".join("".join(span.text.split()) for span in spans) == "".join(text.split())
        for span in spans:
            assert text[span.start : span.end] == span.text == span.text.strip() != ""
            assert 0 < span.score <= 1

    check()


@pytest.mark.parametrize(
    "settings",
    [
        None,
        {"task.before": 1, "task.after": 0, "task.opener": False},
        {"embedders.suffix.width": 5, "task.at": "ends"},
        {"task.screen": 0, "task.after": 9, "task.augment": 0.3},
    ],
    ids=["bundled", "narrow", "suffix", "unscreened"],
)
def test_the_kernel_weighs_as_numpy_does(native, model, files, settings):
    task = (model if settings is None else train(files["train"], settings)).predictor
    data = task.classifier.data
    compiled, plain = (kind(data, task.options) for kind in (CompiledClassifier, NumpyClassifier))

    @given(prose | structured)
    def check(text):
        for split_lines in (False, True):
            assert np.array_equal(
                compiled.boundary_logits(text, split_lines),
                plain.boundary_logits(text, split_lines),
            )

    check()
    text = CASES.replace("\n", " ")  # more gaps than the kernel takes at once
    assert np.array_equal(compiled.boundary_logits(text), plain.boundary_logits(text))


def test_folding_keeps_torchs_probabilities(model):
    ours, exact = (
        m.with_options(threshold=0).spans(CASES) for m in (model, model.with_options(device="cpu"))
    )
    assert [span.score for span in ours] == pytest.approx([span.score for span in exact], abs=0.03)


@given(prose)
def test_without_structure_a_line_end_is_white_space(text):
    model = OLDER
    words = text.split()
    assert [s.split() for s in model.split("\n".join(words))] == [
        s.split() for s in model.split(" ".join(words))
    ]


def test_lines_can_be_split(engine):
    model, text = seqlabel.load("sentences"), "It rained on the\nhills. We left\n\nthe end"
    assert model.split(text) == ["It rained on the\nhills.", "We left", "the end"]
    assert model.with_options(split_lines=True).split(text)[:2] == ["It rained on the", "hills."]


@pytest.mark.parametrize("stray", ['"', "(", "“", "）"])
@pytest.mark.parametrize("sentence", ["The rain went on. ", "雨一直下。"])
def test_a_stray_quote_has_no_wide_effect(model, stray, sentence):
    assert len(model.split(sentence[:2] + stray + sentence[2:] + sentence * 49)) == 50


def test_the_threshold_moves(model):
    text = "Ask Dr. Hill. He knows.\n\nYes"
    assert len(model.with_options(threshold=0).split(text)) == 4
    assert len(model.split(text)) == 3
    assert len(model.with_options(threshold=1).split(text)) == 2


def test_abbreviations_can_be_added(model):
    text = "We saw the engine. Then the gine. Then it left. Gine. Then the gine.\n\nYes."
    added = pickle.loads(pickle.dumps(model.with_options(abbreviations=["gine"])))
    assert len(model.split(text)) == 6
    assert added.split(text) == [
        "We saw the engine.",
        "Then the gine. Then it left.",
        "Gine. Then the gine.",
        "Yes.",
    ]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("sentences", {"threshold": 2}, "from 0 to 1"),
        ("sentences", {"threshold": "high"}, "from 0 to 1"),
        ("sentences", {"user_words": ["a"]}, "no option user_words"),
        ("zh-words", {"threshold": 0.5}, "no option threshold"),
    ],
)
def test_a_wrong_option_is_refused(name, options, message):
    with pytest.raises(OptionError, match=message):
        seqlabel.load(name).with_options(**options)


@pytest.mark.parametrize("piece", [".", "a. ", "a.", ".[", '。"', ".) ", " ", "\n", "! [1]", "😀 "])
def test_a_long_run_of_near_misses_is_split(engine, piece):
    """At this length, quadratic time would never finish."""
    text = "A" + piece * (200_000 // len(piece.encode()))
    assert "".join("".join(seqlabel.load("sentences").split(text)).split()) == "".join(text.split())


@pytest.mark.parametrize("piece", ["```a\n", "\n~~~", "A\n", "( A", "1.", "aa.Aa", "><a"])
def test_a_long_run_of_markup_is_split(native, model, piece):
    text = "A" + piece * (400_000 // len(piece))
    assert "".join("".join(model.split(text)).split()) == "".join(text.split())


@pytest.mark.parametrize("recipe", ["sentences-lstm", "sentences-bilstm"])
@pytest.mark.parametrize(
    ("unit", "at"),
    [("char", "ends"), ("char", "punctuation"), ("char", "every"), ("token", "every")],
)
def test_the_recurrent_recipes_learn(files, tmp_path, recipe, unit, at):
    settings = SMALL | {
        "task.unit": unit,
        "task.at": at,
        "task.before": 5,
        "embedders": {unit: {"width": 32}},
    }
    settings |= {"training.min_batches": 50, "training.patience": 0, "encoder.hidden": 32}
    train(files["train"], settings, recipe, output=tmp_path / "model")
    assert seqlabel.evaluate(tmp_path / "model", files["test"])["f1"] > 97


def test_a_window_network_on_characters_needs_no_torch(files):
    model = train(files["train"], {"task.unit": "char", "embedders": {"char": {}, "bigram": {}}})
    assert isinstance(model.predictor.classifier, NumpyClassifier)
    assert seqlabel.evaluate(model, files["test"])["f1"] > 97


def test_raw_paragraphs_are_enough(files):
    assert seqlabel.evaluate(train(files["raw"]), files["test"])["f1"] > 97


def test_raw_paragraphs_adapt_the_bundled_model(model, write, files):
    raw = write(files["raw"].read_text().replace("Dr.", "Chancellor."))
    text = "We met Chancellor. Hill today. It rained at 5 p.m. Nobody came. 好。是。"
    assert len(model.split(text)) == 6
    adapted = train(raw, init=model)
    assert len(adapted.split(text)) == 5
    assert adapted.terms == model.terms == "research"


def test_the_threshold_is_tuned_on_dev_and_stored(files, write):
    """On this dev set a cut after the title is right half the time, so beta decides."""
    dev = write(
        "We met Dr.\nAmes today.\nWe met the baker.\n\nWe met Dr. Ames today.\nWe met the baker.\n"
    )
    settings = {"objective.smoothing": 0.2}
    eager = train(files["train"], settings | {"task.beta": 3}, dev=dev)
    wary = train(files["train"], settings | {"task.beta": 0.3}, dev=dev)
    assert eager.card["recipe"]["task"]["threshold"] < wary.card["recipe"]["task"]["threshold"]
    assert seqlabel.evaluate(eager, dev, beta=3) == eager.card["scores"]["dev"]
    assert (eager.card["scores"]["dev"]["recall"], wary.card["scores"]["dev"]["precision"]) == (
        100,
        100,
    )


def test_training_stops_when_patience_runs_out(files, capsys):
    model = train(files["train"], {"training.epochs": 30, "training.patience": 2}, progress=True)
    assert capsys.readouterr().err.count("loss") == model.card["epochs"] + 2 < 30


def test_training_repeats(files):
    first, second = (train([files["train"], files["raw"]], {"task.augment": 0.3}) for _ in range(2))
    assert first.data.archive().checksum == second.data.archive().checksum


def test_a_wrong_option_is_refused_before_any_file_is_read():
    with pytest.raises(OptionError, match="Did you mean 'ends'"):
        train("absent.txt", {"task.at": "end"})


def test_a_corpus_with_no_boundary_is_refused(write):
    with pytest.raises(InputError, match="no sentence boundary"):
        train(write("One.\n\nTwo.\n"), {"task.augment": 1})


def test_mistakes_come_with_their_lines(write):
    gold = write("Fine.\n\nAsk Dr. Hill.\nno more\n")
    assert seqlabel.mistakes("sentences-regex", gold) == [
        Mistake("false", 3, "Ask Dr.", " Hill. no more"),
        Mistake("missed", 3, "Ask Dr. Hill.", " no more"),
    ]


def test_raw_paragraphs_are_no_gold(model, files):
    with pytest.raises(InputError, match="no labels"):
        seqlabel.evaluate(model, files["raw"])


def test_no_sentence_ends_inside_a_grapheme(engine):
    model = seqlabel.load("sentences").with_options(threshold=0)
    tails = regex.findall(r"[\p{GCB=Extend}\p{GCB=SpacingMark}]", "".join(map(chr, range(0x20000))))
    known = [each for each in tails if unicodedata.category(each) != "Cn"]
    text = "".join(f"好。{each}" for each in [*known, "🐈\u200d⬛", "🙂\u200d↕\ufe0f", ""])
    ends = {cluster.end() for cluster in regex.finditer(r"\X", text)}
    found = {span.end for span in model.spans(text)}
    assert found <= ends
    assert len(found) > len(known)


def test_quotations_can_be_kept_whole(engine):
    model = seqlabel.load("sentences")
    text = 'She said, "It rained. We left." He nodded. (It was cold. It was late.)'
    text += " 他说：“好。走吧。”大家都笑了。"
    assert len(model.split(text)) == 8
    assert model.with_options(keep_quotes=True).split(text) == [
        'She said, "It rained. We left."',
        "He nodded.",
        "(It was cold. It was late.)",
        "他说：“好。走吧。”",
        "大家都笑了。",
    ]
    assert len(model.with_options(keep_quotes=True).split('"It rained. We left.\n\nYes. No."')) == 4


def test_structure_is_learnt_from_gold_that_has_none(files):
    settings = {"task.augment": 0.5, "training.epochs": 6}
    model = train([files["train"]] * 4, settings)
    sentences = [each for paragraph in toy.paragraphs(10, seed=3) for each in paragraph]
    items = [f"- {each[:-1]}" for each in sentences]
    assert len({*model.split("\n".join(items))} & {*items}) > 0.9 * len({*items})
    wrapped = model.split(textwrap.fill(" ".join(sentences), 50))
    assert len({" ".join(each.split()) for each in wrapped} & {*sentences}) > 0.9 * len(
        {*sentences}
    )


def test_a_model_that_knows_no_structure_can_be_adapted(files):
    adapted = train(files["train"], init=OLDER)
    assert adapted.card["recipe"]["task"]["at"] == "ends"
    assert seqlabel.evaluate(adapted, files["test"])["f1"] > 97


def test_the_recipe_without_structure_adapts_a_model_that_has_it(files, model):
    adapted = train(files["train"], recipe="sentences-fast", init=model)
    assert adapted.split("## Install\nRun the script.") == ["## Install", "Run the script."]


@pytest.mark.parametrize("recipe", ["sentences-speech", "sentences-transcripts"])
def test_a_model_of_speech_learns_from_punctuated_text(files, recipe):
    settings = {"encoder.hidden": 16, "encoder.layers": 1, "training.learning_rate": 0.03}
    model = train(files["train"], settings, recipe)
    assert seqlabel.evaluate(model, files["test"])["f1"] > 90
    spoken = [re.sub(r"[^\w ]", "", s).lower() for each in toy.paragraphs(40, seed=1) for s in each]
    text = " ".join(spoken)  # of several runs
    assert len({*model.split(text)} & {*spoken}) > 0.8 * len({*spoken})
    ours, exact = (
        m.predictor.boundary_logits(text)[1] for m in (model, model.with_options(device="cpu"))
    )
    assert ours == pytest.approx(exact, abs=0.1)


def test_the_former_recipe_of_speech_adapts_the_bundled_model(files):
    settings = {"training.epochs": 1, "training.epoch_examples": 8, "training.min_batches": 2}
    model = train(files["test"], settings, "sentences-speech", init="sentences-speech")
    assert model.predictor.options.pauses


def test_pauses_are_only_for_speech():
    with pytest.raises(OptionError, match=r"task\.pauses needs task\.speech"):
        train("absent.txt", {"task.pauses": True})


def test_a_sequence_network_has_no_transitions():
    with pytest.raises(OptionError, match="needs the objective softmax"):
        train("absent.txt", {"objective": "crf"}, "sentences-speech")


@pytest.mark.parametrize("width", [40, 72])
def test_wrapped_text_is_not_taken_for_gold(write, width):
    paragraphs = (" ".join(each) for each in toy.paragraphs(300, seed=2))
    path = write("\n\n".join(textwrap.fill(each, width) for each in paragraphs))
    for call in (train, lambda path: seqlabel.evaluate("sentences", path)):
        with pytest.raises(InputError, match=r"--format (wrapped|sentences)"):
            call(path)


def test_wrapped_text_trains_once_it_is_named(write, files):
    paragraphs = (" ".join(each) for each in toy.paragraphs(300, seed=2))
    path = write("\n\n".join(textwrap.fill(each, 40) for each in paragraphs))
    assert seqlabel.evaluate(train(path, format="wrapped"), files["test"])["f1"] > 95
