"""jieba's helpers from the time of Python 2, which its dependents borrow."""

import os
from typing import Any

PY2 = False
text_type, string_types, xrange = str, (str,), range
iterkeys, itervalues, iteritems = (
    lambda table: iter(table.keys()),
    lambda table: iter(table.values()),
    lambda table: iter(table.items()),
)
_get_abs_path = os.path.abspath


def strdecode(sentence: str | bytes) -> str:
    """Return text as a `str`. As in jieba, bytes are UTF-8 or else GBK."""
    if isinstance(sentence, str):
        return sentence
    if not isinstance(sentence, bytes | bytearray):
        raise TypeError(f"expected text as a str or bytes, not {type(sentence).__name__}")
    try:
        return sentence.decode()
    except UnicodeDecodeError:
        return sentence.decode("gb18030", "replace")


def resolve_filename(f: Any) -> Any:
    return getattr(f, "name", repr(f))
