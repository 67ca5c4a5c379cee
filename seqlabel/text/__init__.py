"""Text as the models see it: spans, tag schemes, normalisation, protected runs, word lists."""
