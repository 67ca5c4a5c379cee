"""Groups the spans on which gold and model disagree into errors, and names the kind of each."""

from dataclasses import dataclass, field

from seqlabel.tasks.base.evaluate import Comparison, segment_of
from seqlabel.text.span import Span

KINDS = {
    "missed": "The model has nothing here.",
    "false": "The gold has nothing here.",
    "label": "The ends are right, and the label is wrong.",
    "split": "The model cuts one span into several.",
    "joined": "The model makes one span of several.",
    "boundary": "The spans overlap, and their ends differ.",
}


@dataclass
class Difference:
    """A stretch of text that wrong and missing spans cover, each overlapping another."""

    start: int
    end: int
    gold: list[Span] = field(default_factory=list)
    found: list[Span] = field(default_factory=list)

    @property
    def kind(self) -> str:
        if not (self.gold and self.found):
            return "missed" if self.gold else "false"
        whole = (self.start, self.end)
        if any((own[0].start, max(s.end for s in own)) != whole for own in (self.gold, self.found)):
            return "boundary"
        kinds = {(True, True): "label", (True, False): "split", (False, True): "joined"}
        return kinds.get((len(self.gold) == 1, len(self.found) == 1), "boundary")

    @property
    def labels(self) -> set[str]:
        return {span.label for span in self.gold + self.found}


def differences(comparison: Comparison) -> list[Difference]:
    """Return the errors of a comparison, in the order of the text."""
    gold, found = ({segment_of(s): s for s in own} for own in (comparison.gold, comparison.found))
    groups: list[Difference] = []
    for segment in sorted(gold.keys() ^ found.keys()):
        if not groups or groups[-1].end <= segment.start:
            groups.append(Difference(segment.start, segment.end))
        last = groups[-1]
        last.end = max(last.end, segment.end)
        if segment in gold:
            last.gold.append(gold[segment])
        else:
            last.found.append(found[segment])
    return groups
