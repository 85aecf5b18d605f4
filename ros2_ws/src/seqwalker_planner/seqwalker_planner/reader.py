"""Reads instructions in a thread, so that a slow parser holds up no heartbeat and no stop."""

import time
from collections.abc import Collection
from threading import Thread

from rclpy.task import Future

from seqwalker.errors import InputError, cause
from seqwalker.language.instruction import Instruction
from seqwalker.planning.agents import parse_instruction
from seqwalker_ros.node import StageNode


class BackgroundReader:
    """Parses one text at a time, in the order in which they came."""

    def __init__(self, node: StageNode) -> None:
        self._node = node
        self._last_turn: Future | None = None
        self._overruled_s, self._why = 0.0, ""

    def overrule(self, why: str) -> None:
        """Reject every text that has come so far, and has not been read to its end."""
        self._overruled_s, self._why = time.monotonic(), why

    async def read(self, text: str, names: Collection[str]) -> Instruction:
        """Raises `InputError` if the text cannot be used, or is overruled meanwhile."""
        came_s, before, self._last_turn = time.monotonic(), self._last_turn, (turn := Future())
        try:
            if before:
                await before
            self._check(came_s)
            parsed = Future()
            Thread(target=self._parse, args=(text, names, parsed), daemon=True).start()
            read: Instruction | InputError = await parsed
            self._check(came_s)
        finally:
            self._set(turn, None)
        if isinstance(read, InputError):
            raise read
        return read

    def _check(self, came_s: float) -> None:
        if self._overruled_s > came_s:
            raise InputError(f"{self._why} while this was being read")
        if self._node.heartbeat.lapsed_since(came_s):  # Its caller may have given up.
            raise InputError("the planner was frozen while this was being read")

    def _parse(self, text: str, names: Collection[str], parsed: Future) -> None:
        try:
            self._set(parsed, parse_instruction(text, self._node.config, names))
        except InputError as error:
            self._set(parsed, error)
        except Exception as error:  # Or its caller, and every later one, would wait for ever.
            self._set(parsed, InputError(f"the parser failed: {cause(error)}"))

    def _set(self, future: Future, result: object) -> None:
        future.set_result(result)
        self._node.executor.wake()
