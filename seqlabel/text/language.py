"""The one rule for telling Chinese from English."""

import functools
import re

HAN = "\u3400-\u9fff\U00020000-\U0003ffff"  # the Han characters, for a class of a regex

_LATIN_WORD = re.compile("[A-Za-z]+")


def has_han(text: str) -> bool:
    return _han_runs().search(text) is not None


def is_chinese(text: str) -> bool:
    """Return whether a text has Han characters, and at least as many as it has Latin words."""
    if text.isascii():
        return False
    latin = len(_LATIN_WORD.findall(text))
    return has_han(text) if latin <= 1 else sum(map(len, _han_runs().findall(text))) >= latin


@functools.cache
def _han_runs() -> re.Pattern[str]:
    return re.compile(f"[{HAN}]+")  # takes milliseconds


def language_of(text: str) -> str:
    """Return `zh` or `en`."""
    return "zh" if is_chinese(text) else "en"
