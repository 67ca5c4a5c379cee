"""Maps the parts of speech of Peking University's standard to the universal ones."""

import unicodedata

UNIVERSAL = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"

_GROUPS = {
    "ADJ": "a Ag b Bg z",
    "ADP": "p f",
    "ADV": "ad d Dg vd",
    "CCONJ": "c",
    "INTJ": "e o",
    "NOUN": "an j n na Ng q s t Tg vn vvn",
    "NUM": "m Mg",
    "PART": "h k u y Yg",
    "PRON": "r Rg",
    "PROPN": "nr ns nt nz",
    "PUNCT": "w",
    "VERB": "i l v Vg",
}
_TABLE = {tag: upos for upos, tags in _GROUPS.items() for tag in tags.split()}
_TABLE |= {upos: upos for upos in UNIVERSAL.split()}


def upos_of(tag: str, word: str) -> str:
    if tag == "w" and unicodedata.category(word[0])[0] == "S":
        return "SYM"
    return _TABLE.get(tag, "X")
