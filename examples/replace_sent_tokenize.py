"""Replaces NLTK's sentence splitter: there is no data to download and no language to name."""

import seqlabel
from seqlabel import sentences as sent_tokenize  # was: from nltk import sent_tokenize

text = "Dr. Hill left at 5 p.m. Nobody saw him. 下雨了。"
print(sent_tokenize(text))

# Punkt's span_tokenize
print([(span.start, span.end) for span in seqlabel.load("sentences").spans(text)])
