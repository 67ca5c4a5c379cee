"""jieba's interface with seqlabel's cuts: `import seqlabel.compat.jieba as jieba`.

As in jieba, the functions are the methods of one shared tokenizer, `dt`. No model is loaded until
the first of them needs it. docs/jieba.md lists what differs.
"""

import importlib
import logging
import os
import re
import sys
from types import ModuleType
from typing import TYPE_CHECKING

from seqlabel.compat.jieba._compat import (
    PY2,
    _get_abs_path,
    iteritems,
    iterkeys,
    itervalues,
    resolve_filename,
    strdecode,
    string_types,
    text_type,
    xrange,
)
from seqlabel.compat.jieba.tokenizer import Tokenizer, default_logger, dt
from seqlabel.errors import OptionError

if TYPE_CHECKING:
    from seqlabel.compat.jieba import analyse, finalseg, posseg

__all__ = [
    "DEFAULT_DICT",
    "DEFAULT_DICT_NAME",
    "PY2",
    "Tokenizer",
    "_get_abs_path",
    "add_word",
    "analyse",
    "calc",
    "cut",
    "cut_for_search",
    "default_logger",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "finalseg",
    "get_DAG",
    "get_FREQ",
    "get_dict_file",
    "initialize",
    "install",
    "iteritems",
    "iterkeys",
    "itervalues",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "log_console",
    "logging",
    "posseg",
    "re_eng",
    "re_han_default",
    "re_skip_default",
    "re_userdict",
    "resolve_filename",
    "setLogLevel",
    "set_dictionary",
    "set_model",
    "strdecode",
    "string_types",
    "suggest_freq",
    "text_type",
    "tokenize",
    "user_word_tag_tab",
    "xrange",
]
__version__ = "0.42.1"  # of the jieba whose interface this is

_SUBMODULES = ("analyse", "finalseg", "posseg")

# Dependents read these. Nothing here does, so to change them has no effect.
DEFAULT_DICT, DEFAULT_DICT_NAME = None, "dict.txt"
log_console = logging.StreamHandler()
re_eng = re.compile("[a-zA-Z0-9]")
re_han_default = re.compile(r"([\u4e00-\u9fd5a-zA-Z0-9+#&._%-]+)")
re_skip_default = re.compile(r"(\r\n|\s)")
re_userdict = re.compile("^(.+?)( [0-9]+)?( [a-z]+)?$")

add_word = dt.add_word
calc = dt.calc
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_DAG = dt.get_DAG
get_dict_file = dt.get_dict_file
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
    if name not in _SUBMODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")


def install() -> None:
    """Make every later `import jieba` in this process give this layer, in any package.

    Raises:
        OptionError: if jieba has been imported, as its importers would keep cutting with it.
    """
    if sys.modules.get("jieba") not in (None, sys.modules[__name__]):
        raise OptionError(
            "jieba has been imported already, and what imported it would go on using it. Call "
            "install() before importing any package that uses jieba."
        )
    for name in _SUBMODULES:
        __getattr__(name)
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(f"{__name__}."):
            sys.modules[name.replace(__name__, "jieba")] = module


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
