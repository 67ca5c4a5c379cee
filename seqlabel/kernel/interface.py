"""The types of what `module.c` offers. Arrays are C-contiguous; their element types are noted."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from seqlabel.arrays import Floats, Ints


class Trie(Protocol):
    def matches(self, text: str, /) -> bytearray:
        """Every occurrence of a word, as uint32 triples: start, length, value."""


class Network(Protocol):
    def score(self, codes: Ints, sizes: Ints | None, lengths: Ints, out: Floats, /) -> None:
        """Fill `out` (float64 [unit, tag]) for rows of `lengths` (int64) laid end to end.
        The units are tokens of `sizes` (int64) of the `codes` (uint32), or else the codes."""


class Decoder(Protocol):
    def decode(
        self,
        scores: Network | Floats,  # float64 [unit, all of a unit's], which are changed
        text: str,
        marks: bytearray | None,
        bounds: bytes | None,
        tokens: bytes | None,
        weigh: bool,
        /,
    ) -> bytes | None:
        """Return the records of the spans of a `text.rows.Rows`, whose fields these are; or None
        if they are to be weighed, and the scores lie too far apart for the kernel's method."""


class WordSplitter(Protocol):
    """Marks and decodes a whole text in one call. It returns None for what is no `str`, has over
    32,768 characters or has too long a row, and where `Decoder.decode` does."""

    def records(self, text: str, weigh: bool, /) -> bytes | None: ...

    def split(self, text: str, /) -> list[str] | None: ...

    def split_with_spaces(self, text: object, /) -> list[str] | None:
        """Return the words, and between them what `fill_gaps` adds."""

    def split_for_search(self, text: object, words: object, /) -> list[str] | None:
        """Return the same, with what `add_inner_words` adds from a WordList."""


class Splitter(Protocol):
    def split(self, text: str, split_lines: bool, least_odds: float, /) -> list[str]:
        """The text, cut at the ends of paragraphs and at the gaps with at least these log-odds."""

    def pieces(self, text: str, split_lines: bool, least_odds: float, /) -> bytes:
        """The same, as records: start (int64), end (int64), log-odds of the end (float64)."""

    def records(self, text: str, split_lines: bool, least_odds: float, /) -> bytes:
        """The same, as the records of `text.records`."""


class DenseLayer(Protocol):
    """Its vectors are float32 [unit, width], in sequences of `lengths` (int64) laid end to end."""

    def apply(self, vectors: Floats, lengths: Ints, dilation: int, out: Floats, /) -> None:
        """Fill `out` from the window round each unit, of as many vectors as fill the inputs."""

    def recur(self, gates: Floats, lengths: Ints, is_backward: bool, states: Floats, /) -> None:
        """Run an RNN, or an LSTM if the layer has four outputs for each input. A step adds the
        layer's sums for the last state to `gates`. Backward states lie after the forward ones."""


# Its kind, its trie, the length of its n-grams or suffixes, its rows (int16), the weights that
# project them (int16; None if they are folded), and each source's first row (int64) for a lexicon.
Template = tuple[int, Trie | None, int, Ints, Ints | None, Ints | None]


class Kernel(Protocol):
    instruction_set: str

    def Trie(self, steps: Ints, codes: Ints, values: Ints, bigrams: object = ..., /) -> Trie:
        """The unsigned arrays that `text.trie` stores. It takes in the values of `bigrams`, for a
        template of that kind."""

    def Network(
        self,
        normaliser: Ints,  # uint32 [code point]
        templates: Sequence[Template],
        size: int,
        bias: Ints,  # int16 [hidden]
        output: Ints,  # int16 [tag, hidden]
        output_bias: Floats,  # float64 [tag]
        scale: float,
        /,
    ) -> Network: ...

    def Decoder(
        self,
        # float64 [previous tag, tag], with a last row and column for the edge. For words at nested
        # grains, which only a Network can score, one such block for each grain, the finest first.
        transitions: Floats,
        penalties: Floats,  # float64 [a unit's mark * 3 + the next unit's, tag]
        kinds: Ints,  # uint8 [tag], as in `text.tags`
        labels: Ints,  # int32 [tag]
        spaces_end_rows: bool,
        /,
    ) -> Decoder: ...

    def WordSplitter(
        self,
        classes: bytes,  # as for `mark`
        settle: Callable[[str, bytearray], None],  # replaces UNSURE marks
        decoder: object,
        network: object,
        technical: bool,  # whether to `mark_technical`
        longest_row: int,
        /,
    ) -> WordSplitter: ...

    def Splitter(
        self,
        network: object,
        classes: bytes,
        before: int,
        opener: bool,
        sketch: bytes = b"",
        screen: bytes = b"",
        margin: float = 0.0,
        marked_margin: float = 0.0,
        blend: float = 0.0,
        least_unmarked: float = 0.0,
        /,
    ) -> Splitter:
        """A network of token templates, on the windows of `text.windows` at possible ends.

        With the table of `text.markup` as `sketch`, the gaps are those of structure. The weights of
        a `screen` settle those whose log-odds reach `margin` either way, or `marked_margin` after
        an end mark, and have the share `blend` in the log-odds of the others. A gap with no end
        mark is dropped if its log-odds are below `least_unmarked`.
        """

    def DenseLayer(
        self, weights: Ints, terms: Floats, bits: int, levels: int, activation: int, /
    ) -> DenseLayer:
        """`weights` (int16 [output, input]) fit `bits`, and inputs are rounded to 0..`levels`.
        `terms` (float32 [3, output]) are each output's scale, sum of weights and bias."""

    def pool(
        self,
        table: Floats,
        ids: Ints,
        offsets: Ints,
        slots: int,
        is_mean: bool,
        column: int,
        out: Floats,
        /,
    ) -> None:
        """Fill `out` (float32), from `column` on, with the rows of `table` (float16) for each bag
        of `ids` (int32, between int64 `offsets`). The last slot sums all that are left."""

    def code_table(self, starts: Ints, lengths: Ints, targets: Ints, /) -> memoryview:
        """Return the table (uint32 [code point]) of a normaliser's runs (uint32)."""

    def mark(self, text: str, classes: bytes, /) -> bytearray:
        """The marks of `text.protect`, with UNSURE where plain classes do not settle them."""

    def mark_technical(self, text: str, marks: bytearray) -> None:
        """Change the marks as `text.technical` does."""

    def strings(self, text: str, records: bytes, /) -> list[str]:
        """See `text.records.strings_of`."""

    def spans(
        self, text: str, records: bytes, labels: tuple[str, ...], slots: tuple[object, ...], /
    ) -> list[Any]:
        """See `text.records.spans_of`. `slots` are the five descriptors of the class of spans."""

    def relabel(
        self, spans: tuple[Any, ...], label: str, slots: tuple[object, ...], /
    ) -> list[Any]:
        """See `text.records.relabelled`."""

    def spaced_lines(
        self, text: str, records: bytes, lines: bytes, suffixes: tuple[str, ...], /
    ) -> str:
        """Return a line for each of the bounds `lines`: its records, with spaces between them, and
        each with the suffix that its label indexes."""

    def fill_gaps(self, text: str, records: bytes, /) -> bytes:
        """See `text.records.fill_gaps`."""

    def WordList(
        self, trie: object, table: Ints, shift: int, mask: int, frequencies: Floats, added: bool, /
    ) -> object:
        """See `text.word_list`. `table` is uint32 [code point], and `frequencies` are float64."""

    def add_inner_words(self, text: str, records: bytes, /, *lists: object) -> bytes:
        """See `text.inner.with_inner_words`. There are at most four lists."""

    def isolate_added_words(
        self, text: str, marks: bytearray, total: float, /, *lists: object
    ) -> bool:
        """See `compat.jieba.dictionary.Dictionary.isolate_added_words`."""

    def outline(self, text: str, sketches: bytes, /) -> bytes:
        """Return `text.outline.outline` as records, whose labels are the kinds."""

    def pack_passages(
        self,
        text: str,
        sketches: bytes,
        size: int,
        overlap: int,
        min_logit: float,
        gaps: Callable[[str], bytes],
        cut_within: Callable[[int, int, int, int], tuple[int, int]],
        read_heading: Callable[[str], tuple[int, str]],
        shape: tuple[type, tuple[str, ...], str],
        /,
    ) -> list[Any]:
        """Return the passages of `chunking.packer.Packer`, by characters. `shape` has their class,
        the names of its fields, and their label."""

    def word2vec(
        self,
        inputs: Floats,  # float32 [id, width], the width a multiple of 16
        outputs: Floats,  # float32 [unit, width]
        offsets: Ints,  # int64 [unit + 1]
        ids: Ints,  # int32
        noise: Ints,  # uint32 [unit, 2]
        is_cbow: bool,
        window: int,
        negatives: int,
        text: Ints,  # int32
        rate: float,
        seed: int,
        /,
    ) -> None:
        """Change the vectors, as `pretraining.word2vec` describes."""

    # For training. Floats are float32 and ints int64. Scores are [sequence * time, tag], padded.

    def add_rows(self, table: Floats, ids: Ints, places: Ints, sums: Floats, /) -> None:
        """Add row `ids[i]` of `table` to row `places[i]` of `sums`, for each i."""

    def fold_windows(
        self,
        table: Floats,  # [id, width]
        weights: Floats,  # [width, size * hidden], the hidden width a multiple of 16
        ids: Ints,
        owners: Ints,
        time: int,
        sums: Floats,  # [sequence * time, hidden]
        gradients: tuple[Floats, Floats] = ...,
        /,
    ) -> None:
        """Add to `sums`, as `nn.folded` describes. With `gradients`, `sums` is a gradient too, and
        they go from zeros to those of the table and the weights."""

    def read_out(
        self, sums: Floats, weights: Floats, scores: Floats, gradients: Sequence[Floats] = ..., /
    ) -> None:
        """Add `relu(sums) @ weights.T` to `scores`. With `gradients`, `scores` is a gradient too:
        that of the sums is set, and that of the weights is added to."""

    def softmax_loss(
        self, scores: Floats, gold: Ints, lengths: Ints, smoothing: float, gradient: Floats, /
    ) -> float:
        """Return the loss of `nn.objectives.Softmax`, and fill in its gradient but for the
        padding's. `gold` is uint8, and shaped as the scores."""

    def crf_losses(
        self, scores: Floats, lengths: Ints, steps: Floats, paths: Ints | None, /, *out: Floats
    ) -> None:
        """Fill the three results of `nn.posteriors.losses`. `steps` are float64 transitions. Where
        the scores of a sequence lie too far apart for this method, its loss is NaN."""

    # A chain is float64 scores [unit, all of a unit's], int64 lengths, and float64 transitions.

    def viterbi(self, scores: Floats, lengths: Ints, transitions: Floats, out: Ints, /) -> None:
        """Fill `out` (int32) with the best tags."""

    def n_best(
        self, scores: Floats, lengths: Ints, transitions: Floats, paths: Ints, totals: Floats, /
    ) -> None:
        """Fill `paths` (int32 [unit, n]) and their scores `totals` (float64 [sequence, n])."""

    def posterior(
        self, scores: Floats, lengths: Ints, transitions: Floats, /, *out: Floats
    ) -> None:
        """Fill five float64 matrices, as `chain.posterior` has them. Where the scores of a sequence
        lie too far apart for this method, its log Z is NaN."""
