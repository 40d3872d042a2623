"""One call of the function, and what came of it."""

import asyncio
import contextlib
import inspect
import re
import signal
import threading
import time
import traceback
from collections.abc import Awaitable, Iterator

from ._request import Reader, Request

Answer = dict[str, str | None]


class _Overdue(BaseException):
    """It is no `Exception`, so that the function's own handlers let it through."""


class Call:
    pending: Awaitable[object]

    def __init__(self, request: Request, data: object, seconds: float, tracing: str | None) -> None:
        self._request, self._data, self._seconds, self._tracing = request, data, seconds, tracing

    def start(self) -> Answer | None:
        """`None` if the result has yet to be awaited."""
        try:
            arguments = self._request.inputs.arguments(self._data)
        except (ValueError, TypeError, ArithmeticError, AssertionError) as refusal:
            return {"rejected": _described(refusal)}
        try:
            with _time_limit(self._seconds):
                if self._tracing:
                    wants_texts = self._tracing == "writes"
                    self._request.tracer.start(self._data, wants_texts, may_be_quick=True)
                result = self._request.render(*arguments.args, **arguments.kwargs)
        except (Exception, SystemExit, _Overdue) as error:  # noqa: BLE001
            return self._failure(error)
        if not inspect.isawaitable(result):
            return _answer(result)
        self.pending = result
        return None

    async def finish(self) -> Answer:
        task = asyncio.ensure_future(self._awaited())
        await asyncio.wait([task], timeout=self._seconds)
        return {"hung": None} if task.cancel() else task.result()

    async def _awaited(self) -> Answer:
        try:
            return _answer(await self.pending)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return self._failure(error)

    def _failure(self, error: BaseException) -> Answer:
        self._request.tracer.note_failure(error)
        if isinstance(error, _Overdue):
            return {"hung": None}
        if isinstance(error, self._request.rejects):
            return {"rejected": _described(error)}
        return _crash(error)


def read(reader: Reader, markdown: str, seconds: float) -> Answer:
    """What the test's own reader makes of `markdown`."""
    try:
        with _time_limit(seconds):
            page: object = reader(markdown)
    except _Overdue:
        return {"hung": None}
    except (Exception, SystemExit) as error:  # noqa: BLE001
        return _crash(error)
    match page:
        case str():
            return {"html": _well_formed(page)}
        case {"refused": str(why)}:
            return {"refused": _well_formed(why)}
    return {"crashed": f'it returned {type(page).__name__}, not str or {{"refused": str}}'}


def _crash(error: BaseException) -> Answer:
    last = traceback.extract_tb(error.__traceback__)[-1]
    return {"crashed": f"it raised at {last.filename}:{last.lineno}: {_described(error)}"}


def _answer(result: object) -> Answer:
    if result is None:
        return {"rejected": "it returned None"}
    if not isinstance(result, str):
        return {"crashed": f"it returned {type(result).__name__}, not str"}
    if re.search("[\ud800-\udfff]", result):
        return {"crashed": "it returned a lone surrogate, which cannot be written as UTF-8"}
    return {"markdown": result}


def _described(error: BaseException) -> str:
    return _well_formed(f"{type(error).__name__}: {error}")


def _well_formed(text: str) -> str:
    return text.encode(errors="replace").decode()


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Only a signal stops Python code, and only in the main thread."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise _Overdue

    started = time.monotonic()
    left, interval = signal.setitimer(signal.ITIMER_REAL, 0)
    handler = signal.signal(signal.SIGALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        # The test's own alarm, such as pytest-timeout's, goes on.
        if left:
            left = max(left - (time.monotonic() - started), 1e-6)
            signal.setitimer(signal.ITIMER_REAL, left, interval)
