"""Tells Chinese from English."""

import re


def is_chinese(text: str) -> bool:
    """Whether it has Han characters, and no more words of Latin letters than those."""
    han = sum(map(len, re.findall("[\u3400-\u9fff\U00020000-\U0003ffff]+", text)))
    return han > 0 and han >= len(re.findall("[A-Za-z]+", text))
