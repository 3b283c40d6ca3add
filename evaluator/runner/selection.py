"""Which cases a run's flags select."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from evaluator.core.cases import Case
from evaluator.core.errors import InputError, Place, nearest
from evaluator.core.secrets import Redactor
from evaluator.core.text import digest
from evaluator.log.events import CaseKey, Run, Shard
from evaluator.spec.model import SuiteSpec

ALWAYS = "always"
Suites = list[tuple[SuiteSpec, list[Case]]]

MAX_NAMED = 5

_OPERATOR = re.compile(r"(?<![^\s(),])(and|or|not)(?![^\s(),])")


@dataclass(frozen=True)
class Selection:
    tags: str | None = None
    suites: tuple[str, ...] = ()
    limit: int | None = None
    # No filter: the shards together run what the other flags select.
    shard: Shard | None = None
    cases: tuple[str, ...] = ()
    # An earlier run, whose cases that did not pass are selected, and what the user calls it.
    failed: tuple[Run, str] | None = None

    def __str__(self) -> str:
        flags = [f"--suite {name}" for name in self.suites]
        flags += [f"-m {self.tags}"] if self.tags else []
        flags += [f"--limit {self.limit}"] if self.limit else []
        flags += [f"--case {name}" for name in self.cases[:MAX_NAMED]]
        flags += [f"and {len(self.cases) - MAX_NAMED:,} more"] if self.cases[MAX_NAMED:] else []
        flags += [f"--failed {self.failed[1]}"] if self.failed else []
        return " ".join(flags)

    def apply(self, suites: Suites, others: Iterable[Case], redact: Redactor) -> list[list[Case]]:
        """Tags and limits keep a case tagged `always`. `others` are the cases of the unselected suites."""
        if self.tags:
            cases = [case for _, cases in suites for case in cases]
            known = {tag for case in cases for tag in _tags(case)}
            names, wanted = _parsed(self.tags, known)
            if not names <= known:
                known.update(tag for case in others for tag in _tags(case))
            exist = f"These tags exist: {', '.join(sorted(known))}." if known else "No case has a tag."
            # Beside another tag, or after `not`, a misspelt one would quietly select other cases.
            for name in sorted(names - known):
                guess = f"Did you mean `{meant}`? " if (meant := nearest(name, known, 0.75)) else ""
                raise InputError.at(None, f"No case has the tag `{name}`. {guess}{exist}")
            if not any(wanted(_tags(case)) for case in cases):
                raise InputError.at(None, f"No case matches the tags `{self.tags}`. {exist}")
            suites = [
                (spec, [case for case in cases if ALWAYS in _tags(case) or wanted(_tags(case))])
                for spec, cases in suites
            ]
        if self.cases:
            names_of_all = [(spec.name, case.id, case.name) for spec, cases in suites for case in cases]
            keys = {names_of_all[index][:2] for name in self.cases for index in named(name, names_of_all)}
            suites = [
                (spec, [case for case in cases if (spec.name, case.id) in keys]) for spec, cases in suites
            ]
        if self.failed:
            suites = _not_passed(suites, *self.failed, redact.identifier)
        return [self._limited(cases) if spec.fixtures else cases for spec, cases in suites]

    def _limited(self, cases: list[Case]) -> list[Case]:
        if not self.limit:
            return cases
        counted = [case for case in cases if not case.skip and ALWAYS not in _tags(case)]
        surplus = {case.id for case in counted[self.limit :]}
        return [case for case in cases if case.id not in surplus]


def named(name: str, cases: Sequence[tuple[str, str, str]]) -> list[int]:
    """The positions of the cases that an id, `suite/id`, a name or a glob stands for. None is an error.

    Each case is given as its suite, its id and its name.
    """
    spellings = [(f"{suite}/{own_id}", own_id, title) for suite, own_id, title in cases]
    for part in range(3):
        if found := [index for index, own in enumerate(spellings) if own[part] == name]:
            return found
    if found := [
        index for index, own in enumerate(spellings) if any(fnmatchcase(text, name) for text in own)
    ]:
        return found
    guess = nearest(name, (text for own in spellings for text in own[:2]))
    remedy = f"Did you mean `{guess}`?" if guess else "Give an id, suite/id, or a glob such as 'returns-*'."
    raise InputError.at(None, f"There is no case `{name}`. {remedy}")


def _not_passed(suites: Suites, run: Run, name: str, mask: Callable[[str], str]) -> Suites:
    """A case whose id has changed is found by what it asks. Those that the run never reached count too."""
    logged = {case.key: case for case in run.cases}
    wrong = {
        case.key: case.asks
        for case in run.cases
        if any(attempt.status in {"failed", "errored"} for attempt in case.all_tries)
    }
    present = {(mask(spec.name), mask(case.id)) for spec, cases in suites for case in cases}
    renamed = {asks for key, asks in wrong.items() if key not in present}
    was_cut_short = not (run.complete or run.start.filter or run.start.shard)

    def is_due(key: CaseKey, case: Case) -> bool:
        return key in wrong if key in logged else was_cut_short or case.asks in renamed

    due = [
        (spec, [case for case in cases if is_due((mask(spec.name), mask(case.id)), case)])
        for spec, cases in suites
    ]
    if not any(cases for _, cases in due):
        problem = "its cases that did not pass are not among the selected ones. Check the spec and the flags."
        raise InputError.at(Place(name), problem if wrong else "every case passed in it. Leave out --failed.")
    return due


def parse_shard(text: str) -> Shard:
    match = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError.at(None, f"`{text}` is not a shard. Write it like 1/4; the first is 1, the last 4.")
    return Shard(index=int(match[1]), total=int(match[2]))


def in_shard(shard: Shard, suite: str, case: Case) -> bool:
    """A case stays in its shard whatever other cases are added, moved or removed."""
    return int(digest([suite, case.id]), 16) % shard.total == shard.index - 1


def _tags(case: Case) -> set[str]:
    return {tag.casefold().removeprefix("@") for tag in case.tags}


def _parsed(text: str, known: set[str]) -> tuple[set[str], Callable[[set[str]], bool]]:
    """The tags that a filter names, and its test of a case's tags.

    `a,b` means either. Anything with and, or or not is one of Cucumber's tag expressions.
    """
    text = re.sub(r"(?<![^\s,(])@", "", text.casefold())
    listed = {tag for part in text.split(",") if (tag := part.strip())}
    if listed <= known or not _OPERATOR.search(text):
        return listed, lambda tags: bool(tags & listed)

    from cucumber_tag_expressions import TagExpressionError, TagExpressionParser

    text = text.replace(",", " or ")
    try:
        expression = TagExpressionParser.parse(text)
    except TagExpressionError:
        remedy = "Write it like `billing,returns` or `billing and not slow`."
        raise InputError.at(None, f"`{text}` is not a tag filter. {remedy}") from None
    names = set(TagExpressionParser.tokenize(text)) - {"and", "or", "not", "(", ")"}
    return names, lambda tags: bool(expression.evaluate(tags))
