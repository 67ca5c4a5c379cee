"""The translators of studies/translation.toml at several beams, and as an ensemble."""

from pathlib import Path

import seqlabel
from benchmarks import cache, corpora, measure

BEAMS = (1, 2, 12)
STUDY, OUTPUT = Path(__file__).parent / "studies" / "translation.toml", cache.FOLDER / "translation"

if __name__ == "__main__":
    runs = seqlabel.study(STUDY, output=OUTPUT, progress=True).runs
    pair = [run for run in runs if run["variant"] in ("reversed", "forward")][:2]
    beams = (f"BLEU, beam {beam}" for beam in BEAMS)
    measure.heading("corpus", "model", *beams, f"chrF, beam {BEAMS[-1]}", "minutes")
    for members in (*([run] for run in runs), pair):
        first, *others = (seqlabel.load(OUTPUT / run["model"]) for run in members)
        test = corpora.tables(corpus := members[0]["condition"])[2]
        scores = [
            seqlabel.evaluate(first.with_options(beam=beam, ensemble=others), test)
            for beam in BEAMS
        ]
        name = " + ".join(run["variant"] for run in members)
        minutes = f"{sum(run['seconds'] for run in members) / 60:.0f}"
        measure.row(corpus, name, *(each["bleu"] for each in scores), scores[-1]["chrf"], minutes)
