"""An encoder in Hugging Face's format, by its name on the hub or by its folder.

Only `Pretrained.fetch` and `Pretrained.weights` read that source, and no code in it is ever run.
"""

import contextlib
import importlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlabel.arrays import Arrays
from seqlabel.errors import Inconsistent, MissingExtraError, OptionError

MAX_LAYERS = 1000

# These would name code to fetch, or say how it was once held and called on another machine.
_NOT_KEPT = (
    *("_", "auto_map", "attn_implementation", "quantization", "dtype", "torch_dtype"),
    *("chunk_size", "output_attentions", "output_hidden_states"),
)


@dataclass(frozen=True)
class Pretrained:
    """A transformer's tokenizer and configuration, as a model file keeps them."""

    tokenizer_json: str
    config: Mapping[str, Any]
    opening: tuple[int, ...]  # the special pieces before a text
    closing: tuple[int, ...]
    unknown: int
    room: int  # for pieces between them

    @classmethod
    def fetch(cls, source: str, layers: int) -> "Pretrained":
        """Read an encoder from the hub or a folder. Keep its first `layers`, or all for 0."""
        with _reading(source) as library:
            config = library.AutoConfig.from_pretrained(source, trust_remote_code=False)
            wrapper = library.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        is_encoder = hasattr(config, "num_hidden_layers") and not config.is_encoder_decoder
        if not (is_encoder and hasattr(wrapper, "backend_tokenizer")):
            raise OptionError(
                f"{source} is a {config.model_type} model; expected an encoder of text, such as "
                "BERT, with a tokenizer that gives offsets."
            )
        if len(wrapper) <= len(wrapper.all_special_ids):
            raise OptionError(f"{source} has no vocabulary. Save its tokenizer in that folder too.")
        if layers > config.num_hidden_layers:
            raise OptionError(
                f"layers is {layers}, but {source} has {config.num_hidden_layers}. Ask for fewer."
            )
        config.num_hidden_layers = layers = layers or config.num_hidden_layers
        table = json.loads(config.to_json_string(use_diff=False))
        if table.get("layer_types"):
            table["layer_types"] = table["layer_types"][:layers]

        sample = wrapper("a", return_special_tokens_mask=True)
        ids, own = sample.input_ids, np.flatnonzero(np.logical_not(sample.special_tokens_mask))
        opening, closing = tuple(ids[: own[0]]), tuple(ids[own[-1] + 1 :])
        # RoBERTa's positions begin at 2.
        longest = min(wrapper.model_max_length, table.get("max_position_embeddings", 514) - 2)
        room, unknown = longest - len(opening + closing), wrapper.unk_token_id or 0
        text = wrapper.backend_tokenizer.to_str()
        return cls(text, _plain(table), opening, closing, unknown, room)

    def arrays(self) -> Arrays:
        facts = {name: value for name, value in vars(self).items() if name != "tokenizer_json"}
        texts = {"tokenizer": self.tokenizer_json, "facts": json.dumps(facts)}
        return {name: np.frombuffer(text.encode(), np.uint8) for name, text in texts.items()}

    @classmethod
    def restore(cls, arrays: Arrays) -> "Pretrained":
        if arrays.keys() != {"tokenizer", "facts"}:
            raise Inconsistent("its transformer's arrays are not those expected")
        facts = json.loads(arrays["facts"].tobytes())
        facts |= {name: tuple(facts[name]) for name in ("opening", "closing")}
        found = cls(arrays["tokenizer"].tobytes().decode(), **facts)
        specials = (*found.opening, *found.closing, found.unknown)
        limit = found.config.get("max_position_embeddings", 514) - len(specials) + 1
        if not (0 < found.room <= limit and all(each in range(found.size) for each in specials)):
            raise Inconsistent("its transformer's special pieces or length do not fit")
        if found.config["num_hidden_layers"] > MAX_LAYERS:  # even their shapes would take long
            raise Inconsistent("its transformer has too many layers")
        return found

    @property
    def size(self) -> int:
        return int(self.config["vocab_size"])

    def tokenizer(self) -> Any:
        """Return a tokenizer that never truncates, and reads `[SEP]` in a text as plain text."""
        library = _imported("tokenizers")
        try:
            tokenizer = library.Tokenizer.from_str(self.tokenizer_json)
        except Exception:  # it raises nothing narrower
            raise Inconsistent("its transformer's tokenizer cannot be read") from None
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        return tokenizer

    def untrained(self) -> Any:
        """Build the encoder's torch module, with random weights."""
        library = _imported("transformers")
        with as_option_error("its transformer cannot be built"):
            return _bare(library.AutoModel.from_config(self._config(), trust_remote_code=False))

    def weights(self, source: str) -> Mapping[str, Any]:
        """Return the encoder's pre-trained state dict."""
        with _reading(source) as library:
            module, notes = library.AutoModel.from_pretrained(
                source, config=self._config(), trust_remote_code=False, output_loading_info=True
            )
        state: Mapping[str, Any] = _bare(module).state_dict()
        if missing := sorted(state.keys() & set(notes["missing_keys"])):
            raise OptionError(f"{source} lacks the weights {missing[0]}. Name a whole encoder.")
        return state

    def _config(self) -> Any:
        return _imported("transformers").AutoConfig.for_model(**_plain(self.config))


def _plain(config: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in config.items() if not key.startswith(_NOT_KEPT)}


def _bare(module: Any) -> Any:
    """Remove an encoder's pooling layer, which nothing here would train."""
    if getattr(module, "pooler", None) is not None:
        module.pooler = None
    return module


@contextlib.contextmanager
def as_option_error(failure: str, remedy: str = "") -> Iterator[None]:
    """Raise OptionError for any exception: transformers has many for a wrong configuration."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise OptionError(f"{failure}: {cause} {remedy}".strip()) from None


@contextlib.contextmanager
def _reading(source: str) -> Iterator[Any]:
    """Yield transformers with its log off, as it would list each weight that we leave out."""
    library = _imported("transformers")
    log = library.logging
    verbosity, has_bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    remedy = "Expected its name on the Hugging Face hub, or a folder from `save_pretrained`."
    try:
        with as_option_error(f"cannot read the transformer {source!r}", remedy):
            yield library
    finally:
        log.set_verbosity(verbosity)
        if has_bars:
            log.enable_progress_bar()


def _imported(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ImportError as error:
        raise MissingExtraError.of(package, "transformer") from error
