"""Running checks: which scorer each one gets, and what its result is."""

import math
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Protocol

from evaluator.checks.base import Check, Finding, Graded, Rule, Sample
from evaluator.checks.judge.config import JudgeConfig
from evaluator.checks.library import CHECKS
from evaluator.checks.local.config import LocalConfig
from evaluator.core.cases import Evidence, Expectation
from evaluator.core.errors import ScorerError, describe
from evaluator.core.events import CheckResult
from evaluator.core.extras import missing_extra

_SUPPLY: dict[Evidence, str] = {
    "reference": "a reference answer",
    "context": "a context",
    "sources": "the bot's sources (set `reply.sources` or `selectors.sources`)",
    "follow_ups": "the bot's follow-ups (set `reply.follow_ups` or `selectors.follow_ups`)",
    "tools": "the bot's tool calls (set `reply.tools`)",
}


class Scorer(Protocol):
    def name(self, check: str) -> str: ...

    async def prepare(self, check: str) -> None: ...

    async def score(self, check: str, sample: Sample) -> Finding: ...

    async def close(self) -> None: ...


def obstacle(name: str, evidence: Collection[Evidence], *, has_judge: bool) -> str | None:
    """Why the check cannot run with this evidence, and what to do about it."""
    check = CHECKS.get(name)
    skip = f"list `{name}` under the suite's `skip_checks`"
    if check is None:
        return f"`{name}` is not supported by this version. Remove it, or {skip}."
    if check.needs and not any(need in evidence for need in check.needs):
        return f"{_lacks(check)} Supply that, or {skip}."
    if not isinstance(check, Graded):
        return None
    judged = check.judged and has_judge
    if not judged and not check.local:
        return f"`{name}` needs a judge. Add a `judge` section to the spec, or {skip}."
    remedy = missing_extra("judge" if judged else "local")
    return f"`{name}` {remedy}" if remedy else None


def _lacks(check: Check) -> str:
    return f"`{check.name}` needs {' or '.join(_SUPPLY[need] for need in check.needs)}."


class Checker:
    def __init__(self, judge: JudgeConfig | None = None, local: LocalConfig | None = None) -> None:
        self._local_config = local or LocalConfig()
        self._judge_config = judge
        self._used: set[Scorer] = set()

    async def prepare(self, names: Iterable[str]) -> None:
        """Load models and libraries now: doing so during a request would add to the bot's latency."""
        for name in names:
            if isinstance(check := CHECKS.get(name), Graded):
                await self._scorer(check).prepare(name)

    async def run(self, expectation: Expectation, sample: Sample) -> CheckResult:
        check, value = CHECKS[expectation.check], expectation.value
        scorer_name, mark = "rule", 1.0
        try:
            if isinstance(check, Rule):
                finding = check.test(sample.reply, value)
            else:
                assert isinstance(check, Graded)
                scorer = self._scorer(check)
                scorer_name, mark = scorer.name(check.name), value
                finding = _ungrounded(check, sample) or await scorer.score(check.name, sample)
            if not (math.isfinite(finding.score) and 0 <= finding.score <= 1):
                raise ScorerError(f"The scorer gave {finding.score}, which is not between 0 and 1.")
        except Exception as error:  # Whatever breaks a scorer costs one case, and is never a score.
            reason = str(error) if isinstance(error, ScorerError) else f"The scorer failed: {describe(error)}"
            return CheckResult(
                name=check.name, status="errored", reason=reason, expected=value, scorer=scorer_name
            )
        score = round(float(finding.score), 4)
        return CheckResult(
            name=check.name,
            status="passed" if score >= mark else "failed",
            score=score,
            reason=finding.reason,
            claims=list(finding.claims),
            warning=finding.warning,
            expected=value,
            scorer=scorer_name,
        )

    async def close(self) -> None:
        for scorer in self._used:
            await scorer.close()

    def _scorer(self, check: Graded) -> Scorer:
        judged = self._judge_config and check.judged
        scorer = self._judge if judged or not check.local else self._local
        self._used.add(scorer)
        return scorer

    @cached_property
    def _local(self) -> Scorer:
        from evaluator.checks.local.scorer import LocalScorer

        return LocalScorer(self._local_config)

    @cached_property
    def _judge(self) -> Scorer:
        if self._judge_config is None:
            raise ScorerError("This check needs a judge. Add a `judge` section to the spec.")
        from evaluator.checks.judge.scorer import JudgeScorer

        return JudgeScorer(self._judge_config)


def _ungrounded(check: Graded, sample: Sample) -> Finding | None:
    """A bot that cites nothing has answered badly; a case that gives nothing cannot be scored."""
    at_hand = {"reference": sample.references, "context": sample.context, "sources": sample.reply.passages}
    if not check.needs or any(at_hand[need] for need in check.needs):
        return None
    if "sources" in check.needs and not sample.reply.sources:
        return Finding(0, "The bot returned no sources, so nothing supports the answer.")
    if "sources" in check.needs:
        raise ScorerError("The bot's sources hold no text. Point `reply.sources` at it, or give a context.")
    raise ScorerError(_lacks(check))
