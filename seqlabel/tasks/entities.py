"""Entities and chunks: labelled spans that leave some of the text out."""

from seqlabel.tasks.tagging import Tagging


class Entities(Tagging):
    name = "entities"
    unit_of_chinese = "char"  # a segmenter's mistakes gather at names


class Chunks(Tagging):
    name = "chunks"
