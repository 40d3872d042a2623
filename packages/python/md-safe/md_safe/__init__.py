"""Writes untrusted text into Markdown so that it stays text."""

from ._disarm import Disarmed, disarm, split
from ._escaper import Escaper, Target
from ._native import clip, strip_controls
from ._table import Align
from ._template import Markdown

__all__ = [
    "Align",
    "Disarmed",
    "Escaper",
    "Markdown",
    "Target",
    "clip",
    "disarm",
    "split",
    "strip_controls",
]
