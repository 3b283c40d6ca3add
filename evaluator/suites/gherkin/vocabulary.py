"""What a step means: the user's own code comes first, then the spec's aliases, then our steps."""

import copy
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from behave.matchers import MatchWithError
from behave.model import Step

from evaluator.core.errors import InputError, Problem, describe, nearest
from evaluator.core.wording import nearest_wording
from evaluator.suites.gherkin import steps
from evaluator.suites.gherkin.aliases import Alias, Aliases, Use
from evaluator.suites.gherkin.quotes import filled_in, masked
from evaluator.suites.gherkin.steps import BadStepError, FreeText
from evaluator.suites.gherkin.user_code import UserCode, why_it_cannot_fail
from evaluator.suites.steps import Written
from evaluator.targets.browser.steps import FORMS

# The most steps that one use of an alias may stand for, and the most aliases within one another.
MAX_STEPS = 1000
MAX_NESTING = 50

# The marks of our own steps, and what a judge cannot see: it reads only the text.
_NO_RUBRIC = re.compile(
    r'"|^(mention|contain|include) (one|all|any|none) of|^be evaluated|'
    r"\b(tools?|latency|ms|(milli)?seconds?|secs?|follow-ups?)\b|# (sources?|characters|tokens)"
)


class _BadArgumentError(BadStepError):
    pass


class Meaning(NamedTuple):
    """A step that is no alias, with the match of the user's code or our action; if undefined, neither."""

    step: Step
    own: Any
    action: Written | None


class Vocabulary:
    def __init__(self, code: UserCode, aliases: Aliases, *, judged: bool, has_page: bool) -> None:
        self._has_page = has_page
        self.code = code
        self._aliases = aliases
        self._judged = judged
        self._remedies: dict[str, str] = {}

    def meanings(self, step: Step) -> list[Meaning]:
        """The step itself, or those that its alias stands for."""
        found = list(islice(self._expanded(step, ()), MAX_STEPS + 1))
        if len(found) > MAX_STEPS:
            raise BadStepError(f"`{masked(step.name)}` stands for more than {MAX_STEPS:,} steps. Use fewer.")
        return [meaning for meaning in found if meaning]

    def vetted(self, step: Step) -> list[Meaning]:
        """Raises BadStepError unless the step can run."""
        meanings = self.meanings(step)
        if not meanings and step.step_type == "then":
            problem = f"`{step.name}` is an alias for no step, so it would verify nothing."
            raise BadStepError(f"{problem} Give the alias a check, or make the step a Given.")
        for meaning in meanings:
            self._vet(meaning)
        return meanings

    def knows(self, text: str) -> bool:
        """Whether the words are a step's, leaving aside its arguments."""
        if self.code.under_any_keyword(text) or self._aliases.find(text):
            return True
        try:
            action = steps.meaning_of(text, False, None, ())
        except BadStepError:
            return True
        return action is not None and not isinstance(action, FreeText)

    def shown(self, step: Step) -> str:
        """The step for the log, without what it fills in."""
        if not (use := self._aliases.find(step.name)):
            return masked(step.name)
        try:
            names = [meaning.step.name for meaning in self.meanings(step)]
        except BadStepError:
            names = use.steps
        return masked(use.masked([value for name in names if (value := filled_in(name))]))

    def _expanded(self, step: Step, within: tuple[Alias, ...]) -> Iterator[Meaning | None]:
        """None for each alias of no steps, so that these count towards the limit too."""
        own = self.code.registry.find_match(step)
        use = None if own else self._aliases.find(step.name)
        # Aliases and our steps take any keyword, so the user's own must, to win over them.
        other = None if own else self.code.under_any_keyword(step.name)
        if own or (other and (within or use or self._is_ours(step))):
            yield Meaning(step, own or other, None)
        elif use:
            if use.alias in within:
                circle = " → ".join(f"`{one.wording}`" for one in (*within, use.alias))
                raise BadStepError(f"aliases go round in a circle: {circle}. Let one name a real step.")
            if len(within) >= MAX_NESTING:
                raise BadStepError(f"aliases are nested more than {MAX_NESTING} deep. Flatten them.")
            if not use.alias.targets:
                yield None
            for inner in _steps_of(use, step):
                yield from self._expanded(inner, (*within, use.alias))
        else:
            try:
                yield Meaning(step, None, steps.interpret(step))
            except BadStepError as error:
                raise _BadArgumentError(f"the argument of `{masked(step.name)}`: {error}") from None

    @staticmethod
    def _is_ours(step: Step) -> bool:
        try:
            return steps.interpret(step) is not None
        except BadStepError:
            return True

    def _vet(self, meaning: Meaning) -> None:
        step, own, action = meaning
        if isinstance(own, MatchWithError):
            raise BadStepError(f"`{masked(step.name)}`: {describe(own.stored_error)}. Correct the value.")
        if own and (flaw := why_it_cannot_fail(own.func, verifies=step.step_type == "then")):
            raise BadStepError(f"`{masked(step.name)}` cannot fail: {flaw}")
        free_text = isinstance(action, FreeText)
        if not (own or action) or (free_text and not self._is_rubric(step.name)):
            hint = ' With a judge, `the response should meet the rubric "…"` takes any words.'
            remedy = self.remedy(step.name) + (hint if free_text else "")
            raise BadStepError(f"undefined step `{masked(step.name)}`. {remedy}")

    def can_run(self, text: str) -> bool:
        if self.knows(text):
            return True
        action = steps.meaning_of(text, True, None, ())
        return self._is_rubric(text) if isinstance(action, FreeText) else action is not None

    @property
    def _wordings(self) -> list[str]:
        own = [definition.pattern for definition in self.code.definitions]
        return [*steps.WORDINGS, *own, *(alias.wording for alias in self._aliases.all)]

    def _is_rubric(self, name: str) -> bool:
        """Not if it looks like a step that exists, which a judge would check less exactly."""
        text = _shape(steps.FREE_TEXT.sub("", name))
        if not self._judged or _NO_RUBRIC.search(text):
            return False
        return not nearest(text, [_shape(steps.FREE_TEXT.sub("", one)) for one in self._wordings], 0.85)

    def remedy(self, name: str) -> str:
        for definition in self.code.definitions:
            if definition.match(name):
                return f"It is defined as a {definition.step_type.title()} step only; use that keyword."
        if (shape := _shape(name)) not in self._remedies:
            usable = (wording for wording in self._wordings if self._has_page or wording not in FORMS)
            shapes = {_shape(wording): wording for wording in usable}
            guess = nearest_wording(shape, shapes)
            self._remedies[shape] = f"Did you mean `{shapes[guess]}`? " if guess else ""
        where = "your own go in steps/, or under `steps` in the spec."
        return f"{self._remedies[shape]}`chatbot-eval steps` lists the built-in steps; {where}"


def validate_aliases(aliases: Aliases, vocabularies: Sequence[Vocabulary]) -> None:
    """Also those that no scenario uses: a user's code may. Each folder's steps will do as a target."""
    problems = [
        Problem(alias.place, f"the alias `{alias.wording}`: {text}")
        for alias in (aliases.all if vocabularies else ())
        for text in _faults(alias, vocabularies)
    ]
    if problems:
        raise InputError(*problems)


def _faults(alias: Alias, vocabularies: Sequence[Vocabulary]) -> Iterator[str]:
    first = vocabularies[0]
    for target, samples in zip(alias.targets, alias.samples(), strict=True):
        if not any(vocabulary.can_run(sample) for vocabulary in vocabularies for sample in samples):
            yield f"undefined step `{masked(target)}`. {first.remedy(target)}"
            continue
        try:
            first.meanings(Step(alias.place.file, alias.place.line, "Given", "given", samples[0]))
        except _BadArgumentError:
            continue  # Arguments are vetted where a scenario supplies them.
        except BadStepError as error:
            yield str(error)


def _steps_of(use: Use, step: Step) -> Iterator[Step]:
    """A doc string or table goes to an alias's only step, or to those that end in a colon."""
    names = use.steps
    takers = [len(names) == 1 or target.endswith(":") for target in use.alias.targets]
    if names and not any(takers) and (step.text is not None or step.table is not None):
        problem = f"no step of the alias `{use.alias.wording}` takes this doc string or table."
        raise BadStepError(f"{problem} End the one that should with a colon.")
    for name, takes in zip(names, takers, strict=True):
        inner = copy.copy(step)
        inner.name = name
        if not takes:
            inner.text = inner.table = None
        yield inner


def _shape(step: str) -> str:
    """A step without its arguments, so that their length cannot hide a likeness."""
    bare = re.sub(r"""(?<!\w)["“„«»'‘].*["”“«»'’]""", '"…"', step)
    return re.sub(r"\{[^{}]*\}|\d[\d.]*", "#", bare).lower()
