from seqlabel.tasks.base.render import line_by_line


def as_text(predictor, line):
    yield predictor.redact(line.text) + "\n"


FORMATS = {"text": line_by_line(as_text)}
