"""Shows how training goes, on standard error, to those who ask."""

import contextlib
import warnings
from collections.abc import Callable, Iterator

import rich.progress
from rich.console import Console


class Progress:
    def __init__(self, is_shown: bool) -> None:
        self._console = Console(stderr=True, quiet=not is_shown, markup=False, highlight=False)

    def note(self, message: str) -> None:
        self._console.print(message, soft_wrap=True, emoji=False)

    def warn(self, message: str) -> None:
        """Say what no caller should miss: as a Python warning, if progress is not shown."""
        if self._console.quiet:
            warnings.warn(message, stacklevel=2)
        self.note(f"warning: {message}")

    @contextlib.contextmanager
    def bar(self, title: str, done: int, total: int | None) -> Iterator[Callable[[float], None]]:
        """Yield the function that advances the bar. Only a terminal gets one."""
        if self._console.quiet or not self._console.is_terminal:
            yield lambda _: None
            return
        with rich.progress.Progress(console=self._console, transient=True) as progress:
            task = progress.add_task(title, completed=done, total=total)
            yield lambda amount: progress.advance(task, amount)
