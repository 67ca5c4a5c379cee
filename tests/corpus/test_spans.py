"""The readers of entities, chunks, parts of speech and roles."""

import json
from pathlib import Path

import pytest

from seqlabel import InputError
from seqlabel.corpus.formats import likely_task
from seqlabel.corpus.source import Source
from seqlabel.corpus.spans import read_spans
from seqlabel.tasks import TASKS


def read(path, task="entities", column=0):
    return TASKS[task].examples.read(path, None, None, {"column": column})


def spans(sentence, segments=None):
    chosen = sentence.segments if segments is None else segments
    return [(sentence.text[start:end], label) for start, end, label in chosen]


def conllu(*rows):
    return "".join("{}\t{}\t_\t{}\t{}\t_\t_\t_\t_\t{}\n".format(*row.split()) for row in rows)


ENGLISH = {
    "two columns": "New B-LOC\nYork I-LOC\n# O\nAda B-PER\n",
    "IOB1": "-DOCSTART- -X- -X- O\n\nNew NNP B-NP I-LOC\nYork NNP I-NP I-LOC\n"
    "# # O O\nAda NNP B-NP I-PER",
    "BIOES": "# id = 1\r\nNew\tB-LOC \r\nYork\tE-LOC\r\n#\tO\r\nAda\tS-PER\r\n\r\n\r\n",
    "numbered": "# a b c d\n1\tNew\tB-LOC\t-\tx\n2\tYork\tI-LOC\t-\tx\n"
    "3\t#\tO\t-\t-\n4\tAda\tB-PER\t-\tx",
    "slashes": "New/B-LOC York/I-LOC #/O Ada/B-PER",
    "CoNLL-U": conllu(
        "1 New X _ NER=B-LOC", "2 York X _ NER=I-LOC", "3 # X _ _", "4 Ada X _ NER=B-PER"
    ),
    "spaCy": '{"text": "New York # Ada", "entities": [[11, 14, "PER"], [0, 9, "LOC"]]}',
    "tokens": json.dumps(
        {"tokens": ["New", "York", "#", "Ada"], "ner_tags": ["B-LOC", "I-LOC", "O", "B-PER"]}
    ),
}
CHINESE = {
    "BMES": "张 B-PER\n三 M-PER\n丰 E-PER\n在 O\n京 S-LOC\n",
    "Weibo": "张0\tB-PER\n三1\tI-PER\n丰2\tI-PER\n在0\tO\n京10\tB-LOC\n",
    "MSRA": "张三丰/nr 在/o 京/ns \n",
    "offsets": json.dumps(
        {
            "text": "张三丰在京",
            "spans": [
                {"start": 0, "end": 3, "label": "PER"},
                {"start": 4, "end": 5, "label": "LOC", "text": "京"},
            ],
        }
    ),
}


@pytest.mark.parametrize("name", ENGLISH)
def test_every_format_gives_the_same_english(write, name):
    (sentence,) = read(write(ENGLISH[name])).sentences
    assert sentence.text == "New York # Ada"
    assert spans(sentence) == [("New York", "LOC"), ("Ada", "PER")]
    assert not sentence.illegal


@pytest.mark.parametrize("name", CHINESE)
def test_every_format_gives_the_same_chinese(write, name):
    (sentence,) = read(write(CHINESE[name])).sentences
    assert sentence.text == "张三丰在京"
    assert spans(sentence) == [("张三丰", "PER"), ("京", "LOC")]


def test_any_column_may_hold_the_tags_and_is_then_no_feature(write):
    path = write(ENGLISH["IOB1"])
    (chunks,), (pos,) = read(path, "chunks", 3).sentences, read(path, "pos").sentences
    assert spans(chunks) == [("New York", "NP"), ("Ada", "NP")]
    assert sorted(chunks.columns) == [1, 2, 4]
    assert [label for _, label in spans(pos)] == ["NNP", "NNP", "#", "NNP"]


def test_a_hash_may_open_a_sentence_and_a_space_may_be_a_token(write):
    first, second = read(write("#\tO\n#tag\tB-X\n\n中 B-X\n  I-X\n文 I-X\n")).sentences
    assert spans(first) == [("#tag", "X")]
    assert spans(second) == [("中 文", "X")]


def test_parts_of_speech_are_those_of_the_syntactic_words(write):
    path = write(conllu("1-2 don't _ _ _", "1 do AUX VBP _", "2 n't PART RB _", "2.1 go X X _"))
    assert spans(read(path, "pos").sentences[0]) == [("do", "AUX"), ("n't", "PART")]
    assert spans(read(path, "pos", 5).sentences[0]) == [("do", "VBP"), ("n't", "RB")]


def test_parts_of_speech_come_after_slashes_or_over_characters(write):
    expected = [("1/2", "CD"), ("his", "PRP$"), ("of", "IN"), ("it", "PRP"), (".", ".")]
    assert spans(read(write("1/2/CD his/PRP$ of/IN it/PRP ./."), "pos").sentences[0]) == expected
    assert read(write("北 B-ns\n京 E-ns\n好 S-a"), "pos").sentences[0].tokens == ["北京", "好"]


def test_check_counts_labels_and_names_illegal_lines(write):
    report = TASKS["entities"].examples.check(
        read(write("a B-X\nb I-X\n\nc B-X\nd I-Y\n\ne B-Y\n"))
    )
    assert (report.scheme, report.labels) == ("BIO", {"X": 2, "Y": 2})
    assert report.counts["illegal_spans"] == 1
    assert report.warnings[0].startswith("line 5: the tags are not legal BIO")


@pytest.mark.parametrize(
    ("task", "content", "message"),
    [
        ("entities", "a O\nb O\nc\nd O", "line 3: found 'c', with 1 field"),
        ("entities", "a O\nb O\nc PER", "line 3: found the tag 'PER'"),
        ("entities", "Just some text.\nAnd more of it here.", "line 1: .* with no labels"),
        ("entities", "a O\nb O", "found no label"),
        ("entities", "我/r 在/p", "line 1: found the tag 'r'"),
        ("entities", '{"text": "ab", "spans": [[1, 3, "X"]]}', "line 1: .*outside the 2 char"),
        (
            "entities",
            '{"text": "ab", "spans": [{"start": 0, "end": 1, "label": "X", "text": "ab"}]}',
            "covers 'a'",
        ),
        ("entities", '{"text": "a", "spans": []}\n{"text": ', "line 2: Expecting value"),
        ("entities", '{"sentence": "ab"}', "found the keys 'sentence'"),
        ("pos", conllu("1 a X _ _", "2 b _ _ _"), "line 2: found _ for a tag"),
        ("pos", "a B-X\nb O", "line 1: the spans overlap, or leave some text out"),
        ("roles", "1 a X _ B-A0\n2 b X _ O", "line 1: the column of predicate 1 has no B-V"),
        ("roles", "1 a X _ B-V\n2 b X _", "line 2: found 4 fields; expected 5"),
    ],
)
def test_a_fault_is_named_with_its_line(write, task, content, message):
    with pytest.raises(InputError, match=message):
        TASKS[task].examples.check(read(write(content), task))


TREEBANK = "# sent_id = s1\n" + conllu("1 Ada X _ _", "2 left X _ _", "3 Oslo X _ _")
STANDOFF = (
    "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS\n"
    "# source_sent_id = conllu link UD_X/x-ud.conllu s1\n"
    "1\t_\t_\t_\n2\tleave.01\tA0:1|A1:3\tA0:1-1|A1:3-3\n3\t_\t_\t_\n"
)
ROLES = {
    "propbank": "1\tAda\tX\t_\tB-A0\n2\tleft\tX\tleave.01\tB-V\n3\tOslo\tX\t_\tB-A1\n",
    "heads": "1 Ada _ X X _ 2 x _ _ A0\n2 left _ X X _ 0 x Y leave.01 _\n3 Oslo _ X X _ 2 x _ _ A1",
    "standoff": STANDOFF,
    "jsonl": '{"text": "Ada left Oslo", "roles": [{"predicate": [4, 8, "V"], '
    '"arguments": [[0, 3, "A0"], [9, 13, "A1"]]}]}',
}


@pytest.mark.parametrize("name", ROLES)
def test_every_format_gives_the_same_proposition(write, name):
    write(TREEBANK, "x-ud.conllu")
    corpus = read(write(ROLES[name]), "roles")
    (sentence,) = corpus.sentences
    ((predicate, arguments),) = sentence.propositions
    assert corpus.format == name
    assert spans(sentence, [predicate, *arguments]) == [
        ("left", "V"),
        ("Ada", "A0"),
        ("Oslo", "A1"),
    ]


def test_stand_off_roles_say_where_their_words_belong(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    Path(tmp_path, "a/b/up").write_text(STANDOFF)
    with pytest.raises(InputError, match=r"x-ud\.conllu', which was not found\. Put"):
        read(tmp_path / "a/b/up", "roles")


@pytest.mark.parametrize(
    ("task", "path", "counts"),
    [
        ("chunks", "conll2000/test.txt.xz", {"tokens": 47_377, "spans": 23_852}),
        ("entities", "wnut17/train.conll.xz", {"sentences": 3394, "tokens": 62_730, "spans": 1975}),
        ("entities", "btc/test.conll.xz", {"sentences": 2000, "tokens": 35_307, "spans": 4376}),
        ("entities", "uner-en-ewt/test.iob2.xz", {"tokens": 25_097, "spans": 1088}),
        ("entities", "msra-ner/test.txt.xz", {"sentences": 4365}),
        ("pos", "ud-en-ewt/test.conllu.xz", {"sentences": 2077, "tokens": 25_094}),
        ("roles", "propbank-ewt/test.tsv.xz", {"tokens": 25_002, "predicates": 4799}),
        ("roles", "up-en-ewt/test.conllu.xz", {"sentences": 2077, "predicates": 4799}),
        ("roles", "up-zh/zh_gsd-up-dev.conllup.xz", {"sentences": 500, "tokens": 12_663}),
    ],
)
def test_public_corpora_have_their_published_sizes(corpora, task, path, counts):
    assert counts.items() <= TASKS[task].examples.check(read(corpora / path, task)).counts.items()


def test_spaces_round_a_label_are_no_part_of_it(write):
    path = write('{"text": "In Oslo", "spans": [[3, 7, " LOC "]]}')
    (sentence,) = read(path).sentences
    assert sentence.segments == [(3, 7, "LOC")]


@pytest.mark.parametrize("start", [3, 3.0, "3", "3.0"])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_spans_in_one_array_with_offsets_of_any_type(write, start, indent):
    spans = [[start, 7, "LOC"], {"start": start, "end": "7", "label": "LOC"}]
    path = write(json.dumps([{"text": "In Oslo", "spans": [s]} for s in spans], indent=indent))
    found = read_spans(path, "entities", 0, None, None).sentences
    assert [each.segments for each in found] == [[(3, 7, "LOC")]] * 2
    assert likely_task(Source.open(path).sample) == "entities"


@pytest.mark.parametrize("start", [3.5, "three", True])
def test_an_offset_that_is_not_whole_is_named(write, start):
    path = write(json.dumps({"text": "In Oslo", "spans": [[start, 7, "LOC"]]}))
    with pytest.raises(InputError, match=f"line 1: the offset '{start}' is not a whole number"):
        read_spans(path, "entities", 0, None, None)
