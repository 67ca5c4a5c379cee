"""`seqlabel words`"""

from seqlabel.cli import arguments
from seqlabel.cli.stream import checked_output, lines_of, renderer_of, write_mapped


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
    output = checked_output(output, model, user_words, preferred_words)
    segmenter = arguments.load_for("words", model)
    segmenter = segmenter.with_options(user_words=user_words, preferred_words=preferred_words)
    write_mapped(renderer_of(segmenter, format), lines_of(files, encoding), output, jobs)
