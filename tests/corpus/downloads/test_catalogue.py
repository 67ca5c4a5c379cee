import re
from pathlib import Path

import pytest

from seqlabel.corpus.downloads import folder
from seqlabel.corpus.downloads.catalogue import CATALOGUE
from seqlabel.tasks import TASKS

MANUAL = Path(__file__).parents[3] / "docs" / "corpora.md"


@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
class TestEntry:
    def test_it_is_complete_and_documented(self, entry):
        assert {*entry.tasks} <= {*TASKS, "vectors"}
        assert entry.needs in (None, *CATALOGUE)
        assert "test" in entry.files
        for file in entry.files.values():
            digits = {"sha256": 64, "git blob id": 40}[file.checksum.kind]
            assert re.fullmatch(f"[0-9a-f]{{{digits}}}", file.checksum.value)
            assert file.addresses
        assert f"| `{entry.name}` |" in MANUAL.read_text(encoding="utf-8")

    def test_the_benchmarks_copies_have_its_checksums(self, corpora, entry):
        files = [*entry.files.values(), *(entry.stand_in or ())[:1]]
        if not (present := [file for file in files if folder.find(entry, file)]):
            pytest.skip(f"SEQLABEL_DATA lacks {entry.name}")
        assert all(folder.verified(entry, file) for file in present)
