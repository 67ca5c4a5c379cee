import json
import shutil
import socket

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

import seqlabel
from seqlabel.errors import OptionError
from seqlabel.features.hub import Pretrained
from seqlabel.features.transformer import Transformer, TransformerOptions
from seqlabel.nn.batch import Batch
from seqlabel.nn.embedders.contextual import Contextual, windows_over
from seqlabel.store.archive import Archive
from seqlabel.text.normalise import Normaliser
from tests import tiny, toy, toy_texts
from tests.frozen import FROZEN
from tests.rows import units_of
from tests.strategies import texts

NORMALISER = Normaliser.keeping_case()


def feature_of(family="bert", **changes):
    options = TransformerOptions(**tiny.embedder(family, **changes))
    return Transformer(options, Pretrained.fetch(options.model, options.layers))


@pytest.fixture(scope="module", params=["bert", "roberta"])
def embedder(request):
    """One that hands on the transformer's own vectors."""
    found = Contextual(feature_of(request.param)).eval().requires_grad_(False)
    found.load_pretrained()
    found.output, found.going_on.data = torch.nn.Identity(), torch.zeros(16)
    return found


def units(*sequences):
    """A string is characters, and a list is tokens."""
    return units_of(sequences, NORMALISER)


def spelled(feature, *sequences):
    bags = feature.encode(units(*sequences))
    names = ["+" * (id % 2) + tiny.PIECES[id // 2] for id in bags.ids]
    return [" ".join(each) for each in np.split(names, bags.offsets[1:-1])]


def embed(embedder, *sequences):
    own = units(*sequences)
    batch = Batch.of({"": embedder._feature.encode(own)}, own.lengths, torch.device("cpu"))
    return embedder(*batch.bags[""], len(sequences), batch.time)


def test_pieces_go_to_the_units_that_they_overlap():
    feature = feature_of()
    assert spelled(feature, ["playing", "\x00", "鹦", "[SEP]"]) == [
        "play ##ing",
        "+[UNK]",
        "[UNK]",
        "[UNK] S ##E ##P [UNK]",
    ]
    assert spelled(feature, "\u200b１２在\ud800", "2") == [
        "[UNK]",
        "12",
        "+12",
        "在",
        "+[UNK]",
        "2",
    ]


@torch.no_grad()
def test_a_token_has_the_mean_of_what_the_library_gives_its_pieces(embedder):
    tokens, folder = ["the", "baker", "is", "playing", "北京"], embedder.options.model
    inputs = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)(
        tokens, is_split_into_words=True, return_tensors="pt"
    )
    states = transformers.AutoModel.from_pretrained(folder)(**inputs).last_hidden_state[0]
    owners = np.array(inputs.word_ids())
    expected = torch.stack([states[owners == index].mean(0) for index in range(len(tokens))])
    found = embed(embedder, ["a"], tokens, ["the"] * 9)[1, : len(tokens)]
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=0)


@given(st.lists(texts.filter(len), min_size=1, max_size=3))
def test_every_character_gets_a_vector_whatever_its_batch(embedder, sequences):
    together = embed(embedder, *sequences)
    for text, vectors in zip(sequences, together, strict=True):
        assert vectors[: len(text)].abs().sum(1).min() > 0
        torch.testing.assert_close(
            vectors[: len(text)], embed(embedder, text)[0], atol=1e-4, rtol=0
        )


@given(st.lists(st.integers(0, 200), min_size=1), st.integers(1, 40))
def test_windows_speak_for_each_piece_once_and_with_context(lengths, room):
    windows = windows_over(np.array(lengths), room)
    owners, spoken = np.repeat(np.arange(len(lengths)), lengths), []
    for start, size, skipped, kept in zip(*windows, strict=True):
        assert 0 <= skipped <= skipped + kept <= size <= room
        own = np.flatnonzero(owners == owners[start])
        assert start + size - 1 <= own[-1]
        assert skipped >= room // 8 or start == own[0]
        assert size - skipped - kept >= room // 8 or start + size - 1 == own[-1]
        spoken += range(start + skipped, start + skipped + kept)
    assert spoken == list(range(sum(lengths)))


def test_the_ends_of_a_long_text_are_read_as_texts_of_their_own(embedder):
    tokens = np.random.default_rng(0).choice(["the", "the", ","], 9000).tolist()
    tokens = [each if "roberta" not in embedder.options.model else "the" for each in tokens]
    room, found = embedder._feature.pretrained.room, embed(embedder, tokens)[0]
    torch.testing.assert_close(found[:9], embed(embedder, tokens[:room])[0, :9])
    torch.testing.assert_close(found[-9:], embed(embedder, tokens[-room:])[0, -9:])


def train(path, settings=(), arguments=(), **options):
    changes = {"embedders.transformer": tiny.embedder(**options), **dict(settings)}
    return toy.train(path, changes, "words-transformer", **dict(arguments))


def body_of(model):
    prefix, weights = "embedders.0.body.", model.data.weights
    return {key.removeprefix(prefix): each for key, each in weights.items() if prefix in key}


@pytest.mark.parametrize("frozen", [False, True])
def test_the_first_layers_are_kept_and_tuned_unless_frozen(toy_train, frozen):
    body = body_of(train(toy_train, layers=1, frozen=frozen))
    whole = transformers.AutoModel.from_pretrained(tiny.transformer()).half().state_dict()
    assert body.keys() == {key for key in whole if "layer.1" not in key and "pooler" not in key}
    assert all(np.array_equal(body[key], whole[key]) for key in body) == frozen


def test_a_model_needs_neither_its_source_nor_a_network(toy_train, toy_test, tmp_path, monkeypatch):
    folder, path = shutil.copytree(tiny.transformer(), tmp_path / "source"), tmp_path / "model"
    model = train(toy_train, arguments={"output": path}, model=folder, bfloat16=True)
    shutil.rmtree(folder)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it uses the network"))
    assert seqlabel.evaluate(path, toy_test)["f1"] > 90
    slow = {"training.init_learning_rate": 1e-9}
    further = train(toy_train, slow, {"init": path}, model=folder)
    for key, weight in body_of(model).items():
        np.testing.assert_allclose(body_of(further)[key], weight, atol=1e-6)


@pytest.mark.parametrize("recipe", ["classify-fnn", "rank-dnn", "translate-attention"])
def test_it_serves_whole_texts(tmp_path, recipe):
    changes = {"embedders.transformer": tiny.embedder(), "training.holdout": 0.1}
    changes |= {"training.epochs": 6} if "translate" in recipe else {}
    model = toy_texts.train(recipe, tmp_path, changes)
    assert model.card["scores"]["dev"][model.task.evaluator.main_scores[0]] > 60


def test_a_wrong_source_is_explained(toy_train, tmp_path):
    with pytest.raises(OptionError, match=r"layers is 3, but .* has 2"):
        train(toy_train, layers=3)
    with pytest.raises(OptionError, match="cannot read the transformer"):
        train(toy_train, model=tmp_path)
    shutil.copy(f"{tiny.transformer()}/config.json", tmp_path)
    with pytest.raises(OptionError, match="no vocabulary"):
        train(toy_train, model=tmp_path)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("num_hidden_layers", 10**9, "has too many layers"),
        ("hidden_size", "x", "cannot be built"),
        ("num_attention_heads", 0, "cannot be built"),
        ("num_attention_heads", -1, "does not run"),
    ],
)
def test_a_stored_configuration_that_is_wrong_is_refused(tmp_path, key, value, cause):
    whole = Archive.read(FROZEN / "words-transformer-1.safetensors", "model")
    facts = json.loads(whole.arrays[name := "features.transformer.facts"].tobytes())
    facts["config"][key] = value
    arrays = {**whole.arrays, name: np.frombuffer(json.dumps(facts).encode(), np.uint8)}
    Archive("model", whole.header, arrays).write(tmp_path / "model")
    with pytest.raises(seqlabel.ModelError, match=f"damaged: its transformer {cause}"):
        seqlabel.load(tmp_path / "model")
