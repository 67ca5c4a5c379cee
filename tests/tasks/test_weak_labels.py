import numpy as np
import pytest

from seqlabel.corpus.passages import Paragraph, paragraphs_of, read_passages
from seqlabel.tasks.sentences import noise, weak_labels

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
    gold = paragraphs_of(read_passages(corpora / "genia/dev.txt.xz").sentences)
    weak = weak_labels.labelled([Paragraph(each.text, is_raw=True) for each in gold], join=False)
    ours, theirs = ({(p.text, end) for p in each for end in p.ends} for each in (weak, gold))
    assert len(ours & theirs) > max(0.99 * len(ours), 0.66 * len(theirs))


@pytest.mark.parametrize("sentence", ["It was {} and then some more.", "他说：“这是{}号房间。”"])
def test_augmentation_keeps_each_sentence_between_its_own_boundaries(sentence):
    paragraphs = [Paragraph.of([sentence.format("ẞẞ")] * 4)] * 300
    altered = noise.altered(paragraphs, 0.5, np.random.default_rng(0))
    sentences = [each for paragraph in altered for each in paragraph.sentences]
    assert len(set(sentences)) > 200
    assert all(each.lower().count("ßß") <= 1 and "<" not in each for each in sentences)
    assert 1200 <= len(sentences) <= 1300
