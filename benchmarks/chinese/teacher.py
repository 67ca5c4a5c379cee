"""A teacher of one standard of names and parts of speech: a BiLSTM on top of LAC and the lists.

LAC brings what it learnt from far more text than any gold corpus has, the lists bring three million
words, and BERT's first table brings the characters. The gold says where its standard draws the
lines. The teacher is too large to ship, and reads many times as fast as BERT. The deep teacher
also reads the states of BERT's middle layers.
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from benchmarks import precision
from benchmarks.chinese import bert, lac
from benchmarks.precision import FAST
from benchmarks.projection import Projection
from benchmarks.segmenters import lists
from benchmarks.segmenters.lac import SCALE
from seqlabel.arrays import Bools, Floats, Ints, offsets_of
from seqlabel.chain.chain import Chain
from seqlabel.chain.viterbi import viterbi
from seqlabel.features.token import kinds_of
from seqlabel.nn.crf import CRF
from seqlabel.text import marks as marking
from seqlabel.text.normalise import Normaliser
from seqlabel.text.protect import protect
from seqlabel.text.tags import Segment, Tagset, segments_of
from seqlabel.text.units import CODE_POINTS, code_points
from seqlabel.text.upos import UNIVERSAL

NAMES = Tagset(["LOC", "ORG", "PER"], "BIOES")
UPOS = UNIVERSAL.split()
_HIDDEN, _CHARACTER, _FROM_BERT = 128, 128, 256
_WORDS = 6000  # the commonest have a vector each
_CASED = Normaliser.keeping_case()


class Inputs(NamedTuple):
    """What a teacher reads of texts that lie end to end, without their white space."""

    lengths: Ints  # [text]
    codes: Ints  # [character], as are the rest
    kinds: Ints
    marks: Ints
    facts: Ints
    states: Ints
    tags: Ints
    opens_token: Bools
    by_bert: Floats | None  # its states, which only the deep teacher reads


class Batch(NamedTuple):
    """Texts of about one length. Each is padded with its last character."""

    places: Ints  # [text, time], in the inputs
    is_real: Bools


class Teacher(nn.Module):
    def __init__(self, name: str, *, deep: bool = False) -> None:
        super().__init__()
        self.name = name  # under which its weights and labels are cached
        self.bert = Projection(_FROM_BERT) if deep else None
        self.read = nn.Linear(lac.WIDTH + _CHARACTER, 128)
        self.weigh = nn.Linear(lists.SLOTS * len(lists.FACTS), 64)
        self.tags, self.kinds = nn.Embedding(2 * lac.TAGS, 48), nn.Embedding(5, 16)
        self.recurrence = nn.LSTM(
            256 + deep * _FROM_BERT, _HIDDEN, bidirectional=True, batch_first=True
        )
        self.names = nn.Linear(2 * _HIDDEN, len(NAMES))
        self.crf = CRF(len(NAMES), batch_first=True)
        self.register_buffer("keys", torch.zeros(_WORDS, dtype=torch.int64))  # sorted
        self.ends, self.words = nn.Linear(4 * _HIDDEN, 96), nn.Embedding(_WORDS + 1, 32)
        self.upos = nn.Sequential(nn.Linear(3 * 128, 128), nn.ReLU(), nn.Linear(128, len(UPOS)))
        for table in (self.tags, self.kinds, self.words):
            nn.init.normal_(table.weight, std=0.2)

    def inputs(self, texts: Sequence[str]) -> Inputs:
        squeezed = ["".join(text.split()) for text in texts]
        raw, lengths = code_points("".join(squeezed)), np.array(list(map(len, squeezed)))
        units = lists.NORMALISER.units(raw, lengths)
        marks = marking.view(protect("\n".join(texts)))
        known = kinds_of(_CASED.table[raw]), marks[marks != marking.SPACE], lists.facts_of(units)
        by_bert = bert.character_states(texts) if self.bert else None
        return Inputs(lengths, units.normalised, *known, *lac.tagger().read(squeezed), by_bert)

    def learn(
        self,
        inputs: Inputs,
        names: Sequence[Sequence[Segment]],
        words: Sequence[Sequence[Segment]],
        epochs: int,
    ) -> None:
        """Learn each text's names, and the UPOS of any words that are given."""
        tags = np.concatenate(list(map(NAMES.tags_of, names, inputs.lengths)))
        upos, sizes = np.zeros((2, len(tags)), np.int64)
        for origin, own in zip(offsets_of(inputs.lengths)[:-1], words, strict=True):
            for start, end, label in own:
                upos[origin + start], sizes[origin + start] = UPOS.index(label), end - start
        if sizes.any():
            keys, counts = np.unique(_keys(inputs, sizes.nonzero()[0], sizes), return_counts=True)
            self.keys[:] = torch.from_numpy(np.sort(keys[np.argsort(-counts)[:_WORDS]]))
        if self.bert:
            self.bert.fit(inputs.by_bert[::10])
        random = np.random.default_rng(0)
        batches = [each for _ in range(epochs) for each in _batches(inputs.lengths, 800, random)]
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, 0.006, len(batches), pct_start=0.1, anneal_strategy="linear"
        )
        self.train()
        for batch in batches:
            hidden = self._encode(inputs, batch)
            gold = torch.from_numpy(tags[batch.places]), torch.from_numpy(batch.is_real)
            loss = -self.crf(self.names(hidden), *gold, reduction="token_mean")
            starts, scores = self._score_words(inputs, batch, hidden, sizes)
            if len(starts):
                loss += 0.4 * functional.cross_entropy(scores, torch.from_numpy(upos[starts]))
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1)
            optimiser.step()
            schedule.step()
        self.eval()

    @torch.inference_mode()
    def label(
        self, inputs: Inputs, words: Sequence[str] = ()
    ) -> tuple[list[list[Segment]], list[str]]:
        """Return each text's names, and the UPOS of any words, which must cover the texts."""
        scores = np.empty((len(inputs.codes), len(NAMES)))
        upos, sizes = np.zeros((2, len(scores)), np.int64)
        lengths = np.array([*map(len, words)], np.int64)
        sizes[offsets_of(lengths)[:-1]] = lengths
        for batch in _batches(inputs.lengths, 3000, np.random.default_rng(0)):
            hidden = self._encode(inputs, batch)
            scores[batch.places[batch.is_real]] = self.names(hidden).numpy()[batch.is_real]
            starts, of_words = self._score_words(inputs, batch, hidden, sizes)
            upos[starts] = of_words.argmax(1)
        scores[~NAMES.allowed_tags(inputs.marks)] = -np.inf
        steps = np.pad(self.crf.transitions, (0, 1))
        steps[-1, :-1], steps[:-1, -1] = self.crf.start_transitions, self.crf.end_transitions
        steps[~NAMES.allowed_transitions] = -np.inf
        spelled = np.array(["-".join(pair).strip("-") for pair in NAMES.numbers], object)
        tags = spelled[viterbi(Chain(scores, steps, inputs.lengths))]
        rows = np.split(tags, inputs.lengths.cumsum()[:-1])
        return list(map(segments_of, rows)), [UPOS[number] for number in upos[sizes > 0]]

    def _encode(self, inputs: Inputs, batch: Batch) -> Tensor:
        """Return the vectors [text, time, 2 * _HIDDEN]."""
        flat = batch.places.ravel()
        rows, characters = _character_vectors()
        known = torch.from_numpy(inputs.states[flat]) / SCALE, characters[rows[inputs.codes[flat]]]
        tags = torch.from_numpy(2 * inputs.tags[flat] + inputs.opens_token[flat])
        with precision.autocast():
            parts = [
                self.read(self._thinned(torch.cat(known, 1).to(FAST), 0.15)),
                self.weigh(torch.from_numpy(lists.unpacked(inputs.facts[flat])).to(FAST)),
                self.tags(tags).to(FAST),
                self.kinds(torch.from_numpy(inputs.kinds[flat]).long()).to(FAST),
            ]
            if self.bert:
                own = self.bert.standardised(torch.from_numpy(inputs.by_bert[flat]))
                parts.append(self.bert(self._thinned(own, 0.15)))
            vectors = self._thinned(torch.cat(parts, 1), 0.2).view(*batch.places.shape, -1)
            hidden = self.recurrence(vectors)[0]
        return self._thinned(hidden.flatten(0, 1), 0.25).view(hidden.shape).float()

    def _score_words(
        self, inputs: Inputs, batch: Batch, hidden: Tensor, sizes: Ints
    ) -> tuple[Ints, Tensor]:
        """Return where a batch's words start in the inputs, and their scores [word, UPOS]. `sizes`
        has the length of the word that starts at each character, or 0."""
        firsts = np.flatnonzero(batch.is_real & (sizes[batch.places] > 0))
        starts = batch.places.ravel()[firsts]
        keys = torch.from_numpy(_keys(inputs, starts, sizes))
        ids = torch.searchsorted(self.keys, keys).clamp(max=_WORDS - 1)
        is_known = (self.keys[ids] == keys) & (torch.rand(len(keys)) >= 0.15 * self.training)
        ends = torch.from_numpy(np.column_stack([firsts, firsts + sizes[starts] - 1]))
        with precision.autocast():
            own = self.ends(functional.embedding(ends, hidden.flatten(0, 1)).flatten(1))
            own = torch.cat([own, self.words(ids.where(is_known, _WORDS)).to(FAST)], 1)
            window = torch.cat([own.roll(1, 0), own, own.roll(-1, 0)], 1)
            return starts, self.upos(self._thinned(window, 0.15)).float()

    def _thinned(self, vectors: Tensor, share: float) -> Tensor:
        """Drop out, with one mask for every eight rows: drawing masks is the slow part."""
        if not self.training:
            return vectors
        mask = (torch.rand(-(-len(vectors) // 8), vectors.shape[1]) >= share) / (1 - share)
        return vectors * mask.to(vectors.dtype).repeat(8, 1)[: len(vectors)]


def _keys(inputs: Inputs, starts: Ints, sizes: Ints) -> Ints:
    """Tell words apart by their lengths and their two ends."""
    first, last = inputs.codes[starts], inputs.codes[starts + sizes[starts] - 1]
    return (sizes[starts] * CODE_POINTS + first) * CODE_POINTS + last


def _batches(lengths: Ints, size: int, random: np.random.Generator) -> list[Batch]:
    order = np.argsort(lengths + random.random(len(lengths)))
    starts, batches = offsets_of(lengths), []
    for members in np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // size)) + 1):
        times, own = np.arange(lengths[members].max()), lengths[members, None]
        batches.append(Batch(starts[members, None] + np.minimum(times, own - 1), times < own))
    return [batches[index] for index in random.permutation(len(batches))]


@functools.cache
def _character_vectors() -> tuple[Ints, Tensor]:
    """Return each code point's row, and the principal components of BERT's characters."""
    pieces = Path(hf_hub_download(bert.BERT, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    single = [number for number, piece in enumerate(pieces) if len(piece) == 1]
    with safe_open(hf_hub_download(bert.BERT, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")[single]
    table = functional.normalize(table - table.mean(0))
    table = table @ torch.linalg.eigh(table.T @ table)[1].flip(1)[:, :_CHARACTER]
    rows = np.zeros(CODE_POINTS, np.int64)
    rows[[ord(pieces[number]) for number in single]] = np.arange(1, len(single) + 1)
    return rows, functional.pad(table / table.std() / 2, (0, 0, 1, 0))
