"""`jieba.finalseg`, which is jieba's HMM for unknown words. Here the model finds those too."""

from collections.abc import Iterator

from seqlabel.compat.jieba.tokenizer import dt


def cut(sentence: str | bytes) -> Iterator[str]:
    return dt.cut(sentence)


def add_force_split(word: str) -> None:
    dt.del_word(word)
