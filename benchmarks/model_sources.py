"""The sources of each bundled model. As a command, writes them on cards, and changes no weight."""

import argparse
import dataclasses
from collections.abc import Sequence

from benchmarks.bundle import bundle
from seqlabel import bundled
from seqlabel.store.archive import Archive
from seqlabel.terms import OPEN, RESEARCH, UNKNOWN, Source, card_entries, strictest, terms_of
from seqlabel.training.sources import KNOWN, OPENCC

_SHARE_ALIKE = "CC BY-SA 4.0"
_MIXED = f"{_SHARE_ALIKE}, and the more permissive licences in NOTICE.md"
_EWT = f"{_SHARE_ALIKE} (parts of EWT's texts may be under their authors' copyright)"

# As each corpus's own notice has it. resources/NOTICE.md gives the credit.
CORPORA = KNOWN | {
    "pd1998": Source("the People's Daily of January 1998", RESEARCH),
    "msra-ner": Source("MSRA's corpus of SIGHAN 2006", RESEARCH),
    "gsd": Source("UD Chinese GSD and GSDSimp", OPEN, _SHARE_ALIKE),
    "up-zh": Source("Universal Propositions 2.0", OPEN, _SHARE_ALIKE),
    "ewt": Source("UD English EWT", OPEN, _EWT),
    "propbank-ewt": Source("PropBank's annotation of EWT", OPEN, _SHARE_ALIKE),
    "uner-en-ewt": Source("Universal NER's annotation of EWT", OPEN, _SHARE_ALIKE),
    "btc": Source("the Broad Twitter Corpus", OPEN, "CC BY 4.0"),
    "wnut17": Source("WNUT 2017", OPEN, "CC BY 4.0"),
    "wikigold": Source("WikiGold", OPEN, "CC BY 4.0; text CC BY-SA"),
    "redocred": Source("Re-DocRED", OPEN, "MIT; text CC BY-SA"),
    "names-open": Source("open lists of people, companies and cities", OPEN, "CC BY 4.0 at most"),
    "spacy-trf": Source("spaCy's en_core_web_trf", OPEN, "MIT"),
    "brown": Source("the Brown Corpus", RESEARCH),
    "gum": Source("UD English GUM", RESEARCH, "CC BY-NC-SA 4.0"),
    "europarl": Source("Europarl v7", UNKNOWN, "no formal licence"),
    "genia": Source("the GENIA Treebank", UNKNOWN, "annotations CC BY 3.0; publishers' abstracts"),
    "craft-open": Source("CRAFT, less its non-commercial articles", OPEN, "annotations CC BY 3.0"),
    "gum-open": Source("the open genres of UD English GUM", OPEN, "CC BY and CC BY-SA"),
    "documents": Source("documents of open-source projects", OPEN, "permissive licences"),
    "wescience": Source("WeScience", OPEN, "MIT-style; text CC BY-SA 3.0"),
    "wiki-raw": Source("English Wikipedia", OPEN, "CC BY-SA 3.0"),
    "arxiv-abstracts": Source("arXiv abstracts", OPEN, "CC0"),
    "unarxive": Source("the open sample of unarXive 2022", OPEN, _SHARE_ALIKE),
    "zh-wikipedia": Source("Chinese Wikipedia", OPEN, "CC BY-SA"),
    "zh-science": Source("CSL abstracts", OPEN, "Apache-2.0"),
    "zh-stories": Source("CMRC 2019 stories", OPEN, _SHARE_ALIKE),
    "en-raw-open": Source("openly licensed English of many domains", OPEN, "CC BY-SA at most"),
    "zh-raw-open": Source("openly licensed Chinese of many domains", OPEN, "CC BY-SA at most"),
    "tatoeba": Source("Tatoeba", OPEN, "CC BY 2.0 FR"),
    "zh-written": Source("model-written Chinese text", OPEN, "MIT"),
    "zh-lexicon": Source("open Chinese word lists", OPEN, _MIXED),
    "cutword": Source("cutword's dictionaries", OPEN, "Apache-2.0"),
    "lac": Source("Baidu's LAC", OPEN, "Apache-2.0"),
    "uner-zh": Source("Universal NER's annotation of GSDSimp", OPEN, _SHARE_ALIKE),
    "gcdt-open": Source("GCDT's Wikipedia and Wikinews texts", OPEN, _MIXED),
    "medical-forum": Source("the medical forum posts of Xing et al.", OPEN, "MIT"),
    "zh-general": Source("C3 passages", RESEARCH),
    "zh-news": Source("CRUD-RAG news", RESEARCH),
}


def by_role(**roles: str) -> list[Source]:
    """Return sources from their keys in CORPORA, which spaces separate, and the table that every
    model holds."""
    named = ((role, key) for role, keys in roles.items() for key in keys.split())
    return [*(dataclasses.replace(CORPORA[key], role=role) for role, key in named), OPENCC]


_ZH_OPEN = "zh-wikipedia zh-science zh-stories"
_ZH_RAW = f"{_ZH_OPEN} zh-general zh-news"
_EN_RAW = "wiki-raw arxiv-abstracts unarxive"
_WORD_TEXT = "zh-raw-open tatoeba zh-written"
_ZH_NAMED = "zh-wikipedia zh-stories zh-raw-open zh-written"
_WORD_LISTS = "jieba zh-lexicon cutword"
_BERT = "bert-base-chinese"

SOURCES = {
    "zh-words": by_role(
        train="pd1998", raw=f"{_ZH_RAW} {_WORD_TEXT}", teacher=f"lac {_BERT}", lexicon=_WORD_LISTS
    ),
    "zh-words-open": by_role(
        train="gsd",
        raw=f"{_ZH_OPEN} {_WORD_TEXT}",
        teacher=f"lac {_BERT} gcdt-open medical-forum",
        lexicon=_WORD_LISTS,
    ),
    "sentences": by_role(
        train="brown ewt gum europarl genia craft-open wescience gsd",
        raw=f"{_EN_RAW} {_ZH_RAW} en-raw-open zh-raw-open documents",
        vectors="en-words",
    ),
    "sentences-open": by_role(
        train="ewt gum-open wescience craft-open gsd",
        raw=f"{_EN_RAW} {_ZH_OPEN} en-raw-open zh-raw-open documents",
        vectors="en-words",
    ),
    "sentences-speech": by_role(
        train="ewt gum-open wescience gsd",
        raw="wiki-raw arxiv-abstracts zh-wikipedia zh-stories en-raw-open zh-raw-open",
        vectors=f"en-words bert-base-uncased {_BERT}",
    ),
    "zh-pos": by_role(
        train="pd1998",
        raw=_ZH_NAMED,
        teacher=f"lac {_BERT} uner-zh gsd",
        lexicon=_WORD_LISTS,
        segmenter="zh-science zh-general zh-news tatoeba",
    ),
    "zh-entities": by_role(
        train="msra-ner",
        raw=f"pd1998 {_ZH_RAW} zh-raw-open zh-written",
        teacher=f"lac {_BERT} uner-zh gsd",
        lexicon=f"{_WORD_LISTS} names-open",
    ),
    "zh-pos-open": by_role(
        train="gsd",
        raw=_ZH_NAMED,
        teacher=f"lac {_BERT} uner-zh",
        lexicon=_WORD_LISTS,
        segmenter="zh-science tatoeba gcdt-open medical-forum",
    ),
    "zh-entities-open": by_role(
        train="uner-zh gsd",
        raw=f"{_ZH_NAMED} en-raw-open",
        teacher=f"lac {_BERT}",
        lexicon=f"{_WORD_LISTS} names-open",
    ),
    "zh-roles": by_role(
        train="up-zh gsd",
        raw="zh-wikipedia zh-raw-open",
        teacher=_BERT,
        segmenter=f"{_ZH_OPEN} tatoeba zh-written lac gcdt-open medical-forum {_WORD_LISTS}",
    ),
    "en-pos": by_role(
        train="ewt gum-open", raw="en-raw-open", teacher="spacy-trf", vectors="en-words"
    ),
    "en-entities": by_role(
        train="btc wnut17 wikigold redocred gum-open",
        dev="uner-en-ewt",
        raw="ewt en-raw-open wiki-raw",
        teacher="spacy-trf",
        lexicon="names-open",
        vectors="en-words en-meanings",
    ),
    "en-roles": by_role(
        train="propbank-ewt ewt",
        raw="en-raw-open wiki-raw",
        teacher="spacy-trf",
        vectors="bert-base-uncased",
    ),
}


def stamped(archive: Archive, sources: Sequence[Source]) -> Archive:
    """Return a model with these sources on its card, and no other prose about its terms."""
    card, recipe = archive.header["card"], archive.header["recipe"]
    if terms_of(card) == RESEARCH != strictest(sources):
        raise ValueError(f"the list lacks a research-only source; the card says: {card['terms']}")
    header = archive.header | {
        "card": card | card_entries(sources),
        "recipe": recipe | {"card": recipe["card"] | {"terms": ""}},
    }
    return dataclasses.replace(archive, header=header)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=SOURCES)
    for name in parser.parse_args().names:
        model = stamped(Archive.read(bundled.models()[name], "model"), SOURCES[name])
        bundle(name, model)
        print(f"{name}: {model.header['card']['terms']}")
