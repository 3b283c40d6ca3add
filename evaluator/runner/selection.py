"""Which cases a run's flags select."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from evaluator.core.cases import Case
from evaluator.core.errors import InputError, nearest
from evaluator.core.events import Shard
from evaluator.core.text import digest

ALWAYS = "always"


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

    def apply(self, suites: list[list[Case]]) -> list[list[Case]]:
        """`always` survives every filter. The limit counts each suite's fixture cases, not scenarios."""
        if self.tags:
            known = sorted({tag for cases in suites for case in cases for tag in _tags(case)})
            wanted = _matcher(self.tags, known)
            if not any(wanted(_tags(case)) for cases in suites for case in cases):
                exist = f"These tags exist: {', '.join(known)}." if known else "No case has a tag."
                raise InputError.at(None, f"No case matches the tags `{self.tags}`. {exist}")
            suites = [
                [case for case in cases if ALWAYS in _tags(case) or wanted(_tags(case))] for cases in suites
            ]
        return [self._limited(cases) for cases in suites]

    def _limited(self, cases: list[Case]) -> list[Case]:
        if not self.limit:
            return cases
        counted = [case for case in cases if case.questions and not case.skip and ALWAYS not in _tags(case)]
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


def _matcher(text: str, known: Collection[str]) -> Callable[[set[str]], bool]:
    """`a,b` means either. Anything with and, or or not is one of Cucumber's tag expressions."""
    text = re.sub(r"(?<![^\s,(])@", "", text.casefold())
    listed = {tag.strip() for tag in text.split(",")}
    if listed <= set(known) or not re.search(r"(?<![^\s(),])(and|or|not)(?![^\s(),])", text):
        for tag in sorted(listed - set(known)):
            # Beside a tag that does match, a misspelt one would quietly leave its cases out.
            if listed & set(known) and (meant := nearest(tag, set(known) - listed, 0.8)):
                raise InputError.at(None, f"No case has the tag `{tag}`. Did you mean `{meant}`?")
        return lambda tags: bool(tags & listed)

    from cucumber_tag_expressions import TagExpressionError, TagExpressionParser

    try:
        expression = TagExpressionParser.parse(text.replace(",", " or "))
    except TagExpressionError:
        remedy = "Write it like `billing,returns` or `billing and not slow`."
        raise InputError.at(None, f"`{text}` is not a tag filter. {remedy}") from None
    return lambda tags: bool(expression.evaluate(tags))
