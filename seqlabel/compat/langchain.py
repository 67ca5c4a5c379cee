"""`seqlabel.passages` as a text splitter for LangChain."""

import copy
from collections.abc import Callable
from typing import Any

from seqlabel.chunking import Passage, check_sizes, passages
from seqlabel.compat.metadata import MODEL, SIZE, metadata_of
from seqlabel.errors import MissingExtraError
from seqlabel.loading import loaded
from seqlabel.model import Model
from seqlabel.paths import AnyPath

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ModuleNotFoundError as error:
    raise MissingExtraError.of("langchain-text-splitters", "langchain") from error


class PassageSplitter(TextSplitter):  # type: ignore[misc]
    """Cuts documents at headings, paragraphs and sentences. Each chunk's metadata has its
    `start_index`, `end_index` and `headings`, whatever `add_start_index` says."""

    def __init__(
        self,
        chunk_size: int = SIZE,
        chunk_overlap: int = 0,
        length_function: Callable[[str], int] = len,
        *,
        add_start_index: bool = True,
        model: Model | AnyPath = MODEL,
    ) -> None:
        check_sizes(chunk_size, chunk_overlap)
        super().__init__(chunk_size, chunk_overlap, length_function)
        self._model = loaded(model)

    def split_text(self, text: str) -> list[str]:
        return [passage.text for passage in self._passages(text)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        return [
            Document(passage.text, metadata=copy.deepcopy(metadata) | metadata_of(passage))
            for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True)
            for passage in self._passages(text)
        ]

    def _passages(self, text: str) -> list[Passage]:
        overlap, length = self._chunk_overlap, self._length_function
        return passages(text, self._chunk_size, overlap=overlap, length=length, model=self._model)
