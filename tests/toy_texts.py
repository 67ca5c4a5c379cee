"""Made-up corpora of whole texts, and small networks that learn them in a second or two."""

import random

import seqlabel

TOPICS = {
    "sport": ["足球", "比赛", "冠军", "球队"],
    "money": ["股票", "银行", "利率", "市场"],
    "天气": ["下雨", "晴朗", "气温", "台风"],
}
FILLERS = ["今天", "我们", "非常", "已经"]
FRENCH = {"cat": "chat", "dog": "chien", "red": "rouge", "sees": "voit", "the": "le", "Ada": "Adé"}

_SMALL = {
    "classify": {"training.epochs": 3, "training.refit": False},
    "rank": {"training.epochs": 4, "embedders.char.width": 48},
    "translate": {
        "task.pieces": 60,
        "embedders.subword.width": 24,
        "encoder.hidden": 32,
        "encoder.dropout": 0,
        "head.width": 32,
        "head.hidden": 48,
        "head.dropout": 0,
        "training.epochs": 12,
        "training.learning_rate": 0.02,
        "training.min_batches": 30,
        "embedders.subword.rate": 1,
    },
}


def _about(topic, draw):
    words = [*draw.sample(TOPICS[topic], 2), *draw.choices(FILLERS, k=draw.randint(0, 4))]
    return "".join(draw.sample(words, len(words)))


def classify(count, seed):
    draw = random.Random(seed)
    return [(topic, _about(topic, draw)) for topic in draw.choices(list(TOPICS), k=count)]


def rank(count, seed):
    draw = random.Random(seed)
    queries = {query: own for own, query in classify(count // 3, seed)}
    return [
        (query, _about(topic, draw), 2 * (topic == own))
        for query, own in queries.items()
        for topic in TOPICS
    ]


def translate(count, seed):
    draw = random.Random(seed)
    sources = (draw.sample(list(FRENCH), draw.randint(2, 4)) for _ in range(count))
    return [(" ".join(words), " ".join(map(FRENCH.get, words))) for words in sources]


ROWS = {"classify": classify, "rank": rank, "translate": translate}


def write(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path


def settings(recipe):
    quick = {"training.min_batches": 20, "training.bfloat16": False, "training.holdout": 0}
    return quick | _SMALL[recipe.partition("-")[0]]


def train(recipe, folder, changes=(), rows=None, **arguments):
    path = write(folder / "train.tsv", rows or ROWS[recipe.partition("-")[0]](400, seed=0))
    changed = settings(recipe) | dict(changes)
    return seqlabel.train(recipe, train=path, settings=changed, device="cpu", **arguments)
