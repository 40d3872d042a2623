"""Traces an MCP server, in a process whose calls are only watched. The binary has Python load it."""

import json
import os
import socket
import sys
import threading
from collections.abc import Callable
from importlib import metadata
from types import FrameType
from typing import Any

from ._record import Point, Record, objects_of
from ._tracer import Tracer
from ._values import Words
from ._watcher import Watcher


class _Server:
    def __init__(self, sources: list[str]) -> None:
        self._sources = sources
        self._tracer: Tracer | None = None
        self._fetched = Words()

    def watch(self, frame: FrameType, event: str, result: object) -> None:
        """No thread can set another's profiler, so each has this one from its start."""
        if self._tracer and Watcher.record:
            self._tracer.watch(frame, event, result)

    def serve(self, gate: socket.socket) -> None:
        for line in gate.makefile("rb"):
            message = json.loads(line)
            tracer = self._tracer = self._tracer or self._new_tracer()
            answer: object = "python"
            if message and Watcher.record:
                answer = self._end(tracer, Watcher.record, **message)
            else:
                tracer.stop()
                tracer.start(None, wants_texts=True)
            gate.sendall(f"{json.dumps(answer)}\n".encode())

    def _end(
        self,
        tracer: Tracer,
        record: Record,
        input: list[object],
        texts: list[str],
        may_repeat: bool,
    ) -> dict[str, object] | None:
        """`input` has the arguments, and then the answers. With no trace, the call is repeated."""
        record.data = input
        tracer.stop()
        if tracer.follow() and may_repeat:
            return None
        bystanders = self._bystanders(record, input[1:], texts)
        return {**tracer.trace(), "bystanders": list(map(tracer.id_of, bystanders))}

    def _bystanders(self, record: Record, answers: list[object], texts: list[str]) -> list[Point]:
        """The functions that held no part of an answer until the result was made."""
        result, holding = Words(), set()
        result.take(texts)
        self._fetched.take(answers)
        for store, seen in record.values.items():
            # An answer that is text may itself be the result.
            others = [it for it in seen if not (isinstance(it, str) and it in answers)]
            if others and all(map(result.are_in, others)):
                break
            if any(map(self._fetched.are_in, seen)):
                holding.add(store)
        scopes = {it: it.entry.scope for it in record.ran if it.entry and not it.parent}
        return [it for it in scopes if holding.isdisjoint(scopes[it].store_at.values())]

    def _new_tracer(self) -> Tracer:
        tracer = Tracer(compile("", _home(), "exec"), (), self._sources, is_in_test=False)
        tracer.flow.fetches_input()
        return tracer


def trace_server() -> None:
    settings = json.loads(os.environ["MD_GATE_TRACE"])
    gate, server = socket.socket(socket.AF_UNIX), _Server(settings["sources"])
    gate.connect(settings["socket"])
    threading.Thread(target=server.serve, args=[gate], daemon=True).start()
    json.JSONDecoder.raw_decode = _noting(json.JSONDecoder.raw_decode)  # type: ignore[method-assign]
    threading.setprofile(server.watch)
    sys.setprofile(server.watch)


def _home() -> str:
    """The server's main file. An installed command is only a stub that imports it."""
    commands = metadata.entry_points(group="console_scripts", name=os.path.basename(sys.argv[0]))
    module = next((it.module for it in commands if it.module in sys.modules), "__main__")
    return getattr(sys.modules[module], "__file__", None) or "<string>"


def _noting(decode: Callable[..., tuple[Any, int]]) -> Callable[..., tuple[Any, int]]:
    """What a server parses in a call is its input."""

    def noted(*given: Any, **named: Any) -> tuple[Any, int]:
        value, end = decode(*given, **named)
        if Watcher.record:
            Watcher.record.objects += map(dict, objects_of(value))
        return value, end

    return noted
