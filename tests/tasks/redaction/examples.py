import re

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.lines import read_lines
from seqlabel.tasks.tagging.examples import TaggingExamples
from seqlabel.text.tags import Segment
from tests.tasks.redaction.predict import RedactionPredictor


class RedactionExamples(TaggingExamples):
    predictor = RedactionPredictor

    @classmethod
    def read(cls, path, format, encoding, options):
        """Read a sentence a line, with each secret in braces."""
        sentences = []
        for number, line in enumerate(read_lines(path, encoding), 1):
            secrets = [
                Segment(found.start() - 2 * index, found.end() - 2 * index - 2, "SECRET")
                for index, found in enumerate(re.finditer("{.*?}", line))
            ]
            sentences.append(Labelled(re.sub("[{}]", "", line), number, secrets))
        return Corpus(str(path), "braces", sentences)
