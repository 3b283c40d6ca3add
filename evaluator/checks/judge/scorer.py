"""DeepEval's metrics, with our client as their model."""

import os
from typing import Any

# DeepEval reads these while it is imported.
os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"] = "1"
os.environ["DEEPEVAL_DISABLE_DOTENV"] = "1"
os.environ["CONFIDENT_TRACING_ENABLED"] = "0"

from deepeval.metrics import AnswerRelevancyMetric, FaithfulnessMetric, GEval, HallucinationMetric
from deepeval.models import DeepEvalBaseLLM
from deepeval.test_case import LLMTestCase, SingleTurnParams

from evaluator.checks.base import Finding, Sample
from evaluator.checks.judge.client import JudgeClient
from evaluator.checks.judge.config import JudgeConfig

_AGAINST_REFERENCE = [
    "Find the facts in the expected output that answer the input. Where it lists several accepted "
    "answers, agreeing with any one of them is enough.",
    "Check that the actual output states those facts, in any wording.",
    "Give a very low score if the actual output contradicts them, for instance in a number, unit, date, "
    "name or negation, or if it does not answer.",
    "Do not lower the score for style, or for further detail that contradicts nothing.",
]
_AGAINST_CONTEXT = [
    "Work out from the context what a right answer to the input would say.",
    "Check that the actual output says that, in any wording.",
    "Give a very low score if the actual output contradicts the context, or if it does not answer.",
]
_COHERENCE = [
    "Read the input as the conversation so far, ending with the user's last message.",
    "Check that the actual output follows on from it and contradicts neither itself nor earlier answers.",
    "Check that the actual output is clear and in a logical order.",
]


class JudgeScorer:
    def __init__(self, config: JudgeConfig) -> None:
        self._config = config
        self._client = JudgeClient(config)

    def name(self, check: str) -> str:
        return f"judge:{self._config.model}"

    async def prepare(self, check: str) -> None:
        """Importing this module was the slow part."""

    async def score(self, check: str, sample: Sample) -> Finding:
        # Metrics keep their results on themselves, so concurrent cases must not share one.
        passages = len(sample.passages) if check == "hallucination" else None
        metric = _metric(check, sample, _Model(self._client, self._config.model, passages))
        score = await metric.a_measure(_test_case(sample), _show_indicator=False)
        return Finding(score, metric.reason or "")

    async def close(self) -> None:
        await self._client.close()


def _metric(check: str, sample: Sample, model: DeepEvalBaseLLM) -> Any:
    exchange = [SingleTurnParams.INPUT, SingleTurnParams.ACTUAL_OUTPUT]
    match check:
        case "correctness" if sample.references:
            params, steps = [*exchange, SingleTurnParams.EXPECTED_OUTPUT], _AGAINST_REFERENCE
        case "correctness":
            params, steps = [*exchange, SingleTurnParams.CONTEXT], _AGAINST_CONTEXT
        case "coherence":
            params, steps = exchange, _COHERENCE
        case "faithfulness":
            return FaithfulnessMetric(model=model, penalize_ambiguous_claims=True)
        case _:
            return {"relevancy": AnswerRelevancyMetric, "hallucination": HallucinationMetric}[check](
                model=model
            )
    return GEval(name=check, evaluation_params=params, evaluation_steps=steps, model=model)


def _test_case(sample: Sample) -> LLMTestCase:
    earlier = "".join(f"User: {question}\nAssistant: {answer}\n" for question, answer in sample.history)
    expected = "\n".join(f"Accepted answer: {reference}" for reference in sample.references)
    passages: list[Any] = [_inert(passage) for passage in sample.passages]
    return LLMTestCase(
        input=_inert(f"{earlier}User: {sample.question}" if earlier else sample.question),
        actual_output=_inert(sample.reply.text),
        expected_output=_inert(sample.references[0] if len(sample.references) == 1 else expected) or None,
        context=passages or None,
        retrieval_context=passages or None,
    )


def _inert(text: str) -> str:
    """DeepEval takes `[DEEPEVAL:IMAGE:…]` for an attachment."""
    return text.replace("[DEEPEVAL:", "[DEEPEVAL :")


class _Model(DeepEvalBaseLLM):  # type: ignore[no-untyped-call]
    """The judge for one measurement. It refuses the verdicts that DeepEval would count as a pass."""

    def __init__(self, client: JudgeClient, name: str, verdicts_due: int | None) -> None:
        self._client = client
        self._name = name
        self._verdicts_due = verdicts_due
        super().__init__(name)

    def load_model(self) -> "_Model":
        return self

    def get_model_name(self) -> str:
        return self._name

    def generate(self, *args: Any, **kwargs: Any) -> str:
        raise NotImplementedError("metrics are measured asynchronously")

    async def a_generate(self, prompt: str, schema: Any) -> Any:
        return await self._client.ask(prompt, schema, self._vet)

    def _vet(self, verdict: Any) -> None:
        if hasattr(verdict, "score") and not 0 <= verdict.score <= 10:
            raise ValueError(f"the score {verdict.score:g} is not between 0 and 10")
        for items in ("statements", "claims"):
            if hasattr(verdict, items):
                self._verdicts_due = len(getattr(verdict, items))
                if not self._verdicts_due:
                    raise ValueError(f"it found no {items} in the answer")
        if hasattr(verdict, "verdicts") and len(verdict.verdicts) != self._verdicts_due:
            raise ValueError(f"{len(verdict.verdicts)} verdicts came for {self._verdicts_due} items")
