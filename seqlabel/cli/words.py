"""`seqlabel words`"""

import functools
import itertools

from seqlabel.cli import arguments
from seqlabel.cli.render import LINE_RENDERERS
from seqlabel.cli.stream import write_mapped
from seqlabel.corpus.lines import STANDARD_INPUT, read_lines
from seqlabel.options import look_up


def words(
    files: arguments.Files = None,
    model: arguments.ModelName = "zh-words",
    user_words: arguments.UserWords = None,
    preferred_words: arguments.PreferredWords = None,
    format: arguments.OutputFormat = "text",
    encoding: arguments.Encoding = None,
    jobs: arguments.Jobs = 1,
    output: arguments.Output = None,
) -> None:
    """Segment Chinese text: a line out for each line in, with spaces between the words."""
    render = look_up(LINE_RENDERERS, format, "format")
    segmenter = arguments.load_for("words", model)
    segmenter = segmenter.with_options(user_words=user_words, preferred_words=preferred_words)
    paths = files or [STANDARD_INPUT]
    lines = itertools.chain.from_iterable(read_lines(path, encoding) for path in paths)
    write_mapped(functools.partial(render, segmenter), lines, output, jobs)
