"""A real cluster on this machine, with two executors in processes of their own."""

import dataclasses
import os
import runpy
import sys

import pytest

import seqlabel
from tests import toy

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def session():
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "localhost")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        builder.config("spark.ui.enabled", "false")
        builder.config("spark.scheduler.minRegisteredResourcesRatio", "1")
        builder.config("spark.cores.max", "2")
        with builder.getOrCreate() as started:
            yield started


def test_executors_label_as_the_driver_does(session, toy_model, tmp_path):
    from pyspark.sql.functions import udf

    from seqlabel.compat import spark

    (path := tmp_path / "model").write_bytes(toy_model.read_bytes())
    (words := tmp_path / "words").write_text("在北\n", encoding="utf-8")
    model = seqlabel.load(path, user_words=words)
    path.unlink()
    words.unlink()

    texts = [None, "", " \U00020000 我们在北京", *map("".join, toy.sentences(2000, seed=2))]
    frame = session.createDataFrame([(each,) for each in texts], "text string").repartition(8)
    daemon = udf(lambda _: os.getppid(), "long", useArrow=False)  # each executor has its own
    columns = (function("text") for function in (spark.split(model), spark.spans(model), daemon))
    rows = frame.select("text", *columns).collect()

    assert len(rows) == len(texts)
    assert len({row[3] for row in rows}) == 2
    assert any("在北" in (row[1] or ()) for row in rows)
    for text, split, spans, _ in rows:
        if text is None:
            assert split is spans is None
        else:
            assert split == model.split(text)
            assert list(map(tuple, spans)) == list(map(dataclasses.astuple, model.spans(text)))


def test_the_example_runs(session, capsys):
    runpy.run_module("examples.spark", run_name="__main__")
    assert "云原生" in capsys.readouterr().out
