"""A program that was written for jieba. Only its import has changed."""

import seqlabel.compat.jieba as jieba

text = "李小福是云计算方面的专家，他在清华大学讲授云计算。"
jieba.add_word("李小福", tag="nr")
jieba.add_word("云计算", tag="n")

print("/".join(jieba.cut(text)))
print("/".join(jieba.cut_for_search(text)))
print(*jieba.posseg.cut(text))
print(jieba.analyse.extract_tags(text, topK=3))
