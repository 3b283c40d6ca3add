"""From feature files to cases, refusing every step that could not run."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from behave.matchers import MatchWithError
from behave.model import ScenarioOutline, Step
from behave.parser import ParserError, parse_feature

from evaluator.checks.library import DECISIVE, arguments, expectations, family, lookup
from evaluator.core.cases import Case, Evidence, Need, PageStep
from evaluator.core.errors import InputError, Place, Problem, describe, nearest
from evaluator.core.text import digest, one_line, slug
from evaluator.core.wording import pattern_of
from evaluator.runner.gherkin import steps
from evaluator.runner.gherkin.user_code import UserCode
from evaluator.spec.files import read_text, shown
from evaluator.spec.model import SuiteSpec
from evaluator.targets.browser.steps import has_answer_after, masked, too_early

_REFERENCE: frozenset[Evidence] = frozenset({"reference"})
_SKIP_TAGS = {"skip", "ignore"}
# A scenario with this tag is skipped where the page lacks what it needs.
OPTIONAL = "optional"
_PRIORITIES = ("critical", "high", "medium", "low")
# The marks of our own steps, and what a judge cannot see: it reads only the text.
_NO_RUBRIC = re.compile(
    r'"|^mention (one|all) of|^be evaluated|'
    r"\b(tools?|latency|ms|(milli)?seconds?|secs?|follow-ups?)\b|# (sources?|characters)"
)

# Each step with its meaning; None for the user's own.
Actions = list[tuple[Step, steps.Action | None]]


@dataclass(frozen=True)
class Script:
    """A case with what behave needs to run it."""

    case: Case
    scenario: Any
    feature: Any
    rule: Any
    code: UserCode


class FeatureReader:
    def __init__(
        self, path: Path, code: UserCode, suite: SuiteSpec, placeholders: Collection[str], judged: bool
    ) -> None:
        self._file = shown(path)
        self._text = read_text(path)
        self._code = code
        self._suite = suite
        self._skipped = suite.skip_checks
        self._defaults = expectations(arguments(suite.expect), suite.skip_checks)
        self._placeholders = placeholders
        self._judged = judged
        self._problems: list[Problem] = []

    def scripts(self) -> list[Script]:
        feature = self._parse()
        self._find_stray_steps(feature)
        scripts = [
            Script(self._case(scenario, feature), scenario, feature, rule, self._code)
            for item in feature.run_items
            for rule in [item if item.type == "rule" else None]
            for template in (rule.run_items if rule else [item])
            for scenario in self._expand(template)
        ]
        if not scripts and not self._problems:
            self._refuse(feature.line, "has no scenario. Add one, or remove the file.")
        if self._problems:
            raise InputError(*self._problems)
        return scripts

    def _parse(self) -> Any:
        try:
            feature = parse_feature(self._text, filename=self._file)
        except ParserError as error:
            detail = one_line(str(error.args[0]))
            remedy = "Start the line with a keyword such as Scenario:, Given, When or Then."
            if "\xa0" in str(error.args[0]) + (error.line_text or ""):
                remedy = "The line holds a no-break space. Type its spaces again."
            raise InputError.at(
                Place(self._file, error.line), f"is not valid Gherkin ({detail}). {remedy}"
            ) from None
        except Exception as error:  # behave meets an unknown `# language:` with a KeyError, for one.
            remedy = "Check any `# language:` line and the tables."
            raise InputError.at(
                Place(self._file), f"is not valid Gherkin ({describe(error)}). {remedy}"
            ) from None
        if feature is None:
            raise InputError.at(Place(self._file, 1), "has no `Feature:` line. Add one, or remove the file.")
        if feature.parser.state.name == "MULTILINE_TEXT":
            place = Place(self._file, feature.parser.multiline_start)
            raise InputError.at(place, 'has a doc string that never ends. Close it with """.')
        return feature

    def _find_stray_steps(self, feature: Any) -> None:
        """Gherkin reads the lines under a misspelt keyword as a description, so they would never run."""
        owners = [feature, *feature.walk_scenarios(with_outlines=True, with_rules=True)]
        owners += [owner.background for owner in owners if owner.background]
        lines = [line.strip() for line in self._text.split("\n")]
        for line in dict.fromkeys(line for owner in owners for line in owner.description):
            text = line.partition(" ")[2]
            patterns = (pattern_of(wording).fullmatch(text) for wording in steps.WORDINGS)
            if any(patterns) or any(definition.match(text) for definition in self._code.definitions):
                remedy = "Check the spelling of its first word and of the `Scenario:` line above it."
                self._refuse(
                    lines.index(line) + 1, f"`{line}` is read as a description, not a step. {remedy}"
                )

    def _expand(self, template: Any) -> list[Any]:
        if not isinstance(template, ScenarioOutline):
            return [template]
        if not template.examples or not all(
            example.table and example.table.rows for example in template.examples
        ):
            self._refuse(
                template.line, "this outline has no examples. Give it an `Examples:` table with rows."
            )
            return []
        for example in template.examples:
            for step in template.steps:
                for name in re.findall(r"<([\w -]+)>", step.name):
                    if name not in example.table.headings and (
                        meant := nearest(name, example.table.headings, 0.75)
                    ):
                        self._refuse(
                            step.line,
                            f"`<{name}>` is not a column. Did you mean `<{meant}>`?",
                        )
        return list(template.scenarios)

    def _case(self, scenario: Any, feature: Any) -> Case:
        row = scenario._row
        own = scenario.parent if row else scenario
        tags = sorted(map(str, scenario.effective_tags))
        explicit = next((tag[3:] for tag in scenario.tags if tag.startswith("id:")), None)
        identity = explicit or f"{_part(feature.name)}/{_part(own.name)}"
        # A tag such as `@id:refund-<days>`, or one on an Examples table of one row, is unique already.
        if row and not (
            explicit
            and sum(f"id:{explicit}" in other.tags for other in own.scenarios) == 1 < len(own.scenarios)
        ):
            identity += f"/{slug(' '.join(row.cells), 40)}-{digest(row.cells, 6)}"
        lowered = {tag.lower() for tag in tags}
        priority = next((name for name in _PRIORITIES if {name, f"priority:{name}"} & lowered), None)
        skip = bool(_SKIP_TAGS & lowered)
        actions = [] if skip else [(step, self._interpret(step)) for step in scenario.all_steps]
        if OPTIONAL in tags and not self._fits_the_page(actions):
            skip, actions = True, []
        scripted = not self._code.hooks and all(action for _, action in actions)
        content = [
            [step.name, step.text, step.table and [step.table.headings, *(row.cells for row in step.table)]]
            for step in scenario.all_steps
        ]
        return Case(
            id=identity,
            derived_id=not explicit or bool(row),
            name=f"{scenario.name.rpartition(' -- @')[0]} ({', '.join(row.cells)})" if row else scenario.name,
            place=Place(self._file, scenario.line),
            fingerprint=digest([content, self._defaults, self._skipped]),
            needs=() if skip else tuple(self._needs(scenario, actions)),
            tags=tuple(
                dict.fromkeys(
                    [*(tag for tag in tags if not tag.startswith("id:")), *filter(None, [priority])]
                )
            ),
            priority=priority,
            skip=skip,
            fields={name: row[name] for name in self._placeholders if row and name in row.headings},
            turns=sum(isinstance(action, steps.Send) for _, action in actions) if scripted else None,
        )

    def _fits_the_page(self, actions: Actions) -> bool:
        page = self._suite.browser
        if page is None:
            return True

        def fits(action: steps.Action | None) -> bool:
            if isinstance(action, PageStep):
                return not page.lack(action)
            check = lookup(action.expectation.check) if isinstance(action, steps.Verify) else None
            needs = {*check.needs} if check else set()
            return not needs or bool(needs & {"reference", "context", *page.evidence})

        return all(fits(action) for _, action in actions)

    def _needs(self, scenario: Any, actions: Actions) -> Iterator[Need]:
        """Walk the steps as a run would, noting each check and what it will have to go on."""
        evidence: frozenset[Evidence] = frozenset()
        answered = telling = unsure = False
        self._find_idle_reference(actions)
        for step, action in actions:
            match action:
                case None:
                    unsure = True
                case steps.Send():
                    answered = telling = True
                case PageStep():
                    if problem := self._suite.lack(action) or too_early(action, answered or unsure):
                        self._refuse(step.line, problem)
                    answered = has_answer_after(action, answered)
                    telling |= action.role in {"sends", "verifies"}
                case steps.SetContext():
                    evidence |= {"context"}
                case steps.SetReference():
                    evidence |= _REFERENCE
                case steps.Verify() if not (answered or unsure):
                    self._refuse(
                        step.line, 'there is no answer to check yet. Put `When I ask "…"` before this step.'
                    )
                    unsure = True
                case steps.Verify(expectation, references) if family(expectation.check) not in self._skipped:
                    known = evidence | _REFERENCE if references else evidence
                    yield Need(expectation, Place(self._file, step.line), None if unsure else known)
        if not (telling or unsure):
            self._refuse(scenario.line, 'this scenario never asks the bot anything. Add `When I ask "…"`.')
        asks = unsure or any(
            isinstance(action, steps.Send) or (isinstance(action, PageStep) and action.role == "sends")
            for _, action in actions
        )
        for default in self._defaults if asks else ():
            yield Need(default, Place(self._file, scenario.line), None if unsure else evidence)

    def _find_idle_reference(self, actions: Actions) -> None:
        """A reference that nothing looks at would let a wrong answer pass."""
        checks = {action.expectation.check for _, action in actions if isinstance(action, steps.Verify)}
        checks |= {*self._skipped, *(default.check for default in self._defaults)}
        if checks & DECISIVE or any(action is None for _, action in actions):
            return
        for step, action in actions:
            if isinstance(action, steps.SetReference):
                remedy = "Add `Then the response should be evaluated with correctness score of at least 0.5`."
                self._refuse(step.line, f"no step checks the answer against this reference. {remedy}")

    def _interpret(self, step: Step) -> steps.Action | None:
        """The meaning of a built-in step; None for the user's own, and for one that is refused."""
        if match := self._code.registry.find_match(step):
            if isinstance(match, MatchWithError):
                self._refuse(step.line, f"`{step.name}`: {describe(match.stored_error)}. Correct the value.")
            return None
        try:
            action = steps.interpret(step)
        except steps.BadStepError as error:
            self._refuse(step.line, f"the argument of `{step.name}`: {error}")
            return None
        free_text = isinstance(action, steps.Verify) and action.free_text
        if action is None or (free_text and (not self._judged or self._is_slip(step))):
            rubric = (
                ' With a judge, `the response should meet the rubric "…"` takes any words.'
                if free_text
                else ""
            )
            self._refuse(step.line, f"undefined step `{masked(step.name)}`. {self._remedy(step)}{rubric}")
            return None
        return action

    @property
    def _wordings(self) -> list[str]:
        own = [definition.pattern for definition in self._code.definitions]
        return [*steps.WORDINGS, *own]

    def _is_slip(self, step: Step) -> bool:
        """Whether free text looks like a step that exists, which a judge would check less exactly."""
        text = _shape(steps.FREE_TEXT.sub("", step.name))
        known = [_shape(steps.FREE_TEXT.sub("", wording)) for wording in self._wordings]
        other_keyword = any(definition.match(step.name) for definition in self._code.definitions)
        return other_keyword or bool(_NO_RUBRIC.search(text) or nearest(text, known, 0.85))

    def _remedy(self, step: Step) -> str:
        for definition in self._code.definitions:
            if definition.match(step.name):
                return f"It is defined as a {definition.step_type.title()} step only; use that keyword."
        shapes = {_shape(wording): wording for wording in self._wordings}
        guess = nearest(_shape(step.name), shapes, cutoff=0.4)
        hint = f"Did you mean `{shapes[guess]}`? " if guess else ""
        return f"{hint}`chatbot-eval steps` lists the built-in steps; your own go in steps/."

    def _refuse(self, line: int, message: str) -> None:
        self._problems.append(Problem(Place(self._file, line), message))


def _shape(step: str) -> str:
    """A step without its arguments, so that their length cannot hide a likeness."""
    return re.sub(r"\{[^{}]*\}|\d[\d.]*", "#", re.sub(r"""(?<!\w)["“'].*["”']""", '"…"', step)).lower()


def _part(name: str) -> str:
    """A name as part of an id. A hash keeps names apart that differ only in what a slug drops."""
    readable = slug(name, 80)
    lossless = len(name) < 80 and re.fullmatch(r"[\w\s,.'’\"“”:?!()<>-]*", name)
    return readable if readable and lossless else f"{readable}-{digest(name, 6)}".lstrip("-")
