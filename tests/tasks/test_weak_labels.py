import re

import numpy as np
import pytest

from seqlabel.corpus.snippets import Paragraph, paragraphs_of, read_snippets
from seqlabel.tasks.sentences import layouts, noise, speech, weak_labels

# Shows that Prof. is an abbreviation, `river` a plain word and `Nobody` a starter.
CONTEXT = Paragraph("a river met Prof. Ames and nobody else, " * 12, is_raw=True)
LONG = "and so on " * 10


def marked(text):
    """With | at each end, and ? at each unlabelled gap."""
    paragraph = weak_labels.labelled([CONTEXT, Paragraph(text, is_raw=True)], join=False)[1]
    signs = dict.fromkeys(paragraph.ends, "|") | dict.fromkeys(paragraph.unsure, "?")
    return "".join(signs.get(index, "") + character for index, character in enumerate(text))


@pytest.mark.parametrize(
    "expected",
    [
        "Ask Prof. Ames or J. R. Hill at the river.| Boats left the U.S.| The end.",
        "It is Zork.| Nobody knows Blorp.? Fnord is e.g. new at the river.? maybe",
        "他来了。|他说：“好。”|妈妈笑了。|“走！”她说。|那句“快！”把我吓着了。|1.关门。|是",
    ],
)
def test_only_clear_gaps_are_labelled(expected):
    assert marked(LONG + expected.replace("|", "").replace("?", "")) == LONG + expected


def test_a_short_paragraph_is_one_sentence():
    assert marked("Ask Blorp. Fnord.") == "Ask Blorp. Fnord."


def test_a_paragraphs_end_is_a_boundary_and_gold_is_left_alone():
    gold = Paragraph.of(["A.", "The"])
    raw = [Paragraph(text, is_raw=True) for text in ("Pens etc.", "Ink.", "Cups.")]
    assert weak_labels.labelled([*raw, gold, raw[0]], join=True) == [
        Paragraph("Pens etc. Ink.", (9,)),
        Paragraph("Cups."),
        gold,
        Paragraph("Pens etc."),
    ]


def test_weak_labels_agree_with_the_gold(corpora):
    gold = paragraphs_of(read_snippets(corpora / "genia/dev.txt.xz").sentences)
    weak = weak_labels.labelled([Paragraph(each.text, is_raw=True) for each in gold], join=False)
    ours, theirs = ({(p.text, end) for p in each for end in p.ends} for each in (weak, gold))
    assert len(ours & theirs) > max(0.99 * len(ours), 0.66 * len(theirs))


@pytest.mark.parametrize("sentence", ["It was {} and then some more.", "他说：“这是{}号房间。”"])
def test_augmentation_keeps_each_sentence_between_its_own_boundaries(sentence):
    paragraphs = [Paragraph.of([sentence.format("ẞẞ")] * 4)] * 300
    altered = noise.altered(paragraphs, 0.5, np.random.default_rng(0))
    sentences = [each for paragraph in altered for each in paragraph.sentences]
    assert len(set(sentences)) > 200
    assert all(
        each.lower().count("ßß") <= 1 and not re.search(r"<(name|word|Words)>", each)
        for each in sentences
    )
    assert 1200 <= len(sentences) <= 1350


@pytest.mark.parametrize(
    "sentence", ["The ẞẞ went on and on for a long while.", "ẞẞ是一条很长很长的河流。"]
)
def test_a_layout_keeps_each_sentence_between_its_own_boundaries(sentence):
    laid_out = layouts.laid_out([Paragraph.of([sentence] * 4)] * 300, 1, np.random.default_rng(0))
    assert sum("\n" in each.text for each in laid_out) > 200
    for paragraph in laid_out:
        assert not any(paragraph.text[end - 1].isspace() for end in paragraph.ends)
        limit = 2 if paragraph.text[0] == "|" else 1  # a table's row repeats its first words
        assert all(each.count("ẞẞ") <= limit for each in paragraph.sentences)


def test_the_line_ends_of_raw_text():
    full = "the river ran on and on past the mill and under the bridge to"
    assert marked(f"{full}\nthe sea") == f"{full}\nthe sea"
    assert marked(f"Rivers\n{full}\n- one") == f"Rivers?\n{full}?\n- one"


def test_speech_has_no_marks_or_case():
    gold = Paragraph.of(["“It's 2.5 well-made pies!”", "***", "OK.", "好，走吧。", "是。"])
    assert speech.stripped(gold).sentences == ["it's 2.5 well made pies", "ok", "好走吧", "是"]


def test_speech_keeps_the_places_of_its_commas():
    gold = Paragraph.of(["Well, at 9:30 — or so,, he said;", "“Yes,” 1,000 times.", "好，走吧。"])
    spoken = speech.stripped(gold) + speech.stripped(Paragraph("No, never."))
    last_words = [spoken.text[:pause].split()[-1] for pause in spoken.pauses]
    assert last_words == ["well", "30", "so", "yes", "好", "no"]
