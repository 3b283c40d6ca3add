"""Running a check with the right scorer, and turning its finding into a result."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from evaluator.checks import custom
from evaluator.checks.base import Check, Finding, PassCriterion, Rule, Sample, ScoredCheck
from evaluator.checks.inference.engine import LocalConfig
from evaluator.checks.library import CHECKS, family, learns, requirements
from evaluator.checks.local_scorer import LanguageError, LocalScorer
from evaluator.checks.routing import PAGE, Routing, describe_needs, runs_on_page
from evaluator.checks.rule_runner import RuleRunner
from evaluator.checks.same_facts import KEEPS_CLAIMS, PASS_MARK, SAME_FACTS, contradicted, for_scorer
from evaluator.core.cases import Case, Expectation, Reply, SimulatedUser
from evaluator.core.errors import ScorerError, TargetError, as_scorer_error
from evaluator.core.extras import missing_extra
from evaluator.core.secrets import Redactor
from evaluator.llm import simulated_user
from evaluator.llm.client import JudgeClient
from evaluator.llm.endpoint import JudgeConfig
from evaluator.log.events import CheckResult
from evaluator.log.score_cache import ScoreCache
from evaluator.targets.base import Page
from evaluator.text.sentences import quoted

if TYPE_CHECKING:
    from evaluator.checks.judge.scorer import JudgeScorer

_PASS_OR_FAIL = PassCriterion(1)


class Checker:
    def __init__(
        self,
        judge: JudgeConfig | None = None,
        local: LocalConfig | None = None,
        *,
        missing_key: str | None = None,
        cache: ScoreCache | None = None,
        redact: Redactor | None = None,
        timeout: float = 120,
        max_errors: int = 0,
    ) -> None:
        """`timeout` is the limit for one of the user's own checks. No process or connection is opened yet."""
        self.timeout = timeout
        # Called after each scored check.
        self.on_score: Callable[[], None] = lambda: None
        self._routing = Routing(judge is not None, missing_key)
        self._rules = RuleRunner()
        self._local = LocalScorer(local or LocalConfig(), cache)
        self._judge_config = judge
        self._redact = redact or Redactor()
        self._client = judge and JudgeClient(judge, cache or ScoreCache(), self._redact, max_errors)

    def prepare(self, expectations: Iterable[Expectation]) -> None:
        """Start loading the local models, and import DeepEval, which would later count as bot latency."""
        wanted = {(family(own.check), self._routing.scorer(own)) for own in expectations}
        scorers = {scorer for _, scorer in wanted}
        for name, _ in wanted:
            if isinstance(check := CHECKS[name], Rule) and check.prepare:
                check.prepare()
        if "local" in scorers:
            self._local.prepare()
        if "judge" in scorers or (any(learns(name) for name, _ in wanted) and self._can_judge):
            _ = self._judge

    def leave_a_core(self, bot_is_timed: bool) -> None:
        """The local models use every core, except while the bot is being timed."""
        self._local.leave_a_core(bot_is_timed)

    async def run(
        self, expectation: Expectation, sample: Sample, *, skip_cache: bool = False, page: Page | None = None
    ) -> CheckResult:
        """`skip_cache` asks the judge again. Raises TargetError if the page breaks down."""
        result = CheckResult(name=expectation.check, status="errored", expected=expectation.value)
        try:
            check = CHECKS[family(expectation.check)]
            if problem := _reply_path_problem(check, sample):
                raise ScorerError(problem)
            if page and check.on_page and runs_on_page(expectation, page.evidence):
                result.scorer = PAGE
                _record(result, check, await check.on_page(page, expectation.value))
            elif check.learns:
                await self._same_facts(result, expectation, sample, skip_cache)
            elif isinstance(check, Rule):
                no_text = _fail_without_text(sample.reply) if check.reads_text else None
                finding = no_text or await self._rules.run(check, sample, expectation.value)
                self._redact.add_personal(*finding.personal_data)
                _record(result, check, finding)
            elif isinstance(check, ScoredCheck):
                await self._score(result, check, expectation, sample, skip_cache)
                self.on_score()
            else:
                result.scorer = PAGE
                raise ScorerError("The page is closed by now. Put the check before the new conversation.")
            if result.status == "failed":
                hints = filter(None, map(sample.reply.unmatched.get, check.needs))
                result.reason = " ".join([result.reason, *hints])
        except TargetError:
            raise
        except Exception as error:  # A scorer that breaks makes this result an error, and never a score.
            result.reason = str(as_scorer_error(error))
        return result

    async def next_user_message(
        self, user: SimulatedUser, history: Sequence[tuple[str, str]], *, opening: bool, skip_cache: bool
    ) -> str | None:
        """What a simulated user says next, or None when they are done. Raises ScorerError."""
        if not self._client:
            raise ScorerError("The judge's model plays the user. Add a `judge` section to the spec.")
        return await simulated_user.next_message(
            self._client, user, history, opening=opening, skip_cache=skip_cache
        )

    def outage(self, case: Case) -> TargetError | None:
        """Why the judge is down, if the case needs it. Asking the bot would then be of no use."""
        down = self._client.down if self._client else None
        judged = (self._routing.scorer(need.expectation) == "judge" for need in case.needs)
        return down if down and (case.simulated or any(judged)) else None

    async def close(self) -> None:
        self._rules.close()
        self._local.close()
        if self._client:
            await self._client.close()

    async def _same_facts(
        self, result: CheckResult, expectation: Expectation, sample: Sample, skip_cache: bool
    ) -> None:
        """Rules compare the facts. A judge, or else the local models, look for contradictions."""
        has_local = not self._can_judge and self._has_local_models
        result.scorer = (
            self._judge.name if self._can_judge else self._local.name(result.name) if has_local else "rule"
        )
        if not sample.usual:
            result.status, result.learning, result.reason = "skipped", True, "It is learning the usual facts."
            return
        to_score = for_scorer(sample) if self._can_judge or has_local else None
        finding = await self._rules.run(SAME_FACTS, sample, bool(to_score))
        try:
            if to_score and finding.score:
                scored = await (
                    self._local.score(result.name, to_score)
                    if has_local
                    else self._judge.score(
                        KEEPS_CLAIMS, Expectation(result.name, PASS_MARK), to_score, skip_cache
                    )
                )
                finding = finding if scored.score >= PASS_MARK else contradicted(sample.usual, scored)
        except LanguageError:
            finding = await self._rules.run(SAME_FACTS, sample, False)
            result.warning = (
                "The local models do not know the answers' language, so `same_facts` used its rules alone."
            )
        _record(result, SAME_FACTS, finding)
        result.changes = [*finding.changes]
        self.on_score()

    async def _score(
        self,
        result: CheckResult,
        check: ScoredCheck,
        expectation: Expectation,
        sample: Sample,
        skip_cache: bool,
    ) -> None:
        name, missing_key = expectation.check, self._routing.missing_key
        if sample.reply.markdown:  # Citations are links, which a page's visible text lacks.
            sample = replace(sample, reply=replace(sample.reply, text=sample.reply.markdown))
        if check.text_is_reference:
            sample = replace(sample, references=(PassCriterion.of(expectation.value).text,))
        scorer = self._routing.scorer(expectation)
        if scorer == "nobody" and missing_key:
            result.status, result.scorer, result.reason = "skipped", scorer, "Only the judge can score it."
            result.warning = f"{missing_key}, so `{name}` was skipped: only the judge can score it."
            return
        if scorer == "python":
            result.scorer = scorer
            _record(result, check, await custom.score(expectation, sample, self.timeout))
            return
        result.scorer = self._local.name(name) if scorer == "local" else self._judge.name
        # A goal is judged on the whole conversation, which may well end in a tool call.
        no_text = None if "goal" in check.needs else _fail_without_text(sample.reply)
        finding = check.shortcut(sample) or no_text or _fail_without_evidence(name, sample)
        if scorer == "local":
            finding = finding or await self._local.score(name, sample)
            if missing_key and Routing(has_judge=True).scorer(expectation) == "judge":
                result.warning = f"{missing_key}, so local models scored in the judge's place."
        else:
            finding = finding or await self._judge.score(check, expectation, sample, skip_cache)
        # An answer without text fails a negated check too.
        _record(result, check, finding, _PASS_OR_FAIL if no_text else None)
        if check.text_is_reference and result.status == "failed":
            missing = f"The answer does not state {quoted(sample.references[0])}"
            result.reason = result.reason if missing in result.reason else f"{missing}. {result.reason}"

    @cached_property
    def _has_local_models(self) -> bool:
        return not missing_extra("local")

    @cached_property
    def _can_judge(self) -> bool:
        return bool(self._client) and not missing_extra("judge")

    @cached_property
    def _judge(self) -> "JudgeScorer":
        if not (self._judge_config and self._client):
            raise ScorerError("This check needs a judge. Add a `judge` section to the spec.")
        from evaluator.checks.judge.scorer import JudgeScorer

        return JudgeScorer(self._judge_config, self._client)


def _record(
    result: CheckResult, check: Check, finding: Finding, criterion: PassCriterion | None = None
) -> None:
    if not (math.isfinite(finding.score) and 0 <= finding.score <= 1):
        raise ScorerError(f"The scorer gave {finding.score}, which is not between 0 and 1.")
    score, reason = round(float(finding.score), 4), finding.reason
    if isinstance(check, ScoredCheck):
        criterion = criterion or PassCriterion.of(result.expected)
        reason = f"{check.describe_score(score)} {reason}" if check.describe_score else reason
    criterion = criterion or _PASS_OR_FAIL
    # An answer exactly at the pass mark must not pass both a check and its negation.
    result.status = "passed" if (score >= criterion.min) != criterion.negated else "failed"
    result.score = round(1 - score, 4) if criterion.negated else score
    result.reason, result.claims = reason, list(finding.claims)
    result.failed_items = list(finding.failed_items)
    if check.measures:
        result.measures = {name: round(finding.measures.get(name, 0), 4) for name in check.measures}


def _reply_path_problem(check: Check, sample: Sample) -> str | None:
    """Says so if one of the spec's reply paths has misread a part that the check looks at."""
    needs = () if sample.context and "context" in check.needs else check.needs
    parts = [*needs, *(("text", "json") if check.reads_text else ())]
    return next(filter(None, map(sample.reply.doubts.get, parts)), None)


def _fail_without_text(reply: Reply) -> Finding | None:
    """Otherwise an empty answer would pass every check that forbids something."""
    if reply.text and not reply.text.isspace():
        return None
    action = f"called {', '.join(reply.tools)}" if reply.tools else "offered buttons"
    reason = f"The bot {action}, and gave no text to check."
    return Finding(0, f"{reason} {reply.unmatched.get('text', '')}".strip())


def _fail_without_evidence(name: str, sample: Sample) -> Finding | None:
    """A bot that gives no sources fails. Any other missing evidence is a fault of the setup, and an error."""
    available = {
        "reference": sample.references,
        "context": sample.context,
        "sources": sample.reply.passages,
        "goal": sample.goal,
    }
    for needs in requirements(name):
        if any(available.get(need, True) for need in needs):
            continue
        if "sources" in needs and not sample.reply.sources:
            return Finding(0, "The bot returned no sources, so nothing supports the answer.")
        if "sources" in needs:
            raise ScorerError(
                "The bot's sources hold no text. Point `reply.sources` at it, or give a context."
            )
        raise ScorerError(describe_needs(name, needs))
    return None
