"""Asking one model every question of a sheet that it has not answered yet."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from evaluator.checks.library import NAMES
from evaluator.core import templates
from evaluator.core.cases import Case, Reply
from evaluator.core.errors import InputError, Place, UnfinishedError
from evaluator.core.files import display_path
from evaluator.datasets.column import GrowingColumn, row_keys
from evaluator.datasets.sheet import is_free
from evaluator.log.events import CaseEnd
from evaluator.reports.folder import unused
from evaluator.runner.bare import StandaloneTarget
from evaluator.runner.plan import with_fields
from evaluator.runner.scheduler import RunCallbacks, play
from evaluator.runner.validation import heard, uncarried
from evaluator.spec.model import SuiteSpec
from evaluator.suites.fixtures.cases import load_cases
from evaluator.suites.steps import SuiteRules
from evaluator.suites.tables.files import validate_writable, write_table
from evaluator.suites.tables.table import Table
from evaluator.targets.config import BUILT_IN_FIELDS
from evaluator.targets.http.config import HttpConfig

# Failures in a row after which the bot counts as down. With fewer, the rows that always fail would
# stop every later run before it came to the others.
PATIENCE = 100


@dataclass
class Collected:
    answered: int = 0
    # Each row that got no answer, with the reason.
    failures: list[tuple[Place, str]] = field(default_factory=list)
    interrupted: bool = False


class Collection:
    """Whatever can be refused is refused when this is made."""

    def __init__(
        self, sheet: Table, bot: StandaloneTarget, model: str, column: str, encoding: str, *, force: bool
    ) -> None:
        if not is_free(column):
            problem = f"a column called `{column}` would be read as a part of the questions."
            raise InputError.at(sheet.place(), f"{problem} Give it another name with --column.")
        if not all(os.access(path, os.W_OK) for path in (sheet.path, sheet.path.resolve().parent)):
            raise InputError.at(Place(display_path(sheet.path)), "cannot be written. Check its permissions.")
        validate_writable(sheet)
        self._sheet, self._bot = sheet, _with_model(bot, model)
        self._column = GrowingColumn(sheet.path, column, encoding, replace=force)
        known = sheet.column(column) if column in sheet.header and not force else [""] * len(sheet.rows)
        cases = self._cases(model, encoding)
        self.due = {row: case for row, case in cases.items() if not known[row].strip()}
        self.kept = len(cases) - len(self.due)
        if not self.due:
            problem = f"already has every answer of `{column}`."
            raise InputError.at(sheet.place(), f"{problem} Add --force to replace them.")

    @property
    def names_model(self) -> bool:
        """Whether the model's name reaches the bot."""
        return "model" in heard(self._bot.target)

    def run(self, concurrency: int | None, on_case: Callable[[CaseEnd], None]) -> Collected:
        own, redact = self._bot.source.spec.run, self._bot.source.redact
        settings = own.model_copy(
            update={"concurrency": concurrency or own.concurrency, "repeat": 1, "max_errors": PATIENCE}
        )
        keys, collected = row_keys(self._sheet), Collected()
        rows = {case.place.line: row for row, case in self.due.items()}

        def record(case: CaseEnd, remains: object) -> None:
            row = rows[case.line]
            if case.fault:
                collected.failures.append((self._sheet.place(row), redact(case.fault.message)))
            else:
                turn = case.turns[-1]
                answer = Reply(turn.answer, tool_calls=tuple(turn.tool_calls)).gist
                self._column.add(keys[row], redact(answer))
                collected.answered += 1
            on_case(case.model_copy(update={"name": redact(case.name), "turns": []}))

        plan = self._bot.plan([*self.due.values()], settings)
        try:
            collected.interrupted = play(plan, RunCallbacks(record), plan).interrupted
        finally:
            self._save()
        collected.failures.sort(key=lambda failure: failure[0].line or 0)
        return collected

    def _save(self) -> None:
        try:
            self._column.save()
        except InputError as error:
            path = self._sheet.path
            rescue = replace(self._sheet, path=unused(path.with_name(f"{path.stem}-rescued.csv")))
            self._column.fill(rescue)
            write_table(rescue)
            problem = f"{error.problems[0]} The answers are in {display_path(rescue.path)} instead."
            raise UnfinishedError.at(None, problem) from None

    def _cases(self, model: str, encoding: str) -> dict[int, Case]:
        """By row. They ask what `run` would ask, and check nothing."""
        sheet, target = self._sheet, self._bot.target
        suite = SuiteSpec(name="collect", fixtures=[str(sheet.path)], encoding=encoding)
        wanted = heard(target) - BUILT_IN_FIELDS - {"model"}
        rows = {line: row for row, line in enumerate(sheet.lines)}
        cases = {}
        for read in load_cases([sheet.path], suite, SuiteRules(skipped=NAMES), wanted, only_asking=True):
            case = with_fields(read, self._bot.suite.fields)
            if case.skip or case.place.line not in rows:
                continue
            if missing := sorted(target.placeholders & wanted - case.fields.keys()):
                problem = f"has no column for {{{{{missing[0]}}}}}, which the request uses."
                raise InputError.at(sheet.place(), f"{problem} Add one called `{missing[0]}`.")
            if refusal := uncarried(case, target):
                raise InputError.at(case.place, refusal)
            if case.simulated:
                raise InputError.at(case.place, "has a `goal`, which only `run` can pursue. Skip the row.")
            cases[rows[case.place.line]] = replace(case, fields={**case.fields, "model": model})
        return cases


def _with_model(bot: StandaloneTarget, model: str) -> StandaloneTarget:
    """The name takes the place of the spec's, or the column would hold another model's answers."""
    target = bot.target
    if not isinstance(target, HttpConfig) or templates.names(target.model):
        return bot
    if not (target.model or (target.preset and target.preset.is_model)):
        return bot
    if isinstance(target.body, dict) and "model" in target.body and not templates.names(target.body["model"]):
        return bot
    return replace(bot, target=target.model_copy(update={"model": "{{model}}"}))
