"""Prints who and what a text names, and who did what in it."""

import seqlabel

document = seqlabel.analyze("Ada Lovelace sent her notes to London. 李明昨天访问了北京大学。")
for entity in document.entities:
    print(entity.label, entity.text, entity.start, entity.end)
for frame in document.roles:
    print(frame.predicate.text, {each.label: each.text for each in frame.arguments})
