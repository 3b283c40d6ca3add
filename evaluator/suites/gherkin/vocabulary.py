"""What a step means: the user's own code comes first, then the spec's aliases, then our steps."""

import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from behave.matchers import MatchWithError
from behave.model import Step

from evaluator.core.errors import InputError, Problem, describe, nearest, suggest
from evaluator.core.secrets import MASK
from evaluator.core.step_wording import nearest_wording
from evaluator.spec.loader import StepAlias
from evaluator.suites.gherkin import steps
from evaluator.suites.gherkin.steps import BadStepError, FreeText
from evaluator.suites.gherkin.user_code import UserCode, why_it_cannot_fail
from evaluator.suites.gherkin.wording import QUOTE_PAIRS, filled_in, masked, spans_two_arguments
from evaluator.suites.steps import Written
from evaluator.targets import page_steps

# The most steps that one use of an alias may stand for, and the most aliases within one another.
MAX_STEPS = 1000
MAX_NESTING = 50

# Such free text is no rubric: it looks like one of our steps, or names what a judge cannot see.
_NO_RUBRIC = re.compile(
    r'"|^(mention|contain|include) (one|all|any|none) of|^be evaluated|'
    r"\b(tools?|latency|ms|(milli)?seconds?|secs?|follow-ups?)\b|# (sources?|characters|tokens)"
)
# Not the braces of `{{text}}`, nor those of a regular expression: `\d{3}`, `\p{L}`.
_PLACEHOLDER = re.compile(r"(?<!\{)(?<!\\[pP])\{([^\W\d]\w*)(?::\w+)?\}")
_MARKS = "".join(sorted({*QUOTE_PAIRS, *"".join(QUOTE_PAIRS.values())}))
_TOKEN = re.compile(rf"[{_MARKS}]\s?{_PLACEHOLDER.pattern}\s?[{_MARKS}]|{_PLACEHOLDER.pattern}|\s+|.")
_KEYWORD = re.compile(r"^(?:Given|When|Then|And|But)\s+")


class _BadArgumentError(BadStepError):
    pass


class Alias:
    def __init__(self, written: StepAlias) -> None:
        self.wording = _without_keyword(written.wording)
        self.targets = [*map(_without_keyword, written.steps)]
        self.place = written.place
        self.pattern = _alias_pattern(written.wording)

    def filled(self, values: dict[str, str]) -> list[str]:
        return [_PLACEHOLDER.sub(lambda found: values[found[1]], target) for target in self.targets]

    def samples(self) -> list[list[str]]:
        """For each target, ways to fill it in, of which one must be a step."""
        names = self.pattern.groupindex
        fillings = (self.filled(dict.fromkeys(names, value)) for value in ("1", '"1"', "500"))
        return [list(dict.fromkeys(ways)) for ways in zip(*fillings, strict=True)]


@dataclass(frozen=True)
class AliasMatch:
    alias: Alias
    match: re.Match[str]

    @property
    def steps(self) -> list[str]:
        return self.alias.filled(self.match.groupdict())

    def masked(self, hidden: Sequence[str]) -> str:
        """The step as it was written, without the arguments that end up in these values."""
        text = self.match.string
        for name in reversed(self.match.groupdict()):
            if self.match[name] and any(self.match[name] in value for value in hidden):
                text = text[: self.match.start(name)] + MASK + text[self.match.end(name) :]
        return text


class Aliases:
    def __init__(self, given: Sequence[StepAlias]) -> None:
        if problems := [Problem(alias.place, text) for alias in given for text in _name_problems(alias)]:
            raise InputError(*problems)
        by_pattern: dict[str, Alias] = {}
        for alias in map(Alias, given):
            by_pattern.setdefault(alias.pattern.pattern, alias)
        self.all = list(by_pattern.values())

    def find(self, step: str) -> AliasMatch | None:
        """Of several that fit, the one that leaves the least to its placeholders; then the first."""
        uses = (AliasMatch(alias, match) for alias in self.all if (match := alias.pattern.fullmatch(step)))
        fitting = (use for use in uses if not any(map(spans_two_arguments, use.match.groupdict().values())))
        return min(fitting, key=lambda use: sum(map(len, use.match.groups())), default=None)


def _without_keyword(step: str) -> str:
    return _KEYWORD.sub("", step.strip())


def _alias_pattern(wording: str) -> re.Pattern[str]:
    def part(token: re.Match[str]) -> str:
        if token[1]:
            return rf"[{_MARKS}](?:(?<=«)\s)?(?P<{token[1]}>.*?)(?:\s(?=»))?[{_MARKS}]"
        if token[2]:
            return f"(?P<{token[2]}>.+?)"
        return r"\s+" if token[0].isspace() else f"[{_MARKS}]" if token[0] in _MARKS else re.escape(token[0])

    bare = _without_keyword(wording).rstrip(":.")
    # A full stop after a bare placeholder belongs to its text.
    end = ":?" if bare.endswith("}") else "[:.]?"
    return re.compile(_TOKEN.sub(part, bare) + end, re.IGNORECASE | re.DOTALL)


def _name_problems(alias: StepAlias) -> Iterator[str]:
    names = _PLACEHOLDER.findall(alias.wording)
    for name in dict.fromkeys(name for name in names if names.count(name) > 1):
        yield f"the alias `{alias.wording}` has `{{{name}}}` twice. Give each placeholder its own name."
    for name in dict.fromkeys(name for target in alias.steps for name in _PLACEHOLDER.findall(target)):
        if name not in names:
            remedy = suggest(name, names) if names else "Add it there."
            yield f"the alias `{alias.wording}` uses `{{{name}}}`, which its wording does not have. {remedy}"


class Meaning(NamedTuple):
    """A step that is no alias. It has a match in the user's code or our action, or else it is undefined."""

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

    def validated_meanings(self, step: Step) -> list[Meaning]:
        """Raises BadStepError unless the step can run."""
        meanings = self.meanings(step)
        if not meanings and step.step_type == "then":
            problem = f"`{step.name}` is an alias for no step, so it would verify nothing."
            raise BadStepError(f"{problem} Give the alias a check, or make the step a Given.")
        for meaning in meanings:
            self._validate(meaning)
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

    def log_name(self, step: Step) -> str:
        """The step's text, without the values that it types into a page's fields."""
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
        # Aliases and our steps take any keyword. To win over them, the user's steps must too.
        other = None if own else self.code.under_any_keyword(step.name)
        if own or (other and (within or use or self._is_ours(step))):
            yield Meaning(step, own or other, None)
        elif use:
            if use.alias in within:
                circle = " → ".join(f"`{alias.wording}`" for alias in (*within, use.alias))
                raise BadStepError(f"aliases go round in a circle: {circle}. Let one name a real step.")
            if len(within) >= MAX_NESTING:
                raise BadStepError(f"aliases are nested more than {MAX_NESTING} deep. Flatten them.")
            if not use.alias.targets:
                yield None
            for inner in _inner_steps(use, step):
                yield from self._expanded(inner, (*within, use.alias))
        else:
            try:
                meant = steps.interpret(step)
            except BadStepError as error:
                raise _BadArgumentError(f"the argument of `{masked(step.name)}`: {error}") from None
            for action in meant if isinstance(meant, tuple) else [meant]:
                yield Meaning(step, None, action)

    @staticmethod
    def _is_ours(step: Step) -> bool:
        try:
            return steps.interpret(step) is not None
        except BadStepError:
            return True

    def _validate(self, meaning: Meaning) -> None:
        step, own, action = meaning
        if isinstance(own, MatchWithError):
            raise BadStepError(f"`{masked(step.name)}`: {describe(own.stored_error)}. Correct the value.")
        if own and (reason := why_it_cannot_fail(own.func, verifies=step.step_type == "then")):
            raise BadStepError(f"`{masked(step.name)}` cannot fail: {reason}")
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
        return not nearest(text, [_shape(steps.FREE_TEXT.sub("", known)) for known in self._wordings], 0.85)

    def remedy(self, name: str) -> str:
        for definition in self.code.definitions:
            if definition.match(name):
                return f"It is defined as a {definition.step_type.title()} step only; use that keyword."
        if (shape := _shape(name)) not in self._remedies:
            usable = (text for text in self._wordings if self._has_page or text not in page_steps.SUMMARIES)
            shapes = {_shape(wording): wording for wording in usable}
            guess = nearest_wording(shape, shapes)
            self._remedies[shape] = f"Did you mean `{shapes[guess]}`? " if guess else ""
        where = "your own go in steps/, or under `steps` in the spec."
        return f"{self._remedies[shape]}`chatbot-eval steps` lists the built-in steps; {where}"


def validate_aliases(aliases: Aliases, vocabularies: Sequence[Vocabulary]) -> None:
    """Unused ones too, since a user's code may run them. An alias may name the steps of any folder."""
    problems = [
        Problem(alias.place, f"the alias `{alias.wording}`: {text}")
        for alias in (aliases.all if vocabularies else ())
        for text in _alias_problems(alias, vocabularies)
    ]
    if problems:
        raise InputError(*problems)


def _alias_problems(alias: Alias, vocabularies: Sequence[Vocabulary]) -> Iterator[str]:
    first = vocabularies[0]
    for target, samples in zip(alias.targets, alias.samples(), strict=True):
        if not any(vocabulary.can_run(sample) for vocabulary in vocabularies for sample in samples):
            yield f"undefined step `{masked(target)}`. {first.remedy(target)}"
            continue
        try:
            first.meanings(Step(alias.place.file, alias.place.line, "Given", "given", samples[0]))
        except _BadArgumentError:
            continue  # Arguments are validated where a scenario supplies them.
        except BadStepError as error:
            yield str(error)


def _inner_steps(use: AliasMatch, step: Step) -> Iterator[Step]:
    """A doc string or table goes to an alias's only step, or to those that end in a colon."""
    names = use.steps
    takes_table = [len(names) == 1 or target.endswith(":") for target in use.alias.targets]
    if names and not any(takes_table) and (step.text is not None or step.table is not None):
        problem = f"no step of the alias `{use.alias.wording}` takes this doc string or table."
        raise BadStepError(f"{problem} End the one that should with a colon.")
    for name, takes in zip(names, takes_table, strict=True):
        inner = copy.copy(step)
        inner.name = name
        if not takes:
            inner.text = inner.table = None
        yield inner


def _shape(step: str) -> str:
    """A step without its arguments, so that their length cannot hide a likeness."""
    bare = re.sub(r"""(?<!\w)["“„«»'‘].*["”“«»'’]""", '"…"', step)
    return re.sub(r"\{[^{}]*\}|\d[\d.]*", "#", bare).lower()
