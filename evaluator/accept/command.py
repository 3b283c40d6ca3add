"""Choosing the cases to accept, showing the diff, asking, and writing."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import click
from rich.console import Console

from evaluator.accept.editor import Editor
from evaluator.accept.files import AcceptedFacts, Editable, bytes_if_any, open_editable
from evaluator.analysis.edits import Proposal
from evaluator.analysis.summary import Baseline, analyse
from evaluator.analysis.verdict import Summary
from evaluator.core.cases import Case
from evaluator.core.errors import Exit, InputError, Place
from evaluator.core.files import BUILTIN, content_hash, display_path, replace_file
from evaluator.core.secrets import Redactor
from evaluator.core.text import escape_ci_commands, plural, printable, shorten
from evaluator.log.events import CaseEnd, Run
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run
from evaluator.reports.console import escape_for_terminal, make_console
from evaluator.reports.folder import stored_summary
from evaluator.runner.planning import read_cases, suite_files
from evaluator.runner.selection import named
from evaluator.spec.accepted_facts import accepted_text, facts_beside, read_accepted
from evaluator.spec.loader import Purpose, SpecFile, load_spec

# The characters of a line of the diff, and of what it shows before the change in a longer one.
MAX_LINE, LEAD = 400, 100

_CHANGED = "has changed since that run. Run its cases again, with `run --failed`, and accept the new run."
_STYLES = {"-": "red", "+": "green", "@": "dim"}


def accept(redact: Redactor, path: Path, names: Sequence[str], spec: Path | None, yes: bool) -> Exit:
    """It exits with 1 if a case is left that would still fail."""
    source, console = load_spec(spec or Path(), os.environ, redact, Purpose.REPLAY), make_console()
    run = read_run(path, store=LongCaseStore())
    proposals = _chosen(run, _summary(path, run), names)
    if not proposals:
        console.print(
            "There is nothing to accept. Name a case that failed before too, or whose check is new."
        )
        return Exit.PASSED
    problems = {label: own.problem for label, own in proposals.items() if own.problem}
    with source.plugins.active():
        changes, accepted = _edit_files(source, run, proposals, problems)
    changes += _accept_facts(source, proposals)
    accepted = {*accepted, *(label for label, own in proposals.items() if own.facts)}
    for file, texts in changes:
        _print_diff(console, [*map(redact, file.diff(texts))])
    _print_problems(console, {label: redact(problem) for label, problem in problems.items()})
    if not changes:
        console.print("\nNothing was changed.")
        return Exit.FAILED
    what = f"{plural(len(accepted), 'case')} in {plural(len(changes), 'file')}"
    if not (yes or _confirmed(f"\nEdit {what}?")):
        console.print("Nothing was changed.")
        return Exit.FAILED
    for file, _ in changes:  # The question may have been open for a long time.
        if bytes_if_any(file.path) != file.data:
            raise InputError.at(Place(display_path(file.path)), _CHANGED)
    for file, texts in changes:
        replace_file(file.path, file.with_texts(texts))
    console.print(f"\nEdited {what}. Run them again, and commit the edits with your change.")
    return Exit.FAILED if problems else Exit.PASSED


def _summary(path: Path, run: Run) -> Summary:
    """The run's own knows the baseline's answers, and so what has taken the place of what."""
    stored = stored_summary(path)
    if stored and "proposals" in stored:
        with suppress(ValueError):
            return Summary.model_validate(stored)
    return analyse(run, Baseline()).summary


def _chosen(run: Run, summary: Summary, names: Sequence[str]) -> dict[str, Proposal]:
    proposals = {proposal.case: proposal for proposal in summary.proposals}
    if names:
        cases = [(case.suite, case.id, case.name) for case in run.cases]
        wanted = {run.cases[index].label for name in names for index in named(name, cases)}
    else:
        wanted = summary.maybe_intended
    return {label: proposal for label, proposal in proposals.items() if label in wanted}


def _edit_files(
    source: SpecFile, run: Run, proposals: Mapping[str, Proposal], problems: dict[str, str]
) -> tuple[list[tuple[Editable, list[str]]], set[str]]:
    """Each changed file with its new texts, and the cases that were edited. It adds to `problems`."""
    logged, due = (
        {case.label: case for case in run.cases},
        {label for label in proposals if proposals[label].edits},
    )
    changes, accepted, mask = [], set[str](), source.redact.identifier
    for path, suites in _files(source).items():
        found = [*_cases_in(source, suites, path, path)]
        labels = [f"{mask(suite)}/{mask(case.id)}" for suite, case in found]
        wanted = {index: proposals[label].edits for index, label in enumerate(labels) if label in due}
        due -= set(labels)
        if not wanted:
            continue
        if display_path(path).startswith(BUILTIN):
            problems |= {
                labels[index]: "is in a built-in suite. Copy the suite to edit it." for index in wanted
            }
            continue
        file = open_editable(path, source.spec.suites[suites[0]].encoding)
        pairs = [(case, logged.get(label)) for (_, case), label in zip(found, labels, strict=True)]
        if _has_changed(file, pairs, {*wanted}, run):
            raise InputError.at(Place(display_path(path)), _CHANGED)

        def read(draft: Path, path: Path = path, suites: list[int] = suites) -> list[Case]:
            return [case for _, case in _cases_in(source, suites, path, draft)]

        texts, stuck = Editor(file, read).edit(wanted)
        problems |= {labels[index]: problem for index, problem in stuck.items()}
        accepted |= {labels[index] for index in wanted if index not in stuck}
        changes += [(file, texts)] if texts != file.texts else []
    for label in sorted(due):
        raise InputError.at(Place(logged[label].file if label in logged else label), _CHANGED)
    return changes, accepted


def _accept_facts(source: SpecFile, proposals: Mapping[str, Proposal]) -> list[tuple[Editable, list[str]]]:
    """The entries apply in their order, so one that is accepted again moves to the end."""
    file = AcceptedFacts(facts_beside(source.path))
    new = [change for proposal in proposals.values() for change in proposal.facts]
    old = read_accepted(file.path)
    changes = [*(change for change in old if change not in new), *new]
    return [(file, [accepted_text(changes)])] if changes != old else []


def _files(source: SpecFile) -> dict[Path, list[int]]:
    """Each with the positions of the suites that read it."""
    files = defaultdict(list)
    for index in range(len(source.spec.suites)):
        for path in suite_files(source, index):
            files[path].append(index)
    return files


def _cases_in(source: SpecFile, suites: list[int], path: Path, draft: Path) -> Iterator[tuple[str, Case]]:
    """Those of the draft, read in the file's place. Each comes with its suite's name."""
    name = display_path(draft)
    for index in suites:
        files = [draft if own == path else own for own in suite_files(source, index)]
        for case in read_cases(source, index, files).cases:
            if _is_in(case.place.file, name):
                yield source.spec.suites[index].name, case


def _is_in(place: str, file: str) -> bool:
    """A place in a workbook ends with its sheet."""
    return place == file or place.startswith(f"{file}[")


def _has_changed(
    file: Editable, pairs: list[tuple[Case, CaseEnd | None]], wanted: set[int], run: Run
) -> bool:
    """Edits of other cases that failed do not count, so that a run can be accepted case by case."""
    edited = {
        index: logged
        for index, (case, logged) in enumerate(pairs)
        if logged and logged.fingerprint not in (case.fingerprint, case.former_fingerprint)
    }
    if edited:
        return any(index in wanted or logged.status != "failed" for index, logged in edited.items())
    place = next(logged.file for index in wanted if (logged := pairs[index][1]))
    return any(
        _is_in(place, name) and hashed != content_hash(file.data) for name, hashed in run.start.files.items()
    )


def _print_diff(console: Console, lines: list[str]) -> None:
    for line, previous, following in zip(lines, ["", *lines], [*lines[1:], ""], strict=False):
        # A whole file may stand on one line.
        pairs = zip(line[1:], (following if line[0] == "-" else previous)[1:], strict=False)
        same = next((at for at, (ours, theirs) in enumerate(pairs) if ours != theirs), 0)
        text = f"{line[0]}…{line[same - LEAD :]}" if len(line) > MAX_LINE and same > LEAD else line
        text = escape_ci_commands(printable(shorten(text, MAX_LINE)).replace("\n", " "))
        console.print(text, style=_STYLES.get(line[0]), soft_wrap=True)


def _print_problems(console: Console, problems: Mapping[str, str]) -> None:
    if problems:
        console.print("\nNot accepted:", style="bold")
        for label, problem in problems.items():
            console.print(f"- {escape_for_terminal(f'{label} {problem}', 600)}", soft_wrap=True)
        console.print(
            "To let such a case fail for now, give it `known_failure: REASON`, or a scenario the tag "
            "@known-failure.",
            soft_wrap=True,
        )


def _confirmed(question: str) -> bool:
    try:
        return click.confirm(question)
    except click.Abort:
        click.echo("\nThere was no answer. Give --yes to skip the question.")
        return False
