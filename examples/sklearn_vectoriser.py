"""Classifies Chinese titles with scikit-learn, from the TF-IDF of their words."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import seqlabel

titles = {
    "主队在决赛中夺得冠军": "sport",
    "教练称赞球员的表现": "sport",
    "银行下调贷款利率": "finance",
    "股票市场今天大幅上涨": "finance",
}
vectoriser = TfidfVectorizer(tokenizer=seqlabel.words, token_pattern=None)
classifier = make_pipeline(vectoriser, MultinomialNB()).fit(list(titles), list(titles.values()))
print(*classifier.predict(["球员期待决赛", "利率影响市场"]))
