"""`python -m jieba`, flag for flag. It takes argparse, as `-d` and `-p` may go without a value."""

import argparse

from seqlabel.compat import jieba
from seqlabel.console import as_program
from seqlabel.corpus.lines import STANDARD_INPUT, read_lines
from seqlabel.version import __version__

_VERSION = f"Jieba {jieba.__version__} interface of seqlabel {__version__}"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m seqlabel.compat.jieba",
        description="Cut Chinese text into words, with the flags of python -m jieba.",
    )
    add = parser.add_argument
    add("filename", nargs="?", default=STANDARD_INPUT, help="the default is standard input")
    add(
        "-d",
        "--delimiter",
        metavar="DELIM",
        nargs="?",
        default=" / ",
        const=" ",
        help="what goes between words, instead of ' / '; a space if DELIM is left out",
    )
    add(
        "-p",
        "--pos",
        metavar="DELIM",
        nargs="?",
        const="_",
        help="give each word its part of speech, after DELIM or '_'",
    )
    add("-D", "--dict", help="a main dictionary, whose words are preferred")
    add("-u", "--user-dict", help="a file of 'word [frequency] [tag]' to add")
    add("-a", "--cut-all", action="store_true", help="every dictionary word; ignored with -p")
    add("-n", "--no-hmm", action="store_true", help="break up words that the dictionary lacks")
    add("-q", "--quiet", action="store_true", help="accepted; only errors are ever reported")
    add("-V", "--version", action="version", version=_VERSION)
    add("--model", help="a bundled model of words, or a model file, instead of zh-words-open")
    add("--encoding", help="that of the text, where it cannot be recognised")
    return parser


def _run(options: argparse.Namespace) -> None:
    if options.model:
        jieba.set_model(options.model)
    jieba.initialize(options.dict)
    if options.user_dict:
        jieba.load_userdict(options.user_dict)
    for line in read_lines(options.filename, options.encoding):
        if options.pos:
            tokens = [options.pos.join(each) for each in jieba.posseg.cut(line, not options.no_hmm)]
        else:
            tokens = jieba.lcut(line, options.cut_all, not options.no_hmm)
        print(options.delimiter.join(tokens))


def main() -> None:
    with as_program():
        _run(_parser().parse_args())


if __name__ == "__main__":
    main()
