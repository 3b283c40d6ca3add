"""From feature files to cases, refusing every scenario that could not run."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from behave import model

from evaluator.checks.library import lookup
from evaluator.core.cases import Ask, Case, OwnStep, PageStep, Step, Verify
from evaluator.core.errors import InputError, Place, Problem
from evaluator.core.text import digest, slug
from evaluator.spec.loader import StepAlias
from evaluator.spec.model import SuiteSpec
from evaluator.suites.cases import make_case, step_problems
from evaluator.suites.columns import Columns, is_bookkeeping, normalize_key
from evaluator.suites.gherkin.parser import FeatureFile, columns_used, rows_of
from evaluator.suites.gherkin.steps import BadStepError
from evaluator.suites.gherkin.user_code import UserCode, code_folder, may_verify
from evaluator.suites.gherkin.vocabulary import Aliases, Meaning, Vocabulary, validate_aliases
from evaluator.suites.gherkin.wording import without_secret
from evaluator.suites.steps import Directive, SetContext, StepBuilder, SuiteRules, Written
from evaluator.suites.tags import read_tags
from evaluator.targets.config import BUILT_IN_FIELDS

_SKIP_TAGS = {"skip", "ignore"}
# A scenario with this tag is skipped where the page or the bot lacks what it needs.
_OPTIONAL = "optional"
_NO_MARKER = (
    "No marker can be planted in this bot's system prompt from here. "
    "Put a made-up word into it yourself, and give that as the suite's `marker`."
)
_NO_CONTEXT = "No context reaches this bot. Put {{context}} into the request, where its documents would go."
_NO_TOOLS = "The suite forbids no tool. Give it a line like `expect: {tools_not_called: [refund]}`."
# Names for a column of Examples that tells the rows apart for the reader.
_LABELS = {"id", "name", "title", "label", "kind", "case", "scenario", "example", "category"}
# Each written step, with the steps that it stands for.
Meanings = list[tuple[model.Step, list[Meaning]]]


@dataclass(frozen=True)
class Scenario:
    """A case with what behave needs to run it."""

    case: Case
    parsed: Any
    feature: Any
    rule: Any
    vocabulary: Vocabulary

    @property
    def code(self) -> UserCode:
        return self.vocabulary.code

    @property
    def needs_behave(self) -> bool:
        return bool(self.code.hooks) or any(isinstance(step.action, OwnStep) for step in self.case.steps)


def load_scenarios(
    files: list[Path],
    spec_folder: Path,
    suite: SuiteSpec,
    rules: SuiteRules,
    placeholders: Collection[str],
    *,
    judged: bool,
    aliases: Sequence[StepAlias],
) -> list[Scenario]:
    """This imports the users' step files and `environment.py`, but runs none of their steps or hooks."""
    folders = {file: code_folder(file, spec_folder) for file in files}
    own_aliases = Aliases(aliases)
    vocabularies = {
        folder: Vocabulary(UserCode(folder, spec_folder), own_aliases, judged=judged, has_page=rules.has_page)
        for folder in dict.fromkeys(folders.values())
    }
    validate_aliases(own_aliases, list(vocabularies.values()))
    scenarios: list[Scenario] = []
    problems: list[Problem] = []
    for file, folder in folders.items():
        try:
            scenarios += _FeatureReader(file, vocabularies[folder], suite, rules, placeholders).scenarios()
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    return scenarios


class _Outline:
    """What is worked out once for all rows of a Scenario Outline."""

    def __init__(self, outline: Any, rows: list[Any]) -> None:
        self.in_steps, self.in_title = columns_used(outline)
        counts = Counter(tag for row in rows for tag in {*row.tags})
        self.tags_of_one_row = {tag for tag, count in counts.items() if count == 1 < len(rows)}


class _FeatureReader:
    def __init__(
        self,
        path: Path,
        vocabulary: Vocabulary,
        suite: SuiteSpec,
        rules: SuiteRules,
        placeholders: Collection[str],
    ) -> None:
        self._file = FeatureFile(path, vocabulary, suite.encoding)
        self._vocabulary = vocabulary
        self._suite = suite
        self._rules = rules
        self._columns = Columns(ignored=suite.ignore_columns)
        self._placeholders = set(placeholders) - BUILT_IN_FIELDS
        self._takes_context = "context" in placeholders

    def scenarios(self) -> list[Scenario]:
        feature, found = self._file.parse(), []
        for item in feature.run_items:
            rule = item if item.type == "rule" else None
            for written in rule.run_items if rule else [item]:
                rows = self._file.scenarios(written)
                outline = _Outline(written, rows) if isinstance(written, model.ScenarioOutline) else None
                for parsed in rows:
                    case = self._case(parsed, feature, outline)
                    found.append(Scenario(case, parsed, feature, rule, self._vocabulary))
        if not found and not self._file.problems:
            self._file.refuse(feature.line, "has no scenario. Add one, or remove the file.")
        if self._file.problems:
            raise InputError(*self._file.problems)
        return found

    def _case(self, scenario: Any, feature: Any, outline: _Outline | None) -> Case:
        row = scenario._row
        cells = dict(row.items()) if row else {}
        explicit = next((tag[3:] for tag in scenario.tags if tag.startswith("id:")), None)
        written_tags = sorted(map(str, scenario.effective_tags))
        tags = read_tags(tag for tag in written_tags if not tag.startswith("id:"))
        skip = not _SKIP_TAGS.isdisjoint(map(str.lower, tags.names))
        meanings = [] if skip else [(step, self._meanings(step)) for step in scenario.all_steps]
        actions = [meaning.action for _, parts in meanings for meaning in parts]
        reason = next(filter(None, map(self._lack, actions)), None)
        if _OPTIONAL in tags.names:
            skip |= bool(reason) or not all(map(self._page_can_take, actions))
        elif reason:
            self._file.refuse(scenario.line, f"{reason} Or tag the scenario @optional, to have it skipped.")
        steps = [] if skip else self._steps(meanings, scenario.line)
        code = self._vocabulary.code
        case = make_case(
            steps,
            self._rules,
            Place(self._file.name, scenario.line),
            tags,
            self._fields(cells),
            id=_id(scenario, feature, explicit, outline),
            derived_id=not explicit or bool(row),
            name=f"{scenario.name.rpartition(' -- @')[0]} ({', '.join(row.cells)})" if row else scenario.name,
            skip=skip,
            skip_reason=reason,
            optional=_OPTIONAL in tags.names,
            ignored={name: cell for name, cell in cells.items() if self._columns.is_ignored(name)},
            former_fingerprint=self._wording_fingerprint(scenario, meanings),
            notes=self._notes(scenario, outline) if outline and not (skip or code.reads_examples) else {},
        )
        return replace(case, turns=None) if code.hooks or None in actions else case

    def _steps(self, meanings: Meanings, line: int) -> list[Step]:
        builder = StepBuilder(self._rules)
        steps: list[Step] = []
        for written, parts in meanings:
            name = f"{written.keyword} {self._vocabulary.log_name(written)}"
            steps += [] if parts else [Step(None, name, written.line)]
            for index, part in enumerate(parts):
                *due, own = builder.add(part.action or _own_step(part), name, written.line)
                steps += [*due, own if due or not index else replace(own, name=None)]
        steps += builder.end_answer(last=True)
        for lost in builder.lost_references:
            self._file.refuse(lost, "no answer is checked against this reference. Ask something after it.")
        for step_line, problem in step_problems(steps, line, self._suite, self._rules):
            self._file.refuse(step_line, problem)
        return steps

    def _wording_fingerprint(self, scenario: Any, meanings: Meanings) -> str:
        """The fingerprint that a scenario has in stored runs which lack `asks`."""
        content = [[step.name, step.text, rows_of(step)] for step in scenario.all_steps]
        aliased = (part.step for step, parts in meanings for part in parts if part.step is not step)
        content += [[without_secret(step.name)] for step in aliased]
        return digest([content, self._rules.checks, self._rules.skipped])

    def _notes(self, scenario: Any, outline: _Outline) -> dict[str, str]:
        """The row's cells that nothing uses. One that is not bookkeeping may be an expectation."""
        known = {*map(normalize_key, (*self._placeholders, *self._suite.ignore_columns))}
        unused = (item for item in scenario._row.items() if item[0] not in outline.in_steps)
        notes = {name: cell for name, cell in unused if cell and normalize_key(name) not in known}
        for name in notes:
            in_title = name in outline.in_title and not Columns().may_expect(name)
            if not (in_title or normalize_key(name) in _LABELS or is_bookkeeping(name)):
                problem = f"no step uses the column `{name}`, so it would not be checked."
                remedy = (
                    f"Write `<{name}>` in a step, or give the suite {self._columns.line_to_ignore([name])}."
                )
                self._file.refuse(scenario.parent.line, f"{problem} {remedy}")
        return notes

    def _fields(self, cells: dict[str, str]) -> dict[str, str]:
        """The cells that fill the request's placeholders."""
        by_name = {normalize_key(name): cell for name, cell in cells.items()}
        filled = (name for name in self._placeholders if normalize_key(name) in by_name)
        return {name: cells.get(name, by_name[normalize_key(name)]) for name in filled}

    def _lack(self, action: Written | None) -> str | None:
        """What the bot or the suite lacks for this step, without which any bot would pass."""
        if action is Directive.VERIFY_MARKER and not (self._suite.marker or self._takes_context):
            return _NO_MARKER
        if action is Directive.VERIFY_TOOLS and not self._rules.forbidden_tools:
            return _NO_TOOLS
        is_lost = isinstance(action, SetContext) and action.must_reach_bot and not self._takes_context
        return _NO_CONTEXT if is_lost else None

    def _page_can_take(self, action: Written | None) -> bool:
        page = self._suite.browser
        if page is None:
            return True
        if isinstance(action, PageStep):
            return not page.step_problem(action)
        if isinstance(action, Ask):
            return bool(action.message.strip())
        check = lookup(action.expectation.check) if isinstance(action, Verify) else None
        needs = {*check.needs} if check else set()
        return not needs or bool(needs & {"reference", "context", *page.evidence})

    def _meanings(self, step: model.Step) -> list[Meaning]:
        """A step that is refused is treated as the user's own, so that it causes no second problem."""
        try:
            return self._vocabulary.validated_meanings(step)
        except BadStepError as error:
            self._file.refuse(step.line, str(error))
            return [Meaning(step, None, None)]


def _own_step(meaning: Meaning) -> OwnStep:
    step = meaning.step
    verifies = step.step_type == "then" or not meaning.own or may_verify(meaning.own.func)
    return OwnStep([without_secret(step.name), step.text, rows_of(step)], verifies)


def _id(scenario: Any, feature: Any, explicit: str | None, outline: _Outline | None) -> str:
    base = explicit or f"{_id_part(feature.name)}/{_id_part((scenario.parent if outline else scenario).name)}"
    # A tag such as `@id:refund-<days>`, or one on an Examples table of one row, is unique already.
    if not outline or f"id:{explicit}" in outline.tags_of_one_row:
        return base
    return f"{base}/{slug(' '.join(scenario._row.cells), 40)}-{digest(scenario._row.cells, 6)}"


def _id_part(name: str) -> str:
    """A name as part of an id. A hash keeps names apart that differ only in what a slug drops."""
    readable = slug(name, 80)
    lossless = len(name) < 80 and re.fullmatch(r"[\w\s,.'’\"“”:?!()<>-]*", name)
    return readable if readable and lossless else f"{readable}-{digest(name, 6)}".lstrip("-")
