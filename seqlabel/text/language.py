"""The one rule for telling Chinese from English."""

import re

HAN = "\u3400-\u9fff\U00020000-\U0003ffff"  # the Han characters, for a class of a regex


def has_han(text: str) -> bool:
    return re.search(f"[{HAN}]", text) is not None


def is_chinese(text: str) -> bool:
    """Return whether a text has Han characters, and at least as many as it has Latin words."""
    han = sum(map(len, re.findall(f"[{HAN}]+", text)))
    return han > 0 and han >= len(re.findall("[A-Za-z]+", text))


def language_of(text: str) -> str:
    """Return `zh` or `en`."""
    return "zh" if is_chinese(text) else "en"
