"""Texts for Hypothesis."""

from hypothesis import strategies as st

PIECES = [
    *"我们在北京大学研究生命的起源，。、（）％‰．１２ａＢ𠮷學",
    *"ab1209.,%:/@-_#*()+? \t\r\n\u3000\x00\x1c\x85\ud800\udfffé\u0301\u200d\ufe0f\u20e3ж한\u1100",
    *["👍", "🏿", "🇧", "🇷", "❤", "http://", "www.", ".com", "000", "北京", "研究生"],
]

# Dense in what the rules are about, with any other character now and then.
texts = st.lists(
    st.one_of(*[st.sampled_from(PIECES)] * 9, st.characters(exclude_categories=())), max_size=40
).map("".join)
