"""Documents whose every span is known."""

import re

from seqlabel import Document, Frame, Span

MARKUP = "</p></style></script><script>window.ran=1</script><img src=x>\"'&amp;<!--"
AWKWARD = f"  a\r\n\tb  {MARKUP}\r😀𠮷 e\u0301\u2028\x85\x0c\u202eabc\u3000\xa0z \n"


def span(text, part, label, score=None):
    start = text.index(part)
    return Span(start, start + len(part), part, label, score)


def tokens(text, label, score=None):
    return [Span(*each.span(), each[0], label, score) for each in re.finditer(r"\S+", text)]


def overlapping():
    """An entity ends within a word and crosses an argument, and two frames share their words."""
    text = "𠮷 Ada told Londoners to leave. 好。"
    told = Frame(
        span(text, "told", "V", 0.9),
        (span(text, "Ada", "ARG0", 0.9), span(text, "Londoners", "ARG2", 0.9)),
    )
    leave = Frame(span(text, "leave", "V", 0.9), (span(text, "Londoners", "ARG0", 0.9),))
    return Document(
        text,
        [span(text, text[:-3], "SENTENCE", 1.0), span(text, "好。", "SENTENCE", 1.0)],
        tokens(text, "WORD"),
        tokens(text, "X", 0.8),
        [span(text, "Ada", "PER", 1.0), span(text, "told London", "LOC", 0.3)],
        [told, leave],
    )
