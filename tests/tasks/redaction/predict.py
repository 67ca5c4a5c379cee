from dataclasses import dataclass

from seqlabel.tasks.tagging.predict import SpanOptions, TaggingPredictor


@dataclass(frozen=True)
class RedactionOptions(SpanOptions):
    mask: str = "*"


class RedactionPredictor(TaggingPredictor):
    Options = RedactionOptions

    def redact(self, text):
        characters = list(text)
        for span in self.spans(text):
            characters[span.start : span.end] = self.options.mask * len(span.text)
        return "".join(characters)
