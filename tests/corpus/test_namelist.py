"""Files of names with their labels."""

import pytest

from seqlabel import InputError
from seqlabel.corpus.namelist import by_label, read_names

NAMES = {"PER": ["Ada Lovelace"], "ORG": ["Acme, Inc.", "字节跳动"]}


def read(tmp_path, content):
    (tmp_path / "names").write_text(content, encoding="utf-8")
    return by_label(read_names(tmp_path / "names"))


@pytest.mark.parametrize(
    "content",
    [
        "Ada Lovelace\tPER\nAcme, Inc.\tORG\n字节跳动\tORG\n",
        "Ada Lovelace\tPER.\nAcme, Inc.\tORG\n字节跳动\tＯＲＧ\n",
        "PER\tAda Lovelace\nORG\tAcme, Inc.\n\nORG\t字节跳动",
        "# ours\nAda Lovelace PER\nAcme, Inc. ORG\n字节跳动　ORG\n",
        'Ada Lovelace,PER\n"Acme, Inc.",ORG\n字节跳动,ORG\n',
        'Ada Lovelace, PER\n"Acme, Inc.", ORG\n字节跳动, ORG\n',
        "Our names;;\n;;\nID;Type;Name\n1;PER;Ada Lovelace\n2;ORG;Acme, Inc.\n3;ORG;字节跳动\n",
        "名称，类型\nAda Lovelace，PER\nAcme, Inc.，ORG\n字节跳动，ORG\n",
        '{\n "PER": ["Ada Lovelace"],\n "ORG": ["Acme, Inc.", "字节跳动"]\n}',
        '{"label": "PER", "pattern": "Ada Lovelace"}\n{"label": "ORG", "pattern": "Acme, Inc."}\n'
        '[{"name": "字节跳动", "label": "ORG"}]',
    ],
)
def test_a_file_is_read_as_people_write_it(tmp_path, content):
    assert read(tmp_path, content) == NAMES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ada Lovelace\nGrace Hopper\n", "line 1: .* ORG=FILE"),
        ("Ada Lovelace,PER\nGrace Hopper,PER\nAcme,\n", "line 3: found 'Acme'"),
        ("Ada Lovelace,PER\nAcme, Inc.,ORG\nBob,PER\n", "line 2: found 3 fields"),
        ("name,label\nAda Lovelace,a person\n", "line 2: found the label 'a person'"),
        ('\n{"PER": ["Ada",\n]}', "line [23]: .* Fix the JSON"),
        ('{"label": "PER", "pattern": [{"LOWER": "ada"}]}', "expected a name"),
    ],
)
def test_a_bad_line_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
