"""Chunks a document for retrieval (RAG), finds a passage, and cites it by its offsets."""

import seqlabel

DOCUMENT = """# Kettle

## Use

Fill it to the mark. Close the lid, and press the switch.

## Care

Unplug it first. To remove scale, boil vinegar in it and rinse it twice.
"""


def words(text: str) -> list[str]:
    return text.lower().replace(",", " ").replace(".", " ").split()


passages = seqlabel.passages(DOCUMENT, 20, length=lambda text: len(words(text)))
question = set(words("How do I remove scale"))
best = max(passages, key=lambda passage: len(question & set(words(passage.text))))
print(f"{' > '.join(best.headings)}, characters {best.start} to {best.end}:\n{best.text}")
