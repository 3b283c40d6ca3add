"""Users' own checks. They are named under `custom`, so that a later built-in check cannot take a name."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from evaluator.checks.base import Finding, PassCriterion, Sample
from evaluator.core import plugins
from evaluator.core.cases import Expectation
from evaluator.core.errors import ScorerError, describe, suggest
from evaluator.core.process import stop_thread


def validate_name(name: str, options: Mapping[str, Any] | None = None) -> str:
    """Raises ValueError if there is no such check, or it does not take these options."""
    if name not in (known := plugins.current().checks):
        remedy = "Mark a function with @evaluator.check, in a file that the spec lists under `plugins`."
        raise ValueError(f"there is no check `{name}`. {suggest(name, known) if known else remedy}")
    if options is not None:
        try:
            inspect.signature(plugins.current().checks[name]).bind(None, **options)
        except TypeError as error:
            raise ValueError(
                f"`{name}` does not take these options ({error}). Correct its options."
            ) from None
    return name


def too_slow(what: str, seconds: float) -> str:
    return f"{what} did not end within {seconds:g}s. Raise `run.timeout` if it needs longer."


async def score(expectation: Expectation, sample: Sample, seconds: float) -> Finding:
    """The check runs on a thread, so that a slow one does not count as the bot's latency."""
    name, options = expectation.check.partition(".")[2], PassCriterion.of(expectation.value).options
    function = plugins.current().checks[name]
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def call() -> None:
        try:
            result = function(sample, **options)
            outcome.set_result(asyncio.run(result) if inspect.iscoroutine(result) else result)
        except AssertionError as error:
            outcome.set_result(Finding(0, str(error) or f"An assertion of `{name}` failed."))
        except (Exception, SystemExit) as error:
            outcome.set_exception(ScorerError(f"`{name}` raised {describe(error)}"))

    # The context holds the spec's plugins.
    thread = threading.Thread(target=contextvars.copy_context().run, args=(call,), daemon=True)
    thread.start()
    try:
        result = await asyncio.wait_for(asyncio.wrap_future(outcome), seconds)
    except TimeoutError:
        stop_thread(thread)
        raise ScorerError(too_slow(f"`{name}`", seconds)) from None
    finding = result if isinstance(result, Finding) else Finding(result, f"`{name}` gave {result}.")
    # This accepts numpy's numbers and booleans, and refuses a text such as "1".
    if not hasattr(finding.score, "__float__"):
        raise ScorerError(f"`{name}` gave {finding.score!r}. Return True or False, a score or a Finding.")
    return replace(finding, score=float(finding.score), reason=str(finding.reason))
