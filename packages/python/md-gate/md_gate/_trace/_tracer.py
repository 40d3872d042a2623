"""Puts the rewritten functions in place for a traced call, and follows it into new files."""

import contextlib
import functools
import gc
import itertools
import linecache
import os
import sys
import sysconfig
from collections.abc import Collection, Hashable, Iterable
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any, Final

from ._copies import Copies
from ._flow import Flow
from ._jinja import copies_of, noting_templates
from ._jinja_source import source_of
from ._overloads import Overloads, dispatched
from ._profiler import Profiler
from ._record import Point, Record, objects_of
from ._rewrite import Rewriter
from ._shield import Shield
from ._watcher import TEMPLATE, Watcher

_MOST_OBJECTS: Final = 30
_NEVER_OWN: Final = ("md_gate", "md_safe", "jinja2", "markupsafe")


def _source(file: str) -> str:
    linecache.checkcache(file)
    return "".join(linecache.getlines(file))


@functools.lru_cache(maxsize=256)
def _copies(file: str, source: str, is_quiet: bool) -> Copies | None:
    try:
        return Copies(source, file, Rewriter(os.path.abspath(file), source, is_quiet))
    except (SyntaxError, RecursionError):
        return None


def _package_of(file: str) -> Path | None:
    """The folder or the one file of an installed package."""
    path = Path(file).absolute()
    return next((it for it in (path, *path.parents) if _holds_packages(it.parent)), None)


@functools.cache
def _holds_packages(folder: Path) -> bool:
    """`pip install --target` fills a folder of any name."""
    is_on_path = any(Path(it).absolute() == folder for it in sys.path)
    return folder.name.endswith("-packages") or (is_on_path and any(folder.glob("*.dist-info")))


class Tracer:
    def __init__(
        self, gated: CodeType, filled: Collection[str], sources: Iterable[str], is_in_test: bool
    ) -> None:
        """A function that `is_in_test` may only wrap an installed package, which is then followed."""
        self._gated, self._sources, self._is_in_test = gated, set(sources), is_in_test
        self._packages = {_package_of(gated.co_filename): False}
        self._own: dict[str, bool] = {}
        # By file, or by the code of a template.
        self._copies: dict[object, Copies | None] = {}
        self._settled: set[int] = set()
        self._kept: list[CodeType] = []
        self._met: dict[int, tuple[CodeType, Any]] = {}
        self._swaps: dict[FunctionType, tuple[CodeType, CodeType]] = {}
        # The functions of the last template that a call made from each source.
        self._made: dict[Copies | None, list[FunctionType]] = {}
        self._compiled = ""
        # By id, the code that is neither followed nor watched.
        self._foreign: dict[int, CodeType] = {}
        self._ids: dict[Point, int] = {}
        self.flow, self._overloads = Flow(gated, filled), Overloads(self._point_of)
        self._shield = Shield(self.flow.is_number)
        # The writes that have not run, and that no input is known to flow into.
        self._untold: list[Point] = []
        self._unfollowed: dict[str, dict[str, str] | None] = {}
        self._record, self._profiler = Record(False), Profiler(self.watch, self._news_of)
        self._must_watch, self._has_missed, self._has_dispatch = True, False, False
        self._patches = contextlib.ExitStack()
        self._met[id(gated)] = (gated, None)
        self.follow()
        self.is_usable = bool(self._copies.get(gated.co_filename)) and not self._unfollowed

    def start(self, data: object, wants_texts: bool, may_be_quick: bool = False) -> None:
        for function, (_, copy) in self._swaps.items():
            function.__code__ = copy
        objects, last = list(itertools.islice(objects_of(data), _MOST_OBJECTS)), self._record
        # A call that is repeated may find a cache filled.
        self._record = Record(wants_texts, data, objects, last.ran, last.tests, last.calls)
        self._patches.enter_context(noting_templates(self._note_source, self._follow_new))
        Watcher.begin(self._record)
        # Only a frame tells which value chose an overload.
        self._profiler.start(may_be_quick and not self._must_watch and not self._has_dispatch)

    def note_failure(self, error: BaseException) -> None:
        if isinstance(error, KeyError) and error.args and not self._record.asked:
            Watcher.note_missing(error.args[0])

    def stop(self) -> None:
        if Watcher.record is not self._record:
            return
        self._has_missed = self._profiler.stop()
        self._must_watch |= self._has_missed
        self._patches.close()
        Watcher.end()
        for function, (original, _) in self._swaps.items():
            function.__code__ = original

    def follow(self) -> bool:
        """Rewrites the code that the last call met untraced. Says whether to repeat that call."""
        met, self._met = self._met, {}
        self._settled.update(met)
        self._kept += (code for code, _ in met.values())
        found = {
            code.co_filename: self._copies_for(code, template)
            for code, template in met.values()
            if not template
        }
        templates = {
            template: self._copies_for(code, template)
            for code, template in met.values()
            if template
        }
        has_more = False
        if any([*found.values(), *templates.values()]):
            for it in gc.get_objects():
                if type(it) is FunctionType and it not in self._swaps:
                    template = it.__globals__.get(TEMPLATE)
                    has_more |= self._add_swap(
                        it,
                        templates.get(template) if template else found.get(it.__code__.co_filename),
                    )
        has_missed, self._has_missed = self._has_missed, False
        return has_more or has_missed

    def trace(self) -> dict[str, object]:
        """What the last call did, as the binary reads it."""
        record, ids = self._record, self._ids
        # The next call may be refused before it starts.
        self._record, self._must_watch = Record(False), False
        points = [
            {
                "file": it.file,
                "line": it.line,
                "parent": it.parent and ids[it.parent],
                "kind": it.kind,
                "text": it.text,
            }
            for it in self._newly_told(record)
        ]
        unfollowed = list(filter(None, self._unfollowed.values()))
        self._unfollowed = dict.fromkeys(self._unfollowed)
        return {
            "points": points,
            "ran": [ids[it] for it in record.ran],
            "tests": [
                {"at": ids[at], "outcome": outcome, **seen}
                for (at, outcome), seen in record.tests.items()
            ],
            "asked": list(record.asked.values()),
            "written": [(ids[at], text) for at, text in record.written],
            "unfollowed": unfollowed,
            "shielded": sorted(ids[it] for it in self._shield.writes if it in ids),
        }

    def _newly_told(self, record: Record) -> list[Point]:
        """Gives them their ids. A write waits until it runs, or until input may flow into it."""
        ids, known = self._ids, len(self._ids)
        self._overloads.add_to(record)
        for function in [*record.ran, *(point for point, _ in record.tests)]:
            # A generator or a closure may run after its function has returned.
            while function.parent:
                function = function.parent
            for it in function.members if function not in ids else []:
                if it.kind == "write":
                    self._untold.append(it)
                else:
                    ids[it] = len(ids)
        self.flow.learn(record)
        unrun = [it for it in self._untold if it not in record.ran]
        self._shield.learn(record)
        likely = [it for it in unrun if not it.is_doubtful or it in self._shield.others]
        counted = set(self.flow.writing_input(likely, record))
        for it in self._untold:
            if it in record.ran or it in counted:
                ids[it] = len(ids)
        self._untold = [it for it in unrun if it not in counted]
        return list(itertools.islice(ids, known, None))

    def watch(self, frame: FrameType, event: str, result: object) -> None:
        """It hears of every call and return, so it leaves early."""
        if event == "call":
            if id(code := frame.f_code) not in self._foreign and id(code) not in self._settled:
                self._note_call(frame, code)
        elif event == "return" and isinstance(result, str) and self._is_wrapper(frame.f_back):
            self._note_wrapped(frame)

    def _note_call(self, frame: FrameType, code: CodeType) -> None:
        template = frame.f_globals.get(TEMPLATE)
        if template is not None or self._is_own(code.co_filename):
            self._met[id(code)] = (code, template)
        elif code.co_name == "dispatch" and frame.f_globals is vars(functools):
            self._note_dispatch(frame)
        else:
            self._foreign[id(code)] = code

    def id_of(self, point: Point) -> int:
        return self._ids[point]

    def _news_of(self, code: CodeType) -> Hashable:
        """One function of a library is as good as another of its file."""
        file = code.co_filename
        if id(code) in self._settled:
            return None
        is_library = file.endswith(".py") and not self._is_own(file)
        return file if is_library and code.co_name != "dispatch" else (file, code)

    def _is_wrapper(self, frame: FrameType | None) -> bool:
        code, gated = frame and frame.f_code, self._gated
        return (
            self._is_in_test
            and code is not None
            and code.co_firstlineno == gated.co_firstlineno
            and code.co_filename == gated.co_filename
        )

    def _note_dispatch(self, frame: FrameType) -> None:
        registered, value = dispatched(frame)
        self._has_dispatch = True
        self._record.dispatches.setdefault(registered, value)
        for _, code in registered:
            if id(code) not in self._settled and self._is_own(code.co_filename):
                self._met[id(code)] = (code, None)

    def _point_of(self, code: CodeType) -> Point | None:
        copies = self._copies.get(code.co_filename)
        return copies.point_of(code) if copies else None

    def _note_wrapped(self, frame: FrameType) -> None:
        file = frame.f_code.co_filename
        package = None if self._is_own(file) else _package_of(file)
        if package and package.stem not in _NEVER_OWN:
            # It may be a library, most of which this test has no use for.
            self._packages[package], self._own, self._foreign = True, {}, {}
            self._unfollowed.setdefault(file, {"file": file})
            self._met[id(frame.f_code)] = (frame.f_code, None)

    def _note_source(self, source: object) -> None:
        self._compiled = source if isinstance(source, str) else ""

    def _follow_new(self, template: Any) -> None:
        """A formatter may compile its template in each call, so that no later call would do."""
        code = template.root_render_func.__code__
        with self._profiler.paused():
            copies = self._copies_for(code, template)
        for function in self._made.get(copies, []):
            function.__code__ = self._swaps.pop(function, (function.__code__,))[0]
        self._made[copies] = [template.root_render_func, *template.blocks.values()]
        for function in self._made[copies]:
            self._add_swap(function, copies)
            function.__code__ = self._swaps.get(function, (None, function.__code__))[1]

    def _add_swap(self, function: FunctionType, copies: Copies | None) -> bool:
        code = function.__code__
        if copies and id(code) not in copies.ids and (copy := copies.of(code)):
            self._swaps[function] = (code, copy)
        return function in self._swaps

    def _is_own(self, file: str) -> bool:
        if file not in self._own:
            package, folder = _package_of(file), Path(file).parent
            is_runtime = package is None and folder.is_relative_to(sysconfig.get_path("stdlib"))
            is_ours = any(it in _NEVER_OWN for it in folder.parts[-2:])
            is_project = (
                (package is None or package in self._packages) and not is_runtime and not is_ours
            )
            self._own[file] = os.path.isfile(file) and (is_project or file in self._sources)
        return self._own[file]

    def _copies_for(self, code: CodeType, template: Any) -> Copies | None:
        file = code.co_filename
        key = template.root_render_func.__code__ if template else file
        if key not in self._copies:
            if template:
                copies = self._copies_of_template(template)
            else:
                is_quiet = (
                    self._packages.get(_package_of(file), False) and file not in self._sources
                )
                copies = _copies(file, _source(file), is_quiet)
            self._copies[key] = copies
            self._settled |= copies.ids if copies else set()
        copies = self._copies[key]
        is_function = code.co_name != "<module>"
        if is_function and not (copies and (id(code) in copies.ids or copies.of(code))):
            self._unfollowed.setdefault(file, {"file": file, "text": _source(file)})
        return copies

    def _copies_of_template(self, template: Any) -> Copies | None:
        files = [
            it
            for it in [self._gated.co_filename, *self._own]
            if self._is_own(it) and it.endswith(".py")
        ]
        source = source_of(template, self._compiled, {it: _source(it) for it in files})
        with contextlib.suppress(SyntaxError, RecursionError):
            return source and copies_of(template, *source)
        return None
