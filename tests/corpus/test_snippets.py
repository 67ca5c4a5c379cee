import json
import textwrap

import pytest

from seqlabel import InputError
from seqlabel.corpus.snippets import check_format, check_snippets, paragraphs_of, read_snippets


def read(path, **options):
    corpus = read_snippets(path, **options)
    return corpus.format, [(each.text, each.ends) for each in paragraphs_of(corpus.sentences)]


def test_a_sentence_a_line_with_no_space_after_chinese(write):
    assert read(write(" One.\nTwo.\n \n\n他说：“好。”\n是.\nOK!\n来。\n")) == (
        "sentences",
        [("One. Two.", (4,)), ("他说：“好。”是.OK! 来。", (7, 9, 12))],
    )


def test_conllu_has_the_paragraphs_that_it_marks(write):
    def sentence(word, comment=""):
        return f"{comment}1\t{word}" + "\t_" * 7 + "\tSpaceAfter=No\n2\t." + "\t_" * 8 + "\n\n"

    path = write(sentence("A") + sentence("B") + sentence("C", "# newpar id = 2\n"))
    assert read(path) == ("conllu", [("A. B.", (2,)), ("C.", ())])


@pytest.mark.parametrize("line", ["It rained. We left.", "下雨了。我们走了。", "下雨了.我们走了."])
def test_running_text_is_told_from_sentences(write, line):
    assert read(write(f"{line}\nShort.\n")) == ("paragraphs", [(line, ()), ("Short.", ())])
    assert read(write(f"{line}\nShort.\n"), format="sentences")[0] == "sentences"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("One.\n" * 9 + "It rained. We left.\n", "line 10: several"),
        ("It\nwas\nwet.\n", "wrapped"),
        ("It rained. We\nleft. It\nwas wet.\n", "wrapped"),
        ("A.\n\nB.\n", "no boundary"),
    ],
)
def test_doubtful_lines_get_a_warning(write, content, message):
    (warning,) = check_snippets(read_snippets(write(content))).warnings
    assert message in warning


def test_an_empty_file_is_refused(write):
    with pytest.raises(InputError, match="no sentence"):
        read(write("\n"))


def test_gold_that_is_full_of_an_abbreviation_is_read_as_gold(write):
    lines = (f"Add {count} tsp. Hungarian paprika and stir.\nLet it rest.\n" for count in range(30))
    corpus = read_snippets(write("\n".join(lines)))
    assert (corpus.format, check_snippets(corpus).warnings) == ("sentences", [])


@pytest.mark.parametrize(
    ("content", "flag"),
    [
        (
            textwrap.fill("The barge went slowly down the long canal to the sea. " * 40, 45),
            "wrapped",
        ),
        (textwrap.fill("驳船沿着长长的运河慢慢地驶向大海。" * 40, 30), "wrapped"),
        ("It rained.\n" * 300 + "It rained. We left.\n" * 300, "paragraphs"),
        ("It rained. We left.\n" * 100 + "It rained.\n" * 3000, "sentences"),
    ],
    ids=["wrapped", "chinese", "raw", "gold"],
)
def test_a_misread_file_is_refused_with_the_flag_to_pass(write, content, flag):
    with pytest.raises(InputError, match=f"it was read as .* If so, pass --format {flag};"):
        check_format(read_snippets(write(content)))


def test_json_lines_keep_their_line_ends(write):
    records = [
        {"text": "Tools\n- saw\n\nDone. Yes", "sentences": ["Tools", "- saw", "Done.", "Yes"]},
        {"text": "Notes\nOne. Two.", "blocks": ["Notes", "One. Two."]},
    ]
    path = write("".join(json.dumps(each) + "\n" for each in records))
    assert read(path) == (
        "jsonl",
        [("Tools\n- saw", (5,)), ("Done. Yes", (5,)), ("Notes\nOne. Two.", (5,))],
    )
    with pytest.raises(InputError, match="line 1"):
        read(write('{"text": "One. Two.", "sentences": ["One."]}'))
