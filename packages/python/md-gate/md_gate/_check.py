"""Gates a function in the test's own process."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import inspect
import sys
import threading
import weakref
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any

from ._call import Answer, Call
from ._connection import Connection
from ._request import Options, Request

if TYPE_CHECKING:
    from typing_extensions import Unpack

Render = Callable[..., str | None | Awaitable[str | None]]

# Checks take turns, as a traced call changes the code of the whole process.
_THREADS_TURN = threading.RLock()
_TASKS_TURNS = weakref.WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock]()


def check(render: Render, **options: Unpack[Options]) -> None:
    """Calls `render` with hostile values, and raises `AssertionError` if its Markdown breaks.

    The inputs come from `samples`, from `schema`, or else from the function's annotations.
    A result of `None` rejects the input. Warnings are printed, and do not fail the test.
    """
    __tracebackhide__ = True
    request = Request(render, options, sys._getframe(1))
    with _THREADS_TURN, Connection(request) as gate, contextlib.ExitStack() as stack:
        # A loop opens a socket, which a test may forbid, so there is none until one is needed.
        loop = functools.cache(
            lambda: stack.enter_context(contextlib.closing(asyncio.new_event_loop()))
        )
        for call in gate.calls():
            gate.answer(call.start() or loop().run_until_complete(_finish(call)))
    gate.conclude()


def check_async(render: Render, **options: Unpack[Options]) -> Coroutine[Any, Any, None]:
    """As `check`, for a test whose event loop is running. The function is awaited on that loop."""
    return _check_on_this_loop(Request(render, options, sys._getframe(1)))


async def _check_on_this_loop(request: Request) -> None:
    __tracebackhide__ = True
    async with _TASKS_TURNS.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        with _THREADS_TURN, Connection(request) as gate:
            for call in gate.calls():
                gate.answer(call.start() or await call.finish())
    gate.conclude()


def _finish(call: Call) -> Awaitable[Answer]:
    with contextlib.suppress(RuntimeError):
        asyncio.get_running_loop()
        if inspect.iscoroutine(call.pending):
            call.pending.close()
        raise TypeError("an event loop is running, so use `await md_gate.check_async(…)`")
    return call.finish()
