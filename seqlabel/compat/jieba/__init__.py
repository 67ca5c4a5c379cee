"""jieba's interface with seqlabel's cuts: `import seqlabel.compat.jieba as jieba`.

As in jieba, the functions are the methods of one shared tokenizer, `dt`. No model is loaded until
the first of them needs it. docs/jieba.md lists what differs.
"""

import importlib
import os
from types import ModuleType
from typing import TYPE_CHECKING

from seqlabel.compat.jieba.tokenizer import Tokenizer, default_logger, dt
from seqlabel.errors import OptionError

if TYPE_CHECKING:
    from seqlabel.compat.jieba import analyse, posseg

__all__ = [
    "Tokenizer",
    "add_word",
    "analyse",
    "cut",
    "cut_for_search",
    "default_logger",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "get_FREQ",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "posseg",
    "setLogLevel",
    "set_dictionary",
    "set_model",
    "suggest_freq",
    "tokenize",
    "user_word_tag_tab",
]
__version__ = "0.42.1"  # of the jieba whose interface this is

add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_FREQ = dt.get_FREQ
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
set_model = dt.set_model
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize
user_word_tag_tab = dt.user_word_tag_tab


def __getattr__(name: str) -> ModuleType:
    if name not in ("analyse", "posseg"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")


def setLogLevel(log_level: int | str) -> None:
    default_logger.setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """Let `dt` share out the lines of a long text among threads, by default one for each core."""
    if processnum is not None and processnum < 1:
        raise OptionError(f"processnum is {processnum}; expected 1 or more.")
    dt.threads = processnum or os.cpu_count() or 1


def disable_parallel() -> None:
    dt.threads = 1


def enable_paddle() -> None:
    """Every cut is a network's already, so there is nothing to install or to switch on."""
    default_logger.debug("Paddle is not used: use_paddle=True gives the usual cuts and tags.")
