import pytest

from seqlabel import InputError, OptionError
from seqlabel.corpus.segmented import read_segmented


def row(identifier, form, misc="SpaceAfter=No"):
    return "\t".join([identifier, form, *"_" * 7, misc]) + "\n"


def read(path, **options):
    corpus = read_segmented(path, **options)
    return corpus.format, [(each.line, each.text, each.words) for each in corpus.sentences]


def test_words_between_any_white_space(write):
    assert read(write("\n 我们  来\u3000了\t。 \n\n# 1/2 好\n")) == (
        "spaced",
        [(2, "我们来了。", ["我们", "来", "了", "。"]), (4, "#1/2好", ["#", "1/2", "好"])],
    )


def test_words_with_tags_as_the_peoples_daily_has_them(write):
    path = write("19980101-01-001-001/m [中央/n 电视台/n]nt 1/2/m //w [/w\n")
    assert read(path) == ("tagged", [(1, "中央电视台1/2/[", ["中央", "电视台", "1/2", "/", "["])])


def test_conllu_keeps_its_spaces_and_surface_tokens(write):
    first = row("1", "用") + row("2", "New", "_") + row("3", "York") + row("3.1", "空")
    second = row("1-2", "咱俩") + row("1", "咱") + row("2", "俩") + row("3", "#")
    assert read(write(f"# text = x\n{first}\n\n{second}")) == (
        "conllu",
        [(2, "用New York", ["用", "New", "York"]), (8, "咱俩#", ["咱俩", "#"])],
    )


def test_the_format_can_be_named(write):
    assert read(write("A/B 和/或C 测/x\n"), format="spaced")[1][0][2] == ["A/B", "和/或C", "测/x"]
    with pytest.raises(OptionError, match="Did you mean 'conllu'"):
        read(write("好"), format="conll")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no sentence"),
        (" \n\n", "no sentence"),
        ("我/r 来/v\n他/r 去/v\n你/r 好\n", "line 3: found '好'; expected word/tag"),
        (row("1", "我") + row("2", "来") + "3\t了\n", "line 3: .*2 field"),
        (row("1", "我") + row("1", "来"), "line 2: found the ID 1; expected 2"),
        ("1\t我\tO\t-\t-\n2\t李\tB-PER\t-\t-\n", "line 1: .*a unit and its tag"),
        ("我 B\n们 E\n来 S\n", "line 1: .*a unit and its tag"),
        ('{"text": "我们 来"}\n', "line 1: .*JSON lines"),
    ],
)
def test_a_bad_corpus_is_refused_with_its_line(write, content, message):
    with pytest.raises(InputError, match=message):
        read(write(content))


def test_the_treebank_reads_as_its_own_text_comments(corpora):
    from seqlabel.corpus.lines import read_lines

    path = corpora / "ud-zh-gsdsimp/zh_gsdsimp-ud-dev.conllu.xz"
    expected = [line[9:] for line in read_lines(path) if line.startswith("# text = ")]
    assert [sentence.text for sentence in read_segmented(path).sentences] == expected


def test_partly_labelled_text(write):
    corpus = read_segmented(write("我-们|在 北?京|1-2\n\n好|-|a-|\n"))
    assert corpus.format == "partial"
    assert [each.text for each in corpus.sentences] == ["我们在北京12", "好-a|"]
    assert [each.sure_words for each in corpus.sentences] == [["我们", "12"], ["好", "-", "a|"]]
    with pytest.raises(InputError, match="line 2: found '在北京'; expected"):
        read_segmented(write("我-们\n他|在北京\n"), "partial")
    assert read_segmented(write("我 - 他\n好 。\n")).format == "spaced"
