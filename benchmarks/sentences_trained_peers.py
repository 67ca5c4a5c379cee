"""The sentence accuracy of Punkt and spaCy's senter, as shipped and when trained on Brown."""

from benchmarks import measure
from benchmarks import sentence_corpora as data
from benchmarks.sentence_peers import PEERS, baseline, trained_punkt, trained_senter

TESTS = ("brown", "wsj")

if __name__ == "__main__":
    brown = [each.sentences for each in data.paragraphs("brown", "train")]
    splitters = {
        "regular expression": baseline,
        "Punkt": PEERS["Punkt"](),
        "Punkt, trained": trained_punkt(brown),
        "senter": PEERS["spaCy senter"](),
        "senter, trained": trained_senter(brown[:: sum(map(len, brown)) // 10_000]),
    }
    measure.heading("splitter", *TESTS)
    for name, split in splitters.items():
        measure.row(name, *(data.score(split, data.paragraphs(each))["accuracy"] for each in TESTS))
