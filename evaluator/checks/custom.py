"""Users' own checks. They stand under a key of their own, so that no later check of ours can take a name."""

import asyncio
import inspect
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from evaluator.checks.base import Finding, Sample
from evaluator.core import plugins
from evaluator.core.errors import ScorerError, describe, suggest
from evaluator.core.process import stop_thread


def validated_name(name: str, options: Mapping[str, Any] | None = None) -> str:
    """Raises ValueError if there is no such check, or it does not take these options."""
    if name not in (known := plugins.current().checks):
        remedy = "Mark a function with @evaluator.check, in a file that the spec lists under `plugins`."
        raise ValueError(f"there is no check `{name}`. {suggest(name, known) if known else remedy}")
    if options is not None:
        try:
            inspect.signature(plugins.current().checks[name]).bind(None, **options)
        except TypeError as error:
            raise ValueError(f"`{name}` cannot be called so ({error}). Correct its options.") from None
    return name


def too_slow(what: str, seconds: float) -> str:
    return f"{what} did not end within {seconds:g}s. Raise `run.timeout` if it needs longer."


async def score(name: str, sample: Sample, options: Mapping[str, Any], seconds: float) -> Finding:
    """On a thread, where a slow check does not count as the bot's latency."""

    def call() -> object:
        try:
            result = plugins.current().checks[name](sample, **options)
            return asyncio.run(result) if inspect.iscoroutine(result) else result
        except AssertionError as error:
            return Finding(0, str(error) or f"An assertion of `{name}` failed.")
        except (Exception, SystemExit) as error:
            raise ScorerError(f"`{name}` raised {describe(error)}") from None

    outcome: Future[object] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(call())
        except ScorerError as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        given = await asyncio.wait_for(asyncio.wrap_future(outcome), seconds)
    except TimeoutError:
        stop_thread(thread)
        raise ScorerError(too_slow(f"`{name}`", seconds)) from None
    finding = given if isinstance(given, Finding) else Finding(given, f"`{name}` gave {given}.")  # type: ignore[arg-type]
    # numpy's numbers and booleans are no floats, and a text such as "1" is no number.
    if not hasattr(finding.score, "__float__"):
        raise ScorerError(f"`{name}` gave {finding.score!r}. Return True or False, a score or a Finding.")
    return replace(finding, score=float(finding.score), reason=str(finding.reason))
