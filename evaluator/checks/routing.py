"""Which scorer a check gets, and what keeps it from running."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from evaluator.checks.base import Graded, PassCriterion, Scorer
from evaluator.checks.graded import DEEPEVAL
from evaluator.checks.library import family, lookup
from evaluator.checks.page import on_page
from evaluator.core.cases import Evidence, Expectation
from evaluator.core.extras import missing_extra

_SUPPLY: dict[Evidence, str] = {
    "reference": "a reference answer",
    "context": "a context",
    "goal": "a simulated user with a goal",
    "sources": "the bot's sources (set `reply.sources` or `selectors.sources`)",
    "follow_ups": "the bot's follow-ups (set `reply.follow_ups` or `selectors.follow_ups`)",
    "tools": "the bot's tool calls (set `reply.tools`)",
    "tokens": "the bot's token usage (set `reply.input_tokens` and `reply.output_tokens`)",
    "feedback": "a browser suite with `selectors.like` and `selectors.dislike`",
}


@dataclass(frozen=True)
class Routing:
    has_judge: bool = False
    # Why the spec's judge is not used, where the spec allows local scoring in its place.
    keyless: str | None = None

    def scorer(self, expectation: Expectation) -> Scorer | Literal["rule", "nobody"]:
        check = lookup(expectation.check)
        if not isinstance(check, Graded):
            return "rule"
        chosen = PassCriterion.of(expectation.value).scorer
        possible = (chosen,) if chosen else check.scorers
        return next((one for one in possible if one != "judge" or self.has_judge), "nobody")

    def obstacle(self, expectation: Expectation, evidence: Collection[Evidence]) -> str | None:
        """Why the check cannot run with this evidence, and what to do about it."""
        name, scorer = expectation.check, self.scorer(expectation)
        skip = f"list `{family(name)}` under the suite's `skip_checks`"
        if on_page(expectation, evidence) and name in evidence:
            return None
        for needs in requirements(name):
            if not any(need in evidence for need in needs):
                return f"{lacks(name, needs)} Supply that, or {skip}."
        if scorer == "nobody":
            return (
                None
                if self.keyless
                else f"`{name}` needs a judge. Add a `judge` section to the spec, or {skip}."
            )
        remedy = missing_extra(scorer) if scorer == "judge" or scorer == "local" else None
        return f"`{name}` {remedy} (or {skip})" if remedy else None


def requirements(name: str) -> list[tuple[Evidence, ...]]:
    """The check can run when any one out of each of these is there."""
    check, metric = lookup(name), name.partition(".")[2]
    if family(name) == DEEPEVAL and metric and not missing_extra("judge"):
        from evaluator.checks.judge import catalogue

        return catalogue.requirements(metric)
    return [check.needs] if check and check.needs else []


def awaited(
    expectation: Expectation, evidence: Collection[Evidence], has_context: bool
) -> tuple[str, int] | None:
    """How many of its `sources` or `follow_ups` a page must have shown before the check can be fair."""
    check = lookup(expectation.check)
    if check is None or on_page(expectation, evidence) or (has_context and "context" in check.needs):
        return None
    part = next(
        (need for need in check.needs if need in {"sources", "follow_ups"} and need in evidence), None
    )
    is_count = check.is_minimum and not isinstance(check, Graded)
    return (part, expectation.value if is_count else 1) if part else None


def lacks(name: str, needs: tuple[Evidence, ...]) -> str:
    return f"`{name}` needs {' or '.join(_SUPPLY[need] for need in needs)}."
