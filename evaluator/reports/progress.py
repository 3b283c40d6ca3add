"""Showing how far a run is: bars in a terminal, and a line for each case elsewhere."""

import logging
from collections import Counter
from typing import Self

from rich.console import Console
from rich.text import Text

from evaluator.analysis.formatting import duration_text
from evaluator.analysis.metrics import shown_status
from evaluator.core.process import log_level
from evaluator.core.text import plural
from evaluator.log.events import CaseEnd, Stage
from evaluator.reports.console import escape_for_terminal, status_style


class Progress:
    """Use it in a `with`. This one shows nothing."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def advance(self, stage: Stage) -> None:
        """A case has had its last answer, or a check has been scored."""

    def show(self, case: CaseEnd) -> None:
        """The case has ended."""


def progress(console: Console, cases: int, scores: int = 0, *, plain: bool) -> Progress:
    """LOG_LEVEL adds the turns, or silences it."""
    level = log_level()
    if console.quiet or level >= logging.WARNING:
        return Progress()
    if plain or level <= logging.DEBUG or not console.is_interactive:
        return _Lines(console, cases, scores, with_turns=level <= logging.DEBUG)
    return _Bars(console, cases, scores)


class _Lines(Progress):
    def __init__(self, console: Console, cases: int, scores: int, *, with_turns: bool) -> None:
        self._console, self._cases, self._with_turns = console, cases, with_turns
        self._left = {"asking": cases, "scoring": scores}
        self._ended, self._is_terminal = 0, console.is_terminal

    def advance(self, stage: Stage) -> None:
        self._left[stage] -= 1
        is_waiting = self._ended < self._cases and self._left["scoring"] > 0
        if stage == "asking" and not self._left[stage] and is_waiting:
            self._console.print(
                f"The bot has been asked. Waiting for {plural(self._left['scoring'], 'score')}"
            )

    def show(self, case: CaseEnd) -> None:
        console = self._console
        self._ended += 1
        position = f"[{self._ended:>{len(str(self._cases))}}/{self._cases}]"
        status = f"{shown_status(case):<7}"
        rest = f"{escape_for_terminal(case.heading, 150)} ({duration_text(case.duration_ms)})"
        if self._is_terminal:
            console.print(Text.assemble(f"{position} ", (status, status_style(case.status)), f" {rest}"))
        else:  # Rendering through rich would cost more than a fast case does.
            console.file.write(f"{position} {status} {rest}\n")
            console.file.flush()
        for turn in case.turns if self._with_turns else ():
            console.print(f"  Asked  {escape_for_terminal(turn.question, 1000)}")
            console.print(f"  Answer {escape_for_terminal(turn.answer, 1000)}")


class _Bars(Progress):
    def __init__(self, console: Console, cases: int, scores: int) -> None:
        from rich import progress as bars

        self._bars = bars.Progress(
            bars.SpinnerColumn(),
            "{task.description}",
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeRemainingColumn(compact=True),
            "left {task.fields[counts]}",
            console=console,
            transient=True,
            speed_estimate_period=120,
        )
        self._tasks = {
            stage: self._bars.add_task(stage.title(), total=total, visible=total > 0, counts="")
            for stage, total in (("asking", cases), ("scoring", scores))
        }
        self._counts: Counter[str] = Counter()

    def __enter__(self) -> Self:
        self._bars.start()
        for task in self._tasks.values():
            self._bars.advance(task, 0)  # The speed is measured from here.
        return self

    def __exit__(self, *_: object) -> None:
        self._bars.stop()

    def advance(self, stage: Stage) -> None:
        self._bars.advance(self._tasks[stage])

    def show(self, case: CaseEnd) -> None:
        self._counts[shown_status(case)] += 1
        parts = (f"[{status_style(status)}]{number} {status}[/]" for status, number in self._counts.items())
        self._bars.update(self._tasks["asking"], counts=f" {', '.join(parts)}")
