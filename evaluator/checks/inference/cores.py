"""Spreading the models' work over the CPU's cores."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

# Each busy core needs memory of its own, and Python's lock keeps more from being of use.
COUNT = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

_changed = threading.Condition()
_allowed, _busy = COUNT, 0


def leave_one_free(wanted: bool) -> None:
    """While the bot is being timed, one core is left to it and to the process that asks it."""
    global _allowed
    with _changed:
        _allowed = max(1, COUNT - wanted)
        _changed.notify_all()


def allowed() -> int:
    return _allowed


def start(call: Callable[[], Result]) -> Future[Result]:
    """One call on each core is faster than sharing each call between the cores."""

    def on_a_core() -> Result:
        global _busy
        with _changed:
            _changed.wait_for(lambda: _busy < _allowed)
            _busy += 1
        try:
            return call()
        finally:
            with _changed:
                _busy -= 1
                _changed.notify()

    return _POOL.submit(on_a_core)


_POOL = ThreadPoolExecutor(COUNT, "model")
