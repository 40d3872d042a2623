"""The binary, which chooses each input and judges each answer."""

import json
import os
import sys
import warnings
from collections.abc import Iterator
from importlib import metadata
from subprocess import PIPE, Popen
from types import TracebackType
from typing import Any

from ._call import Answer, Call, read
from ._request import Request

# For a function that makes new code in each call.
_MOST_REPEATS = 6


def _binary() -> str:
    if chosen := os.environ.get("MD_GATE_BINARY"):
        return chosen
    # The environment's scripts need not be on the PATH. With `pip --target` they have to be.
    scripts = (str(it.locate()) for it in metadata.files("md-gate") or [] if it.stem == "md-gate")
    return next(filter(os.path.isfile, scripts), "md-gate")


def _without_traceback(failure: AssertionError) -> AssertionError:
    """If it ends a script, Python would quote the call of `check`, with any secret in its samples."""
    previous = getattr(sys.excepthook, "previous", sys.excepthook)

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if error is failure:
            error.__traceback__ = trace = None
        previous(kind, error, trace)

    vars(hook)["previous"] = previous
    sys.excepthook = hook
    return failure


class Connection:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._verdict: dict[str, Any] | None = None
        self._answer: dict[str, object] = {}

    def __enter__(self) -> "Connection":  # noqa: PYI034
        self._process = Popen([_binary(), "client"], stdin=PIPE, stdout=PIPE)
        return self

    def __exit__(self, stopped_by: type[BaseException] | None, *_: object) -> None:
        self._request.tracer.stop()
        # After Ctrl-C the binary sees its input end, and prints what it has found.
        if self._verdict is None and stopped_by is not KeyboardInterrupt:
            self._process.kill()
        self._process.communicate()

    def calls(self) -> Iterator[Call]:
        self._write(self._request.line)
        for line in self._process.stdout or []:
            message = json.loads(line)
            if "report" in message:
                self._verdict = message
                return
            if "read" in message:
                self.answer(read(self._request.reader, message["read"], message["limit_ms"] / 1000))
            elif message["trace"]:
                yield from self._traced(line)
            else:
                yield self._call(message)
            self._write(json.dumps(self._answer))

    def answer(self, answer: Answer) -> None:
        self._answer = dict(answer)

    def _traced(self, line: bytes) -> Iterator[Call]:
        """The call is made again for as long as it leads into code that was not yet traced."""
        tracer = self._request.tracer
        for _ in range(_MOST_REPEATS):
            yield self._call(json.loads(line))
            tracer.stop()
            if not tracer.follow():
                break
        self._answer["trace"] = tracer.trace()

    def _call(self, message: dict[str, Any]) -> Call:
        return Call(self._request, message["input"], message["limit_ms"] / 1000, message["trace"])

    def conclude(self) -> None:
        __tracebackhide__ = True
        if self._verdict is None:
            raise RuntimeError(f"md-gate ended with code {self._process.returncode} and no report")
        if not self._verdict["passed"]:
            raise _without_traceback(AssertionError(self._verdict["report"]))
        sys.stderr.write(self._verdict["report"])
        # pytest lists warnings in its summary. No filter makes this one an error, and no line of
        # the test is quoted, as it may hold a secret.
        file, line = self._request.test["file"], self._request.test["line"]
        for gap in self._verdict["gaps"].splitlines():
            warnings.showwarning(UserWarning(gap), UserWarning, file, line, line="")

    def _write(self, line: str) -> None:
        assert self._process.stdin is not None
        self._process.stdin.write(f"{line}\n".encode())
        self._process.stdin.flush()
