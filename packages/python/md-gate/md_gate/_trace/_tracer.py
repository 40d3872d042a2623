"""Puts the rewritten functions in place for a traced call, and follows it into new files."""

import contextlib
import functools
import gc
import itertools
import linecache
import os
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any, Final

from ._copies import Copies
from ._jinja import copies_of
from ._jinja_source import source_of
from ._numbers import are_numbers
from ._record import Point, Record, objects_of
from ._rewrite import Rewriter
from ._watcher import Watcher

_TEMPLATE: Final = "__jinja_template__"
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
    def __init__(self, gated: CodeType, sources: Iterable[str], is_in_test: bool) -> None:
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
        self._compiled = ""
        self._ids: dict[Point, int] = {}
        self._unfollowed: dict[str, dict[str, str] | None] = {}
        self._record, self._profiler = Record(False), sys.getprofile()
        self._met[id(gated)] = (gated, None)
        self.follow()
        self.is_usable = bool(self._copies.get(gated.co_filename)) and not self._unfollowed

    def start(self, data: object, wants_texts: bool) -> None:
        for function, (_, copy) in self._swaps.items():
            function.__code__ = copy
        Watcher.record = self._record = Record(
            wants_texts, list(itertools.islice(objects_of(data), _MOST_OBJECTS))
        )
        self._profiler = sys.getprofile()
        sys.setprofile(self._watch)

    def note_failure(self, error: BaseException) -> None:
        if isinstance(error, KeyError) and error.args and not self._record.asked:
            Watcher.note_missing(error.args[0])

    def stop(self) -> None:
        if Watcher.record is not self._record:
            return
        sys.setprofile(self._profiler if callable(self._profiler) else None)
        if hasattr(self._profiler, "enable"):
            self._profiler.enable()  # type: ignore[union-attr]
        Watcher.record = None
        for function, (original, _) in self._swaps.items():
            function.__code__ = original

    def follow(self) -> bool:
        """Rewrites the code that the last call met untraced. Says whether there was any."""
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
        known = len(self._swaps)
        if any([*found.values(), *templates.values()]):
            for it in gc.get_objects():
                if type(it) is FunctionType and it not in self._swaps:
                    template = it.__globals__.get(_TEMPLATE)
                    self._add_swap(
                        it,
                        templates.get(template) if template else found.get(it.__code__.co_filename),
                    )
        return len(self._swaps) > known

    def trace(self) -> dict[str, object]:
        """What the last call did, as the binary reads it."""
        record, ids, points = self._record, self._ids, []
        # The next call may be refused before it starts.
        self._record = Record(False)
        for function in [*record.ran, *(point for point, _ in record.tests)]:
            # A generator or a closure may run after its function has returned.
            while function.parent:
                function = function.parent
            for it in function.members if function not in ids else []:
                ids[it] = len(ids)
                parent = it.parent and ids[it.parent]
                is_quiet = it.paths is not None and are_numbers(
                    it.paths, record.frames.get(function, [])
                )
                place = {"file": it.file, "line": it.line, "parent": parent}
                points.append({**place, "kind": "quiet" if is_quiet else it.kind, "text": it.text})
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
        }

    def _watch(self, frame: FrameType, event: str, result: object) -> None:
        code = frame.f_code
        if event == "call" and id(code) in self._settled:
            self._record.last_frame = frame
        elif event == "call":
            template = frame.f_globals.get(_TEMPLATE)
            if template is not None or self._is_own(code.co_filename):
                self._met[id(code)] = (code, template)
            elif code.co_name == "compile" and "jinja2" in code.co_filename:
                self._compiled = frame.f_locals.get("source", "")
        elif event == "return":
            if code.co_name == "_from_namespace" and hasattr(result, "root_render_func"):
                self._follow_new(result)
            elif self._is_in_test and isinstance(result, str):
                self._note_wrapped(frame)

    def _note_wrapped(self, frame: FrameType) -> None:
        caller, file = frame.f_back and frame.f_back.f_code, frame.f_code.co_filename
        place = (self._gated.co_filename, self._gated.co_firstlineno)
        if (
            caller
            and (caller.co_filename, caller.co_firstlineno) == place
            and not self._is_own(file)
        ):
            package = _package_of(file)
            if package and package.stem not in _NEVER_OWN:
                # It may be a library, most of which this test has no use for.
                self._packages[package], self._own = True, {}
                self._unfollowed.setdefault(file, {"file": file})
                self._met[id(frame.f_code)] = (frame.f_code, None)

    def _follow_new(self, template: Any) -> None:
        """A formatter may compile its template in each call, so that no later call would do."""
        copies = self._copies_for(template.root_render_func.__code__, template)
        for function in (template.root_render_func, *template.blocks.values()):
            self._add_swap(function, copies)
            function.__code__ = self._swaps.get(function, (None, function.__code__))[1]

    def _add_swap(self, function: FunctionType, copies: Copies | None) -> None:
        code = function.__code__
        if copies and id(code) not in copies.ids and (copy := copies.of(code)):
            self._swaps[function] = (code, copy)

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
