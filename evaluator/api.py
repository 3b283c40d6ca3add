"""Running a spec and reading a run, from Python."""

import asyncio
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evaluator import pipeline
from evaluator.analysis.summary import analyse
from evaluator.analysis.verdict import EXITS, RunVerdict
from evaluator.core.errors import InputError
from evaluator.log import reader as log
from evaluator.log.events import CaseEnd
from evaluator.reports.folder import stored_summary

Location = str | os.PathLike[str]


@dataclass(frozen=True)
class Result:
    """A finished run. It is true if it passed, so `assert evaluator.run()` can fail."""

    path: Path
    verdict: RunVerdict
    reasons: list[str]
    # The content of summary.json.
    summary: dict[str, Any] = field(repr=False)
    # Each has the fields of the log's `case_end` as attributes.
    cases: list[CaseEnd] = field(repr=False)

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"

    @property
    def exit_code(self) -> int:
        return int(EXITS[self.verdict])

    def __bool__(self) -> bool:
        return self.passed


def run(
    spec: Location = ".",
    *,
    output: Location | None = None,
    baseline: Location | None = None,
    tags: str | None = None,
    suites: str | Iterable[str] = (),
    cases: str | Iterable[str] = (),
    limit: int | None = None,
    repeat: int | None = None,
    concurrency: int | None = None,
    warm_up: bool = False,
) -> Result:
    """Do what `chatbot-eval run` does, without printing. Raises InputError before anything is sent."""
    for name, number in {"limit": limit, "repeat": repeat, "concurrency": concurrency}.items():
        if number is not None and not (isinstance(number, int) and number > 0):
            raise InputError.at(None, f"`{name}` is {number!r}. Give a whole number from 1, or None.")
    options = pipeline.RunOptions(
        spec=Path(spec),
        output=Path(output) if output else None,
        baseline=Path(baseline) if baseline else None,
        tags=tags,
        suites=(suites,) if isinstance(suites, str) else tuple(suites),
        cases=(cases,) if isinstance(cases, str) else tuple(cases),
        limit=limit,
        repeat=repeat,
        concurrency=concurrency,
        warm_up=warm_up,
    )
    outcome = _outside_event_loop(lambda: pipeline.run(options))
    end = outcome.analysis.run.end
    if end and end.interrupted:
        raise KeyboardInterrupt
    return read_run(outcome.folder.path)


def read_run(path: Location, *, baseline: Location | None = None) -> Result:
    """Open a run's folder, results.jsonl or artifact zip. Raises InputError.

    The verdict is the run's own, unless there is a `baseline` to judge it by, or only the log is left.
    """
    path = Path(path)
    found = log.read_run(path)
    summary = None if baseline else stored_summary(path)
    if summary is None:
        earlier = pipeline.stored_baseline(Path(baseline) if baseline else None)
        summary = analyse(found, earlier).summary.model_dump(mode="json")
    return Result(path, summary["verdict"], summary["reasons"], summary, found.cases)


def _outside_event_loop(work: Callable[[], pipeline.Outcome]) -> pipeline.Outcome:
    """A notebook or an async test already has an event loop, and a run needs its own."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(work).result()
    return work()
