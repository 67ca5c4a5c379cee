"""How a program of ours writes to the console, and how it ends."""

import codecs
import contextlib
import errno
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from seqlabel.errors import InputWarning, SeqlabelError

_ESCAPE = "seqlabel.escape"


@contextlib.contextmanager
def as_program() -> Iterator[None]:
    """Results are UTF-8, a mistake or a warning gets one line, and Ctrl-C or a closed pipe none."""
    # A daemon may start us with these closed.
    sys.stdin = sys.stdin or open(os.devnull, encoding="utf-8")  # noqa: SIM115
    sys.stdout = sys.stdout or open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    codecs.register_error(_ESCAPE, _escape)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=_ESCAPE, newline="\n")
    if isinstance(sys.stderr, io.TextIOWrapper) and sys.stderr.encoding in ("ascii", "utf-8"):
        sys.stderr.reconfigure(encoding="utf-8", errors=_ESCAPE)
    usual = warnings.formatwarning
    warnings.formatwarning = lambda message, category, *place, **more: (
        f"seqlabel: warning: {message}\n"
        if issubclass(category, InputWarning)
        else usual(message, category, *place, **more)
    )
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except SeqlabelError as error:
        sys.exit(f"seqlabel: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except MemoryError:
        sys.exit("seqlabel: memory ran out. Give less at a time, or shorter lines.")
    except OSError as error:
        # Python would otherwise try to flush standard output again, and complain, as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1 if _is_closed_pipe(error) else f"seqlabel: {error}")


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument, with no file's name."""
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return is_invalid or isinstance(error, BrokenPipeError)


def _escape(error: Any) -> tuple[str | bytes, int]:
    """The bytes of a file's name go out as they came in. Other surrogates are spelled out."""
    try:
        return codecs.lookup_error("surrogateescape")(error)
    except UnicodeError:
        return codecs.backslashreplace_errors(error)
