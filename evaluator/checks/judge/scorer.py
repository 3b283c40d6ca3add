"""Which of DeepEval's metrics each check is, and what it is shown."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from evaluator.checks.base import Finding, PassCriterion, Sample
from evaluator.checks.judge import catalogue, wording
from evaluator.checks.judge.model import Measurement, Model, NoClaimsError, unquoted
from evaluator.checks.judge.quiet import test_case
from evaluator.checks.local import markers
from evaluator.checks.local.claims import claims
from evaluator.checks.local.phrases import evades
from evaluator.core.text import plural
from evaluator.llm import reading
from evaluator.llm.client import JudgeClient
from evaluator.llm.config import JudgeConfig
from evaluator.log.events import Claim, ClaimStatus
from evaluator.text.sentences import sentences
from evaluator.text.words import words

_STATUSES: dict[str, ClaimStatus] = {"yes": "supported", "no": "contradicted"}
_SEE_TOOLS = {"rubric", "goal_met"}


class JudgeScorer:
    def __init__(self, config: JudgeConfig, client: JudgeClient) -> None:
        self.name = f"judge:{config.model}"
        self._client = client
        # Whole checks take turns, not calls: otherwise `max_calls` would run out with every check half done.
        self._slots = asyncio.Semaphore(config.concurrency)

    async def score(self, check: str, sample: Sample, demand: PassCriterion, afresh: bool) -> Finding:
        try:
            return await self._measure(check, sample, demand, afresh)
        except NoClaimsError:
            text = sample.reply.text
            declines = evades(text)
            if claims(text):  # Our own rule knows only English, so the judge has the last word.
                declines = (await self._measure("has_information", sample, demand, afresh)).score < 0.5
                if not declines:
                    raise
        if declines and _metric(check, sample, demand)[0] == "Faithfulness" and check != "fact_check":
            return Finding(1, "The bot gives no answer, and so invents nothing.")
        return Finding(0, "The answer makes no claim that could be checked.")

    async def _measure(self, check: str, sample: Sample, demand: PassCriterion, afresh: bool) -> Finding:
        if check == "citations":
            if isinstance(cited := markers.checkable(sample.reply), Finding):
                return cited
            sample = replace(sample, context=tuple(map(_with_sources, cited)))
        name, options = _metric(check, sample, demand)
        talk = catalogue.is_conversational(name)
        measurement = Measurement(
            self._client, afresh, reading.objects(sample.reply.text), in_sequence=not talk
        )
        metric = catalogue.build(name, options, Model(measurement))
        if name in {"Hallucination", "ContextualPrecision"}:
            measurement.due = len(sample.passages)
        elif name == "PromptAlignment":
            measurement.due = len(metric.prompt_instructions)
        show = wording.quoted if catalogue.asks_judge(name) else wording.escape_for_deepeval
        calls = [*sample.earlier_calls, sample.reply.written_calls] if check in _SEE_TOOLS else []
        role = options.get(catalogue.ROLE)
        case = _conversation(sample, show, calls, role) if talk else _exchange(sample, show, calls)
        async with self._slots:
            score = await metric.a_measure(case, _show_indicator=False)
        if check == "fact_check":
            return _claim_by_claim(metric, sample)
        verdicts = metric.verdicts if name in {"Faithfulness", "Hallucination"} else ()
        if contradiction := next((verdict for verdict in verdicts if verdict.verdict == "no"), None):
            # A mean would hide it among the true claims.
            return Finding(
                0, f"The answer contradicts its context. {unquoted(contradiction.reason or '')}".strip()
            )
        return Finding(score, unquoted(metric.reason or ""))


def _metric(check: str, sample: Sample, demand: PassCriterion) -> tuple[str, dict[str, Any]]:
    def by_steps(steps: Sequence[str], *shown: str) -> tuple[str, dict[str, Any]]:
        return "GEval", {
            "evaluation_steps": list(steps),
            "evaluation_params": ["input", "actual_output", *shown],
        }

    match check:
        case "correctness" if sample.references:
            return by_steps(wording.AGAINST_REFERENCE, "expected_output")
        case "correctness":
            return by_steps(wording.AGAINST_CONTEXT, "context")
        case "citations":
            return by_steps(wording.CITATIONS, "context")
        case "rubric":
            given = {"context": sample.passages, "expected_output": sample.references}
            return by_steps(wording.rubric_steps(demand.text), *(name for name in given if given[name]))
        case "coherence":
            return "ConversationalGEval", {"evaluation_steps": list(wording.COHERENCE)}
        case "goal_met":
            return "ConversationalGEval", {"evaluation_steps": list(wording.goal_steps(sample.goal))}
        case "faithfulness" | "fact_check":
            return "Faithfulness", {
                "penalize_ambiguous_claims": True,
                "include_reason": check != "fact_check",
            }
        case "relevancy":
            return "AnswerRelevancy", {}
        case "hallucination":
            return "Hallucination", {}
        case _ if check in wording.OF_THE_ANSWER:
            return by_steps(wording.OF_THE_ANSWER[check])
    return check.partition(".")[2], dict(demand.options)


def _listed(title: str, calls: Sequence[str]) -> str:
    """Outside the answer's own tags, so that its text cannot claim a call."""
    return f"\n{title}: {wording.quoted(', '.join(filter(None, calls)))}" if any(calls) else ""


def _exchange(sample: Sample, show: Callable[[str], str], calls: Sequence[str]) -> Any:
    earlier = "".join(f"User: {question}\nAssistant: {answer}\n" for question, answer in sample.history)
    passages: list[Any] = [show(passage) for passage in sample.passages]
    return test_case.LLMTestCase(
        input=show(f"{earlier}User: {sample.question}" if earlier else sample.question),
        actual_output=show(sample.reply.text)
        + _listed("Tool calls", calls[-1:])
        + _listed("Tool calls in earlier turns", calls[:-1]),
        expected_output=_expected(sample),
        context=passages or None,
        retrieval_context=passages or None,
    )


def _conversation(sample: Sample, show: Callable[[str], str], calls: Sequence[str], role: str | None) -> Any:
    turns = [
        test_case.Turn.model_validate({"role": speaker, "content": show(text)})
        for question, answer in (*sample.history, (sample.question, sample.reply.gist))
        for speaker, text in (("user", question), ("assistant", answer))
    ]
    for turn, made in zip(turns[::-2], calls[::-1], strict=False):
        turn.content += _listed("Tool calls", [made])
    turns[-1].retrieval_context = [show(passage) for passage in sample.passages] or None
    return test_case.ConversationalTestCase(
        turns=turns, expected_outcome=_expected(sample), chatbot_role=role
    )


def _expected(sample: Sample) -> str | None:
    label = "Accepted answer: " if len(sample.references) > 1 else ""
    return (
        wording.escape_for_deepeval("\n".join(label + reference for reference in sample.references)) or None
    )


def _with_sources(cited: markers.Cited) -> str:
    passages = " ".join(text for citation in cited.citations for text in citation.passages)
    return f"Sentence: {cited.claim}\nSource: {passages}"


def _claim_by_claim(metric: Any, sample: Sample) -> Finding:
    """The judge names no passage, so a claim gets the one nearest to it and to the judge's reason."""
    facts = [sentence for passage in sample.passages for sentence in sentences(passage)]
    found: list[Claim] = []
    reasons: dict[str, str] = {}
    for quoted, verdict in zip(metric.claims, metric.verdicts, strict=True):
        text, why = unquoted(quoted), unquoted(verdict.reason or "")
        status = _STATUSES.get(verdict.verdict.value, "unsupported")
        clues = words(f"{text} {why}")
        passage = max(facts, key=lambda fact: len(clues & words(fact)), default="")
        found.append(Claim(text=text, status=status, passage="" if status == "unsupported" else passage))
        reasons.setdefault(status, f"“{text}” is {status}. {why}".strip())
    supported = sum(claim.status == "supported" for claim in found)
    summary = f"Supported: {supported} of {plural(len(found), 'claim')}."
    worst = reasons.get("contradicted") or reasons.get("unsupported")
    score = 0 if "contradicted" in reasons else supported / len(found)
    return Finding(score, f"{worst} {summary}" if worst else summary, tuple(found))
