import collections
import json
import math
import random

import pytest

import seqlabel
from seqlabel import discovery
from seqlabel.corpus.wordlist import read_entries
from seqlabel.discovery import tally
from tests.cli.running import run

NEW = ["龘靐云仓", "鲲鹏虾"]
BEFORE = ["喜欢", "发现", "介绍", "购买", "研究", "参观", "讨论"]
AFTER = ["需要", "已经", "非常", "可以", "正在", "没有"]


def lines(count):
    choose = random.Random(0).choice
    words = [*NEW, "苹果", "电脑", "学校", "三百五十七"]
    return [f"{choose(BEFORE)}{choose(words)}{choose(AFTER)}。" for _ in range(count)]


def test_new_words_rank_above_their_parts_and_above_phrases():
    texts = lines(400)
    found = seqlabel.discover(iter(texts), model="zh-words")
    assert {each.word for each in found[:2]} == set(NEW)
    assert not {"苹果", "三百五十七"} & {each.word for each in found}
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    for each in found[:2]:
        assert each.count == "".join(texts).count(each.word)
        assert len(set(each.examples)) == 2
        assert all(each.word in example and example in texts for example in each.examples)


def test_freedom_is_that_of_the_less_varied_side_across_batches(monkeypatch):
    monkeypatch.setattr(discovery, "_BATCH", 500)
    texts = lines(400)
    best = seqlabel.discover(texts, model="zh-words", limit=1)[0]
    sides = [text.split(best.word) for text in texts if best.word in text]
    repeats = collections.Counter()
    for earlier, later in zip(sides, sides[1:], strict=False):  # noqa: RUF007
        repeats.update(left=earlier[0][-1] == later[0][-1], right=earlier[1][0] == later[1][0])
    assert best.count == len(sides)
    assert best.freedom == pytest.approx(-math.log2((max(repeats.values()) + 1) / len(sides)))


def test_the_tally_stays_bounded_and_a_late_word_still_gets_in(monkeypatch):
    monkeypatch.setattr(discovery, "_BATCH", 1000)
    monkeypatch.setattr(tally, "CAPACITY", 500)
    sizes, add = [], tally.Tally.add
    monkeypatch.setattr(tally.Tally, "add", lambda t, *a: sizes.append(len(t.keys)) or add(t, *a))
    draw = random.Random(0).randrange
    noise = ["".join(chr(draw(0x4E00, 0x9000)) for _ in range(9)) for _ in range(2000)]
    found = seqlabel.discover(noise + lines(400), model="zh-words", limit=2)
    assert {each.word for each in found} == set(NEW)
    assert max(sizes) < 500 + 4 * 1000


def test_both_scripts_count_as_one_word_and_listed_words_are_not_new(zh_words):
    texts = [
        text.replace("鲲鹏虾", "鯤鵬蝦") if at % 2 else text for at, text in enumerate(lines(400))
    ]
    best = seqlabel.discover(texts, model=zh_words.with_options(user_words=NEW[:1]))[0]
    assert best.word in ("鲲鹏虾", "鯤鵬蝦")
    assert best.count == "".join(lines(400)).count("鲲鹏虾")


@pytest.mark.parametrize("texts", [[], [""], [" ", "。"], ["only English words"] * 9, ["\ud800"]])
def test_text_with_no_new_words(texts):
    assert seqlabel.discover(texts, model="zh-words") == []


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="not one string"):
        seqlabel.discover("raw.txt")
    with pytest.raises(seqlabel.OptionError, match="limit is 0"):
        seqlabel.discover([], limit=0)
    with pytest.raises(seqlabel.OptionError, match="cuts text into words"):
        seqlabel.discover([], model="sentences")


@pytest.mark.filterwarnings("error")
def test_the_command_writes_a_word_list(write, tmp_path):
    raw = write("".join(f'="{line}#\t,\r\n' for line in lines(400)).encode("gb18030"))
    options = "discover", raw, "--model=zh-words", "--limit=2"
    run(*options, "-o", tmp_path / "terms.txt")
    rows = map(json.loads, run(*options, "--format=jsonl").splitlines())
    expected = [(row["word"], row["count"], None) for row in rows]
    assert list(read_entries(tmp_path / "terms.txt")) == expected
    assert {word for word, _, _ in expected} == set(NEW)
    assert "\t=" not in (tmp_path / "terms.txt").read_text(encoding="utf-8")
