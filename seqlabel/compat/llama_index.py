"""`seqlabel.passages` as a node parser for LlamaIndex."""

from collections.abc import Callable, Sequence, Sized
from typing import Any

from seqlabel.chunking import check_sizes, passages
from seqlabel.compat.metadata import END, MODEL, SIZE, START, metadata_of
from seqlabel.errors import MissingExtraError
from seqlabel.loading import load

try:
    from llama_index.core.bridge.pydantic import Field
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, MetadataMode
    from llama_index.core.utils import get_tokenizer, get_tqdm_iterable
except ModuleNotFoundError as error:
    raise MissingExtraError.of("llama-index-core", "llama-index") from error


class PassageNodeParser(NodeParser):  # type: ignore[misc]
    """Cuts documents at headings, paragraphs and sentences. Each node's metadata has its
    `start_index`, `end_index` and `headings`. Sizes are in the tokens of `tokenizer`."""

    chunk_size: int = SIZE
    chunk_overlap: int = 0
    tokenizer: Callable[[str], Sized] | None = Field(default=None, exclude=True)
    model: str = MODEL

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        check_sizes(self.chunk_size, self.chunk_overlap)

    @classmethod
    def class_name(cls) -> str:
        return "PassageNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        model, tokenize, parsed = load(self.model), self.tokenizer or get_tokenizer(), []
        for source in get_tqdm_iterable(nodes, show_progress, "Parsing nodes"):
            found = passages(
                source.get_content(MetadataMode.NONE),
                self.chunk_size,
                overlap=self.chunk_overlap,
                length=lambda text: len(tokenize(text)),
                model=model,
            )
            own = build_nodes_from_splits([each.text for each in found], source, None, self.id_func)
            for node, passage in zip(own, found, strict=True):
                node.metadata = metadata_of(passage)
                # Offsets mean nothing to an embedding or to an LLM.
                node.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, START, END]
                node.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, START, END]
            parsed += own
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], *rest: Any) -> list[BaseNode]:
        """LlamaIndex finds offsets by searching, which errs where a document repeats itself."""
        super()._postprocess_parsed_nodes(nodes, *rest)  # in place
        for node in nodes:
            node.start_char_idx, node.end_char_idx = node.metadata[START], node.metadata[END]
        return nodes
