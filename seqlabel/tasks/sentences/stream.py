"""Splits a text that arrives in pieces, with the result that the whole text would give."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seqlabel.errors import OptionError
from seqlabel.runtime.classifier import CompiledClassifier
from seqlabel.tasks.sentences.context import Context
from seqlabel.tasks.sentences.predict import SentencePredictor
from seqlabel.text import markup
from seqlabel.text.records import Records, editable, shifted, spans_of, strings_of, view
from seqlabel.text.span import Span

# The text that is kept is read again with each piece. For the time to stay linear, a piece waits
# for others unless it adds this share of that text: or, past any code block's size, this one.
_SHARE, _LARGE_SHARE = 1 / 2048, 1 / 4
_SHORT = 2048  # characters, which are not worth the work of forgetting


class Stretch(NamedTuple):
    """A block with the spaces round it on its lines, or some sentences of an unfinished one."""

    start: int
    text: str
    opens_block: bool
    sentences: Records | None  # None where the text is a whole block, which has not been split

    def split(self, splitter: SentencePredictor) -> list[str]:
        if self.sentences is None:
            return splitter.split(self.text)
        return strings_of(self.text, self.sentences)

    def spans(self, splitter: SentencePredictor) -> list[Span]:
        """Return the sentences, with offsets into `text`."""
        if self.sentences is None:
            return splitter.spans(self.text)
        return spans_of(self.text, self.sentences, splitter.labels)


class Stretches:
    """Divides a stream into stretches that no further text can change.

    A paragraph is split before its end only while over `patience` of its characters are waiting.
    """

    def __init__(self, splitter: SentencePredictor, patience: int = 0) -> None:
        self._splitter, self._context, self._patience = splitter, Context(splitter), patience
        self._split_lines = splitter.split_lines
        self._unread: list[str] = []
        self._unread_size = 0
        self._text, self._origin = "", 0  # what is kept, and its offset in the whole
        # Offsets in the whole, within the unfinished paragraph:
        self._settled = 0  # up to which its gaps have been judged
        self._done: int | None = None  # up to which it has been given out, if it is begun
        self._held: list[str] = []  # its text from `_done` to `_origin`, where `_done` is earlier
        self._opens = True

    def of(self, pieces: Iterable[str]) -> Iterator[Stretch]:
        for piece in pieces:
            yield from self.push(piece)
        yield from self.close()

    def push(self, piece: str) -> list[Stretch]:
        self._unread.append(piece)
        self._unread_size += len(piece)
        share = _SHARE if len(self._text) < 2 * markup.MAX_CODE else _LARGE_SHARE
        return list(self._read(False)) if self._unread_size > share * len(self._text) else []

    def close(self) -> list[Stretch]:
        return list(self._read(True))

    def _read(self, is_last: bool) -> Iterator[Stretch]:
        piece, self._unread, self._unread_size = "".join(self._unread), [], 0
        text = self._text = self._text + piece
        if not is_last and piece.isprintable() and self._has_no_new_boundary():
            return
        kinds = self._splitter.classifier.kinds_of(text)
        blocks, unfinished = markup.finished_blocks(kinds, self._split_lines, is_last)
        for block in blocks:
            start, end = markup.with_margins(kinds, block.start, block.end)
            if self._done is None:
                yield Stretch(self._origin + start, text[start:end], True, None)
            else:
                yield from self._sentences(text[:end], end, end)
                self._done, self._opens = None, True

        start, end = unfinished
        keep = markup.with_margins(kinds, start, start)[0]
        if end - start > self._patience:
            paragraph, kinds = text[start:end], kinds[start:end]
            known = max(self._settled - self._origin - start, 0)
            if (settled := self._context.settled(paragraph, kinds, known)) > known:
                if self._done is None:
                    self._done = self._origin + keep
                yield from self._sentences(text[:end], start + settled, None, start)
                if restart := self._context.restart(paragraph, kinds, settled):
                    keep = start + restart
        self._forget(keep)

    def _has_no_new_boundary(self) -> bool:
        """A compiled splitter tells this in less time than it takes to find what is settled."""
        if len(self._text) > _SHORT or not isinstance(
            self._splitter.classifier, CompiledClassifier
        ):
            return False
        ends = view(self._splitter.records(self._text))["end"]
        return len(ends) < 2 or bool(ends[-2] <= self._settled - self._origin)

    def _sentences(
        self, text: str, settled: int, end: int | None, start: int = 0
    ) -> Iterator[Stretch]:
        """Give out the sentences of `text[start:]` that end by `settled`, in a stretch that runs
        on to `end` if that is given."""
        assert self._done is not None
        found = view(self._splitter.records(text[start:], weigh=True))
        limits = (self._settled - self._origin - start, settled - start)
        first, stop = found["end"].searchsorted(limits, "right")
        self._settled = self._origin + settled
        if first < stop:
            end = end or start + int(found["end"][stop - 1])
            whole = "".join([*self._held, text[max(self._done - self._origin, 0) : end]])
            records = shifted(found[first:stop].tobytes(), self._origin + start - self._done)
            sentences = editable(records)
            sentences["start"][0] = len(whole) - len(whole.lstrip())
            yield Stretch(self._done, whole, self._opens, sentences.tobytes())
            self._done, self._held, self._opens = self._origin + end, [], False

    def _forget(self, count: int) -> None:
        """Stop reading the first characters, but hold those that have not been given out."""
        if count and self._done is not None:
            self._held.append(self._text[max(self._done - self._origin, 0) : count])
        self._text, self._origin = self._text[count:], self._origin + count


class SentenceStream:
    """Takes a text piece by piece, and returns each sentence as soon as no more text can change it.

    It comes from `Model.open_stream`, and is for one text and one thread.
    """

    def __init__(self, splitter: SentencePredictor) -> None:
        self._splitter = splitter
        self._stretches: Stretches | None = Stretches(splitter)

    def push(self, piece: str) -> list[Span]:
        """Add to the text. Return the sentences that this settles, with offsets into the whole."""
        if not isinstance(piece, str):
            advice = ". Decode bytes with codecs.iterdecode" * isinstance(piece, bytes | bytearray)
            raise TypeError(f"expected a piece as a str, not {type(piece).__name__}{advice}")
        if self._stretches is None:
            raise OptionError("the stream is closed. Open another for the next text.")
        return self._spans(self._stretches.push(piece))

    def close(self) -> list[Span]:
        """End the text, and return its remaining sentences."""
        stretches, self._stretches = self._stretches, None
        return self._spans(stretches.close()) if stretches else []

    def _spans(self, stretches: list[Stretch]) -> list[Span]:
        return [
            Span(each.start + span.start, each.start + span.end, span.text, span.label, span.score)
            for each in stretches
            for span in each.spans(self._splitter)
        ]
