"""The `collect` command: ask one model a sheet's questions, and save its answers as a column."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from evaluator.checks.library import NAMES
from evaluator.core.cases import Case
from evaluator.core.errors import Exit, InputError, Place, Problem, UnfinishedError
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.datasets.sheet import can_name_model, read_sheet, sheet_path
from evaluator.log.events import CaseEnd
from evaluator.reports.console import escape_for_terminal, make_console, print_problems
from evaluator.reports.folder import unused_path
from evaluator.reports.progress import Progress, progress
from evaluator.runner.planning import with_fields
from evaluator.runner.scheduler import Scheduler
from evaluator.runner.standalone import StandaloneTarget, load_bot
from evaluator.spec.model import SuiteSpec
from evaluator.suites.fixtures.cases import load_cases
from evaluator.suites.steps import SuiteRules
from evaluator.suites.tables.files import validate_writable, write_table
from evaluator.suites.tables.table import Table
from evaluator.targets.config import BUILT_IN_FIELDS

# After this many, the bot counts as down. It is high because a second run starts with the rows that
# failed in the first. If those always fail, it must still get past them.
MAX_FAILURES_IN_A_ROW = 100
MIN_SECONDS_BETWEEN_SAVES = 0.2
# A large file is saved less often, so that saving takes no more than this share of the time.
MAX_SAVING_SHARE = 0.1

# A row's id, role and question, and how many rows before it have the same. It survives edits to other rows.
RowKey = tuple[str, str, str, int]


def collect(
    redact: Redactor,
    spec: Path,
    model: str,
    file_name: str,
    encoding: str,
    column: str | None,
    suite: str | None,
    concurrency: int | None,
    force: bool,
) -> Exit:
    if not (name := (column or model).strip()):
        raise InputError.at(None, "--model is empty. Give the model's name.")
    sheet = read_sheet(sheet_path(file_name), encoding)
    bot = load_bot(spec, {**os.environ, "OPENAI_MODEL": model}, suite, redact)
    bot = replace(bot, target=bot.target.with_model_placeholder())
    answers = AnswerColumn(sheet, name, encoding, overwrite=force)
    cases = _cases_by_row(sheet, bot, model, encoding)
    due = {row: case for row, case in cases.items() if not answers.is_filled(row)}
    if not due:
        raise InputError.at(
            sheet.place(), f"already has every answer of `{name}`. Add --force to replace them."
        )

    console = make_console()
    if "model" not in bot.target.placeholders_sent:
        console.print("Note: the request has no {{model}}, so the name is only a label for this bot.")
    kept = f", and keeping {plural(len(cases) - len(due), 'earlier answer')}" if len(due) < len(cases) else ""
    console.print(f"Asking {escape_for_terminal(model)} {plural(len(due), 'question')}{kept}")
    with progress(console, len(due), plain=bool(os.environ.get("CI"))) as shown:
        failures, interrupted = _ask(bot, due, answers, concurrency, shown)
    print_problems(
        make_console(stderr=True), (Problem(sheet.place(row), failures[row]) for row in sorted(failures))
    )
    where = f"the column `{escape_for_terminal(name)}` of {escape_for_terminal(display_path(sheet.path))}"
    console.print(f"Wrote {plural(len(answers.new), 'answer')} to {where}.")
    if not (missing := len(due) - len(answers.new)):
        return Exit.PASSED
    again = "without --force" if force and answers.new else "again"
    cause = "Interrupted. " if interrupted else ""
    console.print(f"{cause}No answer to {plural(missing, 'question')}. Run the command {again} to go on.")
    return Exit.NOT_EVALUATED


def _cases_by_row(sheet: Table, bot: StandaloneTarget, model: str, encoding: str) -> dict[int, Case]:
    """They ask what `run` would ask, and check nothing."""
    suite = SuiteSpec(name="collect", fixtures=[str(sheet.path)], encoding=encoding)
    from_columns = bot.target.placeholders_sent - BUILT_IN_FIELDS - {"model"}
    rows = {line: row for row, line in enumerate(sheet.lines)}
    cases = {}
    for loaded in load_cases([sheet.path], suite, SuiteRules(skipped=NAMES), from_columns, only_asking=True):
        case = with_fields(loaded, bot.suite.fields)
        if case.skip or case.place.line not in rows:
            continue
        if missing := sorted(bot.target.placeholders & from_columns - case.fields.keys()):
            problem = f"has no column for {{{{{missing[0]}}}}}, which the request uses."
            raise InputError.at(sheet.place(), f"{problem} Add one called `{missing[0]}`.")
        if refusal := bot.target.case_problem(case):
            raise InputError.at(case.place, refusal)
        if case.simulated:
            raise InputError.at(case.place, "has a `goal`, which only `run` supports. Set the row's `skip`.")
        cases[rows[case.place.line]] = replace(case, fields={**case.fields, "model": model})
    return cases


def _ask(
    bot: StandaloneTarget,
    cases: Mapping[int, Case],
    answers: "AnswerColumn",
    concurrency: int | None,
    shown: Progress,
) -> tuple[dict[int, str], bool]:
    """Return the error of each row that got no answer, and whether the run was interrupted."""
    settings, redact = bot.source.spec.run, bot.source.redact
    overrides = {"concurrency": concurrency or settings.concurrency, "max_errors": MAX_FAILURES_IN_A_ROW}
    rows = {case.place.line: row for row, case in cases.items()}
    failures = {}

    def record(case: CaseEnd, artifacts: object) -> None:
        if case.fault:
            failures[rows[case.line]] = redact(case.fault.message)
        else:
            turn = case.turns[-1]
            answers.add(rows[case.line], redact(turn.reply.transcript_text))
        shown.show(case.model_copy(update={"name": redact(case.name), "turns": []}))

    plan = bot.plan([*cases.values()], settings.model_copy(update=overrides | {"repeat": 1}))
    try:
        with Scheduler(plan) as scheduler:
            scheduler.ask(plan, record, shown.advance)
    finally:
        answers.close()
    return failures, scheduler.interrupted


class AnswerColumn:
    """One model's column. It is saved as answers arrive, while other processes may be saving theirs."""

    def __init__(self, sheet: Table, name: str, encoding: str, *, overwrite: bool) -> None:
        """With `overwrite`, the first new answer clears the old ones, so that the two never mix."""
        if not can_name_model(name):
            problem = f"a column called `{name}` would be read as a part of the questions."
            raise InputError.at(sheet.place(), f"{problem} Give it another name with --column.")
        if not all(os.access(path, os.W_OK) for path in (sheet.path, sheet.path.resolve().parent)):
            raise InputError.at(Place(display_path(sheet.path)), "cannot be written. Check its permissions.")
        validate_writable(sheet)
        self.new: dict[RowKey, str] = {}
        self._sheet, self._name, self._encoding, self._overwrite = sheet, name, encoding, overwrite
        self._keys = _row_keys(sheet)
        self._saved, self._delay = 0, MIN_SECONDS_BETWEEN_SAVES
        self._timer: asyncio.TimerHandle | None = None

    def is_filled(self, row: int) -> bool:
        """Whether the row has an earlier answer that stays."""
        if self._overwrite or self._name not in self._sheet.header:
            return False
        return bool(self._sheet.rows[row][self._sheet.header.index(self._name)].strip())

    def add(self, row: int, answer: str) -> None:
        self.new[self._keys[row]] = answer
        self._timer = self._timer or asyncio.get_running_loop().call_later(self._delay, self._autosave)

    def close(self) -> None:
        """Save for the last time. If that fails, the answers go into another file."""
        try:
            self._save()
        except InputError as error:
            path = self._sheet.path
            rescue = replace(self._sheet, path=unused_path(path.with_name(f"{path.stem}-rescued.csv")))
            self._write_into(rescue)
            problem = f"{error.problems[0]} The answers are in {display_path(rescue.path)} instead."
            raise UnfinishedError.at(None, problem) from None

    def _autosave(self) -> None:
        self._timer, started = None, time.perf_counter()
        with suppress(InputError):  # The file may be open in an editor. If that lasts, `close` reports it.
            self._save()
        self._delay = max(MIN_SECONDS_BETWEEN_SAVES, (time.perf_counter() - started) / MAX_SAVING_SHARE)

    def _save(self) -> None:
        if len(self.new) > self._saved:
            with _locked(self._sheet.path.resolve()):
                # The file is read again, because it may have gained rows or columns.
                self._write_into(read_sheet(self._sheet.path, self._encoding))
            self._saved = len(self.new)

    def _write_into(self, sheet: Table) -> None:
        if self._name not in sheet.header:
            sheet.header.append(self._name)
            sheet.rows = [[*row, ""] for row in sheet.rows]
        at = sheet.header.index(self._name)
        for key, row in zip(_row_keys(sheet), sheet.rows, strict=True):
            row[at] = self.new.get(key, "" if self._overwrite else row[at])
        write_table(sheet)


def _row_keys(sheet: Table) -> list[RowKey]:
    seen: Counter[tuple[str, str, str]] = Counter()
    keys = []
    for row in zip(sheet.part("id"), sheet.part("role"), sheet.part("question"), strict=True):
        keys.append((*row, seen[row]))
        seen[row] += 1
    return keys


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock_file = path.with_name(f".{path.name}.lock")
    lock = FileLock(lock_file)
    with suppress(OSError, NotImplementedError):  # Not every file system has locks.
        lock.acquire()
    try:
        yield
    finally:
        with suppress(OSError):
            lock_file.unlink()
        lock.release()
