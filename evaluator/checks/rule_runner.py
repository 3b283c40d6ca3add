"""Running rules. One that may be slow runs in a child process, where it can be stopped."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from evaluator.checks.base import Finding, Rule, Sample
from evaluator.checks.library import CHECKS
from evaluator.checks.worker import Handler, Worker
from evaluator.core.errors import ScorerError, as_scorer_error
from evaluator.text.visible import as_typed, invisible_characters

# On an answer of up to this many characters, a rule takes a few milliseconds.
SHORT_ANSWER = 20_000
# The time limit for one rule on one answer. It grows by as much for each million characters.
TIMEOUT_SECONDS = 2.0


class RuleRunner:
    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._lock = asyncio.Lock()

    async def run(self, rule: Rule, sample: Sample, argument: Any) -> Finding:
        if len(sample.answer) <= SHORT_ANSWER and not rule.is_heavy:
            with contextlib.suppress(TimeoutError):
                return _run_test(rule.quick_test or rule.test, sample, argument)
        timeout = TIMEOUT_SECONDS * (1 + len(sample.answer) / 1_000_000)
        async with self._lock:
            try:
                if self._worker is None:
                    self._worker = Worker(_make_handler, "slow rules")
                    # The start of the process must not count towards the time limit.
                    await asyncio.wrap_future(self._worker.submit(None))
                future = asyncio.wrap_future(self._worker.submit((rule.name, sample, argument)))
                outcome: Finding | str = await asyncio.wait_for(future, None if rule.is_heavy else timeout)
            except BaseException as error:
                self.close()
                if isinstance(error, TimeoutError):
                    problem = f"The check took over {timeout:.0f}s on this answer. Simplify its pattern."
                    raise ScorerError(problem) from None
                raise
        if isinstance(outcome, str):
            raise ScorerError(outcome)
        return outcome

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()


def _make_handler() -> Handler:
    import jsonschema  # noqa: F401 (Loading it must not count towards the time limit.)

    return lambda jobs: [job and _run_job(*job) for job in jobs]


def _run_job(name: str, sample: Sample, argument: Any) -> Finding | str:
    """An error is returned as its message, so that the parent can tell it from a crash of the process."""
    rule = CHECKS[name]
    assert isinstance(rule, Rule)
    try:
        return _run_test(rule.test, sample, argument)
    except Exception as error:
        return str(as_scorer_error(error))


def _run_test(test: Callable[[Sample, Any], Finding], sample: Sample, argument: Any) -> Finding:
    """If the test fails only because of an invisible character, the reason names that character."""
    finding = test(sample, argument)
    expected = argument if isinstance(argument, str) else ""
    if finding.score or not (invisible := invisible_characters(sample.answer + expected)):
        return finding
    cleaned = replace(sample, reply=replace(sample.reply, text=as_typed(sample.answer)))
    if not test(cleaned, as_typed(expected) or argument).score:
        return finding
    where = "the answer" if invisible_characters(sample.answer) else "the check"
    cause = f"The cause is an invisible character in {where}: {', '.join(invisible[:3])}."
    return replace(finding, reason=f"{finding.reason} {cause}")
