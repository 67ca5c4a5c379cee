"""Each reader gives a clean file's result for the file as people save it."""

import bz2
import gzip
import json
import lzma
import re

import pytest

from tests.cli.running import run
from tests.readers import READERS

VARIANTS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without bom": lambda text: text.encode("utf-16-be"),
    "gb18030": lambda text: text.encode("gb18030"),
    "big5": lambda text: text.encode("big5"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "trailing wide spaces": lambda text: text.replace("\n", "\u3000\n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "no last newline": str.rstrip,
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode("gb18030")),
    "bzip2": lambda text: bz2.compress(text.encode("utf-16")),
}
OF_FIELDS = {
    "spaces": lambda text: text.replace("\t", " "),
    "aligned": lambda text: text.replace("\t", "   "),
    "padded tabs": lambda text: re.sub("\t", " \t", text),
}


@pytest.mark.parametrize("name", READERS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, name):
    read, sample, has_fields, _ = READERS[name]
    expected = read(write(sample))
    assert expected
    for variant, change in (VARIANTS | OF_FIELDS if has_fields else VARIANTS).items():
        assert read(write(change(sample), "语料 (1).txt")) == expected, variant


@pytest.mark.parametrize("name", [name for name in READERS if READERS[name].sample[0] == "{"])
def test_a_json_array_reads_like_json_lines(write, name):
    read, sample, *_ = READERS[name]
    records = list(map(json.loads, sample.splitlines()))
    for indent in (None, 2):
        array = json.dumps(records, indent=indent)
        assert read(write(array)) == read(write(f"// ours\n{array}")) == read(write(sample))


def test_a_table_of_radicals_as_a_spreadsheet_saves_it(write):
    read, sample, *_ = READERS["radicals"]
    saved = 'sep=;\n"好";"女";"子"\n;;\n明;日;月;\n他;人;也\n'
    assert read(write(saved)) == read(write(sample))


def test_chinese_names_of_files_work_in_any_locale(write, tmp_path, toy_model):
    model, text = write(toy_model.read_bytes(), "模型"), write("我们在北京\n", "文本.txt")
    words, output = write("在北\n", "词表.txt"), tmp_path / "结果.txt"
    run("words", text, "--model", model, "--user-words", words, "-o", output)
    assert "在北" in output.read_text(encoding="utf-8").split()
    assert "结果.txt" in run("check", output)
    assert "没有.txt" in run("words", tmp_path / "没有.txt", status=1)
    run("vectors", "export", model, "-o", tmp_path / "向量")
    assert run("vectors", "neighbours", tmp_path / "向量", "我").startswith("我\t")
