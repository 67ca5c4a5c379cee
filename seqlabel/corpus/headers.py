"""The names that a table's header may give to its fields, and whether a first row is a header."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from seqlabel.corpus.formats import Row

_NOT_READ = re.compile(r"|id|idx|index|no|.*[_ ]id|[qd]id|docid|编号|序号|unnamed: 0")
_LANGUAGES = re.compile(
    "ar|de|en|es|fr|it|ja|ko|pt|ru|zh|cn|arabic|german|english|spanish|french|italian|japanese|"
    "korean|portuguese|russian|chinese|[中英法德日韩俄汉][文语]"
)
_WORD = re.compile(r"[\w.-]{0,24}")


class Field(NamedTuple):
    name: str
    synonyms: str  # with spaces between them. Of two that a header has, the earlier counts.
    is_optional: bool = False

    @property
    def names(self) -> list[str]:
        return [self.name, *self.synonyms.split()]

    def columns_in(self, header: Sequence[str]) -> list[int]:
        """Those that have one of its names, and then those such as `text_a` and 新闻标题."""
        cells = list(enumerate(header))
        exact = [column for name in self.names for column, cell in cells if cell == name]
        return exact + [column for column, cell in cells if self._is_part_of(cell)]

    def _is_part_of(self, cell: str) -> bool:
        if not (is_read(cell) and _WORD.fullmatch(cell)):
            return False
        wide = tuple(name for name in self.names if not name.isascii())
        return bool({*cell.split("_")} & {*self.names}) or (len(cell) < 7 and cell.endswith(wide))


LABEL = Field("label", "labels class category topic sentiment intent tag target y 标签 类别 分类")
TEXT = Field(
    "text", "sentence content review comment message tweet title headline 文本 内容 句子 评论 标题"
)
QUERY = Field("query", "question 查询 问题")
DOCUMENT = Field("document", "doc passage answer candidate text sentence title 文档 答案 标题")
RELEVANCE = Field(
    "relevance", "grade label score rating relevant rel clicked 相关度 相关性 标签 得分 评分", True
)
SOURCE = Field("source", "src original text 原文")
TARGET = Field("target", "tgt trg translation reference 译文")


def is_read(name: str) -> bool:
    return not _NOT_READ.fullmatch(name)


def is_header(rows: Sequence[Row], fields: Sequence[Field], named: Iterable[str] = ()) -> bool:
    """Of the first row. One name could be a label or a word to translate, so then the other cells
    must be like names too, and come no more."""
    cells = [cell.lower() for cell in rows[0].fields]
    filled, wanted = [*filter(None, cells)], {name.lower() for name in named if not name.isdigit()}
    if (wanted and wanted <= {*cells}) or filled == [*map(str, range(max(len(filled), 2)))]:
        return True  # the second is what pandas calls columns that have no names
    known = {cell for cell in cells if any(cell in field.names for field in fields)}
    if len(known) + (bool(known) and not all(map(is_read, filled))) > 1:
        return True
    pairs = (zip(rows[0].fields, row.fields, strict=False) for row in rows[1:])
    if not all(map(_WORD.fullmatch, cells)) or any(a == b != "" for own in pairs for a, b in own):
        return False
    languages = [cell for cell in cells if _LANGUAGES.fullmatch(cell)]
    names = {column for field in fields for column in field.columns_in(cells)}
    return bool(known) or len(languages) > 1 or len(names) > 1
