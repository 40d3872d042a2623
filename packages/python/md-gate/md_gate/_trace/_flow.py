"""Whether a value can come from the input, by the source and by the calls that were traced.

The source says where a variable gets its values, and a traced call which arguments a parameter
took. Whatever neither accounts for may be input.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from types import CodeType
from typing import Final

from ._record import Caller, Point, Record
from ._scope import ANY_MEMBER, CALLED, FETCHED, UNKNOWN, Entry, Scope, Site, Store, Value
from ._values import Path, Words, follow, kinds_of

_LONGEST_PATH: Final = 5

Read = tuple[Scope, Path]


class Flow:
    def __init__(self, gated: CodeType, filled: Collection[str]) -> None:
        """`filled` are the parameters of `gated` that take the input."""
        self._gated, self._filled = gated, filled
        self._words = Words()
        self._scopes: set[Scope] = set()
        self._calls: set[tuple[Point, Caller]] = set()
        self._sites: defaultdict[str, list[Site]] = defaultdict(list)
        # Of members and of the names of modules, which any function may read.
        self._shared: defaultdict[str, list[Store]] = defaultdict(list)
        self._passed: defaultdict[Store, list[Value]] = defaultdict(list)
        # What has left the variables that are followed, so that any call may fetch it.
        self._escaped: list[Value] = []
        self._fetches_input = False
        # For the `self` of each method, whether it was always an object that traced code had made.
        self._is_made_here: dict[Store, bool] = {}
        self._constructed: set[Store] = set()
        # By name, what the methods that ran can give.
        self._results: defaultdict[str, set[Value]] = defaultdict(set)
        # Those that ran. Each tells of its own writes, and with no argument it has no others.
        self._methods: set[tuple[object, str]] = set()
        self._kinds: defaultdict[tuple[Store, Path], set[str]] = defaultdict(set)

    def fetches_input(self) -> None:
        """For a server, any of whose calls may fetch a part of the input."""
        self._fetches_input = True

    def learn(self, record: Record) -> None:
        calls = [it for it in record.calls if it not in self._calls]
        self._calls.update(calls)
        for function, _ in calls:
            if function.entry:
                self._add_scope(function.entry.scope)
        for function, caller in calls:
            if function.entry:
                self._bind(function.entry, caller)
            if function.method:
                self._methods.add(function.method)
        made = {id(it) for store in self._constructed for it in record.values.get(store, ())}
        for store in self._is_made_here.keys() & record.values.keys():
            self._is_made_here[store] &= made.issuperset(map(id, record.values[store]))

    def writing_input(self, writes: list[Point], record: Record) -> Iterator[Point]:
        self._words.take(record.data)
        fixed: set[Read] = set()
        for write in (it for it in writes if it.method not in self._methods):
            is_choice = self._seen(write.chooser, (), record) == {"record"}
            if not is_choice and (not write.value or self._holds(write.value, record, fixed)):
                yield write

    def is_number(self, scope: Scope, path: Path, record: Record) -> bool:
        return self._seen(scope.stores.get(str(path[0]), ()), path[1:], record) == {"number"}

    def _add_scope(self, scope: Scope) -> None:
        if scope in self._scopes:
            return
        self._scopes.add(scope)
        self._sites[scope.file] += scope.sites
        for name, stores in scope.stores.items():
            if name not in scope.names:
                self._shared[name] += stores
        self._escaped += scope.kept

    def _bind(self, entry: Entry, caller: Caller) -> None:
        file, line = os.path.abspath(caller[0]), caller[1]
        sites = [it for it in self._sites[file] if line in it.lines and entry.is_called_by(it)]
        unknown = Value(entry.scope, (UNKNOWN,))
        gated = self._gated
        is_gated = (entry.scope.file, entry.lines.start, entry.name) == (
            os.path.abspath(gated.co_filename),
            gated.co_firstlineno,
            gated.co_name,
        )
        if entry.is_method:
            self._results[entry.name].add(entry.results)
        if is_gated:
            # It may hand the input to a mock or to a file.
            self._escaped += entry.handed
        for name, store in entry.parameters.items():
            if entry.is_method and name == "self":
                self._is_made_here.setdefault(store, True)
                self._constructed.update([store] if entry.name == "__init__" else [])
            if not sites and (not is_gated or name in self._filled):
                self._passed[store].append(unknown)
            for site in sites:
                self._passed[store] += entry.given(name, site)
        for site in sites if entry.is_template else []:
            for key, value in site.keywords.items():
                self._shared[f".{key}"].append(Store([Value(value.scope, value.paths)]))

    def _holds(self, value: Value, record: Record, fixed: set[Read]) -> bool:
        """Searches back from `value`. If it finds no input, all that it met is added to `fixed`."""
        met: set[Read] = set()
        reads = _reads([value], ())
        for read in reads:
            if read in met or read in fixed:
                continue
            met.add(read)
            scope, path = read
            if path == UNKNOWN or (path == FETCHED and self._fetches_input):
                return True
            if path == FETCHED:
                reads += _reads(self._escaped, ())
                continue
            if path[0] == CALLED:
                method = scope.method_of(path)
                # In the write itself, it may also write whatever its object holds.
                if method and (
                    not self._results[method] or (scope is value.scope and path in value.paths)
                ):
                    return True
                reads += _reads([scope.result_of(path), *self._results[method or ""]], ())
                continue
            steps, stores = path[1:], self._stores(scope, path, record)
            seen = (follow(it, steps) for store in stores for it in record.values.get(store, ()))
            if any(map(self._words.are_in, seen)):
                return True
            # Such an object's member holds what was stored by its name, whatever the others hold.
            is_stored = steps and self._shared.get(f".{steps[0]}")
            for store in stores:
                is_known = is_stored and self._is_made_here.get(store)
                passed = () if is_known else self._passed.get(store, ())
                reads += _reads([*store.values, *passed], steps)
        fixed |= met
        return False

    def _stores(self, scope: Scope, path: Path, record: Record) -> list[Store]:
        """Those that may put text at `path`."""
        name, steps = str(path[0]), path[1:]
        own = scope.stores.get(name, [])
        stores = [it for it in own if self._seen([it], steps, record) != {"number"}]
        if len(stores) < len(own) and all(it.is_fill for it in stores):
            return []
        shared = [name, *(f".{it}" for it in steps), *([ANY_MEMBER] if name == "self" else [])]
        return stores + [it for key in shared for it in self._shared.get(key, ())]

    def _seen(self, stores: Iterable[Store], steps: Path, record: Record) -> set[str]:
        """The kinds of value that `stores` have held there, in each call since this was first asked."""
        for store in stores:
            for value in record.values.get(store, ()):
                self._kinds[store, steps] |= kinds_of(follow(value, steps))
        return set().union(*(self._kinds[it, steps] for it in stores))


def _reads(values: Iterable[Value], steps: Path) -> list[Read]:
    """`steps` lead from each value to the part that is asked about."""
    return [
        (it.scope, (path + steps)[:_LONGEST_PATH] if it.is_alias else path)
        for it in values
        for path in it.paths
    ]
