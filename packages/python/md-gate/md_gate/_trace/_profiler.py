"""Hears of the functions that a traced call enters.

A profiler in Python makes a call ten times slower. So one in C only lists the code, and the call
is repeated under the other if some of that is new.
"""

import contextlib
import cProfile
import sys
from collections.abc import Callable, Hashable, Iterator
from types import CodeType, FrameType


class Profiler:
    def __init__(
        self,
        watch: Callable[[FrameType, str, object], None],
        news_of: Callable[[CodeType], Hashable],
    ) -> None:
        """Code is new if `news_of` gives what it never has, other than `None`."""
        self._watch, self._news_of = watch, news_of
        self._lister = cProfile.Profile(subcalls=False, builtins=False)
        self._is_listing = False
        self._listed: dict[int, CodeType] = {}
        self._news: set[Hashable] = {None}
        self._users: object = None

    def start(self, is_quick: bool) -> None:
        self._users, self._is_listing = sys.getprofile(), False
        # From Python 3.12 on, it refuses to run beside the user's own.
        with contextlib.suppress(ValueError):
            if is_quick:
                self._lister.enable()
                self._is_listing = True
        if not self._is_listing:
            sys.setprofile(self._watch)

    def stop(self) -> bool:
        """Says whether the call has to be watched."""
        self._switch_off()
        known = len(self._news)
        for entry in self._lister.getstats():
            if id(code := entry.code) not in self._listed and isinstance(code, CodeType):
                self._listed[id(code)] = code
                self._news.add(self._news_of(code))
        self._lister.clear()
        sys.setprofile(self._users if callable(self._users) else None)
        if hasattr(self._users, "enable"):
            self._users.enable()
        return len(self._news) > known

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """In this thread, which need not be the one that started it."""
        own = sys.getprofile()
        self._switch_off()
        try:
            yield
        finally:
            if self._is_listing:
                self._lister.enable()
            else:
                sys.setprofile(own)

    def _switch_off(self) -> None:
        if self._is_listing:
            self._lister.disable()
        sys.setprofile(None)
