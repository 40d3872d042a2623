"""The two searches through the routes: back from the page, and on from what is not escaped."""

import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Final

# An expression, a function for its result, a variable with its scope, or a name.
Stop = Hashable
Links = defaultdict[Stop, list[Stop]]
# The source of an argument that a library has passed.
UNTOLD: Final = "?"


class Graph:
    def __init__(self) -> None:
        self.sources: Links = defaultdict(list)
        # By a list or an object, what is put into it.
        self.fills: Links = defaultdict(list)
        # What becomes Markdown as it is, or leaves the code that is followed.
        self.ends: list[Stop] = []
        # What may give any text. So may every name.
        self.starts: list[Stop] = []

    def copy(self) -> "Graph":
        copy = Graph()
        copy.sources.update((stop, [*it]) for stop, it in self.sources.items())
        copy.fills.update((stop, [*it]) for stop, it in self.fills.items())
        copy.ends, copy.starts = [*self.ends], [*self.starts]
        return copy

    def exposed(self, unrun: set[Stop], is_number: Callable[[Stop], bool]) -> set[Stop]:
        """What has a way to an end. Code that is `unrun` is reported itself, so its sources can wait."""
        takers, exposed, waiting = self._takers, set(), [*self.ends]
        # What may be another name for something exposed, so that to fill it is to fill that.
        aliases: set[Stop] = set()
        for stop in waiting:
            if stop in exposed:
                continue
            exposed.add(stop)
            if stop in unrun:
                waiting += unrun.intersection(self.sources[stop])
                continue
            # Text can come there under that name, but from no other member.
            waiting += self.sources[stop][:1] if is_number(stop) else self.sources[stop]
            waiting += (it for at in _walk([stop], takers, aliases) for it in self.fills[at])
        # To give it such a name is to write as well.
        named = _walk((it for it in aliases if self.fills[it]), self.sources, set())
        return exposed | (unrun & aliases).intersection(named)

    def raw(self) -> set[Stop]:
        """What may hold text that no template has written."""
        takers, containers = self._takers, _reversed(self.fills)
        raw: set[Stop] = set()
        filled: set[Stop] = set()
        waiting = [*self.starts, *(it for it in takers if isinstance(it, str))]
        while waiting:
            new = _walk(waiting, takers, raw)
            waiting = _walk((it for at in new for it in containers[at]), self.sources, filled)
        return raw

    @functools.cached_property
    def _takers(self) -> Links:
        """No route is added once a search has run."""
        return _reversed(self.sources)


def _reversed(links: Links) -> Links:
    back: Links = defaultdict(list)
    for stop, others in links.items():
        for it in others:
            back[it].append(stop)
    return back


def _walk(starts: Iterable[Stop], links: Links, met: set[Stop]) -> list[Stop]:
    """All that `links` lead to from `starts`, and that is new to `met`."""
    waiting, new = list(starts), []
    for it in waiting:
        if it not in met:
            met.add(it)
            new.append(it)
            waiting += links.get(it, ())
    return new
