"""examples/search_markdown.py, on a folder that changes."""

import sqlite3

from examples import search_markdown as example


def test_it_cites_passages_and_follows_the_folder(tmp_path, capsys):
    texts = {
        "病历.md": "# 病历\r\n\r\n"
        + "今天没有变化。" * 70
        + "\r\n\r\n## 既往\r\n\r\n患者有糖尿病史。",
        "models.MD": "# Models\n\nThey released GPT-4o, and it's running.",
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode("gbk"))
    (tmp_path / "picture.md").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    index = sqlite3.connect(":memory:")
    index.executescript(example.SCHEMA)
    example.update(index, tmp_path)
    assert "picture.md" in capsys.readouterr().err

    [(name, line, start, stop, headings, text)] = example.search(index, "糖尿病", 3)
    assert (name, line, headings) == ("病历.md", 5, "病历 > 既往")
    assert texts[name][start:stop] == text
    for query in ("gpt", "runs", '"GPT-4o" AND (x* NEAR:'):
        assert [row[0] for row in example.search(index, query, 3)] == ["models.MD"]
    assert example.search(index, " ", 3) == example.search(index, '"？', 3) == []

    (tmp_path / "病历.md").unlink()
    (tmp_path / "models.MD").write_text("糖尿病", "utf-8")
    example.update(index, tmp_path)
    assert [row[0] for row in example.search(index, "糖尿病 GPT", 3)] == ["models.MD"]
