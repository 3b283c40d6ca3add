"""The `calibrate` command."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from evaluator.analysis.formatting import value_text
from evaluator.analysis.label import RULES, Criterion, Label, can_be_labelled
from evaluator.core.errors import Exit, InputError, Place
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.text import one_line, plural
from evaluator.labels.agreement import MIN_EACH, Agreement, Point, Share, best_mark, cross_validated
from evaluator.labels.file import labels_beside, read_labels
from evaluator.log.events import CheckResult
from evaluator.log.score_cache import ScoreCache
from evaluator.reports.console import escape_for_terminal, make_console
from evaluator.runner.plan import Plan
from evaluator.runner.planning import make_plan
from evaluator.runner.selection import Selection
from evaluator.spec.loader import Purpose, SpecFile, load_spec


class Scored(NamedTuple):
    label: Label
    result: CheckResult

    @property
    def outcome(self) -> tuple[bool, bool]:
        """Whether the answer is right, and whether it passed."""
        return self.label.verdict == "right", self.result.status == "passed"


def calibrate(redact: Redactor, spec: Path, labels: Path | None) -> Exit:
    source, console = load_spec(spec, os.environ, redact, Purpose.REPLAY), make_console()
    file = labels or labels_beside(source.path)
    if not (stored := [label for label in read_labels(file).values() if label.check != RULES]):
        problem = "holds no labels of scored checks" if file.exists() else "there is no such file"
        remedy = (
            f"Record at least {MIN_EACH} right and {MIN_EACH} wrong answers with `chatbot-eval label RUN`."
        )
        raise InputError.at(
            Place(display_path(file)), f"{problem}, so there are too few to measure. {remedy}"
        )
    current = redact.record([*_with_current_criteria(stored, make_plan(source, Selection()))])
    console.print(f"Scoring {plural(len(current), 'label')} from {escape_for_terminal(display_path(file))}")
    results = redact.record(asyncio.run(_score(source, current)))
    groups: dict[tuple[str, str], list[Scored]] = defaultdict(list)
    unscored: dict[str, list[Label]] = defaultdict(list)
    for label, result in zip(current, results, strict=True):
        if result.status in {"passed", "failed"}:
            groups[label.name, result.scorer].append(Scored(label, result))
        else:
            unscored[result.warning or result.reason].append(label)

    def show(heading: str, lines: Iterable[tuple[int, str]]) -> None:
        console.print(f"\n{escape_for_terminal(heading, 1000)}", style="bold")
        for depth, line in lines:
            console.print("  " * depth + escape_for_terminal(line, 1000), soft_wrap=True)

    for (name, scorer), group in sorted(groups.items()):
        show(f"{name}: {plural(len(group), 'label')}, scored by {scorer}", _report(group))
    for reason, failed in unscored.items():
        heading = f"error: {plural(len(failed), 'label')} got no score, and no figure counts them. {reason}"
        show(heading, ((1, f"{label.case}: {label.title}") for label in failed))
    return Exit.NOT_EVALUATED if unscored else Exit.PASSED


def _with_current_criteria(labels: Iterable[Label], plan: Plan) -> Iterator[Label]:
    """The pass mark and scorer that its case has now, else those of any case, else those that it had."""
    written: dict[tuple[str | None, str, object], list[Criterion]] = defaultdict(list)
    for suite in plan.suites:
        for case in suite.cases:
            for need in (need for need in case.needs if can_be_labelled(need.check)):
                criterion = Criterion.model_validate(need.expectation.value)
                for owner in (f"{suite.spec.name}/{case.id}", None):
                    written[owner, need.check, criterion.demand].append(criterion)
    for label in labels:
        demand = label.check, label.expected.demand
        own, others = written[label.case, *demand], written[None, *demand]
        yield (
            label
            if label.expected in own or not others
            else label.model_copy(update={"expected": (own or others)[0]})
        )


async def _score(source: SpecFile, labels: Sequence[Label]) -> list[CheckResult]:
    checker = source.checker(ScoreCache())
    try:
        return await asyncio.gather(*(checker.run(label.expectation, label.sample) for label in labels))
    finally:
        await checker.close()


def _report(group: Sequence[Scored]) -> Iterator[tuple[int, str]]:
    """The lines on one check and scorer, each with its depth."""
    now = Agreement.of(scored.outcome for scored in group)
    yield 1, f"Right answers that pass: {_share_text(now.right_passed)}"
    yield 1, f"Wrong answers that fail: {_share_text(now.wrong_failed)}"
    for label, result in (scored for scored in group if scored.outcome[0] != scored.outcome[1]):
        outcome = f"{label.title} {result.status} with {value_text(label.check, result.score)}"
        yield 1, f"Disagrees on {label.case}: labelled {label.verdict}, but {outcome}"
        yield 2, f"Asked: {one_line(label.question)}"
        yield 2, f"Answer: {one_line(label.answer)}"
        yield 2, f"Reason: {result.reason}"
    yield from ((1, line) for line in _advice(group, now))
    warnings = dict.fromkeys(scored.result.warning for scored in group if scored.result.warning)
    yield from ((1, f"Note: {warning}") for warning in warnings)


def _advice(group: Sequence[Scored], now: Agreement) -> Iterator[str]:
    first, sides = group[0].label, zip(("right", "wrong"), now, strict=True)
    if lacking := [f"{MIN_EACH - side.total} more {word}" for word, side in sides if side.total < MIN_EACH]:
        yield f"Too few labels to judge the pass mark. It needs {' and '.join(lacking)}."
        return
    marks = ", ".join(f"{mark:g}" for mark in sorted({scored.label.expected.min for scored in group}))
    yield f"Current pass mark {marks}: {_agreement_text(now)}"
    if first.expected.negated:
        yield f"`{first.check}: false` has no pass mark to set."
        return
    points = [Point(result.score or 0, label.verdict == "right", label.answer) for label, result in group]
    mark, held_out = best_mark(points), cross_validated(points)
    yield f"Best pass mark {mark:g}: {_agreement_text(held_out)}, cross-validated"
    if held_out.balanced > now.balanced and marks != f"{mark:g}":
        yield f"Change the pass mark. Under `expect`, write: {_setting(first, mark)}"
    else:
        yield "Keep the current pass mark."


def _setting(label: Label, mark: float) -> str:
    """The check as the spec or a fixture would have it, with another pass mark."""
    (key, _, member), old = label.check.partition("."), label.expected
    keys = {
        "text": "…" if old.text else None,
        "min": mark,
        "scorer": old.scorer,
        **dict.fromkeys(old.options, "…"),
    }
    written = [f"{name}: {value}" for name, value in keys.items() if value]
    argument = f"{{{', '.join(written)}}}" if written[1:] else str(mark)
    return (
        f"{key}: {{{member}: {argument}}}"
        if member
        else f"{key}: [{argument}]"
        if old.text
        else f"{key}: {argument}"
    )


def _share_text(share: Share) -> str:
    if not share.total:
        return "none is labelled"
    low, high = share.interval
    interval = f"95% interval {low:.0%} to {high:.0%}"
    return f"{share.agreed} of {share.total}, {share.agreed / share.total:.0%} ({interval})"


def _agreement_text(agreement: Agreement) -> str:
    right, wrong = (f"{side.agreed} of {side.total}" for side in agreement)
    return f"{float(agreement.balanced):.0%} agreement ({right} right pass, {wrong} wrong fail)"
