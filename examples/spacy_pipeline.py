"""Builds a Chinese spaCy pipeline, saves it and loads it again. Needs the extra `spacy`."""

import tempfile

import spacy

tokenizer = {"@tokenizers": "seqlabel.ChineseTokenizer.v1", "user_words": ["云计算"]}
nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
nlp.add_pipe("seqlabel_sentences")

with tempfile.TemporaryDirectory() as folder:
    nlp.to_disk(folder)
    nlp = spacy.load(folder)

for sentence in nlp("我们在北京学习云计算。你呢？").sents:
    print([token.text for token in sentence])
