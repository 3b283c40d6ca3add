"""How the two programs start and end."""

import os
import sys
import threading
import traceback
from collections.abc import Callable
from typing import NoReturn

from evaluator.core.errors import describe


def tolerate_any_text() -> None:
    """Printing an answer must not crash where the locale is not UTF-8."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")


def crash_text(error: BaseException, redact: Callable[[str], str]) -> str:
    """An unforeseen fault in one line. With LOG_LEVEL=debug, its traceback goes to stderr first."""
    if os.environ.get("LOG_LEVEL", "").lower() == "debug":
        print(redact("".join(traceback.format_exception(error))), file=sys.stderr)
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted."
    remedy = (
        "Check the disk and the folder." if isinstance(error, OSError) else "LOG_LEVEL=debug shows where."
    )
    return redact(f"The run could not be finished ({describe(error)}). {remedy}")


def leave(code: int) -> NoReturn:
    """Exit, without waiting for a user's step that is still stuck after a cancelled run."""
    scenarios = [thread for thread in threading.enumerate() if thread.name.startswith("scenario")]
    for thread in scenarios:
        thread.join(0.5 / len(scenarios))
    if any(thread.is_alive() for thread in scenarios):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)
    sys.exit(code)
