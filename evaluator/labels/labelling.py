"""The `label` command."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click
from rich.console import Console

from evaluator.analysis.label import Label, Verdict
from evaluator.analysis.open_labels import open_labels, predates_labels
from evaluator.core.cases import source_text
from evaluator.core.errors import Exit, InputError, Place
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.text import escape_ci_commands, plural, printable
from evaluator.labels.file import labels_beside, read_labels, record
from evaluator.log.events import CaseEnd
from evaluator.log.reader import read_run
from evaluator.reports.console import escape_for_terminal, make_console
from evaluator.runner.selection import named
from evaluator.spec.loader import Purpose, load_spec

_REPLIES = ("right", "wrong", "skip", "quit")


def label_answers(
    redact: Redactor,
    path: Path,
    case: str | None,
    verdict: Verdict | None,
    check: str | None,
    turn: int | None,
    spec: Path | None,
    labels: Path | None,
) -> Exit:
    # The spec also gives its secrets, which a log from elsewhere may hold.
    source = load_spec(spec or (None if labels else Path()), os.environ, redact, Purpose.REPORT)
    file, place, console = labels or labels_beside(source.path), Place(display_path(path)), make_console()
    known, cases = read_labels(file), read_run(path).cases
    cases = redact.record([_find(case, cases, place)] if case else cases)
    if any(map(predates_labels, cases)):
        remedy = "Score it again with `chatbot-eval run --replay`, and label that run."
        raise InputError.at(place, f"is from a release that did not log all that a check reads. {remedy}")
    found = [
        numbered
        for own in cases
        for attempt in ([own.representative_try] if verdict else own.all_tries)
        for numbered in open_labels(own, attempt)
    ]
    chosen = _choose(found, check, turn, place, only_one=verdict == "wrong")
    if verdict:
        record(file, (label.model_copy(update={"verdict": verdict}) for label in chosen))
        for label in chosen:
            console.print(escape_for_terminal(f"{label.case}: {verdict} for {label.title}"))
    else:
        due = [label for label in chosen if case or label.key not in known]
        if not due:
            console.print("Every answer has its label. To change a verdict, name the case.")
        with suppress(click.Abort, KeyboardInterrupt):
            _ask(console, due, file)
    total = plural(len(read_labels(file)), "label")
    console.print(f"{escape_for_terminal(display_path(file))} has {total}. Next: chatbot-eval calibrate")
    return Exit.PASSED


def _find(name: str, cases: Sequence[CaseEnd], place: Place) -> CaseEnd:
    found = [cases[index] for index in named(name, [(case.suite, case.id, case.name) for case in cases])]
    if len(found) > 1:
        labels = ", ".join(case.label for case in found)
        raise InputError.at(place, f"has several cases `{name}`. Name one of: {labels}.")
    return found[0]


def _choose(
    found: Sequence[tuple[int, Label]], check: str | None, turn: int | None, place: Place, *, only_one: bool
) -> list[Label]:
    """A right answer should pass all of its checks, but a wrong one need not fail them all."""
    if not found:
        problem = (
            "has no such answer with a check that a model scores. Add one, such as `facts`, and run again."
        )
        raise InputError.at(place, problem)
    chosen = {
        label.key: (number, label)
        for number, label in found
        if check in (None, label.check, label.expected.text) and turn in (None, number)
    }
    if chosen and not (only_one and len(chosen) > 1):
        return [label for _, label in chosen.values()]
    has_turns = any(number > 1 for number, _ in found)
    choices = dict.fromkeys(
        f'--check "{label.expected.text or label.check}"' + f" --turn {number}" * has_turns
        for number, label in chosen.values() or found
    )
    problem = "has several checks that the answer could be wrong for" if chosen else "has no such check"
    remedy = "Leave out --wrong, to be asked about each." if chosen and len(choices) == 1 else ""
    raise InputError.at(place, f"{problem}. {remedy or 'Give one of: ' + ', '.join(choices)}")


def _ask(console: Console, due: Sequence[Label], file: Path) -> None:
    answer, shown = None, set[tuple[str, str]]()
    for position, label in enumerate(due, 1):
        # An answer with several checks is shown once, and each check adds only its own evidence.
        if answer != (answer := (label.case, label.history, label.question, label.answer)):
            shown = set()
            console.print(f"\n── {escape_for_terminal(label.case)}", style="bold")
        parts = [*_parts(label)]
        for title, text in (part for part in parts if part not in shown):
            console.print(title, style="dim")
            for line in printable(text).splitlines():
                console.print(f"│ {escape_ci_commands(line)}")
        shown.update(parts)
        heading = f"[{position}/{len(due)}] {label.name}. Right means: {_meaning(label)}"
        console.print(f"\n{escape_for_terminal(heading, 5000)}", style="bold")
        reply = click.prompt("[r]ight, [w]rong, [s]kip or [q]uit", value_proc=_reply)
        if reply == "quit":
            return
        if reply != "skip":
            record(file, [label.model_copy(update={"verdict": reply})])


def _reply(typed: str) -> str:
    for reply in _REPLIES:
        if typed.strip().lower() in (reply, reply[0]):
            return reply
    raise click.BadParameter("Type r, w, s or q.")


def _parts(label: Label) -> Iterator[tuple[str, str]]:
    for number, (question, answer) in enumerate(label.history, 1):
        yield from ((f"Earlier question {number}", question), (f"Earlier answer {number}", answer))
    yield from (("Question", label.question), ("Answer", label.answer))
    calls = ", ".join(filter(None, [*label.earlier_calls, label.sample.reply.written_calls]))
    yield from ((title, text) for title, text in (("Tool calls", calls), ("Goal", label.goal)) if text)
    yield from (("Reference", text) for text in label.references)
    yield from (("Context", text) for text in label.context)
    for number, source in enumerate(label.sources, 1):
        yield f"Source {number}", source_text(source) or "(no text)"
    if "sources" in label.definition.needs and not (label.context or label.sources):
        yield "Sources", "(none)"


def _meaning(label: Label) -> str:
    """What is true of an answer that should pass the check."""
    check, expected = label.definition, label.expected
    if expected.text:
        return f"{check.phrases[0].text.format(value=expected.text)}."
    if check.family:
        return f"the answer should pass this metric. {expected.options or ''}"
    if expected.negated:
        return next(f"{phrase.text}." for phrase in check.phrases if phrase.fixed is False)
    return check.summary.partition(" Default pass mark")[0]
