def as_text(predictor, line):
    yield predictor.redact(line.text) + "\n"


FORMATS = {"text": as_text}
