"""Prints the commonest words of Chinese text: python examples/word_counts.py < FILE"""

import sys
from collections import Counter

import seqlabel

model = seqlabel.load("zh-words", preferred_words=["云原生", "大模型"])
counts = Counter(word for line in sys.stdin for word in model.split(line) if len(word) > 1)
for word, count in counts.most_common(20):
    print(count, word)
