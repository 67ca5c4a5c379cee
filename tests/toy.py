"""A made-up corpus that a small network learns in a second."""

import itertools
import random

import seqlabel

VOCABULARY = """
我们 他 老师 学生 研究生 研究 生命 北京 大学 图书馆 在 的 了 和 喜欢 看见 讨论 问题
天气 今天 很 好 中华人民共和国 人民 发展 经济 新 书 12 3.5% GPU ，
"""
WORDS = VOCABULARY.split()

QUICK = {"training.epochs": 2, "training.min_batches": 20, "training.refit": False}


def sentences(count, seed, words=WORDS):
    draw = random.Random(seed)
    made = []
    while len(made) < count:
        sentence = [*draw.choices(words, k=draw.randint(3, 12)), "。"]
        # Two runs of letters or digits in a row would be one protected run.
        if not any(a.isascii() and b.isascii() for a, b in itertools.pairwise(sentence)):
            made.append(sentence)
    return made


def write(path, sentences):
    path.write_text("".join(" ".join(words) + "\n" for words in sentences), encoding="utf-8")
    return path


def train(path, settings=(), recipe="words-closed", **arguments):
    arguments.setdefault("device", "cpu")
    return seqlabel.train(recipe, train=path, settings=QUICK | dict(settings), **arguments)


def paragraphs(count, seed):
    """English, as lists of sentences."""
    draw = random.Random(seed)
    subjects = ["We", "They", "The baker", "Dr. Hill", "She"]
    verbs = ["met", "thanked", "waited today, then asked bakers for"]
    objects = ["Dr. Ames today.", "the baker.", "Dr. Hill and the baker!", "2.5 bakers."]
    return [
        [" ".join(map(draw.choice, (subjects, verbs, objects))) for _ in range(draw.randint(2, 6))]
        for _ in range(count)
    ]


NAMES = {"PER": ["Ada", "Tom Hill", "Mary Ann Lee"], "LOC": ["Oslo", "New York"]}
CHINESE_NAMES = {"PER": ["张三", "欧阳明"], "LOC": ["北京", "乌鲁木齐"], "ORG": ["北京大学"]}


def clauses(count, seed, names=NAMES):
    """Each word with its part of speech, its entity tag and its role for the one verb."""
    draw = random.Random(seed)
    is_english = names is not CHINESE_NAMES

    def name(role):
        label = draw.choice(list(names))
        places = zip(draw.choice(names[label]).split(), "BII", strict=False)
        return [(word, "PROPN", f"{at}-{label}", f"{at}-{role}") for word, at in places]

    verbs = ["met", "saw", "left"] if is_english else ["看见", "喜欢", "离开"]
    time, stop = ("today", ".") if is_english else ("今天", "。")
    return [
        name("A0")
        + [(draw.choice(verbs), "VERB", "O", "B-V")]
        + name("A1")
        + [(time, "NOUN", "O", "B-TMP")] * draw.randint(0, 1)
        + [(stop, "PUNCT", "O", "O")]
        for _ in range(count)
    ]


def write_clauses(path, clauses, task):
    """As PropBank's columns for roles, and as a word, its part of speech and its tag otherwise."""

    def row(number, word, pos, entity, role):
        fields = [str(number), word, pos, "_", role] if task == "roles" else [word, pos, entity]
        return "\t".join(fields) + "\n"

    blocks = ("".join(row(at, *each) for at, each in enumerate(own, 1)) for own in clauses)
    path.write_text("\n".join(blocks), encoding="utf-8")
    return path
