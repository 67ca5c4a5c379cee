"""The options that several commands take."""

from typing import Annotated

import typer

Encoding = Annotated[
    str | None,
    typer.Option(help="Encoding of the input, such as gb18030 or big5. Default: from the content."),
]
CorpusFormat = Annotated[
    str | None,
    typer.Option("--format", help="spaced, tagged or conllu. Default: from the content."),
]
UserWords = Annotated[
    str | None, typer.Option(metavar="FILE", help="Words that always come out whole, one a line.")
]
PreferredWords = Annotated[
    str | None, typer.Option(metavar="FILE", help="Words that the model favours where they fit.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
