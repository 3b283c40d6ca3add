"""Measuring a check's DeepEval metric on a sample."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from deepeval import test_case

from evaluator.checks.base import Finding, JudgeMetric, Sample, ScoredCheck
from evaluator.checks.criteria import g_eval
from evaluator.checks.judge import catalogue
from evaluator.checks.judge.model import JudgeModel, NoClaimsError, escape_for_deepeval, quote_for_deepeval
from evaluator.checks.local.claims import statements
from evaluator.core.cases import Expectation
from evaluator.core.text import plural
from evaluator.llm.client import JudgeClient
from evaluator.llm.endpoint import JudgeConfig
from evaluator.llm.messages import json_objects, without_quote_tags
from evaluator.log.events import Claim, ClaimStatus
from evaluator.text.declining import answering_part, gives_no_answer
from evaluator.text.sentences import sentences
from evaluator.text.words import stems

_DECLINES = g_eval(
    "Decide whether the actual output says that it does not know, has no information or will not answer.",
    "Give a very high score if it says so and gives no answer. Give a very low score to anything else.",
)

_STATUSES: dict[str, ClaimStatus] = {"yes": "supported", "no": "contradicted"}


class JudgeScorer:
    def __init__(self, config: JudgeConfig, client: JudgeClient) -> None:
        self.name = f"judge:{config.model}"
        self._client = client
        # The limit is on whole checks, not on calls. Otherwise `max_calls` would leave every check half done.
        self._slots = asyncio.Semaphore(config.concurrency)

    async def score(
        self, check: ScoredCheck, expectation: Expectation, sample: Sample, skip_cache: bool
    ) -> Finding:
        assert check.judge
        metric = check.judge(sample, expectation)
        if isinstance(metric, Finding):
            return metric
        try:
            return await self._measure(metric, sample, skip_cache)
        except NoClaimsError:
            declines = gives_no_answer(sample.answer)
            if any(map(answering_part, statements(sample.answer))):  # Those rules know only English.
                declines = (await self._measure(_DECLINES, sample, skip_cache)).score >= 0.5
                if not declines:
                    raise
        if declines and metric.name == "Faithfulness" and not metric.per_claim:
            return Finding(1, "The bot gives no answer, and so invents nothing.")
        return Finding(0, "The answer makes no claim that could be checked.")

    async def _measure(self, wanted: JudgeMetric, sample: Sample, skip_cache: bool) -> Finding:
        name, conversational = wanted.name, catalogue.is_conversational(wanted.name)
        sample = replace(sample, context=wanted.context or sample.context)
        model = JudgeModel(self._client, skip_cache, json_objects(sample.answer), not conversational)
        metric = catalogue.build(name, wanted.options, model)
        if name in {"Hallucination", "ContextualPrecision"}:
            model.expected_verdicts = len(sample.passages)
        elif name == "PromptAlignment":
            model.expected_verdicts = len(metric.prompt_instructions)
        quote = quote_for_deepeval if catalogue.asks_judge(name) else escape_for_deepeval
        calls = [*sample.earlier_calls, sample.reply.written_calls] if wanted.sees_tool_calls else []
        if conversational:
            case = _conversation_case(sample, quote, calls, wanted.options.get(catalogue.ROLE))
        else:
            case = _single_turn_case(sample, quote, calls)
        async with self._slots:
            score = await metric.a_measure(case, _show_indicator=False)
        if wanted.per_claim:
            return _claim_by_claim(metric, sample)
        verdicts = metric.verdicts if name in {"Faithfulness", "Hallucination"} else ()
        if contradiction := next((verdict for verdict in verdicts if verdict.verdict == "no"), None):
            # A mean would hide it among the true claims.
            reason = without_quote_tags(contradiction.reason or "")
            return Finding(0, f"The answer contradicts its context. {reason}".strip())
        return Finding(score, without_quote_tags(metric.reason or ""))


def _list_calls(title: str, calls: Sequence[str]) -> str:
    """The list is outside the answer's quote tags, so that the answer cannot fake a call."""
    return f"\n{title}: {quote_for_deepeval(', '.join(filter(None, calls)))}" if any(calls) else ""


def _single_turn_case(sample: Sample, quote: Callable[[str], str], calls: Sequence[str]) -> Any:
    earlier = "".join(f"User: {question}\nAssistant: {answer}\n" for question, answer in sample.history)
    passages: list[Any] = [quote(passage) for passage in sample.passages]
    return test_case.LLMTestCase(
        input=quote(f"{earlier}User: {sample.question}" if earlier else sample.question),
        actual_output=quote(sample.reply.text)
        + _list_calls("Tool calls", calls[-1:])
        + _list_calls("Tool calls in earlier turns", calls[:-1]),
        expected_output=_expected_output(sample),
        context=passages or None,
        retrieval_context=passages or None,
    )


def _conversation_case(
    sample: Sample, quote: Callable[[str], str], calls: Sequence[str], role: str | None
) -> Any:
    turns = [
        test_case.Turn.model_validate({"role": speaker, "content": quote(text)})
        for question, answer in (*sample.history, (sample.question, sample.reply.transcript_text))
        for speaker, text in (("user", question), ("assistant", answer))
    ]
    for turn, made in zip(turns[::-2], calls[::-1], strict=False):
        turn.content += _list_calls("Tool calls", [made])
    turns[-1].retrieval_context = [quote(passage) for passage in sample.passages] or None
    return test_case.ConversationalTestCase(
        turns=turns, expected_outcome=_expected_output(sample), chatbot_role=role
    )


def _expected_output(sample: Sample) -> str | None:
    label = "Accepted answer: " if len(sample.references) > 1 else ""
    return escape_for_deepeval("\n".join(label + reference for reference in sample.references)) or None


def _claim_by_claim(metric: Any, sample: Sample) -> Finding:
    """The judge names no passage, so a claim gets the one nearest to it and to the judge's reason."""
    facts = [sentence for passage in sample.passages for sentence in sentences(passage)]
    found: list[Claim] = []
    reasons: dict[str, str] = {}
    for quoted, verdict in zip(metric.claims, metric.verdicts, strict=True):
        text, why = without_quote_tags(quoted), without_quote_tags(verdict.reason or "")
        status = _STATUSES.get(verdict.verdict.value, "unsupported")
        key_words = stems(f"{text} {why}")
        passage = max(facts, key=lambda fact: len(key_words & stems(fact)), default="")
        found.append(Claim(text=text, status=status, passage="" if status == "unsupported" else passage))
        reasons.setdefault(status, f"“{text}” is {status}. {why}".strip())
    supported = sum(claim.status == "supported" for claim in found)
    summary = f"Supported: {supported} of {plural(len(found), 'claim')}."
    worst = reasons.get("contradicted") or reasons.get("unsupported")
    score = 0 if "contradicted" in reasons else supported / len(found)
    return Finding(score, f"{worst} {summary}" if worst else summary, tuple(found))
