"""Writes untrusted text into Markdown so that it stays text."""

from ._chars import strip_controls
from ._clip import clip
from ._escaper import Escaper, Markdown
from ._sites import Target
from ._table import Align

__all__ = ["Align", "Escaper", "Markdown", "Target", "clip", "strip_controls"]
