"""Every reader of users' text files, with a small file that it reads."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

import seqlabel
from seqlabel.compat.jieba import files
from seqlabel.corpus.decompositions import read_table
from seqlabel.corpus.lines import read_lines
from seqlabel.corpus.wordlist import read_entries
from seqlabel.store.recipe import read_recipe
from seqlabel.tasks import TASKS


class Reader(NamedTuple):
    read: Callable  # from a path, to something that can be compared
    sample: str  # in characters that Big5 has too
    has_fields: bool = True  # with tabs between them, for which spaces may stand
    task: str = ""


def corpus(task, sample, has_fields=True):
    def read(path):
        report = TASKS[task].examples.check(TASKS[task].examples.read(path, None, None, {}))
        return dataclasses.replace(report, file="", warnings=len(report.warnings))

    return Reader(read, sample, has_fields, task)


def vectors(path):
    found = seqlabel.load_vectors(path)
    return found.names, found.matrix.tolist()


def rows(*lines):
    return "".join(line.replace(" ", "\t") + "\n" for line in lines)


WORDS = ["我", "今天", "在", "北京", "工作", "。"]
VECTORS = seqlabel.Vectors(WORDS, [[at, at % 2, 1] for at in range(len(WORDS))])
CONLLU = "# sent_id = 1\n" + rows(
    *(f"{at} {word} _ X _ _ 0 _ _ SpaceAfter=No|NER=B-A" for at, word in enumerate(WORDS, 1)), ""
)
NUMBERS = rows("我 0.5 1", "今天 -2 1e-3", "北京 3 4", "工作 1 0")

READERS = {
    "text": Reader(
        lambda path: [line.split() for line in read_lines(path) if line.strip()],
        rows("我今天 在北京工作。", "他明天去上海。"),
    ),
    "spaced": corpus("words", rows("我 今天 在 北京 工作 。", "他 明天 去 上海 。")),
    "tagged": corpus(
        "words", rows("我/r 今天/t 在/p 北京/ns", "他/r 明天/t 去/v [上海/ns 市/n]ns")
    ),
    "partial": corpus("words", "我|今-天|在 北 京\n他|明-天|去?上-海\n", False),
    "words-conllu": corpus("words", CONLLU * 2),
    "sentences": corpus("sentences", "我今天在北京。\nDr. Li left.\n\n他明天去。\n好！\n", False),
    "paragraphs": corpus("sentences", "我今天在北京。他明天去上海。\n你好！我很好。\n", False),
    "sentences-conllu": corpus("sentences", CONLLU * 2),
    "columns": corpus("entities", rows("我 O", "在 O", "北 B-LOC", "京 I-LOC", "", "他 B-PER")),
    "whole-spans": corpus("entities", rows("我今天在/o 北京/ns 工作/o", "李明/nr 去了/o")),
    "entities-conllu": corpus("entities", CONLLU * 2),
    "spans": corpus("entities", '{"text": "我今天在北京", "spans": [[4, 6, "LOC"]]}\n' * 2, False),
    "tokens": corpus("chunks", '{"tokens": ["我", "今天工作"], "tags": ["B-NP", "O"]}\n', False),
    "pos": corpus("pos", rows("我 r", "今天 t", "工作 v", "", "他 r", "在 p", "北京 ns")),
    "propbank": corpus(
        "roles", rows("1 我 r _ B-A0", "2 今天 t _ B-TMP", "3 工作 v work.01 B-V", "") * 2
    ),
    "heads": corpus(
        "roles", rows("1 我今天 _ X _ _ 2 a _ _ A0", "2 工作 _ X _ _ 0 b Y work.01 _", "") * 2
    ),
    "frames": corpus(
        "roles",
        '{"text": "我工作", "roles": [{"predicate": [1, 3, "V"], "arguments": [[0, 1, "A"]]}]}\n',
        False,
    ),
    "tsv": corpus("classification", rows("a 我今天在北京", "b 他明天去上海", "a 你好"), False),
    "csv": corpus("classification", 'label,text\na,"我今天,在北京"\nb,他明天去上海\n', False),
    "jsonl": corpus("classification", '{"label": "a", "text": "我今天在北京工作"}\n' * 2, False),
    "queries": corpus("ranking", rows("北京 我今天在北京 1", "北京 他明天去上海 0"), False),
    "pairs": corpus("translation", rows("我今天工作 Working", "他明天去上海 Leaving"), False),
    "word-list": Reader(lambda path: [*read_entries(path)], rows("北京大 3 n", "今天 t", "工作")),
    "stop-words": Reader(files.read_stop_words, rows("我", "今天", "在", "的", "了"), False),
    "idf": Reader(files.read_idf, rows("北京 4.67", "今天 2", "工作 3.5")),
    "radicals": Reader(read_table, rows("好 女 子", "明 日 月", "他 人 也")),
    "recipe": Reader(
        read_recipe,
        'task\t=\t"words"\nencoder = "window"\nobjective = "crf"\n[embedders.char]\nwidth = 8\n'
        '[card]\ndescription = "我今天在北京工作"\n',
    ),
    "word2vec": Reader(vectors, rows("4 2") + NUMBERS),
    "glove": Reader(vectors, NUMBERS),
    "analogies": Reader(
        VECTORS.score_analogies, ": a\n" + rows("我 今天 在 北京", "在 北京 工作 我")
    ),
    "similarities": Reader(VECTORS.score_similarity, rows("我 今天 1", "在 北京 5", "工作 我 2.5")),
}
