"""Counts words on Spark: spark-submit examples/spark.py"""

from pyspark.sql import SparkSession
from pyspark.sql.functions import explode

import seqlabel
from seqlabel.compat import spark

session = SparkSession.builder.getOrCreate()
frame = session.createDataFrame([("我们讨论云原生。",), ("云原生是什么？",)], "text string")

words = spark.split(seqlabel.load("zh-words", user_words=["云原生"]))
frame.select(explode(words("text")).alias("word")).groupBy("word").count().show()
