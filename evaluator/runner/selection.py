"""Which cases a run's flags select."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from evaluator.core.cases import Case
from evaluator.core.errors import InputError, nearest
from evaluator.core.text import digest
from evaluator.log.events import Shard
from evaluator.spec.model import SuiteSpec

ALWAYS = "always"

_OPERATOR = re.compile(r"(?<![^\s(),])(and|or|not)(?![^\s(),])")


@dataclass(frozen=True)
class Selection:
    tags: str | None = None
    suites: tuple[str, ...] = ()
    limit: int | None = None
    # No filter: the shards together run what the other flags select.
    shard: Shard | None = None

    def __str__(self) -> str:
        flags = [f"--suite {name}" for name in self.suites]
        flags += [f"-m {self.tags}"] if self.tags else []
        flags += [f"--limit {self.limit}"] if self.limit else []
        return " ".join(flags)

    def apply(self, suites: list[tuple[SuiteSpec, list[Case]]], others: Iterable[Case]) -> list[list[Case]]:
        """Every filter selects a case tagged `always`. `others` are the cases of the unselected suites."""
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
        return [self._limited(cases) if spec.fixtures else cases for spec, cases in suites]

    def _limited(self, cases: list[Case]) -> list[Case]:
        if not self.limit:
            return cases
        counted = [case for case in cases if not case.skip and ALWAYS not in _tags(case)]
        surplus = {case.id for case in counted[self.limit :]}
        return [case for case in cases if case.id not in surplus]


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
