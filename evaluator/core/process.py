"""Start-up, signals and exit of this process, and calls to git."""

import atexit
import ctypes
import gc
import io
import logging
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from evaluator.core.errors import Exit, describe

# Seconds from a signal to the end of the process. GitHub's runner sends its next signal after 7.5.
GRACE = 6.0

_OWN_PROCESS = threading.Event()


class _Pipe(io.FileIO):
    """Ignores a closed pipe, as in `run | head`, so that the run still finishes."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def set_up_process() -> None:
    """Change process-wide settings, which the Python API must not. A signal then ends us within GRACE."""
    _OWN_PROCESS.set()
    for name in ("stdout", "stderr"):
        old = getattr(sys, name)
        if old and old is getattr(sys, f"__{name}__") and not old.isatty():
            pipe = io.BufferedWriter(_Pipe(old.fileno(), "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(pipe, old.encoding, line_buffering=True))
    # Printing an answer must not crash where the locale is not UTF-8.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    # httpx would load its own command, and Pygments for it.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    # Nearly all objects live until the run ends, so frequent collections find little.
    gc.set_threshold(50_000, 20, 50)


def skip_collection_at_exit() -> None:
    """Saves 0.3 s. Not for a run with users' code, whose open files only that collection would flush."""
    if _OWN_PROCESS.is_set():
        atexit.register(gc.freeze)


def may_fork() -> bool:
    """A copy of a process is safe only on Linux, and only while no other thread could hold a lock."""
    return _OWN_PROCESS.is_set() and sys.platform == "linux" and threading.active_count() == 1


def _interrupt() -> NoReturn:
    raise KeyboardInterrupt


@contextmanager
def on_signal(react: Callable[[], object] = _interrupt) -> Iterator[None]:
    """React to SIGINT and SIGTERM. A container's first process would otherwise ignore the latter."""

    def handle(*_: object) -> None:
        if _OWN_PROCESS.is_set():
            deadline = threading.Timer(GRACE, os._exit, [Exit.NOT_EVALUATED])
            deadline.daemon = True
            deadline.start()
        react()

    # Only the main thread may have handlers.
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    former = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in former.items():
            signal.signal(number, handler)


def stop_thread(thread: threading.Thread) -> None:
    """Raise SystemExit in a thread at its next line of Python, so that an endless loop slows no request."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
    )


def log_level() -> int:
    """LOG_LEVEL may be meant for another program, so a word that we do not know means INFO."""
    from dotenv import dotenv_values

    word = os.environ.get("LOG_LEVEL")
    with suppress(OSError, ValueError):  # Loading the spec says what is wrong with the file.
        word = word or dotenv_values(".env", interpolate=False, encoding="utf-8-sig").get("LOG_LEVEL")
    return logging.getLevelNamesMapping().get((word or "").strip().upper()) or logging.INFO


def crash_text(error: BaseException, redact: Callable[[str], str]) -> str:
    """An unexpected exception in one line. With LOG_LEVEL=debug, its traceback goes to stderr first."""
    if log_level() <= logging.DEBUG:
        print(redact("".join(traceback.format_exception(error))), file=sys.stderr)
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted."
    disk = "Check the disk and the folder. `run --resume` then goes on after the last case in the log."
    remedy = disk if isinstance(error, OSError) else "LOG_LEVEL=debug shows where."
    return redact(f"The run could not be finished ({describe(error)}). {remedy}")


def exit_process(code: int) -> NoReturn:
    """Exit, without waiting for a user's step that is still stuck after a cancelled run."""
    scenarios = [thread for thread in threading.enumerate() if thread.name.startswith("scenario")]
    for thread in scenarios:
        thread.join(0.5 / len(scenarios))
    if any(thread.is_alive() for thread in scenarios):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)
    sys.exit(code)


def git_output(folder: Path, *arguments: str) -> str:
    """What it prints. Nothing if it is not installed, fails or hangs."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True, timeout=5)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
