"""Tiny transformers with random weights, in folders such as `save_pretrained` writes."""

import functools
import string
import tempfile
from pathlib import Path

import torch

from tests import toy

SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_KNOWN = {*"".join(toy.WORDS), *"。足球比赛股票", *string.ascii_letters, *string.digits, *".,!"}
PIECES = [
    *SPECIALS,
    *sorted(_KNOWN),
    *(f"##{each}" for each in string.ascii_letters + string.digits),
]
PIECES += ["the", "baker", "##ing", "play", "12"]
POSITIONS = 34

_FOLDER = functools.cache(tempfile.TemporaryDirectory)


@functools.cache
def transformer(family="bert"):
    """BERT has word pieces, and RoBERTa has bytes."""
    import tokenizers
    import transformers

    if family == "roberta":
        bytes_ = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *bytes_, "th", "the", "Ġthe"]
        merges = [("t", "h"), ("th", "e"), ("Ġ", "the")]
        tokenizer = transformers.RobertaTokenizer(vocab=_numbered(pieces), merges=merges)
    else:
        tokenizer = transformers.BertTokenizer(vocab=_numbered(PIECES), do_lower_case=False)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 16, "max_position_embeddings": POSITIONS}
    config = transformers.AutoConfig.for_model(family, vocab_size=len(tokenizer), **sizes)
    folder = Path(_FOLDER().name, family)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def embedder(family="bert", **options):
    return {"model": transformer(family), "width": 16, "rate": 0.3, "bfloat16": False, **options}


def _numbered(pieces):
    return {piece: number for number, piece in enumerate(pieces)}
