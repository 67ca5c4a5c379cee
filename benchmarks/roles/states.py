"""What a frozen transformer makes of each token. To tune it would take many times as long."""

import itertools
from collections.abc import Sequence

import numpy as np
import torch

from benchmarks import cache
from seqlabel.arrays import Floats, offsets_of
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import code_points, text_of

TRANSFORMERS = {"en": "FacebookAI/roberta-base", "zh": "google-bert/bert-base-chinese"}
_LAYERS = {"en": 6, "zh": 4}  # the first so many run
_SUMMED = 3  # the last of those, whose states are added
_PIECES = 768  # in a batch


def states(language: str, sentences: Sequence[Sequence[str]]) -> Floats:
    """Return [token, width] in half precision: the mean over each token's pieces."""
    path = cache.path_for(f"{language}-roles-states", [_LAYERS[language], sentences], ".npy")
    if not path.exists():
        np.save(path, _computed(language, sentences))
    return np.load(path, mmap_mode="r")


@torch.inference_mode()
def _computed(language: str, sentences: Sequence[Sequence[str]]) -> Floats:
    from transformers import AutoModel, AutoTokenizer, logging  # slow, and seldom needed

    name = TRANSFORMERS[language]
    logging.set_verbosity_error()  # it would list each layer that is left out
    tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    body = AutoModel.from_pretrained(
        name, num_hidden_layers=_LAYERS[language], dtype=torch.bfloat16
    )
    simplify = Normaliser.keeping_case().table.take if language == "zh" else np.asarray
    words = [[text_of(simplify(code_points(token))) for token in each] for each in sentences]
    pieces = tokenizer(words, is_split_into_words=True, truncation=True)
    ids, offsets = pieces["input_ids"], offsets_of(np.array([len(each) for each in sentences]))
    found = np.zeros((offsets[-1], body.config.hidden_size), np.float16)
    by_length = sorted(range(len(ids)), key=lambda index: len(ids[index]))
    for length, group in itertools.groupby(by_length, lambda index: len(ids[index])):
        while batch := list(itertools.islice(group, _PIECES // length)):
            layers = body(torch.tensor([ids[each] for each in batch]), output_hidden_states=True)
            for index, own in zip(batch, sum(layers.hidden_states[-_SUMMED:]).float(), strict=True):
                owners = np.array(pieces.word_ids(index), float)
                shares = torch.tensor(owners == np.arange(len(words[index]))[:, None]).float()
                means = shares @ own / shares.sum(1, keepdim=True).clamp(min=1)
                found[offsets[index] : offsets[index + 1]] = means.numpy()
    return found
