"""The delay of a stream: the characters past a sentence's end that arrive before the sentence."""

import re
import statistics
import time

import seqlabel
from benchmarks import documents, measure
from benchmarks import sentence_corpora as data

SAMPLE = 20_000  # characters of each text, which are pushed one at a time


def report(name: str, model: seqlabel.Model, texts: list[str]) -> None:
    delays, seconds = [], 0.0
    for text in texts:
        stream, found, began = model.open_stream(), [], time.thread_time()
        for arrived, character in enumerate(text, 1):
            found += (settled := stream.push(character))
            delays += [arrived - span.end for span in settled]
        found += (rest := stream.close())
        seconds += time.thread_time() - began
        delays += [len(text) - span.end for span in rest]
        assert found == model.spans(text)
    deciles = statistics.quantiles(delays, n=10)
    figures = (deciles[4], deciles[8], 1e6 * seconds / sum(map(len, texts)))
    measure.row(name, *(f"{figure:.0f}" for figure in figures))


def main() -> None:
    model, english = seqlabel.load("sentences"), [each.text for each in data.paragraphs("gum")]
    chinese = "".join(each.text for each in data.paragraphs("gsdsimp"))
    markdown = [each.text for each in documents.read("test") if each.kind == "markdown"]
    measure.heading("text", "median delay", "90th percentile", "µs a push")
    report("GUM, as one paragraph", model, [" ".join(english)[:SAMPLE]])
    report("GUM, in paragraphs", model, ["\n\n".join(english)[:SAMPLE]])
    report("GSDSimp", model, [chinese[:SAMPLE]])
    report("Markdown", model, [text[: SAMPLE // 5] for text in markdown[:: len(markdown) // 8]])
    transcript = " ".join(re.findall(r"[\w']+", " ".join(english).lower()))[:SAMPLE]
    report("GUM, stripped, by `sentences-speech`", seqlabel.load("sentences-speech"), [transcript])


if __name__ == "__main__":
    main()
