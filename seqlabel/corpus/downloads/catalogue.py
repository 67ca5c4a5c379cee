"""The corpora that lie unchanged at a public address, and the checksum of each file."""

from seqlabel.corpus.downloads.entries import Address, Checksum, Entry, File, StandIn
from seqlabel.terms import OPEN, RESEARCH, UNKNOWN

_RESEARCH_ONLY, _SHARE_ALIKE = "Research use only", "CC BY-SA 4.0"
_BAKEOFF = "http://sighan.cs.uchicago.edu/bakeoff2005/data/icwb2-data.zip"


def _github(repository: str, revision: str, path: str) -> str:
    return f"https://raw.githubusercontent.com/{repository}/{revision}/{path}"


def _file(name: str, sha256: str, *addresses: Address) -> File:
    return File(name, Checksum("sha256", sha256), addresses)


def _splits(url: str, name: str | None = None, **sha256: str) -> dict[str, File]:
    """`{}` stands for the split. The files keep their names, unless `name` gives others."""
    name = name or url.rpartition("/")[2]
    return {
        split: _file(name.format(split), value, Address(url.format(split)))
        for split, value in sha256.items()
    }


def _bakeoff(
    name: str, maker: str, *, train: str, test: str, vocabulary: str, stand_in: StandIn
) -> Entry:
    """The checksums are those of a copy on GitHub, which serves if the official archive fails."""

    def addresses(path: str) -> tuple[Address, ...]:
        copy = _github("yuikns/icwb2-data", "873a51fa6234c644126d2f2c5c603a97809d2e49", path)
        return Address(_BAKEOFF, path), Address(copy)

    training = addresses(f"training/{name}_training.utf8")
    words = addresses(f"gold/{name}_training_words.utf8")
    return Entry(
        name,
        "Chinese news, SIGHAN 2005",
        ("words",),
        f"{maker}. Cite Thomas Emerson, The Second International Chinese Word Segmentation "
        "Bakeoff, SIGHAN 2005.",
        _RESEARCH_ONLY,
        "The bakeoff's page offers the data for non-commercial research. The archive's README is "
        "narrower: it was provided for the competition, and other uses are to be asked of its "
        "providers.",
        {
            "train": File("train.txt", Checksum("git blob id", train), training),
            "test": _file("test.txt", test, *addresses(f"gold/{name}_test_gold.utf8")),
            "vocabulary": _file("words.txt", vocabulary, *words),
        },
        stand_in,
        use=RESEARCH,
    )


_CONLL2000 = _github("nltk/nltk_data", "HEAD", "packages/corpora/conll2000.zip")
_MSRA = _github(
    "InsaneLife/ChineseNLPCorpus", "65fc49b20af96c9f1ae159bef7f04b9e56157fda", "NER/MSRA"
)

_ENTRIES = [
    _bakeoff(
        "pku",
        "The Institute of Computational Linguistics, Peking University",
        train="1f4268102eda1de03165a8807a74200f54e20063",
        test="913f78b20b17ea1e154f6246644d7d624b2710641f109a15daee9d63c9fb88d4",
        vocabulary="68fdbcef065d315e5dc3dc4c0e1b68997b1849141ba93b8fa2325fb088b5b0f3",
        stand_in=StandIn(
            _file(
                "train-substitute.txt",
                "c4c7854413c5488304fa403a5aca865887920c71a039f7851f1acd0559889c2b",
            ),
            "nearly the same text, in another revision of the annotation",
        ),
    ),
    _bakeoff(
        "msr",
        "Microsoft Research Asia",
        train="4ce7619c3dbe2380cc70c5c294d4d5add695f8f6",
        test="cd1a8473841f1b2fcddd14d12599ad8872e6167feb64807af5bac2f6a32cb75d",
        vocabulary="d5328d5cc8576c8e008e70ad33882aae4ce2cbbbf6cd1130c59a66a248961b8c",
        stand_in=StandIn(
            _file(
                "train-partial.txt",
                "5e512d6f0c3abc2636cf416f046f4ba4a7a84036b4ac71eceacc71c1dc26ec08",
            ),
            "about 60% of its size, and mostly in a later edition",
        ),
    ),
    Entry(
        "ud-zh-gsd",
        "Traditional Chinese Wikipedia, UD 2.16",
        ("words", "sentences", "pos"),
        "Google; Mo Shen, Ryan McDonald, Daniel Zeman and Peng Qi.",
        _SHARE_ALIKE,
        "",
        _splits(
            _github(
                "UniversalDependencies/UD_Chinese-GSD",
                "a7cb4270c8ea437d7f2cd7978b0dcc0941cb7266",
                "zh_gsd-ud-{}.conllu",
            ),
            train="4d1c91109b90deb44037387b67337683f3dd8372dd6e2e09a63eaceccfea6a7e",
            dev="c47229001ede78b41a3304570689aedc841d3e5465082e19f418ecb29418733d",
            test="b4984c1d8434c866c3b4e32906c941db274942ed0cde6af783939cfbeca68c99",
        ),
        use=OPEN,
    ),
    Entry(
        "ud-zh-gsdsimp",
        "Simplified Chinese Wikipedia, UD 2.16",
        ("words", "sentences", "pos"),
        "Peng Qi and Koichi Yasuoka, from UD Chinese GSD (Google; Mo Shen, Ryan McDonald, Daniel "
        "Zeman and Peng Qi).",
        _SHARE_ALIKE,
        "",
        _splits(
            _github(
                "UniversalDependencies/UD_Chinese-GSDSimp",
                "9b1fc1d388b8f4ac7cf12a704995618571454b80",
                "zh_gsdsimp-ud-{}.conllu",
            ),
            dev="342a2969df6d6d08bdc25dbc067c93c86ab3099bb054a9921ae7067cbc2c53ad",
            test="573f59b799b499a920d2d5bdc0e3c1dbd7bcacf86bdece4334ecbd03e21b6150",
        ),
        StandIn(
            _file(
                "zh_gsdsimp-ud-train.derived.conllu",
                "eacddc4dde5ed333d13dead0593b5f3ffc87f8a7414e70b79c7fe846663dd1ac",
            ),
            "GSD's, converted with OpenCC",
        ),
        use=OPEN,
    ),
    Entry(
        "ud-en-ewt",
        "English from the web, UD 2.16",
        ("sentences", "pos"),
        "Cite Natalia Silveira and others, A Gold Standard Dependency Corpus for English, "
        "LREC 2014.",
        _SHARE_ALIKE,
        "That covers the annotations, © Stanford University. Parts of the texts may be under their "
        "authors' copyright.",
        _splits(
            _github(
                "UniversalDependencies/UD_English-EWT",
                "15d613d8447b3478787d4c278730a1e48a945efb",
                "en_ewt-ud-{}.conllu",
            ),
            "{}.conllu",
            train="3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
            dev="531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
            test="e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
        ),
        use=OPEN,
    ),
    Entry(
        "conll2000",
        "The Wall Street Journal, CoNLL-2000",
        ("chunks",),
        "Cite Erik Tjong Kim Sang and Sabine Buchholz, Introduction to the CoNLL-2000 Shared Task: "
        "Chunking.",
        _RESEARCH_ONLY,
        "The organisers state no licence, and the text is the Penn Treebank's.",
        {
            "train": _file(
                "train.txt",
                "82033cd7a72b209923a98007793e8f9de3abc1c8b79d646c50648eb949b87cea",
                Address(_CONLL2000, "train.txt"),
            ),
            "test": _file(
                "test.txt",
                "73b7b1e565fa75a1e22fe52ecdf41b6624d6f59dacb591d44252bf4d692b1628",
                Address(_CONLL2000, "test.txt"),
            ),
        },
        use=RESEARCH,
    ),
    Entry(
        "msra-ner",
        "Chinese news, SIGHAN 2006",
        ("entities",),
        "Microsoft Research Asia. Cite Gina-Anne Levow, The Third International Chinese Language "
        "Processing Bakeoff, SIGHAN 2006.",
        _RESEARCH_ONLY,
        "This is a widely circulated copy in another layout, and it has no licence text.",
        {
            "train": _file(
                "train.txt",
                "c575de1f62f8798e60a8dfcae8af224b274f1c822f202a5a561d5d0a27551581",
                Address(f"{_MSRA}/train1.txt"),
            ),
            "test": _file(
                "test.txt",
                "f7f9ef932d9110dc1265a78c27787f9e6271b2b88d3a27844126276273377f3a",
                Address(f"{_MSRA}/testright1.txt"),
            ),
        },
        use=RESEARCH,
    ),
    Entry(
        "resume-ner",
        "Chinese résumés",
        ("entities",),
        "Cite Yue Zhang and Jie Yang, Chinese NER Using Lattice LSTM, ACL 2018.",
        _RESEARCH_ONLY,
        "The authors state no licence.",
        _splits(
            _github(
                "jiesutd/LatticeLSTM",
                "24d17f4270f11d2f75046789d8b67eaa2b907dce",
                "ResumeNER/{}.char.bmes",
            ),
            train="93b9bb0be5dd4730121587f9dc1378de3fbbe55cba1c575edec271f822c27be7",
            dev="1b0d67153e6e8543e9444936ed1b107bd843078c282533898085e1a9aa293952",
            test="c4a9f42622819a4b59f66e184d446ebfa89b2f1dbba06e11d70675e59fe7e79b",
        ),
        use=RESEARCH,
    ),
    Entry(
        "weibo-ner",
        "Weibo messages, revised edition",
        ("entities",),
        "Nanyun Peng and Mark Dredze (EMNLP 2015); revised by Hangfeng He and Xu Sun.",
        "CC BY-SA 3.0",
        "That covers the annotations. The messages fall under Weibo's terms of service.",
        _splits(
            _github(
                "hltcoe/golden-horse",
                "7a73c08e45ed94312af4ef2d97cc35a47d029e99",
                "data/weiboNER_2nd_conll.{}",
            ),
            train="4e8954c54ab33b0afc9a8abb85715c47422645cc6d1b49fdb24540f4a427e997",
            dev="e72730d83aac680505280b6301c879b3ba470d29ac308979d48cdc58ee4907cc",
            test="faaf6c0ebde5348b935cfd5c89f0f22c9e0779d60667d8b5efbc647b6707d50e",
        ),
        use=UNKNOWN,
    ),
    Entry(
        "uner-en-ewt",
        "English from the web, Universal NER",
        ("entities",),
        "Cite Stephen Mayhew, Terra Blevins and others, Universal NER: A Gold-Standard "
        "Multilingual Named Entity Recognition Benchmark, NAACL 2024.",
        _SHARE_ALIKE,
        "",
        _splits(
            _github(
                "UniversalNER/UNER_English-EWT",
                "8ed072de2fd24022cc62458997fe96a8fe191ea4",
                "en_ewt-ud-{}.iob2",
            ),
            "{}.iob2",
            dev="0cafd881cf31d39897b6d588420fab8fbbe4423d271725c59921ac9dd49c0713",
            test="821ad826d5f503ac03b4edc3fbc2174f21fbb005ec25863caf2051c434616d6e",
        ),
        use=OPEN,
    ),
    Entry(
        "up-zh",
        "Chinese Wikipedia, with projected roles",
        ("roles",),
        "Universal Propositions 2.0, by IBM Research. Cite Ishan Jindal and others, LREC 2022.",
        _SHARE_ALIKE,
        "",
        _splits(
            _github(
                "UniversalPropositions/UP_Chinese-GSD",
                "9aca56bccdfd65079fa5fcca71bacb90eaf5a8fe",
                "zh_gsd-up-{}.conllup",
            ),
            train="2a89491ddc612e9be2fbeecbd363e8068b893852809dc9db8c9c5ad28c718c7d",
            dev="3e45684814bd1c7c2ffad4ca90968776936de655deb533ff3dda753caade8d9c",
            test="9490d3fce39f243b3acda3a6d063c8f2971a8608b387e8632ca286daeb4c4f11",
        ),
        needs="ud-zh-gsd",
        use=OPEN,
    ),
    Entry(
        "up-en-ewt",
        "English from the web, roles on head words",
        ("roles",),
        "Universal Propositions 1.0, by IBM Research, from PropBank's annotation.",
        "CDLA-Sharing-1.0",
        "",
        _splits(
            _github(
                "UniversalPropositions/UP-1.0",
                "b955f2aa8295834fcd0256c131de641116a8443a",
                "UP_English-EWT/en_ewt-up-{}.conllu",
            ),
            "{}.conllu",
            dev="70588297850e6ce287d220dc1c24f4511268eb7c9000b9aa93ab9d2a56224c6a",
            test="f511b4b39cf9525945fbb89660757b401d339d2deee805a36c3b4fc9ea2cd8b7",
        ),
        use=OPEN,
    ),
    Entry(
        "analogy-en",
        "Google's English word analogies",
        ("vectors",),
        "Cite Tomas Mikolov, Kai Chen, Greg Corrado and Jeffrey Dean, Efficient Estimation of Word "
        "Representations in Vector Space, 2013.",
        "Apache-2.0",
        "That is the licence of word2vec, with which it was published. The file has no notice.",
        _splits(
            _github("piskvorky/gensim", "4.4.0", "gensim/test/test_data/questions-words.txt"),
            test="8c29b3332afc46f3fb8be04cb5297bf96f39aa7131272dff57869b4485b22a36",
        ),
        use=OPEN,
    ),
]

CATALOGUE = {entry.name: entry for entry in _ENTRIES}
