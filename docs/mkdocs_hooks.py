"""Hooks for MkDocs, which lay the site out as the repository is and write the command reference.

With one layout, a relative link works both on the site and in the repository.
"""

from pathlib import Path

import typer
from mkdocs.structure.files import File, Files

from seqlabel import cli

_ROOT = Path(__file__).parents[1]
# The pages, and the files that a page may link to.
_PUBLISHED = """README*.md LICENSE docs/**/*.md docs/**/*.png examples/*.py resources/NOTICE.md
resources/licences/*"""


def on_files(files, config):
    of_theme = [each for each in files if each.src_dir != config.docs_dir]
    paths = [path for pattern in _PUBLISHED.split() for path in sorted(_ROOT.glob(pattern))]
    place = str(_ROOT), config.site_dir, config.use_directory_urls
    return Files([*of_theme, *(File(str(path.relative_to(_ROOT)), *place) for path in paths)])


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri != "docs/reference/commands.md":
        return markdown
    program = typer.main.get_command(cli.application())
    return "\n".join([markdown, *_command_sections(program, "seqlabel")])


def _command_sections(group, prefix):
    """Yield the lines that describe each command of a group, as its `--help` does."""
    for word, command in group.commands.items():
        name = f"{prefix} {word}"
        if hasattr(command, "commands"):
            yield from _command_sections(command, name)
            continue
        context = typer.Context(command, help_option_names=[])
        yield f"\n## {name}\n\n{_as_text(command.help)}\n"
        yield f"```sh\n{name} {' '.join(command.collect_usage_pieces(context))}\n```\n"
        yield "| argument | meaning |\n|---|---|"
        for flag, meaning in filter(None, (p.get_help_record(context) for p in command.params)):
            yield f"| `{flag}` | {_as_text(' '.join(meaning.split()))} |"


def _as_text(text):
    return text.translate({ord(each): f"&#{ord(each)};" for each in "&<>|*[]\\"})
