import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import seqlabel
from seqlabel import kernel
from tests import toy, toy_texts

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=5000)
settings.load_profile("quick")


@pytest.fixture
def native():
    if not kernel.native:
        assert not os.environ.get("CI"), "CI must test the compiled kernel"
        pytest.skip("the kernel is not compiled")
    return kernel.native


@pytest.fixture(params=["compiled", "numpy"])
def engine(request, monkeypatch):
    """Runs a test on each path. A model keeps the path on which it was loaded."""
    if request.param == "numpy":
        monkeypatch.setattr(kernel, "native", None)
    else:
        request.getfixturevalue("native")


@pytest.fixture
def one_thread():
    """As a forked process has, so that its last digits are this one's."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def corpora():
    if "SEQLABEL_DATA" not in os.environ:
        pytest.skip("SEQLABEL_DATA does not name the corpora")
    return Path(os.environ["SEQLABEL_DATA"])


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def toy_train(tmp_path_factory):
    return toy.write(tmp_path_factory.mktemp("toy") / "train.txt", toy.sentences(300, seed=0))


@pytest.fixture(scope="session")
def toy_test(tmp_path_factory):
    return toy.write(tmp_path_factory.mktemp("toy") / "test.txt", toy.sentences(60, seed=1))


@pytest.fixture(scope="session")
def toy_model(toy_train):
    """The path of a small trained model."""
    path = toy_train.with_name("model.safetensors")
    toy.train(toy_train, output=path)
    return path


@pytest.fixture(scope="session")
def zh_words():
    return seqlabel.load("zh-words")


@pytest.fixture(scope="session")
def text_model(tmp_path_factory):
    """Gives the path of a small model of whole texts, by its recipe. xdist's workers share it."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def path_of(recipe):
        if not (path := shared / f"{recipe}.safetensors").exists():
            toy_texts.train(recipe, tmp_path_factory.mktemp(recipe)).save(path)
        return path

    return path_of
