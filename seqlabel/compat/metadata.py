"""What the splitters for LangChain and LlamaIndex share: their defaults, and a chunk's metadata."""

from seqlabel.chunking import Passage

MODEL, SIZE = "sentences-open", 1000
START, END = "start_index", "end_index"


def metadata_of(passage: Passage) -> dict[str, int | str]:
    """Return a passage's place. The headings are one string, as many vector stores take no list."""
    return {START: passage.start, END: passage.end, "headings": " > ".join(passage.headings)}
