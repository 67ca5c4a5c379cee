"""The splitters, in LangChain and LlamaIndex themselves."""

import pickle

import pytest

import seqlabel

pytestmark = pytest.mark.dependents

# It repeats itself, so that a search for a passage's text would find the wrong place.
TEXT = "# 水壶\r\n\r\n## Use\r\n\r\nFill it. 先加水。 Fill it.\r\n\r\nFill it.\r\n\r\n"
TEXT += "## Care\r\n\r\n先断电。"
SIZE = 38


def expected(size=SIZE, **options):
    return [
        (each.text, {"start_index": each.start, "end_index": each.end, "headings": headings})
        for each in seqlabel.passages(TEXT, size, model="sentences-open", **options)
        for headings in [" > ".join(each.headings)]
    ]


def test_langchain():
    from langchain_core.documents import Document

    from seqlabel.compat.langchain import PassageSplitter

    splitter = pickle.loads(pickle.dumps(PassageSplitter(SIZE, 10, add_start_index=True)))
    sources = [Document(TEXT, metadata={"tags": []}), Document(" ")]
    chunks = splitter.transform_documents(sources)
    assert [(each.page_content, each.metadata) for each in chunks] == [
        (text, {"tags": [], **place}) for text, place in expected(overlap=10)
    ]
    assert chunks[-1].metadata["headings"] == "水壶 > Care"
    assert chunks[0].metadata["tags"] is not chunks[1].metadata["tags"]

    def in_bytes(text):
        return len(text.encode())

    found = PassageSplitter(SIZE, length_function=in_bytes).split_text(TEXT)
    assert found == [text for text, _ in expected(length=in_bytes)]
    with pytest.raises(seqlabel.OptionError, match="overlap is 10"):
        PassageSplitter(10, 10)


def test_llama_index():
    from llama_index.core import Document
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.utils import get_tokenizer

    from seqlabel.compat.llama_index import PassageNodeParser

    source = Document(text=TEXT, metadata={"file": "kettle.md"})
    parser = PassageNodeParser(chunk_size=SIZE, tokenizer=list)
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[source, Document(text="")])
    assert [(each.text, each.metadata) for each in nodes] == [
        (text, {"file": "kettle.md", **place}) for text, place in expected()
    ]
    for node in nodes:
        assert node.start_char_idx == node.metadata["start_index"]
        assert TEXT[node.start_char_idx : node.end_char_idx] == node.text
        assert node.ref_doc_id == source.id_
        assert "_index" not in node.get_content("embed") + node.get_content("llm")
    assert nodes[1].prev_node.node_id == nodes[0].node_id
    assert source.excluded_llm_metadata_keys == []

    restored = pickle.loads(pickle.dumps(PassageNodeParser(chunk_size=12)))
    in_tokens = expected(12, length=lambda text: len(get_tokenizer()(text)))
    assert [each.text for each in restored([source])] == [text for text, _ in in_tokens]
    with pytest.raises(seqlabel.OptionError, match="size is 0"):
        PassageNodeParser(chunk_size=0)
