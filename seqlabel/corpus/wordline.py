"""Splits one line of a word list into its word and the details that follow, such as `10 n`.

A word may hold spaces, commas and slashes, so only what looks like a frequency, a tag or a comment
is split off. More looks like one after Chinese than after Latin letters.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

WIDE = r"[^\x00-\u2e7f]"  # a Chinese character or mark, or an emoji
COUNT = r"[0-9]{1,18}"
NUMBER = r"\d+(?:[.,]\d+)*(?:[eE][-+]?[0-9]+)?"
TAG = r"[A-Za-z_][A-Za-z0-9_-]*"

# The ends of `machine learning`, `Windows NT`, `维生素 C` and `元/kg` must not pass for tags.
_SURE_TAG = "n[rstz]?|vn?|eng|NN[PS]?|NOUN|PROPN|VERB|ADJ|PER|LOC|ORG"
_JIEBA_TAG = "eng|nrfg|nrt|[a-z]g|a[dn]|df|mq|n[rstwxz]|r[rz]|u[djlvz]|v[dinq]|[a-z]"
_KNOWN_TAG = rf"(?:{_SURE_TAG}|{_JIEBA_TAG}|N[RT]?|V[AV]?|JJ|ADV|GPE|PERSON|[名动副]词|形容词)"
_UNIT = r"(?:[km]?g|[dhlmst])\b"

DETAIL = rf"\s*(?:{NUMBER}|{_KNOWN_TAG}|)\s*(?:[,;，；|]|$)"  # a cell that is surely no word
INNER_COMMA = "|".join(
    [
        r"^\W?\d+[,，]\d{3}",  # 1,000
        r"\d,(?:0\d\d|\d{3}[^\W\d])",  # 人民币1,500元
        r"\b[\dNOS]'?,[\dNOS][\d,']{0,20}-",  # 2,4-D
        rf"{WIDE}\s+0,\d+$",  # 和服 0,5
    ]
)
_LATIN_PHRASE = re.compile(rf"(?:[A-Za-z'-]+ )+(?!{_KNOWN_TAG}$)[A-Za-z'-]+")  # a quick way out
_COMMENT = "|".join(
    [
        rf"^\s*(?:#+|//)\s(?!\s*{COUNT}(?:\s+\w+)?\s*$).*",  # a whole line, but not `# 3 x`
        r'(?<=\s)(?:#|//) [^\t"]{0,999}$',
        rf"(?<={WIDE}\s)#.*",
    ]
)
_CUT = "|".join(
    [
        rf"\s*(?:[,;|]|[，；](?!$))(?={DETAIL})",  # 和服，10
        rf"(?<={WIDE})(?:[,;](?=[a-z]+$)|[:：]\s*(?={NUMBER}$))",  # 和服,kimono and 和服：10
    ]
)
# The first form that fits counts. Its groups are the word and the details; WEIGHT is a number.
_FORMS = (
    rf"(.*?{WIDE})\s+((?:WEIGHT)(?:\s+(?:{TAG}|{_KNOWN_TAG}))?)",  # 和服 10 n
    rf"(.*?{WIDE})\s+({_KNOWN_TAG}\s+(?:WEIGHT))(?:\s+\w+\s+[0-9]+)*",  # HanLP's 和服 n 10
    rf"(.*?{WIDE})/(?!{_UNIT})({_KNOWN_TAG}(?:\s+(?:WEIGHT))?)",  # 和服/n
    rf"(.*?{WIDE})\s+([a-z]+|{_KNOWN_TAG})",  # 和服 NN
    rf"(.+?)\s+({COUNT}\s+(?:[a-z_]+|[A-Z_]+))",  # C++ 3 nz
    rf"(.{{2,}}?\S)(?:\s+|/)((?:{_SURE_TAG})(?:\s+{COUNT})?)",  # Python/nz
    rf"(.+?)\s+(WEIGHT|{_JIEBA_TAG})",  # C++ 3
)


class Reading(NamedTuple):
    word: str
    details: Sequence[str] = ()
    is_ambiguous: bool = False


def without_comment(line: str) -> str:
    return re.sub(_COMMENT, "", line) if "#" in line or "//" in line else line


class LineParser:
    def __init__(self, has_counts: bool, has_weights: bool) -> None:
        """If most Chinese words of the file have counts, the 8 of `pixel 8` is one too. If most
        have decimal weights, so is the 4.0 of `工业 4.0`."""
        self._has_counts = has_counts
        weight = NUMBER if has_weights else rf"{COUNT}|0[.,][0-9]+|[0-9.]+[eE][-+][0-9]+"
        self._forms = [re.compile(form.replace("WEIGHT", weight)) for form in _FORMS]

    def parse(self, line: str) -> Reading:
        text = line.strip()
        if "\t" not in line and (text.isalnum() or _LATIN_PHRASE.fullmatch(text)):
            return Reading(text)
        quoted = re.fullmatch(r'"((?:[^"]|"")+)"([\t,;].*| .*|)', text)
        if quoted and re.search(r"\w", quoted[1]):
            details = re.split(r"[\s,;]+", quoted[2])
            if not quoted[2].startswith(" ") or re.match(DETAIL, details[1]):
                return Reading(quoted[1].replace('""', '"').strip(), details)
        if "\t" in line.lstrip():
            word, *details = line.lstrip().split("\t")
            return Reading(word.rstrip(), details)
        if not re.search(r"\w", text):
            return Reading(text)
        has_inner_comma = bool(re.search(INNER_COMMA, text))
        cut = None if has_inner_comma else re.search(_CUT, text)
        if cut and re.search(r"\w", word := text[: cut.start()]):
            return Reading(word, re.split("[,;，；|]", text[cut.end() :]))
        if explained := re.fullmatch(r"(\S*[^\W\d]\.)(?:[,;:]|\s+[-=(]).*[^.]", text):
            return Reading(explained[1], (), True)  # Hbf. = station
        if parts := next(filter(None, (form.fullmatch(text) for form in self._forms)), None):
            return Reading(parts[1], [parts[2]], self._may_be_one_word(parts[1], parts[2]))
        could_be_split = re.search(
            rf"{WIDE}(?:\s|/[A-Za-z]+$|#\w)|\s{WIDE}|\s[0-9]+\s+[A-Z][a-z]+$|\.\s+[a-z]+$", text
        ) or (not has_inner_comma and re.search(r"[^\W\d]\W?[,;，；|、]\s*(?:\w|$)", text))
        return Reading(text, (), bool(could_be_split))

    def _may_be_one_word(self, word: str, details: str) -> bool:
        """A version or a letter may end a name: `工业 4.0`, `索尼 N`, `pixel 8`, `vitamin c`."""
        doubtful = r"[1-9][0-9]*\.[0-9]+|[NV][ART]?"
        if not re.search(rf"{WIDE}$|\s[0-9.]+$", word):
            doubtful += "|[a-mo-z]" if self._has_counts else "|[a-mo-z]|[0-9.]+"
        return bool(re.fullmatch(doubtful, details))
