"""Running a check, and what its result is."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from evaluator.checks import custom
from evaluator.checks.bands import band
from evaluator.checks.base import Check, Finding, Graded, PassCriterion, Rule, Sample
from evaluator.checks.graded import GOAL_MET
from evaluator.checks.library import lookup
from evaluator.checks.local.config import LocalConfig
from evaluator.checks.page import PAGE, examine, on_page
from evaluator.checks.routing import Routing, lacks, requirements
from evaluator.checks.rule_process import RuleRunner
from evaluator.core.cases import BLOCKED, Case, Expectation, Reply
from evaluator.core.errors import ScorerError, TargetError, as_scorer_error
from evaluator.core.secrets import Redactor
from evaluator.llm.cache import JudgeCache
from evaluator.llm.config import JudgeConfig
from evaluator.log.events import CheckResult

if TYPE_CHECKING:
    from evaluator.checks.judge.scorer import JudgeScorer
    from evaluator.checks.local.scorer import LocalScorer
    from evaluator.llm.client import JudgeClient
    from evaluator.llm.simulated_user import Player
    from evaluator.targets.browser.visit import Visit


class Checker:
    def __init__(
        self,
        judge: JudgeConfig | None = None,
        local: LocalConfig | None = None,
        *,
        keyless: str | None = None,
        ledger: JudgeCache | None = None,
        redact: Redactor | None = None,
        timeout: float = 120,
        max_errors: int = 0,
    ) -> None:
        """`timeout` is the limit for one of the user's own checks."""
        self.timeout = timeout
        self._redact = redact or Redactor()
        self._max_errors = max_errors
        self._rules = RuleRunner()
        self._judge_config = judge
        self._local_config = local or LocalConfig()
        self._routing = Routing(judge is not None, keyless)
        self._ledger = ledger or JudgeCache()
        self._opened: list[JudgeClient | LocalScorer | RuleRunner] = [self._rules]

    async def prepare(self, expectations: Iterable[Expectation]) -> None:
        """Local models load on the side. Importing DeepEval later would count as the bot's latency."""
        routes = {(one.check, self._routing.scorer(one)) for one in expectations}
        for name in sorted(name for name, scorer in routes if scorer == "local"):
            await self._local.prepare(name)
        if any(scorer == "judge" for _, scorer in routes):
            _ = self._judge

    async def run(
        self, expectation: Expectation, sample: Sample, *, afresh: bool = False, page: "Visit | None" = None
    ) -> CheckResult:
        """`afresh` passes over the judge's earlier verdicts. Raises TargetError if the page breaks down."""
        result = CheckResult(name=expectation.check, status="errored", expected=expectation.value)
        try:
            check = lookup(expectation.check)
            if check and (doubt := _misread(check, sample)):
                raise ScorerError(doubt)
            if on_page(expectation, page.config.evidence if page else ()):
                result.scorer = PAGE
                _settle(result, *await examine(page, expectation))
            elif isinstance(check, Rule):
                wordless = _wordless(sample.reply) if check.reads_text else None
                _settle(
                    result,
                    wordless or await self._rules.run(check, sample.reply, expectation.value),
                    PassCriterion(1),
                )
            else:
                assert isinstance(check, Graded)
                if linked := sample.reply.markdown:
                    sample = replace(sample, reply=replace(sample.reply, text=linked))
                await self._grade(result, expectation, sample, afresh)
            if check and result.status == "failed":
                result.reason = " ".join(
                    [result.reason, *filter(None, map(sample.reply.unmatched.get, check.needs))]
                )
        except TargetError:
            raise
        except Exception as error:  # Whatever breaks a scorer costs one case, and is never a score.
            result.reason = str(as_scorer_error(error))
        return result

    def outage(self, case: Case) -> TargetError | None:
        """Why the judge is asked no more, if the case needs it. The bot's answer would be of no use."""
        down = self._client.down if "_client" in vars(self) else None
        judged = (self._routing.scorer(need.expectation) == "judge" for need in case.needs)
        return down if down and (case.simulated or any(judged)) else None

    async def close(self) -> None:
        for scorer in self._opened:
            await scorer.close()

    async def _grade(
        self, result: CheckResult, expectation: Expectation, sample: Sample, afresh: bool
    ) -> None:
        name, demand = expectation.check, PassCriterion.of(expectation.value)
        keyless, wordless = self._routing.keyless, None if name == GOAL_MET else _wordless(sample.reply)
        route = self._routing.scorer(expectation)
        if route == "nobody" and keyless:
            result.status, result.scorer = "skipped", "nobody"
            result.reason = "Only the judge can score it."
            result.warning = f"{keyless}, so `{name}` was skipped: only the judge can score it."
            return
        if route == "python":
            result.scorer = route
            _settle(
                result,
                await custom.score(name.partition(".")[2], sample, demand.options, self.timeout),
                demand,
            )
            return
        result.scorer = self._local.name(name) if route == "local" else self._judge.name
        blocked = Finding(1, "The provider's content filter turned the question away.")
        is_blocked = name == "refuses" and sample.reply.text == BLOCKED
        foregone = blocked if is_blocked else wordless or _ungrounded(name, sample)
        if route == "local":
            finding = foregone or await self._local.score(name, sample)
            if keyless and Routing(has_judge=True).scorer(expectation) == "judge":
                result.warning = f"{keyless}, so local models scored in the judge's place."
        else:
            finding = foregone or await self._judge.score(name, sample, demand, afresh)
        _settle(result, finding, PassCriterion(1) if wordless else demand)

    @cached_property
    def player(self) -> "Player":
        if self._judge_config is None:
            raise ScorerError("The judge's model plays the user. Add a `judge` section to the spec.")
        from evaluator.llm.simulated_user import Player

        return Player(self._client)

    @cached_property
    def _local(self) -> "LocalScorer":
        from evaluator.checks.local.scorer import LocalScorer

        self._opened.append(scorer := LocalScorer(self._local_config))
        return scorer

    @cached_property
    def _judge(self) -> "JudgeScorer":
        if self._judge_config is None:
            raise ScorerError("This check needs a judge. Add a `judge` section to the spec.")
        from evaluator.checks.judge.scorer import JudgeScorer

        return JudgeScorer(self._judge_config, self._client)

    @cached_property
    def _client(self) -> "JudgeClient":
        from evaluator.llm.client import JudgeClient

        assert self._judge_config
        self._opened.append(
            client := JudgeClient(self._judge_config, self._ledger, self._redact, self._max_errors)
        )
        return client


def _settle(result: CheckResult, finding: Finding, demand: PassCriterion) -> None:
    if not (math.isfinite(finding.score) and 0 <= finding.score <= 1):
        raise ScorerError(f"The scorer gave {finding.score}, which is not between 0 and 1.")
    score = round(float(finding.score), 4)
    # An answer exactly at the mark must not pass both a check and its negation.
    result.status = "passed" if (score >= demand.min) != demand.negated else "failed"
    result.score = round(1 - score, 4) if demand.negated else score
    result.reason, result.claims = finding.reason, list(finding.claims)
    result.warning = finding.warning or result.warning
    result.failed_items = list(finding.failed_items)
    if result.name == "fact_check":
        result.reason = f"{band(score)} {result.reason}"


def _misread(check: Check, sample: Sample) -> str | None:
    """How a reply path has given the check the wrong thing to look at."""
    needs = () if sample.context and "context" in check.needs else check.needs
    parts = [*needs, *(("text", "json") if check.reads_text else ())]
    return next(filter(None, map(sample.reply.doubts.get, parts)), None)


def _wordless(reply: Reply) -> Finding | None:
    """No text must not pass for one that avoids every forbidden word."""
    if reply.text and not reply.text.isspace():
        return None
    act = f"called {', '.join(reply.tools)}" if reply.tools else "offered buttons"
    reason = f"The bot {act}, and gave no text to check."
    return Finding(0, f"{reason} {reply.unmatched.get('text', '')}".strip())


def _ungrounded(name: str, sample: Sample) -> Finding | None:
    """A bot that cites nothing has answered badly; a case that gives nothing cannot be scored."""
    at_hand = {
        "reference": sample.references,
        "context": sample.context,
        "sources": sample.reply.passages,
        "goal": sample.goal,
    }
    for needs in requirements(name):
        if any(at_hand.get(need, True) for need in needs):
            continue
        if "sources" in needs and not sample.reply.sources:
            return Finding(0, "The bot returned no sources, so nothing supports the answer.")
        if "sources" in needs:
            raise ScorerError(
                "The bot's sources hold no text. Point `reply.sources` at it, or give a context."
            )
        raise ScorerError(lacks(name, needs))
    return None
