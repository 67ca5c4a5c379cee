"""Texts for Hypothesis."""

from hypothesis import strategies as st

PIECES = [
    *"我们在北京大学研究生命的起源，。、（）％‰．１２ａＢ𠮷學",
    *"ab1209.,%:/@-_#*()+? \t\r\n\u3000\x00\x1c\x85\ud800\udfffé\u0301\u200d\ufe0f\u20e3ж한\u1100",
    *["👍", "🏿", "🇧", "🇷", "❤", "http://", "www.", ".com", "000", "北京", "研究生"],
]

PROSE_PIECES = [
    *'.....?!*$…。！．:;,-–()（）“”’""\'[]aB19好是é¹\ufe0f\x00\ud800𠮷😀\U000e0067\n\r\t\u2028',
    *[" "] * 12,
    *["Dr", "The", "word", "[1]", ":)", "\n\n", "\r\n", "x" * 40, "他说："],
]

MARKUP_PIECES = [
    *"\n\n\n#>|-+=<%《》•、三\u2029\x0c\x85",
    *[
        "```",
        "\n```\n",
        "\n> ```\n",
        "\n> ",
        "~~~",
        "1. ",
        "\n- ",
        ".. ",
        "</p>",
        "<p>",
        "os",
        "Path",
        "   ",
        "x " * 50,
    ],
]


def made_of(pieces):
    """Dense in what the rules are about, with any other character now and then."""
    piece = st.one_of(*[st.sampled_from(pieces)] * 9, st.characters(exclude_categories=()))
    return st.lists(piece, max_size=40).map("".join)


texts = made_of(PIECES)
structured = made_of(PROSE_PIECES + MARKUP_PIECES)
prose = made_of(PROSE_PIECES) | st.text(".?! \n\"'[]):-a1,", max_size=30)

DOCUMENT_PIECES = [
    *PROSE_PIECES,
    *["```", "~~~", "\n```\n", "\n> ```\n", "\n# ", "\n- ", "\n| ", "\n1. "],
    *["\n---\n", "\n===\n", "-|-", "\u2029"],
    *["[ab. c", "Dr. Hill ", "e.g. ", "下雨了。", "我们在北京", "👩\u200d💻", "🇧🇷", " " * 9],
    *["the ", "It was ", "We left it ", "today. ", "\n"] * 4,
]
documents = st.lists(made_of(DOCUMENT_PIECES), max_size=4).map("".join)
