"""From feature files to cases, refusing every scenario that could not run."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from behave import model

from evaluator.checks.library import lookup
from evaluator.core.cases import Ask, Case, OwnStep, PageStep, Step, Verify
from evaluator.core.errors import InputError, Place
from evaluator.core.text import digest, slug
from evaluator.spec.model import SuiteSpec
from evaluator.suites.building import make_case
from evaluator.suites.fixtures.columns import Columns
from evaluator.suites.fixtures.names import ignoring, is_bookkeeping, normalize_key
from evaluator.suites.gherkin.quotes import without_secret
from evaluator.suites.gherkin.source import FeatureFile, rows_of
from evaluator.suites.gherkin.steps import BadStepError
from evaluator.suites.gherkin.user_code import UserCode, may_verify
from evaluator.suites.gherkin.vocabulary import Meaning, Vocabulary
from evaluator.suites.steps import StepBuilder, SuiteRules, VerifyMarker, Written
from evaluator.suites.tags import marks
from evaluator.suites.validation import problems
from evaluator.targets.config import BUILT_IN_FIELDS

_SKIP_TAGS = {"skip", "ignore"}
# A scenario with this tag is skipped where the page or the bot lacks what it needs.
OPTIONAL = "optional"
_NO_MARKER = (
    "No marker can be planted in this bot's system prompt from here. "
    "Put a made-up word into it yourself, and give that as the suite's `marker`."
)
# Names for a column of Examples that tells the rows apart for the reader.
_LABELS = {"id", "name", "title", "label", "kind", "case", "scenario", "example", "category"}
# Each written step, with the steps that it stands for.
Meanings = list[tuple[model.Step, list[Meaning]]]


@dataclass(frozen=True)
class Script:
    """A case with what behave needs to run it."""

    case: Case
    scenario: Any
    feature: Any
    rule: Any
    vocabulary: Vocabulary

    @property
    def code(self) -> UserCode:
        return self.vocabulary.code

    @property
    def needs_behave(self) -> bool:
        return bool(self.code.hooks) or any(isinstance(step.action, OwnStep) for step in self.case.steps)


class FeatureReader:
    def __init__(
        self,
        path: Path,
        vocabulary: Vocabulary,
        suite: SuiteSpec,
        rules: SuiteRules,
        placeholders: Collection[str],
    ) -> None:
        self._source = FeatureFile(path, vocabulary, suite.encoding)
        self._vocabulary = vocabulary
        self._suite = suite
        self._rules = rules
        self._placeholders = set(placeholders) - BUILT_IN_FIELDS
        self._has_marker = bool(suite.marker) or "context" in placeholders
        # How many rows of each outline have each tag.
        self._row_tags: dict[int, Counter[str]] = {}

    def scripts(self) -> list[Script]:
        feature = self._source.parse()
        scripts = [
            Script(self._case(scenario, feature), scenario, feature, rule, self._vocabulary)
            for item in feature.run_items
            for rule in [item if item.type == "rule" else None]
            for template in (rule.run_items if rule else [item])
            for scenario in self._source.scenarios(template)
        ]
        if not scripts and not self._source.problems:
            self._source.refuse(feature.line, "has no scenario. Add one, or remove the file.")
        if self._source.problems:
            raise InputError(*self._source.problems)
        return scripts

    def _case(self, scenario: Any, feature: Any) -> Case:
        row = scenario._row
        explicit = next((tag[3:] for tag in scenario.tags if tag.startswith("id:")), None)
        marked = marks(tag for tag in sorted(map(str, scenario.effective_tags)) if not tag.startswith("id:"))
        skip = not _SKIP_TAGS.isdisjoint(map(str.lower, marked.tags))
        meanings = [] if skip else [(step, self._meanings(step)) for step in scenario.all_steps]
        actions = [meaning.action for _, parts in meanings for meaning in parts]
        reason = _NO_MARKER if VerifyMarker() in actions and not self._has_marker else None
        if OPTIONAL in marked.tags:
            skip |= bool(reason) or not all(map(self._fits_the_page, actions))
        elif reason:
            self._source.refuse(scenario.line, f"{reason} Or tag the scenario @optional, to have it skipped.")
        steps = [] if skip else self._steps(meanings, scenario.line)
        has_code = self._vocabulary.code.hooks or None in actions
        case = make_case(
            steps,
            Place(self._source.name, scenario.line),
            marked,
            self._fields(row) if row else {},
            id=self._id(scenario, feature, explicit),
            derived_id=not explicit or bool(row),
            name=f"{scenario.name.rpartition(' -- @')[0]} ({', '.join(row.cells)})" if row else scenario.name,
            skip=skip,
            skip_reason=reason,
            former_fingerprint=self._hash_of_wording(scenario, meanings),
            notes=self._notes(scenario) if row and not (skip or self._vocabulary.code.reads_examples) else {},
        )
        return replace(case, turns=None) if has_code else case

    def _steps(self, meanings: Meanings, line: int) -> list[Step]:
        builder = StepBuilder(self._rules)
        steps: list[Step] = []
        for written, parts in meanings:
            name = f"{written.keyword} {self._vocabulary.shown(written)}"
            steps += [] if parts else [Step(None, name, written.line)]
            for index, part in enumerate(parts):
                *due, own = builder.add(part.action or _own_step(part), name, written.line)
                steps += [*due, own if due or not index else replace(own, name=None)]
        steps += builder.end_answer(last=True)
        for at in builder.lost_references:
            self._source.refuse(
                at, "no answer is checked against this reference. Ask something, or remove it."
            )
        for at, problem in problems(steps, line, self._suite, self._rules):
            self._source.refuse(at, problem)
        return steps

    def _hash_of_wording(self, scenario: Any, meanings: Meanings) -> str:
        """What logs without `asks` know a scenario by."""
        content = [[step.name, step.text, rows_of(step)] for step in scenario.all_steps]
        aliased = (part.step for step, parts in meanings for part in parts if part.step is not step)
        content += [[without_secret(step.name)] for step in aliased]
        return digest([content, self._rules.checks, self._rules.skipped])

    def _notes(self, scenario: Any) -> dict[str, str]:
        """The row's cells that nothing uses. One that is no bookkeeping may be an expectation."""
        outline, ignored = scenario.parent, self._suite.ignore_columns
        in_steps, in_title = self._source.columns_used(outline)
        meant = {*map(normalize_key, (*self._placeholders, *ignored))}
        cells = ((name, cell) for name, cell in scenario._row.items() if cell and name not in in_steps)
        notes = {name: cell for name, cell in cells if normalize_key(name) not in meant}
        for name in notes:
            is_label = normalize_key(name) in _LABELS or (name in in_title and not Columns().may_expect(name))
            if not (is_label or is_bookkeeping(name)):
                problem = f"no step uses the column `{name}`, so it would not be checked."
                remedy = f"Write `<{name}>` in a step, or give the suite {ignoring([name], ignored)}."
                self._source.refuse(outline.line, f"{problem} {remedy}")
        return notes

    def _id(self, scenario: Any, feature: Any, explicit: str | None) -> str:
        row = scenario._row
        own = scenario.parent if row else scenario
        base = explicit or f"{_part(feature.name)}/{_part(own.name)}"
        # A tag such as `@id:refund-<days>`, or one on an Examples table of one row, is unique already.
        if not row or (explicit and self._on_one_row(f"id:{explicit}", own)):
            return base
        return f"{base}/{slug(' '.join(row.cells), 40)}-{digest(row.cells, 6)}"

    def _fields(self, row: Any) -> dict[str, str]:
        headings = {normalize_key(heading): heading for heading in row.headings}
        found = {
            name: name if name in row.headings else headings.get(normalize_key(name))
            for name in self._placeholders
        }
        return {name: row[heading] for name, heading in found.items() if heading}

    def _on_one_row(self, tag: str, outline: Any) -> bool:
        if id(outline) not in self._row_tags:
            self._row_tags[id(outline)] = Counter(tag for row in outline.scenarios for tag in {*row.tags})
        return self._row_tags[id(outline)][tag] == 1 < len(outline.scenarios)

    def _fits_the_page(self, action: Written | None) -> bool:
        page = self._suite.browser
        if page is None:
            return True
        if isinstance(action, PageStep):
            return not page.lack(action)
        if isinstance(action, Ask):
            return bool(action.message.strip())
        check = lookup(action.expectation.check) if isinstance(action, Verify) else None
        needs = {*check.needs} if check else set()
        return not needs or bool(needs & {"reference", "context", *page.evidence})

    def _meanings(self, step: model.Step) -> list[Meaning]:
        """For a step that is refused, one that stands for code which might do anything."""
        try:
            return self._vocabulary.vetted(step)
        except BadStepError as error:
            self._source.refuse(step.line, str(error))
            return [Meaning(step, None, None)]


def _own_step(meaning: Meaning) -> OwnStep:
    step = meaning.step
    # A step that was refused has no code. It must not cause a second complaint.
    verifies = step.step_type == "then" or not meaning.own or may_verify(meaning.own.func)
    return OwnStep([without_secret(step.name), step.text, rows_of(step)], verifies)


def _part(name: str) -> str:
    """A name as part of an id. A hash keeps names apart that differ only in what a slug drops."""
    readable = slug(name, 80)
    lossless = len(name) < 80 and re.fullmatch(r"[\w\s,.'’\"“”:?!()<>-]*", name)
    return readable if readable and lossless else f"{readable}-{digest(name, 6)}".lstrip("-")
