"""The table of the open Chinese taggers, and of the last step of the other two."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import seqlabel
from benchmarks.chinese import entities, pos


class OpenTagger(NamedTuple):
    train: Callable[[Path, dict[str, Any]], seqlabel.Model]  # from a folder and further settings
    test: str
    description: str


TAGGERS = {
    "zh-pos-open": OpenTagger(
        pos.open_model,
        "gsdsimp",
        "Chinese words and parts of speech in two tagsets: upos, on the words of Universal "
        "Dependencies, and jieba, with names whole. Trained on UD Chinese GSDSimp (Peng Qi, Koichi "
        "Yasuoka), and on open text that was model-labelled by Baidu's LAC and a teacher built on "
        "it. NOTICE.md gives the credit. Tested on GSDSimp's UPOS, given the gold words.",
    ),
    "zh-entities-open": OpenTagger(
        entities.open_model,
        "uner-zh",
        "Chinese names of people, places and organisations, in Han or Latin letters. Trained and "
        "tested on Universal NER's GSDSimp (Mayhew et al. 2024), which is Wikipedia. Also trained "
        "on open text that was model-labelled by teachers built on bert-base-chinese and Baidu's "
        "LAC, and on model-written sentences of news and chat. NOTICE.md gives the credit.",
    ),
}
# These teach today's words to a model that has learnt from the newspapers of the 1990s.
LAST_STEPS = {"zh-pos": pos.modernised, "zh-entities": entities.modernised}
