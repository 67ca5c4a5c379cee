import bz2
import gzip
import lzma
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlabel import InputError, OptionError
from seqlabel.corpus import chunks, lines
from seqlabel.corpus.lines import encoding_of, read_lines

SIMPLIFIED = ["我们 今天 在 图书馆 讨论 问题 。", "", "天气 很 好 ， OK"]
TRADITIONAL = ["我們 今天 在 圖書館 討論 問題 。", "", "天氣 很 好 ， OK"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress, bz2.compress])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "bom", "expected"),
    [
        *[(name, "", SIMPLIFIED) for name in ("utf-8", "gb18030", "utf-16-le", "utf-16-be")],
        *[(name, "\ufeff", SIMPLIFIED) for name in ("utf-8", "gb18030", "utf-16-be", "utf-32-le")],
        ("big5", "", TRADITIONAL),
        ("gb18030", "", TRADITIONAL),
    ],
)
def test_files_as_people_save_them(write, encoding, bom, expected, end, pack):
    path = write(pack((bom + end.join(expected) + end).encode(encoding)))
    assert list(read_lines(path)) == expected


@given(st.text("a中\r\n\x0c\u2028"), st.integers(1, 7))
def test_lines_end_where_pythons_do_whatever_the_chunks(write, monkeypatch, text, chunk):
    monkeypatch.setattr(chunks, "CHUNK", chunk)
    path = write(text)
    with open(path, encoding="utf-8") as file:
        assert list(read_lines(path, "utf-8")) == [line.removesuffix("\n") for line in file]


def test_the_encoding_is_told_after_a_long_start_in_ascii(write):
    expected = ["plain"] * 30_000 + TRADITIONAL
    assert list(read_lines(write("\n".join(expected).encode("big5")))) == expected


def test_doubt_names_the_line_and_the_option_which_then_decides(write):
    path = write("ok\ndéjà vu à Orléans\n".encode("latin-1"))
    with pytest.raises(InputError, match=r"file.txt, line 2: .*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, "latin-1"))[1] == "déjà vu à Orléans"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line", ["Pages 3–5 are lost.", "Déjà vu.", "Это не китайский текст."])
def test_utf16_of_any_language_needs_no_mark(write, line, encoding):
    assert list(read_lines(write(f"{line}\n".encode(encoding) * 9))) == [line] * 9


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line", ["我们今天在图书馆讨论问题，", "我們今天在圖書館討論問題，"])
def test_chinese_utf16_with_next_to_no_ascii_needs_no_mark(write, line, encoding):
    assert list(read_lines(write(f"{line * 40}\n".encode(encoding)))) == [line * 40]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("plain", "ascii"),
        ("GIF89a是一种格式", "utf-8"),
        ('<meta charset="gbk">我们在北京', "utf-8"),
        ("a film that I would gladly see again,正面\n" * 99 + "dull,负面", "gb18030"),
        ("約翰‧史密斯今天在圖書館討論問題～", "cp950"),
        ("香港嘅嘢好好食，我哋今天去睇戲", "big5hkscs"),
    ],
    ids=range(6),
)
def test_the_encoding_that_is_named_is_the_one_that_is_read(write, text, encoding):
    path = write(text.encode(encoding))
    assert (encoding_of(path), list(read_lines(path))) == (encoding, text.split("\n"))


@pytest.mark.parametrize("text", ["It’s what he’s got, isn’t it?", "Orléans et Genève"])
def test_western_text_that_decodes_as_chinese_is_not_taken_for_it(write, text):
    with pytest.raises(InputError, match="--encoding"):
        list(read_lines(write(text.encode("cp1252"))))


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "big5"])
def test_a_line_from_a_pipe_is_read_before_the_next_is_written(monkeypatch, encoding):
    reading, writing = os.pipe()
    with open(reading) as pipe, open(writing, "wb", buffering=0) as writer:
        monkeypatch.setattr(sys, "stdin", pipe)
        found = read_lines("-")
        for line in ["plain", *TRADITIONAL]:
            writer.write(f"{line}\n".encode(encoding))
            assert next(found) == line


def test_libraries_for_files_and_downloads_are_imported_only_when_used():
    code = "import sys, seqlabel.cli.data; seqlabel.words('我们在北京'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"chardet", "platformdirs", "pooch"}.isdisjoint(modules)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"), min_size=1))
def test_any_utf8_is_read_as_that(write, line):
    assert list(read_lines(write(f"text {line}\n"))) == [f"text {line}"]


@pytest.mark.parametrize(
    "text", ["\0".join(["one", "three", "four", "a", "seventeen"] * 9), "hello\0", "the old mill\0"]
)
def test_zeros_alone_do_not_make_utf16(write, text):
    assert list(read_lines(write(text + "\n"))) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "cp950"])
@pytest.mark.parametrize("line", [5, 20_000])
def test_a_bad_byte_is_reported_at_its_line(write, line, encoding):
    path = write("今天 很 好\n".encode(encoding) * (line - 1) + b"\xff\n")
    with pytest.raises(InputError, match=f"line {line}: .*not valid {encoding}"):
        list(read_lines(path))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"text\n" * 999)[:-12], "compressed data is damaged"),
        (lzma.compress(b"text\n" * 999)[:-12], "compressed data is damaged"),
        (b"PK\x03\x04....", "zip archive"),
    ],
    ids=["gzip", "xz", "zip"],
)
def test_what_is_not_whole_text_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        list(read_lines(write(content)))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(InputError, match=path.name):
            list(read_lines(path))


@pytest.mark.parametrize("name", ["utf-9", "hex"])
def test_an_unknown_encoding_is_refused(write, name):
    with pytest.raises(OptionError, match=name):
        list(read_lines(write("text"), name))


def test_an_endless_line_is_refused(write, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE", 100_000)
    with pytest.raises(InputError, match=r"line 2: .*over 100,000"):
        list(read_lines(write("a\n" + "b" * 300_000)))
