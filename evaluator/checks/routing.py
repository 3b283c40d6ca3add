"""Which scorer a check gets, and what keeps it from running."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from evaluator.checks.base import PassCriterion, ScoredCheck, Scorer
from evaluator.checks.library import family, lookup, requirements
from evaluator.core.cases import Evidence, Expectation
from evaluator.core.extras import missing_extra

# The scorer's name for a check that a chat page decides.
PAGE = "page"

_EVIDENCE_NAMES: dict[Evidence, str] = {
    "reference": "a reference answer",
    "context": "a context",
    "goal": "a simulated user with a goal",
    "sources": "the bot's sources (set `reply.sources` or `selectors.sources`)",
    "follow_ups": "the bot's follow-ups (set `reply.follow_ups` or `selectors.follow_ups`)",
    "tools": "the bot's tool calls (set `reply.tools`)",
    "tokens": "the bot's token usage (set `reply.input_tokens` and `reply.output_tokens`)",
    "fields": "a reply in JSON",
    "feedback": "a browser suite with `selectors.like` and `selectors.dislike`",
}


@dataclass(frozen=True)
class Routing:
    has_judge: bool = False
    # Says which key of the judge is not set, if the spec allows local scoring without it.
    missing_key: str | None = None

    def scorer(self, expectation: Expectation) -> Scorer | Literal["rule", "nobody"]:
        """Gives "nobody" if only the judge could score it, and there is none."""
        check = lookup(expectation.check)
        if not isinstance(check, ScoredCheck):
            return "rule"
        chosen = PassCriterion.of(expectation.value).scorer
        possible = (chosen,) if chosen else check.scorers
        return next((scorer for scorer in possible if scorer != "judge" or self.has_judge), "nobody")

    def obstacle(self, expectation: Expectation, evidence: Collection[Evidence]) -> str | None:
        """Why the check cannot run with this evidence, and what to do about it."""
        name, scorer = expectation.check, self.scorer(expectation)
        skip = f"list `{family(name)}` under the suite's `skip_checks`"
        if runs_on_page(expectation, evidence) and name in evidence:
            return None
        for needs in requirements(name):
            if not any(need in evidence for need in needs):
                return f"{describe_needs(name, needs)} Supply that, or {skip}."
        if scorer == "nobody" and not self.missing_key:
            return f"`{name}` needs a judge. Add a `judge` section to the spec, or {skip}."
        remedy = missing_extra(scorer) if scorer == "judge" or scorer == "local" else None
        return f"`{name}` {remedy} (or {skip})" if remedy else None


def runs_on_page(expectation: Expectation, evidence: Collection[Evidence]) -> bool:
    """A page's own score replaces ours, unless the check names a scorer."""
    check = lookup(expectation.check)
    if not (check and check.on_page):
        return False
    if isinstance(check, ScoredCheck):
        return check.name in evidence and PassCriterion.of(expectation.value).scorer is None
    return True


def items_to_wait_for(
    expectation: Expectation, evidence: Collection[Evidence], has_context: bool
) -> tuple[str, int] | None:
    """Which part, `sources` or `follow_ups`, a page must have shown before the check runs, and how many."""
    check = lookup(expectation.check)
    if check is None or runs_on_page(expectation, evidence) or (has_context and "context" in check.needs):
        return None
    parts = [need for need in check.needs if need in {"sources", "follow_ups"} and need in evidence]
    is_count = check.is_minimum and not isinstance(check, ScoredCheck)
    return (parts[0], expectation.value if is_count else 1) if parts else None


def describe_needs(name: str, needs: tuple[Evidence, ...]) -> str:
    return f"`{name}` needs {' or '.join(_EVIDENCE_NAMES[need] for need in needs)}."
