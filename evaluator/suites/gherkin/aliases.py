"""The spec's step aliases: a user's wording, and the steps that it stands for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evaluator.core.errors import InputError, Place, Problem, suggest
from evaluator.core.secrets import MASK
from evaluator.spec.loader import StepAlias
from evaluator.suites.gherkin import quotes

# Not the braces of `{{text}}`, nor those of a regular expression: `\d{3}`, `\p{L}`.
_PLACEHOLDER = re.compile(r"(?<!\{)(?<!\\[pP])\{([^\W\d]\w*)(?::\w+)?\}")
_MARKS = "".join(sorted({*quotes.PAIRS, *"".join(quotes.PAIRS.values())}))
_TOKEN = re.compile(rf"[{_MARKS}]\s?{_PLACEHOLDER.pattern}\s?[{_MARKS}]|{_PLACEHOLDER.pattern}|\s+|.")
_KEYWORD = re.compile(r"^(?:Given|When|Then|And|But)\s+")


@dataclass(frozen=True)
class Alias:
    wording: str
    targets: tuple[str, ...]
    place: Place
    pattern: re.Pattern[str]

    def filled(self, values: dict[str, str]) -> list[str]:
        return [_PLACEHOLDER.sub(lambda found: values[found[1]], target) for target in self.targets]

    def samples(self) -> list[list[str]]:
        """For each target, ways to fill it in, of which one must be a step."""
        fillings = (
            self.filled(dict.fromkeys(self.pattern.groupindex, value)) for value in ("1", '"1"', "500")
        )
        return [list(dict.fromkeys(ways)) for ways in zip(*fillings, strict=True)]


@dataclass(frozen=True)
class Use:
    alias: Alias
    match: re.Match[str]

    @property
    def steps(self) -> list[str]:
        return self.alias.filled(self.match.groupdict())

    def masked(self, filled_in: Sequence[str]) -> str:
        """The step as it was written, without the arguments that end up in these values."""
        text = self.match.string
        for name in reversed(self.match.groupdict()):
            if self.match[name] and any(self.match[name] in value for value in filled_in):
                text = text[: self.match.start(name)] + MASK + text[self.match.end(name) :]
        return text


class Aliases:
    def __init__(self, given: Sequence[StepAlias]) -> None:
        if problems := [Problem(one.place, text) for one in given for text in _problems(one)]:
            raise InputError(*problems)
        by_pattern: dict[str, Alias] = {}
        for one in given:
            wording, pattern = _bare(one.wording), _pattern(one.wording)
            alias = Alias(wording, tuple(map(_bare, one.steps)), one.place, pattern)
            by_pattern.setdefault(pattern.pattern, alias)
        self.all = list(by_pattern.values())

    def find(self, step: str) -> Use | None:
        """Of several that fit, the one that leaves the least to its placeholders; then the first."""
        uses = (Use(alias, match) for alias in self.all if (match := alias.pattern.fullmatch(step)))
        fitting = (use for use in uses if not any(map(quotes.spans_two, use.match.groupdict().values())))
        return min(fitting, key=lambda use: sum(map(len, use.match.groups())), default=None)


def _bare(step: str) -> str:
    return _KEYWORD.sub("", step.strip())


def _pattern(wording: str) -> re.Pattern[str]:
    def part(token: re.Match[str]) -> str:
        if token[1]:
            return rf"[{_MARKS}](?:(?<=«)\s)?(?P<{token[1]}>.*?)(?:\s(?=»))?[{_MARKS}]"
        if token[2]:
            return f"(?P<{token[2]}>.+?)"
        return r"\s+" if token[0].isspace() else f"[{_MARKS}]" if token[0] in _MARKS else re.escape(token[0])

    bare = _bare(wording).rstrip(":.")
    # A full stop after a bare placeholder belongs to its text.
    end = ":?" if bare.endswith("}") else "[:.]?"
    return re.compile(_TOKEN.sub(part, bare) + end, re.IGNORECASE | re.DOTALL)


def _problems(alias: StepAlias) -> Iterator[str]:
    names = _PLACEHOLDER.findall(alias.wording)
    for name in dict.fromkeys(name for name in names if names.count(name) > 1):
        yield f"the alias `{alias.wording}` has `{{{name}}}` twice. Give each placeholder its own name."
    for name in dict.fromkeys(name for target in alias.steps for name in _PLACEHOLDER.findall(target)):
        if name not in names:
            remedy = suggest(name, names) if names else "Add it there."
            yield f"the alias `{alias.wording}` uses `{{{name}}}`, which its wording does not have. {remedy}"
