"""What the scripts that build character tables share."""

import sys
from pathlib import Path

from seqlabel import bundled

HAN = (range(0x3400, 0xA000), range(0xF900, 0xFB00), range(0x20000, 0x32400))


def write(name: str, comment: list[str], lines: list[str]) -> None:
    heading = [f"# {line}" for line in (*comment, f"Written by scripts/{Path(sys.argv[0]).name}.")]
    (bundled.TABLES / name).write_text("\n".join([*heading, *lines, ""]), encoding="utf-8")
