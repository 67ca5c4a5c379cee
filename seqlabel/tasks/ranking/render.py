"""The output formats of `seqlabel rank`."""

from seqlabel.corpus.writing import as_field, json_of
from seqlabel.tasks.ranking import Candidate


def as_text(query: str, candidate: Candidate) -> str:
    fields = (query, candidate.text, f"{candidate.score:.4f}")
    return "\t".join(map(as_field, fields))


def as_jsonl(query: str, candidate: Candidate) -> str:
    fields = {"index": candidate.index, "document": candidate.text, "score": candidate.score}
    return json_of({"query": query} | fields)


FORMATS = {"text": as_text, "jsonl": as_jsonl}
