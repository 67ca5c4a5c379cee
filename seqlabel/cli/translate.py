"""`seqlabel translate`"""

from seqlabel.cli import arguments
from seqlabel.cli.stream import checked_output, write_by_line
from seqlabel.text.pieces import MAX_SENTENCE


def translate(
    model: arguments.ModelFile,
    files: arguments.Files = None,
    beam: arguments.Beam = None,
    ensemble: arguments.Ensemble = None,
    paragraphs: arguments.Paragraphs = False,
    encoding: arguments.Encoding = None,
    output: arguments.Output = None,
) -> None:
    """Translate each line, which should be one sentence."""
    output = checked_output(output, model, *files or (), *ensemble or ())
    translator = arguments.load_for("translate", model, "translation")
    translator = translator.with_options(beam=beam, ensemble=arguments.load_all(ensemble))
    write_by_line(translator.translate, "", files, encoding, output, paragraphs, MAX_SENTENCE)
