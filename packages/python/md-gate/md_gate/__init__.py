"""Finds the values that break a function's Markdown output."""

from ._check import check, check_async
from ._request import Options

__all__ = ["Options", "check", "check_async"]
