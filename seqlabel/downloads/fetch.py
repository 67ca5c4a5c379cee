"""Gets the files that a corpus lacks. A file is written only once it has its checksum."""

from pathlib import Path

from seqlabel.downloads import folder, transfer
from seqlabel.downloads.entries import Entry, File, Source
from seqlabel.downloads.transfer import Failure
from seqlabel.errors import InputError, OptionError, OutputError
from seqlabel.store.atomic import check_writable, replacing
from seqlabel.training.progress import Progress


class Fetcher:
    """Asks for each address once, as several files may share an archive."""

    def __init__(self, mirror: str | None, progress: Progress) -> None:
        """A mirror has the file of `https://HOST/PATH` at `MIRROR/HOST/PATH`."""
        if mirror is not None and not mirror.startswith(("http://", "https://", "file://")):
            raise OptionError(
                f"the mirror is {mirror!r}; expected an address that starts with http://, "
                "https:// or file://."
            )
        self._mirror, self._progress = mirror, progress
        self._answers: dict[str, bytes | Failure] = {}

    def get(self, entry: Entry, file: File) -> Path:
        if path := folder.verified(entry, file):
            return path
        path = folder.place_of(entry, file)
        _prepare(path)
        content = self._from_any_source(file, path)
        with replacing(path) as stream:
            stream.write(content)
        return path

    def _from_any_source(self, file: File, path: Path) -> bytes:
        failures: list[str] = []
        for source in map(self._mirrored, file.sources):
            try:
                content = self._from(source, file)
            except Failure as failure:
                failures.append(f"{source.url}: {failure}.")
                continue
            for each in failures:
                self._progress.note(f"warning: {each} {file.name} came from {source.url}.")
            return content
        raise InputError(
            f"cannot get {file.name}. {' '.join(failures)} Try again, name a --mirror, or save a "
            f"copy as {path}."
        )

    def _from(self, source: Source, file: File) -> bytes:
        content, checksum = self._download(source.url), file.checksum
        if source.member:
            content = transfer.unpack(content, source.member)
        if (found := checksum.of(content)) != checksum.value:
            raise Failure(f"the file's {checksum.kind} is {found}; expected {checksum.value}")
        return content

    def _download(self, url: str) -> bytes:
        if url not in self._answers:
            self._progress.note(f"downloading {url}")
            try:
                with self._progress.bar("", 0, 1) as advance:
                    self._answers[url] = transfer.download(url, advance)
            except Failure as failure:
                self._answers[url] = failure
        if isinstance(answer := self._answers[url], Failure):
            raise answer
        return answer

    def _mirrored(self, source: Source) -> Source:
        if self._mirror is None:
            return source
        return source._replace(url=f"{self._mirror.rstrip('/')}/{source.url.partition('://')[2]}")


def _prepare(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        check_writable(path)
    except (OSError, OutputError):
        raise OutputError(
            f"cannot write {path}. Set SEQLABEL_DATA to a folder that you may write in."
        ) from None
